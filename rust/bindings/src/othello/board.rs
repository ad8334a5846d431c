//! `Board`. The class itself lives here, since a wrapper in Python would cost more than a move does.

use mossa_othello::{Board, Colour, Move, Size, Square, Start, Symmetry};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};

use super::arguments::*;
use crate::call::exception;
use crate::record::untrack;

/// A position: the discs, and the side to move.
///
/// `Board()` is the start of a standard game. `size` is a number or `(width, height)`, each even
/// and from 4 to 16. `start` is "cross" or "parallel". A board never changes: `play` makes another.
#[pyclass(name = "Board", module = "mossa.othello", frozen, eq, hash, mapping)]
#[derive(PartialEq, Hash)]
pub struct PyBoard(pub Board);

/// A board that the garbage collector will not walk, for those that are made in bulk.
pub fn untracked(py: Python<'_>, board: Board) -> PyResult<Bound<'_, PyBoard>> {
    Bound::new(py, PyBoard(board)).inspect(|board| untrack(board))
}

/// Text is read and written in Python.
fn notation<'py>(py: Python<'py>, function: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("mossa.othello._diagram")?.getattr(function)
}

/// So are pictures.
fn picture<'py>(py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
    py.import("mossa.othello._picture")?.getattr("board_picture")
}

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(signature = (size = SizeArgument(Size::STANDARD), start = "cross"))]
    #[pyo3(text_signature = "(size=8, start='cross')")]
    fn new(size: SizeArgument, start: &str) -> PyResult<Self> {
        match start {
            "cross" => Ok(Self(Board::start(size.0, Start::Cross))),
            "parallel" => Ok(Self(Board::start(size.0, Start::Parallel))),
            _ => Err(PyValueError::new_err(format!(
                "start must be 'cross' or 'parallel', not {start:?}"
            ))),
        }
    }

    /// Reads squares and the side to move (OBF), or a diagram.
    ///
    /// `size` is needed for an oblong board on one unbroken line, and `turn` for a text that does
    /// not say who is to move.
    #[staticmethod]
    #[pyo3(signature = (text, *, size = None, turn = None))]
    fn parse<'py>(
        text: &Bound<'py, PyString>,
        size: Option<Py<PyAny>>,
        turn: Option<&str>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let turn = turn.map(parse_colour).transpose()?.map(Colour::name);
        notation(text.py(), "parse_board")?.call1((text, size, turn))
    }

    /// A board from two whole numbers, in which bit `row * width + column` is a disc.
    #[staticmethod]
    #[pyo3(signature = (black, white, turn = "black", size = SizeArgument(Size::STANDARD)))]
    #[pyo3(text_signature = "(black, white, turn='black', size=8)")]
    fn from_bitboards<'py>(
        black: &Bound<'py, PyAny>,
        white: &Bound<'_, PyAny>,
        turn: &str,
        size: SizeArgument,
    ) -> PyResult<Bound<'py, Self>> {
        let bitboards = (bitboard_words(black)?, bitboard_words(white)?);
        let board = Board::from_bitboards(size.0, parse_colour(turn)?, bitboards);
        untracked(black.py(), board.map_err(exception)?)
    }

    /// `(width, height)`.
    #[getter]
    fn size(&self) -> (u32, u32) {
        (self.0.size().width(), self.0.size().height())
    }

    /// The side to move: "black" or "white".
    #[getter]
    fn turn(&self) -> &'static str {
        self.0.turn().name()
    }

    /// `(black, white)`, as `from_bitboards` takes them.
    #[getter]
    fn bitboards<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let (black, white) = self.0.bitboards();
        Ok((bitboard_number(py, black)?, bitboard_number(py, white)?))
    }

    /// The number of discs: `(black, white)`.
    #[getter]
    fn discs(&self) -> (u32, u32) {
        self.0.discs()
    }

    /// The number of empty squares.
    #[getter]
    fn empties(&self) -> u32 {
        self.0.empties()
    }

    /// The legal moves, row by row: `("pass",)` if there is no other, and `()` once the game is over.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        move_names(py, self.0.legal_moves())
    }

    /// Whether neither side can move.
    #[getter]
    fn over(&self) -> bool {
        self.0.is_over()
    }

    /// The final disc difference for the side to move, with empty squares going to the winner.
    /// `None` until the game is over.
    #[getter]
    fn score(&self) -> Option<i32> {
        self.0.score()
    }

    /// "black" or "white"; `None` for a draw, and until the game is over.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.winner().map(Colour::name)
    }

    /// The board after a move such as "f5" or "pass". An illegal one raises `ParseError`.
    #[pyo3(signature = (r#move, /))]
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.0.play(parse_move(r#move)?).map(Self).map_err(exception)
    }

    /// The squares that a legal move flips.
    #[pyo3(signature = (r#move, /))]
    fn flips<'py>(&self, r#move: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        move_names(r#move.py(), self.0.flips(parse_move(r#move)?).map_err(exception)?)
    }

    /// The board turned over or round. `symmetry` is a sum of these steps, taken in this order:
    /// 1 reverses the columns, 2 reverses the rows, and 4 exchanges rows with columns.
    fn transform(&self, symmetry: i64) -> PyResult<Self> {
        Ok(Self(self.0.transform(Symmetry::new(symmetry).map_err(exception)?)))
    }

    /// The images that have this board's size, by symmetry: eight, or four if it is oblong.
    fn symmetries<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, Symmetry::keeping(self.0.size()).map(|it| Self(self.0.transform(it))))
    }

    /// The one of `symmetries()` that stands for them all.
    fn canonical(&self) -> Self {
        Self(self.0.canonical())
    }

    /// The squares and the side to move, on one line.
    fn obf<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        notation(this.py(), "obf")?.call1((this,))
    }

    /// A picture with the legal moves. `scores` maps moves to numbers, of which the greatest is
    /// lit, or to short texts. `last` is a square to mark as just played.
    #[pyo3(signature = (scores = None, *, last = None, title = ""))]
    fn svg<'py>(
        this: &Bound<'py, Self>,
        scores: Option<Py<PyAny>>,
        last: Option<&str>,
        title: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        picture(this.py())?.call1((this, scores, last, title))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        picture(this.py())?.call1((this,))
    }

    fn _coloured<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("mossa.othello._terminal")?.call_method1("coloured", (this,))
    }

    fn __getitem__(&self, square: &Bound<'_, PyAny>) -> PyResult<Option<&'static str>> {
        match parse_move(square) {
            Ok(Move::Place(at)) if self.0.size().contains(at) => {
                Ok(self.0.disc(at).map(Colour::name))
            }
            _ => Err(PyKeyError::new_err(square.clone().unbind())),
        }
    }

    fn __str__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        notation(this.py(), "diagram")?.call1((this,))
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("Board.parse('{}')", Self::obf(this)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (black, white) = self.bitboards(py)?;
        let rebuild = py.get_type::<Self>().getattr(intern!(py, "from_bitboards"))?;
        // A pickle remembers every new object, so the usual board makes as few as it can.
        let turn = match self.0.turn() {
            Colour::Black => intern!(py, "black"),
            Colour::White => intern!(py, "white"),
        };
        if self.0.size() == Size::STANDARD {
            return (rebuild, (black, white, turn)).into_pyobject(py);
        }
        (rebuild, (black, white, turn, self.size())).into_pyobject(py)
    }
}

/// `record` is a tuple of names, or a byte for each square: 16 × row + column.
#[pyfunction]
pub fn replay<'py>(
    start: &PyBoard,
    record: &Bound<'py, PyAny>,
) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyBoard>)> {
    let moves = match record.cast::<PyBytes>() {
        Ok(squares) => {
            squares.as_bytes().iter().map(|&square| Move::Place(Square(square))).collect()
        }
        Err(_) => parse_moves(record.cast()?)?,
    };
    let (moves, board) = start.0.replay(&moves).map_err(exception)?;
    Ok((move_names(record.py(), moves.into_iter())?, untracked(record.py(), board)?))
}

/// Where the moves of a game that began at `start` go.
#[pyfunction]
pub fn transform_moves<'py>(
    start: &PyBoard,
    moves: &Bound<'py, PyTuple>,
    symmetry: i64,
) -> PyResult<Bound<'py, PyTuple>> {
    let symmetry = Symmetry::new(symmetry).map_err(exception)?;
    let (legal, _) = start.0.replay(&parse_moves(moves)?).map_err(exception)?;
    move_names(moves.py(), legal.into_iter().map(|step| symmetry.step(start.0.size(), step)))
}
