//! What has been proved. Entries hold whole positions, so a collision of hashes changes no result.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::*, fence};

use mossa_core::memory::prefetch;

use super::Bounds;
use crate::bits::Bits;
use crate::position::Position;

#[derive(Clone, Copy)]
pub struct Entry {
    pub bounds: Bounds,
    /// The square to try first. Nothing relies on its being best, or legal.
    pub hint: u32,
}

impl Entry {
    /// Wider than any score.
    pub const UNKNOWN: Self = Self { bounds: Bounds { lower: -258, upper: 258 }, hint: u32::MAX };
}

/// An entry and the work that it stands for, in 32 bits.
#[derive(Clone, Copy)]
struct Packed(u32);

impl Packed {
    /// `work` is the number of bits in a count of nodes; 0 marks a free slot.
    fn new(Entry { bounds, hint }: Entry, work: u32) -> Self {
        let half = |score: i32| (score / 2 + 129) as u32;
        Self(half(bounds.lower) | half(bounds.upper) << 9 | (hint & 255) << 18 | work.min(63) << 26)
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        let score = |bits: u32| 2 * ((bits & 511) as i32 - 129);
        let bounds = Bounds { lower: score(self.0), upper: score(self.0 >> 9) };
        Entry { bounds, hint: self.0 >> 18 & 255 }
    }

    fn work(self) -> u32 {
        self.0 >> 26
    }
}

const WAYS: usize = 3;

/// The table that threads share.
///
/// A bucket is two words of header and three positions: one cache line, on boards up to 8×8. The
/// header holds the three entries and a version, which is odd while a writer is at work. A reader
/// that sees the version change has missed.
#[derive(Clone, Copy)]
pub struct Proofs<'a, B> {
    words: &'a [AtomicU64],
    buckets: u64,
    bits: PhantomData<B>,
}

impl<'a, B: Bits> Proofs<'a, B> {
    const BUCKET_WORDS: usize = 2 + WAYS * 2 * B::WORDS;

    pub fn new(words: &'a [AtomicU64]) -> Self {
        Self { buckets: (words.len() / Self::BUCKET_WORDS) as u64, words, bits: PhantomData }
    }

