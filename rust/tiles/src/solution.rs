//! What a solver found and proved.

use mossa_core::{Job, Status};

use crate::{Board, Move, Puzzle};

#[derive(Clone, Debug)]
pub struct Solution {
    pub status: Status,
    pub moves: Option<Vec<Move>>,
    /// Proved: no solution is shorter.
    pub lower_bound: u32,
    pub generated: u64,
    pub expanded: u64,
    pub seconds: f64,
}

impl Solution {
    /// The answer for a board that is solved or unsolvable.
    pub fn obvious(puzzle: &Puzzle, board: &Board, job: &Job) -> Option<Self> {
        let (status, moves) = match board.is_solved() {
            true => (Status::Solved, Some(vec![])),
            false if puzzle.is_solvable(board) => return None,
            false => (Status::Unsolvable, None),
        };
        Some(Self {
            status,
            moves,
            lower_bound: 0,
            generated: 0,
            expanded: 0,
            seconds: job.seconds(),
        })
    }
}
