//! The kernel for one simple heuristic on up to 16 cells: the board is a word, four bits a cell.
//!
//! It expands a batch of nodes together, with no branch that the processor could mispredict. The
//! stack stays in move order, so the goal that it returns is the one that plain IDA* would find.

use std::array::from_fn;
use std::sync::Arc;

use fearless_simd::{Level, dispatch, i64x4, prelude::*, u64x4};
use mossa_core::Result;

use super::kernel::{BATCH, Kernel, MoveList, Work};
use super::machine::{Machine, State};
use crate::heuristic::{LinearConflict, Memo, Plan, Slide, TileCosts, WalkingDistance};
use crate::{Board, Grid, Move};

pub const MOST_CELLS: usize = 16;
const PATH_MOVES: u8 = 32;

pub trait Estimator: Send + Sync + 'static {
    /// Whether every move that passes [`Self::sift`] fits.
    const SIFTS_EXACTLY: bool = false;

    fn updated(&self, memo: Memo, board: u64, slide: Slide) -> Memo;

    #[inline(always)]
    fn value(&self, memo: Memo) -> u32 {
        memo as u32
    }

    /// A bit for each move after which the value may be below `limit`.
    #[inline(always)]
    fn sift<S: Simd>(&self, _simd: S, _node: &Node, _limit: u32) -> u8 {
        0b1111
    }
}

#[inline(always)]
fn home_at(board: u64, cell: usize) -> usize {
    (board >> (4 * cell)) as usize % 16
}

/// Tile costs, which a move changes by one at most.
pub struct CostTable {
    /// For each cell of the blank, cell of the tile and home: what the move adds.
    changes: [[[i8; MOST_CELLS]; MOST_CELLS]; MOST_CELLS],
    /// For each cell of the blank and move: where the board has the tile.
    shifts: [[u64; 4]; MOST_CELLS],
    /// Likewise, and for changes below 0, 1 and 2: the homes that give one, from the top bit down.
    below: [[[u64; 4]; MOST_CELLS]; 3],
}

impl CostTable {
    pub fn new(costs: &TileCosts, grid: Grid) -> Self {
        let cells = grid.cells();
        let cost = |home: usize, cell: usize| costs.cost(home % cells, cell % cells) as i8;
        let changes: [[[i8; _]; _]; _] =
            from_fn(|to| from_fn(|from| from_fn(|home| cost(home, to) - cost(home, from))));
        let from = |to: usize, step| to.wrapping_add(grid.offset(step)) % MOST_CELLS;
        let homes = |to: usize, step, limit: usize| {
            let is_below = |&home: &usize| changes[to][from(to, step)][home] < limit as i8;
            (0..MOST_CELLS).filter(is_below).map(|home| 1 << (63 - home)).sum()
        };
        Self {
            shifts: from_fn(|to| Move::ALL.map(|step| 4 * from(to, step) as u64)),
            below: from_fn(|limit| from_fn(|to| Move::ALL.map(|step| homes(to, step, limit)))),
            changes,
        }
    }
}

impl Estimator for CostTable {
    const SIFTS_EXACTLY: bool = true;

    #[inline(always)]
    fn updated(&self, memo: Memo, _: u64, Slide { home, from, to }: Slide) -> Memo {
        memo.wrapping_add_signed(self.changes[to][from][home].into())
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, node: &Node, limit: u32) -> u8 {
        let blank = usize::from(node.blank) % MOST_CELLS;
        let room = limit.wrapping_sub(node.memo as u32).min(2) as usize;
        let homes = u64x4::splat(simd, node.board) >> u64x4::from_slice(simd, &self.shifts[blank]);
        let fits = u64x4::from_slice(simd, &self.below[room][blank]) << (homes & 15);
        fits.bitcast::<i64x4<S>>().simd_lt(0).to_bitmask() as u8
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
#[repr(align(32))]
pub struct Node {
    board: u64,
    memo: Memo,
    /// The first moves, the first lowest.
    path: u64,
    state: State,
    /// See [`Kernel::beyond`].
    beyond: u16,
    depth: u8,
    blank: u8,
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
    fn run<S: Simd>(
        &self,
        simd: S,
        work: &mut Work<Node>,
        parents: &mut [Node; BATCH],
        bound: u32,
        most: u64,
    ) -> Option<Node> {
        let (grid, blank_home) = (self.plan.puzzle.grid, self.plan.puzzle.blank_home());
        let (goal, states) = (pack(0..grid.cells() as u64), self.machine.table());
        let offsets = Move::ALL.map(|step| grid.offset(step));
        let (mut top, end) = (work.stack.len(), work.generated + most);
        let (mut moves, mut survivors) = (MoveList::new(), [(0, 0); 4 * BATCH]);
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
            let mut made = 0;
            moves.clear();
            for (index, (parent, node)) in
                parents.iter_mut().zip(&work.stack[base..top]).enumerate()
            {
                *parent = Node { beyond: node.beyond.wrapping_add(made), ..*node };
                made += node.state.moves().count_ones() as u16;
                let limit = bound - u32::from(node.depth);
                moves.push(index, node.state.moves() & self.estimator.sift(simd, node, limit));
            }
            if work.stack.len() < base + 4 * BATCH {
                work.stack.resize(base + 5 * BATCH, Node::default());
            }
            let (slots, mut kept) = (&mut work.stack[base..base + 4 * BATCH], 0);
            for (index, step) in moves.iter() {
                let parent = &parents[index % BATCH];
                let to = usize::from(parent.blank) % 16;
                let from = to.wrapping_add(offsets[step]) % 16;
                let home = home_at(parent.board, from);
                let swap = (home ^ blank_home) as u64;
                let board = parent.board ^ swap << (4 * from) ^ swap << (4 * to);
                let memo = self.estimator.updated(parent.memo, board, Slide { home, from, to });
                let later_siblings = (parent.state.moves() >> 1 >> step).count_ones() as u16;
                slots[kept % (4 * BATCH)] = Node {
                    board,
                    memo,
                    path: parent.path | (step as u64).unbounded_shl(2 * u32::from(parent.depth)),
                    state: states.after(parent.state, step),
                    beyond: parent.beyond.wrapping_add(later_siblings),
                    depth: parent.depth + 1,
                    blank: from as u8,
                };
                survivors[kept % (4 * BATCH)] = (index as u8, step as u8);
                let fits = self.estimator.value(memo) + u32::from(parent.depth) < bound;
                kept += usize::from(E::SIFTS_EXACTLY || fits);
            }
            if work.keep_below > 0 {
                for &(index, step) in &survivors[..kept] {
                    parents[usize::from(index) % BATCH].state.forget(step);
                }
                let keep_below = work.keep_below;
                work.keep(&parents[..count], |parent| {
                    (parent.state.moves() != 0) & (self.estimator.value(parent.memo) < keep_below)
                });
            }
            top = base + kept;
            work.generated += u64::from(made);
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
            blank: board.blank as u8,
            ..Node::default()
        })
    }

    fn estimate(&self, node: &Node) -> u32 {
        self.estimator.value(node.memo)
    }

    fn path(&self, node: &Node) -> (u32, Vec<Move>) {
        (
            node.depth.into(),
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
        Ok(dispatch!(self.level, simd => self.run(simd, work, parents, bound, most)))
    }
}
