//! Every way in which a call can end early.

use std::path::PathBuf;

/// Why work was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The watcher asked for it: Ctrl-C, or an exception in a callback.
    #[error("interrupted")]
    Interrupted,
    #[error("the limit came before the work was done")]
    Limit,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stop),
    /// An argument that makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// Text or data that describes no valid position.
    #[error("{0}")]
    Parse(String),
    /// A table that is damaged, or is not the one asked for.
    #[error("{0}")]
    Table(String),
    /// Work that would not fit in memory.
    #[error("{0}")]
    TooBig(String),
    /// What a caller's own function raised, on its way back to that caller.
    #[error(transparent)]
    Callback(Box<dyn std::error::Error + Send + Sync>),
    #[error("{path}: {source}")]
    Io { path: PathBuf, source: std::io::Error },
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
