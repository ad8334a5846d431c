//! The instructions that a piece of work runs on, chosen once before it starts.
//!
//! Vectors serve in two ways. Where there are several positions, each gets a lane. Where there is
//! only one, [`Kernel::flips`] and [`Kernel::moves`] give each of the four lines a lane.

use std::marker::PhantomData;

use fearless_simd::{Fallback, Level, prelude::*, u64x4};

use crate::bits::Bits;
use crate::lanes::{Lanes, Vector};
use crate::position::Position;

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
        position.flips(Bits::bit(square))
    }

    #[inline(always)]
    fn moves(self, position: Position<Self::Bits>, all: Self::Bits) -> Self::Bits {
        position.moves(all)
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
            _ if !$size.is_narrow() => {
                let $kernel = $crate::kernel::Portable::<$crate::bits::Wide>(Default::default());
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Some(fearless_simd::Level::Avx512($kernel)) => $body,
            #[cfg(target_arch = "x86_64")]
            Some(fearless_simd::Level::Avx2($kernel)) => $body,
            #[cfg(target_arch = "aarch64")]
            Some(fearless_simd::Level::Neon($kernel)) => $body,
            _ => {
                let $kernel = $crate::kernel::Portable::<u64>(Default::default());
                $body
            }
        }
    };
}
pub(crate) use with_kernel;

#[derive(Clone, Copy)]
pub struct Portable<B>(pub PhantomData<B>);

impl<B: Bits> Kernel for Portable<B> {
    type Bits = B;
    type Lanes = B;
    type Simd = Fallback;

    #[inline(always)]
    fn simd(self) -> Fallback {
        Fallback::new()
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
        work()
    }
}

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
fn vector_flips<S: Simd>(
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
fn vector_moves<S: Simd>(simd: S, position: Position<u64>) -> u64 {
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
fn smear_by_shifts<S: Simd>(simd: S, mut bits: u64x4<S>) -> u64x4<S> {
    bits |= bits >> u64x4::simd_from(simd, [1, 7, 8, 9]);
    bits |= bits >> u64x4::simd_from(simd, [2, 14, 16, 18]);
    bits | bits >> u64x4::simd_from(simd, [4, 28, 32, 36])
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn smear_by_count(
        simd: Avx512,
        bits: u64x4<fearless_simd::Avx512>,
    ) -> u64x4<fearless_simd::Avx512> {
        use std::arch::x86_64::*;
        _mm256_srlv_epi64(_mm256_set1_epi64x(-1), _mm256_lzcnt_epi64(bits.into())).simd_into(simd)
    }
);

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
                vector_moves(self, position) & position.empty(all)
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
                vector_flips(
                    self,
                    position,
                    square,
                    #[inline(always)]
                    |bits| $smear(self, bits),
                )
            }
        }
    };
}
vector_kernel!("x86_64", Avx512, deal_at_once, smear_by_count, nth_by_deposit);
vector_kernel!("x86_64", Avx2, deal_one_by_one, smear_by_shifts, nth_by_deposit);
vector_kernel!("aarch64", Neon, deal_one_by_one, smear_by_shifts);
