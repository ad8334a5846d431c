//! Beam search: breadth-first, keeping only the most promising boards of each layer.

use mossa_core::{Job, Meter, Stop};

use super::disorder::{Disorder, Estimate, MOST_CELLS, Row, Way, row_at};
use super::effort::Effort;
use crate::{Board, Move, Puzzle};

/// A beam that has met no better board in this many layers is going round in circles.
const PATIENCE: usize = 120;
/// The children that are sorted to find which are good enough to keep.
const SAMPLE: usize = 512;
/// Slots for each board of a layer in the table of those seen.
const SLOTS: usize = 8;
/// Boards between two looks at the job.
const STRIDE: usize = 1 << 10;

#[derive(Clone, Copy)]
struct Entry {
    estimate: Estimate,
    /// The parent's index, and in the two lowest bits the move from there.
    link: u32,
    blank: u8,
}

impl Entry {
    fn parent(&self) -> usize {
        self.link as usize >> 2
    }

    /// Ties are broken evenly, since a beam would otherwise keep to one family.
    fn rank(&self) -> i64 {
        i64::from(self.estimate.disorder) << 32 | i64::from(self.link.wrapping_mul(0x9e37_79b9))
    }
}

#[derive(Default)]
struct Layer {
    entries: Vec<Entry>,
    hashes: Vec<u64>,
    boards: Vec<u8>,
}

pub struct Beam {
    cells: usize,
    disorder: Disorder,
    /// For each cell of the blank and its last move: those that do not undo it.
    ways: Vec<Vec<Way>>,
    /// A board's hash is the sum, over its tiles, of their home's key times their cell's.
    keys: [Row<u64>; 2],
}

pub enum Found {
    Solution(Vec<Move>),
    /// The way to the best board met.
    Nearest(Vec<Move>),
    /// No board was dropped for lack of room, so a wider beam would do no better.
    Exhausted,
}

