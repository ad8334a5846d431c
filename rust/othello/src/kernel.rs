//! The instructions that a piece of work runs on, chosen once before it starts.
//!
//! Vectors serve in two ways. Where there are several positions, each gets a lane. Where there is
//! only one, [`Kernel::flips`] and [`Kernel::moves`] give a lane to each of its four lines
//! (`rays`), or on a wide board to each row (`wide`).

use std::marker::PhantomData;

use fearless_simd::{Fallback, Level, prelude::*};

use crate::bits::Bits;
use crate::lanes::{Lanes, Vector};
use crate::position::Position;
use crate::{rays, wide};

/// A set of vector instructions that this processor has, or none.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(pub(crate) Option<Level>);

impl Instructions {
    pub fn best() -> Self {
        Self(Some(Level::new()))
    }

    /// The portable code, and then every set.
    pub fn all() -> impl Iterator<Item = Self> {
        [None].into_iter().chain(mossa_core::simd::levels().into_iter().map(Some)).map(Self)
    }
}

pub trait Kernel: Copy + Send + Sync {
    type Bits: Bits;
    type Lanes: Lanes<Set = Self::Bits>;
    type Simd: Simd;

    fn simd(self) -> Self::Simd;

    fn splat(self, squares: Self::Bits) -> Self::Lanes;

    #[inline(always)]
    fn splat_position(self, position: Position<Self::Bits>) -> Position<Self::Lanes> {
        Position { mover: self.splat(position.mover), opponent: self.splat(position.opponent) }
    }

    /// The first of `sets`, one in each lane.
    fn load(self, sets: &[Self::Bits]) -> Self::Lanes;

    #[inline(always)]
    fn load_position(
        self,
        movers: &[Self::Bits],
        opponents: &[Self::Bits],
    ) -> Position<Self::Lanes> {
        Position { mover: self.load(movers), opponent: self.load(opponents) }
    }

    /// Takes the lowest of `squares`, one for each lane, for as long as they last.
    fn deal(self, squares: &mut Self::Bits) -> Self::Lanes;

    /// Runs `work`, which must be inlined along with all it calls, with this kernel's instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    #[inline(always)]
    fn flips(self, position: Position<Self::Bits>, square: u32) -> Self::Bits {
        Bits::flips(position, square)
    }

    #[inline(always)]
    fn moves(self, position: Position<Self::Bits>, all: Self::Bits) -> Self::Bits {
        position.moves(all)
    }

    /// The children of `parent` by the moves `placed`, and their legal moves.
    #[inline(always)]
    fn expand(
        self,
        parent: Position<Self::Lanes>,
        placed: Self::Lanes,
        all: Self::Bits,
    ) -> (Position<Self::Lanes>, Self::Lanes) {
        let child = parent.play(placed);
        (child, child.moves(all))
    }

    /// The least of the first keys, as [`Lanes::store_keys`] leaves them, once `floor` is taken
    /// from each with wrapping.
    #[inline(always)]
    fn least(self, keys: &[u64], floor: u32) -> u32 {
        (keys[0] as u32).wrapping_sub(floor)
    }

    /// Only that one of `squares` which has `index` others below it, if there is one.
    #[inline(always)]
    fn nth(self, mut squares: Self::Bits, index: u32) -> Self::Bits {
        for _ in 0..index {
            squares = squares.without_first();
        }
        squares.take_first()
    }
}

