//! Turning the blame for a failure into a pattern that cuts off as much as it can.

use super::{Ida, Style};
use crate::bits::Bits;
use crate::board::Position;
use crate::bound::{DEAD, Penalty};
use crate::search::exhaust::Exhaust;
use crate::search::table::Key;
use crate::search::work::{Halt, Work};

/// A failure that took fewer nodes is kept as it is.
const WORTH_STUDY: u64 = 10;
/// A side search may take about as many nodes as the failure did, within these bounds.
const LEAST_EFFORT: u64 = 30;
const MOST_EFFORT: u64 = 1000;
const MOST_BOXES: usize = 12;
/// A group that wastes this much may well be dead.
const SUSPECT_WASTE: u32 = 4;

impl<const N: usize> Ida<'_, N> {
    /// Keeps a group that took `effort` nodes to fail, after making it smaller and stronger.
    pub(super) fn learn(
        &mut self,
        position: &Position<N>,
        mut penalty: Penalty<N>,
        budget: u32,
        effort: u64,
        work: &mut Work,
    ) -> Result<Penalty<N>, Halt> {
        let board = self.problem.board;
        let key = Key::region(&board.keeping(position, penalty.boxes));
        match self.studied.entry(key, 0, work.memory / 8, work) {
            Ok((index, _)) if self.studied[index].value >= penalty.waste => return Ok(penalty),
            Ok((index, _)) => self.studied[index].value = penalty.waste,
            Err(Halt::Full) => return Ok(penalty),
            Err(halt) => return Err(halt),
        }
        if effort >= WORTH_STUDY && !self.is_probing && penalty.boxes.len() <= MOST_BOXES {
            let effort = LEAST_EFFORT + effort.min(MOST_EFFORT);
            for square in penalty.boxes {
                if penalty.boxes.has(square) {
                    let smaller =
                        self.probe(position, penalty.boxes.without(square), budget, effort, work)?;
                    penalty = smaller.unwrap_or(penalty);
                }
            }
            if (SUSPECT_WASTE..DEAD).contains(&penalty.waste) {
                let mut exhaust =
                    Exhaust::new(self.problem, board.keeping(position, penalty.boxes));
                match work.capped(effort, |work| {
                    exhaust.run(Some(&mut self.patterns), work.memory / 8, work)
                }) {
                    Ok(()) => penalty.waste = DEAD,
                    Err(Halt::Stopped) => return Err(Halt::Stopped),
                    Err(_) => {}
                }
            }
        }
        self.last_conflict = penalty.boxes;
        if self.patterns.bytes() < work.memory / 4 {
            self.patterns.insert(penalty, board.keeping(position, penalty.boxes).reach);
        }
        Ok(penalty)
    }

    /// Tries to make some of a position's boxes fail by themselves, within `effort` nodes.
    fn probe(
        &mut self,
        position: &Position<N>,
        boxes: Bits<N>,
        budget: u32,
        effort: u64,
        work: &mut Work,
    ) -> Result<Option<Penalty<N>>, Halt> {
        let board = self.problem.board;
        let (style, depth, pushes, slides) =
            (self.style, self.depth, self.path.len(), self.slides.len());
        (self.style, self.is_probing) = (Style { relaxed: true, ..Style::default() }, true);
        let start = board.keeping(position, boxes - board.goals);
        let outcome = work.capped(effort, |work| self.descend(&start, None, budget, work));
        (self.style, self.is_probing, self.depth) = (style, false, depth);
        self.path.truncate(pushes);
        self.slides.truncate(slides);
        match outcome {
            Ok(failure) => Ok(Some(failure.penalty)),
            Err(Halt::Found | Halt::Paused) => Ok(None),
            Err(halt) => Err(halt),
        }
    }
}
