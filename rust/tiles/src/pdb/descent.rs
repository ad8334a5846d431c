//! The values of a table that keeps one bit an entry.
//!
//! The bit tells only whether a move leads up or down, so a value is the number of steps down to
//! the goal. Each try is a read that misses the cache, so the likely moves are tried first, and
//! many descents take turns while their reads are under way.

use mossa_core::memory::prefetch;

use super::table::Placement;
use super::{Spec, Table};
use crate::Move;

/// Four bits for each mover, one for each way: the pattern's tiles in an additive table, and
/// otherwise the blank.
type Moves = u64;

/// What all descents of one table share.
pub(super) struct Slopes {
    /// For each cell and way; the cell itself at an edge.
    neighbours: Vec<[u8; 4]>,
    /// For each tile and cell: the ways that bring it nearer its home.
    homeward: Vec<Vec<u8>>,
}

impl Slopes {
    pub fn new(spec: &Spec) -> Self {
        let grid = spec.grid;
        let around = |cell| Move::ALL.map(|way| grid.neighbour(cell, way).unwrap_or(cell) as u8);
        let neighbours: Vec<_> = (0..grid.cells()).map(around).collect();
        let ways = |home, cell: usize| {
            let nearer = |to: u8| grid.distance(to.into(), home) < grid.distance(cell, home);
            (0..4).map(|way| u8::from(nearer(neighbours[cell][way])) << way).sum()
        };
        let from_each_cell = |&home| (0..grid.cells()).map(|cell| ways(home, cell)).collect();
        let homeward = spec.homes.iter().map(from_each_cell).collect();
        Self { neighbours, homeward }
    }
}

struct Descent<'a> {
    table: &'a Table,
    at: Placement,
    steps: u32,
    value_mod_4: u32,
    /// Of the cells around the pattern at `at`. The blank roams its own at no cost.
    regions: &'a [u8],
    /// The likely moves, and the rest.
    untried: [Moves; 2],
    trial: Placement,
    /// Of the trial's set and order.
    ranks: (usize, usize),
}

impl<'a> Descent<'a> {
    fn new(table: &'a Table, at: Placement, stored: u32) -> Self {
        let spec = &table.spec;
        let odd = match spec.kind.is_additive() {
            true => table.manhattan(&at) % 2,
            false => spec.grid.distance(at.blank, spec.blank_home) as u32 % 2,
        };
        let (value_mod_4, ranks) = (2 * stored + odd, table.ranks(&at));
        let mut descent = Self {
            table,
            at,
            steps: 0,
            value_mod_4,
            regions: &[],
            untried: [0; 2],
            trial: at,
            ranks,
        };
        descent.arrive();
        descent
    }

    #[inline(always)]
    fn arrive(&mut self) {
        let (spec, slopes) = (&self.table.spec, &self.table.slopes);
        let left = std::mem::replace(&mut self.at, self.trial).blank;
        if let Some(rows) = self.table.rows.as_ref().filter(|_| spec.kind.is_additive()) {
            let mut likely: Moves = 0;
            for (tile, (ways, &cell)) in slopes.homeward.iter().zip(&self.at.cells).enumerate() {
                likely |= Moves::from(ways[usize::from(cell)]) << (4 * tile);
            }
            self.regions = rows.regions(self.ranks.0);
            self.untried = [likely, !likely & ((1 << (4 * spec.tiles())) - 1)];
        } else {
            let is_onward = |to: u8| (usize::from(to) != left) & (usize::from(to) != self.at.blank);
            let around = slopes.neighbours[self.at.blank];
            self.untried = [(0..4).map(|way| Moves::from(is_onward(around[way])) << way).sum(), 0];
        }
    }

    /// Sets up the next trial. False where no move leads down.
    #[inline(always)]
    fn propose(&mut self) -> bool {
        let (neighbours, Placement { cells, blank }) = (&self.table.slopes.neighbours, &self.at);
        while let Some(moves) = self.untried.iter_mut().find(|moves| **moves != 0) {
            let bit = moves.trailing_zeros() as usize;
            *moves &= *moves - 1;
            let (from, to) = if self.table.spec.kind.is_additive() {
                let from = cells[bit / 4];
                let to = neighbours[usize::from(from)][bit % 4];
                if self.regions[usize::from(to)] != self.regions[*blank] {
                    continue;
                }
                (from, to)
            } else {
                (neighbours[*blank][bit], *blank as u8)
            };
            let cells = cells.map(|cell| if cell == from { to } else { cell });
            self.trial = Placement { cells, blank: from.into() };
            self.ranks = self.table.ranks(&self.trial);
            return true;
        }
        false
    }

    #[inline(always)]
    fn entry(&self) -> (&'a u8, usize) {
        self.table.entry(self.ranks, self.trial.blank)
    }

    /// Takes the trial move if its stored bit says that it leads down. False at the end.
    #[inline(always)]
    fn advance(&mut self, stored: u32) -> bool {
        let below = (self.value_mod_4 + 3) % 4;
        if stored == below / 2 {
            (self.value_mod_4, self.steps) = (below, self.steps + 1);
            // A descent goes on for ever only where the goal cannot be reached.
            if self.steps as usize >= self.table.histogram().len() {
                self.steps = 0;
                return false;
            }
            self.arrive();
        }
        self.propose()
    }
}

impl Table {
    pub(super) fn descend(&self, placement: Placement, stored: u32) -> u32 {
        let mut descent = Descent::new(self, placement, stored);
        let mut going = descent.propose();
        while going {
            going = descent.advance(self.read(descent.entry()));
        }
        descent.steps
    }

    /// As [`Self::descend`] for each placement and its stored bit.
    pub(super) fn descend_all(&self, starts: impl Iterator<Item = (Placement, u32)>) -> Vec<u32> {
        let mut descents: Vec<_> =
            starts.map(|(placement, stored)| Descent::new(self, placement, stored)).collect();
        let mut going: Vec<_> =
            descents.iter_mut().filter_map(|it| it.propose().then_some(it)).collect();
        let mut entries = vec![];
        while !going.is_empty() {
            entries.extend(going.iter().map(|it| it.entry()).inspect(|&(byte, _)| prefetch(byte)));
            let mut bits = entries.drain(..).map(|entry| self.read(entry));
            going.retain_mut(|descent| {
                let goes_on = bits.next().is_some_and(|bit| descent.advance(bit));
                self.rows.iter().for_each(|rows| rows.prefetch(descent.ranks.0));
                goes_on
            });
        }
        descents.iter().map(|descent| descent.steps).collect()
    }
}
