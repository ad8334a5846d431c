//! The evaluation in floating point, where gradient descent can move it.
//!
//! It has the shape that `evaluation::network` describes. Sums run in a fixed order, so the vector
//! instructions that the compiler picks change no result.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;
use fearless_simd::Simd;
use mossa_core::Result;
use mossa_core::memory::{Buffer, prefetch};

use super::games::Sample;
use crate::evaluation::DISC;
use crate::evaluation::network::{self, FACTOR_BITS, HIDDEN, OUTPUT_DISCS, SUM_BITS, WIDTH};
use crate::evaluation::patterns::{Patterns, TABLES, VIEWS};
use crate::evaluation::spread::Spread;
use crate::kernel::{Kernel, with_kernel};
use crate::position::Position;
use crate::{Instructions, Origin, Size, Weights};

type Row = [f32; WIDTH];
/// The most that a byte of a row can hold.
const ROW_LIMIT: f32 = 127.0 / 128.0;
/// An error pulls no harder once it is this many discs.
const OUTLIER_DISCS: f32 = 8.0;
/// Steps are longer for the rows of large tables, which are met less often, and short for the heads.
const PACES: [f32; TABLES] = [1.8, 1.8, 1.8, 0.5, 0.5, 0.5, 0.5, 0.5, 0.6];
const HEAD_PACE: f32 = 0.015;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    bias: Row,
    direct: Row,
    hidden: [Row; HIDDEN],
    hidden_bias: [f32; HIDDEN],
    output: [f32; HIDDEN],
    output_bias: f32,
    padding: [f32; WIDTH - 1],
}

pub struct Model {
    size: Size,
    patterns: Patterns,
    /// The rows of all tables, and then the heads.
    pub numbers: Buffer<f32>,
    rows: usize,
}

/// A sample, as the rows that it reads.
#[derive(Clone, Copy)]
struct Input {
    rows: [[u32; VIEWS]; TABLES],
    empties: usize,
    target: f32,
}

