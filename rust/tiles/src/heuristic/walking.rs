//! Walking distance, due to Ken'ichiro Takahashi.
//!
//! Forget the columns: a state only says how many tiles of each home row are in each row, and the
//! blank may swap with any tile of the next row. The fewest moves to the goal of that puzzle bound
//! the vertical moves. The same for columns bounds the horizontal ones, and the two add up.

use std::sync::Arc;

use mossa_core::memory::Buffer;
use mossa_core::table_file::TableFile;
use mossa_core::{Cache, Error, Job, Result};
use rustc_hash::FxHashMap;

use super::{Memo, Slide, costs};
use crate::Puzzle;

/// With more lines than this, no board has few enough states.
const MOST_LINES: usize = 7;
const MOST_STATES: f64 = 5e8;
/// Up to here a table of transitions is worth its memory.
const MOST_TABLED_STATES: usize = 1 << 20;

/// The tiles in one line: a byte for each home line, which counts the tiles from there.
type Line = u64;
type State = [Line; MOST_LINES];

/// Numbers the states. Each node stands for the tiles that earlier lines have left, and says, for
/// each way to fill the next line, how many states come before it and which node follows.
#[derive(Default)]
struct Numbering {
    nodes: Vec<FxHashMap<Line, (u32, u32)>>,
    root: u32,
    states: usize,
}

impl Numbering {
    fn new(lines: usize, length: usize, tiles: Line) -> Self {
        let mut numbering = Self::default();
        let (root, states) = numbering.node(tiles, lines, length, &mut FxHashMap::default());
        Self { root, states: states as usize, ..numbering }
    }

    fn node(
        &mut self,
        left: Line,
        lines: usize,
        length: usize,
        known: &mut FxHashMap<(Line, usize), (u32, u32)>,
    ) -> (u32, u32) {
        if lines == 1 {
            return (0, 1);
        }
        if let Some(&node) = known.get(&(left, lines)) {
            return node;
        }
        let has_blank = size(left) < lines * length;
        let (mut ways, mut states) = (FxHashMap::default(), 0);
        for line in
            (length - usize::from(has_blank)..=length).flat_map(|count| choices(left, count))
        {
            let (next, below) = self.node(left - line, lines - 1, length, known);
            ways.insert(line, (states, next));
            states += below;
        }
        self.nodes.push(ways);
        *known.entry((left, lines)).or_insert((self.nodes.len() as u32 - 1, states))
    }

    /// `lines` leaves out the last, which the others determine.
    fn rank(&self, lines: &[Line]) -> usize {
        let step = |(rank, node): (u32, u32), line| {
            let (before, next) = self.nodes[node as usize][line];
            (rank + before, next)
        };
        lines.iter().fold((0, self.root), step).0 as usize
    }
}

fn size(line: Line) -> usize {
    line.to_le_bytes().iter().map(|&count| usize::from(count)).sum()
}

/// Every way to take `count` of `tiles`.
fn choices(tiles: Line, count: usize) -> Vec<Line> {
    if tiles == 0 {
        return if count == 0 { vec![0] } else { vec![] };
    }
    let with = |first: usize| {
        choices(tiles >> 8, count - first).into_iter().map(move |rest| rest << 8 | first as Line)
    };
    (0..=count.min(tiles as usize & 255)).flat_map(with).collect()
}

/// The puzzle of the rows, or of the columns.
struct Axis {
    lines: usize,
    length: usize,
    goal: State,
    numbering: Numbering,
    /// For each state, way of the blank and home line of the tile: the next state. May be empty.
    transitions: Vec<u32>,
    distances: TableFile,
}

impl Axis {
    fn new(
        lines: usize,
        length: usize,
        blank_line: usize,
        cache: Option<&Cache>,
        job: &Job,
    ) -> Result<Self> {
        // Good's estimate of the number of matrices with given row and column sums.
        let binomial = |n: usize, k: usize| {
            (0..k).fold(1.0, |product, i| product * (n - i) as f64 / (i + 1) as f64)
        };
        let estimate = || {
            binomial(length + lines - 1, length).powi(2 * lines as i32)
                / binomial(lines * (length + lines) - 1, lines * length)
                * lines as f64
        };
        if lines > MOST_LINES || length > 255 || estimate() > MOST_STATES {
            return Err(Error::TooBig(format!(
                "walking distance for {lines} lines of {length} cells is past the limit of {MOST_STATES:e} states"
            )));
        }
        job.require_memory("walking distance", 16.0 * estimate())?;
        let mut goal = State::default();
        for (line, tiles) in goal.iter_mut().enumerate().take(lines) {
            *tiles = ((length - usize::from(line == blank_line)) as Line) << (8 * line);
        }
        let numbering = Numbering::new(lines, length, goal.iter().sum());
        let description = format!("tiles-walking {lines} {length} {blank_line}");
        let distances = TableFile::new(description.clone(), Buffer::zeroed(0)?);
        let mut axis = Self { lines, length, goal, numbering, transitions: vec![], distances };
        if axis.numbering.states <= MOST_TABLED_STATES {
            (axis.distances, axis.transitions) = axis
                .search(true, job)
                .map(|(found, moves)| (TableFile::new(description, found), moves))?;
        } else {
            let search = || Ok(axis.search(false, job)?.0);
            axis.distances = Cache::fetch(
                cache,
                &format!("tiles-walking-{lines}x{length}"),
                &description,
                job,
                search,
            )?;
        }
        Ok(axis)
    }

