//! The kernel for one simple heuristic on up to 16 cells: the board is a word, four bits a cell.
//!
//! All children are written to the stack, which grows only past those that fit the bound, so the
//! loop has no branch that the processor could mispredict.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use mossa_core::Result;

use super::kernel::{ALL_MOVES, Kernel, Work};
use super::machine::{Machine, REFUSED};
use crate::heuristic::{LinearConflict, Memo, Plan, Slide, TileCosts, WalkingDistance};
use crate::{Board, Move};

pub const MOST_CELLS: usize = 16;
const PATH_MOVES: u16 = 32;
/// Slots that a step may fill above the nodes that it was given.
const ROOM: usize = 64;

pub trait Estimator: Send + Sync + 'static {
    /// Whether it is quicker to update for a move that is not legal than to ask first.
    const TAKES_ANY_SLIDE: bool = false;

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
    const TAKES_ANY_SLIDE: bool = true;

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
    state: u32,
    depth: u16,
    blank: u8,
    moves: u8,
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
    fn run<const KEEPS_FRINGE: bool>(
        &self,
        work: &mut Work<Node>,
        bound: u32,
        most: u64,
    ) -> Option<Node> {
        let (grid, blank_home) = (self.plan.puzzle.grid, self.plan.puzzle.blank_home());
        let goal = pack(0..grid.cells() as u64);
        let offsets = Move::ALL.map(|step| grid.offset(step));
        let (mut top, mut generated, mut expanded) = (work.stack.len(), 0, 0);
        work.stack.resize(top + ROOM, Node::default());
        let (stack, states) = (&mut work.stack[..], &self.machine.next[..]);
        while top > 0 && top + 4 < stack.len() && generated < most {
            top -= 1;
            let node = stack[top];
            if node.board == goal {
                work.generated += generated;
                work.expanded += expanded;
                return Some(node);
            }
            let (next, to) = (&states[node.state as usize], usize::from(node.blank) % 16);
            let slack = bound as i32 - i32::from(node.depth) - 1;
            let path_unit = 1u64.unbounded_shl(2 * u32::from(node.depth));
            let (slots, mut kept, mut cut) = (&mut stack[top..top + 4], 0, 0);
            for step in (0..4).rev() {
                let legal = (next[step] != REFUSED) & (node.moves >> step & 1 == 1);
                if !E::TAKES_ANY_SLIDE && !legal {
                    continue;
                }
                let from = to.wrapping_add(offsets[step]) % 16;
                let home = home_at(node.board, from);
                let swap = (home ^ blank_home) as u64;
                let board = node.board ^ swap << (4 * from) ^ swap << (4 * to);
                let memo = self.estimator.updated(node.memo, board, Slide { home, from, to });
                let fits = self.estimator.value(memo) as i32 <= slack;
                let path = node.path + path_unit * step as u64;
                slots[kept % 4] = Node {
                    board,
                    memo,
                    path,
                    state: next[step],
                    depth: node.depth + 1,
                    blank: from as u8,
                    moves: ALL_MOVES,
                };
                kept += usize::from(legal & fits);
                cut |= u8::from(legal & !fits) << step;
                generated += u64::from(legal);
            }
            top += kept;
            expanded += 1;
            if KEEPS_FRINGE && self.estimator.value(node.memo) < work.keep_below && cut != 0 {
                work.fringe.push(Node { moves: cut, ..node });
            }
        }
        work.stack.truncate(top);
        work.generated += generated;
        work.expanded += expanded;
        None
    }
}

impl<E: Estimator> Kernel for Packed<E> {
    type Node = Node;
    type Scratch<'a> = ();

    fn batch(&self) -> usize {
        1
    }

    fn scratch(&self) {}

    fn root(&self, board: &Board) -> Result<Node> {
        Ok(Node {
            board: pack(board.homes.iter().map(|&home| home.into())),
            memo: self.plan.terms[0].memo(&board.homes),
            state: board.blank as u32,
            blank: board.blank as u8,
            moves: ALL_MOVES,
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

    fn step(
        &self,
        work: &mut Work<Node>,
        _: &mut (),
        bound: u32,
        most: u64,
    ) -> Result<Option<Node>> {
        Ok(dispatch!(self.level, _ => match work.keep_below {
            0 => self.run::<false>(work, bound, most),
            _ => self.run::<true>(work, bound, most),
        }))
    }
}
