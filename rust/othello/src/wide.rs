//! The 16×16 grid, for boards over 8×8.
//!
//! A shift of four words is slow. So one move's flips come from its four lines, each gathered into
//! 16 bits, and the legal moves from a vector that has a lane for each row.

use std::array::from_fn;
use std::hint::select_unpredictable as select;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::{prelude::*, u16x16, u64x4};

use crate::bits::{Bits, Words};
use crate::position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide(Words);

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Wide {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl Wide {
    /// The 64 bits from `start` upward, with zeros beyond both ends of the grid.
    #[inline(always)]
    fn window(self, start: i32) -> u64 {
        let word = |index: i32| u128::from(*self.0.get(index as usize).unwrap_or(&0));
        ((word((start >> 6) + 1) << 64 | word(start >> 6)) >> (start & 63)) as u64
    }
}

impl Shl<u32> for Wide {
    type Output = Self;

    #[inline(always)]
    fn shl(self, distance: u32) -> Self {
        let word = |index: i32| self.window(64 * index - distance as i32);
        Self([word(0), word(1), word(2), word(3)])
    }
}

impl Shr<u32> for Wide {
    type Output = Self;

    #[inline(always)]
    fn shr(self, distance: u32) -> Self {
        let word = |index: i32| self.window(64 * index + distance as i32);
        Self([word(0), word(1), word(2), word(3)])
    }
}

impl Bits for Wide {
    const STRIDE: u32 = 16;
    const WORDS: usize = 4;
    const NONE: Self = Self([0; 4]);
    const FIRST_COLUMN: Self = Self([ROW_STARTS; 4]);
    const LAST_COLUMN: Self = Self([ROW_STARTS << 15; 4]);

    #[inline(always)]
    fn from_words(words: Words) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn words(self) -> Words {
        self.0
    }

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self(from_fn(|word| u64::from(index as usize / 64 == word) << (index % 64)))
    }

    fn rectangle(width: u32, height: u32) -> Self {
        Self(Self::FIRST_COLUMN.0.map(|word| word * ((1 << width) - 1))) >> (256 - 16 * height)
    }

    #[inline(always)]
    fn count(self) -> i32 {
        self.0.iter().map(|word| word.count()).sum()
    }

    #[inline(always)]
    fn first(self) -> u32 {
        let [a, b, c, d] = self.0.map(u128::from);
        let (low, high) = (a | b << 64, c | d << 64);
        select(low != 0, low.trailing_zeros(), 128 + high.trailing_zeros())
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        let (mut words, mut borrow) = (self.0, true);
        for word in &mut words {
            let less;
            (less, borrow) = word.overflowing_sub(borrow.into());
            *word &= less;
        }
        Self(words)
    }

    #[inline(always)]
    fn flips(position: Position<Self>, square: u32) -> Self {
        let star = Star::new(square);
        let (mover, opponent) = (star.gather(position.mover), star.gather(position.opponent));
        let places = star.places();
        let flips = |line: usize| line_flips(mover[line], !opponent[line], places[line]);
        star.scatter([flips(0), flips(1), flips(2), flips(3)])
    }

    #[inline(always)]
    fn last_flips(self, square: u32) -> i32 {
        let star = Star::new(square);
        let (discs, places) = (star.gather(self), star.places());
        let flips = |line: usize| u64::from(line_flips(discs[line], discs[line], places[line]));
        (flips(0) | flips(1) << 16 | flips(2) << 32 | flips(3) << 48).count()
    }

    fn reverse_bits(self) -> Self {
        Self(from_fn(|word| self.0[3 - word].reverse_bits()))
    }

    fn reverse_rows(self) -> Self {
        self.indices().fold(Self::NONE, |bits, index| bits | Self::bit(index ^ 0xF0))
    }

    fn transpose(self) -> Self {
        self.indices()
            .fold(Self::NONE, |bits, index| bits | Self::bit(index % 16 * 16 + index / 16))
    }
}

/// A bit at the start of each of a word's four rows.
const ROW_STARTS: u64 = 0x0001_0001_0001_0001;

/// The rising diagonals by column + row, and the falling ones by column + 15 − row.
static DIAGONALS: [[Words; 31]; 2] = {
    let (mut diagonals, mut square) = ([[[0; 4]; 31]; 2], 0);
    while square < 256 {
        let (column, row, bit) = (square % 16, square / 16, 1 << (square % 64));
        diagonals[0][column + row][square / 64] |= bit;
        diagonals[1][column + 15 - row][square / 64] |= bit;
        square += 1;
    }
    diagonals
};

/// The four lines through a square: its row, its diagonals and its column.
struct Star {
    column: u32,
    row: u32,
    diagonals: [Wide; 2],
}

