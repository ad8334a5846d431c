//! What estimating searches have found. The exact search takes only moves to try from here, so no
//! estimate can ever answer it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use mossa_core::memory::prefetch;

use super::Bounds;
use super::midgame::{Care, INFINITE};

const WAYS: usize = 4;
/// A hash and an entry for each way.
type Bucket = [[AtomicU64; 2]; WAYS];

#[derive(Clone, Copy)]
pub struct Guess {
    /// In units of a 64th of a disc.
    pub bounds: Bounds,
    pub depth: i32,
    pub care: Care,
    /// The square to try first, which need not be legal.
    pub hint: u32,
}

impl Guess {
    pub const UNKNOWN: Self = Self {
        bounds: Bounds { lower: -INFINITE, upper: INFINITE },
        depth: -1,
        care: Care::BOLD,
        hint: u32::MAX,
    };

    /// Whether it comes from a search at least as deep and as careful.
    #[inline(always)]
    pub fn covers(self, depth: i32, care: Care) -> bool {
        self.depth >= depth && self.care >= care
    }

    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        let ([a, b], [c, d]) =
            ((self.bounds.lower as i16).to_le_bytes(), (self.bounds.upper as i16).to_le_bytes());
        u64::from_le_bytes([a, b, c, d, self.hint as u8, self.care.0, self.depth as u8, age])
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let [.., hint, care, depth, _] = word.to_le_bytes();
        let bounds = Bounds { lower: (word as i16).into(), upper: ((word >> 16) as i16).into() };
        Self { bounds, depth: depth.into(), care: Care(care), hint: hint.into() }
    }
}

/// Threads share it with no lock. A hash is stored mixed with its entry, so that halves of two
/// writes match no position.
#[derive(Clone, Copy)]
pub struct Guesses<'a> {
    buckets: &'a [Bucket],
    /// Counts the searches, so that what earlier ones left gives way.
    age: u8,
}

impl<'a> Guesses<'a> {
    pub fn new(words: &'a [AtomicU64], age: u8) -> Self {
        Self { buckets: words.as_chunks().0.as_chunks().0, age }
    }

    #[inline(always)]
    fn bucket(self, hash: u64) -> &'a [[AtomicU64; 2]] {
        let index = ((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize;
        self.buckets.get(index).map_or(&[], |bucket| bucket)
    }

    #[inline(always)]
    pub fn prefetch(self, hash: u64) {
        prefetch(self.bucket(hash).as_ptr());
    }

    #[inline(always)]
    pub fn probe(self, hash: u64) -> Guess {
        for [check, entry] in self.bucket(hash) {
            let entry = entry.load(Relaxed);
            if check.load(Relaxed) ^ entry == hash {
                return Guess::unpack(entry);
            }
        }
        Guess::UNKNOWN
    }

    /// Replaces the position's own entry unless that is deeper, or else the one worth least.
    #[inline(always)]
    pub fn store(self, hash: u64, mut guess: Guess) {
        let (mut least, mut victim) = (i32::MAX, None);
        for slot @ [check, entry] in self.bucket(hash) {
            let word = entry.load(Relaxed);
            let (old, age) = (Guess::unpack(word), (word >> 56) as u8);
            if check.load(Relaxed) ^ word == hash {
                if old.depth > guess.depth && age == self.age {
                    return;
                }
                if old.covers(guess.depth, guess.care) {
                    let lower = old.bounds.lower.max(guess.bounds.lower);
                    let upper = old.bounds.upper.min(guess.bounds.upper);
                    guess.bounds =
                        if lower <= upper { Bounds { lower, upper } } else { guess.bounds };
                }
                victim = Some(slot);
                break;
            }
            let worth = old.depth - 4 * i32::from(self.age.wrapping_sub(age));
            if worth < least {
                (least, victim) = (worth, Some(slot));
            }
        }
        if let Some([check, entry]) = victim {
            let word = guess.pack(self.age);
            check.store(hash ^ word, Relaxed);
            entry.store(word, Relaxed);
        }
    }
}
