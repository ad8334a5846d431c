//! Several threads on one question.
//!
//! All start at the same node and share the tables. Once a node's first move has failed to settle
//! it, a thread puts off the moves that another is inside, and so they spread over the tree
//! (Weill, "The ABDADA distributed minimax search algorithm", 1996). Nothing here bears on a score.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use super::midgame::{Care, Window};
use super::worker::{Halt, Worker};
use crate::kernel::Kernel;
use crate::position::Position;

/// Nodes between looks at what other threads have found.
const CREW_STRIDE: u64 = 1 << 11;

/// What is asked of a node.
#[derive(Clone, Copy)]
pub enum Task {
    Prove { threshold: i32 },
    Estimate { depth: i32, care: Care, window: Window },
}

pub struct Crew {
    /// Hashes of the nodes that threads are inside.
    busy: Vec<AtomicU32>,
    answered: AtomicBool,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        let slots = if threads > 1 { (1024 * threads).next_power_of_two() } else { 0 };
        let busy = (0..slots).map(|_| AtomicU32::new(0)).collect();
        Self { busy, answered: AtomicBool::new(false) }
    }

    fn slot(&self, hash: u64) -> (&AtomicU32, u32) {
        (&self.busy[(hash >> 32) as usize & (self.busy.len() - 1)], hash as u32 | 1)
    }

    pub fn is_busy(&self, hash: u64) -> bool {
        let (slot, mark) = self.slot(hash);
        slot.load(Relaxed) == mark
    }

    fn set_busy(&self, hash: u64, busy: bool) {
        let (slot, mark) = self.slot(hash);
        slot.store(if busy { mark } else { 0 }, Relaxed);
    }

    /// Once it is true, the other threads leave off.
    pub fn set_answered(&self, answered: bool) {
        self.answered.store(answered, Relaxed);
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Searches a node with `work`. If the node is `large`, other threads can see that this one is
    /// inside, and their answer may cut the work short.
    #[inline(always)]
    pub fn inside(
        &mut self,
        large: bool,
        position: Position<K::Bits>,
        task: Task,
        work: impl FnOnce(&mut Self) -> Result<i32, Halt>,
    ) -> Result<i32, Halt> {
        let crew = self.crew.filter(|_| large);
        if let Some(crew) = crew {
            self.look_at(crew)?;
            crew.set_busy(position.hash(), true);
            self.path.push((position, task));
        }
        let outcome = work(self);
        let Some(crew) = crew else { return outcome };
        self.path.pop();
        crew.set_busy(position.hash(), false);
        match outcome {
            Err(Halt::Settled(index, bound)) if usize::from(index) == self.path.len() => {
                Ok(bound.into())
            }
            outcome => outcome,
        }
    }

    /// Gives up work that another thread has made needless.
    fn look_at(&mut self, crew: &Crew) -> Result<(), Halt> {
        if self.meter.count() < self.next_look {
            return Ok(());
        }
        self.next_look = self.meter.count() + CREW_STRIDE;
        if crew.answered.load(Relaxed) {
            return Err(Halt::Answered);
        }
        for (index, &(position, task)) in self.path.iter().enumerate() {
            let known = match task {
                Task::Prove { threshold } => self.proofs.probe(position).bounds.settle(threshold),
                Task::Estimate { depth, care, window } => {
                    window.settle(self.guesses.probe(position.hash()), depth, care)
                }
            };
            if let Some(bound) = known {
                return Err(Halt::Settled(index as u16, bound as i16));
            }
        }
        Ok(())
    }
}
