//! Reads many entries of one-bit tables at once, so that the waits for memory overlap.
//!
//! An entry is found from the places of the tiles alone, by vector instructions that work on eight
//! probes together. So a node needs no index of its own for each look-up.

use std::sync::Arc;

use fearless_simd::{i32x8, prelude::*, u8x16, u8x32, u32x4};
use mossa_core::memory::prefetch;

use super::wiring::{LANES, Lanes};
use crate::pdb::{FACTORIAL, Lookup, Rows, SplitRank};
use crate::search::shape::MOST_TILES;

/// Any index that a byte can hold.
pub const PROBES: usize = 256;
/// The place of a tile that is not there: past every cell of a set, and so read last.
pub const NOWHERE: u8 = LANES as u8 - 1;

/// What it takes to find an entry, with no pointer to follow on the way.
#[derive(Clone, Copy)]
#[repr(C, align(256))]
struct Reader<'a> {
    /// The table's cell for each cell.
    cells: Lanes,
    /// Each half picks the pattern's tiles from its half of the places, where `picked` is all ones.
    picks: Lanes,
    picked: Lanes,
    values: &'a [u8],
    rows: &'a [[u8; 32]],
    rank: &'a SplitRank,
    row_bytes: usize,
}

impl<'a> Reader<'a> {
    fn new(lookup: &'a Lookup, rank: &'a SplitRank) -> Self {
        let (table, mut homes) = (&lookup.table, [usize::from(NOWHERE); MOST_TILES]);
        for home in 0..lookup.cells.len() {
            lookup.tile(home).inspect(|&tile| homes[tile] = home);
        }
        let (mut picks, mut picked) = ([0; LANES], [0; LANES]);
        for (tile, home) in homes.into_iter().enumerate() {
            let lane = home / 16 * 16 + tile;
            (picks[lane], picked[lane]) = (home as u8 % 16, 255);
        }
        Self {
            cells: std::array::from_fn(|cell| lookup.cells.get(cell).copied().unwrap_or(NOWHERE)),
            picks,
            picked,
            values: table.values(),
            rows: table.rows.as_deref().map(Rows::short_records).unwrap_or_default(),
            rank,
            row_bytes: table.row_bytes,
        }
    }
}

#[repr(C, align(64))]
pub struct Probes<'a> {
    readers: [Reader<'a>; LANES],
    /// The places of the first four tiles, and of the rest.
    places: [[i32; PROBES]; 2],
    /// The sets, and then their ranks.
    sets: [i32; PROBES],
    orders: [i32; PROBES],
    bytes: [&'a u8; PROBES],
    blanks: [u8; PROBES],
    most_tiles: usize,
}

impl<'a> Probes<'a> {
    pub fn new(lookups: &'a [Lookup], ranks: &'a [Arc<SplitRank>]) -> Self {
        let readers: Vec<_> =
            lookups.iter().zip(ranks).map(|(lookup, rank)| Reader::new(lookup, rank)).collect();
        Self {
            readers: std::array::from_fn(|lookup| readers[lookup % readers.len()]),
            places: [[0; PROBES]; 2],
            sets: [0; PROBES],
            orders: [0; PROBES],
            bytes: [&0; PROBES],
            blanks: [0; PROBES],
            most_tiles: lookups.iter().map(|lookup| lookup.table.spec.tiles()).fold(0, usize::max),
        }
    }

    /// Starts to fetch an entry for each of `lookups`. `board` gives each probe's blank, and the
    /// cell of the tile with each home.
    #[inline(always)]
    pub fn fetch<'b, S: Simd>(
        &mut self,
        simd: S,
        lookups: &[u8],
        board: impl Fn(usize) -> (u8, &'b Lanes),
    ) {
        let lookups = &lookups[..lookups.len().min(PROBES)];
        let whole = |lanes: &Lanes| u8x32::from_slice(simd, lanes);
        for (probe, &lookup) in lookups.iter().enumerate() {
            let (reader, (blank, places)) =
                (&self.readers[usize::from(lookup) % LANES], board(probe));
            let picks = whole(places).swizzle_dyn_within_blocks(whole(&reader.picks));
            let (low, high) = (picks & whole(&reader.picked)).split();
            let half = |start: usize| u8x16::from_slice(simd, &reader.cells[start..][..16]);
            let words = half(0).concat_swizzle_dyn(half(16), low | high).bitcast::<u32x4<S>>();
            (self.places[0][probe], self.places[1][probe]) = (words[0] as i32, words[1] as i32);
            self.blanks[probe] = reader.cells[usize::from(blank) % LANES];
        }
        for first in (0..lookups.len()).step_by(8) {
            match self.most_tiles {
                ..=6 => self.locate::<S, 6>(simd, first),
                _ => self.locate::<S, MOST_TILES>(simd, first),
            }
        }
        for (set, &lookup) in self.sets.iter_mut().zip(lookups) {
            let reader = &self.readers[usize::from(lookup) % LANES];
            let rank = reader.rank.of(*set as u32, SplitRank::HALF_BITS);
            prefetch(reader.rows.as_ptr().wrapping_add(rank as usize));
            *set = rank as i32;
        }
        for (probe, &lookup) in lookups.iter().enumerate() {
            let reader = &self.readers[usize::from(lookup) % LANES];
            let record = &reader.rows[self.sets[probe] as u32 as usize];
            let row = Rows::short_row(record, self.blanks[probe]);
            self.bytes[probe] =
                &reader.values[row * reader.row_bytes + self.orders[probe] as u32 as usize / 8];
            prefetch(self.bytes[probe]);
        }
    }

    /// The sets and the orders of eight probes.
    #[inline(always)]
    fn locate<S: Simd, const TILES: usize>(&mut self, simd: S, first: usize) {
        let zero = i32x8::splat(simd, 0);
        let (mut places, mut set, mut order) = ([zero; TILES], zero, zero);
        for tile in 0..TILES {
            let word = i32x8::from_slice(simd, &self.places[tile / 4][first..][..8]);
            let place = word >> (tile as u32 % 4 * 8) & 255;
            let mut smaller_after = zero;
            for smaller in &places[..tile] {
                smaller_after -= smaller.simd_gt(place).to_vector();
            }
            order += smaller_after * FACTORIAL[tile] as i32;
            set |= i32x8::splat(simd, 1) << place;
            places[tile] = place;
        }
        set.store_slice(&mut self.sets[first..][..8]);
        order.store_slice(&mut self.orders[first..][..8]);
    }

    /// The stored bit, lowest, under others that mean nothing.
    #[inline(always)]
    pub fn read(&self, probe: usize) -> u32 {
        u32::from(*self.bytes[probe % PROBES]) >> (self.orders[probe % PROBES] & 7)
    }
}
