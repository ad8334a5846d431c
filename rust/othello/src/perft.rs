//! Counting the leaves of the game tree, to check and to time the rules.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mossa_core::{Error, Job, Meter, Result, Stop};

use crate::bits::Bits;
use crate::kernel::{Kernel, with_kernel};
use crate::position::Position;
use crate::{Board, Level};

/// The positions whose moves are counted in one vector loop.
const BLOCK: usize = 256;
/// A subtree of this depth takes about a millisecond: too little to share among threads.
const TASK_DEPTH: u32 = 6;
const ENOUGH_TASKS: usize = 1000;

/// The lines of `depth` plies. A pass is a ply, and a game that ends sooner counts once.
pub fn perft(board: &Board, depth: u32, level: Level, job: &Job) -> Result<u64> {
    if job.limit.depth.is_some_and(|most| most < depth) {
        return Err(Error::Stopped(Stop::Limit));
    }
    with_kernel!(board.size(), level, kernel => count(kernel, board, depth, job))
}

fn count<K: Kernel>(kernel: K, board: &Board, mut depth: u32, job: &Job) -> Result<u64> {
    if depth < 2 {
        return Ok(if depth == 0 { 1 } else { board.legal_moves().len().max(1) as u64 });
    }
    let (mut tasks, mut ended) = (vec![*board], 0);
    while depth > TASK_DEPTH && (1..ENOUGH_TASKS).contains(&tasks.len()) {
        ended += tasks.iter().filter(|task| task.is_over()).count() as u64;
        let children = |task: Board| task.legal_moves().filter_map(move |step| task.try_play(step));
        tasks = tasks.into_iter().flat_map(children).collect();
        depth -= 1;
    }
    job.begin("counting", Some(tasks.len() as u64));
    let (leaves, finished) = (AtomicU64::new(ended), AtomicU64::new(0));
    job.for_each(tasks.iter(), |task| {
        let mut counter = Counter::new(kernel, board.size().all(), job);
        if counter.descend(task.position(), depth).is_ok() {
            counter.count_waiting();
            leaves.fetch_add(counter.leaves, Relaxed);
            finished.fetch_add(1, Relaxed);
            job.advance(1);
        }
    })?;
    if finished.into_inner() < tasks.len() as u64 {
        return Err(job.check().err().unwrap_or(Stop::Limit).into());
    }
    Ok(leaves.into_inner())
}

struct Counter<'a, K: Kernel> {
    kernel: K,
    all: K::Bits,
    meter: Meter<'a>,
    leaves: u64,
    /// Moves that lead to the last ply but one, each with the position that it is made in.
    waiting: usize,
    movers: [K::Bits; BLOCK],
    opponents: [K::Bits; BLOCK],
    placed: [K::Bits; BLOCK],
}

impl<'a, K: Kernel> Counter<'a, K> {
    fn new(kernel: K, all: K::Bits, job: &'a Job) -> Self {
        let none = [K::Bits::NONE; BLOCK];
        let meter = job.meter(1 << 16);
        Self {
            kernel,
            all,
            meter,
            leaves: 0,
            waiting: 0,
            movers: none,
            opponents: none,
            placed: none,
        }
    }

    /// `depth` is at least 2.
    fn descend(&mut self, position: Position<K::Bits>, depth: u32) -> Result<(), Stop> {
        let mut moves = position.moves(self.all);
        if !moves.any() && position.is_over(self.all) {
            self.leaves += 1;
            return Ok(());
        }
        self.meter.add(moves.count().max(1) as u64)?;
        loop {
            let placed = moves.take_first();
            if depth > 2 {
                self.descend(position.play(placed), depth - 1)?;
            } else {
                if self.waiting >= BLOCK {
                    self.count_waiting();
                }
                self.movers[self.waiting] = position.mover;
                self.opponents[self.waiting] = position.opponent;
                self.placed[self.waiting] = placed;
                self.waiting += 1;
            }
            if !moves.any() {
                return Ok(());
            }
        }
    }

    fn count_waiting(&mut self) {
        let waiting = std::mem::take(&mut self.waiting).min(BLOCK);
        self.leaves += self.kernel.run(
            #[inline(always)]
            || {
                let mut leaves = 0;
                for lane in 0..waiting {
                    let parent =
                        Position { mover: self.movers[lane], opponent: self.opponents[lane] };
                    // With no move there is one leaf too: a pass, or the end of the game.
                    leaves += parent.play(self.placed[lane]).moves(self.all).count().max(1) as u64;
                }
                leaves
            },
        );
    }
}
