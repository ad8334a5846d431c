//! Good solutions of boards of any size, with no promise that they are shortest.
//!
//! A first solution is constructed, and then shortened by beam search while the limit lasts.

mod beam;
mod disorder;
mod effort;
mod place;
mod shorten;

use effort::Effort;
use mossa_core::{Job, Limit, Result, Status, Stop};
use place::Placer;
use shorten::Shortener;

use crate::heuristic::LinearConflict;
use crate::{Board, Move, Puzzle, Solution};

/// The effort when no limit says otherwise: a few hundredths of a second.
const DEFAULT_NODES: u64 = 500_000;
/// Placing takes up to this many moves for each of the lower bound.
const MOVES_A_STEP: f64 = 5.0;
/// This many take under a tenth of a second and solve 100×100, so no limit ends them.
const FREE_MOVES: f64 = 3.5e6;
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
        let limited = job.within(Limit {
            seconds: seconds.map(|seconds| seconds - SECONDS_A_MOVE * first.len() as f64),
            nodes: nodes.or(seconds.is_none().then_some(DEFAULT_NODES)),
            ..job.limit
        });
        let mut shortener = Shortener { puzzle, moves: first, effort: Effort::new(&limited) };
        job.begin("shortening a solution", None);
        unless_out_of_limit(shortener.run(lower_bound as usize))?;
        (generated, expanded) = (shortener.effort.meter.count(), shortener.effort.expanded);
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
    let is_long = moves > FREE_MOVES;
    if is_long
        && let Err(refusal) = job.require_memory("a solution of this board", BYTES_A_MOVE * moves)
    {
        let is_limited = job.limit.seconds.is_some() || job.limit.memory.is_some();
        return if is_limited { Ok(None) } else { Err(refusal) };
    }
    job.begin("placing rows and columns", None);
    Ok(unless_out_of_limit(
        Placer::new(puzzle, board).solve(job, job.limit.seconds.filter(|_| is_long)),
    )?)
}

fn unless_out_of_limit<T>(outcome: Result<T, Stop>) -> Result<Option<T>, Stop> {
    outcome.map(Some).or_else(|stop| if stop == Stop::Limit { Ok(None) } else { Err(stop) })
}
