//! A* and IDA* over positions with the player's exact square, for costs that count moves.
//!
//! A move of the search is still a push, after a shortest walk to it. The bound on pushes is one
//! on moves too. Tunnels and corrals reorder pushes, which changes the walking, so they are used
//! only when moves do not count.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::table::{Key, Table};
use super::work::{Halt, Work, primary};
use super::{Engine, room};
use crate::bits::Bits;
use crate::board::{Position, Push};
use crate::bound::DEAD;
use crate::bound::matching::{Matching, Paths};
use crate::bound::patterns::Patterns;
use crate::problem::{Problem, Slide};
use crate::techniques::Technique;
use crate::walk::Rings;

#[derive(Clone, Copy)]
struct Child<const N: usize> {
    key: Key<N>,
    slide: Slide,
    cost: u64,
    /// A lower bound on the cost from there on, which is zero only if it is solved.
    left: u64,
}

struct Expander<'a, const N: usize> {
    problem: &'a Problem<'a, N>,
    patterns: Patterns<N>,
    parent: Matching,
    child: Matching,
    paths: Paths,
    slides: Vec<Slide>,
    walks: Vec<u16>,
}

impl<'a, const N: usize> Expander<'a, N> {
    fn new(problem: &'a Problem<'a, N>, patterns: Patterns<N>) -> Self {
        let (parent, child, paths, slides) = Default::default();
        Self {
            problem,
            patterns,
            parent,
            child,
            paths,
            slides,
            walks: vec![0; problem.board.frame.squares],
        }
    }

    fn key(position: &Position<N>, work: &Work) -> Key<N> {
        let exact = Key { boxes: position.boxes, player: position.player };
        if work.findings.objective.counts_moves() { exact } else { Key::region(position) }
    }

    /// Finds the player's reach, and the length of the walk to each square next to a box.
    fn walk(&mut self, key: &Key<N>) -> Position<N> {
        let (board, Key { boxes, player }) = (self.problem.board, *key);
        let (open, stands) = (board.floor - boxes, board.around(&boxes));
        let mut rings = Rings::new(Bits::of(player), open);
        loop {
            let steps = rings.steps as u16;
            (rings.ring & stands).into_iter().for_each(|at| self.walks[usize::from(at)] = steps);
            if !rings.grow(board) {
                return Position { boxes, reach: open - rings.unseen(), player };
            }
        }
    }

    /// Adds the live children of a position, except those that `is_stale` knows a better way to.
    fn expand(
        &mut self,
        key: &Key<N>,
        children: &mut Vec<Child<N>>,
        is_stale: impl Fn(&Key<N>, u64) -> bool,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let (problem, board, objective) =
            (self.problem, self.problem.board, work.findings.objective);
        let position = self.walk(key);
        problem.match_boxes(&position, &mut self.parent, &mut self.paths, work)?;
        let movers = problem.corral(&position, &board.goals).unwrap_or(position.boxes);
        self.slides.clear();
        problem.slides(&position, &movers, &mut self.slides, work);
        for &slide in &self.slides {
            work.generate()?;
            if slide.waste == DEAD {
                continue;
            }
            if let Some((_, technique)) = problem.deadlock(&position.boxes, &slide) {
                work.cut(technique, 1);
                continue;
            }
            let after = problem.after(&position, &slide);
            let walk = self.walks[usize::from(board.behind(slide.from, slide.direction))];
            let cost =
                objective.cost(u32::from(walk) + u32::from(slide.pushes), slide.pushes.into());
            let key = Self::key(&after, work);
            if is_stale(&key, cost) {
                work.cut(Technique::Transpositions, 1);
                continue;
            }
            let (from, to) = ((slide.from, position.player), (slide.to, after.player));
            let matched = problem.rematch(&mut self.child, &self.parent, from, to, &mut self.paths);
            let estimate = self.patterns.estimate(&after, DEAD - 1);
            if estimate.penalty.waste == DEAD {
                work.cut(estimate.technique(), 1);
            } else if problem.seals_goals(&after.boxes, slide.to) {
                work.cut(Technique::Freeze, 1);
            } else if matched < DEAD {
                let pushes =
                    problem.distances.pushes_left(&after, matched.max(estimate.penalty.waste));
                children.push(Child { key, slide, cost, left: objective.cost(pushes, pushes) });
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
struct Route {
    cost: u64,
    parent: u32,
}

pub struct AStar<'a, const N: usize> {
    expander: Expander<'a, N>,
    table: Table<N, Route>,
    /// The least total cost comes first, and then the greatest cost so far.
    open: BinaryHeap<(Reverse<u64>, u64, u32)>,
}

impl<'a, const N: usize> AStar<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>, patterns: Patterns<N>) -> Self {
        Self {
            expander: Expander::new(problem, patterns),
            table: Table::default(),
            open: BinaryHeap::new(),
        }
    }

    fn search(&mut self, work: &mut Work) -> Result<(), Halt> {
        let board = self.expander.problem.board;
        let (memory, mut children, mut proved) = (work.memory / 3 * 2, Vec::new(), 0);
        if self.table.len() == 0 {
            self.table.entry(
                Expander::key(&board.start, work),
                Route { cost: 0, parent: 0 },
                memory,
                work,
            )?;
            self.open.push((Reverse(0), 0, 0));
        }
        while let Some(&(Reverse(total), cost, index)) = self.open.peek() {
            if primary(total) > proved {
                proved = primary(total);
                work.findings.prove(proved);
            }
            let key = self.table[index].key;
            if cost > self.table[index].value.cost {
                self.open.pop();
                continue;
            }
            work.expand()?;
            self.open.pop();
            if { key.boxes } == board.goals {
                let line = self.table.lineage(index, |route| route.parent);
                let pushes = self.table.pushes(board, line.into_iter().rev());
                work.findings.offer(board.spell(&pushes, work)?, true);
                return Ok(());
            }
            let table = &self.table;
            let is_stale = |key: &Key<N>, step| {
                table.find(key).is_some_and(|old| { table[old].value.cost } <= cost + step)
            };
            self.expander.expand(&key, &mut children, is_stale, work)?;
            room::reserve(&mut self.open, children.len(), work.memory - memory)?;
            for child in children.drain(..) {
                let route = Route { cost: cost + child.cost, parent: index };
                let (index, _) = self.table.entry(child.key, route, memory, work)?;
                self.table[index].value = route;
                self.open.push((Reverse(total.max(route.cost + child.left)), route.cost, index));
            }
        }
        work.findings.prove(DEAD);
        Ok(())
    }
}

impl<const N: usize> Engine for AStar<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        self.search(work).err().unwrap_or(Halt::Found)
    }
}

