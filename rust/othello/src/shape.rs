//! The regions of a board that a search cares about, and the discs that can never flip.

use crate::bits::Bits;
use crate::geometry::Size;
use crate::position::Position;

#[derive(Clone, Copy)]
pub struct Shape<B> {
    pub squares: i32,
    pub all: B,
    pub corners: B,
    /// The squares on an edge that touch a corner.
    pub beside_corners: B,
    /// The first and last rows.
    pub ends: B,
    /// The first and last columns.
    pub sides: B,
    quadrants: [B; 4],
}

impl<B: Bits> Shape<B> {
    pub fn new(size: Size) -> Self {
        let all: B = size.all();
        let (ends, sides) = (all & !(all.north() & all.south()), all & !(all.east() & all.west()));
        let left = B::rectangle(size.width() / 2, size.height());
        let top = B::rectangle(size.width(), size.height() / 2);
        let quadrants = [top & left, top & !left, left & !top, all & !(top | left)];
        let corners = ends & sides;
        let beside_corners = all & corners.beside();
        Self {
            squares: size.squares() as i32,
            all,
            corners,
            beside_corners,
            ends,
            sides,
            quadrants,
        }
    }

    /// Those of the `empty` squares whose quadrant has an odd number. Whoever moves first in such a
    /// region tends to move last in it too.
    #[inline(always)]
    pub fn odd(&self, empty: B) -> B {
        let mut odd = B::NONE;
        for quadrant in self.quadrants {
            let region = empty & quadrant;
            odd = odd | if region.count() & 1 == 1 { region } else { B::NONE };
        }
        odd
    }

    /// A score that the mover cannot exceed, since some of the opponent's discs are stable.
    ///
    /// A disc is stable if, on each of its four lines, the line is full, or the disc is at an end
    /// of it, or it lies next to a stable disc of its own colour.
    #[inline(always)]
    pub fn ceiling(&self, position: Position<B>) -> i32 {
        let (empty, rim) = (position.empty(self.all), self.ends | self.sides);
        let safe_across = self.sides | !lines_through(empty, 1, B::FIRST_COLUMN, B::LAST_COLUMN);
        let safe_down = self.ends | !lines_through(empty, B::STRIDE, B::NONE, B::NONE);
        let safe_falling =
            rim | !lines_through(empty, B::STRIDE + 1, B::FIRST_COLUMN, B::LAST_COLUMN);
        let safe_rising =
            rim | !lines_through(empty, B::STRIDE - 1, B::LAST_COLUMN, B::FIRST_COLUMN);
        let mut stable = B::NONE;
        loop {
            // A shift that wraps round a row lands on the rim, which is safe on that line anyway.
            let beside = |distance| (stable << distance) | (stable >> distance);
            let found = position.opponent
                & (safe_across | beside(1))
                & (safe_down | beside(B::STRIDE))
                & (safe_falling | beside(B::STRIDE + 1))
                & (safe_rising | beside(B::STRIDE - 1));
            if found == stable {
                return self.squares - 2 * stable.count();
            }
            stable = found;
        }
    }
}

/// The whole lines, with steps of `distance`, through any of `squares`. A step up cannot land on
/// `wrapped_up`, nor a step down on `wrapped_down`.
#[inline(always)]
fn lines_through<B: Bits>(squares: B, distance: u32, wrapped_up: B, wrapped_down: B) -> B {
    let (mut up, mut down) = (squares, squares);
    let (mut open_up, mut open_down) = (!wrapped_up, !wrapped_down);
    for doubling in 0..B::STRIDE.ilog2() {
        let distance = distance << doubling;
        up = up | (open_up & (up << distance));
        down = down | (open_down & (down >> distance));
        open_up = open_up & (open_up << distance);
        open_down = open_down & (open_down >> distance);
    }
    up | down
}
