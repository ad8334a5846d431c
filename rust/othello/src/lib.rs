//! Othello on boards from 4×4 to 16×16: the rules, bulk operations, search and its training.
//!
//! [`Board`] is the checked, public face. Beneath it, rules and search are generic over the width
//! of a bitboard (`bits`) and over the instructions that work on it (`kernel`).

pub mod batch;
mod bits;
mod board;
mod evaluation;
mod geometry;
mod kernel;
mod lanes;
mod last_flips;
mod perft;
mod position;
mod rays;
pub mod search;
mod shape;
pub mod training;
mod wide;

pub use bits::Words;
pub use board::{Board, Colour, Moves, Start};
pub use evaluation::weights::{Origin, Weights};
pub use geometry::{Move, Size, Square, Symmetry};
pub use kernel::Instructions;
pub use perft::perft;