    fn rank(&self, state: &State) -> usize {
        self.numbering.rank(&state[..self.lines - 1])
    }

    #[inline(always)]
    fn transition(&self, rank: usize, forward: bool, home_line: usize) -> usize {
        (rank * 2 + usize::from(forward)) * self.lines + home_line
    }

    /// Breadth-first search: the distances, and the transitions if they are wanted.
    fn search(&self, with_transitions: bool, job: &Job) -> Result<(Buffer<u8>, Vec<u32>)> {
        let states = self.numbering.states;
        job.begin("building walking distance", Some(states as u64));
        let mut distances = Buffer::<u8>::zeroed(states)?;
        let mut transitions = vec![0; if with_transitions { states * 2 * self.lines } else { 0 }];
        let goal = self.rank(&self.goal);
        let mut layer = vec![self.goal];
        for depth in 1usize.. {
            let mut next = vec![];
            for (index, state) in layer.iter().enumerate() {
                if index % 4096 == 0 {
                    job.check()?;
                }
                let blank = (0..self.lines)
                    .position(|line| size(state[line]) < self.length)
                    .unwrap_or_default();
                let here = if with_transitions { self.rank(state) } else { 0 };
                for from in
                    [blank.wrapping_sub(1), blank + 1].into_iter().filter(|&from| from < self.lines)
                {
                    for home in (0..self.lines).filter(|home| state[from] >> (8 * home) & 255 != 0)
                    {
                        let mut child = *state;
                        child[from] -= 1 << (8 * home);
                        child[blank] += 1 << (8 * home);
                        let rank = self.rank(&child);
                        if with_transitions {
                            transitions[self.transition(here, from < blank, home)] = rank as u32;
                        }
                        if distances[rank] == 0 && rank != goal {
                            // A capped distance is still a bound, and still changes by one at most.
                            distances[rank] = depth.min(255) as u8;
                            next.push(child);
                        }
                    }
                }
            }
            job.advance(layer.len() as u64);
            layer = next;
            if layer.is_empty() {
                break;
            }
        }
        Ok((distances, transitions))
    }
}

#[derive(Clone)]
pub struct WalkingDistance {
    axes: [Arc<Axis>; 2],
    coordinates: Vec<[u16; 2]>,
    blank_home: usize,
}

impl WalkingDistance {
    /// Not for a grid one cell wide, where it would be Manhattan distance.
    pub fn new(puzzle: &Puzzle, cache: Option<&Cache>, job: &Job) -> Result<Self> {
        let (grid, blank_home) = (puzzle.grid, puzzle.blank_home());
        let shapes = [
            (grid.height, grid.width, grid.row(blank_home)),
            (grid.width, grid.height, grid.column(blank_home)),
        ];
        let axis = |(lines, length, blank_line)| {
            Axis::new(lines, length, blank_line, cache, job).map(Arc::new)
        };
        let rows = axis(shapes[0])?;
        let columns = if shapes[1] == shapes[0] { rows.clone() } else { axis(shapes[1])? };
        Ok(Self { axes: [rows, columns], coordinates: costs::coordinates(grid), blank_home })
    }

    pub fn is_intact(&self) -> bool {
        self.axes.iter().all(|axis| axis.distances.is_intact())
    }

    fn rank(&self, axis: usize, home_at: impl Fn(usize) -> usize) -> usize {
        let mut state = State::default();
        for (cell, at) in self.coordinates.iter().enumerate() {
            let home = home_at(cell);
            state[usize::from(at[axis])] +=
                Line::from(home != self.blank_home) << (8 * self.coordinates[home][axis]);
        }
        self.axes[axis].rank(&state)
    }

    /// The rank of the rows' state, and above it that of the columns'.
    pub(crate) fn memo(&self, home_at: impl Fn(usize) -> usize) -> Memo {
        self.rank(0, &home_at) as Memo | (self.rank(1, &home_at) as Memo) << 32
    }

    #[inline(always)]
    pub(crate) fn value(&self, memo: Memo) -> u32 {
        u32::from(self.axes[0].distances[memo as u32 as usize])
            + u32::from(self.axes[1].distances[(memo >> 32) as usize])
    }

    /// `home_at` reads the board after the slide.
    #[inline(always)]
    pub(crate) fn updated(
        &self,
        memo: Memo,
        home_at: impl Fn(usize) -> usize,
        slide: Slide,
    ) -> Memo {
        let index = usize::from(self.coordinates[slide.from][0] == self.coordinates[slide.to][0]);
        let (axis, shift) = (&self.axes[index], 32 * index);
        let old = (memo >> shift) as u32;
        let transition = axis.transition(
            old as usize,
            slide.from < slide.to,
            self.coordinates[slide.home][index].into(),
        );
        let new = axis
            .transitions
            .get(transition)
            .copied()
            .unwrap_or_else(|| self.rank(index, home_at) as u32);
        memo ^ Memo::from(old ^ new) << shift
    }
}
