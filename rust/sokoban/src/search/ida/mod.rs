//! IDA* on pushes, which learns from every failure.
//!
//! An iteration has a budget of waste (see [`crate::bound::distances`]). A node that fails returns
//! the boxes to *blame*: a group that wastes more than the budget even with the level to itself.
//!
//! - The group starts with the box of the first push tried, and takes in the blame of each child
//!   and whatever stands in the way of its own pushes. Other boxes' pushes are never tried.
//! - If a child fails without blaming the box that moved, its parent fails for the same reason.
//! - The group is shrunk, kept as a pattern, and cuts off every later position that contains it.
//!
//! So boxes that do not get in each other's way are never tried in all of their orders.

mod blame;
mod home_run;
mod learn;
pub mod schedule;

use blame::{Closure, close};
use home_run::HomeRuns;

use super::table::{Key, Table};
use super::work::{Halt, Work};
use crate::bits::{Bits, Square};
use crate::board::{Position, Push};
use crate::bound::matching::{Matching, Paths};
use crate::bound::patterns::Patterns;
use crate::bound::{DEAD, Penalty};
use crate::packing::{Packing, Target};
use crate::problem::{Problem, Slide};
use crate::techniques::Technique;

/// A push this many squares from the last one is a jump.
const JUMP: usize = 5;

/// How one pass searches. The default loses no solution.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// A box vanishes when it gets to a goal. Failures still hold, but successes mean nothing.
    pub relaxed: bool,
    /// A box that is packed in order is never pushed again, and packing one is never undone.
    pub goal_cuts: bool,
    /// The waste that packing a box earns, as if the bound overestimated the boxes still out.
    pub bonus: u32,
    /// Waste that was earned and not spent is still there after the next box.
    pub saves_bonus: bool,
    /// After a box is packed the search deepens afresh, so that the bonus is not squandered.
    pub thrifty: bool,
    /// What a box may waste on its way to its goal, beyond what the packing order needs.
    pub detour: u32,
    /// One jump may not follow another.
    pub relevance_cuts: bool,
    /// Of pushes that waste as much, those in the last conflict go before those in known ones.
    pub follows_conflicts: bool,
    /// How much chance has to say in the order of pushes.
    pub noise: u32,
}

#[derive(Clone, Copy)]
pub struct Failure<const N: usize> {
    pub penalty: Penalty<N>,
    /// No push was left out on a guess.
    pub proved: bool,
}

impl<const N: usize> Failure<N> {
    fn proved(boxes: Bits<N>, waste: u32) -> Self {
        Self { penalty: Penalty { boxes, waste }, proved: true }
    }
}

/// The move that led to a node.
#[derive(Clone, Copy)]
struct Arrival {
    from: Square,
    to: Square,
    player_before: Square,
    jumped: bool,
}

pub struct Ida<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    pub style: Style,
    packing: Option<Packing>,
    random: fastrand::Rng,
    path: Vec<Push>,
    patterns: Patterns<N>,
    proofs: Table<N, Penalty<N>>,
    /// Failures that rest on the guesses of this pass.
    guesses: Table<N, Penalty<N>>,
    /// The greatest waste with which each group has been through [`Self::learn`].
    studied: Table<N, u32>,
    /// One for each node of the path.
    matchings: Vec<Matching>,
    depth: usize,
    /// The most packed boxes that have earned a bonus on the path.
    rewarded: usize,
    is_probing: bool,
    paths: Paths,
    slides: Vec<Slide>,
    targets: Vec<Target>,
    home_runs: HomeRuns<N>,
    last_conflict: Bits<N>,
}

