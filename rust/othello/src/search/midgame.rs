//! The search that estimates: principal-variation search of the evaluation, with Multi-ProbCut.
//!
//! Given as much depth as there are empty squares, it is the selective endgame search: it leaves
//! the last few squares to the exact one.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Neg;

use super::Bounds;
use super::brood::Child;
use super::crew::Task;
use super::guesses::Guess;
use super::ordering::Aim;
use super::worker::{Halt, Worker};
use crate::bits::Bits;
use crate::evaluation::DISC;
use crate::evaluation::spread::probe_depth;
use crate::kernel::Kernel;

/// Beyond any score.
pub const INFINITE: i32 = 258 * DISC;
/// The least depth of a node that threads share.
const CREW_DEPTH: i32 = 6;
/// The boldest endgame search is exact from so few empty squares, and more careful ones sooner.
const EXACT_EMPTIES: i32 = 9;

/// How sure a probe must be before it stands in for a deeper search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Care(pub u8);

impl Care {
    pub const BOLD: Self = Self(0);
    /// No move is left out.
    pub const FULL: Self = Self(4);

    /// The margin of a cut, in 16ths of a standard deviation.
    #[inline(always)]
    fn margin(self) -> Option<i32> {
        [14, 21, 30, 42].get(usize::from(self.0)).copied()
    }

    /// The share of a normal distribution that lies within the margin, on both sides.
    pub fn confidence(self) -> f64 {
        [0.62, 0.81, 0.94, 0.99].get(usize::from(self.0)).copied().unwrap_or(1.0)
    }
}

/// The scores of interest lie strictly between these. A result outside is only a bound.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

