//! The shapes of vicinity that are tried.

use std::ops::Range;

use fastrand::Rng;

use super::script::Script;
use crate::bits::Bits;
use crate::problem::Problem;
use crate::search::work::Objective;

/// How far from a solution to look.
pub struct Vicinity<const N: usize> {
    pub objective: Objective,
    /// The runs that may change.
    pub slice: Range<usize>,
    /// The most boxes that may be off a frame.
    pub strays: u16,
    /// Whether the first stray must be a box that is yet to waste a push.
    pub suspects_only: bool,
    /// While one box strays, only those on these squares may join it.
    pub focus: Bits<N>,
    /// How much more than the solution a position may have cost, in what counts first.
    pub margin: u32,
    /// The most positions that a layer expands.
    pub width: usize,
    /// What each stray adds to a position's rank, in what counts first.
    pub stray_rank: u32,
    /// Where moves do not count, ties go to fewer runs. This is the most that chance adds to a run.
    pub noise: u32,
}

impl<const N: usize> Vicinity<N> {
    /// The cheapest that pays: one stray, along the whole solution.
    pub fn narrow(objective: Objective, script: &Script) -> Self {
        Self {
            objective,
            slice: 0..script.len(),
            strays: 1,
            suspects_only: !objective.counts_moves(),
            focus: Bits::EMPTY,
            margin: if objective.moves_first() { 40 } else { 0 },
            width: if objective.counts_moves() { 800 } else { 128 },
            stray_rank: 0,
            noise: 0,
        }
    }

    /// A vicinity at random. The widest grow with the nodes that have been `spent`, but many narrow
    /// ones gain more than a few wide ones.
    pub fn random(
        problem: &Problem<N>,
        script: &Script,
        objective: Objective,
        spent: u64,
        random: &mut Rng,
    ) -> Self {
        let board = problem.board;
        let margins: &[u32] =
            if objective.moves_first() { &[10, 30, 90] } else { &[0, 2, 2, 4, 6] };
        let one_stray = Self {
            margin: margins[random.usize(..margins.len())],
            noise: 4 << random.u32(..4),
            width: 3000,
            suspects_only: false,
            ..Self::narrow(objective, script)
        };
        let nodes = (spent as usize / 60).max(20_000) >> random.u32(..3);
        let wasteful: Vec<_> = script.wasteful().filter(|_| !objective.counts_moves()).collect();
        let centre = random.choice(wasteful).unwrap_or_else(|| random.usize(..script.len()));
        let slice = |runs: usize, random: &mut Rng| {
            let start = centre.saturating_sub(random.usize(..runs));
            let end = script.len().min(start + runs);
            end.saturating_sub(runs)..end
        };
        match random.u8(..100) {
            0..25 => one_stray,
            25..30 => {
                // The boxes of a few runs are free to do anything.
                let slice = slice(random.usize(4..12), random);
                let runs = slice.clone().map(|index| script.run::<N>(board, index));
                let focus = runs.flat_map(|run| [run.from, run.to]).collect();
                let (width, stray_rank) = (nodes / slice.len(), random.u32(1..4));
                Self { slice, strays: u16::MAX, focus, width, stray_rank, ..one_stray }
            }
            _ => {
                // A second or third stray comes from one neighbourhood, or from here and there.
                let (near, radius) = (script.run(board, centre).from, random.usize(1..6));
                let squares = board.floor.into_iter();
                let focus = if random.bool() {
                    squares.filter(|&square| board.frame.apart(square, near) <= radius).collect()
                } else {
                    squares.filter(|_| random.u8(..7) == 0).collect()
                };
                let slice = slice(100, random);
                let (width, strays) =
                    (500 + nodes / slice.len(), 2 + u16::from(random.u8(..4) == 0));
                Self { slice, strays, focus, width, stray_rank: 1000, ..one_stray }
            }
        }
    }
}
