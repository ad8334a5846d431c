//! Solving, improving, generating and explaining.

use std::collections::hash_map::{Entry, HashMap};

use mossa_core::{Job, Status};
use mossa_sokoban::generate::Order;
use mossa_sokoban::improve::improve;
use mossa_sokoban::{
    Algorithm, DEFAULT_MEMORY, Objective, Options, Outcome, Technique, Techniques, Tunnel,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};
use pyo3::{IntoPyObjectExt, intern};

use super::board::Board;
use crate::batch::{Batch, Receiver};
use crate::call::{Call, exception};
use crate::record::{Class, record, stats_of, status_of};

const OBJECTIVES: [Objective; 5] = {
    use Objective::*;
    [Any, Pushes, Moves, PushesThenMoves, MovesThenPushes]
};

/// The objective and the algorithm by their place in their enum, the switches, and the size of
/// a pattern.
type Settings = (usize, usize, [bool; Technique::COUNT], Option<usize>);

fn options((objective, algorithm, enabled, pattern_boxes): Settings, job: &Job) -> Options {
    use Algorithm::*;
    Options {
        objective: OBJECTIVES[objective],
        algorithm: [Auto, IdaStar, AStar, Bidirectional][algorithm],
        techniques: Techniques { enabled, pattern_boxes },
        memory: job.limit.memory.unwrap_or(DEFAULT_MEMORY),
    }
}

/// The board of a `Level`, which Python has seen to be sound.
fn board_of(level: &Bound<'_, PyAny>) -> PyResult<Py<Board>> {
    Ok(level.getattr(intern!(level.py(), "_board"))?.cast_into()?.unbind())
}

/// Makes results. Easy levels have the same few counts of cuts, so those are shared.
#[derive(Default)]
struct Results(HashMap<[u64; Technique::COUNT], Py<PyAny>>);

impl Results {
    fn make<'py>(
        &mut self,
        level: &Bound<'py, PyAny>,
        Outcome { status, solution, optimal, lower_bound, tally, seconds }: Outcome,
    ) -> PyResult<Bound<'py, PyAny>> {
        static RESULT: Class = Class::new("mossa.sokoban._solve", "Result");
        static CUTS: Class = Class::new("mossa.sokoban._techniques", "Cuts");
        let py = level.py();
        let cuts = match self.0.entry(tally.cuts) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let counts = tally.cuts.map(|count| PyInt::new(py, count).into_any());
                place.insert(CUTS.maker(py)?.make(py, &counts)?.unbind())
            }
        };
        let moves = solution.as_ref().map(String::len);
        let pushes = solution.as_ref().map(|it| it.bytes().filter(u8::is_ascii_uppercase).count());
        let (status, stats) =
            (status_of(py, status)?, stats_of(py, tally.generated, tally.expanded, seconds)?);
        record!(
            py,
            RESULT,
            status,
            solution,
            moves,
            pushes,
            optimal,
            lower_bound,
            stats,
            &*cuts,
            level
        )
    }
}

/// What an interrupt cut short is worth keeping only if it holds a solution.
fn salvage(outcome: Outcome, job: &Job) -> Option<Outcome> {
    if outcome.optimal || job.check_interrupt().is_ok() {
        return Some(outcome);
    }
    outcome.solution.is_some().then_some(Outcome { status: Status::Limit, ..outcome })
}

#[pyfunction]
pub fn solve<'py>(
    level: &Bound<'py, PyAny>,
    settings: Settings,
    call: Call,
) -> PyResult<Bound<'py, PyAny>> {
    let board = board_of(level)?;
    let solve = |job: &Job| Ok(mossa_sokoban::solve(&board.get().0, &options(settings, job), job));
    Results::default().make(level, call.run(level.py(), solve)?)
}

#[pyfunction]
pub fn solve_many(
    py: Python<'_>,
    levels: &mut Batch,
    settings: Settings,
    call: Call,
) -> PyResult<()> {
    let solve = |board: &Py<Board>, job: &Job, part: &Job| {
        Ok(salvage(mossa_sokoban::solve(&board.get().0, &options(settings, job), part), part))
    };
    let mut results = Results::default();
    levels.run(py, &call, "solving", board_of, solve, |level, outcome| results.make(level, outcome))
}

/// Each task is a level, and a solution that has been verified on it.
#[pyfunction]
pub fn improve_many(
    py: Python<'_>,
    tasks: &mut Batch,
    objective: usize,
    call: Call,
) -> PyResult<()> {
    let mut results = Results::default();
    tasks.run(
        py,
        &call,
        "improving",
        |task| Ok((board_of(&task.get_item(0)?)?, task.get_item(1)?.extract::<String>()?)),
        |(board, solution), _, part| {
            Ok(salvage(improve(&board.get().0, solution, OBJECTIVES[objective], part), part))
        },
        |task, outcome| results.make(&task.get_item(0)?, outcome),
    )
}

/// Delivers each level with its solution, or else with the most pushes that a try came to.
#[pyfunction]
pub fn generate(
    py: Python<'_>,
    count: u64,
    order: (usize, usize, usize, u32),
    seed: u64,
    call: Call,
    deliver: Py<PyAny>,
) -> PyResult<()> {
    let (width, height, boxes, pushes) = order;
    let order = Order::new(width, height, boxes, pushes).map_err(exception)?;
    let numbers = (0..count).map(|number| PyInt::new(py, number).into_any().unbind());
    Batch::new(numbers.collect(), Receiver::InOrder(deliver)).run(
        py,
        &call,
        "generating",
        |number| number.extract::<u64>(),
        |&number, _, part| {
            Ok(Some(match order.make(seed, number, part) {
                Ok((level, solution)) => (Some((Board(level), solution)), pushes),
                Err(most) => (None, most),
            }))
        },
        |number, made| made.into_bound_py_any(number.py()),
    )
}

#[pyfunction]
pub fn explain<'py>(py: Python<'py>, board: &Board, call: Call) -> PyResult<Bound<'py, PyDict>> {
    let found = call.run(py, |job| {
        Ok(mossa_sokoban::explain(&board.0, job.limit.memory.unwrap_or(DEFAULT_MEMORY), job))
    })?;
    let tunnels = |kind| {
        found
            .tunnels
            .iter()
            .filter(|tunnel| tunnel.1 == kind)
            .map(|tunnel| tunnel.0)
            .collect::<Vec<_>>()
    };
    let fields = PyDict::new(py);
    fields.set_item("one_way_tunnels", tunnels(Tunnel::OneWay))?;
    fields.set_item("two_way_tunnels", tunnels(Tunnel::TwoWay))?;
    fields.set_item("rooms", found.rooms)?;
    fields.set_item("packing_order", found.packing_order)?;
    fields.set_item("matching_bound", found.matching_bound)?;
    fields.set_item("lower_bound", found.lower_bound)?;
    fields.set_item("solvable", found.solvable)?;
    fields.set_item("blame", found.blame)?;
    fields.set_item("blame_is_smallest", found.blame_is_smallest)?;
    Ok(fields)
}
