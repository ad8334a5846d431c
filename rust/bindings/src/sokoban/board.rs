//! The board of a level, and the rules.

use mossa_core::Error;
use mossa_sokoban::level::{self, Place};
use mossa_sokoban::run_length;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::call::exception;
use crate::record::untrack;

#[pyclass(frozen, eq, hash, module = "mossa._core.sokoban")]
#[derive(PartialEq, Eq, Hash)]
pub struct Board(pub level::Level);

#[pymethods]
impl Board {
    /// The arguments of its ValueError are the cause and the place.
    #[new]
    fn new<'py>(py: Python<'py>, rows: &str) -> PyResult<Bound<'py, Self>> {
        let level = level::Level::new(rows);
        let level = level.map_err(|flaw| PyValueError::new_err((flaw.cause, flaw.place)))?;
        Bound::new(py, Self(level)).inspect(|board| untrack(board))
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
pub fn expand(text: &str, most: usize) -> PyResult<String> {
    run_length::expand(text, most).map_err(|error| PyValueError::new_err(error.to_string()))
}
