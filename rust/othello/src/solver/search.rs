//! One thread's search of the tree below the root.

use mossa_core::{Job, Meter};

use super::crew::Crew;
use super::leaves::LEAF_EMPTIES;
use super::ordering::{Brood, Child};
use super::table::{Cache, Entry, Table};
use crate::bits::Bits;
use crate::evaluation::resistance;
use crate::kernel::Kernel;
use crate::position::Position;
use crate::shape::Shape;

/// The fewest empty squares of a node in a thread's cache, in the table, and shared among threads.
pub const CACHE_EMPTIES: i32 = 6;
pub const DEEP_EMPTIES: i32 = 11;
const CREW_EMPTIES: i32 = 13;
/// Nodes between looks at the clock. Few, since a fresh page of the table can take milliseconds.
const METER_STRIDE: u64 = 1 << 12;
/// Nodes between looks at what other threads have proved.
const CREW_STRIDE: u64 = 1 << 12;

/// Why a thread leaves a node with no answer.
#[derive(Clone, Copy)]
pub enum Halt {
    Stopped,
    /// Another thread has answered the whole question.
    Answered,
    /// Another thread has settled the node at this index of the path, with this bound.
    Settled(u16, i16),
}

pub struct Search<'a, K: Kernel> {
    pub kernel: K,
    pub shape: Shape<K::Bits>,
    pub table: Table<'a, K::Bits>,
    cache: &'a mut Cache<K::Bits>,
    crew: Option<&'a Crew>,
    /// The nodes above this one that other threads may be inside, with their thresholds.
    path: Vec<(Position<K::Bits>, i32)>,
    next_look: u64,
    meter: Meter<'a>,
    /// Nodes generated since the meter was last told.
    pub unmetered: u64,
    pub expanded: u64,
}

impl<'a, K: Kernel> Search<'a, K> {
    pub fn new(
        kernel: K,
        shape: Shape<K::Bits>,
        table: Table<'a, K::Bits>,
        cache: &'a mut Cache<K::Bits>,
        crew: Option<&'a Crew>,
        job: &'a Job,
    ) -> Self {
        let (path, meter) = (Vec::new(), job.meter(METER_STRIDE));
        Self {
            kernel,
            shape,
            table,
            cache,
            crew,
            path,
            next_look: 0,
            meter,
            unmetered: 0,
            expanded: 0,
        }
    }

    #[inline(always)]
    pub fn meter(&mut self) -> Result<(), Halt> {
        self.meter.add(std::mem::take(&mut self.unmetered)).map_err(|_| Halt::Stopped)
    }

    /// A bound on the score of `position`, on whichever side of the odd `threshold` the score is.
    /// `moves` are its legal moves, and `empties` counts its empty squares.
    #[inline(always)]
    pub fn search(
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
        let replies = position.passed().moves(self.shape.all);
        if !replies.any() {
            return Ok(position.final_score(self.shape.squares));
        }
        Ok(-self.search(position.passed(), replies, empties, -threshold)?)
    }

