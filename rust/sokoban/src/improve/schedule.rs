//! Trying vicinities of many shapes, in turn with the exact search that can end it all.

use std::sync::Mutex;

use fastrand::Rng;
use mossa_core::{Job, Limit};

use super::script::Script;
use super::vicinity::Vicinity;
use super::{cost, polish, with_ties};
use crate::bound::database::placements;
use crate::level::Level;
use crate::problem::Problem;
use crate::search::work::{Findings, Objective, Tally, Work, count_pushes};
use crate::solve::{Options, solve};

/// The first budget of the exact search.
const FIRST_PROOF: u64 = 20_000;
/// With fewer placements of the boxes the exact search is the quickest way, and starts with more.
const FEW_PLACEMENTS: f64 = 1e6;
const SMALL_LEVEL_PROOF: u64 = 1_000_000;
/// The nodes that vicinities get for each one of the exact search.
const PROOF_SHARE: u64 = 12;
/// The first descent has dried up when this many nodes for each run have gained nothing.
const PATIENCE: u64 = 20_000;
/// Long solutions get no more than this.
const MOST_PATIENCE: u64 = 5_000_000;

/// One series of passes from the given solution. Each ends in a local optimum of its own, and
/// the best of several is better than one long one.
#[derive(Clone)]
struct Descent {
    number: u64,
    /// It drifts among solutions of the same cost, so that later passes start from new ground.
    script: Script,
    cost: u64,
    /// The job's nodes when it began, and at its last gain.
    began_at: u64,
    gained_at: u64,
}

impl Descent {
    fn has_dried_up(&self, nodes: u64) -> bool {
        let patience = (PATIENCE * self.script.len() as u64).min(MOST_PATIENCE);
        // Later ones wait longer, and so come to wider vicinities.
        nodes.saturating_sub(self.gained_at) > patience + patience * self.number / 8
    }
}

/// The work on one objective, which threads share.
pub struct Session<'a, const N: usize> {
    level: &'a Level,
    problem: &'a Problem<'a, N>,
    job: &'a Job,
    findings: Findings,
    /// Unlike the findings' solution, it breaks ties that the objective leaves.
    best: Mutex<String>,
    first: Descent,
    descent: Mutex<Descent>,
}

impl<'a, const N: usize> Session<'a, N> {
    pub fn new(
        level: &'a Level,
        problem: &'a Problem<'a, N>,
        objective: Objective,
        solution: &str,
        lower: u32,
        job: &'a Job,
    ) -> Self {
        let findings = Findings::new(objective, None);
        findings.offer(solution.to_owned(), false);
        findings.prove(lower);
        let (script, cost) = (Script::parse(problem, solution), cost(objective, solution));
        let first = Descent { number: 0, script, cost, began_at: 0, gained_at: 0 };
        let (best, descent) = (Mutex::new(solution.to_owned()), Mutex::new(first.clone()));
        Self { level, problem, job, findings, best, first, descent }
    }

    /// The best solution, the lower bound, and whether the solution is proved best.
    pub fn run(self, tally: &mut Tally) -> (String, u32, bool) {
        let (job, given) = (self.job, self.best.lock().unwrap().clone());
        let (polished, polishing) = polish(self.problem, &given, self.findings.objective, job);
        tally.add(&polishing);
        self.offer(polished, None);
        tally.add(&self.prove(self.first_proof(), job.limit.memory.map(|most| most / 2)));
        if !self.is_over() {
            let memory = job.memory_allowed() / job.threads() as u64;
            let tallies = job.parallel(job.threads(), |worker| self.work(worker, memory));
            tallies.iter().for_each(|more| tally.add(more));
        }
        (self.best.into_inner().unwrap(), self.findings.lower(), self.findings.is_optimal())
    }

    fn first_proof(&self) -> u64 {
        let states = placements(self.problem.live.len(), self.problem.board.goals.len());
        // Under a tight limit, the vicinities keep half.
        let most = self.job.limit.nodes.map_or(u64::MAX, |nodes| nodes / 2 + 1);
        if states < FEW_PLACEMENTS { SMALL_LEVEL_PROOF } else { FIRST_PROOF }.min(most)
    }

