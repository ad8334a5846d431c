//! The last four empty squares, where trying each one costs less than finding the legal moves.

use super::worker::Worker;
use crate::bits::Bits;
use crate::kernel::Kernel;
use crate::position::Position;

pub const LEAF_EMPTIES: i32 = 4;
const NO_MOVE: i32 = -1000;

impl<K: Kernel> Worker<'_, K> {
    /// Searches a position with [`LEAF_EMPTIES`] empty squares, those in odd quadrants first.
    #[inline(always)]
    pub fn leaf(&mut self, position: Position<K::Bits>, threshold: i32) -> i32 {
        let empty = position.empty(self.shape.all);
        let mut first = self.shape.odd(empty);
        let mut rest = empty ^ first;
        let mut squares = 0;
        for byte in 0..4 {
            if !first.any() {
                (first, rest) = (rest, first);
            }
            squares |= first.first() << (8 * byte);
            first = first.without_first();
        }
        self.last::<4>(position, squares, threshold)
    }

    /// `squares` holds the `N` empty squares, a byte each.
    #[inline(always)]
    fn last<const N: u32>(
        &mut self,
        position: Position<K::Bits>,
        squares: u32,
        threshold: i32,
    ) -> i32 {
        let best = self.try_squares::<N>(position, squares, threshold);
        if best != NO_MOVE {
            return best;
        }
        self.kernel.run(
            #[cold]
            #[inline(always)]
            move || match self.try_squares::<N>(position.passed(), squares, -threshold) {
                NO_MOVE => position.final_score(self.shape.squares),
                best => -best,
            },
        )
    }

    #[inline(always)]
    fn try_squares<const N: u32>(
        &mut self,
        position: Position<K::Bits>,
        squares: u32,
        threshold: i32,
    ) -> i32 {
        self.expanded += 1;
        let mut best = NO_MOVE;
        for byte in 0..N {
            let square = squares >> (8 * byte) & 255;
            let flips = self.kernel.flips(position, square);
            if !flips.any() {
                continue;
            }
            self.unmetered += 1;
            let child = position.after(Bits::bit(square), flips);
            let below = (1 << (8 * byte)) - 1;
            let others = (squares & below) | (squares >> 8 & !below);
            best = best.max(-if const { N == 4 } {
                self.last::<3>(child, others, -threshold)
            } else if const { N == 3 } {
                self.last::<2>(child, others, -threshold)
            } else {
                self.last_square(child, others, -threshold)
            });
            if best > threshold {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn last_square(&mut self, position: Position<K::Bits>, square: u32, threshold: i32) -> i32 {
        // The score if the mover gets the square and nothing flips.
        let score = 2 * position.mover.count() + 2 - self.shape.squares;
        let flips = self.kernel.flips(position, square).count();
        if flips > 0 || score < threshold {
            return score + 2 * flips;
        }
        let flips = self.kernel.flips(position.passed(), square).count();
        if flips > 0 || score <= 0 { score - 2 - 2 * flips } else { score }
    }
}
