//! Best-first search from both ends, for the fewest pushes.
//!
//! It pushes from the start and pulls from every solved position. Each spot has a *potential*:
//! half of its height above the goals, less half of its distance from the starts. A push costs 1
//! plus its rise in potential. That is never negative, is 0 on a box's best ways, and adds up to
//! the pushes of a solution plus a constant. So Dijkstra's method from both ends finds the optimum,
//! and each end is led towards the other.

use super::Engine;
use super::table::{Key, Table};
use super::work::{Halt, Work};
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::bound::DEAD;
use crate::level::Direction;
use crate::problem::Problem;
use crate::techniques::Technique;

/// Below this many positions, corrals and prefetching cost more than they save.
const MANY_POSITIONS: u32 = 20_000;
/// Children are made in batches, so that their waits for memory overlap.
const BATCH: usize = 32;
const BACKWARD: usize = 0;
const FORWARD: usize = 1;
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

pub struct Bidirectional<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    /// Twice the potential of each spot that a box can pass on its way from a start to a goal.
    potentials: Vec<Option<i32>>,
    /// For each direction, the squares from which a push joins two such spots, and its cost.
    pushes: [Bits<N>; 4],
    costs: Vec<[u16; 4]>,
    /// Where those pushes end.
    pulls: [Bits<N>; 4],
    /// The pushes of a solution, less its cost.
    offset: i32,
    table: Table<N, Node<N>>,
    frontiers: [Frontier; 2],
    children: Vec<Child>,
    /// The cost of the best solution so far.
    best: u32,
}

impl<'a, const N: usize> Bidirectional<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>) -> Self {
        let (board, sides) = (problem.board, &problem.distances.sides);
        let potentials = problem.distances.two_way_potentials(board);
        let (mut pushes, mut costs) = ([Bits::EMPTY; 4], vec![[0; 4]; board.frame.squares]);
        for direction in Direction::ALL {
            for from in problem.viable[direction as usize] {
                let before = potentials[sides.spot(from, board.behind(from, direction)) as usize];
                if let Some((before, after)) =
                    before.zip(potentials[sides.spot(board.next(from, direction), from) as usize])
                {
                    pushes[direction as usize].insert(from);
                    costs[usize::from(from)][direction as usize] =
                        (1 + (after - before) / 2) as u16;
                }
            }
        }
        let pulls =
            Direction::ALL.map(|direction| board.shift(&pushes[direction as usize], direction));
        let (table, (frontiers, children)) = (Table::roomy(), Default::default());
        Self {
            problem,
            potentials,
            pushes,
            costs,
            pulls,
            offset: 0,
            table,
            frontiers,
            children,
            best: DEAD,
        }
    }

    fn potential(&self, position: &Position<N>) -> Option<i32> {
        self.problem.distances.spots(position).map(|spot| self.potentials[spot as usize]).sum()
    }

    fn plant_roots(&mut self, work: &mut Work) -> Result<(), Halt> {
        let board = self.problem.board;
        let mut roots = Vec::new();
        for end in board.positions(board.goals) {
            work.check()?;
            roots.extend(self.potential(&end).map(|potential| (end, BACKWARD, potential)));
        }
        let highest = roots.iter().map(|root| root.2).max().unwrap_or(0);
        self.offset = (self.potential(&board.start).unwrap_or(0) - highest) / 2;
        roots.push((board.start, FORWARD, highest));
        for (root, side, potential) in roots {
            let index = self.find(root.boxes, root.player, || root.reach, work)?;
            self.label(index, side, index, (highest - potential) as u32 / 2, work)?;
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
            let live = legal & self.pushes[direction as usize];
            doomed += (legal - live).len();
            for from in live {
                let to = board.next(from, direction);
                if !movers.has(from) {
                    work.cut(Technique::Corrals, 1);
                } else if problem.frozen_off_goal(&position.boxes.moved(from, to), to).is_some() {
                    work.cut(Technique::Freeze, 1);
                } else {
                    let cost = cost + u32::from(self.costs[usize::from(from)][direction as usize]);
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
            for from in board.pullable(&position, direction) & self.pulls[direction as usize] {
                let to = board.behind(from, direction);
                let cost = cost + u32::from(self.costs[usize::from(to)][direction as usize]);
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
            self.join(index, work);
        }
        Ok(())
    }

    #[cold]
    fn join(&self, index: u32, work: &Work) {
        let board = self.problem.board;
        let [back, there] = [BACKWARD, FORWARD]
            .map(|side| self.table.lineage(index, |node| { node.parents }[side]));
        let pushes =
            self.table.pushes(board, there.into_iter().rev().chain(back.into_iter().skip(1)));
        work.findings.offer(board.spell(&pushes), false);
    }
}

#[inline(always)]
fn key<const N: usize>(boxes: Bits<N>) -> Key<N> {
    Key { boxes, player: 0 }
}

impl<const N: usize> Engine for Bidirectional<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        self.search(work).err().unwrap_or(Halt::Found)
    }
}
