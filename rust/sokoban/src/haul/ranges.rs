//! Where a lone box can go among fixed obstacles, for all squares at once.

use std::array::from_fn;

use super::terrain::Terrain;
use crate::bits::Bits;
use crate::board::Board;
use crate::level::Direction;

pub struct Ranges<'a, const N: usize> {
    board: &'a Board<N>,
    open: Bits<N>,
    /// For each side, the squares on which it is free.
    free: [Bits<N>; 4],
    /// For two sides, the squares on which a box lets the player walk from one to the other.
    joined: [[Bits<N>; 4]; 4],
}

impl<'a, const N: usize> Ranges<'a, N> {
    /// About how many nodes of a search take as long as finding one range.
    pub const NODES: usize = 10 + N * (16 + N) / 8;

    pub fn new(board: &'a Board<N>, terrain: &mut Terrain<N>, obstacles: Bits<N>) -> Self {
        let regions = terrain.set(obstacles).regions;
        let open = terrain.open();
        let free = Direction::ALL.map(|side| open & board.shift(&open, side.opposite()));
        let mut parted = [[Bits::EMPTY; 4]; 4];
        for square in open {
            let (joined, shape) = terrain.with_box(square);
            for one in (0..4).filter(|_| shape.regions > regions) {
                for other in (0..4).filter(|other| joined[one] >> other & 1 == 0) {
                    parted[one][other].insert(square);
                }
            }
        }
        let joined = from_fn(|one| from_fn(|other| free[other] - parted[one][other]));
        Self { board, open, free, joined }
    }

    /// The squares that a box on any of `starts` can be pushed or pulled to.
    pub fn from(&self, starts: Bits<N>, pulls: bool) -> Bits<N> {
        self.spread(starts, pulls, &mut |_| {})
    }

    /// The fewest steps to each square, or `never`.
    pub fn distances(&self, starts: Bits<N>, pulls: bool, never: u16) -> Vec<u16> {
        let (mut distances, mut steps) = (vec![never; self.board.frame.squares], 0);
        self.spread(starts, pulls, &mut |layer| {
            layer.into_iter().for_each(|square| distances[usize::from(square)] = steps);
            steps += 1;
        });
        distances
    }

    fn spread(&self, starts: Bits<N>, pulls: bool, visit: &mut dyn FnMut(Bits<N>)) -> Bits<N> {
        use Direction::*;
        let mut found = starts & self.open;
        visit(found);
        let mut seen = self.free.map(|free| free & found);
        let mut front = seen;
        loop {
            let [left, up, right, down] = &front;
            let shift = |squares, way| self.board.shift(squares, way);
            let moved = if pulls {
                [shift(left, Left), shift(up, Up), shift(right, Right), shift(down, Down)]
            } else {
                [shift(left, Right), shift(up, Down), shift(right, Left), shift(down, Up)]
            };
            let mut layer = Bits::EMPTY;
            front = [Bits::EMPTY; 4];
            for ((moved, free), joined) in moved.iter().zip(&self.free).zip(&self.joined) {
                let moved = *moved & *free;
                front.iter_mut().zip(joined).for_each(|(front, joined)| *front |= moved & *joined);
            }
            for (front, seen) in front.iter_mut().zip(&mut seen) {
                *front -= *seen;
                *seen |= *front;
                layer |= *front;
            }
            if layer.is_empty() {
                return found;
            }
            visit(layer - found);
            found |= layer;
        }
    }
}
