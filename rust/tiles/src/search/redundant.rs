//! Finds the move sequences that duplicate others, and the smallest machine that refuses them.
//!
//! From each cell, a sequence is redundant if a shorter one, or one as long and earlier in move
//! order, has the same effect on the tiles. The first of the shortest solutions contains no redundant
//! sequence, so it survives. Sequences are compared on the real grid from each cell in turn, so one
//! that would cross an edge never stands in for one that does not.
//!
//! Taylor and Korf, "Pruning duplicate nodes in depth-first search" (1993).

use std::collections::VecDeque;
use std::sync::OnceLock;

use mossa_core::{Job, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Board, Grid, Move};

/// For each state, the state after each move. A search with the blank in cell `c` starts in state `c`.
pub type Transitions = Vec<[u32; 4]>;
/// Stands for a state after a move that is redundant, or leaves the grid.
pub const REFUSED: u32 = u32::MAX;

/// Moves, two bits each, the first highest, under a leading one. So shorter sequences are smaller.
type Sequence = u64;

fn length(sequence: Sequence) -> u32 {
    sequence.ilog2() / 2
}

fn moves(sequence: Sequence) -> impl Iterator<Item = Move> {
    (0..length(sequence)).rev().map(move |at| Move::from_bits(sequence >> (2 * at)))
}

/// Refuses the redundant sequences of up to `longest` moves.
pub fn transitions(grid: Grid, longest: usize, job: &Job) -> Result<Transitions> {
    job.begin("finding duplicate move sequences", Some(grid.cells() as u64));
    let found: Vec<OnceLock<FxHashSet<Sequence>>> =
        (0..grid.cells()).map(|_| OnceLock::new()).collect();
    job.try_for_each(found.iter().enumerate(), |(cell, found)| {
        let _ = found.set(redundant_from(grid, cell, longest, job)?);
        job.advance(1);
        Result::<()>::Ok(())
    })?;
    let found: Vec<_> = found.into_iter().filter_map(OnceLock::into_inner).collect();

    // A tree of the sequences that are not redundant merely because their tails are.
    const UNSET: u32 = REFUSED - 1;
    let mut next = vec![[UNSET; 4]; grid.cells()];
    for (cell, sequences) in found.iter().enumerate() {
        job.check()?;
        for &sequence in sequences {
            let (bits, first) =
                (2 * length(sequence) - 2, moves(sequence).next().unwrap_or(Move::Up));
            if found[cell.wrapping_add(grid.offset(first))]
                .contains(&(sequence % (1 << bits) + (1 << bits)))
            {
                continue;
            }
            let mut state = cell;
            for step in moves(sequence >> 2) {
                if next[state][step as usize] == UNSET {
                    next[state][step as usize] = next.len() as u32;
                    next.push([UNSET; 4]);
                }
                state = next[state][step as usize] as usize;
            }
            next[state][sequence as usize % 4] = REFUSED;
        }
    }
    // Aho and Corasick: where the tree ends, go on as from the longest tail that it holds.
    let from_nothing =
        |cell| Move::ALL.map(|step| grid.neighbour(cell, step).map_or(REFUSED, |cell| cell as u32));
    let mut queue: VecDeque<(usize, Option<usize>)> =
        (0..grid.cells()).map(|cell| (cell, None)).collect();
    while let Some((state, tail)) = queue.pop_front() {
        let from_tail = tail.map_or_else(|| from_nothing(state), |tail| next[tail]);
        for (target, from_tail) in next[state].iter_mut().zip(from_tail) {
            match *target {
                UNSET => *target = from_tail,
                REFUSED => {}
                child => queue.push_back((child as usize, Some(from_tail as usize))),
            }
        }
    }
    minimal(&next, grid.cells(), job)
}

