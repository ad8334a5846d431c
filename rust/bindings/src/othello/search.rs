//! `perft`, the solver and the engine.

use mossa_othello::search::{self, Engine, Estimate, Goal, Question, Report, Scored, Solution};
use mossa_othello::{Board, Instructions};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arguments::{move_name, move_names};
use super::board::PyBoard;
use super::weights::{WeightsArgument, borrow};
use crate::call::{Call, exception};

/// In Python: status, lower and upper bound, estimate, line, scored moves, nodes and seconds.
pub struct Answer(mossa_core::Result<Solution>);

impl<'py> IntoPyObject<'py> for Answer {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Solution { status, bounds, estimate, line, moves, generated, expanded, seconds } =
            self.0.map_err(exception)?;
        let estimate =
            estimate.map(|Estimate { score, depth, confidence }| (score, depth, confidence));
        let line = move_names(py, line.into_iter())?;
        let moves = moves.iter().map(|&Scored { step, bounds, estimate }| {
            (move_name(py, step), bounds.lower, bounds.upper, estimate)
        });
        let (moves, stats) = (PyTuple::new(py, moves)?, (generated, expanded, seconds));
        (status.name(), bounds.lower, bounds.upper, estimate, line, moves, stats).into_pyobject(py)
    }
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
pub fn solve(
    py: Python<'_>,
    board: &PyBoard,
    wld: bool,
    all_moves: bool,
    weights: WeightsArgument,
    call: Call,
) -> PyResult<Answer> {
    let (question, weights) = (Question { wld, all_moves }, borrow(&weights));
    call.run(py, |job| {
        Ok(Answer(search::solve(&board.0, question, &weights, Instructions::best(), job)))
    })
}

#[pyfunction]
pub fn solve_many(
    py: Python<'_>,
    boards: Vec<PyRef<'_, PyBoard>>,
    wld: bool,
    all_moves: bool,
    weights: WeightsArgument,
    call: Call,
    deliver: Py<PyAny>,
) -> PyResult<()> {
    let boards: Vec<Board> = boards.iter().map(|board| board.0).collect();
    let (question, weights) = (Question { wld, all_moves }, borrow(&weights));
    call.run(py, |job| {
        let mut deliver = call.deliver_to(&deliver, job);
        search::solve_many(&boards, question, &weights, Instructions::best(), job, |results| {
            deliver(results.into_iter().map(Answer).collect());
        })
    })
}

#[pyclass(name = "Engine", module = "mossa._core.othello")]
pub struct PyEngine(Engine);

#[pymethods]
impl PyEngine {
    #[new]
    fn new() -> Self {
        Self(Engine::new(Instructions::best()))
    }

    fn analyse(
        &mut self,
        py: Python<'_>,
        board: &PyBoard,
        all_moves: bool,
        weights: WeightsArgument,
        call: Call,
        on_depth: Option<Py<PyAny>>,
    ) -> PyResult<Answer> {
        let (question, weights) = (Question { wld: false, all_moves }, borrow(&weights));
        call.run(py, |job| {
            let mut report = on_depth.as_ref().map(|function| {
                |so_far| call.raised.catch(|py| function.call1(py, (Answer(Ok(so_far)),)).map(drop))
            });
            let report = report.as_mut().map(|report| report as Report);
            Ok(Answer(self.0.search(&board.0, question, Goal::Analyse, &weights, job, report)))
        })
    }
}
