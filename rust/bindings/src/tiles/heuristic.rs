use std::path::PathBuf;
use std::sync::Arc;

use mossa_core::{Cache, Error, Stop};
use mossa_tiles::heuristic::{
    self as core, Combination, LinearConflict, Metric, TileCosts, WalkingDistance,
};
use mossa_tiles::pdb::Lookup;
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use super::puzzle::{Puzzle, Rows};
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

    /// `function` takes the homes of up to `batch` boards, as native 16-bit numbers.
    #[staticmethod]
    fn custom(function: Py<PyAny>, batch: usize) -> Self {
        let function = move |homes: &[u16]| {
            let call = |py: Python<'_>| {
                function.call1(py, (bytemuck::cast_slice::<_, u8>(homes),))?.extract(py)
            };
            Python::try_attach(call)
                .ok_or(Stop::Interrupted)?
                .map_err(|raised: PyErr| Error::Callback(raised.into()))
        };
        Self(core::Term::Custom { function: Arc::new(function), batch })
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

    fn value(&self, tiles: Vec<i64>) -> PyResult<u32> {
        self.0.puzzle.board(&tiles).and_then(|board| self.0.value(&board.homes)).map_err(exception)
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        rows: Rows<'_>,
        mut values: PyReadwriteArray1<'_, i32>,
        call: Call,
    ) -> PyResult<()> {
        let values = values.as_slice_mut()?;
        match rows {
            Rows::Narrow(rows) => rows
                .as_slice()
                .map(|tiles| call.run(py, |job| self.0.evaluate(tiles, values, job)))?,
            Rows::Wide(rows) => rows
                .as_slice()
                .map(|tiles| call.run(py, |job| self.0.evaluate(tiles, values, job)))?,
        }
    }
}
