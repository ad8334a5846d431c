//! Searches to the end of the game: which thresholds to ask about, of which moves.
//!
//! The root asks until its bounds meet (Plaat et al., "Best-first fixed-depth minimax algorithms",
//! 1996). A selective pass does the same with bounds that it then throws away.

use std::cmp::Reverse;

use mossa_core::Stop;

use super::midgame::{Care, Window};
use super::root::{Branch, Root, best_of, place};
use super::{Bounds, Question};
use crate::Move;
use crate::bits::Bits;
use crate::evaluation::DISC;
use crate::kernel::Kernel;

/// With fewer empty squares, an exact search is over before a thread could start.
pub const THREAD_EMPTIES: i32 = 16;

impl<K: Kernel> Root<'_, K> {
    /// Estimates the best of `branches` by a selective search, and puts it first.
    pub fn select(
        &mut self,
        branches: &mut [Branch<K::Bits>],
        care: Care,
        question: Question,
    ) -> Result<(), Stop> {
        let outcome = self.narrow(branches, care, question);
        branches.iter_mut().for_each(|branch| branch.bounds = Bounds::any(self.shape.squares));
        outcome
    }

    /// Searches until the score of the best of `branches` is known, or with `wld` its sign, and
    /// puts it first. The bounds are proofs only with full care.
    pub fn narrow(
        &mut self,
        branches: &mut [Branch<K::Bits>],
        care: Care,
        question: Question,
    ) -> Result<(), Stop> {
        let mut guess = branches[0].estimate.div_euclid(DISC);
        while let Some(Bounds { lower, upper }) = best_of(branches) {
            if lower == upper || (question.wld && (lower > 0 || upper < 0)) {
                branches.sort_by_key(|branch| Reverse(branch.bounds.lower));
                break;
            }
            let wanted = if question.wld { guess.clamp(-1, 1) } else { guess };
            guess = (wanted | 1).clamp(lower + 1, upper - 1);
            if care == Care::FULL && self.empties(branches[0].child.position) >= THREAD_EMPTIES {
                self.job.begin(format!("solving: between {lower:+} and {upper:+}"), None);
            }
            self.exceeds(branches, guess, care)?;
        }
        Ok(())
    }

    /// Whether a move scores above `threshold`. If so, it is put first.
    fn exceeds(
        &mut self,
        branches: &mut [Branch<K::Bits>],
        threshold: i32,
        care: Care,
    ) -> Result<bool, Stop> {
        for index in 0..branches.len() {
            let branch = &mut branches[index];
            if branch.bounds.settle(threshold).is_none() {
                let Bounds { lower, upper } = branch.bounds;
                // Two selective searches can disagree.
                let bound = self.bound(branch, threshold, care)?.clamp(lower, upper);
                branch.bounds.tighten(threshold, bound);
                let Bounds { lower, upper } = branch.bounds;
                branch.estimate = branch.estimate.clamp(DISC * lower, DISC * upper);
            }
            if branch.bounds.lower > threshold {
                branches[..=index].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A move whose lower bound is its score, and perfect play after it.
    pub fn perfect_line(&mut self, branch: &Branch<K::Bits>) -> Result<Vec<Move>, Stop> {
        let mut line = vec![branch.step];
        let (mut node, mut score) = (self.node(branch.child.position), -branch.bounds.lower);
        while !node.branches.is_empty() {
            if node.branches.len() > 1 {
                let hint = place::<K::Bits>(self.worker().proofs.probe(node.position).hint);
                node.branches
                    .sort_by_key(|branch| (branch.step != hint, branch.child.moves.count()));
                let reached = self.exceeds(&mut node.branches, score - 1, Care::FULL)?;
                debug_assert!(reached, "some move reaches a score that is proved");
            }
            line.push(node.branches[0].step);
            (node, score) = (self.node(node.branches[0].child.position), -score);
        }
        Ok(line)
    }

    /// An even bound on a move's score, on whichever side of `threshold` that lies.
    fn bound(&mut self, branch: &Branch<K::Bits>, threshold: i32, care: Care) -> Result<i32, Stop> {
        let (child, empties) = (branch.child, self.empties(branch.child.position));
        let spare = empties - THREAD_EMPTIES - if care == Care::FULL { 0 } else { 4 };
        // A small tree has no work for many threads.
        let threads = if spare < 0 { 1 } else { 4 << spare.min(16) };
        if care == Care::FULL {
            return Ok(-self.together(threads, care, |worker| {
                worker.prove(child.position, child.moves, empties, -threshold)
            })?);
        }
        let window = -Window::above(DISC * threshold);
        let score = -self
            .together(threads, care, |worker| worker.estimate(&mut { child }, empties, window))?;
        let even = score / (2 * DISC) * 2;
        Ok(if score > DISC * threshold { even.max(threshold + 1) } else { even.min(threshold - 1) })
    }
}
