//! One thread's part in a search: what it works with, and what every kind of node needs.

use std::ops::ControlFlow::{self, Break, Continue};

use mossa_core::{Job, Meter};

use super::brood::{Brood, Child};
use super::crew::{Crew, Task};
use super::exact::DEEP_EMPTIES;
use super::guesses::Guesses;
use super::midgame::Care;
use super::proofs::{Cache, Proofs};
use crate::bits::Bits;
use crate::evaluation::network::Network;
use crate::evaluation::patterns::Digits;
use crate::evaluation::{DISC, plain};
use crate::kernel::Kernel;
use crate::position::Position;
use crate::shape::Shape;
use crate::{Size, Weights};

/// Nodes between looks at the clock. Few, since a fresh page of a table can take milliseconds.
const METER_STRIDE: u64 = 1 << 12;

/// Why a thread leaves a node with no answer.
#[derive(Clone, Copy)]
pub enum Halt {
    Stopped,
    /// Another thread has answered the whole question.
    Answered,
    /// Another thread has settled the node at this index of the path, with this bound.
    Settled(u16, i16),
}

/// Workers lie side by side, and must share no cache line.
#[repr(align(128))]
pub struct Worker<'a, K: Kernel> {
    pub kernel: K,
    pub shape: Shape<K::Bits>,
    pub weights: Option<&'a Weights>,
    network: Option<Network<'a>>,
    pub proofs: Proofs<'a, K::Bits>,
    pub guesses: Guesses<'a>,
    pub cache: Cache<'a, K::Bits>,
    /// One for each level of the shallow exact search, and the first for any other use.
    pub broods: Vec<Brood<K::Bits>>,
    pub care: Care,
    /// Only while other threads are at the same question.
    pub crew: Option<&'a Crew>,
    /// The nodes above this one that other threads may be inside.
    pub path: Vec<(Position<K::Bits>, Task)>,
    pub next_look: u64,
    pub meter: Meter<'a>,
    /// Nodes generated since the meter was last told.
    pub unmetered: u64,
    pub expanded: u64,
}

/// What the evaluations of a node's children have in common.
#[derive(Clone, Copy)]
pub struct Parent<K: Kernel> {
    opponent: K::Bits,
    /// Those of the position after a pass.
    digits: Option<Digits<K::Simd>>,
}

/// Weights exist only for boards whose grid is one word.
#[inline(always)]
fn narrow<B: Bits>(position: Position<B>) -> Position<u64> {
    Position { mover: position.mover.words()[0], opponent: position.opponent.words()[0] }
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(
        kernel: K,
        size: Size,
        weights: Option<&'a Weights>,
        (proofs, guesses): (Proofs<'a, K::Bits>, Guesses<'a>),
        cache: Cache<'a, K::Bits>,
        job: &'a Job,
    ) -> Self {
        Self {
            kernel,
            shape: Shape::new(size),
            weights,
            network: weights.map(Weights::network),
            proofs,
            guesses,
            cache,
            broods: vec![Brood::new(); DEEP_EMPTIES as usize],
            care: Care::BOLD,
            crew: None,
            path: Vec::new(),
            next_look: 0,
            meter: job.meter(METER_STRIDE),
            unmetered: 0,
            expanded: 0,
        }
    }

    #[inline(always)]
    pub fn meter(&mut self) -> Result<(), Halt> {
        self.meter.add(std::mem::take(&mut self.unmetered)).map_err(|_| Halt::Stopped)
    }

    #[inline(always)]
    fn network(&self) -> Option<&Network<'a>> {
        self.network.as_ref().filter(|_| K::Bits::WORDS == 1)
    }

    #[inline(always)]
    pub fn parent(&self, position: Position<K::Bits>) -> Parent<K> {
        let digits = self.network().map(
            #[inline(always)]
            |network| network.patterns.digits(self.kernel.simd(), narrow(position.passed())),
        );
        Parent { opponent: position.opponent, digits }
    }

    /// The evaluation of a child, for the side to move there, updated from its parent's patterns.
    #[inline(always)]
    pub fn evaluate(&self, parent: &Parent<K>, child: &Child<K::Bits>) -> i32 {
        self.kernel.run(
            #[inline(always)]
            move || {
                let flips = (parent.opponent ^ child.position.mover).words()[0];
                let digits = self.network().zip(parent.digits).map(
                    #[inline(always)]
                    |(network, passed)| network.patterns.after(passed, child.square, flips),
                );
                self.score(child.position, child.moves, digits)
            },
        )
    }

    /// The evaluation of a position, unless it has one already.
    #[inline(always)]
    pub fn value(&self, node: &mut Child<K::Bits>) -> i32 {
        if node.value == Child::<K::Bits>::UNVALUED {
            let Child { position, moves, .. } = *node;
            node.value = self.kernel.run(
                #[inline(always)]
                move || self.score(position, moves, self.parent(position.passed()).digits),
            );
        }
        node.value
    }

    /// What follows when the mover has no move: the opponent's turn, or else the final score.
    #[inline(always)]
    pub fn after_pass(&self, position: Position<K::Bits>) -> ControlFlow<i32, Child<K::Bits>> {
        self.kernel.run(
            #[inline(always)]
            move || match self.kernel.moves(position.passed(), self.shape.all) {
                moves if moves.any() => Continue(Child::with_moves(position.passed(), moves)),
                _ => Break(position.final_score(self.shape.squares)),
            },
        )
    }

    #[cold]
    fn value_after_pass(&self, position: Position<K::Bits>) -> i32 {
        match self.after_pass(position) {
            Continue(mut passed) => -self.value(&mut passed),
            Break(score) => DISC * score,
        }
    }

    #[inline(always)]
    fn score(
        &self,
        position: Position<K::Bits>,
        moves: K::Bits,
        digits: Option<Digits<K::Simd>>,
    ) -> i32 {
        let Shape { all, squares, .. } = self.shape;
        let replies = self.kernel.moves(position.passed(), all);
        if !moves.any() {
            return self.value_after_pass(position);
        }
        let score = match self.network().zip(digits) {
            Some((network, digits)) => {
                let (empty, moves) =
                    (position.empty(all), Position { mover: moves, opponent: replies });
                let rows = network.patterns.rows(digits, empty.words()[0], narrow(moves));
                network.score(self.kernel.simd(), &rows, empty.count())
            }
            None => plain::estimate(&self.shape, position, moves, replies),
        };
        // Only a game that is over gets the very best score.
        score.clamp(1 - DISC * squares, DISC * squares - 1)
    }
}
