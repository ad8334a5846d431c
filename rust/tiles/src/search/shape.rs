//! The plans that the table kernels serve.

use std::sync::Arc;

use crate::heuristic::{Plan, Term};
use crate::pdb::{Encoding, Lookup, SplitRank};

/// One byte for each sum of the plan.
pub type Sums = [u8; MOST_SUMS];
pub const MOST_SUMS: usize = 16;
/// Their places must fit in a word, and their orders in 16 bits.
pub const MOST_TILES: usize = 8;

/// A plan that is a maximum of sums of tile costs and of tables with one encoding.
pub struct Shape<'a> {
    pub plan: &'a Plan,
    pub sums: Vec<Vec<usize>>,
    /// Each with its place among the terms.
    pub lookups: Vec<(usize, &'a Lookup)>,
    pub encoding: Encoding,
}

impl<'a> Shape<'a> {
    pub fn of(plan: &'a Plan) -> Option<Self> {
        let cells =
            Some(plan.puzzle.grid.cells()).filter(|&cells| cells <= 2 * SplitRank::HALF_BITS)?;
        let (mut lookups, mut greatest) = (vec![], vec![]);
        for (index, term) in plan.terms.iter().enumerate() {
            greatest.push(match term {
                Term::Table(lookup) if lookup.table.spec.tiles() <= MOST_TILES => {
                    lookups.push((index, lookup));
                    lookup.table.histogram().len() as u32
                }
                Term::Costs(costs) => (0..cells)
                    .filter_map(|home| (0..cells).map(|cell| costs.cost(home, cell)).max())
                    .sum(),
                _ => return None,
            });
        }
        let (encoding, sums) = (lookups.first()?.1.table.encoding, plan.sums(MOST_SUMS)?);
        let fits_byte =
            |sum: &Vec<usize>| sum.iter().map(|&term| greatest[term]).sum::<u32>() < 255;
        let repeats = |sum: &Vec<usize>| (1..sum.len()).any(|at| sum[..at].contains(&sum[at]));
        let uniform = lookups.iter().all(|(_, lookup)| lookup.table.encoding == encoding);
        (uniform && sums.iter().all(fits_byte) && !sums.iter().any(repeats)).then_some(Self {
            plan,
            sums,
            lookups,
            encoding,
        })
    }

    /// All ones for the sums that are chosen.
    pub fn mask(&self, is_chosen: impl Fn(&[usize]) -> bool) -> Sums {
        std::array::from_fn(|index| {
            255 * u8::from(self.sums.get(index).is_some_and(|sum| is_chosen(sum)))
        })
    }

    /// What one tile adds to each sum from each cell, whatever the other tiles do.
    pub fn costs<const CELLS: usize>(&self, home: usize) -> [Sums; CELLS] {
        let grid = self.plan.puzzle.grid;
        let cost = |term: usize, cell: usize| match &self.plan.terms[term] {
            Term::Costs(costs) => costs.cost(home, cell) as u8,
            Term::Table(lookup)
                if self.encoding == Encoding::Excess && lookup.tile(home).is_some() =>
            {
                grid.distance(home, cell) as u8
            }
            _ => 0,
        };
        std::array::from_fn(|cell| {
            std::array::from_fn(|sum| {
                let terms = self.sums.get(sum).into_iter().flatten();
                terms.map(|&term| cost(term, cell % grid.cells())).sum()
            })
        })
    }

    /// For each look-up. Those of one size share theirs, in the processor's cache too.
    pub fn ranks(&self, low_bits: usize) -> Vec<Arc<SplitRank>> {
        let mut ranks: [Option<Arc<SplitRank>>; MOST_TILES + 1] = Default::default();
        let rank = |(_, lookup): &(usize, &Lookup)| {
            let tiles = lookup.table.spec.tiles();
            ranks[tiles].get_or_insert_with(|| Arc::new(SplitRank::new(low_bits, tiles))).clone()
        };
        self.lookups.iter().map(rank).collect()
    }
}
