//! Pushes that may as well be followed at once by another.
//!
//! After a push, let the player have walls on both sides and the box be off goal. The square
//! that the push cleared then leads nowhere but to the box. If the box can next go only onwards,
//! or back, then the push could have waited until the box goes onwards, at no cost in pushes.

use crate::bits::Square;
use crate::board::Board;
use crate::bound::sides::Sides;
use crate::level::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tunnel {
    /// The box shuts the player out from all that lies beyond it.
    OneWay,
    /// The player can get round to the far side, so the box is held only while it too has walls
    /// on both sides. It may be left in the mouth, and pushed back or aside later.
    TwoWay,
}

/// The tunnel that a push from `from` leaves its box in, if the box must go on.
pub fn tunnel<const N: usize>(
    board: &Board<N>,
    sides: &Sides,
    from: Square,
    direction: Direction,
) -> Option<Tunnel> {
    let (to, aside) = (board.next(from, direction), direction.sideways());
    let walled = |square| {
        !board.floor.has(board.next(square, aside)) && !board.floor.has(board.behind(square, aside))
    };
    if !walled(from) || !board.floor.has(to) || board.goals.has(to) {
        return None;
    }
    let mut others =
        [direction, aside, aside.opposite()].into_iter().map(|way| board.next(to, way));
    if others.all(|other| !board.floor.has(other) || sides.spot(to, other) != sides.spot(to, from))
    {
        Some(Tunnel::OneWay)
    } else {
        walled(to).then_some(Tunnel::TwoWay)
    }
}
