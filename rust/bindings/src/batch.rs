//! The one driver of every game's batches.

use std::sync::Mutex;

use mossa_core::{InOrder, Job, Result};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::call::Call;

#[derive(FromPyObject)]
pub enum Receiver {
    /// Gets each result under its input's index as it ends, even one that an interrupt cut short.
    /// No Python code runs for that, so Ctrl-C cannot come between and lose one.
    ByIndex(Py<PyDict>),
    /// A function that gets lists of results, in the order of the inputs.
    InOrder(Py<PyAny>),
}

/// Inputs, and where their results go. Those that one search gives up on wait for the next.
#[pyclass(module = "mossa._core")]
pub struct Batch {
    inputs: Vec<Py<PyAny>>,
    receiver: Receiver,
    queue: InOrder<Py<PyAny>>,
}

#[pymethods]
impl Batch {
    #[new]
    pub fn new(inputs: Vec<Py<PyAny>>, receiver: Receiver) -> Self {
        Self { inputs, receiver, queue: InOrder::default() }
    }

    /// How many inputs have no result yet.
    pub fn waiting(&self) -> usize {
        self.queue.missing(self.inputs.len()).count()
    }
}

impl Batch {
    pub fn inputs(&self) -> &[Py<PyAny>] {
        &self.inputs
    }

    /// Takes each waiting input through three steps. `unpack` and `make` run on this thread, and
    /// `search` on any, with the whole job and its own part of it. Once a search has given up with
    /// `None`, or has failed, no more are started. `name` is for the progress line.
    pub fn run<I: Sync, T: Send>(
        &mut self,
        py: Python<'_>,
        call: &Call,
        name: &str,
        unpack: impl Fn(&Bound<'_, PyAny>) -> PyResult<I>,
        search: impl Fn(&I, &Job, &Job) -> Result<Option<T>> + Sync,
        mut make: impl for<'py> FnMut(&Bound<'py, PyAny>, T) -> PyResult<Bound<'py, PyAny>> + Send,
    ) -> PyResult<()> {
        let Self { inputs, receiver, queue } = self;
        let mut tasks = Vec::with_capacity(inputs.len());
        for index in queue.missing(inputs.len()) {
            tasks.push((index, unpack(inputs[index].bind(py))?));
        }
        let keeps_unfinished = matches!(receiver, Receiver::ByIndex(_));
        call.run(py, |job| {
            let failure = Mutex::new(None);
            let search = |task: usize, part: &Job| match search(&tasks[task].1, job, part) {
                Ok(found) => found.filter(|_| keeps_unfinished || part.check_interrupt().is_ok()),
                Err(error) => {
                    failure.lock().unwrap().get_or_insert(error);
                    job.interrupt();
                    None
                }
            };
            // A receiver that has raised gets no more, since it may have dropped some.
            let mut has_raised = false;
            let verdict = job.as_completed(name, tasks.len(), search, |ended| {
                let deliver = |py: Python<'_>| {
                    for (task, found) in ended {
                        let index = tasks[task].0;
                        let result = make(inputs[index].bind(py), found)?;
                        if let Receiver::ByIndex(results) = receiver {
                            results.bind(py).set_item(index, &result)?;
                        }
                        queue.insert(index, result.unbind());
                    }
                    let ready = PyList::new(py, queue.ready())?;
                    if let Receiver::InOrder(function) = receiver {
                        function.call1(py, (ready,))?;
                    }
                    Ok(())
                };
                if !has_raised && call.raised.catch(deliver).is_err() {
                    has_raised = true;
                    job.interrupt();
                }
            });
            failure.into_inner().unwrap().map_or(verdict.map_err(Into::into), Err)
        })
    }
}
