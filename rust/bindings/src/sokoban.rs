//! `mossa._core.sokoban`.

use mossa_core::{Error, Job, Status};
use mossa_sokoban::generate::Order;
use mossa_sokoban::improve::improve;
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
    module.add_function(wrap_pyfunction!(improve_many, module)?)?;
    module.add_function(wrap_pyfunction!(generate, module)?)?;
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

/// A function of the index of an input and the records from there on, and whether it wants them
/// in order. If not, it gets each as it ends, on the thread that made it.
type Receiver = (Py<PyAny>, bool);

fn batch(
    count: usize,
    search: impl Fn(usize, &Job) -> Outcome + Sync,
    (deliver, in_order): &Receiver,
    call: &Call,
    job: &Job,
) -> mossa_core::Result<()> {
    let send = |first: usize, records: Vec<Record>| {
        if call.raised.catch(|py| deliver.call1(py, (first, records)).map(drop)).is_err() {
            job.interrupt();
        }
    };
    let search = |index, part: &Job| record(search(index, part));
    if *in_order {
        let mut sent = 0;
        let send_next = |records: Vec<_>| {
            let next = sent + records.len();
            send(std::mem::replace(&mut sent, next), records);
        };
        return Ok(job.batch(count, search, send_next)?);
    }
    // What an interrupt cuts short may still hold a solution, which is worth keeping.
    let search_and_send = |index, part: &Job| {
        let mut record = search(index, part);
        if part.check_interrupt().is_err() {
            record.0 = if record.2 { record.0 } else { Status::Limit.name() };
            if record.1.is_none() {
                return;
            }
        }
        send(index, vec![record]);
    };
    Ok(job.batch(count, search_and_send, drop)?)
}

#[pyfunction]
fn solve_many(
    py: Python<'_>,
    boards: Vec<Py<Board>>,
    settings: Settings,
    call: Call,
    receiver: Receiver,
) -> PyResult<()> {
    call.run(py, |job| {
        let options = options(settings, job);
        let solve =
            |index: usize, part: &_| mossa_sokoban::solve(&boards[index].get().0, &options, part);
        batch(boards.len(), solve, &receiver, &call, job)
    })
}

/// Each task is a board, and a solution that has been verified on it.
#[pyfunction]
fn improve_many(
    py: Python<'_>,
    tasks: Vec<(Py<Board>, String)>,
    objective: usize,
    call: Call,
    receiver: Receiver,
) -> PyResult<()> {
    let improve = |index: usize, part: &_| {
        let (board, solution) = &tasks[index];
        improve(&board.get().0, solution, OBJECTIVES[objective], part)
    };
    call.run(py, |job| batch(tasks.len(), improve, &receiver, &call, job))
}

/// Delivers each level with its solution, or else with the most pushes that a try came to.
#[pyfunction]
fn generate(
    py: Python<'_>,
    count: usize,
    order: (usize, usize, usize, u32),
    seed: u64,
    call: Call,
    deliver: Py<PyAny>,
) -> PyResult<()> {
    let (width, height, boxes, pushes) = order;
    call.run(py, |job| {
        let order = Order::new(width, height, boxes, pushes)?;
        let make = |index: usize, part: &_| match order.make(seed, index as u64, part) {
            Ok((level, solution)) => (Some((Board(level), solution)), pushes),
            Err(most) => (None, most),
        };
        Ok(job.batch(count, make, call.deliver_to(&deliver, job))?)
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
