//! What the engines of one solve have found, and what each has spent.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use mossa_core::{Job, Meter, Stop};

use crate::board::Board;
use crate::bound::DEAD;
use crate::techniques::{Cuts, Technique};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objective {
    Any,
    Pushes,
    Moves,
    PushesThenMoves,
    MovesThenPushes,
}

impl Objective {
    pub fn counts_moves(self) -> bool {
        !matches!(self, Self::Any | Self::Pushes)
    }

    pub fn moves_first(self) -> bool {
        matches!(self, Self::Moves | Self::MovesThenPushes)
    }

    /// One number that orders solutions: what counts first, then what breaks ties.
    #[inline]
    pub fn cost(self, moves: u32, pushes: u32) -> u64 {
        let (first, second) = match self {
            Self::Any | Self::Pushes => (pushes, 0),
            Self::Moves => (moves, 0),
            Self::PushesThenMoves => (pushes, moves),
            Self::MovesThenPushes => (moves, pushes),
        };
        u64::from(first) << 32 | u64::from(second)
    }

    pub fn cost_of(self, solution: &str) -> u64 {
        self.cost(solution.len() as u32, count_pushes(solution))
    }
}

/// The part of a cost that counts first.
pub fn primary(cost: u64) -> u32 {
    (cost >> 32) as u32
}

pub fn count_pushes(solution: &str) -> u32 {
    solution.bytes().filter(u8::is_ascii_uppercase).count() as u32
}

/// Why a search returned before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The job was interrupted or is at its limit, or another engine has the answer.
    Stopped,
    /// The slice of work is used up.
    Paused,
    /// There is no memory to go on with.
    Full,
    /// It came upon what it was looking for.
    Found,
}

impl From<Stop> for Halt {
    fn from(_: Stop) -> Self {
        Self::Stopped
    }
}

/// Bounds are in the unit that the objective counts first.
pub struct Findings {
    pub objective: Objective,
    /// No longer solution is wanted.
    depth: u32,
    lower: AtomicU32,
    lower_pushes: AtomicU32,
    upper: AtomicU32,
    best: Mutex<Option<(u64, String)>>,
    ties_broken: AtomicBool,
    done: AtomicBool,
}

impl Findings {
    pub fn new(objective: Objective, depth: Option<u32>) -> Self {
        Self {
            objective,
            depth: depth.unwrap_or(DEAD).min(DEAD - 1),
            lower: AtomicU32::new(0),
            lower_pushes: AtomicU32::new(0),
            upper: AtomicU32::new(u32::MAX),
            best: Mutex::new(None),
            ties_broken: AtomicBool::new(false),
            done: AtomicBool::new(false),
        }
    }

    /// [`DEAD`] once the level is proved unsolvable.
    pub fn lower(&self) -> u32 {
        self.lower.load(Relaxed)
    }

    pub fn has_solution(&self) -> bool {
        self.upper.load(Relaxed) != u32::MAX
    }

    /// The longest solution that would still be of use.
    pub fn longest_wanted(&self) -> u32 {
        self.upper.load(Relaxed).saturating_sub(1).min(self.depth)
    }

    pub fn is_optimal(&self) -> bool {
        let has_ties =
            matches!(self.objective, Objective::PushesThenMoves | Objective::MovesThenPushes);
        self.lower() >= self.upper.load(Relaxed) && (!has_ties || self.ties_broken.load(Relaxed))
    }

    pub fn is_solved(&self) -> bool {
        self.is_optimal() || (self.objective == Objective::Any && self.has_solution())
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.done.load(Relaxed)
    }

    pub fn lower_pushes(&self) -> u32 {
        self.lower_pushes.load(Relaxed)
    }

    /// Records that no solution has fewer pushes, and so none has fewer moves.
    pub fn prove_pushes(&self, lower: u32) {
        self.lower_pushes.fetch_max(lower.min(DEAD), Relaxed);
        self.prove(lower);
    }

    /// Records that no solution is shorter.
    pub fn prove(&self, lower: u32) {
        self.lower.fetch_max(lower.min(DEAD), Relaxed);
        self.review();
    }

    pub fn offer(&self, solution: String, optimal: bool) {
        let cost = self.objective.cost_of(&solution);
        let mut best = self.best.lock().unwrap();
        if primary(cost) <= self.depth && best.as_ref().is_none_or(|best| cost < best.0) {
            *best = Some((cost, solution));
            self.upper.store(primary(cost), Relaxed);
        }
        drop(best);
        self.ties_broken.fetch_or(optimal, Relaxed);
        self.prove(if optimal { primary(cost) } else { 0 });
    }

