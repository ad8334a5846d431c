//! How far a deep search strays from a shallow one, which is what Multi-ProbCut bets on.

use bytemuck::{Pod, Zeroable};

use super::DISC;

pub const TERMS: usize = 6;

/// The logarithm of the standard deviation, in discs, is linear in [`Spread::terms`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Spread(pub [f64; TERMS]);

impl Spread {
    /// Five discs everywhere, until there is something to fit.
    pub const UNFITTED: Self = Self([1.6, 0.0, 0.0, 0.0, 0.0, 0.0]);

    pub fn terms(empties: i32, shallow: i32, deep: i32) -> [f64; TERMS] {
        // Depths beyond those that a fit can afford to measure count for no more.
        let ahead = f64::from((deep - shallow).min(20));
        let horizon = (f64::from(empties - shallow) - ahead / 2.0) / 32.0;
        let seen = f64::from(shallow.min(10) + 2);
        [1.0, horizon, horizon.powi(2), horizon.powi(3), seen.ln(), ahead.ln()]
    }

    /// In units of [`DISC`], between searches of two depths.
    pub fn deviation(&self, empties: i32, shallow: i32, deep: i32) -> i16 {
        let terms = Self::terms(empties, shallow, deep);
        let discs = terms.iter().zip(self.0).map(|(term, factor)| term * factor).sum::<f64>().exp();
        (discs.min(32.0) * f64::from(DISC)) as i16
    }
}

/// The depth of the search that stands in for one of `depth`. It has the same side moving last.
pub fn probe_depth(depth: i32) -> i32 {
    if depth < 3 { 0 } else { (depth / 4 * 2 + depth % 2).min(depth - 2) }
}

/// [`Spread::deviation`] for a search of some depth, from the evaluation and from its probe.
#[derive(Clone, Copy, Default)]
pub struct Deviations {
    pub at_sight: i16,
    pub probed: i16,
}
