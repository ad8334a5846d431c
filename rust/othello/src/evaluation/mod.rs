//! Guesses at a position's worth. They order moves and steer selective searches, and never decide
//! a score that is called exact.
//!
//! `patterns` turns a position into row numbers, and `network` turns those into a score with the
//! numbers that `weights` holds. `spread` says how far to trust a search of it. Boards with no
//! weights get `plain`.

pub mod network;
pub mod patterns;
pub mod plain;
pub mod spread;
pub mod weights;

/// One disc, in the units of every estimate.
pub const DISC: i32 = 64;
