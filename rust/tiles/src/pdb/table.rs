//! A finished table: how its entries are stored and read. docs/files.md gives the layout.

use std::path::Path;
use std::sync::Arc;

use fearless_simd::Level;
use mossa_core::memory::{Buffer, prefetch};
use mossa_core::table_file::TableFile;
use mossa_core::{Cache, Error, Job, Result};

use super::descent::Slopes;
use super::orders::{self, FACTORIAL, Places};
use super::sets::{self, Rows, Set};
use super::{MAX_CELLS, Spec, build};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Bit 1 of the value. Where every move changes the value by exactly one, that tells which way.
    Step,
    /// Half of what the value has over the pattern's Manhattan distance.
    Excess,
    Byte,
}

impl Encoding {
    pub fn bits(self) -> usize {
        [1, 4, 8][self as usize]
    }

    /// What the planes record for a depth.
    pub(super) fn code(self, depth: usize) -> usize {
        if self == Self::Byte { depth } else { depth / 2 }
    }

    pub fn row_bytes(self, orders: usize) -> usize {
        (orders * self.bits()).div_ceil(8)
    }
}

/// The value one move away from `value`, given its stored bit.
#[inline(always)]
pub fn step_value(value: u32, bit: u32) -> u32 {
    let down = (bit ^ value >> 1 ^ value) & 1;
    (value + 1).wrapping_sub(2 * down)
}

/// Enough for the histogram of the deepest table that the limits allow.
pub(super) const TRAILER_ROOM: usize = 1 << 16;

pub(super) fn write_trailer(
    payload: &mut Buffer<u8>,
    value_bytes: usize,
    histogram: &[u64],
    encoding: Encoding,
) {
    let words = histogram.iter().copied().chain([histogram.len() as u64, encoding.bits() as u64]);
    let trailer: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
    payload[value_bytes..][..trailer.len()].copy_from_slice(&trailer);
    payload.truncate(value_bytes + trailer.len());
}

fn read_trailer(payload: &[u8]) -> Option<(usize, Vec<u64>, Encoding)> {
    let mut words = payload.as_rchunks().1.iter().rev().map(|&word| u64::from_le_bytes(word));
    let (bits, depths) = (words.next()?, words.next()? as usize);
    let encoding = [Encoding::Step, Encoding::Excess, Encoding::Byte]
        .into_iter()
        .find(|encoding| encoding.bits() as u64 == bits)?;
    let value_bytes = payload.len().checked_sub(depths.checked_add(2)?.checked_mul(8)?)?;
    let mut histogram: Vec<u64> = words.take(depths).collect();
    histogram.reverse();
    Some((value_bytes, histogram, encoding))
}

/// Where a pattern's tiles and the blank are, in the table's own cells.
#[derive(Clone, Copy)]
pub struct Placement {
    pub cells: Places,
    pub blank: usize,
}

pub struct Table {
    pub spec: Spec,
    pub(crate) encoding: Encoding,
    pub(crate) rows: Option<Arc<Rows>>,
    pub(crate) row_bytes: usize,
    row_count: usize,
    pub(super) slopes: Slopes,
    /// For each tile and cell.
    distances: Vec<[u8; MAX_CELLS]>,
    histogram: Vec<u64>,
    file: TableFile,
}

impl Table {
    pub fn build(spec: &Spec, level: Level, job: &Job) -> Result<Self> {
        Self::new(TableFile::new(spec.to_string(), build::build(spec, level, job)?), job)
    }

    pub fn fetch(spec: &Spec, cache: Option<&Cache>, job: &Job) -> Result<Self> {
        let build = || build::build(spec, Level::new(), job);
        Self::new(Cache::fetch(cache, &spec.label(), &spec.to_string(), job, build)?, job)
    }

    /// Also returns the note that it was saved with.
    pub fn load(path: &Path, job: &Job) -> Result<(Self, String)> {
        let file = TableFile::read(path, job)?;
        let note = file.description().split_once('\n').unwrap_or_default().1.to_owned();
        match Self::new(file, job) {
            Err(Error::Table(why)) => Err(Error::Table(format!("{}: {why}", path.display()))),
            table => Ok((table?, note)),
        }
    }

    pub fn save(&self, path: &Path, note: &str, job: &Job) -> Result<()> {
        mossa_core::table_file::write(path, &format!("{}\n{note}", self.spec), &self.file, job)
            .map(drop)
    }

