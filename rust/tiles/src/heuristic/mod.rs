//! Estimates of the moves left, and their sums and maxima.
//!
//! Whether a sum is admissible is decided where it is composed. Here a plan is only evaluated.

mod costs;
mod linear_conflict;
mod tally;
mod walking;

use std::sync::Arc;

pub use costs::{Metric, TileCosts};
pub use linear_conflict::LinearConflict;
use mossa_core::{Error, Job, Result};
pub use walking::WalkingDistance;

use crate::Puzzle;
use crate::pdb::Lookup;

/// One move, as a heuristic sees it.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub home: usize,
    pub from: usize,
    pub to: usize,
}

/// Gives an estimate for each of the boards whose homes it gets, one board after another.
pub type Function = dyn Fn(&[u16]) -> Result<Vec<u32>> + Send + Sync;

#[derive(Clone)]
pub enum Term {
    Costs(TileCosts),
    Conflict(LinearConflict),
    Walking(WalkingDistance),
    Table(Lookup),
    Custom { function: Arc<Function>, batch: usize },
}

/// What a search keeps of a term for each node, so as to update it after a move.
pub(crate) type Memo = u64;

impl Term {
    /// A custom term gives 0 here, and is filled in for many boards at once.
    pub(crate) fn memo(&self, homes: &[u16]) -> Memo {
        match self {
            Self::Costs(costs) => costs.value(homes).into(),
            Self::Conflict(conflict) => conflict.value(homes).into(),
            Self::Walking(walking) => walking.memo(|cell| homes[cell].into()),
            Self::Table(lookup) => lookup.value(homes).into(),
            Self::Custom { .. } => 0,
        }
    }

    /// `homes` is the board after the slide.
    #[inline]
    pub(crate) fn updated(&self, memo: Memo, homes: &[u16], slide: Slide) -> Memo {
        let home_at = |cell: usize| usize::from(homes[cell]);
        match self {
            Self::Costs(costs) => costs.updated(memo as u32, slide).into(),
            Self::Conflict(conflict) => conflict.updated(memo as u32, home_at, slide).into(),
            Self::Walking(walking) => walking.updated(memo, home_at, slide),
            Self::Table(lookup) => lookup.updated(memo as u32, homes, slide.home).into(),
            Self::Custom { .. } => 0,
        }
    }

    #[inline]
    fn value(&self, memo: Memo) -> u32 {
        match self {
            Self::Walking(walking) => walking.value(memo),
            Self::Table(lookup) => (memo as u32).saturating_sub(lookup.penalty),
            _ => memo as u32,
        }
    }
}

/// Combines values that come before it: the terms' first, then those of earlier combinations.
#[derive(Clone, Debug)]
pub struct Combination {
    /// A sum, or else a maximum.
    pub adds: bool,
    pub inputs: Vec<usize>,
}

/// A heuristic as straight-line code. Its value is the last one computed.
pub struct Plan {
    pub puzzle: Puzzle,
    pub(crate) terms: Vec<Term>,
    combinations: Vec<Combination>,
}

impl Plan {
    pub fn new(puzzle: Puzzle, terms: Vec<Term>, combinations: Vec<Combination>) -> Result<Self> {
        let in_order = combinations
            .iter()
            .zip(terms.len()..)
            .all(|(combination, index)| combination.inputs.iter().all(|&input| input < index));
        if terms.is_empty() || !in_order {
            return Err(Error::Invalid("a plan needs a term, and values before their uses".into()));
        }
        Ok(Self { puzzle, terms, combinations })
    }

    /// False once another program has written into the file of one of its tables.
    pub fn is_intact(&self) -> bool {
        self.terms.iter().all(|term| match term {
            Term::Table(lookup) => lookup.table.file().is_intact(),
            Term::Walking(walking) => walking.is_intact(),
            _ => true,
        })
    }

    pub(crate) fn only_term(&self) -> Option<&Term> {
        self.terms.last().filter(|_| self.combinations.is_empty())
    }

    /// How many boards the plan likes to be given at once, if it calls a function.
    pub(crate) fn custom_batch(&self) -> Option<usize> {
        self.terms
            .iter()
            .filter_map(
                |term| if let Term::Custom { batch, .. } = term { Some(*batch) } else { None },
            )
            .max()
    }

