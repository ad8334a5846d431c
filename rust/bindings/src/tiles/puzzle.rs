use mossa_tiles::{Board, Grid, arrays};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::call::{Call, exception};

/// Rows of tiles laid end to end, in one of the two types that Python converts arrays to.
#[derive(FromPyObject)]
pub enum Rows<'py> {
    Narrow(PyReadonlyArray1<'py, u8>),
    Wide(PyReadonlyArray1<'py, i64>),
}

type Array<'py, T> = Bound<'py, PyArray1<T>>;

#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Puzzle(pub mossa_tiles::Puzzle);

impl Puzzle {
    pub fn board(&self, tiles: &[i64]) -> PyResult<Board> {
        self.0.board(tiles).map_err(exception)
    }
}

fn children<'py, T>(
    puzzle: &Puzzle,
    rows: PyReadonlyArray1<'py, T>,
    call: &Call,
) -> PyResult<(Bound<'py, PyAny>, Array<'py, bool>)>
where
    T: numpy::Element + Copy + Into<i64>,
{
    let (py, tiles) = (rows.py(), rows.as_slice()?);
    let (children, legal) = call.run(py, |job| arrays::children(&puzzle.0, tiles, job))?;
    Ok((children.into_pyarray(py).into_any(), legal.into_pyarray(py)))
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(width: usize, height: usize, goal: Vec<i64>) -> PyResult<Self> {
        mossa_tiles::Puzzle::new(Grid { width, height }, &goal).map(Self).map_err(exception)
    }

    fn check(&self, tiles: Vec<i64>) -> PyResult<()> {
        self.board(&tiles).map(drop)
    }

    fn is_solvable(&self, tiles: Vec<i64>) -> PyResult<bool> {
        Ok(self.0.is_solvable(&self.board(&tiles)?))
    }

    fn legal_moves(&self, blank: usize) -> String {
        self.0.grid.neighbours(blank).map(|(step, _)| step.letter()).collect()
    }

    fn play(&self, tiles: Vec<i64>, moves: &str) -> PyResult<(Vec<u16>, Vec<u16>)> {
        let mut board = self.board(&tiles)?;
        let slid = self.0.play(&mut board, moves).map_err(exception)?;
        Ok((self.0.tiles(&board.homes).collect(), slid))
    }

    fn mirror(&self) -> Option<Vec<usize>> {
        self.0.mirror()
    }

    fn one(&self, py: Python<'_>, moves: Option<u32>, seed: u64, call: Call) -> PyResult<Vec<u16>> {
        call.run(py, |job| arrays::sample(&self.0, 1, moves, seed, job))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        moves: Option<u32>,
        seed: u64,
        call: Call,
    ) -> PyResult<Array<'py, u16>> {
        Ok(call.run(py, |job| arrays::sample(&self.0, count, moves, seed, job))?.into_pyarray(py))
    }

    fn children<'py>(
        &self,
        rows: Rows<'py>,
        call: Call,
    ) -> PyResult<(Bound<'py, PyAny>, Array<'py, bool>)> {
        match rows {
            Rows::Narrow(rows) => children(self, rows, &call),
            Rows::Wide(rows) => children(self, rows, &call),
        }
    }

    fn nearest<'py>(
        &self,
        py: Python<'py>,
        most: f64,
        call: Call,
    ) -> PyResult<(Array<'py, u16>, Vec<usize>)> {
        let (tiles, sizes) = call.run(py, |job| arrays::nearest(&self.0, most, job))?;
        Ok((tiles.into_pyarray(py), sizes))
    }
}
