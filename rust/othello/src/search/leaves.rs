//! The last four empty squares, where a wrongly predicted branch costs more than a needless move.

use std::hint::{black_box, select_unpredictable as select};
use std::ops::ControlFlow::{Break, Continue};

use super::worker::Worker;
use crate::bits::Bits;
use crate::kernel::Kernel;
use crate::position::Position;

pub const LEAF_EMPTIES: i32 = 4;
const NO_MOVE: i32 = -1000;

impl<K: Kernel> Worker<'_, K> {
    /// Searches a position with `N` empty squares, 3 or 4, whose legal moves are `moves`.
    #[inline(always)]
    pub fn leaf<const N: i32>(
        &mut self,
        position: Position<K::Bits>,
        moves: K::Bits,
        threshold: i32,
    ) -> i32 {
        // On a wide board, stable discs cost more than so small a tree.
        if K::Bits::WORDS == 1
            && let Some(ceiling) = self.capped(position, N, threshold)
        {
            return ceiling;
        }
        if moves.any() {
            return self.odd_first::<N>(position, moves, threshold);
        }
        self.kernel.run(
            #[cold]
            #[inline(always)]
            move || match self.after_pass(position) {
                Continue(next) => -self.odd_first::<N>(next.position, next.moves, -threshold),
                Break(score) => score,
            },
        )
    }

    /// Tries the moves in quadrants with an odd number of empty squares, and then the others.
    #[inline(always)]
    fn odd_first<const N: i32>(
        &mut self,
        position: Position<K::Bits>,
        mut moves: K::Bits,
        threshold: i32,
    ) -> i32 {
        self.expanded += 1;
        let (odd, mut best) = (self.shape.odd(position.empty(self.shape.all)), NO_MOVE);
        loop {
            let preferred = moves & odd;
            let square = select(preferred.any(), preferred, moves).first();
            moves = moves ^ Bits::bit(square);
            let child = position.after(Bits::bit(square), self.kernel.flips(position, square));
            self.unmetered += 1;
            best = best.max(-if const { N == 4 } {
                self.leaf::<3>(child, self.kernel.moves(child, self.shape.all), -threshold)
            } else {
                self.last_two(child, -threshold)
            });
            // One branch for both reasons to stop.
            if black_box((best > threshold) | !moves.any()) {
                return best;
            }
        }
    }

    #[inline(always)]
    fn last_two(&mut self, position: Position<K::Bits>, threshold: i32) -> i32 {
        let best = self.either(position, threshold);
        if best != NO_MOVE {
            return best;
        }
        self.kernel.run(
            #[cold]
            #[inline(always)]
            move || match self.either(position.passed(), -threshold) {
                NO_MOVE => position.final_score(self.shape.squares),
                best => -best,
            },
        )
    }

    #[inline(always)]
    fn either(&mut self, position: Position<K::Bits>, threshold: i32) -> i32 {
        let empty = position.empty(self.shape.all);
        let (first, second) = (empty.first(), empty.without_first().first());
        self.expanded += 1;
        let best = self.play_before(position, first, second);
        if best > threshold {
            return best;
        }
        best.max(self.play_before(position, second, first))
    }

    /// The score of a move on `square`, which leaves only `last`.
    #[inline(always)]
    fn play_before(&mut self, position: Position<K::Bits>, square: u32, last: u32) -> i32 {
        let flips = self.kernel.flips(position, square);
        // On a wide board, flips cost more than a branch.
        let wide = K::Bits::WORDS > 1;
        if wide && !flips.any() {
            return NO_MOVE;
        }
        let child = position.after(Bits::bit(square), flips);
        self.unmetered += u64::from(flips.any());
        // The score if the other side gets the last square and nothing flips.
        let score = 2 * child.opponent.count() - self.shape.squares;
        let lost = child.mover.last_flips(last);
        let won = if wide && lost > 0 { 0 } else { child.opponent.last_flips(last) };
        let passed = select((won > 0) | (score >= 0), score + 2 + 2 * won, score);
        select(flips.any(), select(lost > 0, score - 2 * lost, passed), NO_MOVE)
    }
}