impl Beam {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (cells, mut rng) = (puzzle.grid.cells(), fastrand::Rng::with_seed(0));
        let onward = |index: usize| {
            let steps = Move::ALL.into_iter().filter(|step| step.reverse() as usize != index % 4);
            steps.filter_map(|step| Way::new(puzzle, index / 4, step)).collect()
        };
        Self {
            cells,
            disorder: Disorder::new(puzzle),
            ways: (0..4 * cells).map(onward).collect(),
            keys: [(); 2].map(|()| std::array::from_fn(|_| rng.u64(..))),
        }
    }

    /// Memory for each unit of width, when solutions take `length` moves.
    pub fn bytes_per_board(cells: usize, length: usize) -> usize {
        // Two layers and the children of one, in vectors that may be half empty.
        4 * cells + 12 * size_of::<Entry>() + 4 * (length + 2 * SLOTS)
    }

    /// Looks for a solution shorter than `to_beat`. Each layer has about `width` boards, or fewer if
    /// the search would otherwise not end within its limit.
    pub fn search(
        &self,
        board: &Board,
        to_beat: usize,
        width: usize,
        effort: &mut Effort,
    ) -> Result<Found, Stop> {
        if board.is_solved() {
            return Ok(Found::Solution(vec![]));
        }
        let (mut layer, mut next) = (self.roots(board), Layer::default());
        let (mut history, mut children, mut seen) = (Vec::<Vec<u32>>::new(), vec![], vec![]);
        let (mut nearest, mut dropped) = ((i32::MAX, 0, 0), false);
        for depth in 1..to_beat {
            effort.expanded += layer.entries.len() as u64;
            self.expand(&layer, (to_beat - depth) as i32, &mut children, &mut effort.meter)?;
            dropped |= keep_best(&mut children, width.min(effort.width_for(to_beat - depth)));
            if seen.len() < SLOTS / 2 * children.len().max(256) {
                seen = vec![0; (SLOTS * children.len().max(256)).next_power_of_two()];
            }
            self.realise(&layer, &children, &mut seen, &mut next, effort.job)?;
            std::mem::swap(&mut layer, &mut next);
            history.push(layer.entries.iter().map(|entry| entry.link).collect());
            for (index, Entry { estimate, .. }) in layer.entries.iter().enumerate() {
                if estimate.manhattan == 0 {
                    return Ok(Found::Solution(trace(&history, index)));
                } else if estimate.disorder < nearest.0 {
                    nearest = (estimate.disorder, depth, index);
                }
            }
            if layer.entries.is_empty() || dropped && depth > nearest.1 + PATIENCE {
                break;
            }
        }
        let (_, depth, index) = nearest;
        Ok(if dropped { Found::Nearest(trace(&history[..depth], index)) } else { Found::Exhausted })
    }

    /// The start twice, as if reached by different moves, so that it has all its children.
    fn roots(&self, board: &Board) -> Layer {
        let (estimate, blank) = (self.disorder.start(&board.homes), board.blank as u8);
        let mut boards = board.homes.iter().map(|&home| home as u8).collect::<Vec<_>>().repeat(2);
        boards.extend([0; MOST_CELLS]);
        let entries = [0, 1].map(|link| Entry { estimate, link, blank }).into();
        Layer { entries, hashes: vec![u64::MAX; 2], boards }
    }

    /// Lists the children that could be solved in under `moves_left`.
    fn expand(
        &self,
        layer: &Layer,
        moves_left: i32,
        children: &mut Vec<Entry>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        children.clear();
        for (index, parent) in layer.entries.iter().enumerate() {
            let homes = row_at(&layer.boards, index * self.cells);
            let ways = &self.ways[4 * usize::from(parent.blank) + parent.link as usize % 4];
            for way in ways {
                let estimate = self.disorder.after(parent.estimate, homes, parent.blank, way);
                if estimate.manhattan < moves_left {
                    let link = (index as u32) << 2 | way.step as u32;
                    children.push(Entry { estimate, link, blank: way.cell });
                }
            }
            meter.add(ways.len() as u64)?;
        }
        Ok(())
    }

    /// Makes the next layer of the children that were not `seen`. That table forgets old boards as
    /// new ones take their slots.
    fn realise(
        &self,
        layer: &Layer,
        children: &[Entry],
        seen: &mut [u32],
        next: &mut Layer,
        job: &Job,
    ) -> Result<(), Stop> {
        let (cells, [home_keys, cell_keys]) = (self.cells, &self.keys);
        let shift = u64::BITS - seen.len().ilog2();
        next.entries.clear();
        next.hashes.clear();
        next.boards.clear();
        for children in children.chunks(STRIDE) {
            job.check()?;
            let first = next.entries.len();
            next.entries.extend_from_slice(children);
            next.hashes.resize(next.entries.len(), 0);
            // With no branch on what the table holds, its reads overlap.
            let mut kept = first;
            for child in children {
                let (parent, from) = (child.parent(), usize::from(child.blank));
                let to = usize::from(layer.entries[parent].blank);
                let key = home_keys[usize::from(layer.boards[parent * cells + from])];
                let change = key.wrapping_mul(cell_keys[to].wrapping_sub(cell_keys[from]));
                let hash = layer.hashes[parent].wrapping_add(change);
                (next.entries[kept], next.hashes[kept]) = (*child, hash);
                let slot = &mut seen[(hash >> shift) as usize];
                kept += usize::from(std::mem::replace(slot, hash as u32) != hash as u32);
            }
            next.entries.truncate(kept);
            next.hashes.truncate(kept);
            for child in &next.entries[first..] {
                let (parent, start) = (child.parent(), next.boards.len());
                let homes = &layer.boards[parent * cells..][..cells];
                next.boards.extend_from_slice(homes);
                let (from, to) =
                    (usize::from(child.blank), usize::from(layer.entries[parent].blank));
                (next.boards[start + from], next.boards[start + to]) = (homes[to], homes[from]);
            }
        }
        next.boards.extend([0; MOST_CELLS]);
        Ok(())
    }
}

/// Keeps about `width` children, in their order, so that their parents are read in order too. Says
/// whether there were more.
fn keep_best(children: &mut Vec<Entry>, width: usize) -> bool {
    if children.len() <= width {
        return false;
    }
    let stride = children.len().div_ceil(SAMPLE);
    let mut sample: Vec<i64> = children.iter().step_by(stride).map(Entry::rank).collect();
    let worst = *sample.select_nth_unstable(width / stride).1;
    let mut kept = 0;
    for index in 0..children.len() {
        let child = children[index];
        children[kept] = child;
        kept += usize::from(child.rank() <= worst);
    }
    children.truncate(kept);
    true
}

/// The moves that lead to an entry of the last layer.
fn trace(history: &[Vec<u32>], mut index: usize) -> Vec<Move> {
    let mut moves = vec![];
    for layer in history.iter().rev() {
        moves.push(Move::from_bits(layer[index].into()));
        index = layer[index] as usize >> 2;
    }
    moves.reverse();
    moves
}
