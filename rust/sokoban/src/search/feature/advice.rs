//! Asking a guide's advisors, and holding what they propose to the deadlock tests.

use super::guides::{Advisor, Child};
use super::trail::Trail;
use crate::board::Position;
use crate::deadlock::prover::Prover;
use crate::haul::course::Course;
use crate::search::table::Key;
use crate::search::work::{Halt, Work};

/// The moves that an advisor may propose in vain.
const TRIES: usize = 4;

/// The advice on one position.
pub struct Advice<'a, const N: usize> {
    pub course: &'a Course<'a, N>,
    pub trail: &'a Trail<N>,
    pub position: &'a Position<N>,
    pub children: &'a [Child],
    /// The advised children that are new and may be alive.
    pub taken: Vec<usize>,
}

impl<const N: usize> Advice<'_, N> {
    /// Says whether the advisor had a move.
    pub fn consult(
        &mut self,
        advisor: Advisor,
        prover: &mut Prover<N>,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        let (Advisor::Best(liking) | Advisor::Explorer(liking)) = advisor;
        let explores = matches!(advisor, Advisor::Explorer(_));
        let mut last = None;
        for _ in 0..TRIES {
            let children =
                self.children.iter().enumerate().filter(|(_, child)| child.opens || !explores);
            let liked = children.filter_map(|(at, child)| Some((liking(child)?, child.luck, at)));
            last = liked.filter(|&choice| Some(choice) > last).min();
            let Some((_, _, at)) = last else { break };
            if self.taken.contains(&at) {
                return Ok(true);
            }
            let haul = self.children[at].haul;
            let Some(next) = self.course.play(&self.position.boxes, &haul, work)? else { continue };
            let gained = next.reach - self.position.reach - self.position.boxes;
            if explores
                && self
                    .course
                    .all_movers(&Position { reach: gained, ..next })
                    .without(haul.to)
                    .is_empty()
            {
                continue;
            }
            if self.trail.find(&Key::region(&next)).is_some() {
                return Ok(true);
            }
            if !prover.is_dead(&next, haul.to, work)? {
                self.taken.push(at);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
