//! Which look-ups and sums each tile's move changes.

use crate::Move;
use crate::pdb::Kind;
use crate::search::shape::{MOST_SUMS, Shape, Sums};

/// The most look-ups, and room for every cell and home.
pub const LANES: usize = 32;
pub type Lanes = [u8; LANES];
/// A bit for each look-up.
pub type Lookups = u32;
/// A bit for each sum.
pub type SumSet = u16;

pub const NONE: u8 = LANES as u8;

/// What a move of one tile does.
#[repr(C, align(128))]
pub struct Tile {
    /// All ones for the look-ups that it changes.
    pub lanes: Lanes,
    /// For each sum, the one of those that it holds; `NONE` if it holds none.
    pub lookup_of: Sums,
    /// For each move of the blank: the cells from which it takes this tile further from home.
    pub outward: [u32; 4],
    pub lookups: Lookups,
}

pub struct Wiring {
    /// For each home.
    pub tiles: [Tile; LANES],
    /// For each home and cell. `None` if every sum is tables alone, and covers all the tiles.
    pub costs: Option<Box<[[Sums; LANES]; LANES]>>,
    /// For each look-up, the sums that hold it.
    pub holders: [SumSet; LANES],
    /// What to take off each sum. A look-up with a penalty counts every move, so it is alone in its sums.
    pub penalties: Sums,
    /// Whether no value is below its pattern's Manhattan distance, nor far above it.
    pub tracks_excess: bool,
}

impl Wiring {
    /// `None` if the look-ups are too many, or a move can change two terms of one sum.
    pub fn new(shape: &Shape) -> Option<Self> {
        let (grid, blank_home) = (shape.plan.puzzle.grid, shape.plan.puzzle.blank_home());
        if shape.lookups.len() > LANES {
            return None;
        }
        let (mut holders, mut penalties) = ([0; LANES], Sums::default());
        for (index, (term, lookup)) in shape.lookups.iter().enumerate() {
            for sum in (0..shape.sums.len()).filter(|&sum| shape.sums[sum].contains(term)) {
                holders[index] |= 1 << sum;
                penalties[sum] = penalties[sum].saturating_add(lookup.penalty.min(255) as u8);
            }
        }
        let costs = Box::new(std::array::from_fn(|home| shape.costs(home % grid.cells())));
        let mut tiles = [const { Tile::STILL }; LANES];
        let mut needs_costs = false;
        for home in (0..grid.cells()).filter(|&home| home != blank_home) {
            let (tile, costs): (_, &[Sums; LANES]) = (&mut tiles[home], &costs[home]);
            for (index, (_, lookup)) in shape.lookups.iter().enumerate() {
                if lookup.follows(home) {
                    (tile.lanes[index], tile.lookups) = (255, tile.lookups | 1 << index);
                }
            }
            for sum in 0..shape.sums.len() {
                let mut held =
                    (0..LANES).filter(|&at| tile.lanes[at] != 0 && holders[at] >> sum & 1 == 1);
                match held.next() {
                    None => needs_costs = true,
                    Some(lookup) => tile.lookup_of[sum] = lookup as u8,
                }
                let has_cost = costs.iter().any(|costs| costs[sum] != 0);
                if held.next().is_some() || has_cost && tile.lookup_of[sum] != NONE {
                    return None;
                }
            }
            for blank in 0..grid.cells() {
                for (step, from) in grid.neighbours(blank) {
                    let is_outward = grid.distance(home, blank) > grid.distance(home, from);
                    tile.outward[step as usize] |= u32::from(is_outward) << blank;
                }
            }
        }
        let tracks_excess = shape.lookups.iter().all(|(_, lookup)| {
            lookup.table.spec.kind == Kind::ZeroAware
                && lookup.penalty == 0
                && lookup.table.histogram().len() <= 128
        });
        Some(Self { tiles, costs: needs_costs.then_some(costs), holders, penalties, tracks_excess })
    }
}

impl Tile {
    const STILL: Self = Self {
        lanes: [0; LANES],
        lookup_of: [NONE; MOST_SUMS],
        outward: [0; Move::ALL.len()],
        lookups: 0,
    };
}
