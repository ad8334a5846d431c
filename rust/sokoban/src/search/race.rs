//! Sharing time, memory and threads out among engines.

use std::collections::VecDeque;
use std::sync::Mutex;

use mossa_core::Job;

use super::Engine;
use super::work::{Halt, Tally, Work};
use crate::board::Board;

/// An engine, and its claims on time and memory against the others.
pub struct Lane<'a> {
    pub engine: Box<dyn Engine + 'a>,
    /// The nodes of its next slice. Slices grow, because IDA* begins each from the root.
    pub pace: u64,
    shares: usize,
}

impl<'a> Lane<'a> {
    pub fn new(engine: impl Engine + 'a, pace: u64, shares: usize) -> Self {
        Self { engine: Box::new(engine), pace, shares }
    }
}

/// Gives slices of work to the lanes in turn until one has the answer, or none can go on. Turns
/// go by nodes and not by the clock, so a run on one thread repeats exactly.
pub fn race<const N: usize>(
    lanes: Vec<Lane>,
    memory: usize,
    board: &Board<N>,
    job: &Job,
    preparation: &mut Work,
) -> Tally {
    preparation.close();
    let findings = preparation.findings;
    let share = memory / lanes.iter().map(|lane| lane.shares).sum::<usize>();
    let workers = job.threads().min(lanes.len());
    let waiting = Mutex::new(VecDeque::from(lanes));
    let next = || waiting.lock().unwrap().pop_front();
    let tallies = job.parallel(workers, |_| {
        let mut work = Work::on(board, job, findings);
        while let Some(mut lane) = next() {
            lane.pace += lane.pace / 5;
            work.memory = share * lane.shares;
            match work.capped(lane.pace, |work| lane.engine.advance(work)) {
                Halt::Paused => waiting.lock().unwrap().push_back(lane),
                Halt::Full | Halt::Found => {}
                Halt::Stopped => break,
            }
        }
        work.tally
    });
    let mut total = Tally::default();
    tallies.iter().for_each(|tally| total.add(tally));
    total
}
