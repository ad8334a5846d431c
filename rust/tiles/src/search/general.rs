//! The kernel for any plan, any size of board and any weight.

use std::sync::Arc;

use mossa_core::{Result, Stop};

use super::kernel::{Kernel, Work};
use super::machine::{Machine, State};
use crate::heuristic::{Memo, Plan, Slide};
use crate::puzzle::is_identity;
use crate::{Board, Move};

#[derive(Clone, Default)]
pub struct Node {
    homes: Vec<u16>,
    memos: Vec<Memo>,
    path: Vec<Move>,
    estimate: u32,
    /// Those of the node and its ancestors.
    later_siblings: u64,
    state: State,
    blank: usize,
}

#[derive(Default)]
pub struct Scratch {
    parents: Vec<Node>,
    /// For each child: its parent, the move, the blank's new cell, and its later siblings.
    children: Vec<(usize, Move, usize, u64)>,
    boards: Vec<u16>,
    memos: Vec<Memo>,
    values: Vec<u32>,
    /// Nodes that are done with, kept for their memory.
    spare: Vec<Node>,
}

pub struct General {
    plan: Arc<Plan>,
    machine: Arc<Machine>,
    weight: f64,
    custom_batch: Option<usize>,
}

impl General {
    pub fn new(plan: Arc<Plan>, machine: Arc<Machine>, weight: f64) -> Self {
        Self { custom_batch: plan.custom_batch(), plan, machine, weight }
    }

    /// Dividing the depth, rather than multiplying the estimate, keeps each failed bound a proof
    /// that no solution is as short.
    fn charge(&self, depth: usize) -> u32 {
        if self.weight == 1.0 { depth as u32 } else { (depth as f64 / self.weight).ceil() as u32 }
    }

    /// Lists the children of the parents with their memos, and their boards if a function needs them.
    fn generate(&self, scratch: &mut Scratch) -> Result<()> {
        let Scratch { parents, children, boards, memos, .. } = scratch;
        children.clear();
        boards.clear();
        memos.clear();
        for (index, parent) in parents.iter_mut().enumerate() {
            let first = children.len();
            for step in Move::ALL.into_iter().rev() {
                if parent.state.moves() >> step as u8 & 1 == 0 {
                    continue;
                }
                let (from, to) =
                    (parent.blank.wrapping_add(self.plan.puzzle.grid.offset(step)), parent.blank);
                let slide = Slide { home: parent.homes[from].into(), from, to };
                parent.homes.swap(from, to);
                memos.extend(
                    self.plan
                        .terms
                        .iter()
                        .zip(&parent.memos)
                        .map(|(term, &memo)| term.updated(memo, &parent.homes, slide)),
                );
                if self.custom_batch.is_some() {
                    boards.extend_from_slice(&parent.homes);
                }
                parent.homes.swap(from, to);
                children.push((index, step, from, (children.len() - first) as u64));
            }
        }
        self.plan.call_functions(boards, memos)
    }
}

fn refill<T: Copy>(vector: &mut Vec<T>, items: &[T]) {
    vector.clear();
    vector.extend_from_slice(items);
}

impl Kernel for General {
    type Node = Node;
    type Scratch<'a> = Scratch;

    fn batch(&self) -> usize {
        self.custom_batch.map_or(1, |boards| boards.div_ceil(3))
    }

    fn scratch(&self) -> Scratch {
        Scratch::default()
    }

    fn root(&self, board: &Board) -> Result<Node> {
        let memos = self.plan.memos(&board.homes)?;
        let estimate = self.plan.combine(&memos, &mut vec![]);
        let (homes, blank) = (board.homes.clone(), board.blank);
        Ok(Node {
            homes,
            memos,
            path: vec![],
            estimate,
            later_siblings: 0,
            state: self.machine.start(blank),
            blank,
        })
    }

    fn estimate(&self, node: &Node) -> u32 {
        node.estimate
    }

    fn path(&self, node: &Node) -> (u32, Vec<Move>) {
        (node.path.len() as u32, node.path.clone())
    }

    fn beyond(&self, goal: &Node) -> u64 {
        goal.later_siblings
    }

    fn node_bytes(&self) -> usize {
        // The path is guessed at a few moves for each cell.
        2 * size_of::<Node>()
            + 8 * self.plan.puzzle.grid.cells()
            + size_of::<Memo>() * self.plan.terms.len()
    }

    fn stride(&self) -> u64 {
        if self.custom_batch.is_some() {
            1
        } else {
            (1u64 << 16).div_ceil(self.plan.puzzle.grid.cells() as u64)
        }
    }

    fn step(
        &self,
        work: &mut Work<Node>,
        scratch: &mut Scratch,
        bound: u32,
        most: u64,
    ) -> Result<Option<Node>> {
        let batch = self.batch().min(most.div_ceil(4) as usize);
        scratch.parents.extend(work.stack.drain(work.stack.len().saturating_sub(batch)..));
        if let Some(goal) = scratch.parents.iter().rfind(|node| is_identity(&node.homes)) {
            return Ok(Some(goal.clone()));
        }
        let depth = scratch.parents.last().map_or(0, |node| node.path.len());
        if (work.stack.len() * (self.node_bytes() + depth)) as u64 > work.most_bytes {
            return Err(Stop::Limit.into());
        }
        self.generate(scratch)?;
        work.expanded += scratch.parents.len() as u64;
        work.generated += scratch.children.len() as u64;
        for (&(parent, step, blank, siblings), memos) in
            scratch.children.iter().zip(scratch.memos.chunks(self.plan.terms.len()))
        {
            let (parent, estimate) =
                (&mut scratch.parents[parent], self.plan.combine(memos, &mut scratch.values));
            let needs = estimate.saturating_add(self.charge(parent.path.len() + 1));
            if needs > bound {
                work.next_bound =
                    if work.next_bound == 0 { needs } else { work.next_bound.min(needs) };
                continue;
            }
            let state = self.machine.table().after(parent.state, step as usize);
            parent.state.forget(step as u8);
            let mut child =
                Node { estimate, state, blank, ..scratch.spare.pop().unwrap_or_default() };
            child.later_siblings = parent.later_siblings + siblings;
            refill(&mut child.homes, &parent.homes);
            refill(&mut child.memos, memos);
            refill(&mut child.path, &parent.path);
            child.homes.swap(parent.blank, blank);
            child.path.push(step);
            work.stack.push(child);
        }
        for parent in scratch.parents.drain(..) {
            if parent.state.moves() != 0 && parent.estimate < work.keep_below {
                work.fringe.push(parent);
            } else if scratch.spare.len() < 4 * batch + 256 {
                scratch.spare.push(parent);
            }
        }
        Ok(None)
    }
}
