//! The costs that count moves. A position is its boxes and the square that the last push left the
//! player on, so an edge is a shortest walk and a push, and both ends search the same graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{BACKWARD, FORWARD, Slopes, join};
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::bound::DEAD;
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::table::{Key, Table};
use crate::search::work::{Halt, Work, primary};
use crate::search::{Engine, room};
use crate::techniques::Technique;
use crate::walk::Rings;

const UNREACHED: u64 = u64::MAX;

#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
struct Node {
    parents: [u32; 2],
    costs: [u64; 2],
}

pub struct FewestMoves<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    slopes: Slopes<N>,
    /// The moves or pushes of a solution, less their cost.
    offset: i32,
    table: Table<N, Node>,
    frontiers: [BinaryHeap<Reverse<u128>>; 2],
    /// Positions that are about to be looked up, with their costs.
    children: Vec<(Key<N>, u64)>,
    /// The best solution so far, and its cost.
    solution: Option<String>,
    best: u64,
}

impl<'a, const N: usize> FewestMoves<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>) -> Self {
        let (slopes, table) = (Slopes::new(problem), Table::roomy());
        let (frontiers, children, solution) = Default::default();
        Self { problem, slopes, offset: 0, table, frontiers, children, solution, best: UNREACHED }
    }

    fn plant_roots(&mut self, work: &mut Work) -> Result<(), Halt> {
        let boxes = self.problem.board.goals;
        let players = self.after_a_push(&boxes).into_iter();
        let ends = players.map(|player| Position { boxes, reach: Bits::EMPTY, player });
        let roots;
        (roots, self.offset) = self.slopes.roots(self.problem, ends, work)?;
        for (Position { boxes, player, .. }, side, cost) in roots {
            let cost = work.findings.objective.cost(cost, cost);
            self.label(Key { boxes, player }, side, None, cost, work)?;
        }
        Ok(())
    }

    fn search(&mut self, work: &mut Work) -> Result<(), Halt> {
        if self.table.len() == 0 {
            self.plant_roots(work)?;
        }
        let mut proved = 0;
        while let [Some(&Reverse(back)), Some(&Reverse(forth))] =
            self.frontiers.each_ref().map(BinaryHeap::peek)
        {
            let least = [back, forth].map(|entry| (entry >> 32) as u64);
            let total = least[BACKWARD] + least[FORWARD];
            if total >= self.best {
                break;
            }
            if primary(total) > proved {
                proved = primary(total);
                work.findings.prove(proved.saturating_add_signed(self.offset));
            }
            let side = usize::from(self.frontiers[FORWARD].len() <= self.frontiers[BACKWARD].len());
            let (index, cost) = ([back, forth][side] as u32, least[side]);
            if { self.table[index].value.costs }[side] < cost {
                self.frontiers[side].pop();
                continue;
            }
            work.expand()?;
            self.frontiers[side].pop();
            // A longer edge leads to no better solution, or else the other end has taken it.
            let (key, slack) = (self.table[index].key, self.best - total);
            if side == FORWARD {
                self.push(key, slack, work)
            } else {
                self.pull(key, slack, work)
            }?;
            for child in 0..self.children.len() {
                let (key, step) = self.children[child];
                work.generate()?;
                self.label(key, side, Some(index), cost + step, work)?;
            }
            self.children.clear();
        }
        match self.solution.take() {
            Some(solution) => work.findings.offer(solution, true),
            None => work.findings.prove(DEAD),
        }
        Ok(())
    }

    /// Where the player can stand just after a push that left these boxes.
    #[inline(always)]
    fn after_a_push(&self, boxes: &Bits<N>) -> Bits<N> {
        let (board, mut squares) = (self.problem.board, Bits::EMPTY);
        let open = board.floor - *boxes;
        for direction in Direction::ALL {
            let pushed = *boxes & self.slopes.pulls[direction as usize];
            squares |= board.shift(&pushed, direction.opposite()) & board.shift(&open, direction);
        }
        squares & open
    }

    /// Calls `visit` with each of `wanted` that the player can walk to at a cost under `slack`.
    #[inline(always)]
    fn walk(
        &mut self,
        Key { boxes, player }: Key<N>,
        mut wanted: Bits<N>,
        slack: u64,
        work: &mut Work,
        mut visit: impl FnMut(&mut Self, Square, u64, &mut Work),
    ) -> Result<(), Halt> {
        let (board, step) = (self.problem.board, work.findings.objective.cost(1, 0));
        let (mut rings, mut cost) = (Rings::new(Bits::of(player), board.floor - boxes), 0);
        loop {
            for square in rings.ring & wanted {
                visit(self, square, cost, work);
            }
            (wanted, cost) = (wanted - rings.ring, cost + step);
            if wanted.is_empty() || cost >= slack || !rings.grow(board) {
                return work.check_if_slow();
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, key: Key<N>, slack: u64, work: &mut Work) -> Result<(), Halt> {
        let (problem, board, boxes) = (self.problem, self.problem.board, key.boxes);
        let (open, mut stands) = (board.floor - boxes, [Bits::EMPTY; 4]);
        for direction in Direction::ALL {
            let back = direction.opposite();
            let movers = boxes & self.slopes.pushes[direction as usize] & board.shift(&open, back);
            stands[direction as usize] = board.shift(&movers, back) & open;
        }
        let wanted = stands[0] | stands[1] | stands[2] | stands[3];
        self.walk(key, wanted, slack, work, |search, stand, walked, work| {
            for direction in Direction::ALL.into_iter().filter(|&it| stands[it as usize].has(stand))
            {
                let from = board.next(stand, direction);
                let (to, cost) = (board.next(from, direction), search.slopes.cost(from, direction));
                let boxes = boxes.moved(from, to);
                if problem.frozen_off_goal(&boxes, to).is_some() {
                    work.cut(Technique::Freeze, 1);
                } else {
                    let cost = walked + work.findings.objective.cost(cost, cost);
                    search.children.push((Key { boxes, player: from }, cost));
                }
            }
        })
    }

    #[inline(always)]
    fn pull(&mut self, key: Key<N>, slack: u64, work: &mut Work) -> Result<(), Halt> {
        let (board, Key { boxes: after, player: from }) = (self.problem.board, key);
        for direction in Direction::ALL {
            let (to, player) = (board.next(from, direction), board.behind(from, direction));
            if !(after.has(to) && self.slopes.pushes[direction as usize].has(from))
                || after.has(player)
            {
                continue;
            }
            let (boxes, cost) = (after.moved(to, from), self.slopes.cost(from, direction));
            let pushed = work.findings.objective.cost(cost, cost);
            let mut wanted = self.after_a_push(&boxes);
            if boxes == board.start.boxes {
                wanted.insert(board.start.player);
            }
            let slack = slack.saturating_sub(pushed);
            self.walk(Key { boxes, player }, wanted, slack, work, |search, player, walked, _| {
                search.children.push((Key { boxes, player }, pushed + walked));
            })?;
        }
        Ok(())
    }

    /// Records a way to a position from one end, if it is the cheapest so far.
    #[inline(always)]
    fn label(
        &mut self,
        key: Key<N>,
        side: usize,
        parent: Option<u32>,
        cost: u64,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let new = Node { parents: [0; 2], costs: [UNREACHED; 2] };
        // The rest of the memory is for the frontiers.
        let (index, _) = self.table.entry(key, new, work.memory / 4 * 3, work)?;
        let Node { mut parents, mut costs } = self.table[index].value;
        if cost >= costs[side] {
            work.cut(Technique::Transpositions, 1);
            return Ok(());
        }
        (parents[side], costs[side]) = (parent.unwrap_or(index), cost);
        self.table[index].value = Node { parents, costs };
        room::reserve(&mut self.frontiers[side], 1, work.memory / 8)?;
        self.frontiers[side].push(Reverse(u128::from(cost) << 32 | u128::from(index)));
        if cost.saturating_add(costs[1 - side]) < self.best {
            self.best = cost + costs[1 - side];
            let solution = join(self.problem.board, &self.table, index, |node| node.parents, work)?;
            work.findings.offer(solution.clone(), false);
            self.solution = Some(solution);
        }
        Ok(())
    }
}

impl<const N: usize> Engine for FewestMoves<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        self.search(work).err().unwrap_or(Halt::Found)
    }
}
