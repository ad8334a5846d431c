//! Tile costs for arrays of boards, checked and summed in one pass.
//!
//! Each tile adds its cost to the high bits of a word and its own power of two to the low bits.
//! Since n powers of two can only add up to n ones if they are all different, the low bits show
//! whether the row is a permutation.

use super::TileCosts;
use crate::Puzzle;

const MOST_CELLS: usize = 40;
const COST_SHIFT: u32 = 48;
const TILES: usize = 256;

pub struct Tally {
    /// For each cell and tile. Tiles that do not exist add nothing, which spoils the low bits too.
    words: Vec<[u64; TILES]>,
}

impl Tally {
    pub fn new(puzzle: &Puzzle, costs: &TileCosts) -> Option<Self> {
        let cells = puzzle.grid.cells();
        let word = |cell, tile| {
            if tile < cells {
                u64::from(costs.cost(puzzle.home(tile), cell)) << COST_SHIFT | 1 << tile
            } else {
                0
            }
        };
        (cells <= MOST_CELLS).then(|| Self {
            words: (0..cells).map(|cell| std::array::from_fn(|tile| word(cell, tile))).collect(),
        })
    }

    /// False if some row is no board.
    pub fn evaluate<T: Copy + Into<i64>>(&self, tiles: &[T], values: &mut [i32]) -> bool {
        // A length known when compiling unrolls the sum.
        match self.words.len() {
            9 => self.evaluate_rows(tiles, values, 9),
            16 => self.evaluate_rows(tiles, values, 16),
            25 => self.evaluate_rows(tiles, values, 25),
            cells => self.evaluate_rows(tiles, values, cells),
        }
    }

    #[inline(always)]
    fn evaluate_rows<T: Copy + Into<i64>>(
        &self,
        tiles: &[T],
        values: &mut [i32],
        cells: usize,
    ) -> bool {
        let (words, mut faults) = (&self.words[..cells], 0);
        for (row, value) in tiles.chunks_exact(cells).zip(values) {
            let sum: u64 = words
                .iter()
                .zip(row)
                .map(|(words, &tile)| words[tile.into() as usize % TILES])
                .sum();
            let all_bits = row.iter().fold(0, |bits, &tile| bits | tile.into() as u64);
            faults |= (sum ^ ((1 << cells) - 1)) << (64 - COST_SHIFT) | (all_bits / TILES as u64);
            *value = (sum >> COST_SHIFT) as i32;
        }
        faults == 0
    }
}
