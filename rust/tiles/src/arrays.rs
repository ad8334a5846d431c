//! Many boards at once, as rows of tiles laid end to end.

use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use mossa_core::{Job, Result};
use rustc_hash::FxBuildHasher;

use crate::puzzle::blank_among;
use crate::{Move, Puzzle};

/// Cells between two looks at the job.
const STRIDE: usize = 1 << 18;

/// The type of an array that is returned: the narrowest that holds its puzzle's tiles.
pub trait Tile: Copy + Eq + Hash + Into<i64> + Send {
    fn of(tile: impl Into<i64>) -> Self;
}

impl Tile for u8 {
    fn of(tile: impl Into<i64>) -> Self {
        tile.into() as Self
    }
}

impl Tile for u16 {
    fn of(tile: impl Into<i64>) -> Self {
        tile.into() as Self
    }
}

pub fn fill<T: Tile>(row: &mut [T], tiles: impl Iterator<Item = impl Into<i64>>) {
    row.iter_mut().zip(tiles).for_each(|(slot, tile)| *slot = T::of(tile));
}

/// Fills `rows` with random boards, or with `moves`, scrambles of that length.
pub fn sample<T: Tile>(
    puzzle: &Puzzle,
    moves: Option<u32>,
    seed: u64,
    rows: &mut [T],
    job: &Job,
) -> Result<()> {
    let (mut rng, mut meter) = (Rng::with_seed(seed), job.meter(STRIDE as u64));
    for row in rows.chunks_mut(puzzle.grid.cells()) {
        fill(row, puzzle.tiles(&puzzle.sample(moves, &mut rng).homes));
        meter.add(row.len() as u64 + u64::from(moves.unwrap_or_default()))?;
    }
    Ok(())
}

/// For each board and each move: the board after it, unchanged if the move is not legal, and
/// whether it is.
pub fn children<T: Tile>(
    puzzle: &Puzzle,
    parents: &[impl Copy + Into<i64>],
    (children, legal): (&mut [T], &mut [bool]),
    job: &Job,
) -> Result<()> {
    let (grid, cells) = (puzzle.grid, puzzle.grid.cells());
    let mut meter = job.meter(STRIDE as u64);
    let families = children.chunks_exact_mut(4 * cells).zip(legal.as_chunks_mut().0);
    for (row, (parent, (children, legal))) in parents.chunks(cells).zip(families).enumerate() {
        puzzle.check_rows(parent, row)?;
        let blank = blank_among(parent);
        *legal = grid.exits(blank);
        for (step, child) in Move::ALL.into_iter().zip(children.chunks_exact_mut(cells)) {
            fill(child, parent.iter().copied());
            let offset = grid.offset(step) * usize::from(legal[step as usize]);
            child.swap(blank, blank.wrapping_add(offset));
        }
        meter.add(cells as u64)?;
    }
    Ok(())
}

/// Breadth-first search from the goal: the boards by rising distance, and how many are at each.
/// It ends with the first layer that brings them to `most`, or at the depth of the job's limit.
pub fn nearest<T: Tile>(puzzle: &Puzzle, most: f64, job: &Job) -> Result<(Vec<T>, Vec<usize>)> {
    let (grid, cells) = (puzzle.grid, puzzle.grid.cells());
    let reachable =
        if grid.is_line() { cells as f64 } else { (3..=cells).map(|n| n as f64).product() };
    // A layer is at most three times the last, and vectors may be half empty.
    let require = |boards: f64| {
        let bytes = boards.min(reachable) * (2 * size_of::<T>() * cells + 32) as f64;
        job.require_memory("listing these boards", bytes)
    };
    if job.limit.depth.is_none() {
        require(3.0 * most)?;
    }
    job.begin(
        "breadth-first search",
        job.limit.depth.is_none().then(|| reachable.min(most) as u64),
    );
    let mut tiles: Vec<T> = puzzle.goal().iter().map(|&tile| T::of(tile)).collect();
    let (mut sizes, mut meter) = (vec![1], job.meter((STRIDE / cells) as u64));
    // Every move changes the blank's colour, so a child is in the layer before its parent or after.
    let (mut before, mut current) = (HashTable::new(), HashTable::new());
    let hash = |tiles: &[T]| FxBuildHasher.hash_one(tiles);
    current.insert_unique(hash(&tiles), 0, |_| 0);
    let mut child = tiles.clone();
    let deepest = job.limit.depth.map_or(usize::MAX, |depth| depth as usize);
    while ((tiles.len() / cells) as f64) < most && sizes.len() <= deepest {
        if job.limit.depth.is_some() {
            require((tiles.len() / cells + 3 * current.len()) as f64)?;
        }
        // A table that grew would be rehashed, with no look at the job meanwhile.
        let unseen = reachable as usize - tiles.len() / cells;
        let mut after = HashTable::with_capacity(unseen.min(3 * current.len()));
        for parent in (tiles.len() - current.len() * cells..tiles.len()).step_by(cells) {
            child.copy_from_slice(&tiles[parent..parent + cells]);
            let blank = blank_among(&child);
            for (_, cell) in grid.neighbours(blank) {
                child.swap(blank, cell);
                let (key, is_child) = (hash(&child), |&at: &usize| tiles[at..at + cells] == child);
                if before.find(key, is_child).is_none()
                    && let Entry::Vacant(entry) =
                        after.entry(key, is_child, |&at| hash(&tiles[at..at + cells]))
                {
                    entry.insert(tiles.len());
                    tiles.extend_from_slice(&child);
                }
                child.swap(blank, cell);
                meter.add(1)?;
            }
        }
        if after.is_empty() {
            break;
        }
        job.advance(after.len() as u64);
        sizes.push(after.len());
        before = std::mem::replace(&mut current, after);
    }
    Ok((tiles, sizes))
}
