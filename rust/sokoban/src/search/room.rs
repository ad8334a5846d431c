//! Growing within a limit on memory.
//!
//! A vector that grows leaves its old block with the allocator, where it still counts against the
//! process. So once a vector is large it reserves all that it may have, which costs nothing until it
//! is used, and the blocks from before that are allowed for.

use std::collections::BinaryHeap;

use mossa_core::Job;

use super::work::Halt;

/// What is taken without asking the system, which costs more than an easy level.
pub const SMALL_MEMORY: u64 = 16 << 20;
/// Allocators give larger blocks back to the system.
pub const KEPT_BLOCK: usize = 32 << 20;

/// As much of `cap` as the job can have without asking the system.
pub fn small_memory(job: &Job, cap: u64) -> usize {
    SMALL_MEMORY.min(cap).min(job.limit.memory.unwrap_or(u64::MAX)) as usize
}

/// The most items that a growing vector may hold in `memory` bytes.
pub fn most_items(memory: usize, item_bytes: usize) -> usize {
    (memory - (memory / 8).min(2 * KEPT_BLOCK)) / item_bytes
}

/// What to reserve for `wanted` items out of the `most`.
pub fn capacity(wanted: usize, most: usize) -> usize {
    if wanted > most / 16 { most } else { wanted }
}

/// Makes room for some more items, within `memory` bytes.
#[inline]
pub fn reserve<T: Ord>(heap: &mut BinaryHeap<T>, more: usize, memory: usize) -> Result<(), Halt> {
    let len = heap.len();
    if len + more <= heap.capacity() {
        return Ok(());
    }
    let most = most_items(memory, size_of::<T>());
    if len + more > most {
        return Err(Halt::Full);
    }
    heap.try_reserve_exact(capacity(2 * len + more + 64, most) - len).map_err(|_| Halt::Full)
}
