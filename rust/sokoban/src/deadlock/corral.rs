//! PI-corral pruning.
//!
//! A corral is floor that boxes fence off from the player. Suppose that the first of its boxes to
//! move can only go inwards (I), that the player can make every such push now (P), and that one of
//! them must move some time. Then that push can be brought to the front of any solution, because
//! it only frees squares outside. So no other push needs trying, and no pushes are lost.
//!
//! The argument uses only the corral's own boxes, so it holds in any position that has them.

use crate::bits::Bits;
use crate::board::{Board, Position};
use crate::level::Direction;

/// Pruning is optional, so a position with a great many corrals is not examined to the end.
const MOST_STEPS: usize = 200;

/// The boxes of the PI-corral with the fewest pushes. `viable` holds, for each direction, the
/// squares from which such a push can be part of a solution. `must_fill` are goals that need a box.
pub fn pi_corral<const N: usize>(
    board: &Board<N>,
    position: &Position<N>,
    viable: &[Bits<N>; 4],
    must_fill: &Bits<N>,
) -> Option<Bits<N>> {
    let closed = board.floor - position.boxes - position.reach;
    let (mut untried, mut best, mut fewest) = (closed, None, usize::MAX);
    let mut steps = 0..MOST_STEPS;
    while let Some(square) = untried.first() {
        let mut inside = board.flood(Bits::of(square), &closed);
        untried -= inside;
        let mut fence = board.around(&inside) & position.boxes;
        loop {
            if steps.next().is_none() {
                return best;
            }
            // The squares that keep some push from being both inwards and possible now.
            let (mut obstacles, mut all_landings) = (Bits::EMPTY, [Bits::EMPTY; 4]);
            let outside = board.floor - inside - fence;
            for direction in Direction::ALL {
                let movers = fence & viable[direction as usize] & board.shift(&outside, direction);
                let landings = board.shift(&movers, direction) - fence;
                let stands = board
                    .shift(&board.shift(&landings, direction.opposite()), direction.opposite());
                let served =
                    board.shift(&board.shift(&(stands & position.reach), direction), direction);
                obstacles |= (stands - position.reach) | (served - inside);
                all_landings[direction as usize] = landings;
            }
            if obstacles.is_empty() && (!fence.within(&board.goals) || inside.meets(must_fill)) {
                let pushes = all_landings.iter().map(Bits::len).sum();
                if pushes < fewest {
                    (best, fewest) = (Some(fence), pushes);
                }
            }
            if obstacles.is_empty() || obstacles.meets(&position.reach) {
                break;
            }
            inside |= board.flood(obstacles & closed, &closed);
            fence |= (board.around(&inside) | obstacles) & position.boxes;
        }
    }
    best
}
