//! A level seen from one end: pushing towards the goals, or pulling back towards the start.

use super::Haul;
use super::ranges::Ranges;
use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::work::{Halt, Work};
use crate::techniques::Technique;

pub struct Course<'a, const N: usize> {
    pub problem: &'a Problem<'a, N>,
    pub board: &'a Board<N>,
    pub pulls: bool,
    /// Where the boxes set out from, and where they must end.
    pub origins: Bits<N>,
    pub targets: Bits<N>,
    /// The squares that lie on the way from some origin to some target.
    pub live: Bits<N>,
    /// The fewest steps from each square to a target.
    pub distances: Vec<u16>,
    /// For each direction, the squares from which a box may take a step.
    viable: [Bits<N>; 4],
}

impl<'a, const N: usize> Course<'a, N> {
    /// `ranges` are those of the empty board.
    pub fn new(problem: &'a Problem<'a, N>, ranges: &Ranges<N>, pulls: bool) -> Self {
        let board = problem.board;
        let (starts, goals) = (board.start.boxes, board.goals);
        let (origins, targets) = if pulls { (goals, starts) } else { (starts, goals) };
        let live = problem.live & ranges.from(starts, false);
        let viable = Direction::ALL.map(|way| {
            let back = way.opposite();
            match pulls {
                true => board.shift(&(problem.viable[back as usize] & live), back),
                false => problem.viable[way as usize],
            }
        });
        let distances = ranges.distances(targets, !pulls, 0);
        Self { problem, board, pulls, origins, targets, live, distances, viable }
    }

    pub fn roots(&self) -> Vec<Position<N>> {
        if self.pulls {
            self.board.positions(self.origins).collect()
        } else {
            vec![self.board.start]
        }
    }

    /// Whether these boxes, which may be only some, have nowhere left to go.
    #[inline]
    pub fn is_end(&self, position: &Position<N>) -> bool {
        position.boxes.within(&self.targets)
            && (!self.pulls || position.reach.has(self.board.start.player))
    }

    /// The boxes that can take a step in a direction now.
    #[inline(always)]
    pub fn movers(&self, position: &Position<N>, way: Direction) -> Bits<N> {
        self.viable[way as usize]
            & match self.pulls {
                true => self.board.pullable(position, way.opposite()),
                false => self.board.pushable(position, way),
            }
    }

    #[inline]
    pub fn all_movers(&self, position: &Position<N>) -> Bits<N> {
        use Direction::*;
        (self.movers(position, Left) | self.movers(position, Up))
            | (self.movers(position, Right) | self.movers(position, Down))
    }

    #[inline]
    pub fn step(&self, position: &Position<N>, from: Square, way: Direction) -> Position<N> {
        let to = self.board.next(from, way);
        let player = if self.pulls { self.board.next(to, way) } else { from };
        self.board.after(position, from, to, player)
    }

    /// Whether the box that has just come to `square` is frozen where it cannot stay.
    #[inline]
    pub fn freezes(&self, boxes: &Bits<N>, square: Square) -> bool {
        !self.pulls && self.problem.frozen_off_goal(boxes, square).is_some()
    }

    /// The position after a haul, unless its box freezes where it cannot stay.
    #[inline]
    pub fn play(
        &self,
        boxes: &Bits<N>,
        haul: &Haul,
        work: &mut Work,
    ) -> Result<Option<Position<N>>, Halt> {
        work.generate_many(3)?;
        let freezes = self.freezes(&boxes.moved(haul.from, haul.to), haul.to);
        work.cut(Technique::Freeze, usize::from(freezes));
        Ok((!freezes).then(|| haul.play(self.board, boxes)))
    }

    /// What is left if each box vanishes as soon as it can move. Those boxes never move.
    pub fn immovable(&self, mut position: Position<N>) -> Position<N> {
        loop {
            let movers = self.all_movers(&position);
            if movers.is_empty() {
                return position;
            }
            position = self.board.keeping(&position, position.boxes - movers);
        }
    }
}
