//! Rounds of feature-space searches, each with a new strategy and a larger budget.
//!
//! A round begins with a *scout* from one end of the level. Each later *leg* starts from the other
//! end than the last, heads for the best position of that one, and is done if it meets any of them.

use super::commons::Commons;
use super::dice::Dice;
use super::guides::Guide;
use super::guides::bearing::{Away, Toward};
use super::guides::blend::Blend;
use super::guides::follow::Follow;
use super::guides::plan::Plan;
use super::guides::unpack::Unpack;
use super::trail;
use super::tree::{End, Tree};
use crate::board::Push;
use crate::bound::DEAD;
use crate::deadlock::prover::Prover;
use crate::improve::polish;
use crate::search::Engine;
use crate::search::work::{Halt, Work};

/// A search that fills its memory with fewer positions is not worth repeating.
const FEWEST_POSITIONS: u32 = 100;
/// Added to the size of each level, so that no round is over before it has begun.
const SMALL_SIZE: u64 = 5000;
/// Where a short solution is wanted, a campaign ends after so many in a row that are no shorter.
const PATIENCE: u32 = 4;

/// What a scout does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Strategy {
    /// It pulls to find a packing plan.
    Plan,
    /// It spreads the boxes out.
    Loosen { pulls: bool },
    /// It heads straight for the other end.
    Rush { pulls: bool },
}

#[derive(Clone, Copy)]
pub struct Program {
    strategies: &'static [Strategy],
    /// The nodes of the first round, for each unit of a level's size.
    first_nodes: u64,
    /// In percent, from each round to the next.
    growth: u64,
}

impl Program {
    /// Most levels fall quickly to the right strategy, and hardly ever to the wrong one.
    pub const SPRINTS: Self = Self {
        strategies: &[
            Strategy::Plan,
            Strategy::Loosen { pulls: true },
            Strategy::Plan,
            Strategy::Loosen { pulls: false },
            Strategy::Rush { pulls: true },
            Strategy::Plan,
            Strategy::Loosen { pulls: true },
            Strategy::Rush { pulls: false },
        ],
        first_nodes: 8,
        growth: 7,
    };
    /// Small crowded levels, and proofs that there is no solution, need long searches.
    pub const MARATHONS: Self = Self {
        strategies: &[Strategy::Rush { pulls: true }, Strategy::Rush { pulls: false }],
        first_nodes: 160,
        growth: 200,
    };
}

/// A search under way.
struct Leg<'a, const N: usize> {
    tree: Tree<'a, N>,
    /// Its boxes vanish, so it yields a plan and proves nothing.
    unpacks: bool,
    nodes_left: u64,
    /// The legs that are to follow it, and the nodes of each.
    legs_left: u64,
    leg_nodes: u64,
}

pub struct Campaign<'a, 'b, const N: usize> {
    commons: &'b Commons<'a, N>,
    program: Program,
    dice: Dice,
    round: usize,
    pub(super) round_nodes: u64,
    leg: Option<Leg<'a, N>>,
    patience: u32,
}

impl<'a, 'b, const N: usize> Campaign<'a, 'b, N> {
    pub fn new(commons: &'b Commons<'a, N>, program: Program, seed: u64) -> Self {
        // A line has a move or so for each box, and each of those chooses among boxes and squares.
        let course = &commons.survey.courses[0];
        let size = (course.targets.len().pow(2) * course.live.len()) as u64;
        let (dice, round) = (Dice::new(seed), seed as usize);
        let round_nodes = program.first_nodes * (size + SMALL_SIZE);
        Self { commons, program, dice, round, round_nodes, leg: None, patience: PATIENCE }
    }

