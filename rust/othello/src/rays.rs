//! The moves and flips of one position on an 8×8 grid, with a vector's lane for each of four lines.

use fearless_simd::{prelude::*, u64x4};

use crate::bits::Bits;
use crate::position::Position;

/// The four rays from a square toward higher bits, and the four toward lower ones.
#[repr(align(64))]
struct Rays {
    up: [u64; 4],
    down: [u64; 4],
}

pub const fn rays_from(square: i32, sign: i32) -> [u64; 4] {
    let mut rays = [0; 4];
    let mut line = 0;
    while line < 4 {
        let (right, down) = [(1, 0), (-1, 1), (0, 1), (1, 1)][line];
        let (mut column, mut row) = (square % 8 + sign * right, square / 8 + sign * down);
        while 0 <= column && column < 8 && 0 <= row && row < 8 {
            rays[line] |= 1 << (8 * row + column);
            (column, row) = (column + sign * right, row + sign * down);
        }
        line += 1;
    }
    rays
}

static RAYS: [Rays; 64] = {
    let mut rays = [const { Rays { up: [0; 4], down: [0; 4] } }; 64];
    let mut square = 0;
    while square < 64 {
        rays[square as usize] = Rays { up: rays_from(square, 1), down: rays_from(square, -1) };
        square += 1;
    }
    rays
};

/// The flips along rays toward higher bits. Subtracting 1 finds the first square of a ray that is
/// not the opponent's; those before it flip if it is the mover's.
#[inline(always)]
fn flips_up<S: Simd>(mover: u64x4<S>, opponent: u64x4<S>, rays: u64x4<S>) -> u64x4<S> {
    let stops = rays & !opponent;
    let up_to_stop = (stops ^ (stops - 1)) & rays;
    let run = up_to_stop & !mover;
    run.simd_eq(up_to_stop).select(u64x4::splat(mover.simd, 0), run)
}

/// The flips along rays toward lower bits, given all the squares from the last stop downward.
#[inline(always)]
fn flips_down<S: Simd>(mover: u64x4<S>, rays: u64x4<S>, from_stop: u64x4<S>) -> u64x4<S> {
    // The stop is the mover's if the mover's discs outweigh all the rest from there on.
    let closed = (rays & mover).simd_gt(rays & from_stop & !mover);
    closed.select(rays & !from_stop, u64x4::splat(mover.simd, 0))
}

#[inline(always)]
fn union<S: Simd>(lanes: u64x4<S>) -> u64 {
    let (low, high) = lanes.split();
    let pair = low | high;
    pair[0] | pair[1]
}

/// `smear` sets, in each lane, every bit of its ray that lies below one that is set.
#[inline(always)]
pub fn vector_flips<S: Simd>(
    simd: S,
    position: Position<u64>,
    square: u32,
    smear: impl Fn(u64x4<S>) -> u64x4<S>,
) -> u64 {
    let rays = &RAYS[square as usize % 64];
    let (up, down) = (u64x4::simd_from(simd, rays.up), u64x4::simd_from(simd, rays.down));
    let (mover, opponent) =
        (u64x4::splat(simd, position.mover), u64x4::splat(simd, position.opponent));
    union(flips_up(mover, opponent, up) | flips_down(mover, down, smear(down & !opponent)))
}

/// The squares just past the runs of the opponent's discs that start at one of the mover's.
#[inline(always)]
pub fn vector_moves<S: Simd>(simd: S, position: Position<u64>) -> u64 {
    const INNER: u64 = !(u64::FIRST_COLUMN | u64::LAST_COLUMN);
    let step = u64x4::simd_from(simd, [1, 7, 8, 9]);
    let discs = u64x4::simd_from(simd, [INNER, INNER, u64::MAX, INNER]) & position.opponent;
    let mover = u64x4::splat(simd, position.mover);
    let (mut up, mut down) = (discs & (mover << step), discs & (mover >> step));
    (up, down) = (up | discs & (up << step), down | discs & (down >> step));
    let (pairs, stride) = (discs & (discs << step), step + step);
    for _ in 0..2 {
        (up, down) = (up | pairs & (up << stride), down | (pairs >> step) & (down >> stride));
    }
    union(up << step | down >> step)
}

#[inline(always)]
pub fn smear_by_shifts<S: Simd>(simd: S, mut bits: u64x4<S>) -> u64x4<S> {
    bits |= bits >> u64x4::simd_from(simd, [1, 7, 8, 9]);
    bits |= bits >> u64x4::simd_from(simd, [2, 14, 16, 18]);
    bits | bits >> u64x4::simd_from(simd, [4, 28, 32, 36])
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    pub fn smear_by_count(
        simd: Avx512,
        bits: u64x4<fearless_simd::Avx512>,
    ) -> u64x4<fearless_simd::Avx512> {
        use std::arch::x86_64::*;
        _mm256_srlv_epi64(_mm256_set1_epi64x(-1), _mm256_lzcnt_epi64(bits.into())).simd_into(simd)
    }
);
