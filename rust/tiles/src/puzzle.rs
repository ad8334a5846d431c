//! The rules.
//!
//! Inside the crate a tile is known by its *home*, the cell that the goal gives it. Every goal is
//! then the identity, and only the blank's home tells one puzzle from another.

use fastrand::Rng;
use mossa_core::{Error, Result};
use rustc_hash::FxHashSet;

use crate::{Grid, Move, Symmetry};

pub const MAX_CELLS: usize = u16::MAX as usize;

/// The home of the tile in each cell, and where the blank is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub homes: Vec<u16>,
    pub blank: usize,
}

impl Board {
    pub fn is_solved(&self) -> bool {
        is_identity(&self.homes)
    }

    /// Moves the blank to a neighbouring cell.
    pub fn slide(&mut self, cell: usize) {
        self.homes.swap(self.blank, cell);
        self.blank = cell;
    }

    /// Plays moves that are known to be legal.
    pub fn follow(&mut self, grid: Grid, moves: &[Move]) {
        for &step in moves {
            self.slide(self.blank.wrapping_add(grid.offset(step)));
        }
    }
}

pub(crate) fn is_identity<T: Copy + Into<usize>>(homes: &[T]) -> bool {
    homes.iter().enumerate().all(|(cell, &home)| home.into() == cell)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub grid: Grid,
    goal: Vec<u16>,
    home_of_tile: Vec<u16>,
}

impl Puzzle {
    pub fn new<T: Copy + Into<i64>>(grid: Grid, goal: &[T]) -> Result<Self> {
        if !(2..=MAX_CELLS).contains(&grid.width.saturating_mul(grid.height)) {
            return Err(Error::Invalid(format!("a puzzle has 2 to {MAX_CELLS} cells")));
        }
        check_permutation(goal, grid.cells())?;
        let goal: Vec<u16> = goal.iter().map(|&tile| tile.into() as u16).collect();
        let mut home_of_tile = vec![0; goal.len()];
        for (cell, &tile) in goal.iter().enumerate() {
            home_of_tile[tile as usize] = cell as u16;
        }
        Ok(Self { grid, goal, home_of_tile })
    }

    /// The goal with the blank at `blank` and the tiles in order around it.
    pub fn ordered(grid: Grid, blank: usize) -> Result<Self> {
        let mut goal: Vec<i64> = (1..grid.cells() as i64).collect();
        goal.insert(blank, 0);
        Self::new(grid, &goal)
    }

    pub fn goal(&self) -> &[u16] {
        &self.goal
    }

    pub fn home(&self, tile: usize) -> usize {
        self.home_of_tile[tile].into()
    }

    pub fn blank_home(&self) -> usize {
        self.home(0)
    }

    pub fn solved(&self) -> Board {
        Board { homes: (0..self.grid.cells() as u16).collect(), blank: self.blank_home() }
    }

    /// The board that shows these tiles, row by row.
    pub fn board<T: Copy + Into<i64>>(&self, tiles: &[T]) -> Result<Board> {
        check_permutation(tiles, self.grid.cells())?;
        Ok(Board { homes: self.homes(tiles), blank: blank_among(tiles) })
    }

    /// Refuses a row of tiles that is no board, by its number.
    pub fn check_rows<T: Copy + Into<i64>>(&self, tiles: &[T], first_row: usize) -> Result<()> {
        let cells = self.grid.cells();
        tiles.chunks(cells).zip(first_row..).try_for_each(|(tiles, row)| {
            check_permutation(tiles, cells).map_err(|why| Error::Parse(format!("row {row}: {why}")))
        })
    }

    /// The tiles must have been checked.
    pub(crate) fn homes<T: Copy + Into<i64>>(&self, tiles: &[T]) -> Vec<u16> {
        tiles.iter().map(|&tile| self.home_of_tile[tile.into() as usize]).collect()
    }

    pub fn tiles<'a>(&'a self, homes: &'a [u16]) -> impl ExactSizeIterator<Item = u16> + 'a {
        homes.iter().map(|&home| self.goal[home as usize])
    }

    pub fn is_solvable(&self, board: &Board) -> bool {
        if self.grid.is_line() {
            return board
                .homes
                .iter()
                .filter(|&&home| home as usize != self.blank_home())
                .is_sorted();
        }
        // Each move is one swap and one step of the blank, so their parities stay equal.
        let (mut homes, mut swaps) = (board.homes.clone(), 0);
        for cell in 0..homes.len() {
            while homes[cell] as usize != cell {
                let home = homes[cell] as usize;
                homes.swap(cell, home);
                swaps += 1;
            }
        }
        swaps % 2 == self.solution_parity(board)
    }

    /// Whether the length of every solution is odd (1) or even (0).
    pub fn solution_parity(&self, board: &Board) -> u32 {
        self.grid.distance(board.blank, self.blank_home()) as u32 % 2
    }

