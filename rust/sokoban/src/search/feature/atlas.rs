//! What the guides know of the empty board.

use std::sync::OnceLock;

use crate::bits::{Bits, Square};
use crate::board::Board;
use crate::haul::Haul;
use crate::haul::course::Course;
use crate::haul::ranges::Ranges;
use crate::haul::terrain::Terrain;
use crate::search::work::{Halt, Work};

pub struct Atlas<'a, const N: usize> {
    board: &'a Board<N>,
    pub ranges: Ranges<'a, N>,
    /// For each square, once it is needed: where a box can be pushed to it from.
    sources: Vec<OnceLock<Bits<N>>>,
    rooms: Vec<Option<u16>>,
}

impl<'a, const N: usize> Atlas<'a, N> {
    pub fn new(board: &'a Board<N>) -> Self {
        let mut rooms = vec![None; board.frame.squares];
        for (number, room) in (0..).zip(board.rooms().filter(|room| room.len() > 4)) {
            room.into_iter().for_each(|square| rooms[usize::from(square)] = Some(number));
        }
        let ranges = Ranges::new(board, &mut Terrain::new(board), Bits::EMPTY);
        Self { board, ranges, sources: vec![OnceLock::new(); board.frame.squares], rooms }
    }

    /// Whether a lone box could be pushed back again.
    pub fn is_reversible(&self, push: &Haul) -> bool {
        let sources = || self.ranges.from(Bits::of(push.from), true);
        self.sources[usize::from(push.from)].get_or_init(sources).has(push.to)
    }

    pub fn in_different_rooms(&self, one: Square, other: Square) -> bool {
        let [one, other] = [one, other].map(|square| self.rooms[usize::from(square)]);
        one.zip(other).is_some_and(|(one, other)| one != other)
    }

    /// For each square, four times its mean distance from the origins that a box can come from.
    pub fn remoteness(&self, course: &Course<N>, work: &mut Work) -> Result<Vec<u32>, Halt> {
        let mut sums = vec![0; self.board.frame.squares];
        for origin in course.origins {
            work.generate_many(Ranges::<N>::NODES)?;
            let distances = self.ranges.distances(Bits::of(origin), course.pulls, 0);
            sums.iter_mut().zip(distances).for_each(|(sum, steps)| *sum += u32::from(steps));
        }
        let count = course.origins.len() as u32;
        Ok(sums.iter().map(|sum| 4 * sum / count).collect())
    }
}
