//! Boxes that hold each other in place for good.
//!
//! A box cannot move along an axis that has a wall on either side, dead squares on both, or a
//! neighbour that never moves. The frozen boxes are the largest set in which that holds for both
//! axes of every box. They are a deadlock only if one of them is off its goal.

use crate::bits::{Bits, Square};
use crate::board::Board;
use crate::level::Direction::{Down, Left, Right, Up};

pub struct Freeze<const N: usize> {
    /// The squares on which a box never moves sideways, and never up or down.
    fixed: [Bits<N>; 2],
}

impl<const N: usize> Freeze<N> {
    pub fn new(board: &Board<N>, live: &Bits<N>) -> Self {
        let fixed = [(Left, Right), (Up, Down)].map(|(one, other)| {
            let roomy = board.shift(&board.floor, one) & board.shift(&board.floor, other);
            board.floor - (roomy & (board.shift(live, one) | board.shift(live, other)))
        });
        Self { fixed }
    }

    #[inline(always)]
    fn held(&self, board: &Board<N>, boxes: &Bits<N>) -> Bits<N> {
        *boxes
            & (self.fixed[0] | board.shift(boxes, Left) | board.shift(boxes, Right))
            & (self.fixed[1] | board.shift(boxes, Up) | board.shift(boxes, Down))
    }

    pub fn frozen(&self, board: &Board<N>, mut boxes: Bits<N>) -> Bits<N> {
        loop {
            let held = self.held(board, &boxes);
            if held == boxes {
                return boxes;
            }
            boxes = held;
        }
    }

    /// All frozen boxes, if the one on `square` is among them.
    #[inline(always)]
    pub fn frozen_with(
        &self,
        board: &Board<N>,
        boxes: &Bits<N>,
        square: Square,
    ) -> Option<Bits<N>> {
        let held = self.held(board, boxes);
        held.has(square).then(|| self.frozen(board, held)).filter(|frozen| frozen.has(square))
    }

    /// A part of a deadlock from which no box can be spared.
    pub fn shrink(&self, board: &Board<N>, mut frozen: Bits<N>) -> Bits<N> {
        for square in frozen {
            if frozen.has(square) {
                let rest = self.frozen(board, frozen.without(square));
                if !rest.within(&board.goals) {
                    frozen = rest;
                }
            }
        }
        frozen
    }
}
