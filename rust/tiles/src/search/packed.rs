//! The kernel for one simple heuristic on up to 16 cells: the board is a word, four bits a cell.
//!
//! It expands a batch of nodes together, with no branch that the processor could mispredict. The
//! stack stays in move order, so the goal that it returns is the one that plain IDA* would find.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use mossa_core::Result;

use super::kernel::{BATCH, Kernel, MoveList, Work};
use super::machine::{Machine, State};
use crate::heuristic::{LinearConflict, Memo, Plan, Slide, TileCosts, WalkingDistance};
use crate::{Board, Move};

pub const MOST_CELLS: usize = 16;
const PATH_MOVES: u32 = 32;

pub trait Estimator: Send + Sync + 'static {
    fn updated(&self, memo: Memo, board: u64, slide: Slide) -> Memo;

    #[inline(always)]
    fn value(&self, memo: Memo) -> u32 {
        memo as u32
    }
}

#[inline(always)]
fn home_at(board: u64, cell: usize) -> usize {
    (board >> (4 * cell)) as usize % 16
}

pub struct CostTable([[u8; MOST_CELLS]; MOST_CELLS]);

impl CostTable {
    pub fn new(costs: &TileCosts, cells: usize) -> Self {
        Self(std::array::from_fn(|home| {
            std::array::from_fn(|cell| costs.cost(home % cells, cell % cells) as u8)
        }))
    }
}

impl Estimator for CostTable {
    #[inline(always)]
    fn updated(&self, memo: Memo, _: u64, Slide { home, from, to }: Slide) -> Memo {
        memo.wrapping_add(self.0[home][to].into()).wrapping_sub(self.0[home][from].into())
    }
}

impl Estimator for LinearConflict {
    #[inline(always)]
    fn updated(&self, memo: Memo, board: u64, slide: Slide) -> Memo {
        LinearConflict::updated(self, memo as u32, |cell| home_at(board, cell), slide).into()
    }
}

impl Estimator for WalkingDistance {
    #[inline(always)]
    fn updated(&self, memo: Memo, board: u64, slide: Slide) -> Memo {
        WalkingDistance::updated(self, memo, |cell| home_at(board, cell), slide)
    }

    #[inline(always)]
    fn value(&self, memo: Memo) -> u32 {
        WalkingDistance::value(self, memo)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    board: u64,
    memo: Memo,
    /// The first moves, the first lowest.
    path: u64,
    state: State,
    /// See [`Kernel::beyond`].
    beyond: u32,
    depth: u32,
    blank: u32,
}

pub struct Packed<E> {
    pub plan: Arc<Plan>,
    pub machine: Arc<Machine>,
    pub estimator: E,
    pub level: Level,
}

fn pack(homes: impl DoubleEndedIterator<Item = u64>) -> u64 {
    homes.rev().fold(0, |board, home| board << 4 | home)
}

impl<E: Estimator> Packed<E> {
    #[inline(always)]
    fn run(
        &self,
        work: &mut Work<Node>,
        parents: &mut [Node; BATCH],
        bound: u32,
        most: u64,
    ) -> Option<Node> {
        let (grid, blank_home) = (self.plan.puzzle.grid, self.plan.puzzle.blank_home());
        let goal = pack(0..grid.cells() as u64);
        let offsets = Move::ALL.map(|step| grid.offset(step));
        let (mut top, end) = (work.stack.len(), work.generated + most);
        while top > 0 && work.generated < end {
            let mut base =
                top.saturating_sub(BATCH.min((end - work.generated).div_ceil(4) as usize));
            // A goal waits until all that comes before it has been searched.
            if let Some(at) = work.stack[base..top].iter().rposition(|node| node.board == goal) {
                base += at + 1;
                if base == top {
                    return Some(work.stack[top - 1]);
                }
            }
            let count = top - base;
            parents[..count].copy_from_slice(&work.stack[base..top]);
            let mut moves = MoveList::new();
            for (index, parent) in parents[..count].iter().enumerate() {
                moves.push(index, parent.state.moves());
            }
            if work.stack.len() < base + 4 * BATCH {
                work.stack.resize(base + 5 * BATCH, Node::default());
            }
            let (slots, mut kept) = (&mut work.stack[base..base + 4 * BATCH], 0);
            let (states, mut fitting) = (self.machine.table(), [false; 4 * BATCH]);
            for (made, (index, step)) in moves.iter().enumerate() {
                let parent = &parents[index % BATCH];
                let to = parent.blank as usize % 16;
                let from = to.wrapping_add(offsets[step]) % 16;
                let home = home_at(parent.board, from);
                let swap = (home ^ blank_home) as u64;
                let board = parent.board ^ swap << (4 * from) ^ swap << (4 * to);
                let memo = self.estimator.updated(parent.memo, board, Slide { home, from, to });
                slots[kept % (4 * BATCH)] = Node {
                    board,
                    memo,
                    path: parent.path | (step as u64).unbounded_shl(2 * parent.depth),
                    state: states.after(parent.state, step),
                    beyond: parent.beyond.wrapping_add(made as u32),
                    depth: parent.depth + 1,
                    blank: from as u32,
                };
                let fits = self.estimator.value(memo) + parent.depth < bound;
                fitting[made % (4 * BATCH)] = fits;
                kept += usize::from(fits);
            }
            if work.keep_below > 0 {
                let mut cut = [0; BATCH];
                for ((index, step), &fits) in moves.iter().zip(&fitting) {
                    cut[index] |= u8::from(!fits) << step;
                }
                for (parent, moves) in parents.iter().zip(cut) {
                    if moves != 0 && self.estimator.value(parent.memo) < work.keep_below {
                        work.fringe.push(Node { state: parent.state.with_moves(moves), ..*parent });
                    }
                }
            }
            top = base + kept;
            work.generated += moves.len() as u64;
            work.expanded += count as u64;
        }
        work.stack.truncate(top);
        None
    }
}

impl<E: Estimator> Kernel for Packed<E> {
    type Node = Node;
    type Scratch<'a> = [Node; BATCH];

    fn batch(&self) -> usize {
        BATCH
    }

    fn scratch(&self) -> [Node; BATCH] {
        [Node::default(); BATCH]
    }

    fn root(&self, board: &Board) -> Result<Node> {
        Ok(Node {
            board: pack(board.homes.iter().map(|&home| home.into())),
            memo: self.plan.terms[0].memo(&board.homes),
            state: self.machine.start(board.blank),
            blank: board.blank as u32,
            ..Node::default()
        })
    }

    fn estimate(&self, node: &Node) -> u32 {
        self.estimator.value(node.memo)
    }

    fn path(&self, node: &Node) -> (u32, Vec<Move>) {
        (
            node.depth,
            (0..node.depth.min(PATH_MOVES))
                .map(|at| Move::from_bits(node.path >> (2 * at)))
                .collect(),
        )
    }

    fn beyond(&self, goal: &Node) -> u64 {
        goal.beyond.into()
    }

    fn step(
        &self,
        work: &mut Work<Node>,
        parents: &mut [Node; BATCH],
        bound: u32,
        most: u64,
    ) -> Result<Option<Node>> {
        Ok(dispatch!(self.level, _simd => self.run(work, parents, bound, most)))
    }
}
