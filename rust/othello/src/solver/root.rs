//! The top of the search: which thresholds to ask about, of which moves, and the best line.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mossa_core::{Job, Result, Status, Stop};

use super::crew::Crew;
use super::search::{CACHE_EMPTIES, DEEP_EMPTIES, Halt, Search};
use super::table::{Cache, Storage, Table};
use super::{Bounds, Question, Solution};
use crate::bits::Bits;
use crate::kernel::Kernel;
use crate::position::Position;
use crate::shape::Shape;
use crate::{Board, Move, Size, Square, Symmetry};

/// With fewer empty squares, a search is over before a thread could start.
const THREAD_EMPTIES: i32 = 16;
const CACHE_BYTES: u64 = 512 << 10;
/// The root's moves are ordered as if it had this many more empty squares.
const ROOT_CARE: i32 = 3;

pub fn solve<K: Kernel>(
    kernel: K,
    board: &Board,
    question: Question,
    most_bytes: u64,
    job: &Job,
) -> Result<Solution> {
    let empties = board.empties() as i32;
    let threads = if empties > THREAD_EMPTIES { job.threads() } else { 1 };
    let (table_bytes, cache_bytes) = share_memory::<K::Bits>(empties, threads, most_bytes, job);
    let mut storage = Storage::new(table_bytes)?;
    let root = Root {
        kernel,
        size: board.size(),
        shape: Shape::new(board.size()),
        table: Table::new(&mut storage),
        caches: (0..threads).map(|_| Mutex::new(None)).collect(),
        cache_bytes,
        expanded: AtomicU64::new(0),
        job,
    };
    let nodes_before = job.nodes();
    let mut node = root.node(board.position());
    let mut line = Vec::new();
    let status = match root.answer(&mut node, question, &mut line) {
        Ok(()) => Status::Solved,
        Err(Stop::Limit) => Status::Limit,
        Err(stop) => return Err(stop.into()),
    };
    node.branches.sort_by_key(|branch| Reverse(branch.bounds.lower));
    if status == Status::Limit || question.wld {
        let proved =
            |best: &&Branch<_>| status == Status::Solved || best.bounds.lower > -root.shape.squares;
        line = node.branches.first().filter(proved).map(|best| best.step).into_iter().collect();
    }
    let mut moves = Vec::new();
    if question.all_moves {
        for branch in &node.branches {
            moves.extend(
                [branch.step].iter().chain(&branch.twins).map(|&step| (step, branch.bounds)),
            );
        }
    }
    Ok(Solution {
        status,
        bounds: root.bounds(&node),
        line,
        moves,
        generated: job.nodes() - nodes_before,
        expanded: root.expanded.into_inner(),
        seconds: job.seconds(),
    })
}

/// The bytes for the shared table and for each thread's cache. Both grow with the tree, so that an
/// easy position does not pay for clearing them.
fn share_memory<B: Bits>(
    empties: i32,
    threads: usize,
    most_bytes: u64,
    job: &Job,
) -> (usize, usize) {
    let doubled = |times: i32| if times < 0 { 0 } else { 1u64 << times.min(32) };
    let table = Table::<B>::BUCKET_BYTES as u64 * doubled((empties - DEEP_EMPTIES) * 4 / 3 + 3);
    let cache = (32 * doubled(empties - CACHE_EMPTIES)).min(CACHE_BYTES);
    let wanted = table.min(most_bytes) + threads as u64 * cache;
    let granted = match job.require_memory("the table", wanted as f64) {
        Ok(()) => wanted,
        Err(_) => job.memory_allowed().min(wanted),
    };
    let cache = cache.min(granted / 2 / threads as u64);
    (table.min(granted - threads as u64 * cache) as usize, cache as usize)
}

/// A legal move, with what is proved of its score for the side that makes it.
struct Branch<B> {
    step: Move,
    /// The other moves that are this one seen in a mirror.
    twins: Vec<Move>,
    position: Position<B>,
    bounds: Bounds,
}

struct Node<B> {
    position: Position<B>,
    /// The most promising first; none if the game is over.
    branches: Vec<Branch<B>>,
}

