//! Arrays of positions. Python shapes and allocates the arrays; here they are all flat.

use mossa_othello::batch::{self, Batch};
use mossa_othello::{Colour, Instructions, Size, Symmetry};
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arguments::{SizeArgument, parse_moves};
use super::board::{PyBoard, untracked};
use super::weights::{WeightsArgument, borrow};
use crate::call::{Call, exception};

type Output<'py, T> = PyReadwriteArray1<'py, T>;

/// Positions of one size, and the call that works on them.
#[pyclass(frozen, module = "mossa._core.othello")]
pub struct Rows {
    size: Size,
    words: Py<PyArray1<u64>>,
    call: Call,
}

impl Rows {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Batch) -> mossa_core::Result<T> + Send,
    ) -> PyResult<T> {
        let words = self.words.bind(py).try_readonly()?;
        let rows = words.as_slice()?;
        self.call.run(py, |job| {
            work(Batch { size: self.size, rows, instructions: Instructions::best(), job })
        })
    }

    fn fill<T: Element>(
        &self,
        mut output: Output<T>,
        work: impl FnOnce(Batch, &mut [T]) -> mossa_core::Result<()> + Send,
    ) -> PyResult<()> {
        let py = output.py();
        let output = output.as_slice_mut()?;
        self.run(py, |batch| work(batch, output))
    }
}

#[pymethods]
impl Rows {
    #[new]
    fn new(words: Py<PyArray1<u64>>, size: SizeArgument, call: Call) -> Self {
        Self { size: size.0, words, call }
    }

    fn boards<'py>(
        &self,
        py: Python<'py>,
        black_to_move: PyReadonlyArray1<bool>,
    ) -> PyResult<Vec<Bound<'py, PyBoard>>> {
        let turns = black_to_move
            .as_slice()?
            .iter()
            .map(|&black| if black { Colour::Black } else { Colour::White });
        let boards: Vec<_> = self.run(py, |batch| {
            turns.enumerate().map(|(row, turn)| batch.board(row, turn)).collect()
        })?;
        boards.into_iter().map(|board| untracked(py, board)).collect()
    }

    fn legal_bits(&self, output: Output<u64>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.legal_bits(output))
    }

    fn legal_masks(&self, output: Output<u8>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.legal_masks(output))
    }

    fn planes(&self, output: Output<u8>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.planes(output))
    }

    fn over(&self, output: Output<u8>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.over(output))
    }

    fn scores(&self, output: Output<i16>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.scores(output))
    }

    fn play(&self, moves: PyReadonlyArray1<i64>, output: Output<u64>) -> PyResult<()> {
        let moves = moves.as_slice()?;
        self.fill(output, |batch, output| batch.play(moves, output))
    }

    fn transform(&self, symmetry: i64, output: Output<u64>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.transform(Symmetry::new(symmetry)?, output))
    }

    fn canonical(&self, output: Output<u64>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.canonical(output))
    }

    fn random_moves(&self, seed: u64, output: Output<i16>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.random_moves(seed, output))
    }

    fn play_out(&self, seed: u64, plies: u32, output: Output<u64>) -> PyResult<()> {
        self.fill(output, |batch, output| batch.play_out(seed, plies, output))
    }

    fn solve(&self, wld: bool, weights: WeightsArgument, output: Output<i16>) -> PyResult<()> {
        let weights = borrow(&weights);
        self.fill(output, |batch, output| batch.solve(wld, &weights, output))
    }
}

#[pyfunction]
pub fn pack<'py>(py: Python<'py>, boards: Vec<PyRef<'_, PyBoard>>) -> Bound<'py, PyArray1<u64>> {
    let mut rows = Vec::new();
    boards.iter().for_each(|board| batch::push_row(&board.0, &mut rows));
    PyArray1::from_vec(py, rows)
}

/// The rows of every position of each game, and the number of the move made there.
#[pyfunction]
pub fn pack_games<'py>(
    py: Python<'py>,
    games: Vec<(PyRef<'_, PyBoard>, Bound<'_, PyTuple>)>,
) -> PyResult<Bound<'py, PyTuple>> {
    let (mut rows, mut numbers) = (Vec::new(), Vec::new());
    for (start, moves) in games {
        py.check_signals()?;
        batch::push_game(&start.0, &parse_moves(&moves)?, &mut rows, &mut numbers)
            .map_err(exception)?;
    }
    (PyArray1::from_vec(py, rows), PyArray1::from_vec(py, numbers)).into_pyobject(py)
}
