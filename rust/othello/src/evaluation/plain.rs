//! Estimates from features that every size of board has.
//!
//! The weights are rounded from a fit to exactly solved positions from the searches of 8×8 tournament games
//! and random 6×6 openings.

use crate::bits::Bits;
use crate::lanes::Lanes;
use crate::position::Position;
use crate::shape::Shape;

/// The squares that touch one of `squares`.
#[inline(always)]
fn around<L: Lanes>(squares: L) -> L {
    let beside = squares.east() | squares.west();
    beside | (squares | beside).north() | (squares | beside).south()
}

/// Those of `discs` that lie on an edge, next to a corner of their own colour.
#[inline(always)]
fn anchored<L: Lanes>(shape: &Shape<L::Set>, discs: L) -> L {
    discs & around(discs.within(shape.corners)).within(shape.ends | shape.sides)
}

/// The mover's score, give or take a constant that depends on whose turn comes last.
/// `moves` are its legal moves, and `replies` its opponent's.
#[inline(always)]
pub fn estimate<B: Bits>(shape: &Shape<B>, position: Position<B>, moves: B, replies: B) -> i32 {
    let (Position { mover, opponent }, empty) = (position, position.empty(shape.all));
    let (frontier, risky) = (around(empty), around(empty.within(shape.corners)));
    (moves.counts() - replies.counts()) * 64
        + (mover.within(shape.corners).counts() - opponent.within(shape.corners).counts()) * 370
        + (anchored(shape, mover).counts() - anchored(shape, opponent).counts()) * 300
        - ((mover & risky).counts() - (opponent & risky).counts()) * 80
        - ((mover & frontier).counts() - (opponent & frontier).counts()) * 56
        + moves.within(shape.corners).counts() * 285
        - replies.within(shape.corners).counts() * 130
        // A move into a hole of one square leaves no reply there.
        + (moves & !frontier).counts() * 300
        - (replies & !frontier).counts() * 165
}

/// How dear it will be to prove that the mover does badly: mostly, how many `moves` it has.
/// `placed` is the square that the opponent has just taken.
#[inline(always)]
pub fn resistance<L: Lanes>(
    shape: &Shape<L::Set>,
    position: Position<L>,
    moves: L,
    placed: L,
) -> L::Numbers {
    let empty = position.empty(shape.all);
    let frontier = around(empty);
    moves.counts() * 100
        + moves.within(shape.corners).counts() * 36
        + (moves & !frontier).counts() * 14
        - anchored(shape, position.opponent).counts() * 56
        + ((position.opponent & frontier).counts() - (position.mover & frontier).counts()) * 16
        + (placed & around(empty.within(shape.corners))).counts() * 32
}