/// Evaluates `$body` with the best `$kernel` that `$instructions` has for boards of `$size`.
macro_rules! with_kernel {
    ($size:expr, $instructions:expr, $kernel:ident => $body:expr) => {
        match $instructions.0 {
            #[cfg(target_arch = "x86_64")]
            Some(level)
                if !$size.is_narrow()
                    && let Some(simd) = level.as_avx2() =>
            {
                let $kernel = $crate::kernel::Single::<$crate::wide::Wide, _>::new(simd);
                $body
            }
            _ if !$size.is_narrow() => {
                let $kernel = $crate::kernel::Single::<$crate::wide::Wide, _>::portable();
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Some(fearless_simd::Level::Avx512($kernel)) => $body,
            #[cfg(target_arch = "x86_64")]
            Some(fearless_simd::Level::Avx2($kernel)) => $body,
            #[cfg(target_arch = "aarch64")]
            Some(fearless_simd::Level::Neon($kernel)) => $body,
            _ => {
                let $kernel = $crate::kernel::Single::<u64, _>::portable();
                $body
            }
        }
    };
}
pub(crate) use with_kernel;

/// One position at a time: the portable code, and that for wide boards.
#[derive(Clone, Copy)]
pub struct Single<B, S>(S, PhantomData<B>);

impl<B> Single<B, Fallback> {
    pub fn portable() -> Self {
        Self::new(Fallback::new())
    }
}

impl<B, S> Single<B, S> {
    pub fn new(simd: S) -> Self {
        Self(simd, PhantomData)
    }
}

impl<B: Bits, S: Simd> Kernel for Single<B, S> {
    type Bits = B;
    type Lanes = B;
    type Simd = S;

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn moves(self, position: Position<B>, all: B) -> B {
        if B::WORDS == 1 || self.0.level().is_fallback() {
            return position.moves(all);
        }
        let (mover, opponent) = (position.mover.words(), position.opponent.words());
        let ends = wide::vector_moves(self.0, mover, opponent, all.words());
        B::from_words(ends) & position.empty(all)
    }

    #[inline(always)]
    fn expand(self, parent: Position<B>, placed: B, all: B) -> (Position<B>, B) {
        let child = parent.after(placed, self.flips(parent, placed.first()));
        (child, self.moves(child, all))
    }

    #[inline(always)]
    fn splat(self, squares: B) -> B {
        squares
    }

    #[inline(always)]
    fn load(self, sets: &[B]) -> B {
        sets[0]
    }

    #[inline(always)]
    fn deal(self, squares: &mut B) -> B {
        squares.take_first()
    }

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.vectorize(work)
    }
}

#[inline(always)]
fn deal_one_by_one<S: Simd>(simd: S, squares: &mut u64) -> S::u64s {
    S::u64s::from_fn(
        simd,
        #[inline(always)]
        |_| squares.take_first(),
    )
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn deal_at_once(
        simd: Avx512,
        squares: &mut u64,
    ) -> fearless_simd::u64x8<fearless_simd::Avx512> {
        use std::arch::x86_64::*;
        let indices = fearless_simd::u8x64::from_fn(simd, |index| index as u8);
        // An index of 64 shifts the bit out, which leaves the spare lanes empty.
        let chosen = _mm512_mask_compress_epi8(_mm512_set1_epi8(64), *squares, indices.into());
        *squares = _pdep_u64(!0xFF, *squares);
        let chosen = _mm512_cvtepu8_epi64(_mm512_castsi512_si128(chosen));
        _mm512_sllv_epi64(_mm512_set1_epi64(1), chosen).simd_into(simd)
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn nth_by_deposit(simd: Avx2, squares: u64, index: u32) -> u64 {
        std::arch::x86_64::_pdep_u64(1 << index, squares)
    }
);

macro_rules! vector_kernel {
    ($architecture:literal, $token:ident, $deal:ident, $smear:ident $(, $nth:ident)?) => {
        #[cfg(target_arch = $architecture)]
        impl Kernel for fearless_simd::$token {
            type Bits = u64;
            type Lanes = Vector<Self>;
            type Simd = Self;

            #[inline(always)]
            fn simd(self) -> Self {
                self
            }

            #[inline(always)]
            fn moves(self, position: Position<u64>, all: u64) -> u64 {
                rays::vector_moves(self, position) & position.empty(all)
            }

            #[inline(always)]
            fn splat(self, squares: u64) -> Vector<Self> {
                Vector(squares.simd_into(self))
            }

            $(#[inline(always)]
            fn nth(self, squares: u64, index: u32) -> u64 {
                $nth(self.level().as_avx2().unwrap(), squares, index)
            })?

            #[inline(always)]
            fn least(self, keys: &[u64], floor: u32) -> u32 {
                (self.load(keys).0.bitcast::<<Self as Simd>::u32s>() - floor).reduce_min()
            }

            #[inline(always)]
            fn load(self, sets: &[u64]) -> Vector<Self> {
                Vector(SimdBase::from_slice(self, &sets[..Self::Lanes::LEN]))
            }

            #[inline(always)]
            fn deal(self, squares: &mut u64) -> Vector<Self> {
                Vector($deal(self, squares))
            }

            #[inline(always)]
            fn run<T>(self, work: impl FnOnce() -> T) -> T {
                self.vectorize(work)
            }

            #[inline(always)]
            fn flips(self, position: Position<u64>, square: u32) -> u64 {
                rays::vector_flips(
                    self,
                    position,
                    square,
                    #[inline(always)]
                    |bits| rays::$smear(self, bits),
                )
            }
        }
    };
}
vector_kernel!("x86_64", Avx512, deal_at_once, smear_by_count, nth_by_deposit);
vector_kernel!("x86_64", Avx2, deal_one_by_one, smear_by_shifts, nth_by_deposit);
vector_kernel!("aarch64", Neon, deal_one_by_one, smear_by_shifts);
