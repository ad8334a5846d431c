//! Solves a board of any size as people do: a row or column at a time, a tile at a time.

use std::collections::VecDeque;
use std::ops::Range;

use mossa_core::{Job, Stop};

use crate::{Board, Grid, Move, Puzzle};

/// The cells round a tile, clockwise, each with the move to the next.
const RING: [([isize; 2], Move); 8] = [
    ([-1, 0], Move::Right),
    ([-1, 1], Move::Down),
    ([0, 1], Move::Down),
    ([1, 1], Move::Left),
    ([1, 0], Move::Left),
    ([1, -1], Move::Up),
    ([0, -1], Move::Up),
    ([-1, -1], Move::Right),
];
/// The index in [`RING`] of each cell of the square round a tile, which is itself never asked for.
const RING_INDEX: [[usize; 3]; 3] = [[7, 0, 1], [6, 0, 2], [5, 4, 3]];

type Point = [usize; 2];

/// The rows, then the columns, that are still to be solved. They hold the blank's home.
type Area = [Range<usize>; 2];

pub struct Placer {
    grid: Grid,
    blank_home: usize,
    board: Board,
    moves: Vec<Move>,
    area: Area,
    cell_of: Vec<usize>,
    points: Vec<Point>,
    locked: Vec<bool>,
    /// For routing the blank: the move that reached each cell.
    reached_by: Vec<Option<Move>>,
    queue: Vec<usize>,
}

impl Placer {
    /// The board must be solvable.
    pub fn new(puzzle: &Puzzle, board: &Board) -> Self {
        let (grid, cells) = (puzzle.grid, puzzle.grid.cells());
        let mut cell_of = vec![0; cells];
        board.homes.iter().enumerate().for_each(|(cell, &home)| cell_of[usize::from(home)] = cell);
        Self {
            grid,
            blank_home: puzzle.blank_home(),
            board: board.clone(),
            moves: vec![],
            area: [0..grid.height, 0..grid.width],
            cell_of,
            points: (0..cells).map(|cell| [grid.row(cell), grid.column(cell)]).collect(),
            locked: vec![false; cells],
            reached_by: vec![None; cells],
            queue: vec![],
        }
    }

    /// Gives up when the job's clock passes `seconds`, and at no other limit.
    pub fn solve(mut self, job: &Job, seconds: Option<f64>) -> Result<Vec<Move>, Stop> {
        while self.area[0].len() * self.area[1].len() > 4 && !self.grid.is_line() {
            job.check_interrupt()?;
            if seconds.is_some_and(|seconds| job.seconds() >= seconds) {
                return Err(Stop::Limit);
            }
            self.place_line(usize::from(self.area[0].len() < self.area[1].len()));
        }
        if self.grid.is_line() {
            self.approach(self.blank_home, 0);
        } else {
            let cells: Vec<usize> =
                (0..self.grid.cells()).filter(|&cell| !self.locked[cell]).collect();
            self.arrange(&cells, &cells);
        }
        Ok(self.moves)
    }

    /// Solves the first or last line along `axis`, whichever is further from the blank's home.
    fn place_line(&mut self, axis: usize) {
        let (lines, along, width) =
            (self.area[axis].clone(), self.area[1 - axis].clone(), self.grid.width);
        let home_line = self.points[self.blank_home][axis];
        let from_start = home_line - lines.start > lines.end - 1 - home_line;
        let cell = |at: usize, depth: usize| {
            let line = if from_start { lines.start + depth } else { lines.end - 1 - depth };
            if axis == 0 { line * width + at } else { at * width + line }
        };
        for home in (along.start..along.end - 2).map(|at| cell(at, 0)) {
            self.bring(home, home, &[home]);
            self.locked[home] = true;
        }
        // The last two cannot go in one at a time, so they meet in a window of six cells.
        let window: [usize; 6] =
            std::array::from_fn(|index| cell(along.end - 2 + index % 2, index / 2));
        let pair = [window[0], window[1]];
        if pair.iter().any(|&home| self.cell_of[home] != home) {
            self.bring(pair[0], window[1], &window[1..2]);
            self.locked[window[1]] = true;
            self.bring(pair[1], window[4], &window);
            let second = self.cell_of[pair[1]];
            self.locked[second] = true;
            self.approach(window[5], 3);
            self.search_blank(|cell| window.contains(&cell));
            (self.locked[window[1]], self.locked[second]) = (false, false);
            self.arrange(&window, &pair);
        }
        pair.iter().for_each(|&home| self.locked[home] = true);
        self.area[axis] =
            if from_start { lines.start + 1..lines.end } else { lines.start..lines.end - 1 };
    }

    #[inline(always)]
    fn play(&mut self, step: Move) {
        let cell = self.board.blank.wrapping_add(self.grid.offset(step));
        self.cell_of[usize::from(self.board.homes[cell])] = self.board.blank;
        self.cell_of[self.blank_home] = cell;
        self.board.slide(cell);
        if self.moves.pop_if(|last| *last == step.reverse()).is_none() {
            self.moves.push(step);
        }
    }

    /// The moves that take a thing at `from` nearer to `to`, with the free cells that they lead to.
    fn towards(&self, from: usize, to: usize) -> impl Iterator<Item = (Move, usize)> {
        let (a, b) = (self.points[from], self.points[to]);
        let useful = [b[0] < a[0], b[1] < a[1], b[1] > a[1], b[0] > a[0]];
        let steps = Move::ALL.into_iter().filter(move |&step| useful[step as usize]);
        steps
            .map(move |step| (step, from.wrapping_add(self.grid.offset(step))))
            .filter(|&(_, cell)| !self.locked[cell])
    }

