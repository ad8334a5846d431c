//! Finding any solution of a hard level, by searches in feature space.

mod advice;
mod atlas;
mod campaign;
mod cells;
mod commons;
mod dice;
mod guides;
mod perimeter;
#[cfg(test)]
mod tests;
mod trail;
mod tree;

pub use campaign::{Campaign, Program};
pub use commons::{Commons, Survey};
