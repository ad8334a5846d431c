//! What the driver asks of the code that expands nodes.

use mossa_core::Result;

use crate::{Board, Move};

/// The moves of a node that are still to be tried, a bit for each.
pub const ALL_MOVES: u8 = 0b1111;

/// One thread's part of an iteration.
pub struct Work<N> {
    pub stack: Vec<N>,
    /// The nodes that had children over the bound, each with just those moves.
    pub fringe: Vec<N>,
    /// Only nodes with an estimate below this join the fringe.
    pub keep_below: u32,
    pub generated: u64,
    pub expanded: u64,
    /// No child that was cut would fit a bound below this. Kernels may leave it at 0.
    pub next_bound: u32,
}

pub trait Kernel: Send + Sync {
    type Node: Clone + Send + Sync;
    type Scratch<'a>
    where
        Self: 'a;

    /// How many nodes a step likes to find on the stack. With 1, nodes are visited in move order.
    fn batch(&self) -> usize;

    fn scratch(&self) -> Self::Scratch<'_>;

    fn root(&self, board: &Board) -> Result<Self::Node>;

    fn estimate(&self, node: &Self::Node) -> u32;

    /// The node's depth, and as many of its first moves as it remembers.
    fn path(&self, node: &Self::Node) -> (u32, Vec<Move>);

    /// Memory that a node takes.
    fn node_bytes(&self) -> usize {
        size_of::<Self::Node>()
    }

    /// Nodes that can be generated between two looks at the clock.
    fn stride(&self) -> u64 {
        1 << 14
    }

    /// Replaces nodes from the top of the stack by their children within `bound`, generating about
    /// `most` at most, and stops at a goal.
    fn step(
        &self,
        work: &mut Work<Self::Node>,
        scratch: &mut Self::Scratch<'_>,
        bound: u32,
        most: u64,
    ) -> Result<Option<Self::Node>>;
}
