use std::path::PathBuf;
use std::sync::Arc;

use mossa_core::Cache;
use mossa_tiles::pdb::{self, Kind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::puzzle::Puzzle;
use crate::call::{Call, exception};

/// A pattern as it lies in a puzzle, and the table that serves it.
#[pyclass(frozen, module = "mossa._core.tiles")]
pub struct Spec {
    pub wanted: pdb::Spec,
    stored: pdb::Spec,
}

#[pymethods]
impl Spec {
    #[new]
    fn new(puzzle: &Puzzle, homes: Vec<usize>, kind: &str) -> PyResult<Self> {
        let kind = Kind::from_name(kind)
            .ok_or_else(|| PyValueError::new_err(format!("no kind of table is called {kind:?}")))?;
        let wanted = pdb::Spec::new(kind, puzzle.0.grid, &homes, puzzle.0.blank_home())
            .map_err(exception)?;
        Ok(Self { stored: wanted.canonical(), wanted })
    }

    fn key(&self) -> String {
        self.stored.to_string()
    }

    fn path(&self, folder: PathBuf) -> PathBuf {
        Cache::new(folder).path(&self.stored.label(), &self.key())
    }

    fn size(&self) -> (f64, f64) {
        let size = self.stored.size();
        (size.bytes, size.bytes_to_build)
    }
}

#[pyclass(frozen, weakref, module = "mossa._core.tiles")]
pub struct Table(pub Arc<pdb::Table>);

#[pymethods]
impl Table {
    #[staticmethod]
    fn fetch(py: Python<'_>, spec: &Spec, folder: Option<PathBuf>, call: Call) -> PyResult<Self> {
        let cache = folder.map(Cache::new);
        call.run(py, |job| pdb::Table::fetch(&spec.stored, cache.as_ref(), job))
            .map(|table| Self(Arc::new(table)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, call: Call) -> PyResult<(Self, String)> {
        call.run(py, |job| pdb::Table::load(&path, job))
            .map(|(table, note)| (Self(Arc::new(table)), note))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, note: &str, call: Call) -> PyResult<()> {
        call.run(py, |job| self.0.save(&path, note, job))
    }

    fn spec(&self) -> (&str, usize, usize, usize, Vec<usize>) {
        let spec = &self.0.spec;
        (spec.kind.name(), spec.grid.width, spec.grid.height, spec.blank_home, spec.homes.clone())
    }

    fn entries(&self) -> u64 {
        self.0.entries()
    }

    fn bytes(&self) -> usize {
        self.0.values().len()
    }

    fn histogram(&self) -> Vec<u64> {
        self.0.histogram().to_vec()
    }

    fn is_intact(&self) -> bool {
        self.0.file().is_intact()
    }
}
