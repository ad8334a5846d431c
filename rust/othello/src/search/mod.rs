//! The exact solver and the engine, which are one search with two goals.
//!
//! From the top down: `engine` sets a search up in `memory`. `root` has the legal moves, `deepen`
//! the stages that they go through, and `narrow` those that reach the end of the game. Below the
//! root, each thread is a `worker` in a `crew`. `exact` and `leaves` prove bounds, which `proofs`
//! keeps; `midgame` estimates, and `guesses` keeps that. Both get their moves from `brood` and
//! `ordering`.

mod brood;
mod crew;
mod deepen;
mod engine;
mod exact;
mod guesses;
mod leaves;
mod memory;
mod midgame;
mod narrow;
mod ordering;
mod proofs;
mod root;
mod worker;

use mossa_core::{Job, Limit, Result, Status};

pub use self::engine::{Engine, Report, evaluate};
pub use self::exact::DEEP_EMPTIES;
use self::memory::DEFAULT_BYTES;
use crate::{Board, Instructions, Move, Weights};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The exact answer as soon as can be. Out of the limit, only what is proved.
    Solve,
    /// The best estimate whenever the limit comes, or else the exact answer.
    Analyse,
    /// As `Analyse`, but selective at any depth: for self-play, where only speed makes strength.
    Practise,
}

/// What to find out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    /// Only whether the score is above, at or below zero.
    pub wld: bool,
    /// The same of every legal move.
    pub all_moves: bool,
}

/// What is proved of a score, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    /// Those of any game on so many squares.
    fn any(squares: i32) -> Self {
        Self { lower: -squares, upper: squares }
    }

    /// The bound that settles which side of `threshold` the score is on, if there is one.
    #[inline(always)]
    fn settle(self, threshold: i32) -> Option<i32> {
        if self.lower > threshold {
            Some(self.lower)
        } else {
            (self.upper < threshold).then_some(self.upper)
        }
    }

    /// Takes in the result of a search at `threshold`.
    #[inline(always)]
    fn tighten(&mut self, threshold: i32, bound: i32) {
        if bound > threshold {
            self.lower = self.lower.max(bound);
        } else {
            self.upper = self.upper.min(bound);
        }
    }
}

/// The result of the last search that an analysis finished, or of a later one that found more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// In discs.
    pub score: f64,
    pub depth: u32,
    /// 1 if the search left no move out.
    pub confidence: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub step: Move,
    pub bounds: Bounds,
    pub estimate: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub status: Status,
    pub bounds: Bounds,
    /// Only from an analysis that is not exact.
    pub estimate: Option<Estimate>,
    /// Best play to the end, once an exact score is found; or the play that an estimate expects.
    /// Otherwise at most one move, which is proved to reach the lower bound.
    pub line: Vec<Move>,
    /// Every legal move, best first, if they were asked for.
    pub moves: Vec<Scored>,
    /// Positions made by a move, including those made only to put moves in order.
    pub generated: u64,
    pub expanded: u64,
    pub seconds: f64,
}

/// [`Engine::search`] for the exact answer, from empty tables.
pub fn solve(
    board: &Board,
    question: Question,
    weights: &[&Weights],
    instructions: Instructions,
    job: &Job,
) -> Result<Solution> {
    Engine::new(instructions).search(board, question, Goal::Solve, weights, job, None)
}

/// As [`solve`], for the `part` that one board has of a `batch`.
pub fn solve_part(
    board: &Board,
    question: Question,
    weights: &[&Weights],
    instructions: Instructions,
    batch: &Job,
    part: &Job,
) -> Result<Solution> {
    // A thread's share of the machine's memory is no request for more than the default.
    let most = batch.limit.memory.unwrap_or(DEFAULT_BYTES);
    let memory = part.limit.memory.map(|share| share.min(most));
    solve(board, question, weights, instructions, &part.within(Limit { memory, ..part.limit }))
}
