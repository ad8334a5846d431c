//! What the games of mossa share. Nothing here knows of Python or of any one game.

mod batch;
mod cache;
mod error;
mod job;
pub mod memory;
pub mod simd;
pub mod table_file;
mod threads;

pub use batch::InOrder;
pub use cache::Cache;
pub use error::{Error, Result, Stop};
pub use job::{Job, Limit, Meter, Progress, Status};
