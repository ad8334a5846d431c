//! Shortens a solution by solving stretches of it again with beam search.
//!
//! Narrow beams come first, since a shorter solution prunes the wide ones and tells what they will
//! cost. Most of the limit then goes to one beam from each end: a board is often much easier from
//! one than from the other. What is left goes to ever shorter stretches.

use mossa_core::Stop;

use super::beam::{Beam, Found};
use super::disorder::MOST_CELLS;
use super::effort::{Effort, LEAST_WIDTH};
use super::place::Placer;
use crate::{Grid, Move, Puzzle};

const MOST_BYTES: usize = 1 << 30;
/// Nothing shorter than this has a shorter way.
const SHORTEST_STRETCH: usize = 7;
const GROWTH: usize = 6;
/// Below this, a beam gains more from twice the width than from a second try.
const WIDTH_WORTH_HALVING: usize = 1000;
const MOST_PARTS: usize = 16;

pub struct Shortener<'a> {
    pub puzzle: &'a Puzzle,
    pub moves: Vec<Move>,
    pub effort: Effort<'a>,
}

impl Shortener<'_> {
    pub fn run(&mut self, lower_bound: usize) -> Result<(), Stop> {
        let mut width = LEAST_WIDTH;
        while self.moves.len() > lower_bound && !self.pass(1, width, false)? {
            let affordable = self.effort.width_for(self.moves.len());
            let last =
                if affordable > WIDTH_WORTH_HALVING { affordable / 20 * 9 } else { affordable };
            let next =
                self.fitting(if last < GROWTH * GROWTH * width { last } else { GROWTH * width });
            if next < 2 * width {
                return self.finish(lower_bound);
            }
            width = next;
        }
        Ok(())
    }

    fn finish(&mut self, lower_bound: usize) -> Result<(), Stop> {
        for parts in 1..=MOST_PARTS {
            let width = self.fitting(self.effort.width_for(parts.min(3) * self.moves.len()));
            if self.moves.len() <= lower_bound || self.pass(parts, width, parts % 2 == 1)? {
                break;
            }
        }
        Ok(())
    }

    /// As much of `width` as there is memory for.
    fn fitting(&self, width: usize) -> usize {
        let cells = self.puzzle.grid.cells().min(MOST_CELLS);
        let each = Beam::bytes_per_board(cells, self.moves.len().min(64 * cells));
        let (mut width, job) = (width.min(MOST_BYTES / each), self.effort.job);
        while width > LEAST_WIDTH && job.require_memory("a beam", (width * each) as f64).is_err() {
            width /= 2;
        }
        width
    }

    /// Solves stretches of up to one in `parts` of the moves again, from the end to the start, each
    /// overlapping the last by half. Says whether no beam could find a shorter solution.
    fn pass(&mut self, parts: usize, width: usize, backwards: bool) -> Result<bool, Stop> {
        let (grid, length) = (self.puzzle.grid, self.moves.len() / parts);
        // On a larger board, a narrow beam would not repay setting up a large window.
        let most_cells =
            if grid.cells() <= MOST_CELLS { MOST_CELLS } else { MOST_CELLS.min(2 * width) };
        // Finished moves, the last first, so that no splice has to move the rest.
        let (mut finished, mut exhausted) = (vec![], parts == 1);
        let mut blank = self.puzzle.blank_home();
        let verdict = loop {
            let window = Window::ending(grid, &self.moves, blank, length, most_cells);
            let start = self.moves.len() - window.length;
            if window.length >= SHORTEST_STRETCH {
                match self.solve_again(&window, width, backwards) {
                    Ok(was_exhausted) => exhausted &= was_exhausted && start == 0,
                    Err(stop) => break Err(stop),
                }
            }
            if start == 0 || length < SHORTEST_STRETCH {
                break Ok(exhausted);
            }
            for step in self.moves.drain(start.midpoint(self.moves.len())..).rev() {
                blank = blank.wrapping_sub(grid.offset(step));
                finished.push(step);
            }
        };
        self.moves.extend(finished.iter().rev());
        verdict
    }

    /// Replaces the window's moves, which end the list, if it finds fewer.
    fn solve_again(
        &mut self,
        window: &Window,
        width: usize,
        backwards: bool,
    ) -> Result<bool, Stop> {
        // Setting a beam up takes as long as this many nodes.
        let cells = window.grid.cells() as u64;
        self.effort.job.spend(cells * (cells + 64) / 4)?;
        let start = self.moves.len() - window.length;
        let directed = |moves: Vec<Move>| if backwards { reversed(&moves) } else { moves };
        let old = directed(self.moves[start..].to_vec());
        let puzzle = Puzzle::ordered(window.grid, window.ends[usize::from(!backwards)])
            .expect("a window is a part of a puzzle");
        let mut board = puzzle.solved();
        board.follow(window.grid, &reversed(&old));
        let beam = Beam::new(&puzzle);
        let new = match beam.search(&board, old.len(), width, &mut self.effort)? {
            Found::Exhausted => return Ok(true),
            Found::Solution(moves) => moves,
            Found::Nearest(moves) => {
                board.follow(window.grid, &moves);
                [moves, Placer::new(&puzzle, &board).solve(self.effort.job, None)?].concat()
            }
        };
        if new.len() < old.len() {
            self.moves.splice(start.., directed(new));
        }
        Ok(false)
    }
}

fn reversed(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|step| step.reverse()).collect()
}

/// A stretch of moves, and a rectangle that holds it and is small enough for the beam.
struct Window {
    length: usize,
    grid: Grid,
    /// The blank's first and last cell in the rectangle.
    ends: [usize; 2],
}

impl Window {
    /// As many as possible of the last `most` moves, which leave the blank at `blank`.
    fn ending(grid: Grid, moves: &[Move], blank: usize, most: usize, most_cells: usize) -> Self {
        // The corners of the cells next to a cell, so that a new way has room to go round.
        let around = |cell: usize| {
            let (row, column) = (grid.row(cell), grid.column(cell));
            [
                row.saturating_sub(1),
                column.saturating_sub(1),
                grid.height.min(row + 2),
                grid.width.min(column + 2),
            ]
        };
        let (mut corners, mut first, mut length) = (around(blank), blank, 0);
        for &step in moves.iter().rev().take(most) {
            let cell = first.wrapping_sub(grid.offset(step));
            let (old, new) = (corners, around(cell));
            let wider =
                [old[0].min(new[0]), old[1].min(new[1]), old[2].max(new[2]), old[3].max(new[3])];
            if (wider[2] - wider[0]) * (wider[3] - wider[1]) > most_cells {
                break;
            }
            (corners, first, length) = (wider, cell, length + 1);
        }
        let [top, left, bottom, right] = corners;
        let inside = |cell| (grid.row(cell) - top) * (right - left) + grid.column(cell) - left;
        Self {
            length,
            grid: Grid { width: right - left, height: bottom - top },
            ends: [first, blank].map(inside),
        }
    }
}
