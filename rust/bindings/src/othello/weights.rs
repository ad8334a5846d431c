//! Weights, and the training that makes them.

use std::path::PathBuf;

use mossa_othello::training::{self, Errors};
use mossa_othello::{Origin, Weights};
use pyo3::prelude::*;

use super::arguments::SizeArgument;
use crate::call::{Call, exception};

#[pyclass(frozen, name = "Weights", module = "mossa._core.othello")]
pub struct PyWeights(Weights);

/// At most one for each size of board.
pub type WeightsArgument<'py> = Vec<PyRef<'py, PyWeights>>;

pub fn borrow<'a>(weights: &'a WeightsArgument) -> Vec<&'a Weights> {
    weights.iter().map(|weights| &weights.0).collect()
}

#[pymethods]
impl PyWeights {
    #[new]
    fn new(description: &str, payload: &[u8]) -> PyResult<Self> {
        Weights::decode(description, payload, "the pickle").map(Self).map_err(exception)
    }

    fn __getnewargs__(&self) -> (String, Vec<u8>) {
        self.0.encode()
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, call: Call) -> PyResult<Self> {
        call.run(py, |job| Weights::load(&path, job)).map(Self)
    }

    fn save(&self, py: Python<'_>, path: PathBuf, call: Call) -> PyResult<()> {
        call.run(py, |job| self.0.save(&path, job))
    }

    /// The side of the board, the seed and the games.
    fn origin(&self) -> (u32, u64, u64) {
        let Origin { size, seed, games } = self.0.origin;
        (size.width(), seed, games)
    }
}

type ErrorRow = (u32, usize, f64, f64);

/// The status, the games played so far, and the errors.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    path: PathBuf,
    size: SizeArgument,
    seed: u64,
    games: u64,
    call: Call,
) -> PyResult<(&'static str, u64, Vec<ErrorRow>)> {
    let target = Origin { size: size.0, seed, games };
    let training = call.run(py, |job| training::train(&path, target, job))?;
    let row = |it: &Errors| (it.empties, it.positions, it.at_sight, it.at_depth_4);
    Ok((training.status.name(), training.games, training.errors.iter().map(row).collect()))
}
