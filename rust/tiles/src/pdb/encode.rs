//! Turns the bit-planes that the search wrote into packed entries, in the same memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, dispatch, prelude::*, u8x32};
use mossa_core::{Job, Result};

use super::build::pieces;
use super::graph::Band;
use super::lanes::{self, Block, LANES, Pair};
use super::sets::{self, Set};
use super::{Encoding, FACTORIAL, Spec, orders};

const VECTOR: usize = 32;

pub struct Encoder<'a> {
    spec: &'a Spec,
    encoding: Encoding,
    orders: usize,
    /// For the orders of a block, a vector at a time: the byte and the bit that each has.
    lane_bytes: [[u8; VECTOR]; 4],
    lane_masks: [[u8; VECTOR]; 4],
    /// For each vector of orders and each tile: its reading position. Only for `Excess`.
    places: Vec<[u8; VECTOR]>,
}

impl<'a> Encoder<'a> {
    pub fn new(spec: &'a Spec, encoding: Encoding) -> Self {
        let (tiles, orders) = (spec.tiles(), FACTORIAL[spec.tiles()]);
        let bits: [[usize; VECTOR]; 4] = std::array::from_fn(|vector| {
            std::array::from_fn(|lane| lanes::bit_of(vector * VECTOR + lane))
        });
        let mut places = vec![];
        if encoding == Encoding::Excess {
            places = vec![[0; VECTOR]; orders.div_ceil(VECTOR) * tiles];
            for order in 0..orders {
                for (tile, &place) in orders::unrank(order, tiles)[..tiles].iter().enumerate() {
                    places[order / VECTOR * tiles + tile][order % VECTOR] = place;
                }
            }
        }
        let lane_bytes = bits.map(|bits| bits.map(|bit| (bit / 8) as u8));
        Self {
            spec,
            encoding,
            orders,
            lane_bytes,
            lane_masks: bits.map(|bits| bits.map(|bit| 1 << (bit % 8))),
            places,
        }
    }

    /// Returns the bytes that the entries take, or `None` if some value does not fit.
    pub fn run(
        &self,
        bands: &[Band],
        payload: &mut [u8],
        histogram: &[u64],
        level: Level,
        job: &Job,
    ) -> Result<Option<usize>> {
        let plane_row_bytes =
            self.encoding.bits() * lanes::pairs(self.spec.tiles()) * size_of::<Pair>();
        let row_bytes = self.encoding.row_bytes(self.orders);
        let decoded_sum = AtomicU64::new(0);
        let tasks = bands
            .iter()
            .zip(pieces(payload, bands.iter().map(|band| band.rows.len() * plane_row_bytes)));
        job.for_each_nearby(tasks, |(band, memory)| {
            let sum =
                dispatch!(level, simd => self.encode_band(simd, band, memory, plane_row_bytes));
            decoded_sum.fetch_add(sum, Relaxed);
        })?;
        let mut end = 0;
        for band in bands {
            job.check()?;
            let start = band.rows.start * plane_row_bytes;
            payload.copy_within(start..start + band.rows.len() * row_bytes, end);
            end += band.rows.len() * row_bytes;
        }
        let fits = match self.encoding {
            Encoding::Step => true,
            Encoding::Byte => histogram.len() <= 256,
            // An excess that is too large wraps round, and so lowers the sum.
            Encoding::Excess => {
                let complete =
                    histogram.iter().sum::<u64>() == (end / row_bytes * self.orders) as u64;
                let true_sum: u64 =
                    histogram.iter().zip(0..).map(|(count, value)| count * value).sum();
                histogram.len() <= 32 || complete && decoded_sum.into_inner() == true_sum
            }
        };
        Ok(fits.then_some(end))
    }

