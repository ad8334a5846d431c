//! The rules, for any width of bitboard.
//!
//! Moves and flips come from shifts alone, with no table, so the same code serves one position or a
//! vector of them.

use crate::bits::Bits;
use crate::geometry::{Size, Symmetry};
use crate::lanes::Lanes;

/// The discs of the side to move and of its opponent. They never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<B> {
    pub mover: B,
    pub opponent: B,
}

/// One step along a line: toward higher bits if `UP`, else toward lower ones.
#[inline(always)]
fn step<const UP: bool, L: Lanes>(squares: L, distance: u32) -> L {
    if UP { squares << distance } else { squares >> distance }
}

/// The unbroken runs of `discs` that start next to a square of `from`.
#[inline(always)]
fn runs<const UP: bool, L: Lanes>(from: L, discs: L, distance: u32) -> L {
    let mut runs = discs & step::<UP, L>(from, distance);
    if runs.is_spent() {
        return runs;
    }
    runs = runs | (discs & step::<UP, L>(runs, distance));
    let pairs = discs & step::<UP, L>(discs, distance);
    for _ in 0..(L::Set::STRIDE - 4) / 2 {
        let longer = pairs & step::<UP, L>(runs, 2 * distance);
        if (longer & !runs).is_spent() {
            break;
        }
        runs = runs | longer;
    }
    runs
}

/// The squares just past the runs of `discs` that start at `from`, both ways along a line.
#[inline(always)]
fn ends<L: Lanes>(from: L, discs: L, distance: u32) -> L {
    (runs::<true, L>(from, discs, distance) << distance)
        | (runs::<false, L>(from, discs, distance) >> distance)
}

/// The runs of `discs` that start at the one square `from` and end at one of `closers`.
#[inline(always)]
fn enclosed<L: Lanes>(from: L, discs: L, closers: L, distance: u32) -> L {
    let up = runs::<true, L>(from, discs, distance);
    let down = runs::<false, L>(from, discs, distance);
    up.only_if(up & (closers >> distance)) | down.only_if(down & (closers << distance))
}

impl<L: Lanes> Position<L> {
    /// The empty squares among `all` those of the board.
    #[inline(always)]
    pub fn empty(self, all: L::Set) -> L {
        (!(self.mover | self.opponent)).within(all)
    }

    /// The opponent's discs that a sideways line can flip. Leaving out the outer columns keeps a
    /// run from wrapping round to the next row.
    #[inline(always)]
    fn inner_opponent(self) -> L {
        self.opponent.within(!(L::Set::FIRST_COLUMN | L::Set::LAST_COLUMN))
    }

    #[inline(always)]
    pub fn moves(self, all: L::Set) -> L {
        let (inner, down) = (self.inner_opponent(), L::Set::STRIDE);
        self.empty(all)
            & (ends(self.mover, inner, 1)
                | ends(self.mover, inner, down - 1)
                | ends(self.mover, self.opponent, down)
                | ends(self.mover, inner, down + 1))
    }

    /// The discs that a move on the empty square `placed` flips.
    #[inline(always)]
    pub fn flips(self, placed: L) -> L {
        let (inner, down) = (self.inner_opponent(), L::Set::STRIDE);
        enclosed(placed, inner, self.mover, 1)
            | enclosed(placed, inner, self.mover, down - 1)
            | enclosed(placed, self.opponent, self.mover, down)
            | enclosed(placed, inner, self.mover, down + 1)
    }

    #[inline(always)]
    pub fn after(self, placed: L, flips: L) -> Self {
        Self { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ placed }
    }

    /// Plays on the one square of `placed`, or passes if it has none.
    #[inline(always)]
    pub fn play(self, placed: L) -> Self {
        self.after(placed, self.flips(placed))
    }

    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }
}

impl<B: Bits> Position<B> {
    #[inline(always)]
    pub fn is_over(self, all: B) -> bool {
        !(self.moves(all) | self.passed().moves(all)).any()
    }

    /// The score if the game ends here: empty squares go to the winner. It is always even.
    #[inline(always)]
    pub fn final_score(self, squares: i32) -> i32 {
        let (own, other) = (self.mover.count(), self.opponent.count());
        (own - other) + (own - other).signum() * (squares - own - other)
    }

    #[inline]
    pub fn transform(self, size: Size, symmetry: Symmetry) -> Self {
        Self {
            mover: symmetry.bits(size, self.mover),
            opponent: symmetry.bits(size, self.opponent),
        }
    }

    /// The least of the images that have the same size.
    pub fn canonical(self, size: Size) -> Self {
        let images = Symmetry::keeping(size).map(|symmetry| self.transform(size, symmetry));
        images.min_by_key(|image| (image.mover.words(), image.opponent.words())).unwrap_or(self)
    }

    /// A hash whose upper bits are well mixed.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        let (mover, opponent) = (self.mover.words(), self.opponent.words());
        (0..B::WORDS).fold(0, |hash: u64, word| {
            let mixed = mix(hash ^ mover[word], 0x9E37_79B9_7F4A_7C15)
                ^ mix(opponent[word], 0xD1B5_4A32_D192_ED03);
            mixed.wrapping_mul(0xA076_1D64_78BD_642F)
        })
    }
}

#[inline(always)]
fn mix(word: u64, factor: u64) -> u64 {
    let product = u128::from(word) * u128::from(factor);
    product as u64 ^ (product >> 64) as u64
}
