//! Boxes that stand in the way of others.
//!
//! One square *blocks* another if a wall on it would keep a box on the other from some goal.

use crate::bits::{Bits, Square};
use crate::haul::course::Course;
use crate::haul::ranges::Ranges;
use crate::haul::terrain::Terrain;
use crate::search::work::{Halt, Work};

/// Goals with the same sources are much alike, so a few of them speak for all.
const SAMPLE_GOALS: usize = 6;
/// They are only advice, so a board on which they would take more nodes goes without.
const MOST_NODES: usize = 2_000_000;

pub struct Hotspots<const N: usize> {
    /// For each square, those that it blocks and those that block it.
    blocks: Vec<[Bits<N>; 2]>,
}

impl<const N: usize> Hotspots<N> {
    pub fn new(course: &Course<N>, ranges: &Ranges<N>, work: &mut Work) -> Result<Self, Halt> {
        let (board, squares) = (course.board, course.live - course.targets);
        let mut samples: Vec<(Square, Bits<N>)> = Vec::new();
        for goal in course.targets {
            work.generate_many(Ranges::<N>::NODES)?;
            let sources = ranges.from(Bits::of(goal), true) & squares;
            if samples.iter().all(|sample| sample.1 != sources) {
                samples.push((goal, sources));
            }
        }
        let stride = samples.len().div_ceil(SAMPLE_GOALS);
        let mut terrain = Terrain::new(board);
        let mut blocks = vec![[Bits::EMPTY; 2]; board.frame.squares];
        let is_cheap = squares.len() * SAMPLE_GOALS * Ranges::<N>::NODES <= MOST_NODES;
        for wall in squares.into_iter().filter(|_| is_cheap) {
            let ranges = Ranges::new(board, &mut terrain, Bits::of(wall));
            for &(goal, sources) in samples.iter().step_by(stride) {
                work.generate_many(Ranges::<N>::NODES)?;
                let lost = sources.without(wall) - ranges.from(Bits::of(goal), true);
                blocks[usize::from(wall)][0] |= lost;
            }
            for square in blocks[usize::from(wall)][0] {
                blocks[usize::from(square)][1].insert(wall);
            }
        }
        Ok(Self { blocks })
    }

    /// For one more box among `boxes`, on any square: how many boxes then block another.
    pub fn counter(&self, boxes: Bits<N>) -> impl Fn(Square) -> u32 {
        let blockers = |all, square| all | self.blocks[usize::from(square)][1];
        let hot = boxes.into_iter().fold(Bits::EMPTY, blockers) & boxes;
        let (count, cold) = (hot.len() as u32, boxes - hot);
        move |square| {
            let [blocked, blockers] = &self.blocks[usize::from(square)];
            let warmed = if blockers.meets(&cold) { (*blockers & cold).len() as u32 } else { 0 };
            count + warmed + u32::from(blocked.meets(&boxes))
        }
    }
}
