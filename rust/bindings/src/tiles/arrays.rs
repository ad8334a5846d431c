//! Many boards at once, as rows of tiles laid end to end.

use mossa_tiles::arrays;
use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use super::board::PyBoard;
use super::puzzle::Puzzle;
use crate::call::Call;

/// The types that Python converts arrays to.
#[derive(FromPyObject)]
pub enum Rows<'py> {
    Bytes(PyReadonlyArray1<'py, u8>),
    Words(PyReadonlyArray1<'py, u16>),
    Wide(PyReadonlyArray1<'py, i64>),
}

/// Runs `$body` with `$tiles` a slice of the rows, of whichever type they are.
macro_rules! with_rows {
    ($rows:expr, |$tiles:ident| $body:expr) => {
        match $rows {
            Rows::Bytes(rows) => rows.as_slice().map(|$tiles| $body)?,
            Rows::Words(rows) => rows.as_slice().map(|$tiles| $body)?,
            Rows::Wide(rows) => rows.as_slice().map(|$tiles| $body)?,
        }
    };
}
pub(super) use with_rows;

/// Runs `$body` with `$tile` the narrowest type that holds the puzzle's tiles.
macro_rules! with_tile {
    ($puzzle:expr, $tile:ident, $body:expr) => {
        if $puzzle.fits_bytes() {
            type $tile = u8;
            $body
        } else {
            type $tile = u16;
            $body
        }
    };
}

/// NumPy gives a large array huge pages, which are several times quicker to touch first.
fn filled<'py, T: Element>(
    py: Python<'py>,
    length: usize,
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyAny>> {
    let array = py.import("numpy")?.call_method1("empty", (length, T::get_dtype(py)))?;
    fill(array.cast::<PyArray1<T>>()?.readwrite().as_slice_mut()?)?;
    Ok(array)
}

/// The length of an array of this many boards, if there is memory for it.
fn room_for(py: Python<'_>, puzzle: &Puzzle, boards: usize, call: &Call) -> PyResult<usize> {
    let (cells, bytes) = (puzzle.0.grid.cells(), with_tile!(puzzle, T, size_of::<T>()));
    let bytes = boards as f64 * (cells * bytes) as f64;
    call.run(py, |job| job.require_memory("this array of boards", bytes))?;
    Ok(boards * cells)
}

/// `None` unless all are boards of this puzzle.
#[pyfunction]
pub fn rows_of<'py>(
    py: Python<'py>,
    puzzle: &Puzzle,
    items: Vec<Bound<'py, PyAny>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let boards = items
        .iter()
        .map(|item| Some(item.cast::<PyBoard>().ok()?.get()).filter(|it| it.is_of(puzzle)));
    let Some(boards) = boards.collect::<Option<Vec<_>>>() else { return Ok(None) };
    let cells = puzzle.0.grid.cells();
    with_tile!(puzzle, T, {
        filled::<T>(py, boards.len() * cells, |rows| {
            rows.chunks_mut(cells).zip(boards).try_for_each(|(row, board)| {
                arrays::fill(row, board.each_tile());
                py.check_signals()
            })
        })
    })
    .map(Some)
}

#[pyfunction]
pub fn sample_rows<'py>(
    py: Python<'py>,
    puzzle: &Puzzle,
    count: usize,
    moves: Option<u32>,
    seed: u64,
    call: Call,
) -> PyResult<Bound<'py, PyAny>> {
    let length = room_for(py, puzzle, count, &call)?;
    with_tile!(puzzle, T, {
        filled::<T>(py, length, |rows| {
            call.run(py, |job| arrays::sample(&puzzle.0, moves, seed, rows, job))
        })
    })
}

#[pyfunction]
pub fn children<'py>(
    py: Python<'py>,
    puzzle: &Puzzle,
    rows: Rows<'py>,
    call: Call,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    with_rows!(rows, |parents| {
        let count = 4 * parents.len() / puzzle.0.grid.cells();
        let (length, mut legal) = (room_for(py, puzzle, count, &call)?, vec![false; count]);
        let children = with_tile!(puzzle, T, {
            filled::<T>(py, length, |rows| {
                call.run(py, |job| arrays::children(&puzzle.0, parents, (rows, &mut legal), job))
            })
        });
        Ok((children?, legal.into_pyarray(py).into_any()))
    })
}

#[pyfunction]
pub fn nearest<'py>(
    py: Python<'py>,
    puzzle: &Puzzle,
    most: f64,
    call: Call,
) -> PyResult<(Bound<'py, PyAny>, Vec<usize>)> {
    with_tile!(puzzle, T, {
        let (tiles, sizes) = call.run(py, |job| arrays::nearest::<T>(&puzzle.0, most, job))?;
        Ok((tiles.into_pyarray(py).into_any(), sizes))
    })
}
