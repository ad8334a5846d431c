//! The positions around one frame of a solution, and the cheapest way to each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bits::{Bits, Square};
use crate::board::{Position, Push};
use crate::search::table::Table;

#[derive(Clone, Copy)]
pub enum Step {
    Skip,
    Push(Push),
    /// The run with this index in the script.
    Run(u32),
}

/// The last step of a way, after the earlier ones that end at an index of the trail.
#[derive(Clone, Copy)]
pub struct Link {
    pub earlier: u32,
    pub step: Step,
}

pub const ROOT: Link = Link { earlier: u32::MAX, step: Step::Skip };

#[derive(Clone, Copy)]
pub struct Way {
    pub cost: u64,
    pub link: Link,
    pub player: Square,
    /// Where the last push left its box.
    pub pushed: Square,
    pub strays: u16,
}

#[derive(Clone, Copy)]
pub struct Node<const N: usize> {
    pub way: Way,
    /// Empty where moves count. There the player's square is in the key.
    pub reach: Bits<N>,
    pub is_open: bool,
}

pub struct Layer<const N: usize> {
    pub frame: Bits<N>,
    /// The boxes that may stray while no other does.
    pub first_strays: Bits<N>,
    pub table: Table<N, Node<N>>,
    pub open: BinaryHeap<Reverse<(u64, u32)>>,
}

/// Each layer's first entry is the solution's own position.
pub const ANCHOR: u32 = 0;

impl<const N: usize> Layer<N> {
    pub fn new(frame: Bits<N>, first_strays: Bits<N>) -> Self {
        Self { frame, first_strays, table: Table::default(), open: BinaryHeap::new() }
    }

    pub fn position(&self, index: u32) -> Position<N> {
        let entry = &self.table[index];
        Position {
            boxes: entry.key.boxes,
            reach: entry.value.reach,
            player: entry.value.way.player,
        }
    }

    pub fn way(&self, index: u32) -> Way {
        self.table[index].value.way
    }
}
