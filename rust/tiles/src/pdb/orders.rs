//! Numbers the orders in which a pattern's tiles can be read.
//!
//! An order's rank is the sum of `t!` over the pairs in which tile `t` is read before a smaller
//! tile. So a tile that passes another changes the rank by an amount that depends on those two alone.

use fearless_simd::{Level, dispatch, i8x16, prelude::*, u8x16};

use super::MAX_TILES;

pub const FACTORIAL: [usize; MAX_TILES + 1] =
    [1, 1, 2, 6, 24, 120, 720, 5040, 40_320, 362_880, 3_628_800];

/// The place of each tile, and room to fill a vector. Only the order of the places matters.
pub type Places = [u8; 16];

/// The reading position of each of the first `tiles` tiles, and the rank of their order.
#[inline(always)]
pub fn rank(places: &Places, tiles: usize) -> (Places, usize) {
    // The instructions that every processor has are enough, and need no choice at run time.
    let [positions, smaller_after]: [Places; 2] = dispatch!(Level::baseline(), simd => {
        let (all, numbers) = (u8x16::from_slice(simd, places), i8x16::from_fn(simd, |it| it as i8));
        let [mut positions, mut smaller_after] = [i8x16::splat(simd, 0); 2];
        for (other, &place) in (0..).zip(&places[..tiles]) {
            let all: i8x16<_> = all.bitcast();
            positions -= all.simd_gt(place as i8).to_vector();
            smaller_after -= (all.simd_lt(place as i8) & numbers.simd_gt(other)).to_vector();
        }
        [positions.bitcast::<u8x16<_>>().into(), smaller_after.bitcast::<u8x16<_>>().into()]
    });
    let terms = FACTORIAL.iter().zip(&smaller_after[..tiles]);
    (positions, terms.map(|(size, &count)| size * usize::from(count)).sum())
}

/// The reading position of each of `tiles` tiles.
pub fn unrank(mut rank: usize, tiles: usize) -> Places {
    let mut places = Places::default();
    for tile in 1..tiles {
        let place = (tile - rank % (tile + 1)) as u8;
        rank /= tile + 1;
        places[..tile].iter_mut().for_each(|other| *other += u8::from(*other >= place));
        places[tile] = place;
    }
    places
}

/// Takes the tile at reading position `from` out, and puts it back at position `to`.
pub fn shift(places: &mut [u8], from: u8, to: u8) {
    for place in places {
        let closed_up = *place - u8::from(*place > from);
        *place = if *place == from { to } else { closed_up + u8::from(closed_up >= to) };
    }
}
