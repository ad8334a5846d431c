//! `mossa._core.othello`.

mod arguments;
mod batch;
mod board;
mod search;
mod weights;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("DEEP_EMPTIES", mossa_othello::search::DEEP_EMPTIES)?;
    module.add_class::<board::PyBoard>()?;
    module.add_class::<batch::Rows>()?;
    module.add_class::<search::PyEngine>()?;
    module.add_class::<weights::PyWeights>()?;
    module.add_function(wrap_pyfunction!(weights::train, module)?)?;
    module.add_function(wrap_pyfunction!(search::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(board::replay, module)?)?;
    module.add_function(wrap_pyfunction!(board::transform_moves, module)?)?;
    module.add_function(wrap_pyfunction!(batch::pack, module)?)?;
    module.add_function(wrap_pyfunction!(batch::pack_games, module)?)?;
    module.add_function(wrap_pyfunction!(search::perft, module)?)?;
    module.add_function(wrap_pyfunction!(search::solve, module)?)?;
    module.add_function(wrap_pyfunction!(search::solve_many, module)?)
}
