//! `mossa._core.sokoban`.

mod board;
mod search;

use mossa_sokoban::level;
use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_SIDE", level::MAX_SIDE)?;
    module.add("WALL", level::WALL)?;
    module.add("GOAL", level::GOAL)?;
    module.add("BOX", level::BOX)?;
    module.add("PLAYER", level::PLAYER)?;
    module.add("INSIDE", level::INSIDE)?;
    module.add_class::<board::Board>()?;
    module.add_function(wrap_pyfunction!(board::expand, module)?)?;
    module.add_function(wrap_pyfunction!(search::solve, module)?)?;
    module.add_function(wrap_pyfunction!(search::solve_many, module)?)?;
    module.add_function(wrap_pyfunction!(search::improve_many, module)?)?;
    module.add_function(wrap_pyfunction!(search::generate, module)?)?;
    module.add_function(wrap_pyfunction!(search::explain, module)?)
}
