//! Running long work away from the interpreter, and turning its errors into exceptions.

use std::sync::{Arc, Mutex};

use mossa_core::{Error, Job, Limit, Progress, Stop};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::{import_exception, intern};

import_exception!(mossa._errors, LimitError);
import_exception!(mossa._errors, ParseError);
import_exception!(mossa._errors, TableError);
import_exception!(mossa._errors, TooBigError);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Stopped(Stop::Interrupted) => PyKeyboardInterrupt::new_err(()),
        Error::Stopped(Stop::Limit) => LimitError::new_err(message),
        Error::Invalid(_) => PyValueError::new_err(message),
        Error::Parse(_) => ParseError::new_err(message),
        Error::Table(_) => TableError::new_err(message),
        Error::TooBig(_) => TooBigError::new_err(message),
        Error::Callback(error) => {
            error.downcast().map_or_else(|_| PyValueError::new_err(message), |raised| *raised)
        }
        Error::Io { path, source } => match source.raw_os_error() {
            Some(number) if cfg!(unix) => {
                let reason = source.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, reason, path.into_os_string()))
            }
            _ => std::io::Error::new(source.kind(), message).into(),
        },
    }
}

/// The first exception that Python code raised while Rust was at work.
#[derive(Clone, Default)]
pub struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    /// Runs Python code from any thread. Its exception is kept for the caller, and reads here as
    /// an interrupt.
    pub fn catch<T>(&self, code: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Stop> {
        // An interpreter that is shutting down takes no more calls from daemon threads.
        let outcome = Python::try_attach(code).ok_or(Stop::Interrupted)?;
        outcome.map_err(|error| {
            self.0.lock().unwrap().get_or_insert(error);
            Stop::Interrupted
        })
    }
}

/// One long call, made from a `mossa._call.Call`.
pub struct Call {
    limit: Limit,
    threads: Option<usize>,
    python: Arc<Py<PyAny>>,
    pub raised: Raised,
}

impl FromPyObject<'_, '_> for Call {
    type Error = PyErr;

    fn extract(call: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (seconds, nodes, depth, memory, threads) =
            call.call_method0(intern!(call.py(), "settings"))?.extract()?;
        Ok(Self {
            limit: Limit { seconds, nodes, depth, memory },
            threads,
            python: Arc::new(call.to_owned().unbind()),
            raised: Raised::default(),
        })
    }
}

impl Call {
    /// Runs `work` while other Python threads go on. Ctrl-C and exceptions from callbacks stop it
    /// and are raised here, whatever it returns.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Job) -> mossa_core::Result<T> + Send,
    ) -> PyResult<T> {
        let (python, raised) = (self.python.clone(), self.raised.clone());
        let job = Job::watched(self.limit, self.threads, move |progress| {
            raised.catch(|py| {
                py.check_signals()?;
                let Progress { task, done, total, nodes } = progress;
                python.call_method1(py, intern!(py, "report"), (task, done, total, nodes)).map(drop)
            })
        });
        let outcome = py.detach(|| work(&job));
        if let Some(error) = self.raised.0.lock().unwrap().take() {
            return Err(error);
        }
        for message in job.take_warnings() {
            self.python.call_method1(py, "warn", (message,))?;
        }
        outcome.map_err(exception)
    }
}
