//! Limits, cancellation and progress for one piece of work.
//!
//! Work runs on the caller's thread and any that it borrows. Whenever the caller's thread checks
//! the job it also serves the watcher, at most once a tick, so short work starts no thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use crate::Stop;

pub(crate) const TICK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default)]
pub struct Limit {
    pub seconds: Option<f64>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub memory: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Solved,
    /// Only when that is proved.
    Unsolvable,
    Limit,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Limit => "limit",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub task: String,
    pub done: u64,
    pub total: Option<u64>,
    pub nodes: u64,
}

type Watcher = dyn Fn(Progress) -> Result<(), Stop> + Send + Sync;

/// What a job shares with its parts.
struct Shared {
    watcher: Box<Watcher>,
    caller: ThreadId,
    last_tick: Mutex<Instant>,
    interrupted: AtomicBool,
    progress: Mutex<Progress>,
    nodes: AtomicU64,
    warnings: Mutex<Vec<String>>,
}

pub struct Job {
    pub limit: Limit,
    shared: Arc<Shared>,
    started: Instant,
    nodes: AtomicU64,
    threads: Option<usize>,
    /// One input of a batch leaves the progress line to the batch.
    reports: bool,
}

impl Job {
    /// A job that nobody watches.
    pub fn new(limit: Limit, threads: usize) -> Self {
        Self::watched(limit, Some(threads), |_| Ok(()))
    }

    /// `watcher` is called on this thread only, and stops the job by returning an error.
    pub fn watched(
        limit: Limit,
        threads: Option<usize>,
        watcher: impl Fn(Progress) -> Result<(), Stop> + Send + Sync + 'static,
    ) -> Self {
        let started = Instant::now();
        let shared = Shared {
            watcher: Box::new(watcher),
            caller: thread::current().id(),
            last_tick: Mutex::new(started),
            interrupted: AtomicBool::new(false),
            progress: Mutex::default(),
            nodes: AtomicU64::new(0),
            warnings: Mutex::default(),
        };
        Self {
            limit,
            shared: Arc::new(shared),
            started,
            nodes: AtomicU64::new(0),
            threads,
            reports: true,
        }
    }

    /// A part of this job, with a fresh clock and node count. It stops when this one is
    /// interrupted, but not at this one's limit.
    pub fn part(&self, limit: Limit, threads: usize) -> Self {
        Self {
            limit,
            shared: self.shared.clone(),
            started: Instant::now(),
            nodes: AtomicU64::new(0),
            threads: Some(threads),
            reports: false,
        }
    }

    /// This job under another limit: the same clock, threads and progress line, and no nodes yet.
    pub fn within(&self, limit: Limit) -> Self {
        Self { limit, shared: self.shared.clone(), nodes: AtomicU64::new(0), ..*self }
    }

    pub fn threads(&self) -> usize {
        // Asking the system reads files, which costs more than an easy solve.
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores =
            || *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from));
        self.threads.unwrap_or_else(cores).max(1)
    }

    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// The nodes passed to [`Self::spend`] so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Whether to go on. Call it at least every few milliseconds, from every thread.
    pub fn check(&self) -> Result<(), Stop> {
        self.check_interrupt()?;
        let late = self.limit.seconds.is_some_and(|most| self.seconds() >= most);
        let spent = self.limit.nodes.is_some_and(|most| self.nodes() >= most);
        if late || spent { Err(Stop::Limit) } else { Ok(()) }
    }

    /// As [`Self::check`], for work that the limit does not cover.
    pub fn check_interrupt(&self) -> Result<(), Stop> {
        let shared = &*self.shared;
        if !shared.interrupted.load(Relaxed) && thread::current().id() == shared.caller {
            let mut last_tick = shared.last_tick.lock().unwrap();
            if last_tick.elapsed() >= TICK {
                let mut progress = shared.progress.lock().unwrap().clone();
                progress.nodes = shared.nodes.load(Relaxed);
                if (shared.watcher)(progress).is_err() {
                    self.interrupt();
                }
                *last_tick = Instant::now();
            }
        }
        if shared.interrupted.load(Relaxed) { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// Stops the whole job, with all of its parts.
    pub fn interrupt(&self) {
        self.shared.interrupted.store(true, Relaxed);
    }

    /// Counts nodes against the limit, then checks it.
    pub fn spend(&self, nodes: u64) -> Result<(), Stop> {
        self.nodes.fetch_add(nodes, Relaxed);
        self.shared.nodes.fetch_add(nodes, Relaxed);
        self.check()
    }

    /// A node counter for one thread's inner loop, which checks the job every `stride` nodes.
    pub fn meter(&self, stride: u64) -> Meter<'_> {
        let mut meter = Meter { job: self, stride, count: 0, spent: 0, next_check: 0 };
        meter.plan_next_check();
        meter
    }

    /// Names the work now under way, and how many steps it has if that is known.
    pub fn begin(&self, task: impl Into<String>, total: Option<u64>) {
        if self.reports {
            let task = task.into();
            *self.shared.progress.lock().unwrap() = Progress { task, total, ..Progress::default() };
        }
    }

    pub fn advance(&self, steps: u64) {
        if self.reports {
            self.shared.progress.lock().unwrap().done += steps;
        }
    }

    /// Leaves a note for the user about something that did not stop the work.
    pub fn warn(&self, message: String) {
        self.shared.warnings.lock().unwrap().push(message);
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.warnings.lock().unwrap())
    }
}

/// Counts nodes without touching shared memory or the clock for each one.
pub struct Meter<'a> {
    job: &'a Job,
    stride: u64,
    count: u64,
    spent: u64,
    next_check: u64,
}

impl Meter<'_> {
    #[inline(always)]
    pub fn add(&mut self, nodes: u64) -> Result<(), Stop> {
        self.count += nodes;
        if self.count >= self.next_check { self.check() } else { Ok(()) }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The nodes that the limit still allows, as far as this thread knows.
    pub fn left(&self) -> u64 {
        let spent = || self.job.nodes() + self.count - self.spent;
        self.job.limit.nodes.map_or(u64::MAX, |most| most.saturating_sub(spent()))
    }

    #[cold]
    fn check(&mut self) -> Result<(), Stop> {
        let verdict = self.job.spend(self.count - self.spent);
        self.spent = self.count;
        self.plan_next_check();
        verdict
    }

    fn plan_next_check(&mut self) {
        self.next_check = self.count + self.stride.min(self.left());
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        let unspent = self.count - self.spent;
        self.job.nodes.fetch_add(unspent, Relaxed);
        self.job.shared.nodes.fetch_add(unspent, Relaxed);
    }
}
