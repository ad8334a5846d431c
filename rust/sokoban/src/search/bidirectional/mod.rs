//! Best-first search from both ends.
//!
//! It pushes from the start and pulls from every solved position. Each spot has a *potential*:
//! half of its height above the goals, less half of its distance from the starts. A push costs 1
//! plus its rise in potential. That is never negative, is 0 on a box's best ways, and adds up to
//! the pushes of a solution plus a constant. So Dijkstra's method from both ends finds the optimum,
//! and each end is led towards the other.

mod moves;
mod pushes;

pub use moves::FewestMoves;
pub use pushes::FewestPushes;

use super::table::Table;
use super::work::{Halt, Work};
use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::level::Direction;
use crate::problem::Problem;

const BACKWARD: usize = 0;
const FORWARD: usize = 1;

/// A position to start from, its end of the search, and its cost.
type Root<const N: usize> = (Position<N>, usize, u32);

struct Slopes<const N: usize> {
    /// Twice the potential of each spot that a box can pass on its way from a start to a goal.
    potentials: Vec<Option<i32>>,
    /// For each direction, the squares from which a push joins two such spots, and its cost.
    pushes: [Bits<N>; 4],
    costs: Vec<[u16; 4]>,
    /// Where those pushes end.
    pulls: [Bits<N>; 4],
}

impl<const N: usize> Slopes<N> {
    fn new(problem: &Problem<N>) -> Self {
        let (board, sides) = (problem.board, &problem.distances.sides);
        let potentials = problem.distances.two_way_potentials(board);
        let (mut pushes, mut costs) = ([Bits::EMPTY; 4], vec![[0; 4]; board.frame.squares]);
        for direction in Direction::ALL {
            for from in problem.viable[direction as usize] {
                let before = potentials[sides.spot(from, board.behind(from, direction)) as usize];
                if let Some((before, after)) =
                    before.zip(potentials[sides.spot(board.next(from, direction), from) as usize])
                {
                    pushes[direction as usize].insert(from);
                    costs[usize::from(from)][direction as usize] =
                        (1 + (after - before) / 2) as u16;
                }
            }
        }
        let pulls =
            Direction::ALL.map(|direction| board.shift(&pushes[direction as usize], direction));
        Self { potentials, pushes, costs, pulls }
    }

    #[inline(always)]
    fn cost(&self, from: Square, direction: Direction) -> u32 {
        self.costs[usize::from(from)][direction as usize].into()
    }

    /// The roots of both ends, and the pushes of a solution less their cost.
    fn roots(
        &self,
        problem: &Problem<N>,
        ends: impl Iterator<Item = Position<N>>,
        work: &Work,
    ) -> Result<(Vec<Root<N>>, i32), Halt> {
        let potential = |position: &Position<N>| -> Option<i32> {
            problem.distances.spots(position).map(|spot| self.potentials[spot as usize]).sum()
        };
        let (start, mut live) = (problem.board.start, Vec::new());
        for end in ends {
            work.check_if_slow()?;
            live.extend(potential(&end).map(|potential| (end, potential)));
            if size_of_val(&live[..]) > work.memory / 8 {
                return Err(Halt::Full);
            }
        }
        let highest = live.iter().map(|end| end.1).max().unwrap_or(0);
        let roots = live.into_iter().map(|(end, own)| (end, BACKWARD, (highest - own) as u32 / 2));
        let offset = (potential(&start).unwrap_or(0) - highest) / 2;
        Ok((roots.chain([(start, FORWARD, 0)]).collect(), offset))
    }
}

/// The solution through an entry that both ends have reached.
#[cold]
fn join<const N: usize, V>(
    board: &Board<N>,
    table: &Table<N, V>,
    index: u32,
    parents: impl Fn(&V) -> [u32; 2],
    work: &Work,
) -> Result<String, Halt> {
    let [back, there] =
        [BACKWARD, FORWARD].map(|side| table.lineage(index, |it| parents(it)[side]));
    let line = there.into_iter().rev().chain(back.into_iter().skip(1));
    board.spell(&table.pushes(board, line), work)
}
