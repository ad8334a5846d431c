//! Settling whether some boxes, alone in the level, can all be put on goals.
//!
//! Unlike IDA* this remembers every position, so it ends even where boxes can go round in circles.

use std::collections::BinaryHeap;

use super::Engine;
use super::table::{Key, Table};
use super::work::{Halt, Work};
use crate::bits::Bits;
use crate::board::Position;
use crate::bound::DEAD;
use crate::bound::patterns::Patterns;
use crate::problem::{Problem, Slide};

/// A greedy best-first search: the lowest position next, and of those the newest.
pub struct Exhaust<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    seen: Table<N, ()>,
    open: BinaryHeap<(i32, u32)>,
    slides: Vec<Slide>,
    start: Option<Position<N>>,
}

impl<'a, const N: usize> Exhaust<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>, start: Position<N>) -> Self {
        Self {
            problem,
            seen: Table::default(),
            open: BinaryHeap::new(),
            slides: Vec::new(),
            start: Some(start),
        }
    }

    /// Returns only if the boxes are dead, and halts with [`Halt::Found`] if they are not.
    pub fn run(
        &mut self,
        mut patterns: Option<&mut Patterns<N>>,
        memory: usize,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let (problem, memory) = (self.problem, memory / 2);
        if let Some(start) = self.start.take() {
            self.seen.entry(Key::region(&start), (), memory, work)?;
            self.open.push((0, 0));
        }
        while let Some(&(depth, index)) = self.open.peek() {
            work.expand()?;
            self.open.pop();
            let position = self.seen[index].key.position(problem.board);
            if position.boxes.within(&problem.board.goals) {
                return Err(Halt::Found);
            }
            if patterns
                .as_mut()
                .is_some_and(|known| known.estimate(&position, DEAD - 1).penalty.waste == DEAD)
            {
                continue;
            }
            let movers = problem.corral(&position, &Bits::EMPTY).unwrap_or(position.boxes);
            self.slides.clear();
            problem.slides(&position, &movers, &mut self.slides, work);
            for slide in &self.slides {
                work.generate()?;
                if slide.waste == DEAD || problem.deadlock(&position.boxes, slide).is_some() {
                    continue;
                }
                let key = Key::region(&problem.after(&position, slide));
                if let (child, true) = self.seen.entry(key, (), memory, work)? {
                    self.open.push((depth + i32::from(slide.pushes) - slide.waste as i32, child));
                }
            }
        }
        Ok(())
    }
}

/// As an engine it only ever proves a level unsolvable, which IDA* by itself may never do.
impl<const N: usize> Engine for Exhaust<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        self.run(None, work.memory, work)
            .map(|()| work.findings.prove(DEAD))
            .err()
            .unwrap_or(Halt::Found)
    }
}
