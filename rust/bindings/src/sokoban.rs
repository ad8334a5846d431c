//! `mossa._core.sokoban`.

use mossa_core::Error;
use mossa_sokoban::level::{self, Place};
use mossa_sokoban::{
    Algorithm, DEFAULT_MEMORY, Objective, Options, Outcome, Technique, Techniques, Tunnel,
    run_length,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, exception};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_SIDE", level::MAX_SIDE)?;
    module.add("WALL", level::WALL)?;
    module.add("GOAL", level::GOAL)?;
    module.add("BOX", level::BOX)?;
    module.add("PLAYER", level::PLAYER)?;
    module.add("INSIDE", level::INSIDE)?;
    module.add_class::<Board>()?;
    module.add_function(wrap_pyfunction!(expand, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(solve_many, module)?)?;
    module.add_function(wrap_pyfunction!(explain, module)?)
}

#[pyclass(frozen, eq, hash, module = "mossa._core.sokoban")]
#[derive(PartialEq, Eq, Hash)]
struct Board(level::Level);

#[pymethods]
impl Board {
    /// The arguments of its ValueError are the cause and the place.
    #[new]
    fn new(rows: &str) -> PyResult<Self> {
        level::Level::new(rows)
            .map(Self)
            .map_err(|flaw| PyValueError::new_err((flaw.cause, flaw.place)))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn size(&self) -> (usize, usize) {
        (self.0.height(), self.0.width())
    }

    fn places(&self, flag: u8) -> Vec<Place> {
        self.0.places(flag).collect()
    }

    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    fn dead_squares(&self) -> Vec<Place> {
        mossa_sokoban::dead_squares(&self.0)
    }

    fn play(&self, moves: &str) -> PyResult<(Self, String)> {
        let (level, played) = self.0.play(moves).map_err(|cause| exception(Error::Parse(cause)))?;
        Ok((Self(level), played))
    }
}

#[pyfunction]
fn expand(text: &str, most: usize) -> PyResult<String> {
    run_length::expand(text, most).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The objective and the algorithm by their place in their enum, the switches, and the size of
/// a pattern.
type Settings = (usize, usize, [bool; Technique::COUNT], Option<usize>);

fn options(
    (objective, algorithm, enabled, pattern_boxes): Settings,
    job: &mossa_core::Job,
) -> Options {
    use {Algorithm::*, Objective::*};
    Options {
        objective: [Any, Pushes, Moves, PushesThenMoves, MovesThenPushes][objective],
        algorithm: [Auto, IdaStar, AStar, Bidirectional][algorithm],
        techniques: Techniques { enabled, pattern_boxes },
        memory: job.limit.memory.unwrap_or(DEFAULT_MEMORY),
    }
}

type Record =
    (&'static str, Option<String>, bool, Option<u32>, (u64, u64, f64), [u64; Technique::COUNT]);

fn record(Outcome { status, solution, optimal, lower_bound, tally, seconds }: Outcome) -> Record {
    (
        status.name(),
        solution,
        optimal,
        lower_bound,
        (tally.generated, tally.expanded, seconds),
        tally.cuts,
    )
}

#[pyfunction]
fn solve(py: Python<'_>, board: &Board, settings: Settings, call: Call) -> PyResult<Record> {
    call.run(py, |job| Ok(record(mossa_sokoban::solve(&board.0, &options(settings, job), job))))
}

#[pyfunction]
fn solve_many(
    py: Python<'_>,
    boards: Vec<Py<Board>>,
    settings: Settings,
    call: Call,
    deliver: Py<PyAny>,
) -> PyResult<()> {
    call.run(py, |job| {
        let options = options(settings, job);
        let solve = |index: usize, part: &_| {
            record(mossa_sokoban::solve(&boards[index].get().0, &options, part))
        };
        Ok(job.batch(boards.len(), solve, call.deliver_to(&deliver, job))?)
    })
}

#[pyfunction]
fn explain<'py>(py: Python<'py>, board: &Board, call: Call) -> PyResult<Bound<'py, PyDict>> {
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
