//! Goal macros: taking one box all the way to a goal while the others stay still.
//!
//! Such a *home run* is tried before any single push. If what follows fails without blaming that
//! box, the other pushes need no trying, so most goal cuts turn out to be sound.

use std::collections::VecDeque;

use super::{Arrival, Failure, Ida};
use crate::bits::{Bits, Square};
use crate::board::{Position, Push};
use crate::bound::{DEAD, Penalty};
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::work::{Halt, Work};
use crate::techniques::Technique;

/// The most nodes, times words of a board, after which one look for a home run tries no more boxes.
const LOOK_EFFORT: u64 = 100_000;

/// A box at the end of some pushes.
#[derive(Clone, Copy)]
struct Run<const N: usize> {
    position: Position<N>,
    square: Square,
    waste: u32,
    /// The run that is one push shorter, and that push.
    last: Option<(u32, Direction)>,
}

/// Working memory.
#[derive(Default)]
pub struct HomeRuns<const N: usize> {
    runs: Vec<Run<N>>,
    queue: VecDeque<u32>,
}

impl<const N: usize> HomeRuns<N> {
    /// Pushes the box on `from` to `goal`, or to any goal, wasting at most `allowance`. The
    /// pushes are added to `path`. A run to any goal must not lose the player any ground.
    fn find(
        &mut self,
        problem: &Problem<N>,
        start: &Position<N>,
        from: Square,
        (goal, allowance): (Option<Square>, u32),
        path: &mut Vec<Push>,
        work: &mut Work,
    ) -> Result<Option<Run<N>>, Halt> {
        let (board, distances) = (problem.board, &problem.distances);
        let column = goal.and_then(|goal| distances.goals.binary_search(&goal).ok());
        let still_to_waste = |square, player| {
            column.map_or(0, |column| {
                u32::from(distances.waste.row(distances.sides.spot(square, player))[column])
            })
        };
        let allowance = allowance.min(DEAD - 1);
        if still_to_waste(from, start.player) > allowance {
            return Ok(None);
        }
        let mut seen = [Bits::<N>::EMPTY; 4];
        self.runs.clear();
        self.runs.push(Run { position: *start, square: from, waste: 0, last: None });
        self.queue.clear();
        self.queue.push_back(0);
        while let Some(index) = self.queue.pop_front() {
            let run = self.runs[index as usize];
            let arrived = goal.map_or(board.goals.has(run.square), |goal| goal == run.square);
            if arrived
                && (goal.is_some() || start.reach.without(run.square).within(&run.position.reach))
            {
                let (end, mut step) = (path.len(), &run);
                while let Some((before, direction)) = step.last {
                    step = &self.runs[before as usize];
                    path.push(Push { from: step.square, direction });
                }
                path[end..].reverse();
                return Ok(Some(run));
            }
            for direction in Direction::ALL {
                let (to, step) =
                    (board.next(run.square, direction), problem.waste(run.square, direction));
                let waste = run.waste + step;
                if waste <= allowance
                    && run.position.reach.has(board.behind(run.square, direction))
                    && !run.position.boxes.has(to)
                    && !seen[direction as usize].has(to)
                    && waste + still_to_waste(to, run.square) <= allowance
                {
                    work.generate()?;
                    seen[direction as usize].insert(to);
                    let position = board.after(&run.position, run.square, to, run.square);
                    let next = self.runs.len() as u32;
                    self.runs.push(Run {
                        position,
                        square: to,
                        waste,
                        last: Some((index, direction)),
                    });
                    if step == 0 { self.queue.push_front(next) } else { self.queue.push_back(next) }
                }
            }
        }
        Ok(None)
    }
}

impl<const N: usize> Ida<'_, N> {
    /// Searches on after a home run, if there is one. Returns a failure that settles this node.
    pub(super) fn try_home_run(
        &mut self,
        position: &Position<N>,
        packed: &Bits<N>,
        budget: u32,
        known: u32,
        work: &mut Work,
    ) -> Result<Option<Failure<N>>, Halt> {
        let (mut style, length, rewarded) = (self.style, self.path.len(), self.rewarded);
        let Some((from, run)) = self.find_home_run(position, packed, budget, work)? else {
            return Ok(None);
        };
        // Packing a box again earns nothing, or the search could go round in circles for ever.
        if packed.len() < rewarded {
            style.bonus = 0;
        } else if style.bonus > 0 {
            self.rewarded = packed.len() + 1;
        }
        let child = self.settle(run.position);
        let arrival =
            Arrival { from, to: run.square, player_before: position.player, jumped: false };
        let left = budget.saturating_sub(run.waste);
        let most = left.max(style.bonus + if style.saves_bonus { left } else { known.min(left) });
        let mut allowed = if style.thrifty && style.bonus > 0 { 0 } else { most };
        let Penalty { boxes, waste } = loop {
            let failure = self.descend(&child, Some(arrival), allowed, work)?;
            work.cut(Technique::Overestimation, usize::from(allowed > left));
            allowed = failure.penalty.waste;
            if allowed > most {
                self.path.truncate(length);
                self.rewarded = rewarded;
                if allowed > budget
                    && !failure.penalty.boxes.has(run.square)
                    && self.has(Technique::PatternSearch)
                {
                    work.cut(Technique::GoalMacros, 1);
                    return Ok(Some(failure));
                }
                break failure.penalty;
            }
        };
        let is_cut = style.goal_cuts && position.reach.without(run.square).within(&child.reach);
        work.cut(Technique::GoalMacros, usize::from(is_cut));
        let penalty =
            Penalty { boxes: boxes.moved(run.square, from), waste: (run.waste + waste).min(DEAD) };
        Ok(is_cut.then_some(Failure { penalty, proved: false }))
    }

    /// The lowest box that can go to the next goal of an area, and how it ends.
    fn find_home_run(
        &mut self,
        position: &Position<N>,
        packed: &Bits<N>,
        budget: u32,
        work: &mut Work,
    ) -> Result<Option<(Square, Run<N>)>, Halt> {
        let (problem, style) = (self.problem, self.style);
        if !self.has(Technique::GoalMacros) {
            return Ok(None);
        }
        let movers = (position.boxes - *packed) & problem.board.around(&position.reach);
        let mut movers: Vec<_> = movers.into_iter().collect();
        movers.sort_by_key(|&square| problem.distances.height(square, position.player));
        // With a bonus, the way to the goal is free as far as the plan expects it to waste.
        let most = if style.bonus > 0 { DEAD } else { budget };
        let in_order = self
            .targets
            .iter()
            .map(|target| (Some(target.goal), most.min(target.waste + style.detour)));
        let give_up_at = work.tally.generated + LOOK_EFFORT / N as u64;
        for target in in_order.filter(|_| !style.relaxed).chain(style.relaxed.then_some((None, 0)))
        {
            work.check_if_slow()?;
            for &from in &movers {
                if work.tally.generated > give_up_at {
                    return Ok(None);
                }
                if let Some(run) =
                    self.home_runs.find(problem, position, from, target, &mut self.path, work)?
                {
                    return Ok(Some((from, run)));
                }
            }
        }
        Ok(None)
    }
}
