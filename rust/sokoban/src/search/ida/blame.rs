//! Which boxes must join a group before its failure can be blamed on it alone.
//!
//! A search has tried every push that the group's boxes have among all of the boxes. With the
//! level to themselves they may have more. Each of those is hopeless anyway, or else the boxes
//! that now prevent it share the blame.

use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::bound::DEAD;
use crate::level::Direction;
use crate::problem::Problem;

pub enum Closure<const N: usize> {
    /// The group needs nobody else. Its untried pushes, and resting, waste at least this.
    Closed(u32),
    Needs(Bits<N>),
}

/// Every legal slide of `group` in `position` that wastes at most `budget` has been tried.
pub fn close<const N: usize>(
    problem: &Problem<N>,
    position: &Position<N>,
    group: Bits<N>,
    budget: u32,
) -> Closure<N> {
    let board = problem.board;
    let alone = board.keeping(position, group);
    let (mut least, mut out_of_reach) = (DEAD, None);
    for direction in Direction::ALL {
        for from in board.pushable(&alone, direction) & problem.viable[direction as usize] {
            let slide = problem.slide(from, direction);
            if slide.waste > budget {
                least = least.min(slide.waste);
                continue;
            }
            let stand = board.behind(from, direction);
            let obstacle = problem.obstacle(&slide, &position.boxes);
            if (obstacle.is_none() && position.reach.has(stand))
                || problem.obstacle(&slide, &group).is_some()
                || problem.deadlock(&group, &slide).is_some()
            {
                continue;
            }
            match obstacle.or(position.boxes.has(stand).then_some(stand)) {
                Some(square) => return Closure::Needs(Bits::of(square)),
                None => out_of_reach = Some(stand),
            }
        }
    }
    if let Some(stand) = out_of_reach {
        return Closure::Needs(fence(board, position, &group, stand));
    }
    let rest = if group.within(&board.goals) {
        problem.distances.waste_at_rest(group, position.player)
    } else {
        DEAD
    };
    if rest > budget {
        return Closure::Closed(least.min(rest));
    }
    // The group is home already. Some other box is not, or the position would be solved.
    let others = position.boxes - group;
    Closure::Needs((others - board.goals).first().map_or(others, Bits::of))
}

/// Few boxes that, with `group`, keep the player from `square`.
fn fence<const N: usize>(
    board: &Board<N>,
    position: &Position<N>,
    group: &Bits<N>,
    square: Square,
) -> Bits<N> {
    let corral = board.flood(Bits::of(square), &(board.floor - position.boxes));
    let [near, far] = [(position.reach, corral), (corral, position.reach)].map(|(side, other)| {
        let rim = board.around(&side) & position.boxes;
        let beyond = board.flood(other, &(board.floor - rim - *group));
        (rim - *group) & board.around(&beyond)
    });
    if near.len() < far.len() { near } else { far }
}
