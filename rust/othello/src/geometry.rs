//! Sizes, squares, moves and symmetries.

use std::fmt;
use std::str::FromStr;

use mossa_core::{Error, Result};

use crate::bits::{Bits, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u16,
    height: u16,
}

impl Size {
    pub const STANDARD: Self = Self { width: 8, height: 8 };

    pub fn new(width: i64, height: i64) -> Result<Self> {
        if [width, height].iter().all(|side| (4..=16).contains(side) && side % 2 == 0) {
            return Ok(Self { width: width as u16, height: height as u16 });
        }
        Err(Error::Parse(format!(
            "a board's width and height must be even numbers from 4 to 16, not {width}×{height}"
        )))
    }

    pub fn width(self) -> u32 {
        self.width.into()
    }

    pub fn height(self) -> u32 {
        self.height.into()
    }

    pub fn squares(self) -> u32 {
        self.width() * self.height()
    }

    /// The words in a packed bitboard, whose bits count the squares row by row with no gaps.
    pub fn words(self) -> usize {
        self.squares().div_ceil(64) as usize
    }

    pub fn contains(self, square: Square) -> bool {
        square.column() < self.width() && square.row() < self.height()
    }

    /// The number of a move: squares count row by row from 0, and the pass follows the last.
    pub fn number(self, step: Move) -> u32 {
        match step {
            Move::Place(square) => square.row() * self.width() + square.column(),
            Move::Pass => self.squares(),
        }
    }

    pub fn numbered(self, number: i64) -> Option<Move> {
        let number = u32::try_from(number).ok().filter(|&number| number <= self.squares())?;
        Some(if number == self.squares() {
            Move::Pass
        } else {
            Move::Place(Square::at(number % self.width(), number / self.width()))
        })
    }

    pub(crate) fn is_narrow(self) -> bool {
        self.width <= 8 && self.height <= 8
    }

    #[inline(always)]
    pub(crate) fn all<B: Bits>(self) -> B {
        B::rectangle(self.width(), self.height())
    }

    /// Closes the gaps that the grid leaves at the end of each row.
    #[inline]
    pub(crate) fn pack<B: Bits>(self, bits: B) -> Words {
        self.restride(bits, B::STRIDE, self.width()).words()
    }

    /// Undoes [`Self::pack`], unless a bit lies beyond the board.
    #[inline]
    pub(crate) fn unpack<B: Bits>(self, words: Words) -> Option<B> {
        let bits = self.restride(B::from_words(words), self.width(), B::STRIDE) & self.all();
        (self.pack(bits) == words).then_some(bits)
    }

    #[inline]
    fn restride<B: Bits>(self, bits: B, from: u32, to: u32) -> B {
        if from == to {
            return bits;
        }
        let row = B::rectangle(self.width(), 1);
        (0..self.height()).fold(B::NONE, |rows, y| rows | ((bits >> (y * from)) & row) << (y * to))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// A square of the largest board, as 16 × row + column; a1 is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(pub u8);

impl Square {
    pub(crate) fn at(column: u32, row: u32) -> Self {
        Self((16 * row + column) as u8)
    }

    pub fn column(self) -> u32 {
        u32::from(self.0 % 16)
    }

    pub fn row(self) -> u32 {
        u32::from(self.0 / 16)
    }

    pub(crate) fn from_index<B: Bits>(index: u32) -> Self {
        Self::at(index % B::STRIDE, index / B::STRIDE)
    }

    /// Its bit in a grid, which must hold it.
    pub(crate) fn index<B: Bits>(self) -> u32 {
        self.row() * B::STRIDE + self.column()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Place(Square),
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(at) => {
                write!(f, "{}{}", char::from(b'a' + at.column() as u8), at.row() + 1)
            }
            Self::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    #[inline(always)]
    fn from_str(text: &str) -> Result<Self> {
        let place = |letter: u8, row: u8| {
            let column = letter.to_ascii_lowercase() - b'a';
            Ok(Self::Place(Square::at(column.into(), row.into())))
        };
        match *text.trim_ascii().as_bytes() {
            [letter @ (b'a'..=b'p' | b'A'..=b'P'), row @ b'1'..=b'9'] => place(letter, row - b'1'),
            [letter @ (b'a'..=b'p' | b'A'..=b'P'), b'1', units @ b'0'..=b'6'] => {
                place(letter, 9 + units - b'0')
            }
            _ => pass_named(text),
        }
    }
}

#[cold]
fn pass_named(text: &str) -> Result<Move> {
    if ["pass", "pa", "ps", "--"].iter().any(|pass| text.trim_ascii().eq_ignore_ascii_case(pass)) {
        return Ok(Move::Pass);
    }
    let shown: String = text.chars().take(20).collect();
    Err(Error::Parse(format!("{shown:?} is not a move; expected a square such as f5, or pass")))
}

/// One of the eight ways to turn a board over or round. In this order, bit 0 reverses the columns,
/// bit 1 reverses the rows, and bit 2 exchanges rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub fn new(number: i64) -> Result<Self> {
        match number {
            0..8 => Ok(Self(number as u8)),
            _ => Err(Error::Invalid(format!("a symmetry is a number from 0 to 7, not {number}"))),
        }
    }

    /// Those that leave a board the same size: eight for a square one, else four.
    pub fn keeping(size: Size) -> impl ExactSizeIterator<Item = Self> {
        (0..if size.width == size.height { 8 } else { 4 }).map(Self)
    }

    pub fn size(self, size: Size) -> Size {
        if self.0 & 4 == 0 { size } else { Size { width: size.height, height: size.width } }
    }

    /// Where a move on a board of `size` goes.
    pub fn step(self, size: Size, step: Move) -> Move {
        let Move::Place(square) = step else { return step };
        let (mut column, mut row) = (square.column(), square.row());
        if self.0 & 1 != 0 {
            column = size.width() - 1 - column;
        }
        if self.0 & 2 != 0 {
            row = size.height() - 1 - row;
        }
        Move::Place(if self.0 & 4 == 0 { Square::at(column, row) } else { Square::at(row, column) })
    }

    #[inline]
    pub(crate) fn bits<B: Bits>(self, size: Size, mut bits: B) -> B {
        if self.0 & 1 != 0 {
            bits = bits.reverse_bits().reverse_rows() >> (B::STRIDE - size.width());
        }
        if self.0 & 2 != 0 {
            bits = bits.reverse_rows() >> (B::STRIDE * (B::STRIDE - size.height()));
        }
        if self.0 & 4 == 0 { bits } else { bits.transpose() }
    }
}
