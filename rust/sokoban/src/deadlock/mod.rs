//! Tests that prove a position dead, and one that prunes pushes. None of them ever guesses.

pub mod corral;
pub mod freeze;
pub mod prover;
pub mod shapes;
pub mod supply;
