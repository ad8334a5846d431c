//! Setting a search up: its tables, threads and instructions.

use std::sync::Mutex;

use mossa_core::{Job, Limit, Result, Stop};

use super::brood::Child;
use super::crew::Crew;
use super::deepen::THREAD_DEPTH;
use super::exact::DEEP_EMPTIES;
use super::guesses::Guesses;
use super::memory::Memory;
use super::narrow::THREAD_EMPTIES;
use super::proofs::{Cache, Proofs};
use super::root::Root;
use super::worker::Worker;
use super::{Goal, Question, Solution};
use crate::evaluation::DISC;
use crate::kernel::{Kernel, with_kernel};
use crate::shape::Shape;
use crate::{Board, Instructions, Size, Weights};

/// A position with this many more empty squares than the last is from another game.
const NEW_GAME_EMPTIES: i32 = 12;

/// Hears of the result so far each time a depth is done, and may stop the search.
pub type Report<'a> = &'a mut dyn FnMut(Solution) -> Result<(), Stop>;

/// Searches positions one after another, and keeps what it learns from each for the next.
pub struct Engine {
    instructions: Instructions,
    memory: Memory,
    /// The size and the empty squares of the last position.
    last: Option<(Size, i32)>,
    age: u8,
}

impl Engine {
    pub fn new(instructions: Instructions) -> Self {
        Self { instructions, memory: Memory::default(), last: None, age: 0 }
    }

    /// Running out of the job's limit gives a solution too. Of `weights`, it uses the first that
    /// are for the board's size.
    pub fn search(
        &mut self,
        board: &Board,
        question: Question,
        goal: Goal,
        weights: &[&Weights],
        job: &Job,
        report: Option<Report>,
    ) -> Result<Solution> {
        let (size, empties) = (board.size(), board.empties() as i32);
        // So that an easy solve gives the same move whether or not its caller has read any weights.
        let weights =
            for_size(weights, size).filter(|_| goal != Goal::Solve || empties >= DEEP_EMPTIES);
        let last = self.last.replace((size, empties));
        if last.is_some_and(|last| last.0 != size || last.1 + NEW_GAME_EMPTIES <= empties) {
            self.memory = Memory::default();
        }
        self.age = self.age.wrapping_add(1);
        with_kernel!(size, self.instructions, kernel => self.search_with(kernel, board, question, goal, weights, job, report))
    }

    #[expect(clippy::too_many_arguments)]
    fn search_with<K: Kernel>(
        &mut self,
        kernel: K,
        board: &Board,
        question: Question,
        goal: Goal,
        weights: Option<&Weights>,
        job: &Job,
        report: Option<Report>,
    ) -> Result<Solution> {
        let (size, empties) = (board.size(), board.empties() as i32);
        let deep = job.limit.depth.is_none_or(|depth| depth >= THREAD_DEPTH as u32);
        let threads = if empties > THREAD_EMPTIES && deep { job.threads() } else { 1 };
        let tables = self.memory.tables(empties, goal != Goal::Solve, threads, job)?;
        let shared = (Proofs::new(tables.proofs), Guesses::new(tables.guesses, self.age));
        // Each cache starts on a slot, so that a change in the number of threads misreads none.
        let slot = Cache::<K::Bits>::SLOT_WORDS;
        let share = tables.caches.len() / threads / slot * slot;
        let mut caches = tables.caches.chunks_mut(share.max(slot));
        let workers = (0..threads).map(|_| {
            let cache = Cache::new(caches.next().unwrap_or_default());
            Mutex::new(Worker::new(kernel, size, weights, shared, cache, job))
        });
        let crew = &Crew::new(threads);
        let mut root =
            Root { size, shape: Shape::new(size), workers: workers.collect(), crew, job };
        let node = root.open(board.position());
        root.deepen(node, question, goal, report)
    }
}

/// The evaluation of a position with no search, in discs.
pub fn evaluate(board: &Board, weights: &[&Weights]) -> f64 {
    let (size, job) = (board.size(), Job::new(Limit::default(), 1));
    with_kernel!(size, Instructions::best(), kernel => {
        let (tables, cache) = ((Proofs::new(&[]), Guesses::new(&[], 0)), Cache::new(&mut []));
        let worker = Worker::new(kernel, size, for_size(weights, size), tables, cache, &job);
        f64::from(worker.value(&mut Child::new(board.position(), size.all()))) / f64::from(DISC)
    })
}

fn for_size<'a>(weights: &[&'a Weights], size: Size) -> Option<&'a Weights> {
    weights.iter().copied().find(|weights| weights.origin.size == size)
}
