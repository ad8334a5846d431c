//! The positions that a search has made, and the way to each.

use super::guides::Rank;
use crate::bits::Square;
use crate::board::{Board, Push};
use crate::haul::{Haul, Hauler};
use crate::search::table::{Key, Table};

pub struct Node {
    pub rank: Rank,
    /// A root is its own parent.
    pub parent: u32,
    pub haul: Haul,
    /// The moves on the way here that no advisor chose.
    pub weight: u32,
    /// The best position on the way here, and its cell.
    pub anchor: u32,
    pub cell: u32,
    /// The nodes whose anchor this is.
    pub followers: u32,
    /// Its moves that wait to be played.
    pub waiting: std::ops::Range<u32>,
    /// How many moves to line up when those run out, or 0 if they are all there are.
    pub batch: u32,
    /// The dead groups that were known when it was last checked.
    pub checked: u32,
}

pub type Trail<const N: usize> = Table<N, Node>;

/// The positions from a root on, each with the move that led to it.
pub type Line<const N: usize> = Vec<(Key<N>, Haul)>;

pub fn line<const N: usize>(trail: &Trail<N>, node: u32) -> Line<N> {
    let indices = trail.lineage(node, |node| node.parent).into_iter().rev();
    indices.map(|index| (trail[index].key, trail[index].value.haul)).collect()
}

/// The pushes along a line of pushes, and then back along a line of pulls that ends where it does.
pub fn pushes<const N: usize>(board: &Board<N>, pushed: &Line<N>, pulled: &Line<N>) -> Vec<Push> {
    let there =
        pushed.windows(2).map(|pair| (pair[0].0, pair[1].0, (pair[1].1.from, pair[1].1.to)));
    let back = pulled.windows(2).map(|pair| (pair[1].0, pair[0].0, (pair[1].1.to, pair[1].1.from)));
    let mut hauler = Hauler::new(board);
    let spell = |(before, after, ends): (Key<N>, Key<N>, _)| {
        hauler.pushes(&before.position(board), ends, &after.position(board).reach)
    };
    there.chain(back.rev()).flat_map(spell).collect()
}

/// A number that looks random, for each square.
#[inline(always)]
pub fn code(square: Square) -> u64 {
    let mixed = (u64::from(square) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}
