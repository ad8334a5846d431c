//! Push distances of a lone box, and the measure of *waste* that is built on them.
//!
//! Match the boxes at the start to the goals at least cost, and take the goals' prices from that
//! matching. The *height* of a spot is the least, over the goals, of distance minus price. A push
//! lowers its box by at most 1, and what it falls short of that is its waste. The pushes of any
//! solution add up to the matching's cost plus the waste of all its boxes.
//!
//! Waste is never negative and belongs to one box. So what a group of boxes must waste on its own
//! it must also waste among others, and the penalties of disjoint groups add up.

use std::collections::VecDeque;

use mossa_core::{Job, Stop};

use super::DEAD;
use super::matching::{Costs, Matching, NEVER, Paths};
use super::sides::{Sides, Spot};
use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::level::Direction;

/// The graph of a lone box's pushes.
pub struct LoneBox {
    pub sides: Sides,
    /// For each spot, the spots that one push leads to it from.
    sources: Vec<[Option<Spot>; 4]>,
}

impl LoneBox {
    pub fn new<const N: usize>(board: &Board<N>) -> Self {
        let sides = Sides::new(board);
        let mut sources = vec![[None; 4]; sides.spots];
        for direction in Direction::ALL {
            for from in board.floor & board.shift(&board.floor, direction) {
                let to = board.next(from, direction);
                if board.floor.has(to) {
                    let source = sides.spot(from, board.behind(from, direction));
                    sources[sides.spot(to, from) as usize][direction as usize] = Some(source);
                }
            }
        }
        Self { sides, sources }
    }

    /// The fewest pushes from each spot to any of `targets`.
    fn distances_to(&self, targets: impl IntoIterator<Item = Square>) -> Vec<u16> {
        let mut distances = vec![NEVER; self.sides.spots];
        let mut queue = Vec::with_capacity(distances.len());
        queue.extend(targets.into_iter().flat_map(|target| self.sides.spots_of(target)));
        queue.iter().for_each(|&spot| distances[spot as usize] = 0);
        let mut done = 0;
        while let Some(&spot) = queue.get(done) {
            done += 1;
            for source in self.sources[spot as usize].into_iter().flatten() {
                if distances[source as usize] == NEVER {
                    distances[source as usize] = distances[spot as usize] + 1;
                    queue.push(source);
                }
            }
        }
        distances
    }

    /// The squares from which no box reaches any goal, wherever the player stands.
    pub fn dead_squares<const N: usize>(&self, board: &Board<N>) -> Bits<N> {
        let distances = self.distances_to(board.goals);
        let is_dead =
            |&square: &Square| self.sides.spots_of(square).all(|s| distances[s as usize] == NEVER);
        board.floor.into_iter().filter(is_dead).collect()
    }
}

pub struct Distances {
    pub sides: Sides,
    /// The least waste of a box on its way from each spot to each goal.
    pub waste: Costs,
    pub goals: Vec<Square>,
    heights: Vec<Option<i32>>,
    prices: i32,
    /// The cost of the matching at the start, or [`DEAD`].
    pub base: u32,
}