    #[inline(always)]
    fn bucket(self, hash: u64) -> Option<&'a [AtomicU64]> {
        let start =
            ((u128::from(hash) * u128::from(self.buckets)) >> 64) as usize * Self::BUCKET_WORDS;
        self.words.get(start..start + Self::BUCKET_WORDS)
    }

    /// The words of the position in one way of a bucket, each beside its word of `position`.
    #[inline(always)]
    fn key(
        bucket: &[AtomicU64],
        way: usize,
        position: Position<B>,
    ) -> impl Iterator<Item = (&AtomicU64, u64)> {
        bucket[2 + way * 2 * B::WORDS..].iter().zip(words_of(position))
    }

    #[inline(always)]
    fn find(bucket: &[AtomicU64], position: Position<B>) -> Option<usize> {
        let mut found = None;
        for way in 0..WAYS {
            let key = Self::key(bucket, way, position);
            if key.fold(0, |unlike, (slot, word)| unlike | slot.load(Relaxed) ^ word) == 0 {
                found = Some(way);
            }
        }
        found
    }

    #[inline(always)]
    fn entries(first: u64, second: u64) -> [Packed; WAYS] {
        [Packed((first >> 32) as u32), Packed(second as u32), Packed((second >> 32) as u32)]
    }

    /// Asks for a bucket ahead of its probe, so that several can be on their way at once.
    #[inline(always)]
    pub fn prefetch(self, position: Position<B>) {
        if let Some(bucket) = self.bucket(position.hash()) {
            prefetch(bucket.as_ptr());
        }
    }

    /// `position` must have a disc, since an empty board is what a free slot holds.
    #[inline(always)]
    pub fn probe(self, position: Position<B>) -> Entry {
        let Some(bucket) = self.bucket(position.hash()) else { return Entry::UNKNOWN };
        let first = bucket[0].load(Acquire);
        let Some(way) = Self::find(bucket, position) else { return Entry::UNKNOWN };
        let second = bucket[1].load(Relaxed);
        fence(Acquire);
        if first & 1 == 1 || bucket[0].load(Relaxed) != first {
            return Entry::UNKNOWN;
        }
        Self::entries(first, second)[way].entry()
    }

    /// Adds the result of a search, in place of the entry that stands for the least work.
    pub fn store(self, position: Position<B>, threshold: i32, bound: i32, square: u32, nodes: u64) {
        let Some(bucket) = self.bucket(position.hash()) else { return };
        let first = bucket[0].load(Relaxed) & !1;
        if bucket[0].compare_exchange(first, first | 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let mut entries = Self::entries(first, bucket[1].load(Relaxed));
        let found = Self::find(bucket, position);
        let way = found.or((0..WAYS).min_by_key(|&way| entries[way].work())).unwrap_or(0);
        let (mut entry, mut work) = (Entry::UNKNOWN, (nodes | 1).ilog2() + 1);
        if found.is_some() {
            (entry, work) = (entries[way].entry(), work.max(entries[way].work()));
        }
        if bound > threshold || found.is_none() {
            entry.hint = square;
        }
        entry.bounds.tighten(threshold, bound);
        entries[way] = Packed::new(entry, work);
        Self::key(bucket, way, position).for_each(|(slot, word)| slot.store(word, Relaxed));
        let join = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        bucket[1].store(join(entries[1].0, entries[2].0), Relaxed);
        bucket[0].store(join((first as u32).wrapping_add(2), entries[0].0), Release);
    }
}

/// One thread's table for positions near the leaves, small enough to stay in its processor's cache.
/// A slot is the words of a position, and then its bounds.
pub struct Cache<'a, B> {
    words: &'a mut [u64],
    slots: u64,
    bits: PhantomData<B>,
}

impl<'a, B: Bits> Cache<'a, B> {
    pub const SLOT_WORDS: usize = 2 * B::WORDS + 1;

    pub fn new(words: &'a mut [u64]) -> Self {
        Self { slots: (words.len() / Self::SLOT_WORDS) as u64, words, bits: PhantomData }
    }

    /// Where a position belongs. It also asks for that slot to be fetched.
    #[inline(always)]
    pub fn index(&self, position: Position<B>) -> usize {
        let index = (((position.hash() >> 32) * self.slots) >> 32) as usize * Self::SLOT_WORDS;
        prefetch(self.words.as_ptr().wrapping_add(index));
        prefetch(self.words.as_ptr().wrapping_add(index + Self::SLOT_WORDS - 1));
        index
    }

    #[inline(always)]
    pub fn probe(&self, index: usize, position: Position<B>) -> Bounds {
        match self.words.get(index..index + Self::SLOT_WORDS) {
            Some([key @ .., bounds]) if key.iter().copied().eq(words_of(position)) => {
                Bounds { lower: *bounds as i32, upper: (*bounds >> 32) as i32 }
            }
            _ => Entry::UNKNOWN.bounds,
        }
    }

    #[inline(always)]
    pub fn store(&mut self, index: usize, position: Position<B>, Bounds { lower, upper }: Bounds) {
        if let Some([key @ .., bounds]) = self.words.get_mut(index..index + Self::SLOT_WORDS) {
            key.iter_mut().zip(words_of(position)).for_each(|(slot, word)| *slot = word);
            *bounds = u64::from(lower as u32) | (upper as u64) << 32;
        }
    }
}

#[inline(always)]
fn words_of<B: Bits>(position: Position<B>) -> impl Iterator<Item = u64> {
    let words = [position.mover.words(), position.opponent.words()];
    (0..2 * B::WORDS).map(move |at| words[at % 2][at / 2])
}
