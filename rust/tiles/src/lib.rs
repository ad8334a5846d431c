//! Sliding-tile puzzles: rules, pattern databases, heuristics and search.

pub mod arrays;
mod grid;
pub mod heuristic;
pub mod pdb;
mod puzzle;
pub mod quick;
pub mod search;
mod solution;

pub use fastrand::Rng;
pub use grid::{Grid, Move, Symmetry};
pub use puzzle::{Board, MAX_CELLS, Puzzle};
pub use solution::Solution;
