//! What is left of a limit, as the width of a beam.

use mossa_core::{Job, Meter};

/// The children of a board, once duplicates have thinned its layer.
const NODES_A_BOARD: f64 = 2.0;
/// Narrower beams seldom find the goal.
pub const LEAST_WIDTH: usize = 24;

pub struct Effort<'a> {
    pub job: &'a Job,
    pub meter: Meter<'a>,
    pub expanded: u64,
    began: f64,
}

impl<'a> Effort<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self { job, meter: job.meter(1 << 12), expanded: 0, began: job.seconds() }
    }

    /// The width at which this many layers would use up the limit, at the speed so far.
    pub fn width_for(&self, layers: usize) -> usize {
        let in_time = self.job.limit.seconds.map_or(f64::INFINITY, |most| {
            let now = self.job.seconds();
            (most - now) * (self.meter.count() + 1) as f64 / (now - self.began)
        });
        let nodes = in_time.min(self.meter.left() as f64);
        LEAST_WIDTH.max((nodes / (NODES_A_BOARD * layers as f64)) as usize)
    }
}
