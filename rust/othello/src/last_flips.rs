//! Counting the flips of a game's last move on an 8×8 grid. Every other square is taken, so one
//! side's discs on a line say how many flip there.

use crate::bits::Bits;
use crate::rays::rays_from;

/// For each place in a line and each set of the mover's discs on it.
static FLIPS: [[u8; 256]; 8] = {
    let (mut flips, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        let (place, discs) = (index / 256, index as u32 % 256);
        let (above, below) = (discs >> (place + 1), discs & ((1 << place) - 1));
        let up = if above == 0 { 0 } else { above.trailing_zeros() };
        let down = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        flips[place][discs as usize] = (up + down) as u8;
        index += 1;
    }
    flips
};

static DIAGONALS: [[u64; 2]; 64] = {
    let (mut diagonals, mut square) = ([[0; 2]; 64], 0);
    while square < 64 {
        let (up, down) = (rays_from(square, 1), rays_from(square, -1));
        diagonals[square as usize] = [up[1] | down[1], up[3] | down[3]];
        square += 1;
    }
    diagonals
};

#[inline(always)]
pub fn count(discs: u64, square: u32) -> i32 {
    let (column, row) = (square as usize % 8, square as usize / 8 % 8);
    // Each product gathers a line's discs in its top byte.
    let down = (discs >> column & u64::FIRST_COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let [rising, falling] = DIAGONALS[square as usize % 64]
        .map(|line| (discs & line).wrapping_mul(u64::FIRST_COLUMN) >> 56);
    let across = &FLIPS[column];
    let counts = [
        across[usize::from((discs >> (8 * row)) as u8)],
        across[rising as usize],
        across[falling as usize],
        FLIPS[row][down as usize],
    ];
    counts.into_iter().map(i32::from).sum()
}
