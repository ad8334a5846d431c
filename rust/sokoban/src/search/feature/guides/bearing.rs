//! How far the boxes are from where a search wants them.

use crate::bits::{Bits, Square};
use crate::bound::matching::{Costs, Matching, Paths, Vacancies};
use crate::haul::course::Course;
use crate::haul::ranges::Ranges;
use crate::search::feature::atlas::Atlas;
use crate::search::work::{Halt, Work};

/// The cost of a pair that cannot be made. An aim may be out of reach and still lead the way.
const ASTRAY: u16 = 1000;
/// Prices drift with each repair, so the matching is made anew now and then.
const MOST_REPAIRS: usize = 10_000;

/// A distance that is kept up as one box at a time is lifted and tried on other squares.
pub trait Bearing<const N: usize>: Send {
    /// The squares on which a box counts as out of place.
    fn wrong(&self) -> Bits<N>;
    fn set(&mut self, boxes: Bits<N>, work: &mut Work) -> Result<(), Halt>;
    fn lift(&mut self, square: Square, work: &mut Work) -> Result<(), Halt>;
    /// The distance with the lifted box on `square`.
    fn with_box(&self, square: Square) -> u32;
}

/// The cheapest matching of the boxes to a set of squares.
pub struct Toward<const N: usize> {
    wrong: Bits<N>,
    costs: Costs,
    matched: Bits<N>,
    matching: Matching,
    paths: Paths,
    vacancies: Vacancies,
    repairs: usize,
}

impl<const N: usize> Toward<N> {
    pub fn new(
        atlas: &Atlas<N>,
        course: &Course<N>,
        aim: Bits<N>,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let goals = aim.len();
        let mut table = vec![0; course.board.frame.squares * goals];
        for (column, square) in aim.into_iter().enumerate() {
            work.generate_many(Ranges::<N>::NODES)?;
            let distances = atlas.ranges.distances(Bits::of(square), !course.pulls, ASTRAY);
            table.chunks_mut(goals).zip(distances).for_each(|(row, cost)| row[column] = cost);
        }
        let (matching, paths, vacancies) = Default::default();
        let (wrong, costs) = (course.board.floor - aim, Costs { table, goals });
        Ok(Self {
            wrong,
            costs,
            matched: Bits::EMPTY,
            matching,
            paths,
            vacancies,
            repairs: MOST_REPAIRS,
        })
    }
}

impl<const N: usize> Bearing<N> for Toward<N> {
    fn wrong(&self) -> Bits<N> {
        self.wrong
    }

    fn set(&mut self, boxes: Bits<N>, work: &mut Work) -> Result<(), Halt> {
        if self.repairs >= MOST_REPAIRS {
            self.matching.reset(std::iter::repeat_n(0, self.costs.goals));
            (self.matched, self.repairs) = (Bits::EMPTY, 0);
        }
        (self.matched - boxes).into_iter().for_each(|gone| self.matching.remove(gone.into()));
        for square in boxes - self.matched {
            self.matching.add(&self.costs, square.into(), &mut self.paths);
            self.repairs += 1;
            work.generate_many(1 + self.costs.goals.pow(2) / 256)?;
        }
        self.matched = boxes;
        self.vacancies.prepare(&self.matching, &self.costs);
        Ok(())
    }

    fn lift(&mut self, square: Square, work: &mut Work) -> Result<(), Halt> {
        self.vacancies.lift(&self.matching, square.into());
        work.generate_many(2 + self.costs.goals.pow(2) / 64)
    }

    #[inline]
    fn with_box(&self, square: Square) -> u32 {
        self.vacancies.cost_with(self.costs.row(square.into()))
    }
}

/// How near the boxes still are to where they set out from.
pub struct Away<const N: usize> {
    origins: Bits<N>,
    nearness: Vec<u32>,
    total: u32,
    lifted: u32,
}

impl<const N: usize> Away<N> {
    pub fn new(atlas: &Atlas<N>, course: &Course<N>, work: &mut Work) -> Result<Self, Halt> {
        let remoteness = atlas.remoteness(course, work)?;
        let most = remoteness.iter().copied().max().unwrap_or(0);
        let nearness = remoteness.iter().map(|remoteness| most - remoteness).collect();
        Ok(Self { origins: course.origins - course.targets, nearness, total: 0, lifted: 0 })
    }
}

impl<const N: usize> Bearing<N> for Away<N> {
    fn wrong(&self) -> Bits<N> {
        self.origins
    }

    fn set(&mut self, boxes: Bits<N>, _: &mut Work) -> Result<(), Halt> {
        self.total = boxes.into_iter().map(|square| self.nearness[usize::from(square)]).sum();
        Ok(())
    }

    fn lift(&mut self, square: Square, _: &mut Work) -> Result<(), Halt> {
        self.lifted = self.nearness[usize::from(square)];
        Ok(())
    }

    #[inline]
    fn with_box(&self, square: Square) -> u32 {
        (self.total - self.lifted + self.nearness[usize::from(square)]) / 4
    }
}
