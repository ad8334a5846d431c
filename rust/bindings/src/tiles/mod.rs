//! `mossa._core.tiles`.

mod arrays;
mod board;
mod heuristic;
mod puzzle;
mod search;
mod table;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_CELLS", mossa_tiles::MAX_CELLS)?;
    module.add("MAX_TABLE_CELLS", mossa_tiles::pdb::MAX_CELLS)?;
    module.add("CHUNKS", mossa_tiles::search::CHUNKS)?;
    module.add_class::<puzzle::Puzzle>()?;
    module.add_class::<board::PyBoard>()?;
    module.add_function(wrap_pyfunction!(board::sample, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::rows_of, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::sample_rows, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::children, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::nearest, module)?)?;
    module.add_class::<table::Spec>()?;
    module.add_class::<table::Table>()?;
    module.add_class::<heuristic::Term>()?;
    module.add_class::<heuristic::Plan>()?;
    module.add_class::<search::Cursor>()?;
    module.add_class::<search::Solver>()?;
    module.add_function(wrap_pyfunction!(search::solve_quickly, module)?)?;
    module.add_function(wrap_pyfunction!(search::solve_many_quickly, module)?)
}
