//! `Board`. The class itself lives here, since a wrapper in Python would cost more than a move does.

use std::hash::{DefaultHasher, Hash, Hasher};

use mossa_tiles::{Board, Move, Rng};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString, PyTuple};

use super::puzzle::Puzzle;
use crate::call::exception;
use crate::record::untrack;

/// Moves between two looks for Ctrl-C.
const STRIDE: usize = 1 << 20;

/// An arrangement of a puzzle's tiles. It never changes: `play` makes another.
#[pyclass(name = "Board", module = "mossa.tiles", frozen, eq)]
pub struct PyBoard {
    pub board: Board,
    #[pyo3(get)]
    puzzle: Py<PyAny>,
    rules: Py<Puzzle>,
    tiles: PyOnceLock<Py<PyTuple>>,
}

impl PartialEq for PyBoard {
    fn eq(&self, other: &Self) -> bool {
        self.board == other.board && self.is_of(other.rules.get())
    }
}

/// Text and pictures are left to Python.
fn python<'py>(py: Python<'py>, module: &str, function: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import(format!("mossa.tiles.{module}"))?.getattr(function)
}

pub fn rules_of(puzzle: &Bound<'_, PyAny>) -> PyResult<Py<Puzzle>> {
    let rules = puzzle.getattr(intern!(puzzle.py(), "_core")).ok();
    rules.and_then(|rules| Some(rules.cast_into().ok()?.unbind())).ok_or_else(|| {
        let name = puzzle.get_type().name().map(|name| name.to_string()).unwrap_or_default();
        PyTypeError::new_err(format!("expected a Puzzle, such as Puzzle(4, 4), not {name}"))
    })
}

/// The tiles, if they come in one of the plainest forms.
fn plain_tiles(tiles: &Bound<'_, PyAny>) -> Option<Vec<i64>> {
    fn numbers<'py>(items: impl ExactSizeIterator<Item = Bound<'py, PyAny>>) -> Option<Vec<i64>> {
        let mut numbers = Vec::with_capacity(items.len());
        for item in items {
            numbers.push(item.cast_exact::<PyInt>().ok()?.extract().ok()?);
        }
        Some(numbers)
    }
    if let Ok(list) = tiles.cast_exact::<PyList>() {
        numbers(list.iter())
    } else if let Ok(tuple) = tiles.cast_exact::<PyTuple>() {
        numbers(tuple.iter())
    } else {
        Some(tiles.cast::<PyBytes>().ok()?.as_bytes().iter().map(|&tile| tile.into()).collect())
    }
}

impl PyBoard {
    /// `puzzle` is a `mossa.tiles.Puzzle`.
    pub fn made<'py>(
        puzzle: &Bound<'py, PyAny>,
        make: impl FnOnce(&Puzzle) -> PyResult<Board>,
    ) -> PyResult<Bound<'py, Self>> {
        let rules = rules_of(puzzle)?;
        Self::object(make(rules.get())?, puzzle, rules)
    }

    fn object<'py>(
        board: Board,
        puzzle: &Bound<'py, PyAny>,
        rules: Py<Puzzle>,
    ) -> PyResult<Bound<'py, Self>> {
        let this = Self { board, puzzle: puzzle.clone().unbind(), rules, tiles: PyOnceLock::new() };
        // A puzzle refers to no board, so a board is in no cycle.
        Bound::new(puzzle.py(), this).inspect(|this| untrack(this.as_any()))
    }

    pub fn is_of(&self, puzzle: &Puzzle) -> bool {
        std::ptr::eq(self.rules(), &puzzle.0) || *self.rules() == puzzle.0
    }

    pub fn rules(&self) -> &mossa_tiles::Puzzle {
        &self.rules.get().0
    }

    pub fn each_tile(&self) -> impl ExactSizeIterator<Item = u16> {
        self.rules().tiles(&self.board.homes)
    }

    /// The board after the first `most` moves. `slid` gets the tile that each moves.
    fn follow(
        &self,
        py: Python<'_>,
        moves: &str,
        most: usize,
        mut slid: impl FnMut(u16) -> PyResult<()>,
    ) -> PyResult<Board> {
        let mut board = self.board.clone();
        for (count, tile) in (1..=most).zip(self.rules().play(&mut board, moves)) {
            slid(tile.map_err(exception)?)?;
            if count % STRIDE == 0 {
                py.check_signals()?;
            }
        }
        Ok(board)
    }
}

