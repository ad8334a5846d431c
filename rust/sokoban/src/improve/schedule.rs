//! Trying vicinities of many shapes, in turn with the exact search that can end it all.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use mossa_core::{Job, Limit};

use super::script::Script;
use super::vicinity::Vicinity;
use super::{cost, polish, with_ties};
use crate::level::Level;
use crate::problem::Problem;
use crate::search::work::{Findings, Objective, Tally, count_pushes};
use crate::solve::{Algorithm, Options, account, solve};
use crate::techniques::Techniques;

/// The first budget of the exact search, which is enough for most small levels.
const FIRST_PROOF: u64 = 20_000;
/// The nodes that vicinities get for each one of the exact search.
const PROOF_SHARE: u64 = 12;
/// With no limit, the work ends after this many nodes for each run have gained nothing.
const PATIENCE: u64 = 20_000;
/// Long solutions get no more than this.
const MOST_PATIENCE: u64 = 5_000_000;

struct Solutions {
    best: String,
    /// As good in what counts. It drifts, so that later passes start from new ground.
    current: Script,
}

/// The work on one objective, which threads share.
pub struct Session<'a, const N: usize> {
    level: &'a Level,
    problem: &'a Problem<'a, N>,
    job: &'a Job,
    findings: Findings,
    solutions: Mutex<Solutions>,
    /// The job's nodes at the last gain.
    gained_at: AtomicU64,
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
        let current = Script::parse(problem, solution);
        let solutions = Mutex::new(Solutions { best: solution.to_owned(), current });
        Self { level, problem, job, findings, solutions, gained_at: AtomicU64::new(0) }
    }

    /// The best solution, the lower bound, and whether the solution is proved best.
    pub fn run(self, tally: &mut Tally) -> (String, u32, bool) {
        let (job, given) = (self.job, self.solutions.lock().unwrap().best.clone());
        let (polished, polishing) = polish(self.problem, &given, self.findings.objective, job);
        tally.add(&polishing);
        self.offer(polished);
        tally.add(&self.prove(FIRST_PROOF, job.limit.memory));
        if !self.is_over() {
            let memory = job.memory_allowed() / job.threads() as u64;
            let tallies = job.parallel(job.threads(), |worker| self.work(worker, memory));
            tallies.iter().for_each(|more| tally.add(more));
        }
        let best = self.solutions.into_inner().unwrap().best;
        (best, self.findings.lower(), self.findings.is_optimal())
    }

    fn is_over(&self) -> bool {
        let Limit { seconds, nodes, .. } = self.job.limit;
        let runs = self.solutions.lock().unwrap().current.len() as u64;
        let idle = self.job.nodes().saturating_sub(self.gained_at.load(Relaxed));
        let has_dried_up = idle > (PATIENCE * runs).min(MOST_PATIENCE);
        self.findings.is_done()
            || self.job.check().is_err()
            || (has_dried_up && seconds.is_none() && nodes.is_none())
    }

    fn work(&self, worker: usize, memory: u64) -> Tally {
        let (problem, objective) = (self.problem, self.findings.objective);
        let mut work = account(problem.board, self.job, &self.findings);
        work.memory = memory as usize;
        let order = if objective.counts_moves() { with_ties(objective) } else { objective };
        let mut random = Rng::with_seed(worker as u64);
        let mut proof = 4 * FIRST_PROOF;
        while !self.is_over() {
            if worker == 0 && self.job.nodes() > PROOF_SHARE * proof {
                work.close();
                work.tally.add(&self.prove(proof, Some(memory)));
                proof *= 4;
                continue;
            }
            let script = self.solutions.lock().unwrap().current.clone();
            let vicinity = Vicinity::random(problem, &script, order, self.job.nodes(), &mut random);
            let pushes = vicinity.search(problem, &script, &mut random, &mut work);
            if pushes != script.pushes {
                self.offer(problem.board.spell(&pushes));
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
        let (algorithm, techniques) = (Algorithm::Auto, Techniques::ALL);
        let options =
            Options { objective, algorithm, techniques, memory: memory.unwrap_or(u64::MAX) };
        let outcome = solve(self.level, &options, &job.part(limit, 1));
        let _over = job.spend(outcome.tally.generated);
        if let Some(solution) = outcome.solution {
            self.offer(solution.clone());
            self.findings.offer(solution, outcome.optimal);
        }
        self.findings.prove(outcome.lower_bound.unwrap_or(length));
        outcome.tally
    }

    fn offer(&self, solution: String) {
        let objective = self.findings.objective;
        let mut held = self.solutions.lock().unwrap();
        let costs = |order| (cost(order, &solution), cost(order, &held.best));
        let ((new, old), (tied_new, tied_old)) = (costs(objective), costs(with_ties(objective)));
        if new < old {
            self.gained_at.store(self.job.nodes(), Relaxed);
            self.findings.offer(solution.clone(), false);
        }
        if new <= old {
            held.current = Script::parse(self.problem, &solution);
        }
        if tied_new < tied_old {
            held.best = solution;
        }
        let (pushes, moves) = (count_pushes(&held.best), held.best.len());
        self.job.begin(format!("improving: {pushes} pushes, {moves} moves"), None);
    }
}
