//! What the driver asks of the code that expands nodes.

use mossa_core::Result;

use crate::{Board, Move};

/// The nodes that the fast kernels expand together, so that their waits overlap.
pub const BATCH: usize = 32;

/// A parent and a move share a byte.
pub const MOST_PARENTS: usize = 64;

/// The moves of a batch of parents, each parent's last move first. Listing them takes no branch.
pub struct MoveList {
    codes: [u8; 4 * MOST_PARENTS + 4],
    len: usize,
}

impl MoveList {
    /// For each set of moves, a byte for each of them.
    const SETS: [u32; 16] = {
        let (mut lists, mut moves) = ([0; 16], 1);
        while moves < 16 {
            let last = usize::ilog2(moves);
            lists[moves] = lists[moves ^ 1 << last] << 8 | last;
            moves += 1;
        }
        lists
    };

    pub fn new() -> Self {
        Self { codes: [0; _], len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, parent: usize, moves: u8) {
        let codes = Self::SETS[usize::from(moves) % 16] + parent as u32 * 0x0404_0404;
        self.codes[self.len % (4 * MOST_PARENTS)..][..4].copy_from_slice(&codes.to_le_bytes());
        self.len += moves.count_ones() as usize;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Each parent and move.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.codes[..self.len].iter().map(|&code| (usize::from(code / 4), usize::from(code % 4)))
    }
}

/// A node's first moves, two bits each, the first lowest.
#[derive(Clone, Copy, Default)]
pub struct Trail([u8; 24]);

impl Trail {
    #[inline(always)]
    pub fn note(&mut self, depth: u8, step: u8) {
        if let Some(byte) = self.0.get_mut(usize::from(depth / 4)) {
            *byte |= step << (depth % 4 * 2);
        }
    }

    pub fn moves(&self, depth: u8) -> Vec<Move> {
        let four = |&byte: &u8| [0, 2, 4, 6].map(|at| Move::from_bits((byte >> at).into()));
        self.0.iter().flat_map(four).take(depth.into()).collect()
    }
}

/// One thread's part of an iteration.
pub struct Work<N> {
    pub stack: Vec<N>,
    /// The nodes that had children over the bound, each with just those moves.
    pub fringe: Vec<N>,
    /// Only nodes with an estimate below this join the fringe.
    pub keep_below: u32,
    /// The most memory that the stack may take.
    pub most_bytes: u64,
    pub generated: u64,
    pub expanded: u64,
    /// No child that was cut would fit a bound below this. Kernels may leave it at 0.
    pub next_bound: u32,
}

impl<N: Copy> Work<N> {
    /// Adds the chosen ones of a batch to the fringe, with no branch on the choice.
    #[inline(always)]
    pub fn keep(&mut self, parents: &[N], is_chosen: impl Fn(&N) -> bool) {
        let (mut chosen, mut count) = ([0u8; MOST_PARENTS], 0);
        for (index, parent) in parents.iter().enumerate() {
            chosen[count % MOST_PARENTS] = index as u8;
            count += usize::from(is_chosen(parent));
        }
        self.fringe.extend(chosen[..count].iter().map(|&index| &parents[usize::from(index)]));
    }
}

pub trait Kernel: Send + Sync {
    type Node: Clone + Send + Sync;
    type Scratch<'a>
    where
        Self: 'a;

    /// How many nodes a step likes to find on the stack.
    fn batch(&self) -> usize;

    fn scratch(&self) -> Self::Scratch<'_>;

    fn root(&self, board: &Board) -> Result<Self::Node>;

    fn estimate(&self, node: &Self::Node) -> u32;

    /// The node's depth, and as many of its first moves as it remembers.
    fn path(&self, node: &Self::Node) -> (u32, Vec<Move>);

    /// For a goal: the nodes made that a search of one node at a time, in move order, would never
    /// have come to. Leaving them out gives the published counts. 0 if the kernel keeps no order.
    fn beyond(&self, _goal: &Self::Node) -> u64 {
        0
    }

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
