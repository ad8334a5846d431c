//! From rows of the pattern tables to a score, in whole numbers, so that every processor agrees.
//!
//! Each view adds up its rows and drops what is negative. The four results are added, and the
//! *head* for the number of empty squares turns that sum into a score through one hidden layer.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i16x16, i32x8, prelude::*, u16x16};

use super::DISC;
use super::patterns::{Patterns, TABLES, VIEWS};

/// The numbers in a row.
pub const WIDTH: usize = 32;
pub const HIDDEN: usize = 16;
/// What 1 is in a row or a sum of rows, and in a factor of a head, as powers of two.
pub const SUM_BITS: u32 = 7;
pub const FACTOR_BITS: u32 = 10;
/// The discs that an output of 1 stands for.
pub const OUTPUT_DISCS: i32 = 16;

/// Word `k` holds number `k` in its low byte and number `16 + k` in its high one, each plus 128.
pub type Row = [u16; WIDTH / 2];
/// So many rows that any `u16` finds one, with no check.
pub type Window = [Row; 1 << 16];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Head {
    /// Added to each view. It also takes away the 128 in every row.
    pub bias: [[i16; 16]; 2],
    /// From the sum straight to the output.
    pub direct: [[i16; 16]; 2],
    /// From each pair of numbers in the sum to each eight hidden units.
    pub hidden: [[[i16; 16]; HIDDEN / 8]; WIDTH / 2],
    pub hidden_bias: [[i32; 8]; HIDDEN / 8],
    pub output: [[i32; 8]; HIDDEN / 8],
    /// These add up to the output's bias.
    pub output_bias: [i32; 8],
}

#[derive(Clone, Copy)]
pub struct Network<'a> {
    pub patterns: &'a Patterns,
    pub tables: [&'a Window; TABLES],
    /// One for each number of empty squares.
    pub heads: &'a [Head],
}

impl Network<'_> {
    /// The mover's score, in units of [`DISC`].
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, rows: &[[u16; VIEWS]; TABLES], empties: i32) -> i32 {
        let head = &self.heads[empties as usize];
        // Numbers come out of memory faster than out of a vector, here and below.
        let rows = black_box(rows);
        // Adding whole words and their high bytes apart is quicker than widening every byte.
        let zero = u16x16::splat(simd, 0);
        let mut views = [(zero, zero); VIEWS];
        for (table, rows) in self.tables.iter().zip(rows) {
            for ((words, highs), &row) in views.iter_mut().zip(rows) {
                let row = u16x16::simd_from(simd, table[usize::from(row)]);
                *words += row;
                *highs += row >> 8;
            }
        }
        let mut sum = [i16x16::splat(simd, 0); 2];
        for (words, highs) in views {
            for (half, numbers) in [words - (highs << 8), highs].into_iter().enumerate() {
                let biased =
                    numbers.bitcast::<i16x16<S>>() + i16x16::simd_from(simd, head.bias[half]);
                sum[half] += biased.max(0);
            }
        }

        let mut output = i32x8::simd_from(simd, head.output_bias);
        let mut pairs = [0; WIDTH / 2];
        for (half, sum) in sum.into_iter().enumerate() {
            output += sum.pairwise_dot_product(head.direct[half]);
            sum.bitcast::<i32x8<S>>().store_slice(&mut pairs[8 * half..][..8]);
        }
        let mut units = head.hidden_bias.map(
            #[inline(always)]
            |bias| i32x8::simd_from(simd, bias),
        );
        for (&pair, factors) in black_box(&pairs).iter().zip(&head.hidden) {
            let pair = i32x8::splat(simd, pair).bitcast::<i16x16<S>>();
            for (units, &factors) in units.iter_mut().zip(factors) {
                *units += pair.pairwise_dot_product(factors);
            }
        }
        for (units, factors) in units.into_iter().zip(head.output) {
            output += (units >> FACTOR_BITS).max(0) * i32x8::simd_from(simd, factors);
        }
        output.reduce_sum() / ((1 << (SUM_BITS + FACTOR_BITS)) / (OUTPUT_DISCS * DISC))
    }
}
