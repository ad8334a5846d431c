//! Sets of orders as bits, and what a move does to all of them at once.
//!
//! A *block* of 128 bits holds the 120 orders that differ only by renaming tiles 0 to 4. A move
//! permutes reading positions, which commutes with renaming, so it maps whole blocks to whole
//! blocks. Within a block, a byte holds the eight orders that differ by swapping 0 with 1, 2 with 3,
//! or one of those pairs with the other. So bytes map to bytes too, and the bits of a byte only trade
//! places with those 1, 2 and 4 away: one byte shuffle and three masked swaps do it all.

use fearless_simd::{prelude::*, u8x16, u8x32, u64x4};

use super::orders::{self, FACTORIAL};

const LANE_TILES: usize = 5;
pub const LANES: usize = 120;

pub type Block = [u8; 16];
/// Two blocks: what one vector holds.
pub type Pair = [Block; 2];

pub fn pairs(tiles: usize) -> usize {
    FACTORIAL[tiles].div_ceil(2 * LANES)
}

/// The bit of its block that an order has.
pub fn bit_of(order: usize) -> usize {
    bit_at(&orders::unrank(order % LANES, LANE_TILES))
}

fn bit_at(places: &[u8]) -> usize {
    let among_four =
        |tile: usize| places[..4].iter().filter(|&&other| other < places[tile]).count();
    let first = (0..4).position(|tile| among_four(tile) == 0).unwrap_or_default();
    let byte = usize::from(places[4]) * 3 + among_four(first ^ 1) - 1;
    byte * 8
        + usize::from(places[0] > places[1])
        + 2 * usize::from(places[2] > places[3])
        + 4 * (first / 2)
}

/// A shift among the five lane tiles, for each byte of the result: the byte that it comes from,
/// and the bits to swap with those 1, 2 and 4 above them.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct LaneMap {
    source: Block,
    swaps: [Block; 3],
}

impl LaneMap {
    fn new(from: u8, to: u8) -> Self {
        let mut map = Self { source: [15; 16], ..Self::default() };
        for lane in 0..LANES {
            let mut places = orders::unrank(lane, LANE_TILES);
            let mut bit = bit_at(&places);
            orders::shift(&mut places[..LANE_TILES], from, to);
            let target = bit_at(&places);
            map.source[target / 8] = (bit / 8) as u8;
            for (stage, swaps) in map.swaps.iter_mut().enumerate() {
                let differs = (bit ^ target) & 1 << stage;
                if differs != 0 {
                    swaps[target / 8] |= 1 << ((bit % 8) & !differs);
                    bit ^= differs;
                }
            }
        }
        map
    }
}

/// Every shift of one tile past up to `reach` others.
pub struct Shifts {
    tiles: usize,
    maps: [LaneMap; 32],
    /// By [`Shifts::id`], for each block of the result: its source block times 32, plus its map.
    sources: Vec<Vec<[u32; 2]>>,
}

impl Shifts {
    /// The id of every move that keeps the order.
    pub const NONE: usize = 0;

    pub fn new(tiles: usize, reach: usize) -> Self {
        let mut maps = [LaneMap::default(); 32];
        for (id, map) in maps.iter_mut().enumerate().take(LANE_TILES * LANE_TILES) {
            *map = LaneMap::new((id / LANE_TILES) as u8, (id % LANE_TILES) as u8);
        }
        let sources = |id: usize| {
            let (from, to) = (id / tiles, id % tiles);
            if (1..=reach).contains(&from.abs_diff(to)) {
                block_sources(tiles, from as u8, to as u8)
            } else {
                vec![]
            }
        };
        Self { tiles, maps, sources: (0..tiles * tiles).map(sources).collect() }
    }

    /// Names the shift of the tile at reading position `from` to position `to`.
    pub fn id(&self, from: usize, to: usize) -> usize {
        if from == to { Self::NONE } else { from * self.tiles + to }
    }

    /// Adds to `into` the orders that a shift makes of those in `orders`.
    #[inline(always)]
    pub fn add_shifted<S: Simd>(&self, simd: S, id: usize, orders: &[Pair], into: &mut [Pair]) {
        if id == Self::NONE {
            for (into, orders) in into.iter_mut().zip(orders) {
                store(load(simd, into) | load(simd, orders), into);
            }
            return;
        }
        let blocks = orders.as_flattened();
        for (into, &[a, b]) in into.iter_mut().zip(&self.sources[id]) {
            let (map_a, map_b) = (&self.maps[a as usize % 32], &self.maps[b as usize % 32]);
            let bytes = join(simd, &blocks[a as usize / 32], &blocks[b as usize / 32]);
            let mut bits: u64x4<S> =
                bytes.swizzle_dyn_within_blocks(join(simd, &map_a.source, &map_b.source)).bitcast();
            for stage in 0..3 {
                let swaps: u64x4<S> =
                    join(simd, &map_a.swaps[stage], &map_b.swaps[stage]).bitcast();
                let differing = (bits ^ bits >> (1u32 << stage)) & swaps;
                bits = bits ^ differing ^ differing << (1u32 << stage);
            }
            store(load(simd, into) | bits.bitcast::<u8x32<S>>(), into);
        }
    }
}

fn block_sources(tiles: usize, from: u8, to: u8) -> Vec<[u32; 2]> {
    // A small pattern uses only the first lanes, as if the missing tiles were read last.
    let padded = tiles.max(LANE_TILES);
    // A spare block, which stays empty, is its own source.
    let mut sources = vec![[0, 32]; pairs(tiles)];
    for block in 0..FACTORIAL[padded] / LANES {
        let mut places = orders::unrank(block * LANES, padded);
        let mover = places[..LANE_TILES].iter().position(|&place| place == from);
        orders::shift(&mut places[..padded], from, to);
        let map = mover.map_or(0, |tile| {
            tile * LANE_TILES + places[..LANE_TILES].iter().filter(|&&place| place < to).count()
        });
        sources.as_flattened_mut()[orders::rank(&places, padded).1 / LANES] =
            (block * 32 + map) as u32;
    }
    sources
}

#[inline(always)]
pub fn join<S: Simd>(simd: S, low: &Block, high: &Block) -> u8x32<S> {
    u8x16::from_slice(simd, low).combine(u8x16::from_slice(simd, high))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, pair: &Pair) -> u8x32<S> {
    u8x32::from_slice(simd, pair.as_flattened())
}

#[inline(always)]
pub fn store<S: Simd>(vector: u8x32<S>, pair: &mut Pair) {
    vector.store_slice(pair.as_flattened_mut());
}
