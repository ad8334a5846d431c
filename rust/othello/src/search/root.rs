//! The top of a search: the legal moves, what is known of each, and the threads that find out more.

use std::sync::Mutex;

use mossa_core::{Job, Stop};

use super::Bounds;
use super::brood::Child;
use super::crew::Crew;
use super::midgame::Care;
use super::worker::{Halt, Worker};
use crate::bits::Bits;
use crate::kernel::Kernel;
use crate::position::Position;
use crate::shape::Shape;
use crate::{Move, Size, Square, Symmetry};

/// A legal move, with what is known of its score for the side that makes it.
#[derive(Clone)]
pub struct Branch<B> {
    pub step: Move,
    /// The other moves that are this one seen in a mirror.
    pub twins: Vec<Move>,
    pub child: Child<B>,
    /// What is proved.
    pub bounds: Bounds,
    /// In 64ths of a disc. Unless every move is being scored, only the first branch's is current.
    pub estimate: i32,
}

pub struct Node<B> {
    pub position: Position<B>,
    /// The most promising first; none if the game is over.
    pub branches: Vec<Branch<B>>,
}

pub struct Root<'a, K: Kernel> {
    pub size: Size,
    pub shape: Shape<K::Bits>,
    /// The first works on the caller's thread.
    pub workers: Vec<Mutex<Worker<'a, K>>>,
    pub crew: &'a Crew,
    pub job: &'a Job,
}

impl<'a, K: Kernel> Root<'a, K> {
    pub fn worker(&mut self) -> &mut Worker<'a, K> {
        self.workers[0].get_mut().unwrap()
    }

    pub fn empties(&self, position: Position<K::Bits>) -> i32 {
        position.empty(self.shape.all).count()
    }

    pub fn node(&self, position: Position<K::Bits>) -> Node<K::Bits> {
        let Shape { all, squares, .. } = self.shape;
        let branch = |step, position| {
            let (child, bounds) = (Child::new(position, all), Bounds::any(squares));
            Branch { step, twins: Vec::new(), child, bounds, estimate: 0 }
        };
        let place = |index| branch(place::<K::Bits>(index), position.play(Bits::bit(index)));
        let mut branches: Vec<_> = position.moves(all).indices().map(place).collect();
        if branches.is_empty() && !position.is_over(all) {
            branches.push(branch(Move::Pass, position.passed()));
        }
        Node { position, branches }
    }

    pub fn bounds(&self, node: &Node<K::Bits>) -> Bounds {
        best_of(&node.branches).unwrap_or_else(|| {
            let score = node.position.final_score(self.shape.squares);
            Bounds { lower: score, upper: score }
        })
    }

    /// The node of a position, with one of each set of moves that a symmetry makes alike, in the
    /// order of their evaluations. That is too little work to stop for a limit.
    pub fn open(&mut self, position: Position<K::Bits>) -> Node<K::Bits> {
        let mut node = self.node(position);
        let (size, symmetries) = (self.size, Symmetry::keeping(self.size).skip(1));
        for symmetry in symmetries.filter(|&it| position.transform(size, it) == position) {
            let mut kept: Vec<Branch<_>> = Vec::new();
            for branch in node.branches.drain(..) {
                let image = symmetry.step(size, branch.step);
                match kept.iter_mut().find(|twin| twin.step == image || twin.twins.contains(&image))
                {
                    Some(twin) => twin.twins.extend([branch.step].into_iter().chain(branch.twins)),
                    None => kept.push(branch),
                }
            }
            node.branches = kept;
        }
        let worker = self.worker();
        worker.expanded += u64::from(!node.branches.is_empty());
        worker.unmetered += node.branches.len() as u64;
        for branch in &mut node.branches {
            branch.estimate = -worker.value(&mut branch.child);
        }
        node.branches.sort_by_key(|branch| -branch.estimate);
        node
    }

    /// The first answer that any of up to `threads` threads gets from `work`.
    pub fn together(
        &mut self,
        threads: usize,
        care: Care,
        work: impl Fn(&mut Worker<'a, K>) -> Result<i32, Halt> + Sync,
    ) -> Result<i32, Stop> {
        let threads = threads.min(self.workers.len());
        let answer = if threads <= 1 {
            let worker = self.worker();
            (worker.crew, worker.care) = (None, care);
            work(worker).ok()
        } else {
            let (crew, workers) = (self.crew, &self.workers);
            crew.set_answered(false);
            let outcomes = self.job.parallel(threads, |thread| {
                let mut worker = workers[thread].lock().unwrap();
                (worker.crew, worker.care) = (Some(crew), care);
                let outcome = work(&mut worker);
                crew.set_answered(true);
                outcome
            });
            // The first thread to end has the answer, or else was stopped.
            outcomes.into_iter().find_map(Result::ok)
        };
        answer.ok_or_else(|| self.job.check_interrupt().err().unwrap_or(Stop::Limit))
    }

    /// The nodes generated and expanded so far.
    pub fn nodes(&mut self) -> (u64, u64) {
        self.workers.iter_mut().fold((0, 0), |(generated, expanded), worker| {
            let worker = worker.get_mut().unwrap();
            (generated + worker.meter.count() + worker.unmetered, expanded + worker.expanded)
        })
    }
}

pub fn place<B: Bits>(index: u32) -> Move {
    Move::Place(Square::from_index::<B>(index & 255))
}

pub fn best_of<B>(branches: &[Branch<B>]) -> Option<Bounds> {
    branches.iter().map(|branch| branch.bounds).reduce(|best, next| Bounds {
        lower: best.lower.max(next.lower),
        upper: best.upper.max(next.upper),
    })
}
