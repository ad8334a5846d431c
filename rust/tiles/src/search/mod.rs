//! Optimal and weighted search: one driver, and a kernel chosen for the plan.

mod attempt;
mod cursor;
mod driver;
mod excess;
mod general;
mod kernel;
mod machine;
mod packed;
mod redundant;
mod shape;
mod steps;
mod walker;

use std::sync::{Arc, Mutex};

pub use attempt::Budget;
pub use cursor::{CHUNKS, Cursor};
use driver::{Engine, Request};
use excess::Excess;
use fearless_simd::Level;
use general::General;
pub use machine::Machine;
use mossa_core::{Job, Limit, Result, Status};
use packed::{CostTable, Estimator, Packed};
use shape::Shape;
use steps::Steps;

use crate::heuristic::{Plan, Term, TileCosts};
use crate::pdb::Encoding;
use crate::{Board, Move, Solution};

const FRINGE_BYTES: usize = 8 << 20;
/// Just enough to share the work out.
const TEXTBOOK_FRINGE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The solution is at most this many times as long as the shortest.
    pub weight: f64,
    /// Whether the plan never overestimates. If it may, a failed bound proves nothing.
    pub admissible: bool,
    /// On one thread, start each iteration from the root, as Korf's IDA* does.
    pub textbook: bool,
    pub level: Level,
}

impl Default for Options {
    fn default() -> Self {
        Self { weight: 1.0, admissible: true, textbook: false, level: Level::new() }
    }
}

pub struct Solver {
    plan: Arc<Plan>,
    options: Options,
    manhattan: TileCosts,
    engine: Box<dyn Engine>,
}

fn boxed(engine: impl Engine + 'static) -> Box<dyn Engine> {
    Box::new(engine)
}

fn packed_engine(
    plan: &Arc<Plan>,
    machine: &Arc<Machine>,
    level: Level,
) -> Option<Box<dyn Engine>> {
    fn with(
        estimator: impl Estimator,
        (plan, machine, level): (Arc<Plan>, Arc<Machine>, Level),
    ) -> Option<Box<dyn Engine>> {
        Some(boxed(Packed { plan, machine, estimator, level }))
    }
    let (cells, parts) = (plan.puzzle.grid.cells(), (plan.clone(), machine.clone(), level));
    match plan.only_term().filter(|_| cells <= packed::MOST_CELLS)? {
        Term::Costs(costs) => with(CostTable::new(costs, plan.puzzle.grid), parts),
        Term::Conflict(conflict) => with(conflict.clone(), parts),
        Term::Walking(walking) => with(walking.clone(), parts),
        Term::Table(_) | Term::Custom { .. } => None,
    }
}

/// Where there is a choice, the kernel with the smallest nodes that hold the plan.
fn table_engine(plan: &Plan, machine: &Arc<Machine>, options: Options) -> Option<Box<dyn Engine>> {
    let (shape, level) = (&Shape::of(plan)?, options.level);
    match shape.encoding {
        Encoding::Step => Steps::new(shape, machine, !options.textbook, level).map(boxed),
        Encoding::Excess => Excess::<16, 4, 2>::new(shape, machine, level)
            .map(boxed)
            .or_else(|| Excess::<32, 8, 2>::new(shape, machine, level).map(boxed))
            .or_else(|| Excess::<32, 16, 4>::new(shape, machine, level).map(boxed))
            .or_else(|| Excess::<32, 32, 16>::new(shape, machine, level).map(boxed)),
        Encoding::Byte => None,
    }
}

impl Solver {
    pub fn new(plan: Arc<Plan>, machine: Arc<Machine>, options: Options) -> Self {
        let tables = || table_engine(&plan, &machine, options);
        let special = || packed_engine(&plan, &machine, options.level).or_else(tables);
        let general = || boxed(General::new(plan.clone(), machine.clone(), options.weight));
        let engine = (options.weight == 1.0).then(special).flatten().unwrap_or_else(general);
        Self { manhattan: TileCosts::manhattan(&plan.puzzle), plan, options, engine }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Out of the job's limit, the solution holds the proved bound, and moves only by luck.
    pub fn solve(
        &self,
        board: &Board,
        cursor: Option<&Mutex<Cursor>>,
        job: &Job,
    ) -> Result<Solution> {
        let puzzle = &self.plan.puzzle;
        if let Some(solution) = Solution::obvious(puzzle, board, job) {
            return Ok(solution);
        }
        let fringe_bytes = match self.options.textbook {
            false => FRINGE_BYTES,
            true if job.threads() > 1 || cursor.is_some() => TEXTBOOK_FRINGE_BYTES,
            true => 0,
        };
        // The fringe is held twice while it is sorted, in vectors that may be half empty.
        let fringe_bytes =
            fringe_bytes.min(job.limit.memory.map_or(usize::MAX, |bytes| bytes as usize / 4));
        let request = Request {
            board,
            first_bound: puzzle.solution_parity(board),
            fringe_bytes,
            scouts: !self.options.textbook,
            cursor,
        };
        let outcome = self.engine.search(&request, job)?;
        let moves = outcome
            .found
            .map(|(length, moves)| self.complete(board, length, moves, job))
            .transpose()?;
        Ok(Solution {
            status: if moves.as_ref().is_some_and(|moves| self.is_within(moves, outcome.bound)) {
                Status::Solved
            } else {
                Status::Limit
            },
            lower_bound: self.manhattan.value(&board.homes).max(if self.options.admissible {
                outcome.bound
            } else {
                0
            }),
            moves,
            generated: outcome.generated - if fringe_bytes == 0 { outcome.beyond } else { 0 },
            expanded: outcome.expanded,
            seconds: job.seconds(),
        })
    }

    fn is_within(&self, moves: &[Move], bound: u32) -> bool {
        moves.len() as f64 <= self.options.weight * f64::from(bound)
    }

    /// Nodes are kept small by remembering only the first moves. The rest are found again, which
    /// takes next to nothing so near the goal.
    fn complete(
        &self,
        board: &Board,
        length: u32,
        mut moves: Vec<Move>,
        job: &Job,
    ) -> Result<Vec<Move>> {
        while moves.len() < length as usize {
            let mut rest = board.clone();
            rest.follow(self.plan.puzzle.grid, &moves);
            let request = Request {
                board: &rest,
                first_bound: length - moves.len() as u32,
                fringe_bytes: 0,
                scouts: false,
                cursor: None,
            };
            let outcome = self.engine.search(&request, &job.part(Limit::default(), 1))?;
            moves.extend(outcome.found.expect("a search with no limit ends at a goal").1);
        }
        Ok(moves)
    }
}
