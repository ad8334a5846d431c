//! The extension module: it converts, releases the interpreter and calls the core.

mod batch;
mod call;
mod othello;
mod record;
mod sokoban;
mod tiles;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(describe_bytes, module)?)?;
    module.add_function(wrap_pyfunction!(spare_memory, module)?)?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<record::Maker>()?;
    add_game(module, "othello", othello::register)?;
    add_game(module, "sokoban", sokoban::register)?;
    add_game(module, "tiles", tiles::register)
}

/// Adds `mossa._core.<name>`, filled by `register`.
fn add_game(
    parent: &Bound<'_, PyModule>,
    name: &str,
    register: fn(&Bound<'_, PyModule>) -> PyResult<()>,
) -> PyResult<()> {
    let full_name = format!("mossa._core.{name}");
    let module = PyModule::new(parent.py(), &full_name)?;
    register(&module)?;
    parent.add(name, &module)?;
    parent.py().import("sys")?.getattr("modules")?.set_item(full_name, module)
}

#[pyfunction]
fn spare_memory() -> u64 {
    mossa_core::Job::new(mossa_core::Limit::default(), 1).memory_allowed()
}

#[pyfunction]
fn describe_bytes(bytes: f64) -> String {
    mossa_core::memory::describe(bytes)
}
