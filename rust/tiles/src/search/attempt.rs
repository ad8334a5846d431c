//! A search that may be given up for a stronger heuristic, and that never ends empty-handed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mossa_core::{Job, Limit, Result, Status};

use super::{Cursor, Solver};
use crate::{Board, Solution, quick};

/// The share of a limit that is kept for finding some solution, if the search finds none.
const RESERVE: f64 = 0.1;
const MOST_RESERVE_SECONDS: f64 = 1.0;
const MOST_RESERVE_NODES: u64 = 20_000_000;

/// The nodes that a batch may spend before a stronger heuristic would have paid for itself.
pub struct Budget {
    nodes: u64,
    boards: u64,
    spent: AtomicU64,
    tried: AtomicU64,
}

impl Budget {
    pub fn new(nodes: u64, boards: usize) -> Self {
        Self { nodes, boards: boards as u64, spent: AtomicU64::new(0), tried: AtomicU64::new(0) }
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Nothing, once a fair sample shows that the boards still to come would overspend.
    fn left(&self) -> u64 {
        let (spent, tried) = (self.spent(), self.tried.load(Relaxed));
        let sampled = spent >= self.nodes / 16 && tried >= 8;
        let to_come = spent as f64 / tried as f64 * (self.boards - tried) as f64;
        if sampled && to_come > 1.5 * self.nodes as f64 {
            0
        } else {
            self.nodes.saturating_sub(spent)
        }
    }
}

impl Solver {
    /// `None` if the budget ran out. If the job's limit does, the solution is a quick one.
    pub fn attempt(
        &self,
        board: &Board,
        budget: &Budget,
        cursor: Option<&Mutex<Cursor>>,
        job: &Job,
    ) -> Result<Option<Solution>> {
        let (limit, left) = (job.limit, budget.left());
        if left == 0 {
            return Ok(None);
        }
        let seconds =
            limit.seconds.map(|seconds| seconds - MOST_RESERVE_SECONDS.min(RESERVE * seconds));
        let search = job.within(Limit {
            seconds,
            nodes: Some(limit.nodes.map_or(left, |nodes| nodes.min(left))),
            ..limit
        });
        let mut solution = self.solve(board, cursor, &search)?;
        budget.spent.fetch_add(search.nodes(), Relaxed);
        budget.tried.fetch_add(1, Relaxed);
        if solution.status != Status::Limit {
            return Ok(Some(solution));
        }
        if search.nodes() >= left && limit.nodes.is_none_or(|nodes| nodes > left) {
            return Ok(None);
        }
        if solution.moves.is_none() {
            let nodes = MOST_RESERVE_NODES.min((RESERVE * solution.generated as f64) as u64);
            let quick = quick::solve(
                &self.plan.puzzle,
                board,
                &job.within(Limit { nodes: Some(nodes), ..limit }),
            )?;
            solution = Solution {
                moves: quick.moves,
                lower_bound: solution.lower_bound.max(quick.lower_bound),
                seconds: quick.seconds,
                ..solution
            };
        }
        let suffices = |moves: &Vec<_>| {
            self.is_within(moves, solution.lower_bound)
                && limit.depth.is_none_or(|depth| moves.len() <= depth as usize)
        };
        if solution.moves.as_ref().is_some_and(suffices) {
            solution.status = Status::Solved;
        }
        Ok(Some(solution))
    }
}
