use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use mossa_core::{Cache, Job, Result};
use mossa_tiles::search::{self, Budget, Machine, Options};
use mossa_tiles::{Board, Move, Solution, quick};
use pyo3::prelude::*;

use super::heuristic::Plan;
use super::puzzle::Puzzle;
use crate::call::{Call, exception};

/// Status, moves, lower bound, nodes generated and expanded, seconds.
type Raw = (&'static str, Option<String>, u32, u64, u64, f64);

fn raw(Solution { status, moves, lower_bound, generated, expanded, seconds }: Solution) -> Raw {
    let letters = moves.as_deref().map(Move::letters);
    (status.name(), letters, lower_bound, generated, expanded, seconds)
}

/// Passes what `solve` gives for each board to `deliver`, and stops at the first error.
fn solve_each(
    py: Python<'_>,
    puzzle: &mossa_tiles::Puzzle,
    boards: &[Vec<i64>],
    (call, deliver): (&Call, &Py<PyAny>),
    solve: impl Fn(&Board, &Job) -> Result<Option<Solution>> + Sync,
) -> PyResult<()> {
    let failure = Mutex::new(None);
    call.run(py, |job| {
        let solve = |index: usize, job: &Job| {
            let solution = puzzle.board(&boards[index]).and_then(|board| solve(&board, job));
            solution
                .unwrap_or_else(|error| {
                    failure.lock().unwrap().get_or_insert(error);
                    job.interrupt();
                    None
                })
                .map(raw)
        };
        let verdict = job.batch(boards.len(), solve, call.deliver_to(deliver, job));
        failure.lock().unwrap().take().map_or(verdict.map_err(Into::into), Err)
    })
}

#[pyfunction]
pub fn solve_quickly(
    py: Python<'_>,
    puzzle: &Puzzle,
    boards: Vec<Vec<i64>>,
    call: Call,
    deliver: Py<PyAny>,
) -> PyResult<()> {
    solve_each(py, &puzzle.0, &boards, (&call, &deliver), |board, job| {
        quick::solve(&puzzle.0, board, job).map(Some)
    })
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

    fn solve(
        &self,
        py: Python<'_>,
        tiles: Vec<i64>,
        cursor: Option<&Cursor>,
        call: Call,
    ) -> PyResult<Raw> {
        let board = self.0.plan().puzzle.board(&tiles).map_err(exception)?;
        call.run(py, |job| self.0.solve(&board, cursor.map(|cursor| &cursor.0), job)).map(raw)
    }

    fn attempt(
        &self,
        py: Python<'_>,
        boards: Vec<Vec<i64>>,
        budget: u64,
        cursor: Option<&Cursor>,
        call: Call,
        deliver: Py<PyAny>,
    ) -> PyResult<u64> {
        let (budget, cursor) = (Budget::new(budget, boards.len()), cursor.map(|cursor| &cursor.0));
        solve_each(py, &self.0.plan().puzzle, &boards, (&call, &deliver), |board, job| {
            self.0.attempt(board, &budget, cursor, job)
        })?;
        Ok(budget.spent())
    }
}
