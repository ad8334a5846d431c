//! `perft` and the solver.

use mossa_othello::solver::{self, Question, Solution};
use mossa_othello::{Board, Instructions};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arguments::{move_name, move_names};
use super::board::PyBoard;
use crate::call::{Call, exception};

/// In Python: status, lower and upper bound, line, moves with their bounds, nodes and seconds.
pub struct Answer(mossa_core::Result<Solution>);

impl<'py> IntoPyObject<'py> for Answer {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Solution { status, bounds, line, moves, generated, expanded, seconds } =
            self.0.map_err(exception)?;
        let line = move_names(py, line.into_iter())?;
        let moves =
            moves.iter().map(|&(step, bounds)| (move_name(py, step), bounds.lower, bounds.upper));
        let moves = PyTuple::new(py, moves)?;
        (status.name(), bounds.lower, bounds.upper, line, moves, (generated, expanded, seconds))
            .into_pyobject(py)
    }
}

#[pyfunction]
pub fn perft(py: Python<'_>, board: &PyBoard, depth: u32, call: Call) -> PyResult<u64> {
    call.run(py, |job| mossa_othello::perft(&board.0, depth, Instructions::best(), job))
}

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    board: &PyBoard,
    wld: bool,
    all_moves: bool,
    call: Call,
) -> PyResult<Answer> {
    let question = Question { wld, all_moves };
    call.run(py, |job| Ok(Answer(solver::solve(&board.0, question, Instructions::best(), job))))
}

#[pyfunction]
pub fn solve_many(
    py: Python<'_>,
    boards: Vec<PyRef<'_, PyBoard>>,
    wld: bool,
    all_moves: bool,
    call: Call,
    deliver: Py<PyAny>,
) -> PyResult<()> {
    let boards: Vec<Board> = boards.iter().map(|board| board.0).collect();
    call.run(py, |job| {
        let mut deliver = call.deliver_to(&deliver, job);
        solver::solve_many(
            &boards,
            Question { wld, all_moves },
            Instructions::best(),
            job,
            |results| {
                deliver(results.into_iter().map(Answer).collect());
            },
        )
    })
}
