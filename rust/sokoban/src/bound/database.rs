//! Pattern databases: the exact penalty of every placement of two, three or four boxes.
//!
//! A search pulls the boxes away from every choice of goals, least waste first. Only placements
//! that are worse than their parts are kept, so lookups share the index of learned patterns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::patterns::Patterns;
use super::{DEAD, Penalty};
use crate::bits::Bits;
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::table::{Key, Table};
use crate::search::work::{Halt, Work};

/// About how many ways there are to place `boxes` boxes on `squares` squares.
pub fn placements(squares: usize, boxes: usize) -> f64 {
    (0..boxes).map(|placed| squares.saturating_sub(placed) as f64 / (placed + 1) as f64).product()
}

/// Calls `visit` with `chosen` plus each choice of `count` squares of `rest`.
pub fn for_each_subset<const N: usize>(
    chosen: Bits<N>,
    mut rest: Bits<N>,
    count: usize,
    visit: &mut dyn FnMut(Bits<N>) -> Result<(), Halt>,
) -> Result<(), Halt> {
    if count == 0 {
        return visit(chosen);
    }
    for square in rest.into_iter().take((rest.len() + 1).saturating_sub(count)) {
        rest = rest.without(square);
        for_each_subset(chosen.with(square), rest, count - 1, visit)?;
    }
    Ok(())
}

/// Adds the patterns of `size` boxes to those of fewer.
pub fn extend<const N: usize>(
    patterns: &mut Patterns<N>,
    problem: &Problem<N>,
    size: usize,
    work: &mut Work,
) -> Result<(), Halt> {
    let board = problem.board;
    let mut least = Table::<N, u32>::default();
    let mut queue = BinaryHeap::new();
    let memory = work.memory.saturating_sub(patterns.bytes()) / 2;
    let mut offer = |queue: &mut BinaryHeap<_>, least: &mut Table<N, u32>, key, waste| {
        work.generate()?;
        let (index, _) = least.entry(key, DEAD, memory, work)?;
        if waste < least[index].value {
            least[index].value = waste;
            queue.push((Reverse(waste), index));
        }
        Ok(())
    };
    for_each_subset(Bits::EMPTY, board.goals, size, &mut |boxes| {
        board.positions(boxes).try_for_each(|end| {
            let waste = problem.distances.waste_at_rest(boxes, end.player);
            offer(&mut queue, &mut least, Key::region(&end), waste)
        })
    })?;
    while let Some((Reverse(waste), index)) = queue.pop() {
        if waste > least[index].value {
            continue;
        }
        let position = least[index].key.position(board);
        for direction in Direction::ALL {
            for square in board.pullable(&position, direction) {
                let waste = waste + problem.waste(board.behind(square, direction), direction);
                let key = Key::region(&board.pull(&position, square, direction));
                offer(&mut queue, &mut least, key, waste)?;
            }
        }
    }

    for_each_subset(Bits::EMPTY, problem.live, size, &mut |boxes| {
        for position in board.positions(boxes) {
            work.generate()?;
            let waste =
                least.find(&Key::region(&position)).map_or(DEAD, |index| least[index].value);
            let alive = |square| problem.distances.height(square, position.player).is_some();
            if waste > 0
                && boxes.into_iter().all(alive)
                && patterns.estimate(&position, waste - 1).penalty.waste < waste
            {
                if patterns.bytes() > work.memory / 4 {
                    return Err(Halt::Full);
                }
                patterns.insert(Penalty { boxes, waste }, position.reach);
                patterns.precomputed = patterns.len();
            }
        }
        Ok(())
    })
}
