//! Sets of squares, one bit each, in as few words as the level needs.

use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub, SubAssign};

/// An index into a [`crate::board::Board`], row by row.
pub type Square = u16;

/// Sets of up to this many words are only ever shifted by less than a word, and their loops are
/// unrolled in place.
pub const NARROW_WORDS: usize = 16;

#[derive(Clone, Copy, Debug, Eq)]
pub struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    pub fn of(square: Square) -> Self {
        Self::EMPTY.with(square)
    }

    #[inline(always)]
    pub fn has(&self, square: Square) -> bool {
        // With two words every square is in range, and the remainder lets the compiler see it.
        let word = usize::from(square / 64);
        self.0[if N == 2 { word % N } else { word }] >> (square % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, square: Square) {
        if N <= 2 {
            // Indexing would force a set this small out of its registers.
            let bit = 1u128 << (square % 128);
            *self |= Self(from_fn(|word| (bit >> (64 * word)) as u64));
        } else {
            self.0[usize::from(square / 64)] |= 1 << (square % 64);
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, square: Square) {
        if N <= NARROW_WORDS {
            *self -= Self::of(square);
        } else {
            self.0[usize::from(square / 64)] &= !(1 << (square % 64));
        }
    }

    #[inline(always)]
    pub fn with(mut self, square: Square) -> Self {
        self.insert(square);
        self
    }

    #[inline(always)]
    pub fn without(mut self, square: Square) -> Self {
        self.remove(square);
        self
    }

    #[inline(always)]
    pub fn moved(mut self, from: Square, to: Square) -> Self {
        self.remove(from);
        self.insert(to);
        self
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        !self.any(self, |word, _| word)
    }

    /// Whether `join` leaves a bit in any pair of words.
    #[inline(always)]
    fn any(&self, other: &Self, join: impl Fn(u64, u64) -> u64) -> bool {
        if const { N > NARROW_WORDS } {
            return wide::any(&self.0, &other.0, join);
        }
        (0..N).fold(0, |any, index| any | join(self.0[index], other.0[index])) != 0
    }

    #[inline(always)]
    pub fn within(&self, other: &Self) -> bool {
        !self.any(other, |own, other| own & !other)
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        self.any(other, u64::bitand)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn first(&self) -> Option<Square> {
        self.into_iter().next()
    }

    /// Adds `offset` to every square.
    #[inline(always)]
    pub fn shifted(&self, offset: isize) -> Self {
        if const { N > NARROW_WORDS } {
            return Self(wide::shifted(&self.0, offset));
        }
        let bits = offset.unsigned_abs() % 64;
        let word = |index: usize| u128::from(self.0.get(index).copied().unwrap_or(0));
        let pair = |low: usize| word(low.wrapping_add(1)) << 64 | word(low);
        // A plain loop, since `from_fn` is not inlined for larger sets.
        let mut shifted = Self::EMPTY;
        for (index, word) in shifted.0.iter_mut().enumerate() {
            *word = match offset > 0 {
                true => (pair(index.wrapping_sub(1)) << bits >> 64) as u64,
                false => (pair(index) >> bits) as u64,
            };
        }
        shifted
    }

    /// Spreads each square to the right through `open`, which holds them all, as a carry runs
    /// through a sum. It stops at the end of a word.
    #[inline(always)]
    pub fn run_right(&self, open: &Self) -> Self {
        Self(from_fn(|i| (open.0[i].wrapping_add(self.0[i]) ^ open.0[i]) & open.0[i] | self.0[i]))
    }

    #[inline(always)]
    pub fn hash(&self, seed: u64) -> u64 {
        self.0.iter().fold(seed, |hash, word| {
            let product = u128::from(hash.rotate_left(23) ^ word) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        })
    }
}

/// Unrolled at each use, these would be much of the crate's code.
mod wide {
    #[inline(never)]
    pub fn any<const N: usize>(
        one: &[u64; N],
        other: &[u64; N],
        join: impl Fn(u64, u64) -> u64,
    ) -> bool {
        (0..N).fold(0, |any, index| any | join(one[index], other[index])) != 0
    }

    #[inline(never)]
    pub fn zip<const N: usize>(
        one: &[u64; N],
        other: &[u64; N],
        join: impl Fn(u64, u64) -> u64,
    ) -> [u64; N] {
        std::array::from_fn(|index| join(one[index], other[index]))
    }

    #[inline(never)]
    pub fn shifted<const N: usize>(words: &[u64; N], offset: isize) -> [u64; N] {
        let (skipped, bits) = (offset.unsigned_abs() / 64, offset.unsigned_abs() % 64);
        let mut shifted = [0; N];
        // Carries shift in two steps, since one of 64 bits is not allowed.
        if offset > 0 {
            shifted[skipped] = words[0] << bits;
            for ((word, low), high) in shifted[skipped + 1..].iter_mut().zip(words).zip(&words[1..])
            {
                *word = high << bits | low >> 1 >> (63 - bits);
            }
        } else {
            shifted[N - 1 - skipped] = words[N - 1] >> bits;
            let pairs = words[skipped..].iter().zip(&words[skipped + 1..]);
            for (word, (low, high)) in shifted.iter_mut().zip(pairs) {
                *word = low >> bits | high << 1 << (63 - bits);
            }
        }
        shifted
    }
}

impl<const N: usize> PartialEq for Bits<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        !self.any(other, u64::bitxor)
    }
}

macro_rules! operator {
    ($name:ident $method:ident $(, $assign:ident $assign_method:ident)?: $words:expr) => {
        impl<const N: usize> $name for Bits<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                if const { N > NARROW_WORDS } {
                    return Self(wide::zip(&self.0, &other.0, $words));
                }
                Self(from_fn(|index| $words(self.0[index], other.0[index])))
            }
        }
        $(impl<const N: usize> $assign for Bits<N> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign: u64::bitand);
operator!(BitOr bitor, BitOrAssign bitor_assign: u64::bitor);
operator!(BitXor bitxor: u64::bitxor);
operator!(Sub sub, SubAssign sub_assign: |kept: u64, gone: u64| kept & !gone);

impl<const N: usize> FromIterator<Square> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut set = Self::EMPTY;
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}

pub struct Squares<const N: usize> {
    words: [u64; N],
    index: usize,
}

impl<const N: usize> Iterator for Squares<N> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if N == 2 {
            let both = u128::from(self.words[N - 1]) << 64 | u128::from(self.words[0]);
            let rest = both & both.wrapping_sub(1);
            self.words = from_fn(|word| (rest >> (64 * word)) as u64);
            return (both != 0).then(|| both.trailing_zeros() as Square);
        }
        loop {
            let word = self.words.get_mut(self.index)?;
            if *word != 0 {
                let bit = word.trailing_zeros() as Square;
                *word &= *word - 1;
                return Some(self.index as Square * 64 + bit);
            }
            self.index += 1;
        }
    }
}

impl<const N: usize> IntoIterator for Bits<N> {
    type Item = Square;
    type IntoIter = Squares<N>;

    #[inline(always)]
    fn into_iter(self) -> Squares<N> {
        Squares { words: self.0, index: 0 }
    }
}
