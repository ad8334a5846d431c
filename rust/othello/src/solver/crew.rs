//! Several threads on one question.
//!
//! All start at the same node and share the table. Once a node's first move has failed to settle
//! it, a thread puts off the moves that another is inside, and so they spread over the tree
//! (Weill, "The ABDADA distributed minimax search algorithm", 1996). Nothing here bears on a score.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

pub struct Crew {
    /// Hashes of the nodes that threads are inside.
    busy: Vec<AtomicU32>,
    answered: AtomicBool,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        let busy = (0..(1024 * threads).next_power_of_two()).map(|_| AtomicU32::new(0)).collect();
        Self { busy, answered: AtomicBool::new(false) }
    }

    fn slot(&self, hash: u64) -> (&AtomicU32, u32) {
        (&self.busy[(hash >> 32) as usize & (self.busy.len() - 1)], hash as u32 | 1)
    }

    pub fn is_busy(&self, hash: u64) -> bool {
        let (slot, mark) = self.slot(hash);
        slot.load(Relaxed) == mark
    }

    pub fn set_busy(&self, hash: u64, busy: bool) {
        let (slot, mark) = self.slot(hash);
        slot.store(if busy { mark } else { 0 }, Relaxed);
    }

    /// Calls the other threads off.
    pub fn finish(&self) {
        self.answered.store(true, Relaxed);
    }

    pub fn has_finished(&self) -> bool {
        self.answered.load(Relaxed)
    }
}
