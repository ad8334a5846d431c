//! Counting the leaves of the game tree, to check and to time the rules.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mossa_core::{Error, Job, Meter, Result, Stop};

use crate::bits::Bits;
use crate::kernel::{Kernel, with_kernel};
use crate::lanes::Lanes;
use crate::position::Position;
use crate::{Board, Instructions};

/// The moves that wait to be made and counted together, so that no lane is idle.
const BLOCK: usize = 256;
const MOST_LANES: usize = 8;
/// A subtree of this depth takes about a millisecond: too little to share among threads.
const TASK_DEPTH: u32 = 6;
const ENOUGH_TASKS: usize = 1000;

/// The lines of `depth` plies. A pass is a ply, and a game that ends sooner counts once.
pub fn perft(board: &Board, depth: u32, instructions: Instructions, job: &Job) -> Result<u64> {
    if job.limit.depth.is_some_and(|most| most < depth) {
        return Err(Error::Stopped(Stop::Limit));
    }
    with_kernel!(board.size(), instructions, kernel => count(kernel, board, depth, job))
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
        let (all, position) = (board.size().all(), task.position());
        let mut counter = Counter::new(kernel, all, job);
        if counter.descend(position, position.moves(all), depth).is_ok() {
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
    /// Moves of the last ply but one, each with the position that it is made in.
    waiting: usize,
    movers: [K::Bits; BLOCK + MOST_LANES],
    opponents: [K::Bits; BLOCK + MOST_LANES],
    placed: [K::Bits; BLOCK + MOST_LANES],
}

impl<'a, K: Kernel> Counter<'a, K> {
    fn new(kernel: K, all: K::Bits, job: &'a Job) -> Self {
        let [movers, opponents, placed] = [[K::Bits::NONE; BLOCK + MOST_LANES]; 3];
        Self {
            kernel,
            all,
            meter: job.meter(1 << 16),
            leaves: 0,
            waiting: 0,
            movers,
            opponents,
            placed,
        }
    }

    /// `moves` are those of `position`, and `depth` is at least 2.
    fn descend(
        &mut self,
        position: Position<K::Bits>,
        mut moves: K::Bits,
        depth: u32,
    ) -> Result<(), Stop> {
        self.kernel.run(
            #[inline(always)]
            move || {
                if !moves.any() && position.is_over(self.all) {
                    self.leaves += 1;
                    return Ok(());
                }
                // With no move, the first lane is empty, and so it passes.
                let mut left = moves.count().max(1) as usize;
                self.meter.add(left as u64)?;
                let parent = self.kernel.splat_position(position);
                while left > 0 {
                    let (placed, lanes) = (self.kernel.deal(&mut moves), left.min(K::Lanes::LEN));
                    left -= lanes;
                    if depth == 2 {
                        self.wait(parent, placed, lanes);
                        continue;
                    }
                    let child = parent.play(placed);
                    let [mut movers, mut opponents, mut replies] = [[K::Bits::NONE; MOST_LANES]; 3];
                    child.mover.store(&mut movers);
                    child.opponent.store(&mut opponents);
                    child.moves(self.all).store(&mut replies);
                    for lane in 0..lanes {
                        let child = Position { mover: movers[lane], opponent: opponents[lane] };
                        self.descend(child, replies[lane], depth - 1)?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn wait(&mut self, parent: Position<K::Lanes>, placed: K::Lanes, lanes: usize) {
        parent.mover.store(&mut self.movers[self.waiting..]);
        parent.opponent.store(&mut self.opponents[self.waiting..]);
        placed.store(&mut self.placed[self.waiting..]);
        self.waiting += lanes;
        if self.waiting >= BLOCK {
            self.count_waiting();
        }
    }

    #[inline(never)]
    fn count_waiting(&mut self) {
        let (kernel, waiting) = (self.kernel, std::mem::take(&mut self.waiting));
        kernel.run(
            #[inline(always)]
            || {
                for first in (0..waiting).step_by(K::Lanes::LEN) {
                    let parent =
                        kernel.load_position(&self.movers[first..], &self.opponents[first..]);
                    let replies = parent.play(kernel.load(&self.placed[first..])).moves(self.all);
                    replies.store(&mut self.placed[first..]);
                }
                // With no reply there is one leaf too: a pass, or the end of the game.
                let leaves =
                    self.placed[..waiting].iter().map(|replies| replies.count().max(1) as u64);
                self.leaves += leaves.sum::<u64>();
            },
        );
    }
}
