//! The passes of IDA* on pushes: sound ones that raise the lower bound, and restarts that guess.

use super::{Ida, Style};
use crate::bound::DEAD;
use crate::bound::patterns::Patterns;
use crate::packing::Packing;
use crate::problem::Problem;
use crate::search::Engine;
use crate::search::work::{Halt, Work};
use crate::techniques::Technique;

/// The nodes of the shortest restart, for each box.
const RESTART_NODES: u64 = 400;
/// The share of a sound slice, in percent, that relaxed passes get until one succeeds.
const RELAXED_SHARE: u64 = 70;

pub struct Schedule<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    ida: Ida<'a, N>,
    /// The share of each slice, in percent, that goes to sound passes.
    proving: u64,
    /// Relaxed passes have raised the bound as far as they can.
    relaxed_solved: bool,
    restarts: u64,
    /// The nodes that restarts have taken beyond their share.
    overdraft: u64,
}

/// 1, 1, 2, 1, 1, 2, 4, ...: restart lengths that are within a logarithm of the best fixed one.
fn luby(index: u64) -> u64 {
    let half = (index + 1).next_power_of_two() / 2;
    if index + 1 == 2 * half { half } else { luby(index + 1 - half) }
}

impl<'a, const N: usize> Schedule<'a, N> {
    pub fn new(
        problem: &'a Problem<'a, N>,
        patterns: Patterns<N>,
        proving: u64,
        seed: u64,
    ) -> Self {
        Self {
            problem,
            ida: Ida::new(problem, patterns, seed),
            proving,
            relaxed_solved: false,
            restarts: 0,
            overdraft: 0,
        }
    }

    /// The first plan is the plain one, and later ones vary. It is made whole, whatever the slice.
    fn plan_packing(&mut self, work: &mut Work) -> Result<(), Halt> {
        self.ida.forget_guesses();
        if self.problem.techniques.has(Technique::GoalMacros) {
            let (is_first, random) = (self.ida.packing.is_none(), &mut self.ida.random);
            let noise = if is_first { 0 } else { [0, 4, 8, 30][random.usize(..4)] };
            let mut packing = Packing::new(self.problem, || random.i32(0..=noise), work)?;
            if !is_first && random.bool() {
                packing.join_areas();
            }
            self.ida.packing = Some(packing);
        }
        Ok(())
    }

    /// The least waste that is not yet ruled out. Waste is even.
    fn least_waste(&self, work: &Work) -> u32 {
        work.findings.lower_pushes().saturating_sub(self.problem.distances.base).next_multiple_of(2)
    }

    /// Deepens from the proved bound up to `most` waste.
    fn deepen(&mut self, most: u32, work: &mut Work) -> Result<(), Halt> {
        let mut budget = self.least_waste(work);
        while budget <= most {
            let outcome = self.ida.iterate(budget, work);
            if matches!(outcome, Err(Halt::Found)) && !self.ida.style.relaxed {
                work.findings.offer(self.problem.board.spell(&self.ida.path, work)?, false);
            }
            let failure = outcome?;
            if failure.proved {
                work.findings.prove_pushes(self.problem.distances.base + failure.penalty.waste);
            }
            work.check()?;
            budget = failure.penalty.waste.max(self.least_waste(work));
        }
        Ok(())
    }

    fn prove(&mut self, nodes: u64, work: &mut Work) -> Result<(), Halt> {
        let mut relaxed = 0;
        if !self.relaxed_solved && self.problem.techniques.has(Technique::PatternSearch) {
            relaxed = nodes / 100 * RELAXED_SHARE;
            self.ida.style = Style { relaxed: true, ..Style::default() };
            match work.capped(relaxed, |work| self.deepen(DEAD - 1, work)) {
                Err(Halt::Found) => self.relaxed_solved = true,
                Err(Halt::Paused) => {}
                other => return other,
            }
        }
        self.plan_packing(work)?;
        self.ida.style = Style::default();
        work.capped(nodes - relaxed, |work| self.deepen(DEAD - 1, work))
    }

    /// One restart. No style suits all levels, so each draws its own.
    fn guess(&mut self, work: &mut Work) -> Result<(), Halt> {
        let has = |technique| self.problem.techniques.has(technique);
        self.restarts += 1;
        self.plan_packing(work)?;
        let random = &mut self.ida.random;
        let bonuses =
            if work.findings.has_solution() { [0, 0, 0, 2, 2, 4] } else { [2, 4, 6, 10, 20, 40] };
        self.ida.style = Style {
            relaxed: false,
            goal_cuts: has(Technique::GoalMacros) && random.bool(),
            bonus: if has(Technique::Overestimation) {
                bonuses[random.usize(..bonuses.len())]
            } else {
                0
            },
            saves_bonus: random.bool(),
            thrifty: random.u8(..3) > 0,
            detour: [0, 4, 20][random.usize(..3)],
            relevance_cuts: has(Technique::RelevanceCuts) && random.u8(..6) == 0,
            follows_conflicts: random.bool(),
            noise: random.u32(..=30),
        };
        if self.restarts == 1 {
            // A level that is large but easy needs no guessing, and has its optimum at once.
            self.ida.style = Style::default();
        }
        let most = work.findings.longest_wanted().saturating_sub(self.problem.distances.base);
        let nodes = RESTART_NODES * self.problem.distances.goals.len() as u64 * luby(self.restarts);
        match work.capped(nodes, |work| self.deepen(most, work)) {
            // Fewer pushes are no help where moves count.
            Err(Halt::Found) if work.findings.objective.counts_moves() => Err(Halt::Found),
            Ok(()) | Err(Halt::Found | Halt::Paused | Halt::Full) => {
                work.generate().and(work.check())
            }
            Err(halt) => Err(halt),
        }
    }

    fn run(&mut self, nodes: u64, work: &mut Work) -> Result<(), Halt> {
        let guessing = nodes / 100 * (100 - self.proving);
        while self.overdraft < guessing {
            let before = work.tally.generated;
            self.guess(work)?;
            self.overdraft += work.tally.generated - before;
        }
        self.overdraft -= guessing;
        if self.proving > 0 { self.prove(nodes - guessing, work) } else { Err(Halt::Paused) }
    }
}

impl<const N: usize> Engine for Schedule<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        // A restart that was cut short would be wasted, so this keeps its own account of the slice.
        let nodes = std::mem::replace(&mut work.pause_at, u64::MAX) - work.tally.generated;
        self.run(nodes, work).err().unwrap_or(Halt::Found)
    }
}
