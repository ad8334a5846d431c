//! Numbers the sets of cells that a pattern can occupy, and the places left for the blank.

use std::sync::{Arc, LazyLock, Mutex, Weak};

use mossa_core::memory::{Buffer, prefetch};
use mossa_core::{Job, Result};

use super::{Kind, MAX_CELLS, MAX_TILES};
use crate::Grid;

pub type Set = u128;

static BINOMIAL: LazyLock<[[u64; MAX_TILES + 1]; MAX_CELLS + 1]> = LazyLock::new(|| {
    let mut table = [[0; MAX_TILES + 1]; MAX_CELLS + 1];
    table[0][0] = 1;
    for n in 1..=MAX_CELLS {
        table[n] =
            std::array::from_fn(|k| table[n - 1][k] + if k > 0 { table[n - 1][k - 1] } else { 0 });
    }
    table
});

pub fn count(cells: usize, tiles: usize) -> usize {
    BINOMIAL[cells][tiles] as usize
}

#[inline]
pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// How many sets of the same size are smaller as numbers.
#[inline]
pub fn rank(set: Set) -> usize {
    let binomial = &*BINOMIAL;
    members(set).enumerate().map(|(index, cell)| binomial[cell][index + 1] as usize).sum()
}

/// As [`rank`], from the cells in any order, and the position of each in the set.
#[inline(always)]
pub fn rank_of(cells: &[u8], positions: &[u8]) -> usize {
    let binomial = &*BINOMIAL;
    let term = |(&cell, &position)| binomial[usize::from(cell)][usize::from(position) + 1] as usize;
    cells.iter().zip(positions).map(term).sum()
}

/// The sets of `tiles` cells, in order, from the one of this rank on. The caller says when to stop.
pub fn from_rank(mut rank: usize, tiles: usize) -> impl Iterator<Item = Set> {
    let mut first: Set = 0;
    for size in (1..=tiles).rev() {
        let cell = (0..MAX_CELLS).take_while(|&cell| count(cell, size) <= rank).count() - 1;
        rank -= count(cell, size);
        first |= 1 << cell;
    }
    // Gosper's step to the next number with as many bits.
    std::iter::successors(Some(first), |&set| {
        let carried = set.checked_add(set & set.wrapping_neg())?;
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    })
}

/// [`rank`] as the sum of two look-ups, for sets below `1 << 2 * HALF_BITS`.
pub struct SplitRank {
    low: [u32; 1 << Self::HALF_BITS],
    high: [u32; 1 << Self::HALF_BITS],
}

impl SplitRank {
    pub const HALF_BITS: usize = 13;

    /// The first look-up takes the `low_bits` lowest cells.
    pub fn new(low_bits: usize, tiles: usize) -> Self {
        let part = |set: Set| if set.count_ones() as usize <= tiles { rank(set) as u32 } else { 0 };
        let mut ranks = Self { low: [0; _], high: [0; _] };
        for half in 0..1usize << low_bits {
            // The lowest cells add nothing to a rank, so they stand in for the low half.
            let below = tiles.saturating_sub(half.count_ones() as usize);
            (ranks.low[half], ranks.high[half]) =
                (part(half as Set), part((half as Set) << low_bits | ((1 << below) - 1)));
        }
        ranks
    }

    /// Bits past the two halves are ignored.
    #[inline(always)]
    pub fn of(&self, set: u32, low_bits: usize) -> u32 {
        let half = |bits: u32| bits as usize % (1 << low_bits);
        self.low[half(set)] + self.high[half(set >> low_bits)]
    }
}

/// A grid as masks, for flooding.
#[derive(Clone, Copy)]
pub struct Floor {
    width: u32,
    all: Set,
    first_column: Set,
    last_column: Set,
}

impl Floor {
    pub fn new(grid: Grid) -> Self {
        let first_column = (0..grid.height).map(|row| 1 << (row * grid.width)).sum();
        let all = Set::MAX >> (MAX_CELLS - grid.cells());
        Self {
            width: grid.width as u32,
            all,
            first_column,
            last_column: first_column << (grid.width - 1),
        }
    }

    /// The cells next to any of `cells`.
    #[inline]
    pub fn around(&self, cells: Set) -> Set {
        let sideways = (cells & !self.last_column) << 1 | (cells & !self.first_column) >> 1;
        (sideways | cells.unbounded_shl(self.width) | cells.unbounded_shr(self.width)) & self.all
    }

