//! How far a search has got: all that it takes to resume it, or to give a part of it away.

use std::path::Path;

use mossa_core::table_file::{self, TableFile};
use mossa_core::{Error, Job, Result};

const CHECKPOINT: &str = "tiles-checkpoint\n";

/// The pieces that an iteration is cut into.
pub const CHUNKS: usize = 2048;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// Every bound below this has failed.
    pub bound: u32,
    /// Identifies the fringe that the chunks are pieces of.
    pub fingerprint: u64,
    /// The chunks that hold no solution within the bound.
    pub done: Vec<usize>,
}

impl Cursor {
    /// `subject` says which search this is.
    pub fn save(&self, path: &Path, subject: &str, job: &Job) -> Result<()> {
        let words = [self.bound.into(), self.fingerprint]
            .into_iter()
            .chain(self.done.iter().map(|&chunk| chunk as u64));
        let payload: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        table_file::write(path, &format!("{CHECKPOINT}{subject}"), &payload, job).map(drop)
    }

    /// Also returns the subject that it was saved with.
    pub fn load(path: &Path, job: &Job) -> Result<(Self, String)> {
        let file = TableFile::read(path, job)?;
        let words: Vec<u64> =
            file.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
        let (Some(subject), [bound, fingerprint, done @ ..]) =
            (file.description().strip_prefix(CHECKPOINT), &words[..])
        else {
            return Err(Error::Table(format!(
                "{} is not a checkpoint of a sliding-tile search",
                path.display()
            )));
        };
        let done = done.iter().map(|&chunk| chunk as usize).collect();
        Ok((Self { bound: *bound as u32, fingerprint: *fingerprint, done }, subject.into()))
    }

    /// Joins a search that has reached `bound` by itself, and returns the bound to go on with.
    pub(super) fn resume(&mut self, bound: u32, fingerprint: u64) -> u32 {
        // Another version or memory limit may cut the tree differently. The bound still holds.
        if bound > self.bound || fingerprint != self.fingerprint {
            self.begin(bound.max(self.bound));
        }
        self.fingerprint = fingerprint;
        self.bound
    }

    pub(super) fn begin(&mut self, bound: u32) {
        self.bound = bound;
        self.done.clear();
    }

    pub(super) fn finish(&mut self, chunk: usize) {
        self.done.push(chunk);
    }

    pub(super) fn open_chunks(&mut self, count: usize) -> Vec<usize> {
        self.done.sort_unstable();
        (0..count).filter(|chunk| self.done.binary_search(chunk).is_err()).collect()
    }
}