    /// Packs the rows at the start of the band's memory. For `Excess`, returns the sum of the values.
    #[inline(always)]
    fn encode_band<S: Simd>(
        &self,
        simd: S,
        band: &Band,
        memory: &mut [u8],
        plane_row_bytes: usize,
    ) -> u64 {
        let row_bytes = self.encoding.row_bytes(self.orders);
        let mut codes = vec![0; self.orders.next_multiple_of(LANES) + 2 * VECTOR];
        let mut sets = sets::from_rank(band.sets.start, self.spec.tiles());
        let mut sum = 0;
        for row in 0..band.rows.len() {
            self.gather(
                simd,
                memory[row * plane_row_bytes..][..plane_row_bytes].as_chunks().0,
                &mut codes,
            );
            let packed = &mut memory[row * row_bytes..][..row_bytes];
            match self.encoding {
                Encoding::Byte => packed.copy_from_slice(&codes[..self.orders]),
                Encoding::Step => {
                    for vector in 0..self.orders.div_ceil(VECTOR) {
                        let bits = u8x32::from_slice(simd, &codes[vector * VECTOR..][..VECTOR])
                            .simd_eq(1)
                            .to_bitmask();
                        codes[vector * 4..][..4].copy_from_slice(&(bits as u32).to_le_bytes());
                    }
                    packed.copy_from_slice(&codes[..row_bytes]);
                }
                Encoding::Excess => {
                    sum +=
                        self.subtract_manhattan(simd, sets.next().unwrap_or_default(), &mut codes);
                    for (byte, &two) in packed.iter_mut().zip(codes.as_chunks::<2>().0) {
                        let two = u16::from_le_bytes(two);
                        *byte = (two | two >> 4) as u8;
                    }
                }
            }
        }
        sum
    }

    /// One byte for each order, in rank order, from a row's planes.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, planes: &[Block], codes: &mut [u8]) {
        let plane_blocks = planes.len() / self.encoding.bits();
        let (zero, one) = (u8x32::splat(simd, 0), u8x32::splat(simd, 1));
        for block in 0..self.orders.div_ceil(LANES) {
            let mut vectors = [zero; 4];
            for plane in (0..self.encoding.bits()).rev() {
                let bits = &planes[plane * plane_blocks + block];
                let bits = lanes::join(simd, bits, bits);
                for (index, vector) in vectors.iter_mut().enumerate() {
                    let bytes = bits.swizzle_dyn_within_blocks(u8x32::from_slice(
                        simd,
                        &self.lane_bytes[index],
                    ));
                    *vector = *vector
                        + *vector
                        + (bytes & u8x32::from_slice(simd, &self.lane_masks[index])).min(one);
                }
            }
            for (index, vector) in vectors.iter().enumerate() {
                vector.store_slice(&mut codes[block * LANES + index * VECTOR..][..VECTOR]);
            }
        }
    }

    /// Turns halved depths into halved excesses, and returns the sum of the values that they stand for.
    #[inline(always)]
    fn subtract_manhattan<S: Simd>(&self, simd: S, set: Set, codes: &mut [u8]) -> u64 {
        let (spec, tiles) = (self.spec, self.spec.tiles());
        let mut distances = [Block::default(); super::MAX_TILES];
        for (place, cell) in sets::members(set).enumerate() {
            for (distances, &home) in distances.iter_mut().zip(&spec.homes) {
                distances[place] = spec.grid.distance(cell, home) as u8;
            }
        }
        for (codes, places) in
            codes.as_chunks_mut::<VECTOR>().0.iter_mut().zip(self.places.chunks_exact(tiles))
        {
            let mut manhattan = u8x32::splat(simd, 0);
            for (distances, places) in distances.iter().zip(places) {
                manhattan += lanes::join(simd, distances, distances)
                    .swizzle_dyn_within_blocks(u8x32::from_slice(simd, places));
            }
            ((u8x32::from_slice(simd, codes) - (manhattan >> 1)) & 15).store_slice(codes);
        }
        let excess: u32 = codes[..self.orders].iter().map(|&code| u32::from(code)).sum();
        let distance: u64 =
            distances.as_flattened().iter().map(|&distance| u64::from(distance)).sum();
        2 * u64::from(excess) + distance * FACTORIAL[tiles - 1] as u64
    }
}
