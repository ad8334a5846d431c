//! The searches. Each is an [`Engine`] that works in slices and reports to shared findings.

pub mod bidirectional;
pub mod exhaust;
pub mod feature;
pub mod ida;
pub mod race;
pub mod room;
pub mod stepwise;
pub mod table;
pub mod work;

use work::{Halt, Work};

pub trait Engine: Send {
    /// Searches until something halts it. After [`Halt::Paused`] it can go on.
    fn advance(&mut self, work: &mut Work) -> Halt;
}