#[pymethods]
impl PyBoard {
    #[new]
    fn new<'py>(
        puzzle: &Bound<'py, PyAny>,
        tiles: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        static FLATTEN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        Self::made(puzzle, |rules| {
            if let Some(tiles) = plain_tiles(tiles) {
                return rules.board(&tiles);
            }
            let flatten = FLATTEN.import(puzzle.py(), "mossa.tiles._rows", "flatten")?;
            let flat = flatten.call1((tiles, rules.0.grid.width, rules.0.grid.height))?;
            rules.board(&flat.extract::<Vec<i64>>()?)
        })
    }

    /// Reads a board. Without `size`, its rows give its shape, or else it is square.
    ///
    /// Tiles may be set apart by spaces, commas, tabs or brackets, and rows by line ends, brackets,
    /// `/`, `|` or `;`. The blank is `0`, `_`, `.` or `x`.
    #[staticmethod]
    #[pyo3(signature = (*arguments, **options))]
    #[pyo3(text_signature = "(text, size=None, goal='blank-first')")]
    fn parse<'py>(
        arguments: &Bound<'py, PyTuple>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        static PARSE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        PARSE.import(arguments.py(), "mossa.tiles._parse", "parse")?.call(arguments, options)
    }

    /// Row by row; 0 is the blank.
    #[getter]
    fn tiles(&self, py: Python<'_>) -> PyResult<&Py<PyTuple>> {
        self.tiles.get_or_try_init(py, || Ok(PyTuple::new(py, self.each_tile())?.unbind()))
    }

    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (tiles, width) = (self.tiles(py)?.bind(py), self.rules().grid.width);
        PyTuple::new(py, (0..tiles.len()).step_by(width).map(|at| tiles.get_slice(at, at + width)))
    }

    #[getter]
    fn solved(&self) -> bool {
        self.board.is_solved()
    }

    #[getter]
    fn solvable(&self) -> bool {
        self.rules().is_solvable(&self.board)
    }

    #[getter]
    fn legal_moves(&self, py: Python<'_>) -> PyResult<&'static Py<PyTuple>> {
        static TUPLES: [PyOnceLock<Py<PyTuple>>; 16] = [const { PyOnceLock::new() }; _];
        let exits = self.rules().grid.exits(self.board.blank);
        let index = exits.iter().fold(0, |index, &exit| 2 * index + usize::from(exit));
        TUPLES[index].get_or_try_init(py, || {
            let legal = Move::ALL.into_iter().filter(|&step| exits[step as usize]);
            Ok(PyTuple::new(py, legal.map(Move::letter).collect::<Vec<_>>())?.unbind())
        })
    }

    /// The board after moves of the blank, written with U, D, L and R.
    fn play<'py>(&self, py: Python<'py>, moves: &str) -> PyResult<Bound<'py, Self>> {
        let board = self.follow(py, moves, usize::MAX, |_| Ok(()))?;
        Self::object(board, self.puzzle.bind(py), self.rules.clone_ref(py))
    }

    /// The tiles that the moves slide, or the first `most` of them.
    #[pyo3(signature = (moves, most = usize::MAX))]
    fn _slid<'py>(
        &self,
        py: Python<'py>,
        moves: &str,
        most: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        // One number for each tile, however often it moves.
        let (slid, mut numbers) = (PyList::empty(py), vec![None; self.board.homes.len()]);
        self.follow(py, moves, most, |tile| {
            slid.append(&*numbers[usize::from(tile)].get_or_insert_with(|| PyInt::new(py, tile)))
        })?;
        Ok(slid)
    }

    /// A picture, which plays any moves given. `pattern` has tiles, or groups, to colour.
    #[pyo3(signature = (solution = None, **options))]
    #[pyo3(text_signature = "($self, solution=None, *, pattern=None, title='')")]
    fn svg<'py>(
        this: &Bound<'py, Self>,
        solution: Option<Py<PyString>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        python(this.py(), "_picture", "board_picture")?.call((this, solution), options)
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::svg(this, None, None)
    }

    fn _coloured<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        python(this.py(), "_terminal", "coloured")?.call1((this,))
    }

    fn _columns<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        python(this.py(), "_columns", "columns_of")?.call1((this,))
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Py<PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let _ = copy;
        py.import("numpy")?.call_method1("array", (self.tiles(py)?, dtype))
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.board.homes.hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self) -> String {
        let digits = (self.board.homes.len() - 1).ilog10() as usize + 1;
        let name = |tile| match tile {
            0 => format!("{:>digits$}", '.'),
            _ => format!("{tile:digits$}"),
        };
        let names: Vec<String> = self.each_tile().map(name).collect();
        let rows: Vec<_> = names.chunks(self.rules().grid.width).map(|row| row.join(" ")).collect();
        rows.join("\n")
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let tiles: Vec<u16> = self.each_tile().collect();
        Ok(format!("{}.board({tiles:?})", self.puzzle.bind(py).repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let tiles = if self.rules.get().fits_bytes() {
            let bytes: Vec<u8> = self.each_tile().map(|tile| tile as u8).collect();
            PyBytes::new(py, &bytes).into_any()
        } else {
            PyTuple::new(py, self.each_tile())?.into_any()
        };
        (py.get_type::<Self>(), (&self.puzzle, tiles)).into_pyobject(py)
    }
}

/// A random board, or with `moves`, a scramble of that length.
#[pyfunction]
pub fn sample<'py>(
    puzzle: &Bound<'py, PyAny>,
    moves: Option<u32>,
    seed: u64,
) -> PyResult<Bound<'py, PyBoard>> {
    let mut rng = Rng::with_seed(seed);
    PyBoard::made(puzzle, |rules| Ok(puzzle.py().detach(|| rules.0.sample(moves, &mut rng))))
}