    /// An upper bound below `threshold`, if the opponent has enough stable discs for one.
    #[inline(always)]
    fn capped(&self, position: Position<K::Bits>, empties: i32, threshold: i32) -> Option<i32> {
        let needed = (self.shape.squares - threshold) / 2 + 1;
        if position.opponent.count() < needed + empties * 3 / 4 {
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
                if let Some(ceiling) = self.capped(position, empties, threshold) {
                    return Ok(ceiling);
                }
                let (mut slot, mut known) = (usize::MAX, Entry::UNKNOWN.bounds);
                if empties >= CACHE_EMPTIES {
                    slot = self.cache.index(position);
                    known = self.cache.probe(slot, position);
                    if let Some(bound) = known.settle(threshold) {
                        return Ok(bound);
                    }
                }
                let (shape, mut brood) = (&self.shape, Brood::new());
                brood.fill(
                    self.kernel,
                    shape.all,
                    position,
                    &mut moves,
                    #[inline(always)]
                    |child, replies, placed| resistance(shape, child, replies, placed),
                );
                self.expanded += 1;
                self.unmetered += brood.len as u64;
                let mut best = -self.shape.squares;
                for _ in 0..brood.len {
                    let child = brood.take_best(self.kernel);
                    best = best.max(-if empties == LEAF_EMPTIES + 1 {
                        self.leaf(child.position, -threshold)
                    } else {
                        self.search(child.position, child.moves, empties - 1, -threshold)?
                    });
                    if best > threshold {
                        break;
                    }
                }
                known.tighten(threshold, best);
                self.cache.store(slot, position, known);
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
                let known = self.table.probe(position);
                if let Some(bound) = known.bounds.settle(threshold) {
                    return Ok(bound);
                }
                let before = self.meter.count();
                let crew = self.crew.filter(|_| empties >= CREW_EMPTIES);
                if let Some(crew) = crew {
                    self.look_at_crew(crew)?;
                    crew.set_busy(position.hash(), true);
                    self.path.push((position, threshold));
                }
                let outcome = self.try_moves(position, moves, empties, threshold, known.hint);
                if let Ok((bound, square)) = outcome {
                    self.table.store(
                        position,
                        threshold,
                        bound,
                        square,
                        self.meter.count() - before,
                    );
                }
                if let Some(crew) = crew {
                    self.path.pop();
                    crew.set_busy(position.hash(), false);
                }
                match outcome {
                    Err(Halt::Settled(index, bound))
                        if usize::from(index) == self.path.len() && crew.is_some() =>
                    {
                        Ok(bound.into())
                    }
                    outcome => outcome.map(|(bound, _)| bound),
                }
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
        hint: u32,
    ) -> Result<(i32, u32), Halt> {
        let mut children = self.children(position, moves);
        let mut best = (i32::MIN, hint);

        // 1. What the table knows of the children may settle the node, or rule some of them out.
        if empties > DEEP_EMPTIES {
            children.iter().for_each(|child| self.table.prefetch(child.position));
            children.retain(|child| {
                let known = self.table.probe(child.position).bounds.settle(-threshold);
                known.inspect(|bound| best = best.max((-bound, child.square))).is_none()
            });
            if best.0 > threshold {
                return Ok(best);
            }
        }

        // 2. The move that was best before goes first, and may spare the cost of ordering the rest.
        let mut eldest = true;
        if let Some(index) = children.iter().position(|child| child.square == hint) {
            if self.try_child(children.remove(index), empties, threshold, &mut best)? {
                return Ok(best);
            }
            eldest = false;
        }
        if children.len() > 1 {
            self.order(&mut children, empties)?;
        }

        // 3. The rest in order, those that another thread is inside last.
        let crew = self.crew.filter(|_| empties > CREW_EMPTIES);
        let mut put_off = Vec::new();
        for child in children {
            if !std::mem::take(&mut eldest)
                && crew.is_some_and(|crew| crew.is_busy(child.position.hash()))
            {
                put_off.push(child);
            } else if self.try_child(child, empties, threshold, &mut best)? {
                return Ok(best);
            }
        }
        for child in put_off {
            if self.try_child(child, empties, threshold, &mut best)? {
                break;
            }
        }
        Ok(best)
    }

    /// Whether this child takes its parent, which has `empties` empty squares, past `threshold`.
    #[inline(always)]
    fn try_child(
        &mut self,
        child: Child<K::Bits>,
        empties: i32,
        threshold: i32,
        best: &mut (i32, u32),
    ) -> Result<bool, Halt> {
        let bound = -self.search(child.position, child.moves, empties - 1, -threshold)?;
        if bound > best.0 {
            *best = (bound, child.square);
        }
        Ok(bound > threshold)
    }

    /// Gives up work that another thread has made needless.
    fn look_at_crew(&mut self, crew: &Crew) -> Result<(), Halt> {
        if self.meter.count() < self.next_look {
            return Ok(());
        }
        self.next_look = self.meter.count() + CREW_STRIDE;
        if crew.has_finished() {
            return Err(Halt::Answered);
        }
        for (index, &(position, threshold)) in self.path.iter().enumerate() {
            if let Some(bound) = self.table.probe(position).bounds.settle(threshold) {
                return Err(Halt::Settled(index as u16, bound as i16));
            }
        }
        Ok(())
    }
}
