//! Sokoban: the rules, a search for any solution, and searches that prove the shortest.

mod bits;
mod board;
mod bound;
mod deadlock;
mod explain;
mod frame;
pub mod generate;
mod haul;
pub mod improve;
pub mod level;
mod packing;
mod problem;
pub mod run_length;
mod search;
mod solve;
mod techniques;
#[cfg(test)]
mod tests;
mod tunnels;
mod walk;

pub use explain::{Explanation, dead_squares, explain};
pub use level::Level;
pub use search::work::{Objective, Tally};
pub use solve::{Algorithm, DEFAULT_MEMORY, Options, Outcome, solve};
pub use techniques::{Technique, Techniques};
pub use tunnels::Tunnel;
