//! A guess at how far a board is from its goal, for ranking boards against each other.
//!
//! It is no bound. Each tile pays the square of its distance from home, which makes far tiles
//! urgent, and each pair of neighbours pays for lying otherwise than in the goal, which keeps tiles
//! that belong together travelling together. A move changes one term of the first kind and six of
//! the second. The weights are fitted to the lengths that narrow beams find on random boards of
//! 7×7 and 11×11.

use crate::{Move, Puzzle};

pub const MOST_CELLS: usize = 256;

/// Something for each cell or home. Any byte is an index, so none needs checking.
pub type Row<T> = [T; MOST_CELLS];

/// The row that starts here, in a vector that ends with [`MOST_CELLS`] spare items.
#[inline(always)]
pub fn row_at<T>(items: &[T], start: usize) -> &Row<T> {
    items[start..].first_chunk().expect("rows are followed by spare items")
}

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// Only its changes are known.
    pub disorder: i32,
    pub manhattan: i32,
}

/// A move of the blank from a known cell.
#[derive(Clone, Copy)]
pub struct Way {
    pub step: Move,
    /// The blank's next cell.
    pub cell: u8,
    /// The sides on which the tile loses a neighbour, and their cells; then the same for its gains.
    /// Past the edge stands the blank's cell, since pairs with the blank cost nothing.
    neighbours: [[(Move, u8); 3]; 2],
}

pub struct Disorder {
    cells: usize,
    /// For each home and cell.
    places: Vec<Estimate>,
    /// For each home, the home of a neighbour, and the side that it is on.
    pairs: Vec<[i16; 4]>,
}

/// For a tile that is away from a home which touches this many edges, where mistakes cost more.
fn place_cost([rows, columns]: [i32; 2], edges: i32) -> i32 {
    9 * (rows * rows + columns * columns) + 6 * edges - 11
}

/// For a neighbour that belongs `ahead` cells to the side that it is on, and `across` from there.
fn pair_cost(ahead: i32, across: i32) -> i32 {
    let conflict = match (ahead, across) {
        (-1, 0) => 31,
        (..0, 0) => 20,
        _ => 0,
    };
    (7 * (1 - ahead)).max(4 * (ahead - 1)) + 2 * across.abs() + conflict - 4
}

impl Way {
    pub fn new(puzzle: &Puzzle, blank: usize, step: Move) -> Option<Self> {
        let cell = puzzle.grid.neighbour(blank, step)?;
        let aside =
            if step.is_vertical() { [Move::Left, Move::Right] } else { [Move::Up, Move::Down] };
        let around = |centre, far_side| {
            [far_side, aside[0], aside[1]]
                .map(|side| (side, puzzle.grid.neighbour(centre, side).unwrap_or(blank) as u8))
        };
        let neighbours = [around(cell, step), around(blank, step.reverse())];
        Some(Self { step, cell: cell as u8, neighbours })
    }
}

impl Disorder {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (grid, cells, blank_home) = (puzzle.grid, puzzle.grid.cells(), puzzle.blank_home());
        let points: Vec<_> =
            (0..cells).map(|at| [grid.row(at) as i32, grid.column(at) as i32]).collect();
        let mut places = vec![Estimate::default(); cells * cells + MOST_CELLS];
        let mut pairs = vec![[0; 4]; places.len()];
        for home in (0..cells).filter(|&home| home != blank_home) {
            let edges = grid.exits(home).iter().filter(|&&is_inside| !is_inside).count() as i32;
            for other in (0..cells).filter(|&other| other != home) {
                let [down, right] = [0, 1].map(|axis| points[other][axis] - points[home][axis]);
                places[home * cells + other] = Estimate {
                    disorder: place_cost([down, right], edges),
                    manhattan: down.abs() + right.abs(),
                };
                if other != blank_home {
                    let sides = [(-down, right), (-right, down), (right, down), (down, right)];
                    pairs[home * cells + other] =
                        sides.map(|(ahead, across)| pair_cost(ahead, across) as i16);
                }
            }
        }
        Self { cells, places, pairs }
    }

    pub fn start(&self, homes: &[u16]) -> Estimate {
        let manhattan = |(cell, &home): (usize, &u16)| {
            self.places[usize::from(home) * self.cells + cell].manhattan
        };
        Estimate { disorder: 0, manhattan: homes.iter().enumerate().map(manhattan).sum() }
    }

    /// `homes` is the board before the move.
    #[inline(always)]
    pub fn after(&self, before: Estimate, homes: &Row<u8>, blank: u8, way: &Way) -> Estimate {
        let start = usize::from(homes[usize::from(way.cell)]) * self.cells;
        let (places, pairs) = (row_at(&self.places, start), row_at(&self.pairs, start));
        let pair = |&(side, cell): &(Move, u8)| {
            i32::from(pairs[usize::from(homes[usize::from(cell)])][side as usize])
        };
        let total = |neighbours: &[_; 3]| neighbours.iter().map(pair).sum::<i32>();
        let (lost, gained) = (total(&way.neighbours[0]), total(&way.neighbours[1]));
        let (old, new) = (places[usize::from(way.cell)], places[usize::from(blank)]);
        Estimate {
            disorder: before.disorder + new.disorder - old.disorder + gained - lost,
            manhattan: before.manhattan + new.manhattan - old.manhattan,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Grid};

    fn from_scratch(puzzle: &Puzzle, board: &Board) -> i32 {
        let (grid, mut total) = (puzzle.grid, 0);
        let point = |cell: usize| [grid.row(cell) as i32, grid.column(cell) as i32];
        let home = |cell: usize| usize::from(board.homes[cell]);
        let between = |a: usize, b: usize| [point(b)[0] - point(a)[0], point(b)[1] - point(a)[1]];
        for cell in (0..grid.cells()).filter(|&cell| cell != board.blank) {
            if home(cell) != cell {
                let edges = 4 - grid.neighbours(home(cell)).count() as i32;
                total += place_cost(between(cell, home(cell)), edges);
            }
            for (step, other) in grid.neighbours(cell) {
                let [down, right] = between(home(cell), home(other));
                total += match step {
                    Move::Right if other != board.blank => pair_cost(right, down),
                    Move::Down if other != board.blank => pair_cost(down, right),
                    _ => 0,
                };
            }
        }
        total
    }

    #[test]
    fn each_change_matches_a_count_from_scratch() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (width, height) in [(2, 2), (5, 3), (2, 128), (16, 16)] {
            let puzzle = Puzzle::ordered(Grid { width, height }, width).unwrap();
            let disorder = Disorder::new(&puzzle);
            for board in (0..50).map(|_| puzzle.random(&mut rng)) {
                let homes = std::array::from_fn(|at| *board.homes.get(at).unwrap_or(&0) as u8);
                for way in Move::ALL.iter().filter_map(|&step| Way::new(&puzzle, board.blank, step))
                {
                    let mut child = board.clone();
                    child.slide(way.cell.into());
                    let after = disorder.after(
                        disorder.start(&board.homes),
                        &homes,
                        board.blank as u8,
                        &way,
                    );
                    assert_eq!(
                        after.disorder,
                        from_scratch(&puzzle, &child) - from_scratch(&puzzle, &board)
                    );
                    assert_eq!(after.manhattan, disorder.start(&child.homes).manhattan);
                }
            }
        }
    }
}