/// Merges the states that accept the same sequences, and numbers them in the order in which a
/// breadth-first walk meets them, so that those used most lie together.
fn minimal(old: &[[u32; 4]], starts: usize, job: &Job) -> Result<Transitions> {
    let class_of =
        |classes: &[u32], state: u32| classes.get(state as usize).copied().unwrap_or(REFUSED);
    let (mut classes, mut count) =
        ((0..old.len()).map(|state| state.min(starts) as u32).collect::<Vec<_>>(), 0);
    loop {
        job.check()?;
        let mut names = FxHashMap::default();
        let name = |(next, &class): (&[u32; 4], &u32)| {
            let fresh = names.len() as u32;
            *names.entry((class, next.map(|state| class_of(&classes, state)))).or_insert(fresh)
        };
        classes = old.iter().zip(&classes).map(name).collect();
        if std::mem::replace(&mut count, names.len()) == names.len() {
            break;
        }
    }
    let (mut numbers, mut members, mut next) =
        (vec![REFUSED; count], (0..starts).collect::<Vec<_>>(), vec![]);
    (0..starts).for_each(|state| numbers[classes[state] as usize] = state as u32);
    while let Some(&member) = members.get(next.len()) {
        next.push(old[member].map(|state| {
            let Some(number) = numbers.get_mut(class_of(&classes, state) as usize) else {
                return REFUSED;
            };
            if *number == REFUSED {
                *number = members.len() as u32;
                members.push(state as usize);
            }
            *number
        }));
    }
    Ok(next)
}

/// A board that goes from one sequence to another by way of the beginning that they share.
struct Replay {
    grid: Grid,
    board: Board,
    sequence: Sequence,
}

impl Replay {
    fn new(grid: Grid, blank: usize) -> Self {
        Self {
            grid,
            board: Board { homes: (0..grid.cells() as u16).collect(), blank },
            sequence: 1,
        }
    }

    fn go_to(&mut self, sequence: Sequence) -> &Board {
        let ahead = |of: Sequence| {
            length(sequence).checked_sub(length(of)).filter(|more| sequence >> (2 * more) == of)
        };
        while ahead(self.sequence).is_none() {
            self.board.follow(self.grid, &[Move::from_bits(self.sequence).reverse()]);
            self.sequence >>= 2;
        }
        for at in (0..ahead(self.sequence).unwrap_or_default()).rev() {
            self.board.follow(self.grid, &[Move::from_bits(sequence >> (2 * at))]);
        }
        self.sequence = sequence;
        &self.board
    }
}

/// The sequences from `start` that are redundant although no beginning of them is.
fn redundant_from(
    grid: Grid,
    start: usize,
    longest: usize,
    job: &Job,
) -> Result<FxHashSet<Sequence>> {
    let cells = grid.cells();
    let [mut here, mut there, mut again] = [start; 3].map(|start| Replay::new(grid, start));
    let mut rng = fastrand::Rng::with_seed(0);
    let keys: Vec<u64> = (0..cells * cells).map(|_| rng.u64(..)).collect();
    let mut first_with_hash = FxHashMap::from_iter([(0, 1)]);
    let (mut redundant, mut layer) = (FxHashSet::default(), vec![(1, 0u64)]);
    for _ in 0..longest {
        let mut next = Vec::with_capacity(3 * layer.len());
        first_with_hash.reserve(2 * layer.len());
        for (index, &(sequence, hash)) in layer.iter().enumerate() {
            if index % 4096 == 0 {
                job.check()?;
            }
            let &Board { ref homes, blank } = here.go_to(sequence);
            for (step, cell) in grid.neighbours(blank) {
                let (child, tile) = (sequence << 2 | step as u64, usize::from(homes[cell]));
                if sequence > 1 && Move::from_bits(sequence) == step.reverse() {
                    // One of length two is enough: the longer ones have it as their tail.
                    if length(child) == 2 {
                        redundant.insert(child);
                    }
                    continue;
                }
                let hash = hash ^ keys[tile * cells + cell] ^ keys[tile * cells + blank];
                let first = *first_with_hash.entry(hash).or_insert(child);
                // Equal hashes only suggest; the boards decide.
                if first != child && there.go_to(first) == again.go_to(child) {
                    redundant.insert(child);
                } else {
                    next.push((child, hash));
                }
            }
        }
        layer = next;
    }
    Ok(redundant)
}
