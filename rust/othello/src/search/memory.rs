//! The memory for a search's tables. It grows with the work, so that easy work does not pay for
//! clearing much.

use std::sync::atomic::AtomicU64;

use mossa_core::memory::Buffer;
use mossa_core::{Job, Result};

use super::exact::{CACHE_EMPTIES, DEEP_EMPTIES};

/// The most that the tables take, unless a limit on memory allows more.
pub const DEFAULT_BYTES: u64 = 1 << 30;
const CACHE_BYTES: u64 = 512 << 10;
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

    /// Starts afresh if there are far fewer than `bytes`, or more than `most`.
    fn fit(&mut self, bytes: u64, most: u64) -> Result<()> {
        let held = 8 * self.words().len() as u64;
        if 2 * held <= bytes || held > most {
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
        // Buckets start on cache lines.
        words.get(words.as_ptr().align_offset(64)..).unwrap_or(&[])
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
        let doubled = |times: i32| if times < 0 { 0 } else { 1u64 << times.min(40) };
        let depth = job.limit.depth.map_or(empties, |depth| empties.min(depth.min(256) as i32));
        let in_time = job.limit.seconds.map(|seconds| seconds * NODES_A_SECOND * threads as f64);
        let nodes = in_time.map_or(u64::MAX, |nodes| nodes as u64);
        let useful = nodes.min(job.limit.nodes.unwrap_or(u64::MAX)) / 2;

        let tree = 64 * doubled((empties - DEEP_EMPTIES) * 4 / 3 + 2);
        let (proofs, guesses, cache) = if depth < empties {
            (0, 64 * doubled(depth + 3), 0)
        } else {
            let cache = 32 * doubled(empties - CACHE_EMPTIES);
            (tree, if estimating { tree } else { tree / 2 }, cache.min(CACHE_BYTES))
        };
        let wanted = [proofs.min(useful), guesses.min(useful), threads as u64 * cache];
        let mut most = job.limit.memory.unwrap_or(DEFAULT_BYTES);
        if job.require_memory("the tables", wanted.iter().sum::<u64>().min(most) as f64).is_err() {
            most = most.min(job.memory_allowed());
        }
        let for_caches = (most / 4).min(threads as u64 * CACHE_BYTES);
        let for_guesses = (most - for_caches) / 4;
        let shares = [most - for_caches - for_guesses, for_guesses, for_caches];
        let stores = [&mut self.proofs, &mut self.guesses, &mut self.caches];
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
