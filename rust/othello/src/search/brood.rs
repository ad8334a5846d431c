//! Making a node's children, several at once.

use super::worker::Worker;
use crate::bits::Bits;
use crate::evaluation::plain::{resistance, risky};
use crate::kernel::Kernel;
use crate::lanes::Lanes;
use crate::position::Position;
use crate::shape::Shape;

pub const BROOD: usize = 16;
/// Keeps the key of every rating positive.
const ZERO_KEY: i32 = 1 << 28;

/// Some children of one node, laid out so that a vector holds one field of several.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Brood<B> {
    placed: [B; BROOD],
    movers: [B; BROOD],
    opponents: [B; BROOD],
    moves: [B; BROOD],
    /// `ZERO_KEY`, plus a rating times `BROOD`, plus the child's index.
    keys: [u64; BROOD],
    /// The keys below this have been taken.
    floor: u32,
    pub len: usize,
}

#[derive(Clone, Copy)]
pub struct Child<B> {
    pub square: u32,
    pub position: Position<B>,
    /// The legal moves in `position`.
    pub moves: B,
    /// The least goes first. It starts as the position's [`resistance`].
    pub rating: i32,
    /// The evaluation, for the side to move in `position`, or `UNVALUED`.
    pub value: i32,
}

impl<B: Bits> Child<B> {
    pub const UNVALUED: i32 = i32::MIN;

    /// A node whose parent is of no interest.
    pub fn new(position: Position<B>, all: B) -> Self {
        Self::with_moves(position, position.moves(all))
    }

    #[inline(always)]
    pub fn with_moves(position: Position<B>, moves: B) -> Self {
        Self { square: 0, position, moves, rating: 0, value: Self::UNVALUED }
    }

    /// Brings the child on `square` to the front, if there is one.
    #[inline(always)]
    pub fn promote(children: &mut [Self], square: u32) -> bool {
        let index = children.iter().position(|child| child.square == square);
        index.inspect(|&index| children.swap(0, index)).is_some()
    }
}

impl<B: Bits> Brood<B> {
    pub fn new() -> Self {
        let none = [B::NONE; BROOD];
        Self {
            len: 0,
            placed: none,
            movers: none,
            opponents: none,
            moves: none,
            keys: [0; BROOD],
            floor: 0,
        }
    }

    /// Takes up to `BROOD` of `moves`, and makes and rates their children with no branch for each.
    #[inline(always)]
    fn fill<K: Kernel<Bits = B>>(
        &mut self,
        kernel: K,
        shape: &Shape<B>,
        parent: Position<B>,
        moves: &mut B,
    ) {
        (self.len, self.floor) = (BROOD.min(moves.count() as usize), 0);
        let risky = risky(shape, parent.empty(shape.all));
        let parent = kernel.splat_position(parent);
        for first in (0..BROOD).step_by(K::Lanes::LEN) {
            let placed = kernel.deal(moves);
            let (child, replies) = kernel.expand(parent, placed, shape.all);
            placed.store(&mut self.placed[first..]);
            child.mover.store(&mut self.movers[first..]);
            child.opponent.store(&mut self.opponents[first..]);
            replies.store(&mut self.moves[first..]);
            let ratings = resistance(shape, child, replies, placed.within(risky));
            placed.store_keys(
                ratings * BROOD as i32,
                ZERO_KEY + first as i32,
                &mut self.keys[first..],
            );
            if !moves.any() {
                break;
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Child<B> {
        self.child(self.keys[lane % BROOD] as u32)
    }

    /// Removes the child with the least rating. There must be one left.
    #[inline(always)]
    pub fn take_best<K: Kernel>(&mut self, kernel: K) -> Child<B> {
        let mut least = kernel.least(&self.keys, self.floor);
        for first in (K::Lanes::LEN..self.len.min(BROOD)).step_by(K::Lanes::LEN) {
            least = least.min(kernel.least(&self.keys[first..], self.floor));
        }
        self.floor += least + 1;
        self.child(self.floor - 1)
    }

    #[inline(always)]
    fn child(&self, key: u32) -> Child<B> {
        let lane = key as usize % BROOD;
        Child {
            square: self.placed[lane].first(),
            position: Position { mover: self.movers[lane], opponent: self.opponents[lane] },
            moves: self.moves[lane],
            rating: (key as i32 - ZERO_KEY) >> BROOD.ilog2(),
            value: Child::<B>::UNVALUED,
        }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Fills the brood in `slot` with the children for as many of `moves` as it holds, and says
    /// how many that is.
    #[inline(always)]
    pub fn breed(
        &mut self,
        slot: usize,
        position: Position<K::Bits>,
        moves: &mut K::Bits,
    ) -> usize {
        let brood = &mut self.broods[slot];
        brood.fill(self.kernel, &self.shape, position, moves);
        self.unmetered += brood.len as u64;
        brood.len
    }

    /// All the children of a position, in no order.
    pub fn children(
        &mut self,
        position: Position<K::Bits>,
        mut moves: K::Bits,
    ) -> Vec<Child<K::Bits>> {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.expanded += 1;
                let mut children = Vec::with_capacity(moves.count() as usize);
                while moves.any() {
                    let count = self.breed(0, position, &mut moves);
                    for lane in 0..count {
                        children.push(self.broods[0].get(lane));
                    }
                }
                children
            },
        )
    }
}
