//! The fewest pushes. A position is its boxes and the player's region.

use super::{BACKWARD, FORWARD, Slopes, join};
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::bound::DEAD;
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::Engine;
use crate::search::table::{Key, Table};
use crate::search::work::{Halt, Work};
use crate::techniques::Technique;

/// Below this many positions, corrals and prefetching cost more than they save.
const MANY_POSITIONS: u32 = 20_000;
/// Children are made in batches, so that their waits for memory overlap.
const BATCH: usize = 32;
const UNREACHED: u16 = u16::MAX;

/// Positions are filed by their boxes alone. So one that is known is found by the player's square,
/// and only new ones pay for finding the reach.
#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
struct Node<const N: usize> {
    reach: Bits<N>,
    parents: [u32; 2],
    costs: [u16; 2],
}

/// A position that is about to be looked up.
#[derive(Clone, Copy)]
struct Child {
    parent: u32,
    cost: u32,
    from: Square,
    to: Square,
    player: Square,
}

/// The open nodes of one end, by cost.
#[derive(Default)]
struct Frontier {
    buckets: Vec<Vec<u32>>,
    least: usize,
    len: usize,
}

impl Frontier {
    #[inline(always)]
    fn push(&mut self, index: u32, cost: usize) {
        if cost >= self.buckets.len() {
            self.buckets.resize_with(cost + 1, || Vec::with_capacity(64));
        }
        self.buckets[cost].push(index);
        self.len += 1;
    }

    /// Moves on to the least cost that has nodes, and says whether there is one.
    fn settle(&mut self) -> bool {
        while self.buckets.get_mut(self.least).is_some_and(|bucket| bucket.is_empty()) {
            self.buckets[self.least] = Vec::new();
            self.least += 1;
        }
        self.len > 0
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        self.buckets[self.least].pop().inspect(|_| self.len -= 1)
    }
}

pub struct FewestPushes<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    slopes: Slopes<N>,
    /// The pushes of a solution, less its cost.
    offset: i32,
    table: Table<N, Node<N>>,
    frontiers: [Frontier; 2],
    children: Vec<Child>,
    /// The cost of the best solution so far.
    best: u32,
}

