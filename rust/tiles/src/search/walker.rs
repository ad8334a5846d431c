//! Depth-first search below a list of nodes, on one thread.
//!
//! The last iteration would cost several times all the others, but most shortest solutions pass
//! through one of the few nodes that the iteration before it cut near the goal. So each iteration
//! *scouts*: it searches those nodes on to the next bound. If that finds a solution, and the
//! iteration finds none, the solution is a shortest one and the last iteration is never run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use mossa_core::{Job, Meter, Result};

use super::kernel::{Kernel, Work};

/// The most nodes that a kernel generates before the driver has its say.
const SLICE: u64 = 1 << 14;
/// Cut nodes that are gathered before they are scouted.
const SCOUTING_BATCH: usize = 512;
/// Only wild overestimates, or huge boards, make a stack this large.
const MOST_STACK_BYTES: u64 = 256 << 20;

/// One thread's tools.
pub struct Walker<'a, K: Kernel> {
    kernel: &'a K,
    pub work: Work<K::Node>,
    scratch: K::Scratch<'a>,
    meter: Meter<'a>,
}

impl<'a, K: Kernel> Walker<'a, K> {
    pub fn new(kernel: &'a K, job: &'a Job) -> Self {
        let work = Work {
            stack: vec![],
            fringe: vec![],
            keep_below: 0,
            most_bytes: MOST_STACK_BYTES.min(job.limit.memory.unwrap_or(u64::MAX)),
            generated: 0,
            expanded: 0,
            next_bound: 0,
        };
        Self { kernel, work, scratch: kernel.scratch(), meter: job.meter(kernel.stride()) }
    }

    /// Searches below `starts` until it finds a goal, has nothing left, or is told to `pause`.
    pub fn walk(
        &mut self,
        starts: &mut impl Iterator<Item = K::Node>,
        bound: u32,
        pause: impl Fn(&Work<K::Node>) -> bool,
    ) -> Result<Option<K::Node>> {
        let work = &mut self.work;
        while !pause(work) {
            let room = self.kernel.batch().saturating_sub(work.stack.len());
            work.stack.extend(starts.take(room));
            if work.stack.is_empty() {
                break;
            }
            let before = work.generated;
            let goal = self.kernel.step(
                work,
                &mut self.scratch,
                bound,
                self.meter.left().clamp(1, SLICE),
            )?;
            let verdict = self.meter.add(work.generated - before);
            if goal.is_some() {
                return Ok(goal);
            }
            verdict?;
        }
        Ok(None)
    }
}

pub struct Team<'a, K: Kernel> {
    pub searcher: Walker<'a, K>,
    pub scout: Walker<'a, K>,
}

impl<'a, K: Kernel> Team<'a, K> {
    pub fn new(kernel: &'a K, job: &'a Job) -> Self {
        Self { searcher: Walker::new(kernel, job), scout: Walker::new(kernel, job) }
    }
}

/// What an iteration learned of a chunk.
#[derive(Clone, Copy)]
pub struct Survey {
    pub nodes: u64,
    /// The nodes that were worth scouting.
    pub near_goal: u64,
}

impl Survey {
    pub const UNKNOWN: Self = Self { nodes: 1, near_goal: 0 };

    /// A guess at the chance of a solution for each node spent.
    pub fn promise(self) -> f64 {
        self.near_goal as f64 / self.nodes.max(1) as f64
    }
}

/// What the threads of one iteration share.
pub struct Iteration<K: Kernel> {
    bound: u32,
    scout_below: u32,
    ended: AtomicBool,
    within: Mutex<Option<K::Node>>,
    ahead: OnceLock<K::Node>,
}

impl<K: Kernel> Iteration<K> {
    pub fn new(bound: u32, scout_below: u32) -> Self {
        Self {
            bound,
            scout_below,
            ended: AtomicBool::new(false),
            within: Mutex::new(None),
            ahead: OnceLock::new(),
        }
    }

    /// What it took to rule `chunk` out, or `None` if the iteration has ended.
    pub fn search(
        &self,
        chunk: &[K::Node],
        Team { searcher, scout }: &mut Team<K>,
    ) -> Result<Option<Survey>> {
        let ended = || self.ended.load(Relaxed);
        let (mut starts, before) = (chunk.iter().cloned(), searcher.work.generated);
        let mut near_goal = 0;
        loop {
            let scouts =
                self.ahead.get().is_none() && scout.work.generated <= searcher.work.generated / 2;
            searcher.work.keep_below = if scouts { self.scout_below } else { 0 };
            let resume_at = searcher.work.generated + 64 * SLICE;
            let pause = |work: &Work<K::Node>| {
                ended() || work.fringe.len() >= SCOUTING_BATCH || work.generated >= resume_at
            };
            let goal = searcher
                .walk(&mut starts, self.bound, pause)
                .inspect_err(|_| self.ended.store(true, Relaxed))?;
            if goal.is_some() {
                *self.within.lock().unwrap() = goal;
                self.ended.store(true, Relaxed);
            }
            if ended() {
                return Ok(None);
            }
            near_goal += searcher.work.fringe.len() as u64;
            let give_up_at = searcher.work.generated + SLICE;
            let pause = |work: &Work<K::Node>| ended() || work.generated > give_up_at;
            if let Some(goal) = scout
                .walk(&mut searcher.work.fringe.drain(..), self.bound + 2, pause)
                .inspect_err(|_| self.ended.store(true, Relaxed))?
            {
                self.ahead.get_or_init(|| goal);
            }
            scout.work.stack.clear();
            if searcher.work.stack.is_empty() && starts.len() == 0 {
                return Ok(Some(Survey { nodes: searcher.work.generated - before, near_goal }));
            }
        }
    }

    /// A goal within the bound, and one within the next.
    pub fn solutions(self) -> (Option<K::Node>, Option<K::Node>) {
        (self.within.into_inner().unwrap(), self.ahead.into_inner())
    }
}
