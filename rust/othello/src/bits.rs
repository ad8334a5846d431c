//! Sets of squares. A board lies in the top left corner of an 8×8 or a 16×16 grid of bits.

use std::fmt::Debug;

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

    /// The discs that a move on the empty `square` flips.
    #[inline(always)]
    fn flips(position: Position<Self>, square: u32) -> Self {
        position.flips(Self::bit(square))
    }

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

/// Evaluates `$body` with `$B` as the narrowest [`Bits`] that holds a board of `$size`.
macro_rules! with_bits {
    ($size:expr, $B:ident => $body:expr) => {
        if $size.is_narrow() {
            type $B = u64;
            $body
        } else {
            type $B = $crate::wide::Wide;
            $body
        }
    };
}
pub(crate) use with_bits;
