//! Manhattan distance, plus two for each tile that must leave its row or column.
//!
//! Tiles that are in their home line cannot pass each other without leaving it. Those that stay
//! form an increasing run, so the fewest that leave are all but the longest such run. Counting
//! conflicting pairs instead would overestimate.
//!
//! Hansson, Mayer and Yung, "Criticizing solutions to relaxed models yields powerful admissible
//! heuristics" (1992).

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Slide, TileCosts};
use crate::Puzzle;

/// Lines up to this long are looked up, three bits a cell.
const LONGEST_TABLED: usize = 5;

/// All the rows, or all the columns.
#[derive(Clone)]
struct Lines {
    count: usize,
    length: usize,
    /// From a line's first cell to the next line's, and from a cell to the next in its line.
    strides: [usize; 2],
    /// For each home: its line and one more than its place in it. The blank has no line.
    homes: Vec<[u16; 2]>,
    leavers: &'static [u8],
}

#[derive(Clone)]
pub struct LinearConflict {
    manhattan: TileCosts,
    axes: [Lines; 2],
}

/// How many of `places` are outside a longest increasing run. Zeros are skipped.
fn leavers(places: impl Iterator<Item = u16>) -> u32 {
    let (mut run_ends, mut count) = (SmallVec::<[u16; 16]>::new(), 0);
    for place in places.filter(|&place| place != 0) {
        let at = run_ends.partition_point(|&end| end < place);
        if let Some(end) = run_ends.get_mut(at) {
            *end = place;
            count += 1;
        } else {
            run_ends.push(place);
        }
    }
    count
}

/// [`leavers`] for each line of this length, or nothing if there are too many.
fn table(length: usize) -> &'static [u8] {
    static TABLES: [OnceLock<Vec<u8>>; LONGEST_TABLED + 1] = [const { OnceLock::new() }; _];
    let of_code = |code: u16| leavers((0..length).rev().map(|at| code >> (3 * at) & 7)) as u8;
    TABLES
        .get(length)
        .map_or(&[], |table| table.get_or_init(|| (0..1 << (3 * length)).map(of_code).collect()))
}

impl Lines {
    #[inline(always)]
    fn place(&self, home: usize, line: usize) -> u16 {
        let [home_line, place] = self.homes[home];
        std::hint::select_unpredictable(usize::from(home_line) == line, place, 0)
    }

    #[inline(always)]
    fn places(
        &self,
        line: usize,
        home_at: impl Fn(usize) -> usize + Clone,
    ) -> impl Iterator<Item = u16> + Clone {
        let first = line * self.strides[0];
        (0..self.length).map(move |at| self.place(home_at(first + at * self.strides[1]), line))
    }

    fn leavers(&self, places: impl Iterator<Item = u16>) -> u32 {
        if self.leavers.is_empty() { leavers(places) } else { self.leavers[code(places)].into() }
    }

    /// With no tile at `at`, and with one that belongs at `place`.
    #[inline(always)]
    fn leavers_without_and_with(
        &self,
        places: impl Iterator<Item = u16> + Clone,
        at: usize,
        place: u16,
    ) -> [u32; 2] {
        if self.leavers.is_empty() {
            return [0, place].map(|own| {
                leavers(
                    places
                        .clone()
                        .enumerate()
                        .map(|(index, other)| if index == at { own } else { other }),
                )
            });
        }
        let shift = 3 * (self.length - 1 - at);
        let without = code(places) & !(7 << shift);
        [without, without | usize::from(place) << shift].map(|code| self.leavers[code].into())
    }
}

#[inline(always)]
fn code(places: impl Iterator<Item = u16>) -> usize {
    places.fold(0, |code, place| code << 3 | usize::from(place))
}

impl LinearConflict {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (grid, manhattan) = (puzzle.grid, TileCosts::manhattan(puzzle));
        let lines = |axis: usize, count, length, strides| {
            let mut homes: Vec<[u16; 2]> =
                manhattan.coordinates.iter().map(|at| [at[axis], at[1 - axis] + 1]).collect();
            homes[puzzle.blank_home()] = [u16::MAX, 0];
            Lines { count, length, strides, homes, leavers: table(length) }
        };
        let axes = [
            lines(0, grid.height, grid.width, [grid.width, 1]),
            lines(1, grid.width, grid.height, [1, grid.width]),
        ];
        Self { manhattan, axes }
    }

    pub fn value(&self, homes: &[u16]) -> u32 {
        let leavers = |lines: &Lines| {
            (0..lines.count)
                .map(|line| lines.leavers(lines.places(line, |cell| homes[cell].into())))
                .sum::<u32>()
        };
        self.manhattan.value(homes) + 2 * self.axes.iter().map(leavers).sum::<u32>()
    }

    /// `home_at` reads the board after the slide.
    #[inline(always)]
    pub(crate) fn updated(
        &self,
        value: u32,
        home_at: impl Fn(usize) -> usize + Clone,
        slide: Slide,
    ) -> u32 {
        let value = self.manhattan.updated(value, slide);
        let (from, to) =
            (self.manhattan.coordinates[slide.from], self.manhattan.coordinates[slide.to]);
        // Only the tile's own line can change, and only if the tile enters or leaves it.
        let axis = usize::from(from[0] == to[0]);
        let (lines, line) = (&self.axes[axis], self.axes[axis].homes[slide.home][0]);
        if line != from[axis] && line != to[axis] {
            return value;
        }
        let (line, at) = (usize::from(line), usize::from(from[1 - axis]));
        let (own, others) = (lines.homes[slide.home][1], lines.places(line, home_at));
        let [without, with] = lines.leavers_without_and_with(others, at, own);
        if line == usize::from(to[axis]) {
            value + 2 * (with - without)
        } else {
            value - 2 * (with - without)
        }
    }
}
