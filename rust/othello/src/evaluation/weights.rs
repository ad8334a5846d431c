//! A trained evaluation, and its file; docs/files.md gives the layout.

use std::path::Path;

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use mossa_core::memory::Buffer;
use mossa_core::table_file::{self, TableFile};
use mossa_core::{Error, Job, Result};

use super::network::{Head, Network, Row, Window};
use super::patterns::Patterns;
use super::spread::{Deviations, Spread, probe_depth};
use crate::geometry::Size;

const KIND: &str = "othello-weights";

/// Where weights came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub size: Size,
    pub seed: u64,
    /// The games of self-play.
    pub games: u64,
}

impl Origin {
    pub(crate) fn describe(self, kind: &str) -> String {
        format!("{kind} {} {} {}", self.size.width(), self.seed, self.games)
    }

    pub(crate) fn parse(description: &str, kind: &str) -> Option<Self> {
        let numbers = description.strip_prefix(kind)?.split_ascii_whitespace();
        let numbers: Vec<u64> = numbers.map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let [side, seed, games] = numbers.try_into().ok()?;
        Some(Self { size: Size::new(side as i64, side as i64).ok()?, seed, games })
    }
}

pub struct Weights {
    pub origin: Origin,
    patterns: Patterns,
    /// The tables one after another, and room for the window of the last.
    rows: Buffer<Row>,
    heads: Vec<Head>,
    spread: Spread,
    /// By empty squares, and then by depth.
    deviations: Vec<Vec<Deviations>>,
}

impl Weights {
    /// `rows` are bytes, as in a file.
    pub(crate) fn new(
        origin: Origin,
        patterns: Patterns,
        rows: &[u8],
        heads: Vec<Head>,
        spread: Spread,
    ) -> Result<Self> {
        let mut padded = Buffer::zeroed((rows.len() + size_of::<Window>()) / size_of::<Row>())?;
        cast_slice_mut(&mut padded)[..rows.len()].copy_from_slice(rows);
        let deviations = (0..heads.len() as i32).map(|empties| {
            let at_depth = |depth| Deviations {
                at_sight: spread.deviation(empties, 0, depth),
                probed: spread.deviation(empties, probe_depth(depth), depth),
            };
            (0..=empties).map(at_depth).collect()
        });
        let deviations = deviations.collect();
        Ok(Self { origin, patterns, rows: padded, heads, spread, deviations })
    }

    pub fn load(path: &Path, job: &Job) -> Result<Self> {
        let file = TableFile::read(path, job)?;
        Self::decode(file.description(), &file, &path.display().to_string())
    }

    /// Undoes [`Self::encode`]. `name` is for the error.
    pub fn decode(description: &str, payload: &[u8], name: &str) -> Result<Self> {
        let refusal = || Error::Table(format!("{name} does not hold Othello weights"));
        let origin = Origin::parse(description, KIND).ok_or_else(refusal)?;
        let patterns = Patterns::new(origin.size).ok_or_else(refusal)?;
        let row_bytes = patterns.lengths.iter().sum::<usize>() * size_of::<Row>();
        let head_bytes = (origin.size.squares() as usize + 1) * size_of::<Head>();
        if payload.len() != row_bytes + head_bytes + size_of::<Spread>() {
            return Err(refusal());
        }
        let (rows, rest) = payload.split_at(row_bytes);
        let (heads, spread) = rest.split_at(head_bytes);
        let heads = heads.chunks(size_of::<Head>()).map(pod_read_unaligned).collect();
        Self::new(origin, patterns, rows, heads, pod_read_unaligned(spread))
    }

    /// A description and a payload.
    pub fn encode(&self) -> (String, Vec<u8>) {
        let rows = &self.rows[..self.patterns.lengths.iter().sum()];
        let parts = [cast_slice(rows), cast_slice(&self.heads), bytes_of(&self.spread)];
        (self.origin.describe(KIND), parts.concat())
    }

    pub fn save(&self, path: &Path, job: &Job) -> Result<()> {
        let (description, payload) = self.encode();
        table_file::write(path, &description, &payload, job).map(drop)
    }

    pub(crate) fn network(&self) -> Network<'_> {
        let mut start = 0;
        let tables = self.patterns.lengths.map(|length| {
            start += length;
            self.rows[start - length..].first_chunk().expect("the rows are padded")
        });
        Network { patterns: &self.patterns, tables, heads: &self.heads }
    }

    /// `depth` is at most `empties`.
    #[inline(always)]
    pub(crate) fn deviations(&self, empties: i32, depth: i32) -> Deviations {
        self.deviations[empties as usize][depth as usize]
    }
}
