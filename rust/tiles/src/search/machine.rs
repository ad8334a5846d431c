//! A finite-state machine that refuses move sequences which duplicate others.

use mossa_core::memory::{Buffer, prefetch};
use mossa_core::{Cache, Job, Result};

use super::redundant::{self, REFUSED, Transitions};
use crate::{Grid, Move};

/// Nothing but a move and its reverse is redundant below this length.
const SHORTEST_DUPLICATE: usize = 6;
const MOST_CELLS: usize = 256;
const BYTES_A_SEQUENCE: u64 = 24;

/// A state's number, above a bit for each move that is still to be tried from it. So a node
/// whose children are all cut never reads the machine.
#[derive(Clone, Copy, Default)]
pub struct State(u32);

impl State {
    #[inline(always)]
    pub fn moves(self) -> u8 {
        self.0 as u8 % 16
    }

    #[inline(always)]
    pub fn forget(&mut self, step: u8) {
        self.0 &= !(1 << (step % 4));
    }
}

pub struct Machine {
    starts: Vec<State>,
    next: Buffer<[u32; 4]>,
}

impl Machine {
    /// Refuses only the move that undoes the last.
    pub fn plain(grid: Grid) -> Result<Self> {
        Self::from_transitions(grid, &no_undoing(grid))
    }

    /// Refuses the redundant sequences of up to `longest` moves.
    pub fn new(grid: Grid, longest: usize, job: &Job) -> Result<Self> {
        Self::from_transitions(grid, &redundant::transitions(grid, longest, job)?)
    }

    /// The best machine that comparing about this many sequences gives, or as many as fit.
    pub fn with_effort(
        grid: Grid,
        sequences: u64,
        cache: Option<&Cache>,
        job: &Job,
    ) -> Result<Self> {
        if sequences == 0 || grid.cells() > MOST_CELLS {
            return Self::plain(grid);
        }
        let longest = longest_within(grid, sequences.min(job.memory_allowed() / BYTES_A_SEQUENCE));
        if longest < SHORTEST_DUPLICATE {
            return Self::plain(grid);
        }
        let build = || {
            let next = redundant::transitions(grid, longest, job)?;
            let mut bytes = Buffer::zeroed(size_of_val(&next[..]))?;
            for (word, state) in bytes.as_chunks_mut().0.iter_mut().zip(next.as_flattened()) {
                *word = state.to_le_bytes();
            }
            Ok(bytes)
        };
        let (width, height) = (grid.width, grid.height);
        let label = format!("tiles-{width}x{height}-moves");
        let description = format!("tiles-machine {width} {height} {longest}");
        let file = Cache::fetch(cache, &label, &description, job, build)?;
        let states = file.as_chunks().0.as_chunks().0.iter();
        let next: Transitions = states.map(|words| words.map(u32::from_le_bytes)).collect();
        Self::from_transitions(grid, &next)
    }

    fn from_transitions(grid: Grid, transitions: &[[u32; 4]]) -> Result<Self> {
        let legal = |next: &[u32; 4]| (0..4).map(|at| u8::from(next[at] != REFUSED) << at).sum();
        let moves: Vec<u8> = transitions.iter().map(legal).collect();
        let state = |number: u32| {
            moves.get(number as usize).map_or(0, |&moves| number << 4 | u32::from(moves))
        };
        let mut next = Buffer::zeroed(transitions.len())?;
        next.iter_mut().zip(transitions).for_each(|(next, numbers)| *next = numbers.map(state));
        Ok(Self { starts: (0..grid.cells() as u32).map(state).map(State).collect(), next })
    }

    pub(super) fn start(&self, blank: usize) -> State {
        self.starts[blank]
    }

    /// The view for a kernel's loops.
    #[inline(always)]
    pub(super) fn table(&self) -> Onward<'_> {
        Onward(&self.next)
    }

    pub fn states(&self) -> usize {
        self.next.len()
    }
}

#[derive(Clone, Copy)]
pub struct Onward<'a>(&'a [[u32; 4]]);

impl Onward<'_> {
    #[inline(always)]
    pub fn after(self, state: State, step: usize) -> State {
        State(self.0[state.0 as usize >> 4][step % 4])
    }

    #[inline(always)]
    pub fn prefetch(self, state: State) {
        prefetch(self.0.as_ptr().wrapping_add(state.0 as usize >> 4));
    }
}

fn no_undoing(grid: Grid) -> Transitions {
    let after = |cell: usize, last: Option<Move>| {
        Move::ALL.map(|step| {
            let onward = grid.neighbour(cell, step).filter(|_| last != Some(step.reverse()));
            onward.map_or(REFUSED, |cell| (grid.cells() + 4 * cell + step as usize) as u32)
        })
    };
    let later = |cell| Move::ALL.map(|last| after(cell, Some(last)));
    let starts = (0..grid.cells()).map(|cell| after(cell, None));
    starts.chain((0..grid.cells()).flat_map(later)).collect()
}

/// The greatest length at which there are no more than so many sequences that undo no move.
fn longest_within(grid: Grid, sequences: u64) -> usize {
    let next = no_undoing(grid);
    let mut onward = vec![1u64; next.len()];
    let fits = |_: &usize| {
        let sum = |next: &[u32; 4]| next.iter().filter_map(|&to| onward.get(to as usize)).sum();
        onward = next.iter().map(sum).collect();
        onward[..grid.cells()].iter().sum::<u64>() <= sequences
    };
    (0..30).take_while(fits).count()
}