#[inline(always)]
fn dot<const N: usize>(first: &[f32; N], second: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for (first, second) in first.as_chunks::<8>().0.iter().zip(second.as_chunks::<8>().0) {
        sums = from_fn(|lane| sums[lane] + first[lane] * second[lane]);
    }
    let halves: [f32; 4] = from_fn(|lane| sums[lane] + sums[lane + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, other: &[f32; N]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

#[inline(always)]
fn positive(number: f32) -> f32 {
    if number > 0.0 { number } else { 0.0 }
}

impl Model {
    /// Rows start at zero, so that one which training never meets says nothing. All heads start
    /// alike, so that they come to read the rows in the same way.
    pub fn new(size: Size, patterns: Patterns, seed: u64) -> Result<Self> {
        let rows = patterns.lengths.iter().sum();
        let head_numbers = (size.squares() as usize + 1) * size_of::<Head>() / size_of::<f32>();
        let numbers = Buffer::zeroed(rows * WIDTH + head_numbers)?;
        let mut model = Self { size, patterns, numbers, rows };
        let mut random = Rng::with_seed(seed);
        let mut about_zero = |reach: f32| reach * (2.0 * random.f32() - 1.0);
        let head = Head {
            bias: from_fn(|_| 0.05 + about_zero(0.05)),
            direct: from_fn(|index| [0.1, -0.1][index % 2]),
            hidden: from_fn(|_| from_fn(|_| about_zero(0.25))),
            output: from_fn(|index| [0.15, -0.15][index % 2]),
            ..Head::zeroed()
        };
        model.parts().1.fill(head);
        Ok(model)
    }

    #[inline(always)]
    fn parts(&mut self) -> (&mut [Row], &mut [Head]) {
        let (rows, heads) = self.numbers.split_at_mut(self.rows * WIDTH);
        (cast_slice_mut(rows), cast_slice_mut(heads))
    }

    #[inline(always)]
    fn input(&self, simd: impl Simd, Sample { position, label }: Sample) -> Input {
        let (all, digits) = (self.size.all(), self.patterns.digits(simd, position));
        let (mover, opponent) = (position.moves(all), position.passed().moves(all));
        let empty = position.empty(all);
        let within = self.patterns.rows(digits, empty, Position { mover, opponent });
        let (mut rows, mut start) = ([[0; VIEWS]; TABLES], 0);
        for table in 0..TABLES {
            rows[table] = within[table].map(|row| start + u32::from(row));
            start += self.patterns.lengths[table] as u32;
        }
        for &row in rows.as_flattened() {
            let first = self.numbers.as_ptr().wrapping_add(row as usize * WIDTH);
            (0..WIDTH).step_by(16).for_each(|line| prefetch(first.wrapping_add(line)));
        }
        let target = f32::from(label) / (OUTPUT_DISCS * DISC) as f32;
        Input { rows, empties: empty.count_ones() as usize, target }
    }

    /// Takes one step down the gradient for each sample.
    pub fn learn(&mut self, samples: &[Sample], rate: f32) {
        with_kernel!(self.size, Instructions::best(), kernel => kernel.run(
            #[inline(always)]
            || {
                // Each sample's rows are on their way from memory while the last one is learned.
                let mut waiting = None;
                for &sample in samples {
                    if let Some(input) = waiting.replace(self.input(kernel.simd(), sample)) {
                        self.step(&input, rate);
                    }
                }
                waiting.inspect(|input| self.step(input, rate));
            }
        ))
    }

    #[inline(always)]
    fn step(&mut self, input: &Input, rate: f32) {
        let (rows, heads) = self.parts();
        let head = &mut heads[input.empties];
        let (mut views, mut sum) = ([head.bias; VIEWS], [0.0; WIDTH]);
        for (view, numbers) in views.iter_mut().enumerate() {
            for table in &input.rows {
                add_scaled(numbers, 1.0, &rows[table[view] as usize]);
            }
            sum.iter_mut().zip(*numbers).for_each(|(sum, number)| *sum += positive(number));
        }
        let mut units = head.hidden_bias;
        for (unit, factors) in units.iter_mut().zip(&head.hidden) {
            *unit = positive(*unit + dot(factors, &sum));
        }
        let error =
            head.output_bias + dot(&head.direct, &sum) + dot(&head.output, &units) - input.target;

        let outlier = OUTLIER_DISCS / OUTPUT_DISCS as f32;
        let pull = -error.clamp(-outlier, outlier) * rate;
        let head_pull = pull * HEAD_PACE;
        let mut slopes = head.direct;
        for (index, factors) in head.hidden.iter_mut().enumerate() {
            let slope = if units[index] > 0.0 { head.output[index] } else { 0.0 };
            add_scaled(&mut slopes, slope, factors);
            add_scaled(factors, head_pull * slope, &sum);
            head.hidden_bias[index] += head_pull * slope;
        }
        add_scaled(&mut head.output, head_pull, &units);
        add_scaled(&mut head.direct, head_pull, &sum);
        head.output_bias += head_pull;
        for (view, numbers) in views.iter().enumerate() {
            let mut slopes = slopes;
            for (slope, &number) in slopes.iter_mut().zip(numbers) {
                *slope = if number > 0.0 { *slope } else { 0.0 };
            }
            add_scaled(&mut head.bias, head_pull, &slopes);
            for (table, pace) in input.rows.iter().zip(PACES) {
                for (number, slope) in rows[table[view] as usize].iter_mut().zip(slopes) {
                    *number = (*number + pull * pace * slope).clamp(-ROW_LIMIT, ROW_LIMIT);
                }
            }
        }
    }

    /// Moves a `share` of the way to `other`.
    pub fn approach(&mut self, other: &Self, share: f32) {
        let pairs = self.numbers.iter_mut().zip(other.numbers.iter());
        pairs.for_each(|(own, other)| *own += share * (other - *own));
    }

    /// Rounds the model to the whole numbers that a search works with.
    pub fn weights(&self, origin: Origin, spread: Spread) -> Result<Weights> {
        let (rows, heads) = self.numbers.split_at(self.rows * WIDTH);
        let fixed = |number: f32, bits: u32| (number * (1 << bits) as f32).round_ties_even();
        let byte = |number: f32| (number * (1 << SUM_BITS) as f32 + 128.5) as u8;
        let rows: Vec<[u8; WIDTH]> = cast_slice::<_, Row>(rows)
            .iter()
            .map(|row| from_fn(|at| byte(row[at / 2 + at % 2 * WIDTH / 2])))
            .collect();
        let round = |head: &Head| network::Head {
            bias: from_fn(|half| {
                from_fn(|at| {
                    (fixed(head.bias[16 * half + at], SUM_BITS) - 128.0 * TABLES as f32) as i16
                })
            }),
            direct: from_fn(|half| {
                from_fn(|at| fixed(head.direct[16 * half + at], FACTOR_BITS) as i16)
            }),
            hidden: from_fn(|pair| {
                from_fn(|eight| {
                    from_fn(|at| {
                        fixed(head.hidden[8 * eight + at / 2][2 * pair + at % 2], FACTOR_BITS)
                            as i16
                    })
                })
            }),
            hidden_bias: from_fn(|eight| {
                from_fn(|at| fixed(head.hidden_bias[8 * eight + at], SUM_BITS + FACTOR_BITS) as i32)
            }),
            output: from_fn(|eight| {
                from_fn(|at| fixed(head.output[8 * eight + at], FACTOR_BITS) as i32)
            }),
            output_bias: [fixed(head.output_bias / 8.0, SUM_BITS + FACTOR_BITS) as i32; 8],
        };
        let heads = cast_slice(heads).iter().map(round).collect();
        Weights::new(origin, self.patterns.clone(), rows.as_flattened(), heads, spread)
    }
}
