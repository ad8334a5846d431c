//! Sizes, moves, colours and bitboards, to and from Python.

use mossa_othello::{Colour, Move, Size, Square, Words};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyInt, PyString, PyTuple};

use crate::call::{ParseError, exception};

/// One number for a square board, or a width and a height.
pub struct SizeArgument(pub Size);

impl FromPyObject<'_, '_> for SizeArgument {
    type Error = PyErr;

    fn extract(size: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let sides = match size.cast::<PyTuple>() {
            Ok(_) => size.extract(),
            Err(_) => size.extract().map(|side| [side, side]).or_else(|_: PyErr| size.extract()),
        };
        let Ok([width, height]) = sides else {
            let message = format!("size must be a number or (width, height), not {}", size.repr()?);
            return Err(PyTypeError::new_err(message));
        };
        Size::new(width, height).map(Self).map_err(exception)
    }
}

#[inline(always)]
pub fn parse_move(name: &Bound<'_, PyAny>) -> PyResult<Move> {
    let Ok(name) = name.cast::<PyString>() else {
        let message = format!("a move is a string such as 'f5' or 'pass', not {}", name.repr()?);
        return Err(PyTypeError::new_err(message));
    };
    match name.to_str() {
        Ok(name) => name.parse(),
        Err(_) => name.to_string_lossy().parse(),
    }
    .map_err(exception)
}

pub fn parse_moves(names: &Bound<'_, PyTuple>) -> PyResult<Vec<Move>> {
    names.iter_borrowed().map(|name| parse_move(&name)).collect()
}

/// Every name is made once, so that a list of moves allocates no strings.
#[inline]
pub fn move_name(py: Python<'_>, step: Move) -> &'static Py<PyString> {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let names = NAMES.get_or_init(py, || {
        let moves = (0..=u8::MAX).map(|square| Move::Place(Square(square))).chain([Move::Pass]);
        moves.map(|step| PyString::intern(py, &step.to_string()).unbind()).collect()
    });
    &names[if let Move::Place(Square(square)) = step { square.into() } else { 256 }]
}

#[inline]
pub fn move_names(
    py: Python<'_>,
    moves: impl ExactSizeIterator<Item = Move>,
) -> PyResult<Bound<'_, PyTuple>> {
    PyTuple::new(py, moves.map(|step| move_name(py, step)))
}

pub fn parse_colour(name: &str) -> PyResult<Colour> {
    let named =
        [Colour::Black, Colour::White].into_iter().find(|it| name.eq_ignore_ascii_case(it.name()));
    named.ok_or_else(|| {
        PyValueError::new_err(format!("turn must be 'black' or 'white', not {name:?}"))
    })
}

pub fn bitboard_words(bitboard: &Bound<'_, PyAny>) -> PyResult<Words> {
    if let Ok(low) = bitboard.extract() {
        return Ok([low, 0, 0, 0]);
    }
    let number = bitboard.py().import("operator")?.call_method1("index", (bitboard,))?;
    let bytes = number.call_method1("to_bytes", (32, "little")).map_err(|_| {
        ParseError::new_err("a bitboard is negative, or has a bit beyond the board")
    })?;
    let words = bytes.cast::<PyBytes>()?.as_bytes().as_chunks().0;
    Ok(std::array::from_fn(|word| u64::from_le_bytes(words[word])))
}

pub fn bitboard_number(py: Python<'_>, words: Words) -> PyResult<Bound<'_, PyAny>> {
    if let [low, 0, 0, 0] = words {
        return Ok(PyInt::new(py, low).into_any());
    }
    let bytes = PyBytes::new(py, words.map(u64::to_le_bytes).as_flattened());
    py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"))
}