    fn review(&self) {
        // The lock puts the reviews of two threads in order, so that the later sees both updates.
        let _best = self.best.lock().unwrap();
        self.done.fetch_or(self.is_solved() || self.lower() > self.depth, Relaxed);
    }

    pub fn into_solution(self) -> Option<String> {
        self.best.into_inner().unwrap().map(|best| best.1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub generated: u64,
    pub expanded: u64,
    pub cuts: Cuts,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.generated += other.generated;
        self.expanded += other.expanded;
        self.cuts.iter_mut().zip(other.cuts).for_each(|(cuts, more)| *cuts += more);
    }
}

/// A meter that checks the job about every millisecond.
fn meter(job: &Job, weight: usize) -> Meter<'_> {
    job.meter((1_000_000 / weight as u64).max(1))
}

/// One thread's account.
pub struct Work<'a> {
    job: &'a Job,
    meter: Meter<'a>,
    weight: usize,
    pub findings: &'a Findings,
    pub tally: Tally,
    /// The bytes that the engine at work may hold.
    pub memory: usize,
    /// The count of generated nodes at which to pause.
    pub pause_at: u64,
}

impl<'a> Work<'a> {
    /// `weight` is about the nanoseconds that a node can take.
    pub fn new(job: &'a Job, findings: &'a Findings, weight: usize) -> Self {
        Self {
            job,
            meter: meter(job, weight),
            weight,
            findings,
            tally: Tally::default(),
            memory: 0,
            pause_at: u64::MAX,
        }
    }

    /// One that checks the job often enough for a board of this size.
    pub fn on<const N: usize>(board: &Board<N>, job: &'a Job, findings: &'a Findings) -> Self {
        Self::new(job, findings, 4 * N * N + 20 * board.goals.len().pow(2))
    }

    /// Counts a node that is about to be made.
    #[inline(always)]
    pub fn generate(&mut self) -> Result<(), Halt> {
        self.tally.generated += 1;
        Ok(self.meter.add(1)?)
    }

    /// Counts several nodes, or other work that takes as long.
    #[inline(always)]
    pub fn generate_many(&mut self, nodes: usize) -> Result<(), Halt> {
        let nodes = (nodes as u64).min(self.meter.left());
        self.tally.generated += nodes;
        Ok(self.meter.add(nodes)?)
    }

    /// Counts a node that is about to be expanded. This is where a search can pause.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Halt> {
        if self.findings.is_done() {
            return Err(Halt::Stopped);
        }
        if self.tally.generated >= self.pause_at {
            return Err(Halt::Paused);
        }
        self.tally.expanded += 1;
        Ok(())
    }

    /// Tells the job of all nodes so far, so that other accounts know what is left of its limit.
    pub fn close(&mut self) {
        self.meter = self.job.meter(1);
    }

    pub fn check(&self) -> Result<(), Halt> {
        if self.findings.is_done() { Err(Halt::Stopped) } else { Ok(self.job.check()?) }
    }

    /// For loops that make no nodes, but are slow enough to need a check on a large board.
    #[inline(always)]
    pub fn check_if_slow(&self) -> Result<(), Halt> {
        if self.weight > 50_000 { self.check() } else { Ok(()) }
    }

    #[inline(always)]
    pub fn cut(&mut self, technique: Technique, count: usize) {
        self.tally.cuts[technique as usize] += count as u64;
    }

    /// Runs a search whose nodes take about `weight` nanoseconds at most.
    pub fn weighing<T>(&mut self, weight: usize, search: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.weight, weight);
        self.renew_meter();
        let outcome = search(self);
        self.weight = usual;
        self.renew_meter();
        outcome
    }

    /// Runs a task that keeps an account of its own, and adds that to this one.
    pub fn aside<T>(&mut self, task: impl FnOnce(&Job) -> (T, Tally)) -> T {
        self.close();
        let (outcome, tally) = task(self.job);
        self.tally.add(&tally);
        self.renew_meter();
        outcome
    }

    fn renew_meter(&mut self) {
        // The old meter must report first, or the new one would plan past the limit.
        self.close();
        self.meter = meter(self.job, self.weight);
    }

    /// Runs a side search for at most `nodes` nodes. It halts with `Paused` if they run out.
    pub fn capped<T>(&mut self, nodes: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let pause_at = self.pause_at;
        self.pause_at = pause_at.min(self.tally.generated.saturating_add(nodes));
        let outcome = search(self);
        self.pause_at = pause_at;
        outcome
    }
}
