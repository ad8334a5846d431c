//! `perft`, the solver and the engine.

use mossa_core::{Job, Status};
use mossa_othello::search::{
    self, Bounds, Engine, Estimate, Goal, Question, Report, Scored, Solution,
};
use mossa_othello::{Instructions, Move, Size};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use super::arguments::{move_name, move_names};
use super::board::PyBoard;
use super::weights::{WeightsArgument, borrow};
use crate::batch::Batch;
use crate::call::Call;
use crate::record::{Class, record, stats_of, status_of};

/// 1, 0 or -1 for a win, a draw or a loss, if the bounds say.
fn sign(Bounds { lower, upper }: Bounds) -> Option<i32> {
    (lower.signum() == upper.signum()).then_some(lower.signum())
}

/// The score, if the bounds say.
fn proved(bounds: Bounds, wld: bool) -> Option<i32> {
    if wld { sign(bounds) } else { (bounds.lower == bounds.upper).then_some(bounds.lower) }
}

/// Each number of discs is made once. Python does that only from -5 up.
fn discs_of(py: Python<'_>, discs: i32) -> Bound<'_, PyInt> {
    const MOST: i32 = 256;
    static NUMBERS: PyOnceLock<Vec<Py<PyInt>>> = PyOnceLock::new();
    let all = || (-MOST..=MOST).map(|number| PyInt::new(py, number).unbind()).collect();
    let known = NUMBERS.get_or_init(py, all).get((discs + MOST) as usize);
    known.map_or_else(|| PyInt::new(py, discs), |number| number.bind(py).clone())
}

/// An estimate is a `float`, and what is proved an `int`.
fn score_of(py: Python<'_>, estimate: Option<f64>, proved: Option<i32>) -> PyResult<Py<PyAny>> {
    match estimate {
        Some(estimate) => estimate.into_py_any(py),
        None => proved.map(|discs| discs_of(py, discs)).into_py_any(py),
    }
}

/// A line of one move, as most with `wld` are, is made once.
fn line_of<'py>(py: Python<'py>, line: &[Move]) -> PyResult<Bound<'py, PyTuple>> {
    static SINGLES: [PyOnceLock<Py<PyTuple>>; 256] = [const { PyOnceLock::new() }; _];
    let make = || move_names(py, line.iter().copied());
    let [Move::Place(square)] = line else { return make() };
    let single =
        SINGLES[usize::from(square.0)].get_or_try_init(py, || make().map(Bound::unbind))?;
    Ok(single.bind(py).clone())
}

fn result_of<'py>(
    board: &Bound<'py, PyBoard>,
    wld: bool,
    Solution { status, bounds, estimate, line, moves, generated, expanded, seconds }: Solution,
) -> PyResult<Bound<'py, PyAny>> {
    static RESULT: Class = Class::new("mossa.othello._result", "Result");
    static MOVE_SCORE: Class = Class::new("mossa.othello._result", "MoveScore");
    static CERTAIN: PyOnceLock<Py<PyFloat>> = PyOnceLock::new();
    let (py, solved) = (board.py(), status == Status::Solved);
    let (score, estimate) = if solved { (proved(bounds, wld), None) } else { (None, estimate) };
    let (depth, confidence) = match estimate {
        Some(Estimate { depth, confidence, .. }) => (depth, PyFloat::new(py, confidence).unbind()),
        None => (
            if solved { board.get().0.empties() } else { 0 },
            CERTAIN.get_or_init(py, || PyFloat::new(py, 1.0).unbind()).clone_ref(py),
        ),
    };
    let outcome = sign(bounds).map(|sign| match sign {
        1 => intern!(py, "win"),
        0 => intern!(py, "draw"),
        _ => intern!(py, "loss"),
    });
    let mut scored = Vec::with_capacity(moves.len());
    for Scored { step, bounds, estimate } in moves {
        let score = score_of(py, estimate, proved(bounds, wld))?;
        let (lower, upper) = (discs_of(py, bounds.lower), discs_of(py, bounds.upper));
        scored.push(record!(py, MOVE_SCORE, move_name(py, step), score, lower, upper)?);
    }
    record!(
        py,
        RESULT,
        board,
        status_of(py, status)?,
        score_of(py, estimate.map(|estimate| estimate.score), score)?,
        score == Some(bounds.lower) && bounds.lower == bounds.upper,
        discs_of(py, bounds.lower),
        discs_of(py, bounds.upper),
        outcome,
        line.first().map(|&step| move_name(py, step)),
        line_of(py, &line)?,
        PyTuple::new(py, scored)?,
        stats_of(py, generated, expanded, seconds)?,
        depth,
        confidence,
    )
}

