//! Solves a board of any size as people do: a row or column at a time, a tile at a time.

use std::collections::VecDeque;
use std::ops::Range;

use mossa_core::{Job, Stop};

use crate::{Board, Grid, Move, Puzzle};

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

    pub fn solve(mut self, job: &Job) -> Result<Vec<Move>, Stop> {
        while self.area[0].len() * self.area[1].len() > 4 && !self.grid.is_line() {
            job.check_interrupt()?;
            self.place_line(usize::from(self.area[0].len() < self.area[1].len()));
        }
        if self.grid.is_line() {
            self.route_blank(self.blank_home);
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
            self.search_blank(|cell| window.contains(&cell));
            (self.locked[window[1]], self.locked[second]) = (false, false);
            self.arrange(&window, &pair);
        }
        pair.iter().for_each(|&home| self.locked[home] = true);
        self.area[axis] =
            if from_start { lines.start + 1..lines.end } else { lines.start..lines.end - 1 };
    }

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
            self.route_blank(next);
            self.locked[cell] = false;
            self.play(step.reverse());
        }
    }

    fn route_blank(&mut self, target: usize) {
        while self.board.blank != target {
            // Of two ways, take the one whose tile is then nearer home.
            let gain = |&(_, cell): &(Move, usize)| {
                let home = self.board.homes[cell].into();
                self.distance(self.board.blank, home) < self.distance(cell, home)
            };
            let far = self.distance(self.board.blank, target) > 2;
            match self.towards(self.board.blank, target).max_by_key(gain).filter(|_| far) {
                Some((step, _)) => self.play(step),
                None => self.search_blank(|cell| cell == target),
            }
        }
    }

    /// Takes the blank to the nearest wanted cell, round the locked ones.
    fn search_blank(&mut self, wanted: impl Fn(usize) -> bool) {
        let (start, mut queue) = (self.board.blank, std::mem::take(&mut self.queue));
        queue.push(start);
        let mut at = 0;
        while !wanted(queue[at]) {
            let [row, column] = self.points[queue[at]];
            let inside =
                [row > 0, column > 0, column + 1 < self.grid.width, row + 1 < self.grid.height];
            for step in Move::ALL.into_iter().filter(|&step| inside[step as usize]) {
                let cell = queue[at].wrapping_add(self.grid.offset(step));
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
