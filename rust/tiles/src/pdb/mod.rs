//! Pattern databases.
//!
//! For each placement of some of the tiles, a table holds the fewest moves that bring them home.
//! If only their own moves count, tables of disjoint patterns add up to no more than the true
//! distance, because a move shifts one tile.
//!
//! A placement is the *set* of cells that the tiles occupy and the *order* in which they are read,
//! row by row. A table has a row for each set, or for each set and place of the blank, and an
//! entry in each row for each order.
//!
//! Culberson and Schaeffer, "Pattern databases" (1998); Korf and Felner, "Disjoint pattern
//! database heuristics" (2002); Clausecker and Reinefeld, "Zero-aware pattern databases with
//! 1-bit compression for sliding tile puzzles" (2019).

mod build;
mod descent;
mod encode;
mod graph;
mod lanes;
mod lookup;
mod orders;
mod sets;
mod spec;
mod table;

pub use lookup::Lookup;
pub(crate) use orders::FACTORIAL;
pub(crate) use sets::{Rows, SplitRank};
pub use spec::{Kind, Size, Spec};
pub use table::Table;
pub(crate) use table::{Encoding, step_value};

pub const MAX_TILES: usize = 10;
pub const MAX_CELLS: usize = 128;
