//! The order in which to fill the goals.
//!
//! Start with every goal full, and pull the boxes out one at a time, each to a square where a box
//! starts, with as little waste as can be. The reverse of that order blocks nobody.

use std::collections::VecDeque;

use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::bound::DEAD;
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::work::{Halt, Work};

/// A plan is only advice, so it takes no more than this many nodes times words of a board.
const PLAN_EFFORT: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub struct Target {
    pub goal: Square,
    /// What a box wastes to get there past those that came before it.
    pub waste: u32,
}

pub struct Packing {
    pub order: Vec<Target>,
    /// The same order, parted into areas of nearby goals, which fill independently.
    areas: Vec<Vec<Target>>,
}

impl Packing {
    /// `noise` is added to each goal's depth, which decides among goals that are equally easy.
    pub fn new<const N: usize>(
        problem: &Problem<N>,
        mut noise: impl FnMut() -> i32,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let board = problem.board;
        let mut left = problem.distances.goals.clone();
        left.sort_by_cached_key(|&goal| {
            let height = problem.distances.height(goal, board.start.player);
            noise() - 4 * height.unwrap_or(0)
        });
        let (mut full, mut sinks) = (board.goals, Bits::EMPTY);
        let (mut order, mut player) = (Vec::new(), None);
        let give_up_at = work.tally.generated + PLAN_EFFORT / N as u64;
        'goals: while !left.is_empty() && work.tally.generated <= give_up_at {
            if sinks.is_empty() {
                // Where some boxes start on goals, the other starts have to serve again.
                sinks = board.start.boxes - board.goals;
            }
            work.check_if_slow()?;
            let regions: Vec<_> = match player {
                Some(player) => vec![board.position(full, player)],
                None => board.positions(full).collect(),
            };
            for allowance in [0, 2, 4, 8, DEAD - 1] {
                for (index, &goal) in left.iter().enumerate() {
                    if work.tally.generated > give_up_at {
                        break;
                    }
                    work.check_if_slow()?;
                    for region in regions
                        .iter()
                        .filter(|region| board.around(&Bits::of(goal)).meets(&region.reach))
                    {
                        if let Some(exit) =
                            pull_out(problem, region, goal, &sinks, allowance, work)?
                        {
                            order.push(Target { goal, waste: exit.waste });
                            (full, sinks) = (full.without(goal), sinks.without(exit.square));
                            player = Some(exit.player);
                            left.remove(index);
                            continue 'goals;
                        }
                    }
                }
            }
            // This box starts on a goal, or others must be parked to make way for it.
            let goal = left.remove(0);
            order.push(Target { goal, waste: 0 });
            full = full.without(goal);
        }
        order.extend(left.into_iter().map(|goal| Target { goal, waste: 0 }));
        order.reverse();

        let (mut areas, mut rest) = (Vec::new(), board.goals);
        let near_goals = (board.goals | board.around(&board.goals)) & board.floor;
        while let Some(goal) = rest.first() {
            let area = board.flood(Bits::of(goal), &near_goals);
            areas.push(order.iter().filter(|target| area.has(target.goal)).copied().collect());
            rest -= area;
        }
        Ok(Self { order, areas })
    }

    /// Holds the areas to the one order, for levels where one of them is the way to another.
    pub fn join_areas(&mut self) {
        self.areas = vec![self.order.clone()];
    }

    /// The boxes that are in place in the order, and the next goal of each area.
    pub fn progress<const N: usize>(&self, boxes: &Bits<N>, next: &mut Vec<Target>) -> Bits<N> {
        let mut packed = Bits::EMPTY;
        next.clear();
        for area in &self.areas {
            let filled = area.iter().take_while(|target| boxes.has(target.goal));
            let count = filled.inspect(|target| packed.insert(target.goal)).count();
            next.extend(area.get(count));
        }
        packed
    }
}

#[derive(Clone, Copy)]
struct Exit {
    square: Square,
    player: Square,
    waste: u32,
}

/// Pulls the box on `goal` to the farthest of the sinks that cost the least waste.
fn pull_out<const N: usize>(
    problem: &Problem<N>,
    start: &Position<N>,
    goal: Square,
    sinks: &Bits<N>,
    allowance: u32,
    work: &mut Work,
) -> Result<Option<Exit>, Halt> {
    const PATIENCE: usize = 2000;
    let board = problem.board;
    let mut seen = [Bits::<N>::EMPTY; 4];
    let mut queue = VecDeque::from([(*start, goal, 0)]);
    let (mut best, mut steps) = (None::<Exit>, 0);
    while let Some((position, square, waste)) = queue.pop_front() {
        steps += 1;
        work.generate()?;
        if sinks.has(square) && best.is_none_or(|best| waste <= best.waste) {
            best = Some(Exit { square, player: position.player, waste });
        }
        if best.is_some() && steps * N > PATIENCE {
            break;
        }
        for direction in Direction::ALL {
            let to = board.behind(square, direction);
            if position.reach.has(to)
                && position.reach.has(board.behind(to, direction))
                && !seen[direction as usize].has(to)
            {
                let waste = waste + problem.waste(to, direction);
                if waste <= best.map_or(allowance, |best| best.waste) {
                    seen[direction as usize].insert(to);
                    queue.push_back((board.pull(&position, square, direction), to, waste));
                }
            }
        }
    }
    Ok(best)
}
