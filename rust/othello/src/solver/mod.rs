//! The exact solver.
//!
//! Every search answers one question: is the score above or below an odd *threshold*? Scores are
//! even, so it is one or the other, and the number that comes back is a proved bound on that side.
//! The root asks until its bounds meet (Plaat et al., "Best-first fixed-depth minimax algorithms",
//! 1996). Estimates only ever order moves and choose thresholds; they never prune.
//!
//! From the top of the tree down: `root` keeps the bounds of each move; `search` has the nodes,
//! with `ordering` for their moves, `table` for what is proved and `crew` for threads; `leaves`
//! has the last four squares.

mod crew;
mod leaves;
mod ordering;
mod root;
mod search;
mod table;

use mossa_core::{Job, Result, Status};

use crate::kernel::with_kernel;
use crate::{Board, Instructions, Move};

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

#[derive(Clone, Debug)]
pub struct Solution {
    pub status: Status,
    pub bounds: Bounds,
    /// Best play to the end, once an exact score is found. Otherwise at most one move, which is
    /// proved to reach the lower bound.
    pub line: Vec<Move>,
    /// The bounds of every legal move, best first, if they were asked for.
    pub moves: Vec<(Move, Bounds)>,
    /// Positions made by a move, including those made only to put moves in order.
    pub generated: u64,
    pub expanded: u64,
    pub seconds: f64,
}

/// The most that a table takes, unless a limit on memory allows more.
const TABLE_BYTES: u64 = 1 << 30;

/// Running out of the job's limit gives a solution too, with the bounds proved so far.
pub fn solve(
    board: &Board,
    question: Question,
    instructions: Instructions,
    job: &Job,
) -> Result<Solution> {
    solve_within(board, question, instructions, job, job.limit.memory)
}

/// Solves boards side by side, and passes lists of results to `deliver` in order as they come.
pub fn solve_many(
    boards: &[Board],
    question: Question,
    instructions: Instructions,
    job: &Job,
    deliver: impl FnMut(Vec<Result<Solution>>),
) -> Result<()> {
    let solve = |index, part: &Job| {
        solve_within(&boards[index], question, instructions, part, job.limit.memory)
    };
    Ok(job.batch(boards.len(), solve, deliver)?)
}

fn solve_within(
    board: &Board,
    question: Question,
    instructions: Instructions,
    job: &Job,
    memory: Option<u64>,
) -> Result<Solution> {
    let table_bytes = memory.unwrap_or(TABLE_BYTES);
    with_kernel!(board.size(), instructions, kernel => root::solve(kernel, board, question, table_bytes, job))
}
