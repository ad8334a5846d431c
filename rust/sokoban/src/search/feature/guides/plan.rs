//! A packing plan: the stages that the boxes in and around the goals go through.
//!
//! Each stage is a set of squares that hold boxes, one box or one move on from the stage before.
//! A square that fills and empties again is where a box is parked.

use crate::bits::{Bits, Square};
use crate::haul::course::Course;
use crate::haul::ranges::Ranges;
use crate::haul::terrain::Terrain;
use crate::search::feature::dice::Dice;
use crate::search::work::{Halt, Work};

pub struct Stage<const N: usize> {
    pub boxes: Bits<N>,
    /// The squares that a coming stage will cut off from the rest of the plan.
    pub doomed: Bits<N>,
}

pub struct Plan<const N: usize> {
    pub stages: Vec<Stage<N>>,
}

impl<const N: usize> Plan<N> {
    /// `sets` are the boxes along a line of pulls, back to the goals.
    pub fn new(
        course: &Course<N>,
        mut sets: Vec<Bits<N>>,
        dice: &mut Dice,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        // If no box could be pulled away, the line says little about where boxes should wait.
        let is_weak = sets[0].len() == course.targets.len();
        if dice.pick([is_weak, false, false, is_weak]) {
            (1..sets.len()).rev().for_each(|at| sets[at - 1] = sets[at - 1] & sets[at]);
        } else if dice.pick([false, true]) {
            // The boxes that never vanished may wait anywhere until they first move.
            let mut waiting = sets[0] - course.targets;
            for set in &mut sets {
                waiting &= *set;
                *set -= waiting;
            }
        }
        sets.dedup();
        // A box that moves twice running needs no stage in between.
        let mut line: Vec<Bits<N>> = Vec::new();
        for set in sets {
            if let [.., first, second] = line[..]
                && !(second - first).meets(&set)
            {
                line.pop();
            }
            if line.last() != Some(&set) {
                line.push(set);
            }
        }

        let (board, mut terrain) = (course.board, Terrain::new(course.board));
        let (mut settled, mut wanted) = (board.goals, Bits::EMPTY);
        let mut cut_off = vec![Bits::EMPTY; line.len()];
        for at in (1..line.len().saturating_sub(1)).rev() {
            work.generate_many(3 * Ranges::<N>::NODES)?;
            settled &= line[at];
            wanted |= line[at + 1] - line[at];
            let sources = Ranges::new(board, &mut terrain, settled).from(wanted, true);
            cut_off[at] = course.live - sources - line[at];
        }
        let stage = |(at, &boxes): (usize, &Bits<N>)| {
            let next = cut_off.get(at + 1).copied().unwrap_or(Bits::EMPTY);
            let change = cut_off.iter().skip(at + 2).find(|later| !later.within(&next));
            Stage { boxes, doomed: (next | change.copied().unwrap_or(next)) - boxes }
        };
        Ok(Self { stages: line.iter().enumerate().map(stage).collect() })
    }

    /// The stages that lack at most one box, last first, each with the square that it lacks.
    pub fn near(&self, boxes: &Bits<N>, near: &mut Vec<(usize, Option<Square>)>) {
        near.clear();
        for (index, stage) in self.stages.iter().enumerate().rev() {
            let mut missing = (stage.boxes - *boxes).into_iter();
            if let (square, None) = (missing.next(), missing.next()) {
                near.push((index, square));
            }
        }
    }
}
