//! A guide without a plan: a weighted sum of a distance and of how cramped the position is.

use super::bearing::Bearing;
use super::{Child, Guide, Rank, by_box};
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::haul::course::Course;
use crate::level::Direction::{Down, Left, Right, Up};
use crate::search::feature::dice::Dice;
use crate::search::work::{Halt, Work};

const REGIONS: usize = 2;
const MISPLACED: usize = 3;
const DETOURS: usize = 4;

/// What each feature costs, in steps of distance.
struct Weights {
    region: u32,
    misplaced: u32,
    detour: u32,
    jammed: u32,
}

pub struct Blend<'a, const N: usize, B> {
    course: &'a Course<'a, N>,
    bearing: B,
    weights: Weights,
    cell: &'static [usize],
}

impl<'a, const N: usize, B: Bearing<N>> Blend<'a, N, B> {
    pub fn new(course: &'a Course<'a, N>, bearing: B, dice: &mut Dice) -> Self {
        let weights = Weights {
            region: dice.pick([6, 2, 15, 100]),
            misplaced: dice.pick([2, 0, 5, 30]),
            detour: dice.pick([1, 0, 0, 4]),
            jammed: dice.pick([0, 0, 3, 10]),
        };
        let cell = dice.pick([
            &[][..],
            &[MISPLACED],
            &[REGIONS, MISPLACED],
            &[REGIONS, MISPLACED, DETOURS],
        ]);
        Self { course, bearing, weights, cell }
    }

    /// The boxes that could not move, wherever the player stood.
    #[inline]
    fn jammed(&self, boxes: Bits<N>) -> Bits<N> {
        let board = self.course.board;
        let open = board.floor - boxes;
        let movable = |one, other| {
            let (before, after) = (board.shift(&open, one), board.shift(&open, other));
            match self.course.pulls {
                true => before & board.shift(&before, one) | after & board.shift(&after, other),
                false => before & after,
            }
        };
        boxes - movable(Left, Right) - movable(Up, Down)
    }
}

impl<const N: usize, B: Bearing<N>> Guide<N> for Blend<'_, N, B> {
    fn rank(
        &mut self,
        position: &Position<N>,
        _: &mut dyn Iterator<Item = Square>,
        children: &mut Vec<Child>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        self.bearing.set(position.boxes, work)?;
        let (wrong, weights) = (self.bearing.wrong(), &self.weights);
        let misplaced = (position.boxes & wrong).len() as u32;
        for (from, children) in by_box(children) {
            self.bearing.lift(from, work)?;
            for child in children {
                let to = child.haul.to;
                let (regions, detours) = (child.shape.regions.into(), child.shape.detours.into());
                let misplaced = misplaced - u32::from(wrong.has(from)) + u32::from(wrong.has(to));
                let mut score = self.bearing.with_box(to)
                    + weights.region * regions
                    + weights.misplaced * misplaced
                    + weights.detour * detours;
                if weights.jammed > 0 {
                    let jammed = self.jammed(position.boxes.moved(from, to)) & wrong;
                    score += weights.jammed * jammed.into_iter().count() as u32;
                }
                child.rank = Rank::scored(score, [regions, misplaced, detours]);
            }
        }
        Ok(())
    }

    fn cell(&self) -> &'static [usize] {
        self.cell
    }
}
