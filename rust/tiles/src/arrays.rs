//! Many boards at once, as rows of tiles laid end to end.

use std::hash::BuildHasher;

use fastrand::Rng;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use mossa_core::{Job, Result};
use rustc_hash::FxBuildHasher;

use crate::{Board, Move, Puzzle};

/// Cells between two looks at the job.
const STRIDE: u64 = 1 << 18;

/// Random boards, or with `moves`, scrambles of that length.
pub fn sample(
    puzzle: &Puzzle,
    count: usize,
    moves: Option<u32>,
    seed: u64,
    job: &Job,
) -> Result<Vec<u16>> {
    let cells = puzzle.grid.cells();
    job.require_memory("this array of boards", 3.0 * count as f64 * cells as f64)?;
    let (mut rng, mut meter, mut tiles) =
        (Rng::with_seed(seed), job.meter(STRIDE), Vec::with_capacity(count * cells));
    for _ in 0..count {
        let board = match moves {
            Some(moves) => puzzle.scramble(moves, &mut rng),
            None => puzzle.random(&mut rng),
        };
        tiles.extend(puzzle.tiles(&board.homes));
        meter.add(cells as u64 + u64::from(moves.unwrap_or_default()))?;
    }
    Ok(tiles)
}

/// For each board and each move: the board after it, unchanged if the move is not legal, and
/// whether it is.
pub fn children<T: Copy + Into<i64>>(
    puzzle: &Puzzle,
    tiles: &[T],
    job: &Job,
) -> Result<(Vec<T>, Vec<bool>)> {
    const ROWS: usize = 1024;
    let cells = puzzle.grid.cells();
    job.require_memory("this array of boards", 4.0 * size_of_val(tiles) as f64)?;
    let (mut children, mut legal) =
        (Vec::with_capacity(4 * tiles.len()), Vec::with_capacity(4 * tiles.len() / cells));
    for (index, rows) in tiles.chunks(ROWS * cells).enumerate() {
        job.check()?;
        puzzle.homes_of_rows(rows, index * ROWS)?;
        for row in rows.chunks(cells) {
            let blank = row.iter().take_while(|&&tile| tile.into() != 0).count();
            for cell in Move::ALL.map(|step| puzzle.grid.neighbour(blank, step)) {
                let start = children.len();
                children.extend_from_slice(row);
                children[start..].swap(blank, cell.unwrap_or(blank));
                legal.push(cell.is_some());
            }
        }
    }
    Ok((children, legal))
}

/// Breadth-first search from the goal: the boards by rising distance, and how many are at each.
/// It ends with the first layer that brings them to `most`.
pub fn nearest(puzzle: &Puzzle, most: f64, job: &Job) -> Result<(Vec<u16>, Vec<usize>)> {
    let (grid, cells) = (puzzle.grid, puzzle.grid.cells());
    let reachable =
        if grid.is_line() { cells as f64 } else { (3..=cells).map(|n| n as f64).product() };
    // A layer is at most three times the last, and vectors may be half empty.
    job.require_memory(
        "listing these boards",
        reachable.min(3.0 * most) * (5 * cells + 16) as f64,
    )?;
    job.begin("breadth-first search", Some(reachable.min(most) as u64));
    let mut homes = puzzle.solved().homes;
    let (mut sizes, mut meter) = (vec![1], job.meter(STRIDE / cells as u64));
    // Every move changes the blank's colour, so a child is in the layer before its parent or after.
    let (mut before, mut current) = (HashTable::new(), HashTable::new());
    let hash = |homes: &[u16]| FxBuildHasher.hash_one(homes);
    current.insert_unique(hash(&homes), 0, |_| 0);
    let mut child = Board { homes: vec![], blank: 0 };
    while ((homes.len() / cells) as f64) < most {
        let (end, mut after) = (homes.len(), HashTable::with_capacity(current.len() * 2));
        for parent in (end - current.len() * cells..end).step_by(cells) {
            child.homes.splice(.., homes[parent..parent + cells].iter().copied());
            let blank = child
                .homes
                .iter()
                .take_while(|&&home| usize::from(home) != puzzle.blank_home())
                .count();
            child.blank = blank;
            for (_, cell) in grid.neighbours(blank) {
                child.slide(cell);
                let (key, is_child) =
                    (hash(&child.homes), |&at: &usize| homes[at..at + cells] == child.homes);
                if before.find(key, is_child).is_none()
                    && let Entry::Vacant(entry) =
                        after.entry(key, is_child, |&at| hash(&homes[at..at + cells]))
                {
                    entry.insert(homes.len());
                    homes.extend_from_slice(&child.homes);
                }
                child.slide(blank);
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
    homes.iter_mut().for_each(|home| *home = puzzle.goal()[usize::from(*home)]);
    Ok((homes, sizes))
}
