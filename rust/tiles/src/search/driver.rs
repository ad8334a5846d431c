//! Iterative deepening, over any kernel.
//!
//! While it is small, the fringe of each iteration is kept and the next starts from it, nearest
//! the goal first, as in A*. So nothing is searched twice, and the last iteration is mostly skipped.
//! Once the fringe is full it is fixed, and its chunks are the tasks of depth-first iterations on
//! all threads. The first stage always gives the same chunks, so a search can be resumed, or shared
//! between machines, by naming those that are done.
//!
//! Korf, "Depth-first iterative-deepening" (1985); Bu and Korf, "A*+IDA*" (2019).

use std::hash::{Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mossa_core::{Error, Job, Result, Stop};
use rustc_hash::FxHasher;

use super::cursor::{CHUNKS, Cursor};
use super::kernel::{Kernel, Work};
use super::walker::{Iteration, Survey, Team, Walker};
use crate::{Board, Move};

/// The share of cut nodes, those nearest the goal, that are searched on to the next bound.
const SCOUTED_ONE_IN: usize = 256;

pub struct Request<'a> {
    pub board: &'a Board,
    /// A length that no solution is below. It has the parity of the solutions.
    pub first_bound: u32,
    /// How large the fringe may grow; 0 for plain IDA*.
    pub fringe_bytes: usize,
    /// Whether to look for a solution of the next bound on the way.
    pub scouts: bool,
    pub cursor: Option<&'a Mutex<Cursor>>,
}

#[derive(Default)]
pub struct Outcome {
    /// The length of a solution, and as many of its first moves as the kernel remembers. One that
    /// was scouted before the limit came may be longer than the bound allows.
    pub found: Option<(u32, Vec<Move>)>,
    /// Every bound below this has failed.
    pub bound: u32,
    pub generated: u64,
    pub expanded: u64,
    /// See [`Kernel::beyond`].
    pub beyond: u64,
}

/// A kernel with its types hidden: the one dynamic call of a search.
pub trait Engine: Send + Sync {
    /// Running out of the job's limit is an outcome too.
    fn search(&self, request: &Request, job: &Job) -> Result<Outcome>;
}

impl<K: Kernel> Engine for K {
    fn search(&self, request: &Request, job: &Job) -> Result<Outcome> {
        let root = self.root(request.board)?;
        let outcome = Outcome { bound: request.first_bound, generated: 1, ..Outcome::default() };
        let mut search = Search { kernel: self, job, outcome };
        search.raise_bound(self.estimate(&root));
        match search.run(root, request) {
            Ok(()) | Err(Error::Stopped(Stop::Limit)) => Ok(search.outcome),
            Err(error) => Err(error),
        }
    }
}

struct Search<'a, K> {
    kernel: &'a K,
    job: &'a Job,
    outcome: Outcome,
}

