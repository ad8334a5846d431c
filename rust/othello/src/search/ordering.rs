//! Putting a node's children in the order most likely to settle it soon.

use super::brood::Child;
use super::midgame::{INFINITE, Window};
use super::worker::{Halt, Worker};
use crate::evaluation::DISC;
use crate::kernel::Kernel;
use crate::position::Position;

/// Nearer the end than this, the evaluation costs more than its better order saves.
const EVALUATED_EMPTIES: i32 = 12;
/// A lead over the target that is beyond doubt, and a deficit that is beyond hope.
const SAFE: i32 = 6 * DISC;
const LOST: i32 = 10 * DISC;

/// The search that a node's children are ordered for.
#[derive(Clone, Copy)]
pub struct Aim {
    pub empties: i32,
    pub depth: i32,
    /// The score that a move must beat, in units of [`DISC`].
    pub target: i32,
    /// Whether no move has been tried yet.
    pub first: bool,
}

impl Aim {
    /// How many moves deep to look from each child. The larger the tree, the more a wrong first
    /// move costs.
    fn look_ahead(self) -> i32 {
        if self.depth == self.empties {
            ((self.empties - 14) / 2).min(10)
        } else {
            (self.depth - 6) / 3
        }
    }
}

/// What a child's `value`, for its own side, adds to its rating. A lead beyond doubt is worth little
/// more than a safe one, so among those the move that is quickest to follow up wins.
#[inline(always)]
fn promise(value: i32, target: i32) -> i32 {
    value + (-target - SAFE - value).max(0) / 2
}

impl<K: Kernel> Worker<'_, K> {
    /// Rates some children of `position`, which are rated by their resistance so far.
    pub fn rate(
        &mut self,
        position: Position<K::Bits>,
        children: &mut [Child<K::Bits>],
        aim: Aim,
    ) -> Result<(), Halt> {
        let to_end = aim.depth == aim.empties;
        if children.len() < 2 || (to_end && aim.empties < EVALUATED_EMPTIES) {
            return Ok(());
        }
        self.kernel.run(
            #[inline(always)]
            move || {
                // In 16ths. Few replies matter more when all of them must be searched to the end.
                let weight = if to_end { 24 } else { 8 };
                let (parent, mut least) = (self.parent(position), INFINITE);
                for child in children.iter_mut() {
                    child.value = self.evaluate(&parent, child);
                    child.rating = child.rating * weight / 16 + promise(child.value, aim.target);
                    least = least.min(child.value);
                }
                let mut depth = aim.look_ahead() - i32::from(!aim.first);
                if -least < aim.target - LOST {
                    depth -= 2;
                }
                if depth > 0 { self.look_ahead(children, depth, aim.target) } else { Ok(()) }
            },
        )
    }

    /// Rates the children by searches in place of their evaluations.
    fn look_ahead(
        &mut self,
        children: &mut [Child<K::Bits>],
        depth: i32,
        target: i32,
    ) -> Result<(), Halt> {
        children.sort_by_key(|child| child.rating);
        // A move that is far behind the best, or the target, needs no closer rating.
        let mut hopeless = (LOST - target).min(INFINITE);
        for child in children {
            let value = self.glance(child, depth, Window { alpha: -INFINITE, beta: hopeless })?;
            let value = if value >= hopeless { value.max(child.value) } else { value };
            child.rating += promise(value, target) - promise(child.value, target);
            hopeless = hopeless.min(value + SAFE);
        }
        Ok(())
    }

    /// Brings the child with the least rating to the front. If `shared`, those that another thread
    /// is inside come after all others.
    #[inline(always)]
    pub fn pick(&self, children: &mut [Child<K::Bits>], shared: bool) {
        let crew = self.crew.filter(|_| shared);
        let mut least = i64::MAX;
        for (index, child) in (0..).zip(&*children) {
            let busy = crew.is_some_and(|crew| crew.is_busy(child.position.hash()));
            least = least.min((i64::from(busy) << 40) + (i64::from(child.rating) << 8) + index);
        }
        children.swap(0, least as usize % 256);
    }
}