    /// Fills in the custom terms of `memos`, which holds the memos of one board after another.
    pub(crate) fn call_functions(&self, boards: &[u16], memos: &mut [Memo]) -> Result<()> {
        for (index, term) in self.terms.iter().enumerate() {
            if let Term::Custom { function, .. } = term
                && !boards.is_empty()
            {
                for (memos, value) in memos.chunks_mut(self.terms.len()).zip(function(boards)?) {
                    memos[index] = value.into();
                }
            }
        }
        Ok(())
    }

    /// `values` is working space.
    #[inline]
    pub(crate) fn combine(&self, memos: &[Memo], values: &mut Vec<u32>) -> u32 {
        values.clear();
        values.extend(self.terms.iter().zip(memos).map(|(term, &memo)| term.value(memo)));
        for Combination { adds, inputs } in &self.combinations {
            let inputs = inputs.iter().map(|&input| values[input]);
            values.push(if *adds {
                inputs.fold(0, u32::saturating_add)
            } else {
                inputs.fold(0, u32::max)
            });
        }
        values[values.len() - 1]
    }

    pub(crate) fn memos(&self, boards: &[u16]) -> Result<Vec<Memo>> {
        let each = boards.chunks(self.puzzle.grid.cells());
        let mut memos = vec![0; each.len() * self.terms.len()];
        for (index, term) in self.terms.iter().enumerate() {
            let slots = memos.iter_mut().skip(index).step_by(self.terms.len());
            if let Term::Table(lookup) = term {
                let values =
                    lookup.table.values_of(each.clone().map(|homes| lookup.placement(homes)));
                slots.zip(values).for_each(|(memo, value)| *memo = value.into());
            } else {
                slots.zip(each.clone()).for_each(|(memo, homes)| *memo = term.memo(homes));
            }
        }
        self.call_functions(boards, &mut memos)?;
        Ok(memos)
    }

    pub fn value(&self, homes: &[u16]) -> Result<u32> {
        Ok(self.combine(&self.memos(homes)?, &mut vec![]))
    }

    /// The value of each row of tiles. A row that is no board is refused by its number.
    pub fn evaluate<T: Copy + Into<i64> + Sync>(
        &self,
        tiles: &[T],
        values: &mut [i32],
        job: &Job,
    ) -> Result<()> {
        let cells = self.puzzle.grid.cells();
        let tally = match self.only_term() {
            Some(Term::Costs(costs)) if values.len() > cells => {
                tally::Tally::new(&self.puzzle, costs)
            }
            _ => None,
        };
        let rows_per_task = match self.custom_batch() {
            Some(batch) => batch,
            None if tally.is_some() => 1 << 15,
            None => (1usize << 13).div_ceil(cells),
        };
        let tasks =
            tiles.chunks(rows_per_task * cells).zip(values.chunks_mut(rows_per_task)).enumerate();
        job.try_for_each(tasks, |(task, (tiles, values))| {
            if tally.as_ref().is_some_and(|tally| tally.evaluate(tiles, values)) {
                return Ok(());
            }
            self.puzzle.check_rows(tiles, task * rows_per_task)?;
            let memos = self.memos(&self.puzzle.homes(tiles))?;
            let mut working = vec![];
            for (value, memos) in values.iter_mut().zip(memos.chunks(self.terms.len())) {
                *value = self.combine(memos, &mut working).min(i32::MAX as u32) as i32;
            }
            Ok(())
        })
    }

    /// The plan as a maximum of sums of terms, unless that takes more than `most` sums.
    pub(crate) fn sums(&self, most: usize) -> Option<Vec<Vec<usize>>> {
        let mut forms: Vec<Vec<Vec<usize>>> =
            (0..self.terms.len()).map(|term| vec![vec![term]]).collect();
        for Combination { adds, inputs } in &self.combinations {
            let mut sums = if *adds { vec![vec![]] } else { vec![] };
            for input in inputs.iter().map(|&input| &forms[input]) {
                if *adds {
                    sums = sums
                        .iter()
                        .flat_map(|sum| input.iter().map(move |more| [&sum[..], more].concat()))
                        .collect();
                } else {
                    sums.extend_from_slice(input);
                }
                if sums.len() > most {
                    return None;
                }
            }
            forms.push(sums);
        }
        forms.pop()
    }
}