    fn scout(&mut self, work: &mut Work) -> Result<Leg<'a, N>, Halt> {
        let (survey, dice) = (self.commons.survey, &mut self.dice);
        let (atlas, course) = (&survey.atlas, |pulls| &survey.courses[usize::from(pulls)]);
        let strategy = self.program.strategies[self.round % self.program.strategies.len()];
        let (course, guide): (_, Box<dyn Guide<N>>) = match strategy {
            Strategy::Plan => {
                (course(true), Box::new(Unpack::new(atlas, course(true), dice, work)?))
            }
            Strategy::Loosen { pulls } => {
                let away = Away::new(atlas, course(pulls), work)?;
                (course(pulls), Box::new(Blend::new(course(pulls), away, dice)))
            }
            Strategy::Rush { pulls } => {
                let toward = Toward::new(atlas, course(pulls), course(pulls).targets, work)?;
                (course(pulls), Box::new(Blend::new(course(pulls), toward, dice)))
            }
        };
        let percent = match strategy {
            Strategy::Plan => dice.pick([25, 15, 8]),
            Strategy::Loosen { .. } => dice.pick([20, 10, 33]),
            Strategy::Rush { .. } => dice.pick([50, 20, 33]),
        };
        let (nodes_left, legs_left) = (self.round_nodes / 100 * percent, dice.pick([1, 1, 2, 3]));
        let leg_nodes = (self.round_nodes - nodes_left) / legs_left;
        let perimeter = &survey.perimeters[usize::from(!course.pulls)];
        let (tree, unpacks) =
            (Tree::new(course, guide, perimeter, dice), strategy == Strategy::Plan);
        Ok(Leg { tree, unpacks, nodes_left, legs_left, leg_nodes })
    }

    /// The leg that heads for the node `best` of the last.
    fn follower(
        &mut self,
        last: Leg<'a, N>,
        best: u32,
        work: &mut Work,
    ) -> Result<Leg<'a, N>, Halt> {
        let (survey, dice) = (self.commons.survey, &mut self.dice);
        let (atlas, end) = (&survey.atlas, usize::from(last.tree.course.pulls));
        let (course, line) = (&survey.courses[1 - end], trail::line(&last.tree.trail, best));
        let guide: Box<dyn Guide<N>> = if last.unpacks {
            let sets = line.into_iter().rev().map(|(key, _)| key.boxes).collect();
            let plan = Plan::new(course, sets, dice, work)?;
            Box::new(Follow::new(atlas, course, survey.hotspots(work)?, plan, dice))
        } else {
            let toward = Toward::new(atlas, course, last.tree.trail[best].key.boxes, work)?;
            Box::new(Blend::new(course, toward, dice))
        };
        let Leg { legs_left, leg_nodes, .. } = last;
        let tree = Tree::new(course, guide, &survey.perimeters[end], dice);
        Ok(Leg { tree, unpacks: false, nodes_left: leg_nodes, legs_left: legs_left - 1, leg_nodes })
    }

    /// Returns when it has no more to give.
    fn run(&mut self, provers: [&mut Prover<'a, N>; 2], work: &mut Work) -> Result<(), Halt> {
        while self.patience > 0 {
            work.expand()?;
            let mut leg = self.leg.take().map_or_else(|| self.scout(work), Ok)?;
            let prover = &mut *provers[usize::from(leg.tree.course.pulls)];
            let before = work.tally.generated;
            let end = work.capped(leg.nodes_left, |work| leg.tree.run(prover, work.memory, work));
            leg.nodes_left = leg.nodes_left.saturating_sub(work.tally.generated - before);
            match end {
                Ok(End::Solved(pushes)) => {
                    drop(leg);
                    self.offer(&pushes, work)?;
                    (self.round, self.dice.is_loaded) = (self.round + 1, false);
                }
                Ok(End::Exhausted) if !leg.unpacks => work.findings.prove(DEAD),
                Err(Halt::Paused) if leg.nodes_left > 0 => self.leg = Some(leg),
                Err(Halt::Full) if leg.tree.trail.len() < FEWEST_POSITIONS => {
                    return Err(Halt::Full);
                }
                Ok(_) | Err(Halt::Paused | Halt::Full) => self.move_on(leg, prover, work)?,
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    fn move_on(
        &mut self,
        leg: Leg<'a, N>,
        prover: &mut Prover<N>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let Commons { survey, perimeter_memory, .. } = *self.commons;
        let perimeter = &survey.perimeters[usize::from(leg.tree.course.pulls)];
        perimeter.write().unwrap().absorb(&leg.tree.trail, perimeter_memory, work)?;
        if leg.legs_left > 0
            && let Some(best) = leg.tree.best_node(prover, work)?
        {
            self.leg = Some(self.follower(leg, best, work)?);
        } else {
            (self.round, self.dice.is_loaded) = (self.round + 1, false);
            let more = (self.round_nodes / 100).saturating_mul(self.program.growth);
            self.round_nodes = self.round_nodes.saturating_add(more);
        }
        Ok(())
    }

    fn offer(&mut self, pushes: &[Push], work: &mut Work) -> Result<(), Halt> {
        let (problem, findings) = (self.commons.survey.courses[0].problem, work.findings);
        let found = problem.board.spell(pushes, work)?;
        let solution = work.aside(|job| polish(problem, &found, findings.objective, job));
        let wanted = findings.longest_wanted();
        findings.offer(solution, false);
        self.patience =
            if findings.longest_wanted() < wanted { PATIENCE } else { self.patience - 1 };
        Ok(())
    }
}

impl<const N: usize> Engine for Campaign<'_, '_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        let commons = self.commons;
        let run = |work: &mut Work| commons.with_provers(|provers| self.run(provers, work));
        work.weighing(100 * N, run).err().unwrap_or(Halt::Found)
    }
}
