//! Where a level's squares lie in a set of bits, and how many words that set needs.

use crate::bits::{NARROW_WORDS, Square};
use crate::level::{INSIDE, Level, Place};

/// The rectangle around a level's floor, with a rim of wall. One column serves as both sides.
#[derive(Clone, Copy)]
pub struct Frame {
    top: usize,
    left: usize,
    pub stride: usize,
    pub squares: usize,
}

impl Frame {
    pub fn around(level: &Level) -> Self {
        let (mut top, mut left, mut bottom, mut right) = (usize::MAX, usize::MAX, 0, 0);
        for (row, column) in level.places(INSIDE) {
            (top, left) = (top.min(row - 1), left.min(column - 1));
            (bottom, right) = (bottom.max(row + 1), right.max(column));
        }
        let stride = right - left + 1;
        Self { top, left, stride, squares: stride * (bottom - top + 1) + 1 }
    }

    /// For a room of this size inside its wall.
    pub fn of_room(width: usize, height: usize) -> Self {
        Self { top: 0, left: 0, stride: width + 1, squares: (width + 1) * (height + 2) + 1 }
    }

    /// The square at a place that is inside the wall.
    pub fn square(&self, (row, column): Place) -> Square {
        ((row - self.top) * self.stride + column - self.left) as Square
    }

    pub fn fits(&self, words: usize) -> bool {
        self.squares <= 64 * words && (self.stride < 64 || words > NARROW_WORDS)
    }

    /// The steps between two squares if there were no walls.
    pub fn apart(&self, one: Square, other: Square) -> usize {
        let (one, other) = (self.place(one), self.place(other));
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    pub fn place(&self, square: Square) -> Place {
        let index = usize::from(square);
        (index / self.stride + self.top, index % self.stride + self.left)
    }
}

/// Calls a function with the smallest board that holds a level, and any further arguments.
#[cfg(not(test))]
macro_rules! with_board {
    ($level:expr, $function:ident $(, $argument:expr)*) => {{
        use $crate::{board::Board, frame::Frame};
        match Frame::around($level) {
            frame if frame.fits(2) => $function(&Board::<2>::new($level, frame) $(, $argument)*),
            frame if frame.fits(5) => $function(&Board::<5>::new($level, frame) $(, $argument)*),
            frame if frame.fits(8) => $function(&Board::<8>::new($level, frame) $(, $argument)*),
            frame if frame.fits(16) => $function(&Board::<16>::new($level, frame) $(, $argument)*),
            frame if frame.fits(48) => $function(&Board::<48>::new($level, frame) $(, $argument)*),
            frame => $function(&Board::<256>::new($level, frame) $(, $argument)*),
        }
    }};
}

/// Each size takes long to compile, and the tests here need one. Python's tests try them all.
#[cfg(test)]
macro_rules! with_board {
    ($level:expr, $function:ident $(, $argument:expr)*) => {{
        let frame = $crate::frame::Frame::around($level);
        assert!(frame.fits(2));
        $function(&$crate::board::Board::<2>::new($level, frame) $(, $argument)*)
    }};
}
pub(crate) use with_board;
