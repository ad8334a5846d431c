//! Beam search: breadth-first, keeping only the most promising boards of each layer.

use mossa_core::{Meter, Stop};

use crate::heuristic::{LinearConflict, Slide};
use crate::{Board, Move, Puzzle};

pub const MOST_CELLS: usize = 256;

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    /// The sum of the squares of the rows and columns that tiles are from home.
    squares: u32,
    /// Linear conflict, which never overestimates.
    bound: u16,
    blank: u8,
    step: Move,
    parent: u32,
    manhattan: u32,
}

impl Entry {
    /// Squares make far tiles urgent, and conflicts cost far more than the two moves that can be
    /// proved. The weights are fitted on random boards from 5×5 to 7×7.
    fn score(&self) -> u32 {
        3 * self.squares + 10 * u32::from(self.bound) - 8 * self.manhattan
    }
}

pub struct Beam {
    cells: usize,
    neighbours: Vec<Vec<(Move, usize)>>,
    conflict: LinearConflict,
    /// For each home and cell: the squares and the Manhattan distance.
    costs: Vec<[u32; 2]>,
    keys: Vec<u64>,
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
        let (grid, cells) = (puzzle.grid, puzzle.grid.cells());
        let cost = |home: usize, cell: usize| {
            let (rows, columns) = (
                grid.row(home).abs_diff(grid.row(cell)),
                grid.column(home).abs_diff(grid.column(cell)),
            );
            if home == puzzle.blank_home() {
                [0; 2]
            } else {
                [(rows * rows + columns * columns) as u32, (rows + columns) as u32]
            }
        };
        let mut rng = fastrand::Rng::with_seed(0);
        Self {
            cells,
            neighbours: (0..cells).map(|cell| grid.neighbours(cell).collect()).collect(),
            conflict: LinearConflict::new(puzzle),
            costs: (0..cells * cells).map(|index| cost(index / cells, index % cells)).collect(),
            keys: (0..cells * cells).map(|_| rng.u64(..)).collect(),
        }
    }

    /// Memory for each unit of width, when solutions take `length` moves.
    pub fn bytes_per_board(cells: usize, length: usize) -> usize {
        3 * cells + 8 * size_of::<Entry>() + 4 * length + 16 * size_of::<u64>()
    }

    /// Looks for a solution shorter than `to_beat`.
    pub fn search(
        &self,
        board: &Board,
        width: usize,
        to_beat: usize,
        meter: &mut Meter,
        expanded: &mut u64,
    ) -> Result<Found, Stop> {
        if board.is_solved() {
            return Ok(Found::Solution(vec![]));
        }
        let cells = self.cells;
        let mut boards: Vec<u8> = board.homes.iter().map(|&home| home as u8).collect();
        let total = |part: usize| {
            boards
                .iter()
                .enumerate()
                .map(|(cell, &home)| self.costs[usize::from(home) * cells + cell][part])
                .sum()
        };
        let (squares, manhattan) = (total(0), total(1));
        let bound = self.conflict.value(&board.homes) as u16;
        let mut layer = vec![Entry {
            hash: 1,
            squares,
            manhattan,
            bound,
            blank: board.blank as u8,
            step: Move::Up,
            parent: 0,
        }];
        // Forgets old boards as new ones take their slots.
        let mut seen = vec![0u64; (width * 8).max(1 << 12).next_power_of_two()];
        let slot_mask = seen.len() - 1;
        let (mut history, mut children, mut next_boards) = (Vec::<Vec<u32>>::new(), vec![], vec![]);
        let (mut nearest, mut dropped) = ((u32::MAX, 0, 0), false);
        for depth in 1..to_beat {
            children.clear();
            for (index, (parent, homes)) in
                layer.iter().zip(boards.chunks_exact_mut(cells)).enumerate()
            {
                let to = usize::from(parent.blank);
                for &(step, from) in self.neighbours[to]
                    .iter()
                    .filter(|(step, _)| depth == 1 || *step != parent.step.reverse())
                {
                    let home = usize::from(homes[from]);
                    let hash =
                        parent.hash ^ self.keys[home * cells + from] ^ self.keys[home * cells + to];
                    if std::mem::replace(&mut seen[hash as usize & slot_mask], hash) == hash {
                        continue;
                    }
                    homes.swap(from, to);
                    let bound = self.conflict.updated(
                        parent.bound.into(),
                        |cell| homes[cell].into(),
                        Slide { home, from, to },
                    );
                    homes.swap(from, to);
                    if depth + (bound as usize) < to_beat {
                        let (new, old) =
                            (self.costs[home * cells + to], self.costs[home * cells + from]);
                        let (squares, manhattan) =
                            (parent.squares + new[0] - old[0], parent.manhattan + new[1] - old[1]);
                        children.push(Entry {
                            hash,
                            squares,
                            manhattan,
                            bound: bound as u16,
                            blank: from as u8,
                            step,
                            parent: index as u32,
                        });
                    }
                }
                *expanded += 1;
                meter.add(self.neighbours[to].len() as u64 - 1)?;
            }
            if children.len() > width {
                children.select_nth_unstable_by_key(width, Entry::score);
                children.truncate(width);
                dropped = true;
            }
            let Some((index, best)) =
                children.iter().enumerate().min_by_key(|(_, child)| child.score())
            else {
                break;
            };
            nearest = nearest.min((best.score(), depth, index));
            history
                .push(children.iter().map(|child| child.parent << 2 | child.step as u32).collect());
            if best.bound == 0 {
                return Ok(Found::Solution(trace(&history, index)));
            }
            next_boards.clear();
            for child in &children {
                let (parent, start) = (child.parent as usize, next_boards.len());
                next_boards.extend_from_slice(&boards[parent * cells..][..cells]);
                next_boards[start..].swap(layer[parent].blank.into(), child.blank.into());
            }
            std::mem::swap(&mut boards, &mut next_boards);
            std::mem::swap(&mut layer, &mut children);
        }
        Ok(if dropped {
            Found::Nearest(trace(&history[..nearest.1], nearest.2))
        } else {
            Found::Exhausted
        })
    }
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
