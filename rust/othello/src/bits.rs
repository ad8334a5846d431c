//! Sets of squares. A board lies in the top left corner of an 8×8 or a 16×16 grid of bits.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::lanes::Lanes;
use crate::position::Position;

/// 256 bits, the lowest word first.
pub type Words = [u64; 4];

pub trait Bits: Lanes<Set = Self, Numbers = i32> + Debug + Eq + Send + Sync {
    /// The bits in a row of the grid.
    const STRIDE: u32;
    const WORDS: usize;
    const NONE: Self;
    const FIRST_COLUMN: Self;
    const LAST_COLUMN: Self;

    fn from_words(words: Words) -> Self;
    fn words(self) -> Words;
    fn bit(index: u32) -> Self;
    /// The squares at the top left of the grid.
    fn rectangle(width: u32, height: u32) -> Self;
    fn count(self) -> i32;
    /// The index of the lowest bit of a set that is not empty.
    fn first(self) -> u32;
    fn without_first(self) -> Self;
    /// Turns the grid by half a circle.
    fn reverse_bits(self) -> Self;
    fn reverse_rows(self) -> Self;
    fn transpose(self) -> Self;
    /// How many discs the side with these flips by taking `square`, the only one that is empty.
    fn last_flips(self, square: u32) -> i32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn indices(self) -> Indices<Self> {
        Indices(self)
    }

    /// Removes the lowest bit and returns it as a set, which is empty if this one was.
    #[inline(always)]
    fn take_first(&mut self) -> Self {
        let before = std::mem::replace(self, self.without_first());
        before ^ *self
    }
}

pub struct Indices<B>(B);

impl<B: Bits> Iterator for Indices<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.0.any() {
            return None;
        }
        let index = self.0.first();
        self.0 = self.0.without_first();
        Some(index)
    }
}

impl Bits for u64 {
    const STRIDE: u32 = 8;
    const WORDS: usize = 1;
    const NONE: Self = 0;
    const FIRST_COLUMN: Self = 0x0101_0101_0101_0101;
    const LAST_COLUMN: Self = Self::FIRST_COLUMN << 7;

    #[inline(always)]
    fn from_words(words: Words) -> Self {
        words[0]
    }

    #[inline(always)]
    fn words(self) -> Words {
        [self, 0, 0, 0]
    }

    #[inline(always)]
    fn bit(index: u32) -> Self {
        1 << index
    }

    #[inline(always)]
    fn rectangle(width: u32, height: u32) -> Self {
        (Self::FIRST_COLUMN * ((1 << width) - 1)) >> (64 - 8 * height)
    }

    #[inline(always)]
    fn count(self) -> i32 {
        self.count_ones() as i32
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.wrapping_sub(1)
    }

    #[inline(always)]
    fn last_flips(self, square: u32) -> i32 {
        crate::last_flips::count(self, square)
    }

    fn reverse_bits(self) -> Self {
        u64::reverse_bits(self)
    }

    fn reverse_rows(self) -> Self {
        self.swap_bytes()
    }

    fn transpose(self) -> Self {
        // Exchanges the off-diagonal quarters of every 2×2, then 4×4, then 8×8 block.
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)].iter().fold(
            self,
            |bits, &(distance, quarter)| {
                let differing = (bits ^ (bits >> distance)) & quarter;
                bits ^ differing ^ (differing << distance)
            },
        )
    }
}

/// The 16×16 grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide(Words);

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wide {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Wide {
    type Output = Self;

    #[inline]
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
    const FIRST_COLUMN: Self = Self([0x0001_0001_0001_0001; 4]);
    const LAST_COLUMN: Self = Self([0x8000_8000_8000_8000; 4]);

    fn from_words(words: Words) -> Self {
        Self(words)
    }

    fn words(self) -> Words {
        self.0
    }

    fn bit(index: u32) -> Self {
        Self(std::array::from_fn(|word| u64::from(index as usize / 64 == word) << (index % 64)))
    }

    fn rectangle(width: u32, height: u32) -> Self {
        Self(Self::FIRST_COLUMN.0.map(|word| word * ((1 << width) - 1))) >> (256 - 16 * height)
    }

    fn count(self) -> i32 {
        self.0.iter().map(|word| word.count()).sum()
    }

    fn first(self) -> u32 {
        let word = self.0.iter().position(|&word| word != 0).unwrap_or(3);
        64 * word as u32 + self.0[word].first()
    }

    fn without_first(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word = word.without_first();
        }
        self
    }

    fn last_flips(self, square: u32) -> i32 {
        // A run that goes beyond the board meets none of these discs, and so does not count.
        Position { mover: self, opponent: !self }.flips(Self::bit(square)).count()
    }

    fn reverse_bits(self) -> Self {
        Self(std::array::from_fn(|word| self.0[3 - word].reverse_bits()))
    }

    fn reverse_rows(self) -> Self {
        self.indices().fold(Self::NONE, |bits, index| bits | Self::bit(index ^ 0xF0))
    }

    fn transpose(self) -> Self {
        self.indices()
            .fold(Self::NONE, |bits, index| bits | Self::bit(index % 16 * 16 + index / 16))
    }
}

/// Evaluates `$body` with `$B` as the narrowest [`Bits`] that holds a board of `$size`.
macro_rules! with_bits {
    ($size:expr, $B:ident => $body:expr) => {
        if $size.is_narrow() {
            type $B = u64;
            $body
        } else {
            type $B = $crate::bits::Wide;
            $body
        }
    };
}
pub(crate) use with_bits;
