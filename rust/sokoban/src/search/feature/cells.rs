//! The open moves of a feature-space search, and whose turn it is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::guides::Rank;

/// A node's best move that has not been played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer(u128);

impl Offer {
    pub fn new(weight: u32, rank: Rank, node: u32) -> Self {
        Self(u128::from(weight) << 96 | u128::from(rank.0) << 32 | u128::from(node))
    }

    pub fn node(self) -> u32 {
        self.0 as u32
    }

    pub fn weight(self) -> u32 {
        (self.0 >> 96) as u32
    }
}

struct Cell {
    best: Rank,
    offers: BinaryHeap<Reverse<Offer>>,
}

#[derive(Default)]
pub struct Cells {
    cells: Vec<Cell>,
    by_name: BTreeMap<Rank, u32>,
    leader: usize,
    next: usize,
    is_leaders_turn: bool,
}

impl Cells {
    /// The cell of a position of this rank. A new cell has the next turn.
    pub fn find(&mut self, name: Rank, rank: Rank) -> u32 {
        let index = *self.by_name.entry(name).or_insert_with(|| {
            self.next = self.cells.len();
            self.cells.push(Cell { best: rank, offers: BinaryHeap::new() });
            self.next as u32
        }) as usize;
        self.cells[index].best = self.cells[index].best.min(rank);
        if rank < self.cells[self.leader].best {
            self.leader = index;
        }
        index as u32
    }

    pub fn push(&mut self, cell: u32, offer: Offer) {
        self.cells[cell as usize].offers.push(Reverse(offer));
    }

    pub fn pop(&mut self, cell: u32) -> Option<Offer> {
        self.cells[cell as usize].offers.pop().map(|offer| offer.0)
    }

    /// The best cell and the next of all in a cycle take turns.
    pub fn turn(&mut self) -> Option<u32> {
        let count = self.cells.len();
        let is_open = |index: &usize| !self.cells[*index].offers.is_empty();
        self.is_leaders_turn ^= true;
        if self.is_leaders_turn && count > 0 {
            if !is_open(&self.leader) {
                self.leader = (0..count).filter(is_open).min_by_key(|&at| self.cells[at].best)?;
            }
            return Some(self.leader as u32);
        }
        let index = (self.next..count).chain(0..self.next).find(is_open)?;
        self.next = index + 1;
        Some(index as u32)
    }
}
