use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use mossa_core::{Cache, Error, Stop};
use mossa_tiles::Board;
use mossa_tiles::heuristic::{
    self as core, Combination, LinearConflict, Metric, TileCosts, WalkingDistance,
};
use mossa_tiles::pdb::Lookup;
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use super::arrays::{Rows, with_rows};
use super::board::{PyBoard, rules_of};
use super::puzzle::Puzzle;
use super::table::{Spec, Table};
use crate::call::{Call, exception};

#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Term(core::Term);

#[pymethods]
impl Term {
    #[staticmethod]
    fn costs(puzzle: &Puzzle, homes: Vec<usize>, manhattan: bool) -> Self {
        let metric = if manhattan { Metric::Manhattan } else { Metric::Misplaced };
        Self(core::Term::Costs(TileCosts::new(&puzzle.0, metric, homes)))
    }

    #[staticmethod]
    fn linear_conflict(puzzle: &Puzzle) -> Self {
        Self(core::Term::Conflict(LinearConflict::new(&puzzle.0)))
    }

    #[staticmethod]
    fn walking_distance(
        py: Python<'_>,
        puzzle: &Puzzle,
        folder: PathBuf,
        call: Call,
    ) -> PyResult<Self> {
        let cache = Cache::new(folder);
        call.run(py, |job| WalkingDistance::new(&puzzle.0, Some(&cache), job))
            .map(|walking| Self(core::Term::Walking(walking)))
    }

    #[staticmethod]
    fn table(puzzle: &Puzzle, spec: &Spec, table: &Table) -> PyResult<Self> {
        let lookup =
            Lookup::new(table.0.clone(), &spec.wanted, puzzle.0.blank_home()).map_err(exception)?;
        Ok(Self(core::Term::Table(lookup)))
    }

    #[staticmethod]
    fn detour(
        puzzle: &Puzzle,
        other: &Puzzle,
        moves: u32,
        spec: &Spec,
        table: &Table,
    ) -> PyResult<Self> {
        let lookup =
            Lookup::new(table.0.clone(), &spec.wanted, other.0.blank_home()).map_err(exception)?;
        let homes = other.0.board(puzzle.0.goal()).map_err(exception)?.homes;
        Ok(Self(core::Term::Table(lookup.by_detour(&homes, moves))))
    }

    /// `function` takes a `Board` of `puzzle` and gives a number. With a `batch`, it takes the tiles
    /// of up to that many boards, as native 16-bit numbers, and gives a list.
    #[staticmethod]
    fn custom(
        puzzle: Bound<'_, PyAny>,
        function: Py<PyAny>,
        batch: Option<usize>,
        mirrored: bool,
    ) -> PyResult<Self> {
        let rules = rules_of(&puzzle)?;
        let (puzzle, mirror) =
            (puzzle.unbind(), mirrored.then(|| rules.get().0.mirror()).flatten());
        let function = move |homes: &[u16]| {
            let rules = &rules.get().0;
            let boards = homes.chunks(rules.grid.cells()).map(|homes| match &mirror {
                Some(mirror) => {
                    mirror.iter().map(|&at| mirror[usize::from(homes[at])] as u16).collect()
                }
                None => Cow::from(homes),
            });
            let call = |py: Python<'_>| {
                if batch.is_some() {
                    let mut tiles = Vec::with_capacity(homes.len());
                    boards.for_each(|homes| tiles.extend(rules.tiles(&homes)));
                    let bytes = bytemuck::cast_slice::<_, u8>(&tiles);
                    return function.call1(py, (bytes,))?.extract(py);
                }
                let estimate = |homes: Cow<[u16]>| {
                    let blank = homes.iter().take_while(|&&home| home != rules.blank_home() as u16);
                    let board = Board { blank: blank.count(), homes: homes.into_owned() };
                    let board = PyBoard::made(puzzle.bind(py), |_| Ok(board))?;
                    function.call1(py, (board,))?.extract(py)
                };
                boards.map(estimate).collect()
            };
            Python::try_attach(call)
                .ok_or(Stop::Interrupted)?
                .map_err(|raised: PyErr| Error::Callback(raised.into()))
        };
        Ok(Self(core::Term::Custom { function: Arc::new(function), batch: batch.unwrap_or(1) }))
    }
}

#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Plan(pub Arc<core::Plan>);

#[pymethods]
impl Plan {
    #[new]
    fn new(
        puzzle: &Puzzle,
        terms: Vec<PyRef<'_, Term>>,
        combinations: Vec<(bool, Vec<usize>)>,
    ) -> PyResult<Self> {
        let terms = terms.iter().map(|term| term.0.clone()).collect();
        let combinations =
            combinations.into_iter().map(|(adds, inputs)| Combination { adds, inputs }).collect();
        core::Plan::new(puzzle.0.clone(), terms, combinations)
            .map(|plan| Self(Arc::new(plan)))
            .map_err(exception)
    }

    fn is_intact(&self) -> bool {
        self.0.is_intact()
    }

    fn value(&self, board: &PyBoard) -> PyResult<u32> {
        if *board.rules() != self.0.puzzle {
            return Err(exception(Error::Invalid("the board is of another puzzle".into())));
        }
        self.0.value(&board.board.homes).map_err(exception)
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        rows: Rows<'_>,
        mut values: PyReadwriteArray1<'_, i32>,
        call: Call,
    ) -> PyResult<()> {
        let values = values.as_slice_mut()?;
        with_rows!(rows, |tiles| call.run(py, |job| self.0.evaluate(tiles, values, job)))
    }
}
