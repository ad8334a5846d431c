//! Putting a node's children in the order most likely to settle it soon.

use super::brood::Child;
use super::midgame::{INFINITE, Window};
use super::worker::{Halt, Worker};
use crate::evaluation::DISC;
use crate::kernel::Kernel;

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
            ((self.empties - 14) * 8 / 16).min(10)
        } else {
            (self.depth - 6) / 3
        }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Sorts some children of `node`, which are rated by their resistance so far.
    pub fn order(
        &mut self,
        node: &mut Child<K::Bits>,
        children: &mut [Child<K::Bits>],
        aim: Aim,
    ) -> Result<(), Halt> {
        self.kernel.run(
            #[inline(always)]
            move || {
                if children.len() < 2 {
                    return Ok(());
                }
                let to_end = aim.depth == aim.empties;
                let weight = if to_end { 24 } else { 4 };
                let parent = self.parent(node.position);
                // A lead beyond doubt is worth no more than a safe one, so the move that is
                // quickest to follow up wins among those.
                let safe = -aim.target - 12 * DISC;
                let rating = |value: i32, resistance: i32| {
                    value + (safe - value).max(0) * 8 / 16 + resistance * weight / 16
                };
                for child in children.iter_mut() {
                    child.value = self.evaluate(&parent, child);
                }
                children.sort_unstable_by_key(|child| {
                    (rating(child.value, child.rating), child.square)
                });
                let mut depth = aim.look_ahead();
                if depth <= 0 {
                    return Ok(());
                }
                let lead =
                    -children.iter().map(|child| child.value).min().unwrap_or(0) - aim.target;
                if lead < -10 * DISC {
                    depth -= 2;
                }
                if !aim.first {
                    depth -= 1;
                }
                if depth <= 0 {
                    return Ok(());
                }
                let mut least = INFINITE;
                for child in children.iter_mut() {
                    let hopeless = (least + 6 * DISC).min(-aim.target + 12 * DISC);
                    let window =
                        Window { alpha: -INFINITE, beta: hopeless.clamp(2 - INFINITE, INFINITE) };
                    let value = self.glance(child, depth, window)?;
                    least = least.min(value);
                    let value = if value >= hopeless { value.max(child.value) } else { value };
                    child.rating = rating(value, child.rating);
                }
                children.sort_by_key(|child| child.rating);
                Ok(())
            },
        )
    }
}