struct Root<'a, K: Kernel> {
    kernel: K,
    size: Size,
    shape: Shape<K::Bits>,
    table: Table<'a, K::Bits>,
    /// One for each thread, made when it first works.
    caches: Vec<Mutex<Option<Cache<K::Bits>>>>,
    cache_bytes: usize,
    expanded: AtomicU64,
    job: &'a Job,
}

impl<K: Kernel> Root<'_, K> {
    fn answer(
        &self,
        node: &mut Node<K::Bits>,
        question: Question,
        line: &mut Vec<Move>,
    ) -> Result<(), Stop> {
        if node.branches.is_empty() {
            return Ok(());
        }
        if self.job.limit.depth.is_some_and(|depth| depth < self.empties(node.position) as u32) {
            return Err(Stop::Limit);
        }
        let guess = self.order(node)?;
        self.merge_twins(node);
        let score = self.narrow(&mut node.branches, guess, question.wld)?;
        if !question.wld {
            self.extend_line(&node.branches[0], line)?;
        }
        if question.all_moves {
            for branch in node.branches.chunks_mut(1) {
                self.narrow(branch, score, question.wld)?;
            }
        }
        Ok(())
    }

    fn empties(&self, position: Position<K::Bits>) -> i32 {
        position.empty(self.shape.all).count()
    }

    fn node(&self, position: Position<K::Bits>) -> Node<K::Bits> {
        let Shape { all, squares, .. } = self.shape;
        let branch = |step, position| {
            let bounds = Bounds { lower: -squares, upper: squares };
            Branch { step, twins: Vec::new(), position, bounds }
        };
        let place = |index| branch(place::<K::Bits>(index), position.play(Bits::bit(index)));
        let mut branches: Vec<_> = position.moves(all).indices().map(place).collect();
        if branches.is_empty() && !position.is_over(all) {
            branches.push(branch(Move::Pass, position.passed()));
        }
        Node { position, branches }
    }

    fn bounds(&self, node: &Node<K::Bits>) -> Bounds {
        best_of(&node.branches).unwrap_or_else(|| {
            let score = node.position.final_score(self.shape.squares);
            Bounds { lower: score, upper: score }
        })
    }

    /// Leaves one of each set of moves that a symmetry of the position makes alike.
    fn merge_twins(&self, node: &mut Node<K::Bits>) {
        let symmetries = Symmetry::keeping(self.size).skip(1);
        for symmetry in
            symmetries.filter(|&it| node.position.transform(self.size, it) == node.position)
        {
            let mut kept: Vec<Branch<_>> = Vec::new();
            for branch in node.branches.drain(..) {
                let image = symmetry.step(self.size, branch.step);
                match kept.iter_mut().find(|twin| twin.step == image || twin.twins.contains(&image))
                {
                    Some(twin) => twin.twins.extend([branch.step].into_iter().chain(branch.twins)),
                    None => kept.push(branch),
                }
            }
            node.branches = kept;
        }
    }

    /// Sorts a node's moves, and guesses its score.
    fn order(&self, node: &mut Node<K::Bits>) -> Result<i32, Stop> {
        let (position, moves) = (node.position, node.position.moves(self.shape.all));
        if !moves.any() {
            return Ok(0);
        }
        self.alone(|search| {
            let mut children = search.children(position, moves);
            let guess = search.order(&mut children, self.empties(position) + ROOT_CARE)?;
            let rank =
                |step| children.iter().position(|child| place::<K::Bits>(child.square) == step);
            node.branches.sort_by_key(|branch| rank(branch.step));
            Ok(guess)
        })
    }

    /// Searches until the best of `branches` is known, or with `wld` its sign, and puts it first.
    /// Returns its lower bound.
    fn narrow(
        &self,
        branches: &mut [Branch<K::Bits>],
        mut guess: i32,
        wld: bool,
    ) -> Result<i32, Stop> {
        while let Some(Bounds { lower, upper }) = best_of(branches) {
            if lower == upper || (wld && (lower > 0 || upper < 0)) {
                branches.sort_by_key(|branch| Reverse(branch.bounds.lower));
                return Ok(lower);
            }
            let threshold =
                (if wld { guess.clamp(-1, 1) } else { guess } | 1).clamp(lower + 1, upper - 1);
            if self.empties(branches[0].position) >= THREAD_EMPTIES {
                self.job.begin(format!("solving: between {lower:+} and {upper:+}"), None);
            }
            self.exceeds(branches, threshold)?;
            guess = threshold;
        }
        Ok(guess)
    }

    /// Whether a move scores above `threshold`. If so, it is put first.
    fn exceeds(&self, branches: &mut [Branch<K::Bits>], threshold: i32) -> Result<bool, Stop> {
        for index in 0..branches.len() {
            let branch = &mut branches[index];
            if branch.bounds.settle(threshold).is_none() {
                branch.bounds.tighten(threshold, -self.bound(branch.position, -threshold)?);
            }
            if branch.bounds.lower > threshold {
                branches[..=index].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds a move whose lower bound is its score, and best play after it.
    fn extend_line(&self, branch: &Branch<K::Bits>, line: &mut Vec<Move>) -> Result<(), Stop> {
        line.push(branch.step);
        let (mut node, mut score) = (self.node(branch.position), -branch.bounds.lower);
        while !node.branches.is_empty() {
            if node.branches.len() > 1 {
                let hint = place::<K::Bits>(self.table.probe(node.position).hint);
                node.branches.sort_by_key(|branch| branch.step != hint);
                let reached = self.exceeds(&mut node.branches, score - 1)?;
                debug_assert!(reached, "some move reaches a score that is proved");
            }
            line.push(node.branches[0].step);
            (node, score) = (self.node(node.branches[0].position), -score);
        }
        Ok(())
    }

    /// [`Search::search`], on as many threads as the position is worth.
    fn bound(&self, position: Position<K::Bits>, threshold: i32) -> Result<i32, Stop> {
        let (moves, empties) = (position.moves(self.shape.all), self.empties(position));
        let work = |search: &mut Search<K>| search.search(position, moves, empties, threshold);
        if empties < THREAD_EMPTIES || self.caches.len() == 1 {
            return self.alone(work);
        }
        // A small tree has no work for many threads.
        let threads = self.caches.len().min(4 << (empties - THREAD_EMPTIES).min(16));
        let crew = Crew::new(threads);
        let outcomes = self.job.parallel(threads, |thread| {
            let outcome = self.on_thread(thread, Some(&crew), work);
            crew.finish();
            outcome
        });
        // The first thread to end has the answer, or else was stopped.
        outcomes.into_iter().find_map(Result::ok).ok_or_else(|| self.stop())
    }

    fn alone<T>(&self, work: impl FnOnce(&mut Search<K>) -> Result<T, Halt>) -> Result<T, Stop> {
        self.on_thread(0, None, work).map_err(|_| self.stop())
    }

    fn stop(&self) -> Stop {
        self.job.check_interrupt().err().unwrap_or(Stop::Limit)
    }

    fn on_thread<T>(
        &self,
        thread: usize,
        crew: Option<&Crew>,
        work: impl FnOnce(&mut Search<K>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.job.check().map_err(|_| Halt::Stopped)?;
        let mut cache = self.caches[thread].lock().unwrap();
        let cache = cache.get_or_insert_with(|| Cache::new(self.cache_bytes));
        let mut search = Search::new(self.kernel, self.shape, self.table, cache, crew, self.job);
        let outcome = work(&mut search);
        // The answer stands even if its last few nodes pass the limit.
        let _ = search.meter();
        self.expanded.fetch_add(search.expanded, Relaxed);
        outcome
    }
}

fn place<B: Bits>(index: u32) -> Move {
    Move::Place(Square::from_index::<B>(index & 255))
}

fn best_of<B>(branches: &[Branch<B>]) -> Option<Bounds> {
    branches.iter().map(|branch| branch.bounds).reduce(|best, next| Bounds {
        lower: best.lower.max(next.lower),
        upper: best.upper.max(next.upper),
    })
}
