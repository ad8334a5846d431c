//! The memory for a search's tables. It grows with the work, so that easy work does not pay for
//! clearing much.

use std::sync::atomic::AtomicU64;

use mossa_core::memory::Buffer;
use mossa_core::{Job, Limit, Result};

use super::exact::{CACHE_EMPTIES, DEEP_EMPTIES};

/// The most that the tables take, unless a limit on memory allows more.
pub const DEFAULT_BYTES: u64 = 1 << 30;
const CACHE_BYTES: u64 = 256 << 10;
/// Nodes that no thread exceeds in a second, for sizing the tables to a limit.
const NODES_A_SECOND: f64 = 5e7;

/// Zeroed words. Mapping a few pages would cost more than an easy solve does.
enum Storage {
    Small(Vec<u64>),
    Large(Buffer<u64>),
}

impl Default for Storage {
    fn default() -> Self {
        Self::Small(Vec::new())
    }
}

impl Storage {
    fn words(&mut self) -> &mut [u64] {
        match self {
            Self::Small(words) => words,
            Self::Large(words) => words,
        }
    }

    fn bytes(&mut self) -> u64 {
        8 * self.words().len() as u64
    }

    /// Whether there are far fewer than `bytes`.
    fn falls_short(&mut self, bytes: u64) -> bool {
        2 * self.bytes() < bytes
    }

    /// Starts afresh with `bytes` if it falls short of them, or holds more than `most`.
    fn fit(&mut self, bytes: u64, most: u64) -> Result<()> {
        if self.falls_short(bytes) || self.bytes() > most {
            *self = Self::default();
            let words = bytes as usize / 8;
            *self = if bytes < 2 << 20 {
                Self::Small(vec![0; words])
            } else {
                Self::Large(Buffer::zeroed(words)?)
            };
        }
        Ok(())
    }

    fn shared(&mut self) -> &[AtomicU64] {
        // SAFETY: `AtomicU64` has the size and the valid values of `u64`, `align_to_mut` sees to
        // its alignment, and the borrow is exclusive. The safe way, to collect atomics, would touch
        // every page first: from 0.04 to 2 s for a gibibyte.
        let (_, words, _) = unsafe { self.words().align_to_mut::<AtomicU64>() };
        // Buckets start on cache lines. How many there are must not depend on the address, or a
        // search would not repeat.
        let start = words.as_ptr().align_offset(64);
        words.get(start..start + words.len().saturating_sub(7)).unwrap_or(&[])
    }
}

#[derive(Default)]
pub struct Memory {
    proofs: Storage,
    guesses: Storage,
    caches: Storage,
}

pub struct Tables<'a> {
    pub proofs: &'a [AtomicU64],
    pub guesses: &'a [AtomicU64],
    /// To be shared out equally among the threads.
    pub caches: &'a mut [u64],
}

impl Memory {
    /// Tables for a search from `empties` empty squares, within the limits of `job`. What they
    /// hold is kept unless they must change size. `estimating` is whether it searches the midgame.
    pub fn tables(
        &mut self,
        empties: i32,
        estimating: bool,
        threads: usize,
        job: &Job,
    ) -> Result<Tables<'_>> {
        let wanted = wanted_bytes(empties, estimating, threads as u64, job.limit);
        let mut stores = [&mut self.proofs, &mut self.guesses, &mut self.caches];
        let mut most = job.limit.memory.unwrap_or(DEFAULT_BYTES);
        let grows =
            stores.iter_mut().zip(wanted).any(|(it, bytes)| it.falls_short(bytes.min(most)));
        if grows && job.require_memory("", wanted.iter().sum::<u64>().min(most) as f64).is_err() {
            most = most.min(job.memory_allowed());
        }
        let for_caches = (most / 4).min(threads as u64 * CACHE_BYTES);
        let for_guesses = (most - for_caches) / 4;
        let shares = [most - for_caches - for_guesses, for_guesses, for_caches];
        for ((storage, wanted), share) in stores.into_iter().zip(wanted).zip(shares) {
            storage.fit(wanted.min(share), share)?;
        }
        Ok(Tables {
            proofs: self.proofs.shared(),
            guesses: self.guesses.shared(),
            caches: self.caches.words(),
        })
    }
}

/// For the proofs, the guesses and the caches: enough for the tree, or for as much of it as the
/// limit allows.
fn wanted_bytes(empties: i32, estimating: bool, threads: u64, limit: Limit) -> [u64; 3] {
    let doubled = |times: i32| if times < 0 { 0 } else { 1u64 << times.min(40) };
    let in_time = limit.seconds.map(|seconds| (seconds * NODES_A_SECOND) as u64);
    let nodes = in_time.map_or(u64::MAX, |nodes| nodes.saturating_mul(threads));
    let useful = nodes.min(limit.nodes.unwrap_or(u64::MAX)) / 2;
    if let Some(depth) = limit.depth.filter(|&depth| depth < empties as u32) {
        return [0, useful.min(doubled(depth as i32 * 2 / 3 + 10)), 0];
    }
    let proofs = 64 * doubled((empties - DEEP_EMPTIES) * 4 / 3 + 1);
    let guesses = if estimating { 2 * proofs } else { proofs / 2 };
    let cache = CACHE_BYTES.min(64 * doubled(empties - CACHE_EMPTIES));
    [proofs.min(useful), guesses.min(useful), threads * cache]
}
