//! The small graph that a table's search runs on.
//!
//! Which moves are legal depends on the set of cells and the place of the blank, never on the
//! order. Such a pair is a node, and an edge says how its move shifts the order. The nodes are
//! split into two halves, those reached in an even and in an odd number of moves, so that a layer
//! of the search reads one half and writes the other.

use std::ops::Range;
use std::sync::OnceLock;

use mossa_core::{Job, Result};

use super::lanes::Shifts;
use super::sets::{self, Floor, Rows, Set, members};
use super::{Kind, Spec};

/// An edge has 25 bits for its node. The margin covers the error of an estimate.
pub const MAX_NODES: usize = 30_000_000;
const SHIFT_BITS: u32 = 7;

/// A neighbour, by its slot in the other half, and the shift that leads from it to here.
#[derive(Clone, Copy)]
pub struct Edge(u32);

impl Edge {
    pub fn slot(self) -> usize {
        (self.0 >> SHIFT_BITS) as usize
    }

    pub fn shift(self) -> usize {
        (self.0 % (1 << SHIFT_BITS)) as usize
    }
}

pub struct Node {
    /// The row of the table that this node's depths go to, counted from the band's first.
    /// Nodes of one row are adjacent.
    pub row: u32,
    pub edges: Range<u32>,
}

/// A run of sets: the unit of work that threads share out.
#[derive(Default)]
pub struct Band {
    pub sets: Range<usize>,
    pub rows: Range<usize>,
    pub halves: [Vec<Node>; 2],
    pub edges: Vec<Edge>,
}

pub struct Graph {
    pub bands: Vec<Band>,
    /// The slots, in the even half, of the nodes at which the pattern is home.
    pub goals: Vec<usize>,
    pub half_sizes: [usize; 2],
}

/// Says which half a node is in, and where.
struct Halves<'a> {
    spec: &'a Spec,
    floor: Floor,
    dark_cells: Set,
}

impl Halves<'_> {
    fn of(&self, set: Set, place: Set) -> Range<usize> {
        // A move changes the colour of the cell under exactly one of the things that it counts.
        let (moving, at_goal) = match self.spec.kind {
            Kind::BlankAnywhere => return 0..2,
            Kind::AllMoves => (place, 1 << self.spec.blank_home),
            _ => (set, self.spec.goal_set()),
        };
        let half = ((moving ^ at_goal) & self.dark_cells).count_ones() as usize % 2;
        half..half + 1
    }

    /// The slot of each node in its half, and the sizes of the halves.
    fn slots(&self, rows: &Rows, job: &Job) -> Result<(Vec<u32>, [usize; 2])> {
        let (mut slots, mut sizes) = (Vec::with_capacity(rows.count()), [0; 2]);
        let ranks = 0..sets::count(self.spec.grid.cells(), self.spec.tiles());
        for (rank, set) in ranks.zip(sets::from_rank(0, self.spec.tiles())) {
            if rank % 65_536 == 0 {
                job.check()?;
            }
            // Single cells stand in for regions, whose shape does not decide the half.
            for cell in members(!set).take(rows.first(rank + 1) - rows.first(rank)) {
                let halves = self.of(set, 1 << cell);
                slots.push(sizes[halves.start] as u32);
                halves.for_each(|half| sizes[half] += 1);
            }
        }
        Ok((slots, sizes))
    }
}

impl Graph {
    pub fn new(
        spec: &Spec,
        rows: &Rows,
        shifts: &Shifts,
        sets_per_band: usize,
        job: &Job,
    ) -> Result<Self> {
        let grid = spec.grid;
        let dark_cells =
            (0..grid.cells()).map(|cell| ((grid.distance(0, cell) % 2) as Set) << cell).sum();
        let halves = Halves { spec, floor: Floor::new(grid), dark_cells };
        let (slots, half_sizes) = halves.slots(rows, job)?;
        let slot = |set: Set, blank: usize| slots[rows.row(sets::rank(set), blank)];

        let set_count = sets::count(grid.cells(), spec.tiles());
        let bands: Vec<OnceLock<Band>> =
            (0..set_count.div_ceil(sets_per_band)).map(|_| OnceLock::new()).collect();
        job.for_each(bands.iter().enumerate(), |(index, band)| {
            let sets = index * sets_per_band..set_count.min((index + 1) * sets_per_band);
            let table_rows = if spec.kind.tracks_blank() {
                rows.first(sets.start)..rows.first(sets.end)
            } else {
                sets.clone()
            };
            band.get_or_init(|| Band::new(sets, table_rows, &halves, shifts, slot));
        })?;

        let goal = spec.goal_set();
        let blanks = if spec.kind == Kind::BlankAnywhere { !goal } else { 1 << spec.blank_home };
        let goals = members(blanks)
            .take_while(|&cell| cell < grid.cells())
            .map(|cell| slot(goal, cell) as usize)
            .collect();
        Ok(Self {
            bands: bands.into_iter().filter_map(OnceLock::into_inner).collect(),
            goals,
            half_sizes,
        })
    }
}

impl Band {
    fn new(
        sets: Range<usize>,
        rows: Range<usize>,
        halves: &Halves,
        shifts: &Shifts,
        slot: impl Fn(Set, usize) -> u32,
    ) -> Self {
        let (spec, floor) = (halves.spec, halves.floor);
        let position = |set: Set, cell: usize| (set & ((1 << cell) - 1)).count_ones() as usize;
        let edge = |slot: u32, shift: usize| Edge(slot << SHIFT_BITS | shift as u32);
        let mut band = Self { sets: sets.clone(), rows, ..Self::default() };
        let mut row = 0;
        for set in sets::from_rank(sets.start, spec.tiles()).take(sets.len()) {
            for place in floor.blank_places(set, spec.kind) {
                let first_edge = band.edges.len();
                let beside = floor.around(place);
                for here in members(beside & set) {
                    for there in members(floor.around(1 << here) & place) {
                        let other = set ^ 1 << here ^ 1 << there;
                        band.edges.push(edge(
                            slot(other, here),
                            shifts.id(position(other, there), position(set, here)),
                        ));
                    }
                }
                band.edges.extend(
                    members(beside & !set & !place).map(|cell| edge(slot(set, cell), Shifts::NONE)),
                );
                for half in halves.of(set, place) {
                    band.halves[half]
                        .push(Node { row, edges: first_edge as u32..band.edges.len() as u32 });
                }
                row += u32::from(spec.kind.tracks_blank());
            }
            row += u32::from(!spec.kind.tracks_blank());
        }
        band.edges.shrink_to_fit();
        band
    }
}