impl<K: Kernel> Search<'_, K> {
    /// Keeps the bound's parity, which is that of every solution.
    fn raise_bound(&mut self, at_least: u32) {
        let bound = &mut self.outcome.bound;
        *bound += at_least.min(u32::MAX - 2).saturating_sub(*bound).next_multiple_of(2);
    }

    fn record(&mut self, goal: &K::Node) {
        (self.outcome.found, self.outcome.beyond) =
            (Some(self.kernel.path(goal)), self.kernel.beyond(goal));
    }

    fn count(&mut self, work: &Work<K::Node>) {
        self.outcome.generated += work.generated;
        self.outcome.expanded += work.expanded;
    }

    fn check_depth(&self) -> Result<(), Stop> {
        if self.job.limit.depth.is_some_and(|most| self.outcome.bound > most) {
            Err(Stop::Limit)
        } else {
            Ok(())
        }
    }

    fn run(&mut self, root: K::Node, request: &Request) -> Result<()> {
        let mut walker = Walker::new(self.kernel, self.job);
        let fringe =
            self.grow_fringe(root, request.fringe_bytes / self.kernel.node_bytes(), &mut walker);
        self.count(&walker.work);
        drop(walker);
        let Some(fringe) = fringe? else { return Ok(()) };

        let own = Mutex::default();
        let cursor = request.cursor.unwrap_or(&own);
        let fingerprint = if request.cursor.is_some() { self.fingerprint(&fringe) } else { 0 };
        self.outcome.bound = cursor.lock().unwrap().resume(self.outcome.bound, fingerprint);
        let mut surveys = vec![Survey::UNKNOWN; fringe.len().min(CHUNKS)];
        let nearest = &fringe[fringe.len() / SCOUTED_ONE_IN];
        let scout_below = if request.scouts { self.kernel.estimate(nearest) } else { 0 };
        while self.outcome.found.is_none() {
            self.check_depth()?;
            self.iterate(&fringe, &mut surveys, scout_below, cursor)?;
        }
        Ok(())
    }

    /// The first stage. Returns the full fringe in order, or `None` if the search ended first.
    fn grow_fringe(
        &mut self,
        root: K::Node,
        most: usize,
        walker: &mut Walker<K>,
    ) -> Result<Option<Vec<K::Node>>> {
        let mut fringe = vec![root];
        loop {
            let mut starts = nearest_first(self.kernel, &fringe)
                .into_iter()
                .map(|index| fringe[index as usize].clone());
            if fringe.len() >= most {
                return Ok(Some(starts.collect()));
            }
            self.check_depth()?;
            self.job.begin(format!("bound {}", self.outcome.bound), None);
            walker.work.fringe.reserve(most.min(8 * fringe.len()));
            (walker.work.keep_below, walker.work.next_bound) = (u32::MAX, 0);
            let full = |work: &Work<K::Node>| work.fringe.len() >= most;
            if let Some(goal) = walker.walk(&mut starts, self.outcome.bound, full)? {
                self.record(&goal);
                return Ok(None);
            }
            let mut next = std::mem::take(&mut walker.work.fringe);
            if next.len() < most {
                self.raise_bound(walker.work.next_bound.max(self.outcome.bound + 1));
            }
            next.extend(walker.work.stack.drain(..).chain(starts));
            fringe = next;
        }
    }

    fn fingerprint(&self, fringe: &[K::Node]) -> u64 {
        let mut hasher = FxHasher::default();
        fringe.iter().for_each(|node| self.kernel.path(node).hash(&mut hasher));
        hasher.finish()
    }

    /// One depth-first iteration. `surveys` describes each chunk, last time and then this.
    fn iterate(
        &mut self,
        fringe: &[K::Node],
        surveys: &mut [Survey],
        scout_below: u32,
        cursor: &Mutex<Cursor>,
    ) -> Result<()> {
        let (job, bound) = (self.job, self.outcome.bound);
        let mut open = cursor.lock().unwrap().open_chunks(surveys.len());
        open.sort_by(|&a, &b| surveys[b].promise().total_cmp(&surveys[a].promise()));
        job.begin(
            format!("bound {bound}"),
            Some(open.iter().map(|&index| surveys[index].nodes).sum()),
        );
        let iteration = Iteration::new(bound, scout_below);
        let (next, new_surveys) = (AtomicUsize::new(0), Mutex::new(surveys.to_vec()));
        let reports = job.parallel(job.threads().min(open.len()), |_| {
            let mut team = Team::new(self.kernel, job);
            let mut verdict = Ok(());
            while let Some(&index) = open.get(next.fetch_add(1, Relaxed)) {
                let chunk = &fringe[fringe.len() * index / surveys.len()
                    ..fringe.len() * (index + 1) / surveys.len()];
                match iteration.search(chunk, &mut team) {
                    Ok(Some(survey)) => new_surveys.lock().unwrap()[index] = survey,
                    other => {
                        verdict = other.map(drop);
                        break;
                    }
                }
                cursor.lock().unwrap().finish(index);
                job.advance(surveys[index].nodes);
            }
            (verdict, team.searcher.work, team.scout.work)
        });
        let skipped = open.len() < surveys.len();
        surveys.copy_from_slice(&new_surveys.into_inner().unwrap());
        let next_bound = reports
            .iter()
            .map(|(_, work, _)| work.next_bound)
            .filter(|&next| next != 0 && !skipped)
            .min();
        let mut verdict = Ok(());
        for (own_verdict, searched, scouted) in reports {
            self.count(&searched);
            self.count(&scouted);
            verdict = verdict.and(own_verdict);
        }
        let (within, ahead) = iteration.solutions();
        if within.is_none() && verdict.is_ok() {
            self.raise_bound(next_bound.unwrap_or_default().max(bound + 1));
            cursor.lock().unwrap().begin(self.outcome.bound);
        }
        within.or(ahead).inspect(|goal| self.record(goal));
        verdict
    }
}

/// The nodes' indices by rising estimate, with a counting sort.
fn nearest_first<K: Kernel>(kernel: &K, nodes: &[K::Node]) -> Vec<u32> {
    const KEYS: usize = 256;
    let estimates: Vec<u32> = nodes.iter().map(|node| kernel.estimate(node)).collect();
    let least = estimates.iter().copied().min().unwrap_or_default();
    let key = |estimate: u32| ((estimate - least) as usize).min(KEYS - 1);
    let mut ends = [0u32; KEYS];
    estimates.iter().for_each(|&estimate| ends[key(estimate)] += 1);
    (1..KEYS).for_each(|key| ends[key] += ends[key - 1]);
    let mut order = vec![0; nodes.len()];
    for (index, &estimate) in estimates.iter().enumerate().rev() {
        ends[key(estimate)] -= 1;
        order[ends[key(estimate)] as usize] = index as u32;
    }
    order
}