#[pyfunction]
pub fn perft(py: Python<'_>, board: &PyBoard, depth: u32, call: Call) -> PyResult<u64> {
    call.run(py, |job| mossa_othello::perft(&board.0, depth, Instructions::best(), job))
}

#[pyfunction]
pub fn evaluate(board: &PyBoard, weights: WeightsArgument) -> f64 {
    search::evaluate(&board.0, &borrow(&weights))
}

#[pyfunction]
pub fn solve<'py>(
    board: &Bound<'py, PyBoard>,
    wld: bool,
    all_moves: bool,
    weights: WeightsArgument,
    call: Call,
) -> PyResult<Bound<'py, PyAny>> {
    let (start, question, weights) = (board.get().0, Question { wld, all_moves }, borrow(&weights));
    let solve = |job: &Job| search::solve(&start, question, &weights, Instructions::best(), job);
    result_of(board, wld, call.run(board.py(), solve)?)
}

/// The board with the most empty squares, of each size.
fn emptiest<'py>(py: Python<'py>, boards: &[Py<PyAny>]) -> PyResult<Bound<'py, PyTuple>> {
    let mut found: Vec<(Size, u32, &Py<PyAny>)> = Vec::new();
    for object in boards {
        let board = &object.bind(py).cast::<PyBoard>()?.get().0;
        let this = (board.size(), board.empties(), object);
        match found.iter_mut().find(|other| other.0 == this.0) {
            Some(other) if other.1 < this.1 => *other = this,
            Some(_) => {}
            None => found.push(this),
        }
    }
    PyTuple::new(py, found.into_iter().map(|(_, _, object)| object))
}

/// `weights_for` is given boards, and returns the weights that they need.
#[pyfunction]
pub fn solve_many(
    py: Python<'_>,
    boards: &mut Batch,
    wld: bool,
    all_moves: bool,
    weights_for: &Bound<'_, PyAny>,
    call: Call,
) -> PyResult<()> {
    let weights: WeightsArgument = weights_for.call1(emptiest(py, boards.inputs())?)?.extract()?;
    let (question, weights) = (Question { wld, all_moves }, borrow(&weights));
    let instructions = Instructions::best();
    boards.run(
        py,
        &call,
        "solving",
        |board| Ok(board.cast::<PyBoard>()?.clone().unbind()),
        |board, job, part| {
            search::solve_part(&board.get().0, question, &weights, instructions, job, part)
                .map(Some)
        },
        |board, solution| result_of(board.cast()?, wld, solution),
    )
}

#[pyclass(name = "Engine", module = "mossa._core.othello")]
pub struct PyEngine(Engine);

#[pymethods]
impl PyEngine {
    #[new]
    fn new() -> Self {
        Self(Engine::new(Instructions::best()))
    }

    fn analyse<'py>(
        &mut self,
        board: &Bound<'py, PyBoard>,
        all_moves: bool,
        weights: WeightsArgument,
        call: Call,
        on_depth: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (question, weights) = (Question { wld: false, all_moves }, borrow(&weights));
        let start = board.as_unbound();
        let solution = call.run(board.py(), |job| {
            let mut report = on_depth.as_ref().map(|function| {
                |so_far| {
                    call.raised.catch(|py| {
                        function.call1(py, (result_of(start.bind(py), false, so_far)?,)).map(drop)
                    })
                }
            });
            let report = report.as_mut().map(|report| report as Report);
            self.0.search(&start.get().0, question, Goal::Analyse, &weights, job, report)
        })?;
        result_of(board, false, solution)
    }
}
