//! A table laid over a puzzle's pattern, turned or mirrored as it needs to be.

use std::sync::Arc;

use mossa_core::{Error, Result};

use super::table::Placement;
use super::{Encoding, MAX_TILES, Spec, Table, step_value};
use crate::Symmetry;

#[derive(Clone)]
pub struct Lookup {
    pub(crate) table: Arc<Table>,
    pub(crate) symmetry: Symmetry,
    /// The table's cell for each cell of the puzzle.
    pub(crate) cells: Vec<u8>,
    /// For each home: the tile's number in the pattern, `BLANK` or `OTHER`.
    roles: Vec<u8>,
    /// What to take off the value: see [`Self::by_detour`].
    pub(crate) penalty: u32,
}

const BLANK: u8 = MAX_TILES as u8;
const OTHER: u8 = BLANK + 1;

impl Lookup {
    /// `wanted` is the pattern as it lies in the puzzle, whose blank has its home at `blank_home`.
    pub fn new(table: Arc<Table>, wanted: &Spec, blank_home: usize) -> Result<Self> {
        let symmetry =
            Symmetry::all().find(|&symmetry| wanted.image(symmetry) == table.spec).ok_or_else(
                || Error::Table("the table was built for another pattern, puzzle or goal".into()),
            )?;
        let cells: Vec<u8> =
            (0..wanted.grid.cells()).map(|cell| symmetry.cell(wanted.grid, cell) as u8).collect();
        let role = |&cell: &u8| {
            table.spec.homes.binary_search(&cell.into()).map_or(OTHER, |tile| tile as u8)
        };
        let mut roles: Vec<u8> = cells.iter().map(role).collect();
        roles[blank_home] = BLANK;
        Ok(Self { table, symmetry, cells, roles, penalty: 0 })
    }

    /// Lets a look-up for another goal serve this one, which is `moves` away from it. No board is
    /// nearer to this goal than to that, by more than those moves. `homes` gives each tile's home in
    /// the other goal, by its home in this.
    pub fn by_detour(self, homes: &[u16], moves: u32) -> Self {
        Self {
            roles: homes.iter().map(|&home| self.roles[usize::from(home)]).collect(),
            penalty: moves,
            ..self
        }
    }

    /// The number in the pattern of the tile with this home.
    pub(crate) fn tile(&self, home: usize) -> Option<usize> {
        Some(self.roles[home].into()).filter(|&tile| tile < MAX_TILES)
    }

    /// Whether moving the tile with this home can change the value.
    pub(crate) fn follows(&self, home: usize) -> bool {
        self.tile(home).is_some() || !self.table.spec.kind.is_additive()
    }

    pub(crate) fn placement(&self, homes: &[u16]) -> Placement {
        // The blank and the other tiles go to places that no pattern has.
        let mut cells = [0; _];
        for (&home, &cell) in homes.iter().zip(&self.cells) {
            cells[usize::from(self.roles[usize::from(home)])] = cell;
        }
        Placement { cells, blank: cells[usize::from(BLANK)].into() }
    }

    pub fn value(&self, homes: &[u16]) -> u32 {
        self.table.value(&self.placement(homes))
    }

    /// The value for `homes`, which the tile with home `moved` has just slid into being.
    pub(crate) fn updated(&self, value: u32, homes: &[u16], moved: usize) -> u32 {
        match self.table.encoding {
            _ if !self.follows(moved) => value,
            Encoding::Step => step_value(value, self.table.stored(&self.placement(homes))),
            _ => self.value(homes),
        }
    }
}