/// A node on the current path, with the children that are still to be tried.
struct Ply<const N: usize> {
    cost: u64,
    slide: Option<Slide>,
    children: Vec<Child<N>>,
}

/// IDA* deepens on what counts first. The iteration that finds a solution runs to its end as
/// branch and bound, which finds the best and breaks the tie.
pub struct StepwiseIda<'a, const N: usize> {
    expander: Expander<'a, N>,
    /// The least cost at which this iteration has met each position.
    table: Table<N, u64>,
    path: Vec<Ply<N>>,
    /// Only lower total costs are searched.
    ceiling: u64,
    /// The least total cost that was cut off.
    beyond: u64,
    best: Option<String>,
    /// How far this iteration goes past the proved bound.
    step: u32,
    /// The nodes of this iteration and the one before.
    entered: [u64; 2],
}

impl<'a, const N: usize> StepwiseIda<'a, N> {
    pub fn new(problem: &'a Problem<'a, N>, patterns: Patterns<N>) -> Self {
        let expander = Expander::new(problem, patterns);
        Self {
            expander,
            table: Table::default(),
            path: Vec::new(),
            ceiling: 0,
            beyond: 0,
            best: None,
            step: 0,
            entered: [0; 2],
        }
    }

    fn search(&mut self, work: &mut Work) -> Result<(), Halt> {
        let board = self.expander.problem.board;
        loop {
            work.expand()?;
            let Some((child, cost)) = self.next_child() else {
                if let Some(best) = self.best.take() {
                    work.findings.offer(best, true);
                    return Ok(());
                }
                work.findings.prove(primary(self.beyond));
                // Walks come in all lengths, so the least step would often add next to nothing.
                let [last, before] = self.entered;
                self.step = if last < 3 * before { self.step + 1 } else { self.step / 2 };
                self.entered = [0, last];
                self.ceiling = u64::from(work.findings.lower() + self.step + 1) << 32;
                (self.beyond, self.table) = (u64::MAX, Table::default());
                self.enter(Expander::key(&board.start, work), None, 0, work)?;
                continue;
            };
            if { child.key.boxes } != board.goals {
                self.enter(child.key, Some(child.slide), cost, work)?;
                continue;
            }
            let slides = self.path.iter().filter_map(|ply| ply.slide).chain([child.slide]);
            let pushes: Vec<Push> =
                slides.flat_map(|s| board.slide(s.from, s.to, s.direction)).collect();
            let solution = board.spell(&pushes, work)?;
            work.findings.offer(solution.clone(), false);
            (self.best, self.ceiling) = (Some(solution), cost);
        }
    }

    /// The next child under the ceiling, with the cost of getting to it.
    fn next_child(&mut self) -> Option<(Child<N>, u64)> {
        while let Some(ply) = self.path.last_mut() {
            match ply.children.pop() {
                Some(child) if ply.cost + child.cost + child.left < self.ceiling => {
                    return Some((child, ply.cost + child.cost));
                }
                Some(child) => self.beyond = self.beyond.min(ply.cost + child.cost + child.left),
                None => drop(self.path.pop()),
            }
        }
        None
    }

    fn enter(
        &mut self,
        key: Key<N>,
        slide: Option<Slide>,
        cost: u64,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let techniques = self.expander.problem.techniques;
        self.entered[0] += 1;
        if techniques.has(Technique::Transpositions) {
            match self.table.entry(key, cost, work.memory, work) {
                Ok((index, _)) => self.table[index].value = cost,
                Err(Halt::Full) => {}
                Err(halt) => return Err(halt),
            }
        }
        let (table, mut children) = (&self.table, Vec::new());
        let is_stale =
            |key: &Key<N>, step| table.find(key).is_some_and(|old| table[old].value <= cost + step);
        self.expander.expand(&key, &mut children, is_stale, work)?;
        if techniques.has(Technique::MoveOrdering) {
            children.sort_by_key(|child| Reverse(child.cost + child.left));
        }
        self.path.push(Ply { cost, slide, children });
        Ok(())
    }
}

impl<const N: usize> Engine for StepwiseIda<'_, N> {
    fn advance(&mut self, work: &mut Work) -> Halt {
        self.search(work).err().unwrap_or(Halt::Found)
    }
}
