//! What the campaigns of one solve share.

use std::sync::{Mutex, OnceLock, RwLock};

use super::atlas::Atlas;
use super::guides::hotspots::Hotspots;
use super::guides::{Child, Rank};
use super::perimeter::Perimeter;
use crate::bits::Bits;
use crate::board::Position;
use crate::deadlock::prover::Prover;
use crate::haul::course::Course;
use crate::problem::Problem;
use crate::search::work::{Halt, Work};

/// The level from both ends.
pub struct Survey<'a, const N: usize> {
    pub atlas: Atlas<'a, N>,
    /// Pushing, then pulling.
    pub courses: [Course<'a, N>; 2],
    pub perimeters: [RwLock<Perimeter<N>>; 2],
    hotspots: OnceLock<Hotspots<N>>,
}

impl<'a, const N: usize> Survey<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>) -> Self {
        let atlas = Atlas::new(problem.board);
        let courses = [false, true].map(|pulls| Course::new(problem, &atlas.ranges, pulls));
        Self { atlas, courses, perimeters: Default::default(), hotspots: OnceLock::new() }
    }

    /// About the most bytes that a campaign's tables take, whatever it has searched.
    fn bytes(problem: &Problem<N>) -> usize {
        let (squares, boxes) = (problem.board.frame.squares, problem.board.goals.len());
        let children = 2 * size_of::<Child>() * boxes * problem.live.len();
        children + squares * (3 * size_of::<Bits<N>>() + 8 * boxes + 64)
    }

    pub fn suits(problem: &Problem<N>, memory: usize) -> bool {
        problem.board.goals.len() < Rank::MOST as usize && Self::bytes(problem) <= memory / 8
    }

    pub fn hotspots(&self, work: &mut Work) -> Result<&Hotspots<N>, Halt> {
        if let Some(hotspots) = self.hotspots.get() {
            return Ok(hotspots);
        }
        let hotspots = Hotspots::new(&self.courses[0], &self.atlas.ranges, work)?;
        Ok(self.hotspots.get_or_init(|| hotspots))
    }
}

/// A prover for each end, and how many of the shared proofs it has seen.
type Provers<'a, const N: usize> = [(Prover<'a, N>, usize); 2];

/// Each thread at work borrows provers, which swap their proofs when they are taken and returned.
pub struct Commons<'a, const N: usize> {
    pub survey: &'a Survey<'a, N>,
    /// The bytes that each prover may hold.
    memory: usize,
    pub perimeter_memory: usize,
    idle: Mutex<Vec<Provers<'a, N>>>,
    proofs: Mutex<[Vec<Position<N>>; 2]>,
}

impl<'a, const N: usize> Commons<'a, N> {
    pub fn new(survey: &'a Survey<'a, N>, memory: usize, threads: usize) -> Self {
        Self {
            survey,
            memory: memory / threads / 8,
            perimeter_memory: memory / 8 * 3,
            idle: Mutex::default(),
            proofs: Mutex::default(),
        }
    }

    pub fn with_provers<T>(&self, task: impl FnOnce([&mut Prover<'a, N>; 2]) -> T) -> T {
        let idle = self.idle.lock().unwrap().pop();
        let new = |course| (Prover::new(course, self.memory), 0);
        let mut provers = idle.unwrap_or_else(|| self.survey.courses.each_ref().map(new));
        self.swap_proofs(&mut provers);
        let outcome = task(provers.each_mut().map(|pair| &mut pair.0));
        self.swap_proofs(&mut provers);
        self.idle.lock().unwrap().push(provers);
        outcome
    }

    fn swap_proofs(&self, provers: &mut Provers<N>) {
        for ((prover, seen), proofs) in provers.iter_mut().zip(&mut *self.proofs.lock().unwrap()) {
            proofs[*seen..].iter().for_each(|dead| _ = prover.learn(dead));
            proofs.append(&mut prover.news);
            *seen = proofs.len();
        }
    }
}