impl Window {
    /// Asks only whether the score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// What a search would return, if `known` tells.
    #[inline(always)]
    pub fn settle(self, known: Guess, depth: i32, care: Care) -> Option<i32> {
        let Bounds { lower, upper } = known.bounds;
        if !known.covers(depth, care) {
            None
        } else if lower >= self.beta || lower == upper {
            Some(lower)
        } else {
            (upper <= self.alpha).then_some(upper)
        }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// The score of `node` as `depth` more discs show it. If that fills the board, the window must
    /// be a null one at an odd number of discs.
    pub fn estimate(
        &mut self,
        node: &mut Child<K::Bits>,
        depth: i32,
        window: Window,
    ) -> Result<i32, Halt> {
        self.kernel.run(
            #[inline(always)]
            move || {
                let empties = node.position.empty(self.shape.all).count();
                if depth == empties && empties <= EXACT_EMPTIES + i32::from(self.care.0) {
                    let threshold = window.beta.div_euclid(DISC);
                    return Ok(DISC * self.prove(node.position, node.moves, empties, threshold)?);
                }
                if depth == 0 {
                    return Ok(self.value(node));
                }
                if !node.moves.any() {
                    return self.estimate_pass(node, depth, window);
                }
                self.meter()?;
                if let Some(bound) = self.cut_at_sight(node, empties, depth, window) {
                    return Ok(bound);
                }
                if depth == 1 {
                    return Ok(self.best_at_sight(node, window.beta));
                }
                let hash = node.position.hash();
                let mut known = self.guesses.probe(hash);
                if let Some(bound) = window.settle(known, depth, self.care) {
                    return Ok(bound);
                }
                if depth >= 3 {
                    if let Some(bound) = self.cut_by_probe(node, empties, depth, window)? {
                        return Ok(bound);
                    }
                    known = self.guesses.probe(hash);
                }
                let (position, care) = (node.position, self.care);
                self.inside(
                    depth >= CREW_DEPTH,
                    position,
                    Task::Estimate { depth, care, window },
                    #[inline(always)]
                    |worker| {
                        let (best, hint) =
                            worker.try_window(node, empties, depth, window, known.hint)?;
                        let lower = if best > window.alpha { best } else { -INFINITE };
                        let upper = if best < window.beta { best } else { INFINITE };
                        let bounds = Bounds { lower, upper };
                        worker.guesses.store(hash, Guess { bounds, depth, care, hint });
                        Ok(best)
                    },
                )
            },
        )
    }

    #[cold]
    fn estimate_pass(
        &mut self,
        node: &Child<K::Bits>,
        depth: i32,
        window: Window,
    ) -> Result<i32, Halt> {
        match self.after_pass(node.position) {
            Continue(mut passed) => Ok(-self.estimate(&mut passed, depth, -window)?),
            Break(score) => Ok(DISC * score),
        }
    }

    /// The margins by which the evaluation and a probe must clear a window, if either may cut.
    #[inline(always)]
    fn margins(&self, empties: i32, depth: i32, window: Window) -> Option<(i32, i32)> {
        let margin = self.care.margin().filter(|_| window.is_null())?;
        let deviations = self.weights?.deviations(empties, depth);
        let scaled = |deviation: i16| margin * i32::from(deviation) / 16;
        Some((scaled(deviations.at_sight), scaled(deviations.probed)))
    }

    /// A bound, if the evaluation alone is far enough from the window.
    #[inline(always)]
    fn cut_at_sight(
        &self,
        node: &mut Child<K::Bits>,
        empties: i32,
        depth: i32,
        window: Window,
    ) -> Option<i32> {
        let (at_sight, _) = self.margins(empties, depth, window)?;
        // Where a probe could decide instead, the evaluation must be up to twice as sure.
        let margin = at_sight * (8 + (depth - 2).clamp(0, 8)) / 8;
        let value = self.value(node);
        if value - margin >= window.beta {
            Some(value - margin)
        } else {
            (value + margin <= window.alpha).then_some(value + margin)
        }
    }

    /// A bound, if a shallow search is far enough from the window.
    #[inline(always)]
    fn cut_by_probe(
        &mut self,
        node: &mut Child<K::Bits>,
        empties: i32,
        depth: i32,
        window: Window,
    ) -> Result<Option<i32>, Halt> {
        let Some((_, margin)) = self.margins(empties, depth, window) else { return Ok(None) };
        // A probe is only worth its cost on the side that the evaluation leans to.
        let lean = self.value(node) - window.alpha;
        let alpha = window.alpha + lean.signum() * margin;
        if lean == 0 || alpha.abs() >= DISC * self.shape.squares {
            return Ok(None);
        }
        let above = self.glance(node, probe_depth(depth), Window::above(alpha))? > alpha;
        Ok((above == (lean > 0)).then_some(if above { window.beta } else { window.alpha }))
    }

    /// [`Self::estimate`] with the least care, so that searches of any care share the results.
    #[inline(always)]
    pub fn glance(
        &mut self,
        node: &mut Child<K::Bits>,
        depth: i32,
        window: Window,
    ) -> Result<i32, Halt> {
        let care = std::mem::replace(&mut self.care, Care::BOLD);
        let outcome = self.estimate(node, depth, window);
        self.care = care;
        outcome
    }

    /// A search of depth 1, which evaluates children only until one reaches `beta`.
    #[inline(always)]
    fn best_at_sight(&mut self, node: &Child<K::Bits>, beta: i32) -> i32 {
        let (parent, mut moves, mut best) = (self.parent(node.position), node.moves, -INFINITE);
        self.expanded += 1;
        while moves.any() && best < beta {
            for _ in 0..self.breed(0, node.position, &mut moves) {
                let child = self.broods[0].take_best(self.kernel);
                best = best.max(-self.evaluate(&parent, &child));
                if best >= beta {
                    break;
                }
            }
        }
        best
    }

    /// The score of a node, and the move to try first next time.
    #[inline(always)]
    fn try_window(
        &mut self,
        node: &mut Child<K::Bits>,
        empties: i32,
        depth: i32,
        mut window: Window,
        hint: u32,
    ) -> Result<(i32, u32), Halt> {
        let mut children = self.children(node.position, node.moves);
        if depth > 2 {
            children.iter().for_each(|child| self.guesses.prefetch(child.position.hash()));
        }
        let hinted = Child::promote(&mut children, hint);
        let (mut best, mut square) = (-INFINITE, hint);
        for index in 0..children.len() {
            let rest = &mut children[index..];
            if index == usize::from(hinted) {
                let aim = Aim { empties, depth, target: window.alpha, first: !hinted };
                self.rate(node.position, rest, aim)?;
            }
            if index > 0 || !hinted {
                self.pick(rest, index > 0 && depth > CREW_DEPTH);
            }
            let score = self.scout(&mut rest[0], depth - 1, window, index == 0)?;
            if score > window.alpha || (index == 0 && !hinted) {
                square = rest[0].square;
            }
            best = best.max(score);
            if best >= window.beta {
                break;
            }
            window.alpha = window.alpha.max(best);
        }
        Ok((best, square))
    }

    /// A child's score for its parent. A move after the `first` must beat a null window before it
    /// gets the whole one.
    #[inline(always)]
    pub fn scout(
        &mut self,
        child: &mut Child<K::Bits>,
        depth: i32,
        window: Window,
        first: bool,
    ) -> Result<i32, Halt> {
        if !first && !window.is_null() {
            let score = -self.estimate(child, depth, -Window::above(window.alpha))?;
            if score <= window.alpha || score >= window.beta {
                return Ok(score);
            }
        }
        Ok(-self.estimate(child, depth, -window)?)
    }
}
