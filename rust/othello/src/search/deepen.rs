//! One search after another, each deeper or more careful than the last, up to the exact one.

use mossa_core::{Result, Status, Stop};

use super::engine::Report;
use super::midgame::{Care, INFINITE, Window};
use super::root::{Branch, Node, Root, place};
use super::{Estimate, Goal, Question, Scored, Solution};
use crate::Move;
use crate::evaluation::DISC;
use crate::kernel::Kernel;

/// With less depth, a search is over before a thread could start.
pub const THREAD_DEPTH: i32 = 9;
/// Searches that are limited to this depth are so quick that they leave no move out.
const FULL_WIDTH_DEPTH: i32 = 4;
/// The first window reaches this far to each side of the last score.
const ASPIRATION: i32 = 2 * DISC;

/// One search of the root. If its depth is the number of empty squares and it takes full care, it
/// is exact.
#[derive(Clone, Copy, PartialEq)]
struct Stage {
    depth: i32,
    care: Care,
}

impl<K: Kernel> Root<'_, K> {
    /// The searches that follow one of depth `done`.
    fn stages(&mut self, done: i32, empties: i32, goal: Goal) -> Vec<Stage> {
        let selective = self.worker().weights.is_some();
        let limit = self.job.limit.depth.map_or(empties, |depth| depth.min(256) as i32);
        let bold = selective && (limit > FULL_WIDTH_DEPTH || goal == Goal::Practise);
        let care = if bold { Care::BOLD } else { Care::FULL };
        let midgame = |deepest| (done + 1..=deepest).map(|depth| Stage { depth, care });
        if limit < empties {
            return midgame(if goal == Goal::Solve { 0 } else { limit }).collect();
        }
        // The deepest midgame search, and each level of care with the fewest empty squares that are
        // worth an endgame search at it. One that only prepares the exact search must pay for itself.
        let (deepest, cares): (_, &[(u8, i32)]) = match goal {
            Goal::Solve if selective => (empties - 13, &[(0, 16), (2, 19), (3, 22)]),
            Goal::Solve => (((empties - 10) * 2 / 3).min(8), &[]),
            _ if selective => (empties - 9, &[(0, 16), (1, 18), (2, 19), (3, 21)]),
            _ => (empties - 8, &[]),
        };
        let cares = cares.iter().filter(|&&(_, from)| empties >= from);
        let endgame = cares.map(|&(level, _)| Care(level)).chain([Care::FULL]);
        midgame(deepest).chain(endgame.map(|care| Stage { depth: empties, care })).collect()
    }

    /// Works through the stages until the limit comes. `report` hears of each that ends but the last.
    pub fn deepen(
        &mut self,
        mut node: Node<K::Bits>,
        question: Question,
        goal: Goal,
        mut report: Option<Report>,
    ) -> Result<Solution> {
        let empties = self.empties(node.position);
        let exact = Stage { depth: empties, care: Care::FULL };
        let Some(first) = node.branches.first() else {
            return Ok(self.solution(&node, question, goal, exact, Some(Vec::new())));
        };
        // Each move has been evaluated.
        let mut done = Stage { depth: i32::from(first.step != Move::Pass), care: Care::FULL };
        for stage in self.stages(done.depth, empties, goal) {
            if let Some(report) = &mut report {
                report(self.solution(&node, question, goal, done, None))?;
            }
            let outcome = self.job.check().and_then(|()| {
                self.run(&mut node.branches, question, stage, empties)?;
                if stage != exact {
                    return Ok(None);
                }
                node.branches.sort_by_key(|branch| -branch.bounds.lower);
                let best = &node.branches[0];
                Ok(Some(if question.wld { vec![best.step] } else { self.perfect_line(best)? }))
            });
            match outcome {
                Ok(None) => done = stage,
                Ok(line) => return Ok(self.solution(&node, question, goal, exact, line)),
                Err(Stop::Limit) => break,
                Err(stop) => return Err(stop.into()),
            }
        }
        Ok(self.solution(&node, question, goal, done, None))
    }

    fn run(
        &mut self,
        branches: &mut [Branch<K::Bits>],
        question: Question,
        Stage { depth, care }: Stage,
        empties: i32,
    ) -> Result<(), Stop> {
        if depth >= THREAD_DEPTH && empties > 16 {
            let share = 100.0 * care.confidence();
            self.job.begin(format!("searching: depth {depth} at {share:.0}%"), None);
        }
        let mut search = |branches: &mut [Branch<K::Bits>]| match care {
            _ if depth < empties => self.aspire(branches, depth, care),
            Care::FULL => self.narrow(branches, care, question),
            _ => self.select(branches, care, question),
        };
        let exact = (depth, care) == (empties, Care::FULL);
        if exact || !question.all_moves {
            search(branches)?;
        }
        if !question.all_moves {
            return Ok(());
        }
        let outcome = branches.chunks_mut(1).try_for_each(search);
        branches.sort_by_key(|branch| -branch.estimate);
        outcome
    }

    /// Estimates the best of `branches` at `depth`, and puts it first. It starts with a narrow
    /// window round the last estimate, and widens that until the score lies within.
    fn aspire(
        &mut self,
        branches: &mut [Branch<K::Bits>],
        depth: i32,
        care: Care,
    ) -> Result<(), Stop> {
        let mut reach = ASPIRATION;
        let threads = if depth < THREAD_DEPTH { 1 } else { 2 << (depth - THREAD_DEPTH).min(16) };
        loop {
            let centre = branches[0].estimate;
            let asked = Window {
                alpha: (centre - reach).max(-INFINITE),
                beta: (centre + reach).min(INFINITE),
            };
            let (mut window, mut best) = (asked, -INFINITE);
            for index in 0..branches.len() {
                let Branch { step, child, .. } = branches[index];
                let depth = depth - i32::from(step != Move::Pass);
                let score = self.together(threads, care, |worker| {
                    worker.scout(&mut { child }, depth, window, index == 0)
                })?;
                if index == 0 || score > best.max(window.alpha) {
                    branches[index].estimate = score;
                    branches[..=index].rotate_right(1);
                }
                best = best.max(score);
                // The first move needs a score before the others can be measured against it.
                if best >= asked.beta || best <= asked.alpha {
                    break;
                }
                window.alpha = window.alpha.max(best);
            }
            if asked.alpha < best && best < asked.beta {
                return Ok(());
            }
            reach *= 2;
        }
    }

    /// A move, and the replies that the tables expect.
    fn likely_line(&mut self, branch: &Branch<K::Bits>, depth: i32) -> Vec<Move> {
        let (mut line, mut position) = (vec![branch.step], branch.child.position);
        while line.len() < depth as usize {
            let worker = self.worker();
            let hints =
                [worker.guesses.probe(position.hash()).hint, worker.proofs.probe(position).hint];
            let hint = hints.into_iter().find(|&hint| hint != u32::MAX).map(place::<K::Bits>);
            let mut branches = self.node(position).branches.into_iter();
            let Some(next) = branches.find(|it| it.step == Move::Pass || Some(it.step) == hint)
            else {
                break;
            };
            line.push(next.step);
            position = next.child.position;
        }
        line
    }

    /// What is known after the stage `done`. There is a `line` if the question is answered.
    fn solution(
        &mut self,
        node: &Node<K::Bits>,
        question: Question,
        goal: Goal,
        done: Stage,
        line: Option<Vec<Move>>,
    ) -> Solution {
        let status = if line.is_some() { Status::Solved } else { Status::Limit };
        let (bounds, estimating) = (self.bounds(node), line.is_none() && goal != Goal::Solve);
        let mut branches: Vec<_> = node.branches.iter().collect();
        if !estimating {
            branches.sort_by_key(|branch| -branch.bounds.lower);
        }
        let line = line.unwrap_or_else(|| match branches[0] {
            best if estimating => self.likely_line(best, done.depth),
            best if best.bounds.lower > -self.shape.squares => vec![best.step],
            _ => Vec::new(),
        });
        let discs = |branch: &Branch<_>| f64::from(branch.estimate) / f64::from(DISC);
        let scored = branches.iter().filter(|_| question.all_moves).flat_map(|branch| {
            let (bounds, estimate) = (branch.bounds, estimating.then(|| discs(branch)));
            let steps = [branch.step].into_iter().chain(branch.twins.iter().copied());
            steps.map(move |step| Scored { step, bounds, estimate })
        });
        let estimate = estimating.then(|| Estimate {
            score: discs(branches[0]).clamp(bounds.lower.into(), bounds.upper.into()),
            depth: done.depth as u32,
            confidence: done.care.confidence(),
        });
        let ((generated, expanded), seconds) = (self.nodes(), self.job.seconds());
        let moves = scored.collect();
        Solution { status, bounds, estimate, line, moves, generated, expanded, seconds }
    }
}
