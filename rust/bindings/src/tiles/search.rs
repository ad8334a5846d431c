//! Searches, for one board and for a batch.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use mossa_core::{Cache, Job, Result, Status};
use mossa_tiles::search::{self, Budget, Machine, Options};
use mossa_tiles::{Move, Solution, quick};
use pyo3::prelude::*;

use super::board::PyBoard;
use super::heuristic::Plan;
use crate::batch::Batch;
use crate::call::Call;
use crate::record::{Class, record, stats_of, status_of};

fn result_of<'py>(
    board: &Bound<'py, PyAny>,
    Solution { status, moves, lower_bound, generated, expanded, seconds }: Solution,
) -> PyResult<Bound<'py, PyAny>> {
    static RESULT: Class = Class::new("mossa.tiles._result", "Result");
    let (py, solution) = (board.py(), moves.as_deref().map(Move::letters));
    let stats = stats_of(py, generated, expanded, seconds)?;
    record!(py, RESULT, board, status_of(py, status)?, solution, lower_bound, stats)
}

fn solve_each(
    py: Python<'_>,
    boards: &mut Batch,
    call: &Call,
    solve: impl Fn(&PyBoard, &Job) -> Result<Option<Solution>> + Sync,
) -> PyResult<()> {
    let unpack = |board: &Bound<'_, PyAny>| Ok(board.cast::<PyBoard>()?.clone().unbind());
    boards.run(py, call, "solving", unpack, |board, _, part| solve(board.get(), part), result_of)
}

#[pyfunction]
pub fn solve_quickly<'py>(board: &Bound<'py, PyBoard>, call: Call) -> PyResult<Bound<'py, PyAny>> {
    let start = board.get();
    result_of(board, call.run(board.py(), |job| quick::solve(start.rules(), &start.board, job))?)
}

#[pyfunction]
pub fn solve_many_quickly(py: Python<'_>, boards: &mut Batch, call: Call) -> PyResult<()> {
    solve_each(py, boards, &call, |it, job| quick::solve(it.rules(), &it.board, job).map(Some))
}

/// Where no proof was asked for, any solution within the limit on depth will do.
fn accept(mut solution: Solution, any: bool, job: &Job) -> Solution {
    let deepest = job.limit.depth.map_or(usize::MAX, |depth| depth as usize);
    if any && solution.moves.as_ref().is_some_and(|moves| moves.len() <= deepest) {
        solution.status = Status::Solved;
    }
    solution
}

#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Cursor(Mutex<search::Cursor>);

#[pymethods]
impl Cursor {
    #[new]
    fn new(bound: u32, fingerprint: u64, done: Vec<usize>) -> Self {
        Self(Mutex::new(search::Cursor { bound, fingerprint, done }))
    }

    fn state(&self) -> (u32, u64, Vec<usize>) {
        let search::Cursor { bound, fingerprint, done } = self.0.lock().unwrap().clone();
        (bound, fingerprint, done)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, call: Call) -> PyResult<(Self, String)> {
        call.run(py, |job| search::Cursor::load(&path, job))
            .map(|(cursor, subject)| (Self(Mutex::new(cursor)), subject))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, subject: &str, call: Call) -> PyResult<()> {
        let cursor = self.0.lock().unwrap().clone();
        call.run(py, |job| cursor.save(&path, subject, job))
    }
}

#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Solver(search::Solver);

#[pymethods]
impl Solver {
    #[new]
    fn new(
        py: Python<'_>,
        plan: &Plan,
        options: (f64, bool, bool),
        pruning: (u64, Option<PathBuf>),
        call: Call,
    ) -> PyResult<Self> {
        let ((weight, admissible, textbook), (effort, folder)) = (options, pruning);
        call.run(py, |job| {
            let machine = Machine::with_effort(
                plan.0.puzzle.grid,
                effort,
                folder.map(Cache::new).as_ref(),
                job,
            )?;
            let options = Options { weight, admissible, textbook, ..Options::default() };
            Ok(Self(search::Solver::new(plan.0.clone(), Arc::new(machine), options)))
        })
    }

    fn solve<'py>(
        &self,
        board: &Bound<'py, PyBoard>,
        cursor: Option<&Cursor>,
        call: Call,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (start, cursor) = (&board.get().board, cursor.map(|cursor| &cursor.0));
        result_of(board, call.run(board.py(), |job| self.0.solve(start, cursor, job))?)
    }

    /// The result, unless the budget ran out, and the nodes spent.
    fn attempt<'py>(
        &self,
        board: &Bound<'py, PyBoard>,
        budget: u64,
        accepts_any: bool,
        cursor: Option<&Cursor>,
        call: Call,
    ) -> PyResult<(Option<Bound<'py, PyAny>>, u64)> {
        let (start, cursor) = (&board.get().board, cursor.map(|cursor| &cursor.0));
        let budget = Budget::new(budget, 1);
        let found = call.run(board.py(), |job| {
            Ok(self.0.attempt(start, &budget, cursor, job)?.map(|it| accept(it, accepts_any, job)))
        })?;
        Ok((found.map(|solution| result_of(board, solution)).transpose()?, budget.spent()))
    }

    /// The nodes spent. Boards that the budget did not reach go on waiting.
    fn attempt_many(
        &self,
        py: Python<'_>,
        boards: &mut Batch,
        budget: u64,
        accepts_any: bool,
        call: Call,
    ) -> PyResult<u64> {
        let budget = Budget::new(budget, boards.waiting());
        solve_each(py, boards, &call, |start, job| {
            let found = self.0.attempt(&start.board, &budget, None, job)?;
            Ok(found.map(|it| accept(it, accepts_any, job)))
        })?;
        Ok(budget.spent())
    }
}
