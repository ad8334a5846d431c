//! Good solutions of boards of any size, with no promise that they are shortest.
//!
//! A first solution is constructed. Then stretches of it, from the whole down to quarters, are
//! solved again by beam search, forwards and backwards, with a wider beam in each round.

mod beam;
mod place;

use beam::{Beam, Found};
use mossa_core::{Job, Limit, Meter, Result, Status, Stop};
use place::Placer;

use crate::heuristic::LinearConflict;
use crate::{Board, Grid, Move, Puzzle, Solution};

/// The effort when no limit says otherwise: a few hundredths of a second.
const DEFAULT_NODES: u64 = 500_000;
const MOST_BYTES: u64 = 1 << 30;
const FIRST_WIDTH: usize = 36;
/// Nothing shorter than this has a shorter way.
const SHORTEST_STRETCH: usize = 7;

/// Placing takes up to this many moves for each of the lower bound.
const MOVES_A_STEP: f64 = 5.0;
/// A solution is copied twice on its way to the user.
const BYTES_A_MOVE: f64 = 3.0;
const SECONDS_A_MOVE: f64 = 2e-9;

/// Uses the job's time or nodes. Only on a huge board can the limit leave it with no moves.
pub fn solve(puzzle: &Puzzle, board: &Board, job: &Job) -> Result<Solution> {
    if let Some(solution) = Solution::obvious(puzzle, board, job) {
        return Ok(solution);
    }
    let lower_bound = LinearConflict::new(puzzle).value(&board.homes);
    let (mut moves, mut generated, mut expanded) = (None, 0, 0);
    if let Some(first) = first_solution(puzzle, board, lower_bound, job)? {
        let Limit { seconds, nodes, .. } = job.limit;
        let effort = job.within(Limit {
            seconds: seconds.map(|seconds| seconds - SECONDS_A_MOVE * first.len() as f64),
            nodes: nodes.or(seconds.is_none().then_some(DEFAULT_NODES)),
            ..job.limit
        });
        let meter = effort.meter(1 << 12);
        let mut shortener = Shortener { puzzle, moves: first, job: &effort, meter, expanded };
        job.begin("shortening a solution", None);
        unless_out_of_limit(shortener.run(lower_bound as usize))?;
        (generated, expanded) = (shortener.meter.count(), shortener.expanded);
        moves = Some(shortener.moves);
    }
    let deepest = job.limit.depth.map_or(usize::MAX, |depth| depth as usize);
    let is_solved = moves.as_ref().is_some_and(|moves| moves.len() <= deepest);
    let status = if is_solved { Status::Solved } else { Status::Limit };
    Ok(Solution { status, moves, lower_bound, generated, expanded, seconds: job.seconds() })
}

fn first_solution(
    puzzle: &Puzzle,
    board: &Board,
    lower_bound: u32,
    job: &Job,
) -> Result<Option<Vec<Move>>> {
    let moves = MOVES_A_STEP * f64::from(lower_bound);
    if moves > place::FREE_MOVES as f64
        && let Err(refusal) = job.require_memory("a solution of this board", BYTES_A_MOVE * moves)
    {
        let is_limited = job.limit.seconds.is_some() || job.limit.memory.is_some();
        return if is_limited { Ok(None) } else { Err(refusal) };
    }
    job.begin("placing rows and columns", None);
    Ok(unless_out_of_limit(Placer::new(puzzle, board).solve(job))?)
}

fn unless_out_of_limit<T>(outcome: Result<T, Stop>) -> Result<Option<T>, Stop> {
    outcome.map(Some).or_else(|stop| if stop == Stop::Limit { Ok(None) } else { Err(stop) })
}

struct Shortener<'a> {
    puzzle: &'a Puzzle,
    moves: Vec<Move>,
    job: &'a Job,
    meter: Meter<'a>,
    expanded: u64,
}

impl Shortener<'_> {
    fn run(&mut self, lower_bound: usize) -> Result<(), Stop> {
        let cells = self.puzzle.grid.cells().min(beam::MOST_CELLS);
        let (mut width, mut backwards) = (FIRST_WIDTH, false);
        loop {
            let bytes =
                (width * Beam::bytes_per_board(cells, self.moves.len().min(64 * cells))) as u64;
            if bytes > MOST_BYTES || self.job.require_memory("", bytes as f64).is_err() {
                return Ok(());
            }
            for parts in [1, 2, 4] {
                if self.moves.len() <= lower_bound
                    || self.pass(self.moves.len() / parts, width, backwards)? && parts == 1
                {
                    return Ok(());
                }
            }
            (width, backwards) = (width * 3, !backwards);
        }
    }

    /// Solves stretches of up to `length` moves again, from the end to the start, each overlapping
    /// the last by half. Says whether a wider beam would be of no use.
    fn pass(&mut self, length: usize, width: usize, backwards: bool) -> Result<bool, Stop> {
        // Finished moves, the last first, so that no splice has to move the rest.
        let (mut finished, mut exhausted) = (vec![], true);
        let mut blank = self.puzzle.blank_home();
        let verdict = loop {
            let window = Window::ending(
                self.puzzle.grid,
                &self.moves,
                blank,
                length,
                width.min(beam::MOST_CELLS),
            );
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
                blank = blank.wrapping_sub(self.puzzle.grid.offset(step));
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
        self.job.spend(window.grid.cells().pow(2) as u64 / 2)?;
        let start = self.moves.len() - window.length;
        let directed = |moves: Vec<Move>| if backwards { reversed(&moves) } else { moves };
        let old = directed(self.moves[start..].to_vec());
        let puzzle = Puzzle::ordered(window.grid, window.ends[usize::from(!backwards)])
            .expect("a window is a part of a puzzle");
        let mut board = puzzle.solved();
        board.follow(window.grid, &reversed(&old));
        let beam = Beam::new(&puzzle);
        let new =
            match beam.search(&board, width, old.len(), &mut self.meter, &mut self.expanded)? {
                Found::Exhausted => return Ok(true),
                Found::Solution(moves) => moves,
                Found::Nearest(moves) => {
                    board.follow(window.grid, &moves);
                    [moves, Placer::new(&puzzle, &board).solve(self.job)?].concat()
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