impl Star {
    #[inline(always)]
    fn new(square: u32) -> Self {
        let (column, row) = (square % 16, square / 16 % 16);
        let rising = DIAGONALS[0][(column + row) as usize];
        let falling = DIAGONALS[1][(column + 15 - row) as usize];
        Self { column, row, diagonals: [Wide(rising), Wide(falling)] }
    }

    /// The square's place in each line.
    #[inline(always)]
    fn places(&self) -> [u32; 4] {
        [self.column, self.column, self.column, self.row]
    }

    #[inline(always)]
    fn gather(&self, discs: Wide) -> [u32; 4] {
        // Each product collects a line's discs in its top 16 bits.
        let diagonal = |line: Wide| {
            let [a, b, c, d] = (discs & line).0;
            (a | b | c | d).wrapping_mul(ROW_STARTS) >> 48
        };
        let down = |word: usize| (discs.0[word] >> self.column & ROW_STARTS) << (4 * word);
        let down =
            (down(0) | down(1) | down(2) | down(3)).wrapping_mul(0x0001_0002_0004_0008) >> 48;
        let across = discs.0[self.row as usize / 4] >> (self.row % 4 * 16) & 0xFFFF;
        let [rising, falling] = self.diagonals;
        [across as u32, diagonal(rising) as u32, diagonal(falling) as u32, down as u32]
    }

    /// Undoes [`Self::gather`].
    #[inline(always)]
    fn scatter(&self, [across, rising, falling, down]: [u32; 4]) -> Wide {
        let in_every_row = |line: u32| Wide([u64::from(line) * ROW_STARTS; 4]);
        let across = u64::from(across) << (self.row % 4 * 16);
        let straight = |word: u32| {
            let down = (u64::from(down >> (4 * word) & 15) * 0x2000_4000_8001) & ROW_STARTS;
            down << self.column | (across * u64::from(word == self.row / 4))
        };
        Wide([straight(0), straight(1), straight(2), straight(3)])
            | in_every_row(rising) & self.diagonals[0]
            | in_every_row(falling) & self.diagonals[1]
    }
}

/// The flips of a move at `place` in one line. `stops` are the squares that are not the opponent's.
#[inline(always)]
fn line_flips(mover: u32, stops: u32, place: u32) -> u32 {
    let placed = 1 << place;
    let above = stops & (!1 << place);
    let up = above & above.wrapping_neg() & mover;
    // With no stop below, this is the first square, which is then not the mover's.
    let down = 1 << (stops & (placed - 1) | 1).ilog2() & mover;
    up.saturating_sub(2 * placed) | select(down != 0, placed.wrapping_sub(2 * down), 0)
}

type Rows<S> = u16x16<S>;

/// The squares moved `STEPS` steps, each `right` columns and `down` rows.
#[inline(always)]
fn walk<const STEPS: usize, S: Simd>(rows: Rows<S>, (right, down): (i32, i32)) -> Rows<S> {
    let rows = match down {
        1 => rows.shift_elements_right::<STEPS>(0),
        -1 => rows.shift_elements_left::<STEPS>(0),
        _ => rows,
    };
    match right {
        1 => rows << STEPS as u32,
        -1 => rows >> STEPS as u32,
        _ => rows,
    }
}

/// The squares just past the runs of `discs` that start next to a square of `from`. Unless they can
/// be `long`, runs have at most 8 discs.
#[inline(always)]
fn ends<S: Simd>(from: Rows<S>, discs: Rows<S>, way: (i32, i32), long: bool) -> Rows<S> {
    let mut runs = discs & walk::<1, S>(from, way);
    runs |= discs & walk::<1, S>(runs, way);
    let twos = discs & walk::<1, S>(discs, way);
    runs |= twos & walk::<2, S>(runs, way);
    let fours = twos & walk::<2, S>(twos, way);
    runs |= fours & walk::<4, S>(runs, way);
    if long {
        runs |= fours & walk::<4, S>(fours, way) & walk::<8, S>(runs, way);
    }
    walk::<1, S>(runs, way)
}

/// The squares just past the runs of the opponent's discs that start at one of the mover's.
#[inline(always)]
pub fn vector_moves<S: Simd>(simd: S, mover: Words, opponent: Words, all: Words) -> Words {
    let mover: Rows<S> = u64x4::simd_from(simd, mover).bitcast();
    let opponent: Rows<S> = u64x4::simd_from(simd, opponent).bitcast();
    let long = all[0] >> 10 & 1 | all[2] >> 32 != 0;
    macro_rules! along {
        ($($way:expr),*) => { $(ends(mover, opponent, $way, long))|* };
    }
    let ends = along!((1, 0), (-1, 0), (0, 1), (1, 1), (-1, 1), (0, -1), (1, -1), (-1, -1));
    ends.bitcast::<u64x4<S>>().into()
}