impl Distances {
    pub fn new<const N: usize>(board: &Board<N>, lone: LoneBox, job: &Job) -> Result<Self, Stop> {
        let goals: Vec<_> = board.goals.into_iter().collect();
        let (spots, count) = (lone.sides.spots, goals.len());
        let mut costs = Costs { table: vec![0; spots * count], goals: count };
        // A cache line's worth of columns at a time.
        for (block, goals) in goals.chunks(32).enumerate() {
            job.check()?;
            let columns: Vec<_> = goals.iter().map(|&goal| lone.distances_to([goal])).collect();
            for (spot, row) in costs.table.chunks_mut(count).enumerate() {
                row[32 * block..].iter_mut().zip(&columns).for_each(|(cost, c)| *cost = c[spot]);
            }
        }

        // Prices that start with the colour of their square on a chessboard keep all waste even.
        let colour = |&goal: &Square| board.frame.place(goal);
        let (mut matching, mut paths) = (Matching::default(), Paths::default());
        matching.reset(goals.iter().map(colour).map(|(row, column)| (row + column) as i32 % 2));
        let mut matched = true;
        for square in board.start.boxes {
            job.check()?;
            matched &=
                matching.add(&costs, lone.sides.spot(square, board.start.player), &mut paths);
        }

        let prices: Vec<_> = matching.goal_prices().collect();
        let mut heights = Vec::with_capacity(spots);
        for (spot, row) in costs.table.chunks_mut(count).enumerate() {
            if spot % 256 == 255 {
                job.check()?;
            }
            let reached = row.iter().zip(&prices).filter(|(cost, _)| **cost != NEVER);
            let height = reached.map(|(&cost, price)| i32::from(cost) - price).min();
            for (cost, price) in row.iter_mut().zip(&prices).filter(|(cost, _)| **cost != NEVER) {
                let waste = i32::from(*cost) - price - height.unwrap_or(0);
                *cost = waste.min(i32::from(NEVER - 1)) as u16;
            }
            heights.push(height);
        }
        let prices = prices.iter().sum();
        let mut distances =
            Self { sides: lone.sides, waste: costs, goals, heights, prices, base: DEAD };
        if matched {
            distances.base = distances.pushes_left(&board.start, 0);
        }
        Ok(distances)
    }

    /// None if a box there reaches no goal.
    #[inline]
    pub fn height(&self, square: Square, player: Square) -> Option<i32> {
        self.heights[self.sides.spot(square, player) as usize]
    }

    /// The pushes that a live position with all of the boxes needs if it wastes `waste`.
    pub fn pushes_left<const N: usize>(&self, position: &Position<N>, waste: u32) -> u32 {
        let heights = position.boxes.into_iter().filter_map(|at| self.height(at, position.player));
        (heights.sum::<i32>() + self.prices + waste as i32).max(0) as u32
    }

    /// The waste of leaving boxes where they are, which is [`DEAD`] unless all are on goals.
    pub fn waste_at_rest<const N: usize>(&self, boxes: Bits<N>, player: Square) -> u32 {
        let waste = |square| {
            let goal = self.goals.binary_search(&square).ok()?;
            Some(u32::from(self.waste.row(self.sides.spot(square, player))[goal]))
        };
        boxes.into_iter().map(waste).sum::<Option<u32>>().unwrap_or(DEAD)
    }

    /// For each spot that a box can pass on its way from a start to a goal: its height, less the
    /// like measure of how far it is from the starts.
    pub fn two_way_potentials<const N: usize>(&self, board: &Board<N>) -> Vec<Option<i32>> {
        let player = board.start.player;
        let mut depths = vec![None; self.heights.len()];
        let mut queue = VecDeque::with_capacity(depths.len());
        let starts = board.start.boxes.into_iter();
        let mut starts: Vec<_> =
            starts.filter_map(|at| Some((-self.height(at, player)?, at, player))).collect();
        starts.sort_unstable_by_key(|start| std::cmp::Reverse(start.0));
        // A breadth-first search that each start joins when its turn comes.
        while let Some((depth, square, player)) = starts
            .pop_if(|start| queue.front().is_none_or(|next: &(i32, _, _)| start.0 <= next.0))
            .or_else(|| queue.pop_front())
        {
            let spot = self.sides.spot(square, player);
            if depths[spot as usize].is_some() {
                continue;
            }
            depths[spot as usize] = Some(depth);
            for direction in Direction::ALL {
                let (stand, to) = (board.behind(square, direction), board.next(square, direction));
                if board.floor.has(stand)
                    && board.floor.has(to)
                    && self.sides.spot(square, stand) == spot
                {
                    queue.push_back((depth + 1, to, square));
                }
            }
        }
        self.heights.iter().zip(depths).map(|(&height, depth)| Some(height? - depth?)).collect()
    }

    pub fn spots<const N: usize>(&self, position: &Position<N>) -> impl Iterator<Item = Spot> {
        position.boxes.into_iter().map(|square| self.sides.spot(square, position.player))
    }
}
