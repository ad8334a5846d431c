//! Making a node's children, and putting them in the order most likely to settle it soon.

use super::search::{Halt, Search};
use crate::bits::Bits;
use crate::evaluation::{DISC, estimate};
use crate::kernel::Kernel;
use crate::lanes::Lanes;
use crate::position::Position;

pub const BROOD: usize = 16;
/// Keeps the key of every rating positive.
const ZERO_KEY: i32 = 1 << 28;
const INFINITE: i32 = 1 << 24;
/// Beyond this many empty squares, ordering looks two moves further ahead for every three more.
const LOOK_AHEAD_EMPTIES: i32 = 13;
const MOST_LOOK_AHEAD: i32 = 8;
/// A move that looks this much worse than the best needs no closer rating.
const HOPELESS: i32 = 4 * DISC;
/// What each reply adds to a rating, without and with a look ahead.
const REPLY: i32 = 200;
const REPLY_AFTER_LOOKING: i32 = 64;

/// Some children of one node, laid out so that a vector holds one field of several.
pub struct Brood<B> {
    pub len: usize,
    placed: [B; BROOD],
    movers: [B; BROOD],
    opponents: [B; BROOD],
    moves: [B; BROOD],
    /// `ZERO_KEY`, plus a rating times `BROOD`, plus the child's index.
    keys: [u64; BROOD],
    /// The keys below this have been taken.
    floor: u32,
}

#[derive(Clone, Copy)]
pub struct Child<B> {
    pub square: u32,
    pub position: Position<B>,
    /// The legal moves in `position`.
    pub moves: B,
    /// For the side to move in `position`, so the least is the best for its parent.
    pub rating: i32,
}

impl<B: Bits> Brood<B> {
    #[inline(always)]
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
    /// `rate` gets a child, its legal moves and the square just taken.
    #[inline(always)]
    pub fn fill<K: Kernel<Bits = B>>(
        &mut self,
        kernel: K,
        all: B,
        parent: Position<B>,
        moves: &mut B,
        rate: impl Fn(Position<K::Lanes>, K::Lanes, K::Lanes) -> <K::Lanes as Lanes>::Numbers,
    ) {
        self.len = BROOD.min(moves.count() as usize);
        let parent = kernel.splat_position(parent);
        for first in (0..BROOD).step_by(K::Lanes::LEN) {
            let placed = kernel.deal(moves);
            let child = parent.play(placed);
            let replies = child.moves(all);
            placed.store(&mut self.placed[first..]);
            child.mover.store(&mut self.movers[first..]);
            child.opponent.store(&mut self.opponents[first..]);
            replies.store(&mut self.moves[first..]);
            let ratings = rate(child, replies, placed);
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
        }
    }
}

impl<K: Kernel> Search<'_, K> {
    /// Passes `visit` every brood of a position, rated by the evaluation.
    #[inline(always)]
    fn broods(
        &mut self,
        position: Position<K::Bits>,
        mut moves: K::Bits,
        mut visit: impl FnMut(&mut Brood<K::Bits>),
    ) {
        self.expanded += 1;
        self.unmetered += moves.count() as u64;
        let shape = &self.shape;
        while moves.any() {
            let mut brood = Brood::new();
            brood.fill(
                self.kernel,
                shape.all,
                position,
                &mut moves,
                #[inline(always)]
                |child, replies, _| estimate(shape, child, replies),
            );
            visit(&mut brood);
        }
    }

    /// All the children of a position, rated by the evaluation, in no order.
    pub fn children(&mut self, position: Position<K::Bits>, moves: K::Bits) -> Vec<Child<K::Bits>> {
        self.kernel.run(
            #[inline(always)]
            move || {
                let mut children = Vec::with_capacity(moves.count() as usize);
                self.broods(position, moves, |brood| {
                    children
                        .extend(brood.keys[..brood.len].iter().map(|&key| brood.child(key as u32)));
                });
                children
            },
        )
    }

    /// Sorts the children of a node with `empties` empty squares. Far from the end, where a wrong
    /// first move costs most, it looks some moves ahead. Returns an estimate of the node's score.
    pub fn order(&mut self, children: &mut [Child<K::Bits>], empties: i32) -> Result<i32, Halt> {
        let depth = ((empties - LOOK_AHEAD_EMPTIES) * 2 / 3).min(MOST_LOOK_AHEAD);
        children.sort_by_key(|child| child.rating);
        let mut least = INFINITE;
        for child in children.iter_mut() {
            if depth > 0 {
                let hopeless = least + HOPELESS;
                child.rating =
                    self.look_ahead(child.position, child.moves, depth, -INFINITE, hopeless)?;
            }
            least = least.min(child.rating);
            // Of two moves that are about as good, the one with fewer replies is proved sooner.
            child.rating +=
                if depth > 0 { REPLY_AFTER_LOOKING } else { REPLY } * child.moves.count();
        }
        children.sort_by_key(|child| child.rating);
        Ok(-least / DISC)
    }

    /// A plain alpha-beta search of the evaluation, `depth` moves deep.
    fn look_ahead(
        &mut self,
        position: Position<K::Bits>,
        moves: K::Bits,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halt> {
        if !moves.any() {
            let replies = position.passed().moves(self.shape.all);
            if !replies.any() {
                return Ok(DISC * position.final_score(self.shape.squares));
            }
            return Ok(-self.look_ahead(position.passed(), replies, depth, -beta, -alpha)?);
        }
        self.meter()?;
        let mut best = -INFINITE;
        if depth == 1 {
            let kernel = self.kernel;
            return Ok(self.kernel.run(
                #[inline(always)]
                move || {
                    self.broods(position, moves, |brood| {
                        best = best.max(-brood.take_best(kernel).rating)
                    });
                    best
                },
            ));
        }
        let mut children = self.children(position, moves);
        children.sort_by_key(|child| child.rating);
        for child in children {
            best = best.max(-self.look_ahead(
                child.position,
                child.moves,
                depth - 1,
                -beta,
                -alpha.max(best),
            )?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }
}