    /// Plays letters as it is iterated, ignoring spaces and commas, and gives the tiles they slide.
    pub fn play(&self, board: &mut Board, moves: &str) -> impl Iterator<Item = Result<u16>> {
        let letters = moves.chars().filter(|&letter| !letter.is_whitespace() && letter != ',');
        letters.enumerate().map(|(index, letter)| {
            let refuse = |why| Error::Parse(format!("move {}, {letter:?}, {why}", index + 1));
            let step =
                Move::from_letter(letter).ok_or_else(|| refuse("is not one of U, D, L, R"))?;
            let cell = self
                .grid
                .neighbour(board.blank, step)
                .ok_or_else(|| refuse("takes the blank off the board"))?;
            let tile = self.goal[board.homes[cell] as usize];
            board.slide(cell);
            Ok(tile)
        })
    }

    /// A random board, or with `moves`, a scramble of that length.
    pub fn sample(&self, moves: Option<u32>, rng: &mut Rng) -> Board {
        match moves {
            Some(moves) => self.scramble(moves, rng),
            None => self.random(rng),
        }
    }

    /// Each solvable board is as likely as any other.
    pub fn random(&self, rng: &mut Rng) -> Board {
        let mut board = self.solved();
        let cells = self.grid.cells() as u32;
        let blank = rng.u32(..cells) as usize;
        board.homes.remove(board.blank);
        if !self.grid.is_line() {
            (1..cells - 1)
                .for_each(|last| board.homes.swap(last as usize, rng.u32(..=last) as usize));
        }
        board.homes.insert(blank, board.blank as u16);
        board.blank = blank;
        if !self.is_solvable(&board) {
            let first = if blank < 2 { 2 } else { 0 };
            board.homes.swap(first, first + 1);
        }
        board
    }

    /// A random walk from the goal that turns back only at a dead end.
    pub fn scramble(&self, moves: u32, rng: &mut Rng) -> Board {
        let mut board = self.solved();
        let mut previous = usize::MAX;
        for _ in 0..moves {
            let (mut onward, mut count) = ([0; 4], 0);
            for (step, is_inside) in Move::ALL.into_iter().zip(self.grid.exits(board.blank)) {
                onward[count] = board.blank.wrapping_add(self.grid.offset(step));
                count += usize::from(is_inside & (onward[count] != previous));
            }
            let choice = onward[rng.u32(..count.max(1) as u32) as usize];
            let cell = if count == 0 { previous } else { choice };
            previous = board.blank;
            board.slide(cell);
        }
        board
    }

    /// Where each cell goes in a mirror that keeps the blank's home in place, if there is one.
    /// Only such a mirror turns every solution into a solution.
    pub fn mirror(&self) -> Option<Vec<usize>> {
        let grid = self.grid;
        Symmetry::all()
            .filter(|symmetry| symmetry.is_mirror() && symmetry.grid(grid) == grid)
            .map(|symmetry| {
                (0..grid.cells()).map(|cell| symmetry.cell(grid, cell)).collect::<Vec<_>>()
            })
            .find(|image| image[self.blank_home()] == self.blank_home() && !is_identity(image))
    }
}

pub(crate) fn blank_among<T: Copy + Into<i64>>(tiles: &[T]) -> usize {
    tiles.iter().take_while(|&&tile| tile.into() != 0).count()
}

#[inline]
fn check_permutation<T: Copy + Into<i64>>(tiles: &[T], cells: usize) -> Result<()> {
    // Tiles that are out of range all set the top bit.
    let bits = || tiles.iter().fold(0u64, |bits, &tile| bits | 1 << (tile.into() as u64).min(63));
    if tiles.len() == cells && cells < 64 && bits() == (1 << cells) - 1 {
        return Ok(());
    }
    find_fault(tiles, cells)
}

fn find_fault<T: Copy + Into<i64>>(tiles: &[T], cells: usize) -> Result<()> {
    let refuse = |why: String| Err(Error::Parse(why));
    let name = |tile: usize| if tile == 0 { "the blank".into() } else { format!("tile {tile}") };
    let missing = || {
        let present: FxHashSet<i64> = tiles.iter().map(|&tile| tile.into()).collect();
        (0..cells).find(|&tile| !present.contains(&(tile as i64)))
    };
    let and_missing =
        || missing().map_or(String::new(), |tile| format!(", and {} is missing", name(tile)));
    if tiles.len() != cells {
        return refuse(format!("expected {cells} tiles, found {}{}", tiles.len(), and_missing()));
    }
    let mut seen = vec![false; cells];
    for tile in tiles.iter().map(|&tile| tile.into()) {
        match usize::try_from(tile).ok().and_then(|tile| seen.get_mut(tile)) {
            None => {
                return refuse(format!(
                    "tile {tile} is out of the range 0 to {}{}",
                    cells - 1,
                    and_missing()
                ));
            }
            Some(true) => {
                return refuse(format!("{} appears twice{}", name(tile as usize), and_missing()));
            }
            Some(seen) => *seen = true,
        }
    }
    Ok(())
}