    fn distance(&self, a: usize, b: usize) -> usize {
        self.points[a][0].abs_diff(self.points[b][0])
            + self.points[a][1].abs_diff(self.points[b][1])
    }

    /// Moves a tile towards `target` until it is in one of the cells that are `near_enough`.
    fn bring(&mut self, home: usize, target: usize, near_enough: &[usize]) {
        while !near_enough.contains(&self.cell_of[home]) {
            let cell = self.cell_of[home];
            // The blank ends behind the tile, so a turn is nearer than straight on.
            let straight_on = |next: usize| next + self.board.blank == 2 * cell;
            let ways = self.towards(cell, target);
            let (step, next) = ways
                .min_by_key(|&(_, next)| (straight_on(next), self.distance(next, self.board.blank)))
                .expect("locked cells never lie between a tile and its place");
            self.locked[cell] = true;
            self.approach(next, 2);
            if !self.circle(cell, next) {
                self.search_blank(|cell| cell == next);
            }
            self.locked[cell] = false;
            self.play(step.reverse());
        }
    }

    /// Takes the blank straight towards `target`, until it is `within` moves of it or is blocked.
    fn approach(&mut self, target: usize, within: usize) {
        while self.distance(self.board.blank, target) > within {
            // Of two ways, take the one whose tile is then nearer home.
            let gain = |&(_, cell): &(Move, usize)| {
                let home = self.board.homes[cell].into();
                self.distance(self.board.blank, home) < self.distance(cell, home)
            };
            let Some((step, _)) = self.towards(self.board.blank, target).max_by_key(gain) else {
                return;
            };
            self.play(step);
        }
    }

    /// Takes the blank round the tile at `centre` to `target`, if it is next to that tile and a way
    /// is free. Nearly all moves are made here, several times faster than by searching.
    fn circle(&mut self, centre: usize, target: usize) -> bool {
        let [row, column] = self.points[centre];
        let index_of = |cell: usize| {
            let at = self.points[cell];
            RING_INDEX.get((at[0] + 1).wrapping_sub(row))?.get((at[1] + 1).wrapping_sub(column))
        };
        let (Some(&from), Some(&to)) = (index_of(self.board.blank), index_of(target)) else {
            return false;
        };
        let is_free = |index: usize| {
            let [down, right] = RING[index % 8].0;
            let (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
            let Grid { width, height } = self.grid;
            row < height && column < width && !self.locked[row * width + column]
        };
        // Seven steps clockwise are one step the other way.
        let (clockwise, other) = ((1, (to + 8 - from) % 8), (7, (from + 8 - to) % 8));
        let ways = if clockwise.1 <= other.1 { [clockwise, other] } else { [other, clockwise] };
        let is_open = |&(turn, steps): &_| (1..steps).all(|step| is_free(from + turn * step));
        let Some((turn, steps)) = ways.into_iter().find(is_open) else { return false };
        for at in (0..steps).map(|step| from + turn * step) {
            self.play(if turn == 1 { RING[at % 8].1 } else { RING[(at + 7) % 8].1.reverse() });
        }
        true
    }

    /// Takes the blank to the nearest wanted cell, round the locked ones.
    fn search_blank(&mut self, wanted: impl Fn(usize) -> bool) {
        let (start, mut queue) = (self.board.blank, std::mem::take(&mut self.queue));
        queue.push(start);
        let mut at = 0;
        while !wanted(queue[at]) {
            for (step, cell) in self.grid.neighbours(queue[at]) {
                if cell != start && !self.locked[cell] && self.reached_by[cell].is_none() {
                    self.reached_by[cell] = Some(step);
                    queue.push(cell);
                }
            }
            at += 1;
        }
        self.retrace(queue[at]);
        queue.drain(..).for_each(|cell| self.reached_by[cell] = None);
        self.queue = queue;
    }

    fn retrace(&mut self, cell: usize) {
        if let Some(step) = self.reached_by[cell] {
            self.retrace(cell.wrapping_sub(self.grid.offset(step)));
            self.play(step);
        }
    }

    /// Brings the tiles of `homes` home in the fewest moves that stay within a few `cells`.
    fn arrange(&mut self, cells: &[usize], homes: &[usize]) {
        // The cell of each tile, and last of the blank.
        let start: Vec<usize> =
            homes.iter().map(|&home| self.cell_of[home]).chain([self.board.blank]).collect();
        let (mut seen, mut queue) = (vec![start.clone()], VecDeque::from([(start, vec![])]));
        while let Some((state, moves)) = queue.pop_front() {
            if state.starts_with(homes) {
                return moves.into_iter().for_each(|step| self.play(step));
            }
            let blank = state[homes.len()];
            for (step, cell) in self.grid.neighbours(blank).filter(|(_, cell)| cells.contains(cell))
            {
                let next: Vec<usize> = state
                    .iter()
                    .map(|&at| {
                        if at == cell {
                            blank
                        } else if at == blank {
                            cell
                        } else {
                            at
                        }
                    })
                    .collect();
                if !seen.contains(&next) {
                    seen.push(next.clone());
                    queue.push_back((next, [&moves[..], &[step]].concat()));
                }
            }
        }
    }
}
