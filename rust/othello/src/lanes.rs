//! One set of squares, or a vector of them: the rules and the evaluation are written once for both.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use crate::bits::Bits;

const UPPER_HALF: u64 = u64::MAX << 32;

pub trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// What one lane holds.
    type Set: Bits;
    /// An `i32` for each lane.
    type Numbers: Copy
        + Add<Output = Self::Numbers>
        + Sub<Output = Self::Numbers>
        + Mul<i32, Output = Self::Numbers>;
    /// It divides 8.
    const LEN: usize;

    fn within(self, squares: Self::Set) -> Self;
    /// Empties the lanes in which `condition` is empty.
    fn only_if(self, condition: Self) -> Self;
    fn counts(self) -> Self::Numbers;
    fn store(self, sets: &mut [Self::Set]);
    /// Stores a key for each lane: its number plus `offset` plus its own index, or `u32::MAX` if the
    /// lane is empty. The upper half of each word is all ones.
    fn store_keys(self, numbers: Self::Numbers, offset: i32, keys: &mut [u64]);

    /// Whether this is surely empty. Only sets so large that a branch costs less than a shift say so.
    #[inline(always)]
    fn is_spent(self) -> bool {
        false
    }

    /// The squares moved one column to the right.
    #[inline(always)]
    fn east(self) -> Self {
        (self << 1).within(!Self::Set::FIRST_COLUMN)
    }

    #[inline(always)]
    fn west(self) -> Self {
        (self >> 1).within(!Self::Set::LAST_COLUMN)
    }

    #[inline(always)]
    fn north(self) -> Self {
        self >> Self::Set::STRIDE
    }

    #[inline(always)]
    fn south(self) -> Self {
        self << Self::Set::STRIDE
    }

    /// The squares that share a side with one of these.
    #[inline(always)]
    fn beside(self) -> Self {
        self.east() | self.west() | self.north() | self.south()
    }
}

macro_rules! one_lane {
    ($($set:ty),*) => {$(
        impl Lanes for $set {
            type Set = Self;
            type Numbers = i32;
            const LEN: usize = 1;

            #[inline(always)]
            fn within(self, squares: Self) -> Self {
                self & squares
            }

            #[inline(always)]
            fn only_if(self, condition: Self) -> Self {
                if condition.any() { self } else { Self::NONE }
            }

            #[inline(always)]
            fn is_spent(self) -> bool {
                Self::WORDS > 1 && !self.any()
            }

            #[inline(always)]
            fn counts(self) -> i32 {
                self.count()
            }

            #[inline(always)]
            fn store(self, sets: &mut [Self]) {
                sets[0] = self;
            }

            #[inline(always)]
            fn store_keys(self, number: i32, offset: i32, keys: &mut [u64]) {
                keys[0] = if self.any() { (number + offset) as u64 | UPPER_HALF } else { u64::MAX };
            }
        }
    )*};
}
one_lane!(u64, crate::wide::Wide);

/// As many 8×8 grids as the processor's vectors hold.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd>(pub S::u64s);

macro_rules! forward {
    ($($operator:ident $method:ident ($($other:ident: $type:ty => $inner:expr)?)),*) => {$(
        impl<S: Simd> $operator$(<$type>)? for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: $type)?) -> Self {
                Self(self.0.$method($($inner)?))
            }
        }
    )*};
}
forward!(
    BitAnd bitand(other: Self => other.0),
    BitOr bitor(other: Self => other.0),
    BitXor bitxor(other: Self => other.0),
    Shl shl(distance: u32 => distance),
    Shr shr(distance: u32 => distance),
    Not not()
);

impl<S: Simd> Lanes for Vector<S> {
    type Set = u64;
    /// Only the low half of each 64 bits is used: few processors multiply whole ones quickly.
    type Numbers = S::i32s;
    const LEN: usize = S::u64s::LEN;

    #[inline(always)]
    fn within(self, squares: u64) -> Self {
        Self(self.0 & squares)
    }

    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        Self(condition.0.simd_eq(0).select(condition.0, self.0))
    }

    #[inline(always)]
    fn counts(self) -> S::i32s {
        self.0.count_ones().bitcast()
    }

    #[inline(always)]
    fn store(self, sets: &mut [u64]) {
        self.0.store_slice(&mut sets[..Self::LEN]);
    }

    #[inline(always)]
    fn store_keys(self, numbers: S::i32s, offset: i32, keys: &mut [u64]) {
        let indices = S::u64s::from_fn(self.0.token(), |lane| lane as u64 | UPPER_HALF);
        let sums = ((numbers + offset).bitcast::<S::u64s>() & !UPPER_HALF) + indices;
        self.0.simd_eq(0).select(!self.0, sums).store_slice(&mut keys[..Self::LEN]);
    }
}