    fn is_over(&self) -> bool {
        self.findings.is_done() || self.job.check().is_err()
    }

    /// The descent to work on. Without a limit there is only one.
    fn descent(&self) -> Option<Descent> {
        let (nodes, limit) = (self.job.nodes(), self.job.limit);
        let mut descent = self.descent.lock().unwrap();
        if descent.has_dried_up(nodes) {
            if limit.seconds.is_none() && limit.nodes.is_none() {
                return None;
            }
            let number = descent.number + 1;
            *descent = Descent { number, began_at: nodes, gained_at: nodes, ..self.first.clone() };
        }
        Some(descent.clone())
    }

    fn work(&self, worker: usize, memory: u64) -> Tally {
        let (problem, objective) = (self.problem, self.findings.objective);
        let mut work = Work::on(problem.board, self.job, &self.findings);
        work.memory = memory as usize / 2;
        let order = if objective.counts_moves() { with_ties(objective) } else { objective };
        let mut random = Rng::with_seed(worker as u64);
        let mut proof = 4 * self.first_proof();
        while !self.is_over()
            && let Some(Descent { number, script, began_at, .. }) = self.descent()
        {
            if worker == 0 && self.job.nodes() > PROOF_SHARE * proof {
                // The allocator may still hold what the vicinities took.
                work.tally.add(&self.prove(proof, Some(memory / 2)));
                proof *= 4;
                continue;
            }
            let spent = self.job.nodes() - began_at;
            let vicinity = Vicinity::random(problem, &script, order, spent, &mut random);
            let pushes = vicinity.search(problem, &script, &mut random, &mut work);
            if pushes != script.pushes
                && let Ok(solution) = problem.board.spell(&pushes, &work)
            {
                self.offer(solution, Some(number));
            }
            // Copying the script counts too, so that passes with no memory to search in still end.
            let _over = (0..script.len()).try_for_each(|_| work.generate());
            work.close();
        }
        work.tally
    }

    /// Runs the exact search for a better solution.
    fn prove(&self, nodes: u64, memory: Option<u64>) -> Tally {
        let (job, objective) = (self.job, self.findings.objective);
        if self.is_over() {
            return Tally::default();
        }
        let length = self.findings.longest_wanted() + 1;
        let limit = Limit {
            seconds: job.limit.seconds.map(|seconds| seconds - job.seconds()),
            nodes: Some(nodes.min(job.meter(1).left())),
            depth: Some(if objective == with_ties(objective) { length } else { length - 1 }),
            memory,
        };
        let options = Options::auto(objective, memory.unwrap_or(u64::MAX));
        let outcome = solve(self.level, &options, &job.part(limit, 1));
        let _over = job.spend(outcome.tally.generated);
        // These nodes say nothing of whether the descent has dried up.
        self.descent.lock().unwrap().gained_at += outcome.tally.generated;
        if let Some(solution) = outcome.solution {
            self.offer(solution.clone(), None);
            self.findings.offer(solution, outcome.optimal);
        }
        self.findings.prove(outcome.lower_bound.unwrap_or(length));
        outcome.tally
    }

    /// `origin` is the number of the descent that it comes from, which may have ended since.
    fn offer(&self, solution: String, origin: Option<u64>) {
        let objective = self.findings.objective;
        let new = cost(objective, &solution);
        let mut descent = self.descent.lock().unwrap();
        if new <= descent.cost
            && origin.is_none_or(|number| number == descent.number)
            && !self.is_over()
        {
            if new < descent.cost {
                (descent.cost, descent.gained_at) = (new, self.job.nodes());
            }
            descent.script = Script::parse(self.problem, &solution);
        }
        let mut best = self.best.lock().unwrap();
        if cost(with_ties(objective), &solution) < cost(with_ties(objective), &best) {
            self.findings.offer(solution.clone(), false);
            *best = solution;
        }
        let (pushes, moves) = (count_pushes(&best), best.len());
        self.job.begin(format!("improving: {pushes} pushes, {moves} moves"), None);
    }
}