impl<'a, const N: usize> FewestPushes<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>) -> Self {
        let (table, (frontiers, children)) = (Table::roomy(), Default::default());
        let slopes = Slopes::new(problem);
        Self { problem, slopes, offset: 0, table, frontiers, children, best: DEAD }
    }

    fn plant_roots(&mut self, work: &mut Work) -> Result<(), Halt> {
        let board = self.problem.board;
        let roots;
        (roots, self.offset) =
            self.slopes.roots(self.problem, board.positions(board.goals), work)?;
        for (root, side, cost) in roots {
            let index = self.find(root.boxes, root.player, || root.reach, work)?;
            self.label(index, side, index, cost, work)?;
        }
        Ok(())
    }

    fn search(&mut self, work: &mut Work) -> Result<(), Halt> {
        if self.table.len() == 0 {
            self.plant_roots(work)?;
        }
        let base = self.problem.distances.base as i32;
        let mut proved = None;
        while self.frontiers.iter_mut().all(Frontier::settle) {
            let least = self.frontiers.iter().map(|frontier| frontier.least as i32).sum::<i32>();
            if proved.replace(least) != Some(least) {
                // All solutions have an even number of pushes more than the matching.
                let waste = (least + self.offset - base).max(0) as u32;
                let pushes = base as u32 + waste.next_multiple_of(2);
                work.findings
                    .prove_pushes(pushes.min(self.best.saturating_add_signed(self.offset)));
            }
            let side = usize::from(self.frontiers[FORWARD].len <= self.frontiers[BACKWARD].len);
            let cost = self.frontiers[side].least as u32;
            while self.children.len() < BATCH {
                if self.children.is_empty() {
                    work.expand()?;
                }
                let Some(index) = self.frontiers[side].pop() else { break };
                if u32::from({ self.table[index].value.costs }[side]) == cost {
                    work.tally.expanded += u64::from(!self.children.is_empty());
                    if side == FORWARD {
                        self.push(index, cost, work)
                    } else {
                        self.pull(index, cost)
                    }
                }
            }
            self.visit_children(side, work)?;
        }
        work.findings.prove_pushes(if self.best == DEAD {
            DEAD
        } else {
            self.best.saturating_add_signed(self.offset)
        });
        Ok(())
    }

    /// The player's own square is not kept, and no move needs it.
    #[inline(always)]
    fn position(&self, index: u32) -> Position<N> {
        Position {
            boxes: self.table[index].key.boxes,
            reach: self.table[index].value.reach,
            player: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, parent: u32, cost: u32, work: &mut Work) {
        let (problem, board, position) = (self.problem, self.problem.board, self.position(parent));
        let (mut movers, mut doomed) = (position.boxes, 0);
        if self.table.len() > MANY_POSITIONS {
            movers = problem.corral(&position, &board.goals).unwrap_or(movers);
        }
        for direction in Direction::ALL {
            let legal = board.pushable(&position, direction);
            let live = legal & self.slopes.pushes[direction as usize];
            doomed += (legal - live).len();
            for from in live {
                let to = board.next(from, direction);
                if !movers.has(from) {
                    work.cut(Technique::Corrals, 1);
                } else if problem.frozen_off_goal(&position.boxes.moved(from, to), to).is_some() {
                    work.cut(Technique::Freeze, 1);
                } else {
                    let cost = cost + self.slopes.cost(from, direction);
                    self.children.push(Child { parent, cost, from, to, player: from });
                }
            }
        }
        work.cut(Technique::DeadSquares, doomed);
    }

    #[inline(always)]
    fn pull(&mut self, parent: u32, cost: u32) {
        let (board, position) = (self.problem.board, self.position(parent));
        for direction in Direction::ALL {
            for from in board.pullable(&position, direction) & self.slopes.pulls[direction as usize]
            {
                let to = board.behind(from, direction);
                let cost = cost + self.slopes.cost(to, direction);
                self.children.push(Child {
                    parent,
                    cost,
                    from,
                    to,
                    player: board.behind(to, direction),
                });
            }
        }
    }

    fn visit_children(&mut self, side: usize, work: &mut Work) -> Result<(), Halt> {
        let board = self.problem.board;
        if self.table.len() > MANY_POSITIONS {
            for child in &self.children {
                self.table
                    .prefetch(&key(self.position(child.parent).boxes.moved(child.from, child.to)));
            }
        }
        for index in 0..self.children.len() {
            let Child { parent, cost, from, to, player } = self.children[index];
            work.generate()?;
            let position = self.position(parent);
            let reach = || board.after(&position, from, to, player).reach;
            let index = self.find(position.boxes.moved(from, to), player, reach, work)?;
            self.label(index, side, parent, cost, work)?;
        }
        self.children.clear();
        Ok(())
    }

    /// The index of a position, which is added if it is new.
    #[inline(always)]
    fn find(
        &mut self,
        boxes: Bits<N>,
        player: Square,
        reach: impl FnOnce() -> Bits<N>,
        work: &Work,
    ) -> Result<u32, Halt> {
        // The rest of the memory is for the frontiers.
        self.table.reserve(work.memory / 8 * 7, work)?;
        Ok(self.table.search(&key(boxes), |node| { node.reach }.has(player)).unwrap_or_else(
            |vacancy| {
                self.table.fill(
                    vacancy,
                    key(boxes),
                    Node { reach: reach(), parents: [0; 2], costs: [UNREACHED; 2] },
                )
            },
        ))
    }

    /// Records a way to a position from one end, if it is the cheapest so far.
    #[inline(always)]
    fn label(
        &mut self,
        index: u32,
        side: usize,
        parent: u32,
        cost: u32,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let node = &mut self.table[index].value;
        let (mut parents, mut costs) = (node.parents, node.costs);
        if cost >= u32::from(costs[side]) {
            work.cut(Technique::Transpositions, 1);
            return if costs[side] == UNREACHED { Err(Halt::Full) } else { Ok(()) };
        }
        (parents[side], costs[side]) = (parent, cost as u16);
        (node.parents, node.costs) = (parents, costs);
        self.frontiers[side].push(index, cost as usize);
        if costs[1 - side] != UNREACHED && cost + u32::from(costs[1 - side]) < self.best {
            self.best = cost + u32::from(costs[1 - side]);
            let solution = join(self.problem.board, &self.table, index, |node| node.parents, work)?;
            work.findings.offer(solution, false);
        }
        Ok(())
    }
}

#[inline(always)]
fn key<const N: usize>(boxes: Bits<N>) -> Key<N> {
    Key { boxes, player: 0 }
}

impl<const N: usize> Engine for FewestPushes<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        self.search(work).err().unwrap_or(Halt::Found)
    }
}
