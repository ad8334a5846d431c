//! The exact search.
//!
//! It answers one question: is the score above or below an odd *threshold*? Scores are even, so it
//! is one or the other, and the number that comes back is a proved bound on that side. Estimates
//! only order its moves; they never prune.

use std::ops::ControlFlow::{Break, Continue};

use super::brood::Child;
use super::crew::Task;
use super::leaves::LEAF_EMPTIES;
use super::ordering::Aim;
use super::worker::{Halt, Worker};
use crate::bits::Bits;
use crate::evaluation::DISC;
use crate::kernel::Kernel;
use crate::position::Position;

/// The fewest empty squares of a node in a thread's cache.
pub const CACHE_EMPTIES: i32 = 6;
/// The fewest of a node in the shared table. A solve with fewer needs no weights.
pub const DEEP_EMPTIES: i32 = 11;
/// The fewest of a node that threads share.
const CREW_EMPTIES: i32 = 13;
/// From here up, a selective search may have left a move to try.
const GUESS_EMPTIES: i32 = 13;

impl<K: Kernel> Worker<'_, K> {
    /// A bound on the score of `position`, on whichever side of the odd `threshold` the score is.
    /// `moves` are its legal moves, and `empties` counts its empty squares.
    #[inline(always)]
    pub fn prove(
        &mut self,
        position: Position<K::Bits>,
        moves: K::Bits,
        empties: i32,
        threshold: i32,
    ) -> Result<i32, Halt> {
        if !moves.any() {
            self.pass(position, empties, threshold)
        } else if empties >= DEEP_EMPTIES {
            self.deep(position, moves, empties, threshold)
        } else {
            self.shallow(position, moves, empties, threshold)
        }
    }

    #[inline(never)]
    fn pass(
        &mut self,
        position: Position<K::Bits>,
        empties: i32,
        threshold: i32,
    ) -> Result<i32, Halt> {
        match self.after_pass(position) {
            Continue(next) => Ok(-self.prove(next.position, next.moves, empties, -threshold)?),
            Break(score) => Ok(score),
        }
    }

    /// An upper bound below `threshold`, if the opponent has enough stable discs for one.
    #[inline(always)]
    pub fn capped(&self, position: Position<K::Bits>, empties: i32, threshold: i32) -> Option<i32> {
        let needed = (self.shape.squares - threshold) / 2 + 1;
        // With few discs to spare, so many are seldom stable that looking costs more than it saves.
        if position.opponent.count() < needed + needed.min(empties + 4) {
            return None;
        }
        Some(self.shape.ceiling(position)).filter(|&ceiling| ceiling < threshold)
    }

    /// A node near the end: its moves fit one brood and take the quickest order.
    #[inline(always)]
    fn shallow(
        &mut self,
        position: Position<K::Bits>,
        mut moves: K::Bits,
        empties: i32,
        threshold: i32,
    ) -> Result<i32, Halt> {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.meter()?;
                let slot = (empties >= CACHE_EMPTIES).then(|| self.cache.index(position));
                if let Some(ceiling) = self.capped(position, empties, threshold) {
                    return Ok(ceiling);
                }
                // The slot takes about as long to arrive as the children take to make.
                let level = empties as usize;
                let count = self.breed(level, position, &mut moves);
                let known = slot.map(|slot| self.cache.probe(slot, position));
                if let Some(bound) = known.and_then(|known| known.settle(threshold)) {
                    return Ok(bound);
                }
                self.expanded += 1;
                let mut best = -self.shape.squares;
                for _ in 0..count {
                    let child = self.broods[level].take_best(self.kernel);
                    best = best.max(-if empties == LEAF_EMPTIES + 1 {
                        self.leaf::<LEAF_EMPTIES>(child.position, child.moves, -threshold)
                    } else {
                        self.prove(child.position, child.moves, empties - 1, -threshold)?
                    });
                    if best > threshold {
                        break;
                    }
                }
                if let Some((slot, mut known)) = slot.zip(known) {
                    known.tighten(threshold, best);
                    self.cache.store(slot, position, known);
                }
                Ok(best)
            },
        )
    }

    /// A node that is worth a place in the shared table, and care over the order of its moves.
    #[inline(always)]
    fn deep(
        &mut self,
        position: Position<K::Bits>,
        moves: K::Bits,
        empties: i32,
        threshold: i32,
    ) -> Result<i32, Halt> {
        self.kernel.run(
            #[inline(always)]
            move || {
                self.meter()?;
                if let Some(ceiling) = self.capped(position, empties, threshold) {
                    return Ok(ceiling);
                }
                let known = self.proofs.probe(position);
                if let Some(bound) = known.bounds.settle(threshold) {
                    return Ok(bound);
                }
                self.inside(
                    empties >= CREW_EMPTIES,
                    position,
                    Task::Prove { threshold },
                    #[inline(always)]
                    |worker| {
                        let before = worker.meter.count();
                        let (bound, square) =
                            worker.try_moves(position, moves, empties, threshold, known.hint)?;
                        let nodes = worker.meter.count() - before;
                        worker.proofs.store(position, threshold, bound, square, nodes);
                        Ok(bound)
                    },
                )
            },
        )
    }

    /// The bound of a deep node, and the move that gave it.
    #[inline(always)]
    fn try_moves(
        &mut self,
        position: Position<K::Bits>,
        moves: K::Bits,
        empties: i32,
        threshold: i32,
        mut hint: u32,
    ) -> Result<(i32, u32), Halt> {
        let mut children = self.children(position, moves);
        let mut best = (i32::MIN, hint);

        // 1. What the table knows of the children may settle the node, or rule some of them out.
        if empties > DEEP_EMPTIES {
            children.iter().for_each(|child| self.proofs.prefetch(child.position));
            children.retain(|child| {
                let known = self.proofs.probe(child.position).bounds.settle(-threshold);
                known.inspect(|bound| best = best.max((-bound, child.square))).is_none()
            });
            if best.0 > threshold {
                return Ok(best);
            }
        }

        // 2. A move that was best before goes first, and may spare the cost of ordering the rest.
        if hint == u32::MAX && empties >= GUESS_EMPTIES {
            let guess = self.guesses.probe(position.hash());
            if guess.depth == empties {
                hint = guess.hint;
            }
        }
        let hinted = Child::promote(&mut children, hint);
        for index in 0..children.len() {
            let rest = &mut children[index..];
            if index == usize::from(hinted) {
                let aim = Aim { empties, depth: empties, target: DISC * threshold, first: !hinted };
                self.rate(position, rest, aim)?;
            }
            if index > 0 || !hinted {
                self.pick(rest, index > 0 && empties > CREW_EMPTIES);
            }
            let bound = -self.prove(rest[0].position, rest[0].moves, empties - 1, -threshold)?;
            if bound > best.0 {
                best = (bound, rest[0].square);
            }
            if bound > threshold {
                break;
            }
        }
        Ok(best)
    }
}
