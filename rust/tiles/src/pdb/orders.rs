//! Numbers the orders in which a pattern's tiles can be read.
//!
//! An order's rank is the sum of `t!` over the pairs in which tile `t` is read before a smaller
//! tile. So a tile that passes another changes the rank by an amount that depends on those two alone.

use super::MAX_TILES;

pub const FACTORIAL: [usize; MAX_TILES + 1] =
    [1, 1, 2, 6, 24, 120, 720, 5040, 40_320, 362_880, 3_628_800];

/// The place of each tile. Only the relative order of the places matters.
pub type Places = [u8; MAX_TILES];

#[inline]
pub fn rank(places: &[u8]) -> usize {
    // All tiles at once, in a shape that compiles to a few vector instructions for each.
    let (mut all, mut smaller_after) = ([u8::MAX; 16], [0u8; 16]);
    all[..places.len()].copy_from_slice(places);
    for (smaller, &place) in places.iter().enumerate() {
        for tile in 0..16u8 {
            smaller_after[usize::from(tile)] +=
                u8::from((tile > smaller as u8) & (all[usize::from(tile)] < place));
        }
    }
    FACTORIAL.iter().zip(smaller_after).map(|(size, count)| size * usize::from(count)).sum()
}

/// The reading position of each of `tiles` tiles.
pub fn unrank(mut rank: usize, tiles: usize) -> Places {
    let mut places = [0; MAX_TILES];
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
