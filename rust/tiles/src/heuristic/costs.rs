//! Heuristics that charge each tile for its own cell alone.

use super::Slide;
use crate::{Grid, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Manhattan,
    Misplaced,
}

/// The row and column of each cell, since division is too slow for a search.
pub(crate) fn coordinates(grid: Grid) -> Vec<[u16; 2]> {
    (0..grid.cells()).map(|cell| [grid.row(cell) as u16, grid.column(cell) as u16]).collect()
}

#[derive(Clone)]
pub struct TileCosts {
    pub(super) coordinates: Vec<[u16; 2]>,
    /// The most that the tile of each home is charged.
    caps: Vec<u32>,
}

impl TileCosts {
    pub fn new(puzzle: &Puzzle, metric: Metric, homes: impl IntoIterator<Item = usize>) -> Self {
        let mut caps = vec![0; puzzle.grid.cells()];
        for home in homes {
            caps[home] = if metric == Metric::Manhattan { u32::MAX } else { 1 };
        }
        caps[puzzle.blank_home()] = 0;
        Self { coordinates: coordinates(puzzle.grid), caps }
    }

    pub fn manhattan(puzzle: &Puzzle) -> Self {
        Self::new(puzzle, Metric::Manhattan, 0..puzzle.grid.cells())
    }

    #[inline(always)]
    pub(crate) fn cost(&self, home: usize, cell: usize) -> u32 {
        let (a, b) = (self.coordinates[home], self.coordinates[cell]);
        (u32::from(a[0].abs_diff(b[0])) + u32::from(a[1].abs_diff(b[1]))).min(self.caps[home])
    }

    pub fn value(&self, homes: &[u16]) -> u32 {
        homes.iter().enumerate().map(|(cell, &home)| self.cost(home.into(), cell)).sum()
    }

    #[inline(always)]
    pub(crate) fn updated(&self, value: u32, slide: Slide) -> u32 {
        value + self.cost(slide.home, slide.to) - self.cost(slide.home, slide.from)
    }
}