impl<'a, const N: usize> Ida<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>, patterns: Patterns<N>, seed: u64) -> Self {
        Self {
            problem,
            style: Style::default(),
            packing: None,
            random: fastrand::Rng::with_seed(seed),
            path: Vec::new(),
            patterns,
            proofs: Table::default(),
            guesses: Table::default(),
            studied: Table::default(),
            matchings: Vec::new(),
            depth: 0,
            rewarded: 0,
            is_probing: false,
            paths: Paths::default(),
            slides: Vec::new(),
            targets: Vec::new(),
            home_runs: HomeRuns::default(),
            last_conflict: Bits::EMPTY,
        }
    }

    fn has(&self, technique: Technique) -> bool {
        self.problem.techniques.has(technique)
    }

    fn forget_guesses(&mut self) {
        self.guesses = Table::default();
    }

    /// One iteration from the start. It halts with [`Halt::Found`] and the solution in `path`.
    pub fn iterate(&mut self, budget: u32, work: &mut Work) -> Result<Failure<N>, Halt> {
        let board = self.problem.board;
        self.path.clear();
        self.slides.clear();
        (self.depth, self.rewarded) = (0, 0);
        self.descend(&self.settle(board.start), None, budget, work)
    }

    /// In a relaxed pass, takes away the boxes that are on goals.
    #[inline]
    fn settle(&self, position: Position<N>) -> Position<N> {
        let board = self.problem.board;
        if self.style.relaxed && position.boxes.meets(&board.goals) {
            board.keeping(&position, position.boxes - board.goals)
        } else {
            position
        }
    }

    fn descend(
        &mut self,
        position: &Position<N>,
        arrival: Option<Arrival>,
        budget: u32,
        work: &mut Work,
    ) -> Result<Failure<N>, Halt> {
        let (problem, boxes) = (self.problem, position.boxes);
        // 1. Solved?
        if boxes.within(&problem.board.goals)
            && problem.distances.waste_at_rest(boxes, position.player) <= budget
        {
            return Err(Halt::Found);
        }
        // 2. Seen before?
        let key = Key::region(position);
        for (table, proved) in [(&self.proofs, true), (&self.guesses, false)] {
            if (proved || !self.style.relaxed)
                && let Some(index) = table.find(&key)
                && table[index].value.waste > budget
            {
                work.cut(Technique::Transpositions, 1);
                return Ok(Failure { penalty: table[index].value, proved });
            }
        }
        // 3. Do known patterns, or the matching, waste too much?
        let estimate = self.patterns.estimate(position, budget);
        if estimate.penalty.waste > budget {
            work.cut(estimate.technique(), 1);
            return Ok(Failure { penalty: estimate.penalty, proved: true });
        }
        if !self.style.relaxed
            && let Some(failure) = self.bound_by_matching(position, arrival, budget, work)?
        {
            return Ok(failure);
        }
        // 4. Search below.
        work.expand()?;
        if self.depth * (16 * size_of::<Position<N>>() + 16 * boxes.len()) > work.memory / 8 {
            return Err(Halt::Full);
        }
        let (before, first_slide) = (work.tally.generated, self.slides.len());
        self.depth += 1;
        let mut failure = stacker::maybe_grow(128 << 10, 4 << 20, || {
            self.branch(position, arrival, budget, estimate.penalty, work)
        })?;
        self.depth -= 1;
        self.slides.truncate(first_slide);
        // 5. Learn.
        let effort = work.tally.generated - before;
        if failure.proved && self.has(Technique::PatternSearch) {
            failure.penalty = self.learn(position, failure.penalty, budget, effort, work)?;
        }
        if self.has(Technique::Transpositions) {
            let table = if failure.proved { &mut self.proofs } else { &mut self.guesses };
            match table.entry(key, failure.penalty, work.memory / 4, work) {
                Ok((index, _)) => table[index].value = failure.penalty,
                Err(Halt::Full) => *table = Table::default(),
                Err(halt) => return Err(halt),
            }
        }
        Ok(failure)
    }

    fn bound_by_matching(
        &mut self,
        position: &Position<N>,
        arrival: Option<Arrival>,
        budget: u32,
        work: &mut Work,
    ) -> Result<Option<Failure<N>>, Halt> {
        let (problem, depth) = (self.problem, self.depth);
        self.matchings.resize_with(self.matchings.len().max(depth + 1), Matching::default);
        let (above, [matching, ..]) = self.matchings.split_at_mut(depth) else { unreachable!() };
        let waste = match arrival {
            Some(Arrival { from, to, player_before, .. }) => problem.rematch(
                matching,
                &above[depth - 1],
                (from, player_before),
                (to, position.player),
                &mut self.paths,
            ),
            None => problem.match_boxes(position, matching, &mut self.paths, work)?,
        };
        if waste <= budget {
            let sealed =
                arrival.is_some_and(|arrival| problem.seals_goals(&position.boxes, arrival.to));
            work.cut(Technique::Freeze, usize::from(sealed));
            return Ok(sealed.then(|| Failure::proved(position.boxes, DEAD)));
        }
        let mut blame = position.boxes;
        if waste < DEAD && problem.techniques.has(Technique::PatternSearch) {
            problem.match_boxes(position, matching, &mut self.paths, work)?;
            let spots: Vec<_> = matching.contenders().collect();
            let contends = |&square: &Square| {
                spots.contains(&problem.distances.sides.spot(square, position.player))
            };
            blame = blame.into_iter().filter(contends).collect();
        }
        Ok(Some(Failure::proved(blame, waste)))
    }

    fn branch(
        &mut self,
        position: &Position<N>,
        arrival: Option<Arrival>,
        budget: u32,
        known: Penalty<N>,
        work: &mut Work,
    ) -> Result<Failure<N>, Halt> {
        let problem = self.problem;
        let learns = self.has(Technique::PatternSearch);
        let mut total = Failure::proved(if learns { Bits::EMPTY } else { position.boxes }, DEAD);
        let mut packed = Bits::EMPTY;
        if let Some(packing) = self.packing.as_ref().filter(|_| !self.style.relaxed) {
            packed = packing.progress(&position.boxes, &mut self.targets);
        }
        if let Some(failure) = self.try_home_run(position, &packed, budget, known.waste, work)? {
            return Ok(failure);
        }

        let must_fill = if learns { Bits::EMPTY } else { problem.board.goals };
        let corral = problem.corral(position, &must_fill);
        if let Some(corral) = corral {
            total.penalty.boxes = if learns { corral } else { position.boxes };
        }
        let first = self.slides.len();
        problem.slides(position, &corral.unwrap_or(position.boxes), &mut self.slides, work);
        self.order(first, arrival, &known.boxes);
        let (mut next, end) = (first, self.slides.len());
        loop {
            let blame = total.penalty.boxes;
            let is_due = |slide: &Slide| {
                (blame.is_empty() || blame.has(slide.from))
                    && (slide.waste <= budget || corral.is_some() || !learns)
            };
            let Some(offset) = self.slides[next..end].iter().position(is_due) else {
                if corral.is_some() || !learns {
                    return Ok(total);
                }
                work.check_if_slow()?;
                match close(problem, position, blame, budget) {
                    Closure::Needs(more) => total.penalty.boxes |= more,
                    Closure::Closed(waste) => {
                        work.cut(Technique::PatternSearch, end - next);
                        total.penalty.waste = total.penalty.waste.min(waste);
                        return Ok(total);
                    }
                }
                continue;
            };
            self.slides[next..=next + offset].rotate_right(1);
            let slide = self.slides[next];
            next += 1;
            let child = self
                .try_slide(position, &slide, arrival, &packed, budget, work)
                .inspect_err(|&halt| {
                    work.cut(
                        Technique::MoveOrdering,
                        if halt == Halt::Found { end - next } else { 0 },
                    );
                })?;
            if learns && !child.penalty.boxes.has(slide.to) && child.penalty.waste > budget {
                work.cut(Technique::PatternSearch, end - next);
                return Ok(child);
            }
            total.penalty.boxes |= child.penalty.boxes.moved(slide.to, slide.from);
            total.penalty.waste = total.penalty.waste.min(slide.waste + child.penalty.waste);
            total.proved &= child.proved;
        }
    }

    fn order(&mut self, first: usize, arrival: Option<Arrival>, known: &Bits<N>) {
        if !self.has(Technique::MoveOrdering) {
            return;
        }
        let (salt, last) = (self.random.u32(..) | 1, arrival.map(|arrival| arrival.to));
        // Going to where the trouble is either ends it or fails early.
        let trouble = if self.style.follows_conflicts { &self.last_conflict } else { known };
        self.slides[first..].sort_by_key(|slide| {
            let height = self.problem.distances.height(slide.to, slide.from).unwrap_or(0);
            let chance = (u32::from(slide.from).wrapping_mul(salt) >> 16) % (self.style.noise + 1);
            (
                slide.waste,
                !trouble.has(slide.from),
                Some(slide.from) != last,
                height + chance as i32,
            )
        });
    }

    /// The failure of a child, in terms of the child's squares.
    fn try_slide(
        &mut self,
        position: &Position<N>,
        slide: &Slide,
        arrival: Option<Arrival>,
        packed: &Bits<N>,
        budget: u32,
        work: &mut Work,
    ) -> Result<Failure<N>, Halt> {
        let (problem, board) = (self.problem, self.problem.board);
        let moved = Bits::of(slide.to);
        work.generate()?;
        let guess = Failure { penalty: Penalty { boxes: moved, waste: DEAD }, proved: false };
        if self.style.goal_cuts && packed.has(slide.from) {
            work.cut(Technique::GoalMacros, 1);
            return Ok(guess);
        }
        let jumped = self.style.relevance_cuts
            && arrival.is_some_and(|last| board.frame.apart(last.to, slide.from) >= JUMP);
        if jumped && arrival.is_some_and(|last| last.jumped) {
            work.cut(Technique::RelevanceCuts, 1);
            return Ok(guess);
        }
        if slide.waste > budget {
            return Ok(Failure::proved(moved, 0));
        }
        if let Some((boxes, technique)) = problem.deadlock(&position.boxes, slide) {
            work.cut(technique, 1);
            let boxes = if technique == Technique::Freeze {
                problem.freeze.shrink(board, boxes)
            } else {
                boxes
            };
            return Ok(Failure::proved(boxes, DEAD));
        }
        let child = self.settle(problem.after(position, slide));
        let length = self.path.len();
        self.path.extend(board.slide(slide.from, slide.to, slide.direction));
        let arrival =
            Arrival { from: slide.from, to: slide.to, player_before: position.player, jumped };
        let failure = self.descend(&child, Some(arrival), budget - slide.waste, work)?;
        self.path.truncate(length);
        Ok(failure)
    }
}
