//! What the evaluation sees: a few shapes of squares, from each of the board's four sides.
//!
//! The discs on a shape, read as digits in base 3, number a row of that shape's table. This is
//! Logistello's scheme (Buro, "Experiments with Multi-ProbCut and a new high-quality evaluation
//! function for Othello", 1997), with a vector in each row in place of one number.

use fearless_simd::{prelude::*, u16x32, u32x8, u64x4};

use crate::geometry::{Size, Square};
use crate::position::Position;

pub const VIEWS: usize = 4;
pub const SHAPES: usize = 8;
/// One for each shape, and one for the moves in the quadrant.
pub const TABLES: usize = SHAPES + 1;
/// Empty squares, the moves of each side up to 7, and whether each side can take the corner.
const QUADRANT_ROWS: usize = 17 << 8;

/// A number for each shape of each view. Those of several sets of squares add up.
pub type Digits<S> = u16x32<S>;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Places([u16; VIEWS * SHAPES]);

#[derive(Clone)]
pub struct Patterns {
    /// For each row of the board and each set of its squares, the sum of their place values.
    places: Box<[[Places; 256]; 8]>,
    /// The squares of each view's quadrant, and the index of its corner.
    quadrants: [u64; VIEWS],
    corners: [u64; VIEWS],
    /// The rows in each table.
    pub lengths: [usize; TABLES],
}

/// Columns and rows, as seen from the top.
fn shapes(side: u32) -> [Vec<(u32, u32)>; SHAPES] {
    let block = |width, height| (0..width * height).map(move |at| (at % width, at / width));
    let row = |y| (0..side).map(move |x| (x, y));
    let diagonal = |from| (from..side).map(move |x| (x, x - from));
    [
        row(0).chain([(1, 1), (side - 2, 1)]).collect(),
        block(3, 3).collect(),
        block(2, side / 2 + 1).collect(),
        row(1).collect(),
        row(2).collect(),
        if side == 8 { row(3).collect() } else { diagonal(2).chain(diagonal(3)).collect() },
        diagonal(0).collect(),
        diagonal(1).collect(),
    ]
}

impl Patterns {
    /// Only 8×8 and 6×6 have patterns.
    pub fn new(size: Size) -> Option<Self> {
        let side =
            Some(size.width()).filter(|&side| side == size.height() && matches!(side, 6 | 8))?;
        let turned = |view, square| {
            let (x, y) = (0..view).fold(square, |(x, y), _| (side - 1 - y, x));
            Square::at(x, y).index::<u64>()
        };
        let none = Places([0; VIEWS * SHAPES]);
        let (mut single, mut lengths) = ([none; 64], [QUADRANT_ROWS; TABLES]);
        for (shape, squares) in shapes(side).into_iter().enumerate() {
            lengths[shape] = 3usize.pow(squares.len() as u32);
            for (digit, square) in (0..).zip(squares) {
                for view in 0..VIEWS {
                    single[turned(view, square) as usize].0[VIEWS * shape + view] = 3u16.pow(digit);
                }
            }
        }
        let mut places = Box::new([[none; 256]; 8]);
        for (row, single) in places.iter_mut().zip(single.chunks(8)) {
            for set in 1..256usize {
                let (lowest, others) =
                    (single[set.trailing_zeros() as usize], row[set & (set - 1)]);
                row[set] = Places(std::array::from_fn(|lane| lowest.0[lane] + others.0[lane]));
            }
        }
        let half = side / 2;
        let quadrant =
            |view| (0..half * half).map(move |at| 1 << turned(view, (at % half, at / half)));
        let quadrants = std::array::from_fn(|view| quadrant(view).sum());
        let corners = std::array::from_fn(|view| turned(view, (0, 0)).into());
        Some(Self { places, quadrants, corners, lengths })
    }

    #[inline(always)]
    fn places<S: Simd>(&self, simd: S, squares: u64) -> Digits<S> {
        let mut sum = Digits::splat(simd, 0);
        for (row, set) in self.places.iter().zip(squares.to_le_bytes()) {
            sum += Digits::simd_from(simd, row[usize::from(set)].0);
        }
        sum
    }

    /// The digit is 1 for a disc of the mover, and 2 for one of its opponent.
    #[inline(always)]
    pub fn digits<S: Simd>(&self, simd: S, position: Position<u64>) -> Digits<S> {
        let opponent = self.places(simd, position.opponent);
        self.places(simd, position.mover) + opponent + opponent
    }

    /// The digits after a move, from those after a pass in its place.
    #[inline(always)]
    pub fn after<S: Simd>(&self, passed: Digits<S>, square: u32, flips: u64) -> Digits<S> {
        let placed = self.places[square as usize / 8 % 8][1 << (square % 8)];
        let placed = Digits::simd_from(passed.simd, placed.0);
        passed + self.places(passed.simd, flips) + placed + placed
    }

    /// The row of each table for each view. `moves` holds the legal moves of both sides.
    #[inline(always)]
    pub fn rows<S: Simd>(
        &self,
        digits: Digits<S>,
        empty: u64,
        moves: Position<u64>,
    ) -> [[u16; VIEWS]; TABLES] {
        let mut rows = [[0; VIEWS]; TABLES];
        digits.store_slice(rows[..SHAPES].as_flattened_mut());
        let simd = digits.simd;
        let (quadrants, corners) =
            (u64x4::simd_from(simd, self.quadrants), u64x4::simd_from(simd, self.corners));
        let mut numbers = (quadrants & empty).count_ones();
        for moves in [moves.mover, moves.opponent] {
            let count = (quadrants & moves).count_ones().bitcast::<u32x8<S>>().min(7);
            numbers = numbers << 4
                | count.bitcast::<u64x4<S>>() << 1
                | u64x4::splat(simd, moves) >> corners & 1;
        }
        rows[SHAPES] = <[u64; VIEWS]>::from(numbers).map(|number| number as u16);
        rows
    }
}