    fn new(file: TableFile, job: &Job) -> Result<Self> {
        let refusal = || Error::Table("the file holds no sliding-tile pattern database".into());
        let spec = file
            .description()
            .lines()
            .next()
            .and_then(Spec::parse)
            .filter(Spec::is_within_limits)
            .ok_or_else(refusal)?;
        let (value_bytes, histogram, encoding) = read_trailer(&file).ok_or_else(refusal)?;
        let rows = spec
            .kind
            .tracks_blank()
            .then(|| Rows::shared(spec.grid, spec.tiles(), spec.kind, job))
            .transpose()?;
        let row_count =
            rows.as_ref().map_or(sets::count(spec.grid.cells(), spec.tiles()), |rows| rows.count());
        let row_bytes = encoding.row_bytes(FACTORIAL[spec.tiles()]);
        if value_bytes != row_count * row_bytes
            || ![spec.kind.encoding(), Encoding::Byte].contains(&encoding)
        {
            return Err(refusal());
        }
        Ok(Self {
            slopes: Slopes::new(&spec),
            distances: spec
                .homes
                .iter()
                .map(|&home| std::array::from_fn(|cell| spec.grid.distance(home, cell) as u8))
                .collect(),
            spec,
            encoding,
            rows,
            row_bytes,
            row_count,
            histogram,
            file,
        })
    }

    pub fn entries(&self) -> u64 {
        (self.row_count * FACTORIAL[self.spec.tiles()]) as u64
    }

    /// How many entries hold each value. Placements that cannot be reached are left out.
    pub fn histogram(&self) -> &[u64] {
        &self.histogram
    }

    pub fn file(&self) -> &TableFile {
        &self.file
    }

    pub fn values(&self) -> &[u8] {
        &self.file[..self.row_count * self.row_bytes]
    }

    /// The set, and the rank of the order.
    pub(crate) fn coordinates(&self, placement: &Placement) -> (Set, usize) {
        let tiles = self.spec.tiles();
        let set = placement.cells[..tiles].iter().map(|&cell| 1 << cell).sum();
        (set, orders::rank(&placement.cells, tiles).1)
    }

    /// The ranks of the set and of the order.
    #[inline(always)]
    pub(super) fn ranks(&self, Placement { cells, .. }: &Placement) -> (usize, usize) {
        let (positions, order) = orders::rank(cells, self.spec.tiles());
        (sets::rank_of(&cells[..self.spec.tiles()], &positions), order)
    }

    /// The entry's byte, and its first bit there.
    #[inline(always)]
    pub(super) fn entry(&self, (set, order): (usize, usize), blank: usize) -> (&u8, usize) {
        let row = self.rows.as_ref().map_or(set, |rows| rows.row(set, blank));
        let bit = order * self.encoding.bits();
        (&self.file[row * self.row_bytes + bit / 8], bit % 8)
    }

    fn locate(&self, placement: &Placement) -> (&u8, usize) {
        self.entry(self.ranks(placement), placement.blank)
    }

    pub(super) fn read(&self, (&byte, bit): (&u8, usize)) -> u32 {
        u32::from(byte) >> bit & ((1 << self.encoding.bits()) - 1)
    }

    pub(crate) fn stored(&self, placement: &Placement) -> u32 {
        self.read(self.locate(placement))
    }

    pub(crate) fn value(&self, placement: &Placement) -> u32 {
        self.decode(self.stored(placement), placement)
    }

    /// As [`Self::value`] for each, with the waits for memory overlapped.
    pub(crate) fn values_of(&self, placements: impl Iterator<Item = Placement>) -> Vec<u32> {
        let located = placements.map(|placement| (self.locate(&placement), placement));
        let located: Vec<_> = located.inspect(|&((byte, _), _)| prefetch(byte)).collect();
        let stored = located.into_iter().map(|(entry, placement)| (placement, self.read(entry)));
        if self.encoding == Encoding::Step && stored.len() > 1 {
            return self.descend_all(stored);
        }
        stored.map(|(placement, stored)| self.decode(stored, &placement)).collect()
    }

    fn decode(&self, stored: u32, placement: &Placement) -> u32 {
        match self.encoding {
            Encoding::Byte => stored,
            Encoding::Step => self.descend(*placement, stored),
            Encoding::Excess => 2 * stored + self.manhattan(placement),
        }
    }

    pub(crate) fn manhattan(&self, placement: &Placement) -> u32 {
        self.distances
            .iter()
            .zip(placement.cells)
            .map(|(from, cell)| u32::from(from[usize::from(cell) % MAX_CELLS]))
            .sum()
    }
}
