//! Estimates from features that every size of board has.
//!
//! Their factors are rounded from fits to solved positions from the searches of 8×8 tournament
//! games and random 6×6 openings.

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
    discs & discs.within(shape.corners).beside()
}

/// The mover's score, give or take a constant that depends on whose turn comes last.
/// `moves` are its legal moves, and `replies` its opponent's.
#[inline(always)]
pub fn estimate<B: Bits>(shape: &Shape<B>, position: Position<B>, moves: B, replies: B) -> i32 {
    let (Position { mover, opponent }, empty) = (position, position.empty(shape.all));
    let (frontier, risky) = (around(empty), risky(shape, empty));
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

/// The squares beside a corner that is empty.
#[inline(always)]
pub fn risky<B: Bits>(shape: &Shape<B>, empty: B) -> B {
    around(empty & shape.corners)
}

/// How dear it will be to prove that the mover does badly: mostly, how many `moves` it has.
/// `rash` holds the square that the opponent has just taken, if that is [`risky`].
#[inline(always)]
pub fn resistance<L: Lanes>(
    shape: &Shape<L::Set>,
    position: Position<L>,
    moves: L,
    rash: L,
) -> L::Numbers {
    // Terms of about the same weight that lie on different squares share one count.
    let loose = !anchored(shape, position.opponent);
    let edges = moves.within(shape.corners) | loose.within(shape.beside_corners);
    let holes = moves & !around(position.empty(shape.all));
    moves.counts() * 100 + edges.counts() * 60 + (holes | rash).counts() * 28
}
