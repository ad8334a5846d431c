use mossa_tiles::{Board, Grid};
use pyo3::prelude::*;

use crate::call::exception;

/// The rules behind a `mossa.tiles.Puzzle`.
#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Puzzle(pub mossa_tiles::Puzzle);

impl Puzzle {
    pub fn board(&self, tiles: &[i64]) -> PyResult<Board> {
        self.0.board(tiles).map_err(exception)
    }

    /// Whether each tile fits in a byte.
    pub fn fits_bytes(&self) -> bool {
        self.0.grid.cells() <= 256
    }
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(width: usize, height: usize, goal: Vec<i64>) -> PyResult<Self> {
        mossa_tiles::Puzzle::new(Grid { width, height }, &goal).map(Self).map_err(exception)
    }

    fn mirror(&self) -> Option<Vec<usize>> {
        self.0.mirror()
    }
}
