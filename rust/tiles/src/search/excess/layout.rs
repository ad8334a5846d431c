//! A plan of tables, compiled into what the kernel reads for each move.
//!
//! `C` bounds the cells, and `M` the look-ups that one tile can change.

use std::sync::Arc;

use crate::Move;
use crate::pdb::{FACTORIAL, Lookup, SplitRank};
use crate::search::shape::{Shape, Sums};

/// One look-up, as it changes when one tile moves.
#[repr(C, align(64))]
pub struct Change<const C: usize> {
    /// The sums that hold it.
    pub sums: Sums,
    /// The sums that are up to date once it and the changes before it are made.
    pub settled: Sums,
    pub slot: u32,
    /// All ones if the tile is in the pattern.
    pub in_pattern: u32,
    pub is_last: bool,
    /// The table's cell for each cell.
    pub cells: [u8; C],
}

/// What a move of one tile does.
pub struct Tile<const C: usize, const M: usize> {
    pub changes: [Change<C>; M],
    pub change_count: usize,
    /// For each cell.
    pub costs: [Sums; C],
    /// For each move and way of reading, and each home of a tile that is passed: what passing it
    /// adds to the order of each change.
    pub order_steps: [[[u16; M]; C]; 8],
}

/// The cells that a tile passes in one way of reading, filled up with the blank's, which adds nothing.
pub type Passed = [u8; MOST_PASSED];
pub const MOST_PASSED: usize = 4;

pub struct Layout<const C: usize, const M: usize> {
    /// For each home.
    pub tiles: Box<[Tile<C, M>; C]>,
    /// For each cell of the blank, move and way of reading.
    pub passed: [[[Passed; 2]; 4]; C],
    pub reads_both_ways: bool,
    /// For each look-up.
    pub ranks: Vec<Arc<SplitRank>>,
    pub members: Vec<Sums>,
}

impl<const C: usize, const M: usize> Layout<C, M> {
    pub const LOW_BITS: usize = if C <= 16 { 8 } else { SplitRank::HALF_BITS };

    /// `None` if a tile can pass too many others.
    pub fn new(shape: &Shape) -> Option<Self> {
        let grid = shape.plan.puzzle.grid;
        let mut passed = [[[Passed::default(); 2]; 4]; C];
        for (blank, passed) in passed.iter_mut().enumerate().take(grid.cells()) {
            for (step, from) in grid.neighbours(blank) {
                passed[step as usize] = [[blank as u8; MOST_PASSED]; 2];
                for (_, lookup) in &shape.lookups {
                    let (a, b) = (lookup.cells[blank], lookup.cells[from]);
                    let between = (0..grid.cells())
                        .filter(|&cell| (a.min(b) + 1..a.max(b)).contains(&lookup.cells[cell]));
                    for (index, cell) in between.enumerate() {
                        *passed[step as usize][way(lookup)].get_mut(index)? = cell as u8;
                    }
                }
            }
        }
        let members: Vec<Sums> =
            shape.lookups.iter().map(|(term, _)| shape.mask(|sum| sum.contains(term))).collect();
        let tiles: Vec<_> =
            (0..C).map(|home| Tile::new(shape, &members, home % grid.cells())).collect();
        Some(Self {
            tiles: tiles.try_into().ok()?,
            passed,
            reads_both_ways: shape.lookups.iter().any(|(_, lookup)| way(lookup) == 1),
            ranks: shape.ranks(Self::LOW_BITS),
            members,
        })
    }
}

/// A tile passes the cells on one side of its line in tables of way 0, and on the other in way 1.
fn way(lookup: &Lookup) -> usize {
    usize::from(lookup.symmetry.flips_rows != lookup.symmetry.flips_columns)
}

impl<const C: usize, const M: usize> Tile<C, M> {
    fn new(shape: &Shape, members: &[Sums], home: usize) -> Self {
        let grid = shape.plan.puzzle.grid;
        let slots: Vec<usize> =
            (0..members.len()).filter(|&slot| shape.lookups[slot].1.follows(home)).collect();
        let change = |index: usize| {
            let slot = slots.get(index).copied().unwrap_or_default();
            let (lookup, pending) =
                (shape.lookups[slot].1, slots.get(index + 1..).unwrap_or_default());
            Change {
                sums: members[slot],
                settled: shape
                    .mask(|sum| pending.iter().all(|&slot| !sum.contains(&shape.lookups[slot].0))),
                slot: slot as u32,
                in_pattern: if lookup.tile(home).is_some() { u32::MAX } else { 0 },
                is_last: pending.is_empty(),
                cells: std::array::from_fn(|cell| lookup.cells[cell % grid.cells()]),
            }
        };
        let mut order_steps = [[[0; M]; C]; 8];
        for step in Move::ALL {
            let Some((blank, from)) =
                (0..grid.cells()).find_map(|blank| Some((blank, grid.neighbour(blank, step)?)))
            else {
                continue;
            };
            for (index, lookup) in slots.iter().map(|&slot| shape.lookups[slot].1).enumerate() {
                let Some(tile) =
                    lookup.tile(home).filter(|_| lookup.symmetry.transposes != step.is_vertical())
                else {
                    continue;
                };
                let forward = lookup.cells[from] < lookup.cells[blank];
                for (passed, other) in
                    (0..grid.cells()).filter_map(|home| Some((home, lookup.tile(home)?)))
                {
                    let size = FACTORIAL[tile.max(other)] as u16;
                    order_steps[2 * step as usize + way(lookup)][passed][index] =
                        if forward == (tile < other) { size } else { size.wrapping_neg() };
                }
            }
        }
        Self {
            changes: std::array::from_fn(change),
            change_count: slots.len(),
            costs: shape.costs(home),
            order_steps,
        }
    }
}
