//! What a table is built for, what it would cost, and the line of text that says so in its file.

use std::fmt;

use mossa_core::{Error, Job, Result, memory};

use super::sets::{self, Floor, Rows, Set};
use super::{Encoding, MAX_CELLS, MAX_TILES, graph};
use crate::{Grid, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Counts the pattern's moves, from the best place for the blank.
    Additive,
    /// Counts the pattern's moves, from the region that the blank is in.
    ZeroAware,
    /// Counts all moves until the pattern and the blank are home.
    AllMoves,
    /// Counts all moves until the pattern is home.
    BlankAnywhere,
}

impl Kind {
    pub const ALL: [Self; 4] =
        [Self::Additive, Self::ZeroAware, Self::AllMoves, Self::BlankAnywhere];

    pub fn is_additive(self) -> bool {
        matches!(self, Self::Additive | Self::ZeroAware)
    }

    pub fn tracks_blank(self) -> bool {
        self != Self::Additive
    }

    pub fn name(self) -> &'static str {
        ["additive", "zero-aware", "all-moves", "blank-anywhere"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The smallest encoding that can serve.
    pub(crate) fn encoding(self) -> Encoding {
        match self {
            Self::Additive => Encoding::Excess,
            Self::ZeroAware | Self::AllMoves => Encoding::Step,
            Self::BlankAnywhere => Encoding::Byte,
        }
    }
}

/// Tiles are named by their homes, so one table serves every goal that puts the blank alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spec {
    pub kind: Kind,
    pub grid: Grid,
    /// In increasing order.
    pub homes: Vec<usize>,
    pub blank_home: usize,
}

/// Estimates, which may be far beyond any integer.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub entries: f64,
    pub bytes: f64,
    pub bytes_to_build: f64,
}

impl Spec {
    pub fn new(kind: Kind, grid: Grid, homes: &[usize], blank_home: usize) -> Result<Self> {
        let mut homes = homes.to_vec();
        homes.sort_unstable();
        let cells = grid.width.saturating_mul(grid.height);
        if cells > MAX_CELLS {
            return Err(Error::Invalid(format!(
                "pattern databases serve boards of up to {MAX_CELLS} cells"
            )));
        }
        let distinct = homes.is_sorted_by(|a, b| a < b) && !homes.contains(&blank_home);
        if !distinct || homes.last().is_none_or(|&last| last.max(blank_home) >= cells) {
            return Err(Error::Invalid(
                "a pattern is one or more different tiles of the board".into(),
            ));
        }
        let mut spec = Self { kind, grid, homes, blank_home };
        // Homes of the blank that give the same table get the same name.
        let alike = match kind {
            Kind::AllMoves => 1 << blank_home,
            Kind::BlankAnywhere => !spec.goal_set(),
            _ => Floor::new(grid).region(spec.goal_set(), blank_home),
        };
        spec.blank_home = alike.trailing_zeros() as usize;
        Ok(spec)
    }

    pub(super) fn goal_set(&self) -> Set {
        self.homes.iter().map(|home| 1 << home).sum()
    }

    pub fn tiles(&self) -> usize {
        self.homes.len()
    }

    pub fn image(&self, symmetry: Symmetry) -> Self {
        let map = |cell| symmetry.cell(self.grid, cell);
        let homes: Vec<usize> = self.homes.iter().copied().map(map).collect();
        Self::new(self.kind, symmetry.grid(self.grid), &homes, map(self.blank_home))
            .expect("an image is as valid as its original")
    }

    /// The one spec that stands for all of this one's rotations and reflections.
    pub fn canonical(&self) -> Self {
        Symmetry::all().map(|symmetry| self.image(symmetry)).fold(self.clone(), Ord::min)
    }

    /// A name for the table's file.
    pub fn label(&self) -> String {
        format!(
            "tiles-{}x{}-{}-{}",
            self.grid.width,
            self.grid.height,
            self.kind.name(),
            self.tiles()
        )
    }

    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix("tiles-pdb ")?.split(' ');
        let kind = Kind::from_name(words.next()?)?;
        let numbers: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let (&[width, height, blank_home], homes) = numbers.split_first_chunk()?;
        Self::new(kind, Grid { width, height }, homes, blank_home).ok()
    }

    pub fn size(&self) -> Size {
        self.size_as(self.kind.encoding())
    }

    fn size_as(&self, encoding: Encoding) -> Size {
        let (cells, tiles) = (self.grid.cells(), self.tiles());
        let orders: f64 = (1..=tiles).map(|n| n as f64).product();
        let sets = self.sets();
        let nodes = sets * self.places_per_set();
        let rows = if self.kind.tracks_blank() { nodes } else { sets };
        let plane_bytes = (orders / 240.0).ceil() * 32.0;
        let copies = if self.kind == Kind::BlankAnywhere { 2.0 } else { 1.0 };
        let edges_per_set = 4 * if self.kind.is_additive() { tiles } else { cells - tiles };
        let graph_bytes = nodes * 24.0 + sets * (4 * edges_per_set) as f64;
        Size {
            entries: rows * orders,
            bytes: rows * (orders * encoding.bits() as f64 / 8.0).ceil(),
            bytes_to_build: plane_bytes * (nodes * copies + rows * encoding.bits() as f64)
                + graph_bytes * copies
                + sets * Rows::record_bytes(self.grid) as f64
                + orders * (tiles + 8) as f64,
        }
    }

    fn sets(&self) -> f64 {
        (0..self.tiles())
            .fold(1.0, |sets, n| sets * (self.grid.cells() - n) as f64 / (n + 1) as f64)
    }

    /// The mean number of places for the blank; for regions, over a sample if there are many sets.
    fn places_per_set(&self) -> f64 {
        const SAMPLE: usize = 2000;
        let (cells, tiles) = (self.grid.cells(), self.tiles());
        if !self.kind.is_additive() {
            return (cells - tiles) as f64;
        }
        let sample: Vec<Set> = if self.sets() <= SAMPLE as f64 && tiles <= MAX_TILES {
            sets::from_rank(0, tiles).take(sets::count(cells, tiles)).collect()
        } else {
            let mut rng = fastrand::Rng::with_seed(0);
            let mut random_set = || {
                let mut set: Set = 0;
                while (set.count_ones() as usize) < tiles {
                    set |= 1 << rng.u32(..cells as u32);
                }
                set
            };
            (0..SAMPLE).map(|_| random_set()).collect()
        };
        let floor = Floor::new(self.grid);
        let places: usize =
            sample.iter().map(|&set| floor.blank_places(set, self.kind).count()).sum();
        places as f64 / sample.len() as f64
    }

    /// Refuses a table that cannot be built here.
    pub(super) fn admit(&self, encoding: Encoding, job: &Job) -> Result<()> {
        let size = self.size_as(encoding);
        let table =
            format!("a table of {:.3e} entries ({})", size.entries, memory::describe(size.bytes));
        job.require_memory(&format!("building {table}"), size.bytes_to_build)?;
        if !self.is_within_limits() {
            return Err(Error::TooBig(format!(
                "{table} is past the limit of {MAX_TILES} tiles and {} sets of cells for them and the blank",
                graph::MAX_NODES
            )));
        }
        Ok(())
    }

    pub(super) fn is_within_limits(&self) -> bool {
        self.tiles() <= MAX_TILES && self.sets() * self.places_per_set() <= graph::MAX_NODES as f64
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "tiles-pdb {} {} {} {}",
            self.kind.name(),
            self.grid.width,
            self.grid.height,
            self.blank_home
        )?;
        self.homes.iter().try_for_each(|home| write!(out, " {home}"))
    }
}