    /// The cells that the blank reaches from `start` without moving a tile of `set`.
    #[inline]
    pub fn region(&self, set: Set, start: usize) -> Set {
        let mut region: Set = 1 << start;
        loop {
            let grown = region | self.around(region) & !set;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// The places of the blank that a search tells apart: regions if only the pattern's moves
    /// count, and otherwise single cells. They come in the order of their first cells.
    #[inline]
    pub fn blank_places(self, set: Set, kind: Kind) -> impl Iterator<Item = Set> {
        let mut free = self.all & !set;
        std::iter::from_fn(move || {
            let first = members(free).next()?;
            let place = if kind.is_additive() { self.region(set, first) } else { 1 << first };
            free &= !place;
            Some(place)
        })
    }
}

/// Numbers the pairs of a set and a place of the blank.
pub struct Rows {
    shape: (Grid, usize, bool),
    /// For each set, its first row in four bytes, then what to add for the blank in each cell.
    records: Buffer<u8>,
    record_bytes: usize,
    count: usize,
}

impl Rows {
    /// Tables of one shape share these, in memory and in the processor's cache.
    pub fn shared(grid: Grid, tiles: usize, kind: Kind, job: &Job) -> Result<Arc<Self>> {
        static ALIVE: Mutex<Vec<Weak<Rows>>> = Mutex::new(Vec::new());
        let shape = (grid, tiles, kind.is_additive());
        // Sharing is only a saving, and a lock held across a fork would never come free.
        let alive = ALIVE.try_lock().map(|alive| alive.clone()).unwrap_or_default();
        if let Some(rows) = alive.iter().filter_map(Weak::upgrade).find(|rows| rows.shape == shape)
        {
            return Ok(rows);
        }
        let rows = Arc::new(Self::new(grid, tiles, kind, job)?);
        if let Ok(mut alive) = ALIVE.try_lock() {
            alive.retain(|rows| rows.strong_count() > 0);
            alive.push(Arc::downgrade(&rows));
        }
        Ok(rows)
    }

    fn new(grid: Grid, tiles: usize, kind: Kind, job: &Job) -> Result<Self> {
        const SETS_PER_TASK: usize = 4096;
        let (floor, record_bytes) = (Floor::new(grid), Self::record_bytes(grid));
        let mut records = Buffer::<u8>::zeroed(count(grid.cells(), tiles) * record_bytes)?;
        job.for_each(
            records.chunks_mut(SETS_PER_TASK * record_bytes).enumerate(),
            |(task, records)| {
                for (record, set) in
                    records.chunks_mut(record_bytes).zip(from_rank(task * SETS_PER_TASK, tiles))
                {
                    members(set).for_each(|cell| record[4 + cell] = u8::MAX);
                    for (index, place) in floor.blank_places(set, kind).enumerate() {
                        record[0] += 1;
                        if index > 0 {
                            members(place).for_each(|cell| record[4 + cell] = index as u8);
                        }
                    }
                }
            },
        )?;
        let mut count = 0;
        for record in records.chunks_mut(record_bytes) {
            let places = u32::from(record[0]);
            record[..4].copy_from_slice(&u32::to_ne_bytes(count));
            count += places;
        }
        Ok(Self {
            shape: (grid, tiles, kind.is_additive()),
            records,
            record_bytes,
            count: count as usize,
        })
    }

    pub fn record_bytes(grid: Grid) -> usize {
        (4 + grid.cells()).next_multiple_of(4).max(32)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The first row of a set; past the last set, the number of rows.
    pub fn first(&self, set_rank: usize) -> usize {
        let record = self.records[set_rank * self.record_bytes..].first_chunk();
        record.map_or(self.count, |&first| u32::from_ne_bytes(first) as usize)
    }

    pub fn prefetch(&self, set_rank: usize) {
        prefetch(&self.records[set_rank * self.record_bytes]);
    }

    #[inline(always)]
    pub fn row(&self, set_rank: usize, blank: usize) -> usize {
        let record = &self.records[set_rank * self.record_bytes..][..4 + blank + 1];
        u32::from_ne_bytes([record[0], record[1], record[2], record[3]]) as usize
            + usize::from(record[4 + blank])
    }

    /// For each cell, the number of its region. The cells of the set have one that no region has.
    pub fn regions(&self, set_rank: usize) -> &[u8] {
        &self.records[set_rank * self.record_bytes..][4..self.record_bytes]
    }

    /// The records of a grid with at most 28 cells.
    pub fn short_records(&self) -> &[[u8; 32]] {
        self.records.as_chunks().0
    }

    /// As [`Self::row`], from one of those.
    #[inline(always)]
    pub fn short_row(record: &[u8; 32], blank: u8) -> usize {
        u32::from_ne_bytes([record[0], record[1], record[2], record[3]]) as usize
            + usize::from(record[(4 + usize::from(blank)) % 32])
    }
}
