//! Lower bounds on the pushes that a position needs.

pub mod database;
pub mod distances;
pub mod matching;
pub mod patterns;
pub mod sides;

use crate::bits::Bits;

/// The penalty of what cannot be solved at all. A few of them can be added without overflow.
pub const DEAD: u32 = 1 << 28;

/// Boxes that waste at least `waste` pushes even with the level to themselves.
#[derive(Clone, Copy)]
pub struct Penalty<const N: usize> {
    pub boxes: Bits<N>,
    pub waste: u32,
}
