//! One feature-space search: FESS, from Shoham and Schaeffer, "The FESS algorithm: a feature based
//! approach to single-agent search" (IEEE Conference on Games, 2020).
//!
//! Positions fall into cells by their features, and the cells take turns, so that any kind of
//! progress is followed up. Within a cell, the move that strays least from the advisors goes first.
//! Every move is played in the end, so a search that runs out of moves has proved that there is no
//! solution, unless its guide lets boxes vanish.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::RwLock;

use super::advice::Advice;
use super::cells::{Cells, Offer};
use super::dice::Dice;
use super::guides::{Child, Guide, Rank};
use super::perimeter::Perimeter;
use super::trail::{self, Line, Node, Trail, code};
use crate::board::{Position, Push};
use crate::deadlock::prover::{Prover, is_due};
use crate::haul::course::Course;
use crate::haul::terrain::Shape;
use crate::haul::{Haul, Hauler};
use crate::search::table::Key;
use crate::search::work::{Halt, Work};
use crate::techniques::Technique;

/// Most nodes never play more moves than this, so the rest are made again when they are needed.
const FIRST_BATCH: u32 = 6;
/// A position is examined when so many that are no better have come from it, and again each time
/// there are four times as many.
const SUSPICIOUS_FOLLOWERS: u32 = 32;

#[derive(Clone, Copy)]
struct Move {
    rank: Rank,
    haul: Haul,
    advised: bool,
}

impl Move {
    fn new(child: &Child, advised: bool) -> Self {
        Self { rank: child.rank, haul: child.haul, advised }
    }
}

/// Why a search has nothing more to do.
pub enum End {
    Solved(Vec<Push>),
    Exhausted,
    /// Its guide has what it was run for.
    Content,
}

pub struct Tree<'a, const N: usize> {
    pub course: &'a Course<'a, N>,
    pub trail: Trail<N>,
    guide: Box<dyn Guide<N> + 'a>,
    /// That of the other end.
    perimeter: &'a RwLock<Perimeter<N>>,
    cells: Cells,
    /// Whether a step back stays in the cell of the best position before it, and so gets no turns
    /// of its own.
    inherits_cells: bool,
    seed: u64,
    waiting: Vec<Move>,
    hauler: Hauler<'a, N>,
    children: Vec<Child>,
    end: Option<End>,
}

impl<'a, const N: usize> Tree<'a, N> {
    pub fn new(
        course: &'a Course<'a, N>,
        guide: Box<dyn Guide<N> + 'a>,
        perimeter: &'a RwLock<Perimeter<N>>,
        dice: &mut Dice,
    ) -> Self {
        Self {
            course,
            trail: Trail::default(),
            guide,
            perimeter,
            cells: Cells::default(),
            inherits_cells: dice.pick([true, true, false]),
            seed: dice.seed(),
            waiting: Vec::new(),
            hauler: Hauler::new(course.board),
            children: Vec::new(),
            end: None,
        }
    }

    pub fn run(
        &mut self,
        prover: &mut Prover<N>,
        memory: usize,
        work: &mut Work,
    ) -> Result<End, Halt> {
        if self.trail.len() == 0 {
            for root in self.course.roots() {
                self.plant(&root, prover, memory, work)?;
            }
        }
        loop {
            if let Some(end) = self.end.take() {
                return Ok(end);
            }
            work.expand()?;
            // Allows for vectors that have just doubled.
            let lists = 2 * size_of::<Move>() * self.waiting.len()
                + 2 * size_of::<Offer>() * self.trail.len() as usize;
            if lists > memory / 2 {
                return Err(Halt::Full);
            }
            let Some(cell) = self.cells.turn() else { return Ok(End::Exhausted) };
            while let Some(offer) = self.cells.pop(cell) {
                if self.play(offer, prover, memory, work)? {
                    break;
                }
            }
        }
    }

    /// The best node that a hard look does not prove dead.
    pub fn best_node(&self, prover: &mut Prover<N>, work: &mut Work) -> Result<Option<u32>, Halt> {
        let nodes = (0..self.trail.len()).map(|index| (index, &self.trail[index].value));
        let anchors = nodes.filter(|(index, node)| node.anchor == *index);
        let mut anchors: BinaryHeap<_> =
            anchors.map(|(index, node)| Reverse((node.rank, index))).collect();
        let effort = 100 + self.trail.len() / 2;
        while let Some(Reverse((_, index))) = anchors.pop() {
            if !prover.examine(&self.trail[index].key.position(self.course.board), effort, work)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn plant(
        &mut self,
        root: &Position<N>,
        prover: &mut Prover<N>,
        memory: usize,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let square = root.boxes.first().expect("an unsolved level has a box");
        if prover.is_dead(root, square, work)? {
            return Ok(());
        }
        let mut itself = vec![Child::standing(square, self.hauler.terrain.set(root.boxes))];
        self.guide.rank(root, &mut std::iter::empty(), &mut itself, work)?;
        let Some(itself) = itself.first() else { return Ok(()) };
        let index = self.add(root, None, Move::new(itself, false), 0, memory, work)?;
        self.expand(index, root, prover, work)
    }

    /// Plays the move on offer, and says whether it made a node.
    fn play(
        &mut self,
        offer: Offer,
        prover: &mut Prover<N>,
        memory: usize,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        let (board, parent) = (self.course.board, offer.node());
        let key = self.trail[parent].key;
        let node = &mut self.trail[parent].value;
        let is_unchecked = std::mem::replace(&mut node.checked, prover.known()) != prover.known();
        if is_unchecked && prover.knows_dead(&{ key.boxes }, key.player) {
            work.generate()?;
            return Ok(false);
        }
        let Some(next) = node.waiting.next() else {
            self.expand(parent, &key.position(board), prover, work)?;
            return Ok(false);
        };
        let next = self.waiting[next as usize];
        self.offer(parent, next.rank);
        let Some(position) = self.course.play(&{ key.boxes }, &next.haul, work)? else {
            return Ok(false);
        };
        if self.trail.find(&Key::region(&position)).is_some() {
            work.cut(Technique::Transpositions, 1);
            return Ok(false);
        }
        if !next.advised && prover.is_dead(&position, next.haul.to, work)? {
            return Ok(false);
        }
        let index = self.add(&position, Some(parent), next, offer.weight(), memory, work)?;
        self.expand(index, &position, prover, work)?;

        let anchor = self.trail[index].value.anchor;
        self.trail[anchor].value.followers += 1;
        let followers = self.trail[anchor].value.followers;
        if is_due(followers, SUSPICIOUS_FOLLOWERS) {
            prover.examine(&self.trail[anchor].key.position(board), 4 * followers, work)?;
        }
        Ok(true)
    }

    fn add(
        &mut self,
        position: &Position<N>,
        parent: Option<u32>,
        via: Move,
        weight: u32,
        memory: usize,
        work: &mut Work,
    ) -> Result<u32, Halt> {
        let (index, Move { rank, haul, .. }) = (self.trail.len(), via);
        let better = parent.map(|parent| self.trail[parent].value.anchor);
        let better = better.filter(|&anchor| self.trail[anchor].value.rank <= rank);
        let cell = match better {
            Some(anchor) if self.inherits_cells => self.trail[anchor].value.cell,
            _ => self.cells.find(rank.only(self.guide.cell()), rank),
        };
        let node = Node {
            rank,
            parent: parent.unwrap_or(index),
            haul,
            weight,
            anchor: better.unwrap_or(index),
            cell,
            followers: 0,
            waiting: 0..0,
            batch: FIRST_BATCH,
            checked: 0,
        };
        let (index, _) = self.trail.entry(Key::region(position), node, memory / 2, work)?;

        if position.boxes == self.course.targets && self.course.is_end(position) {
            self.solve(trail::line(&self.trail, index), Line::new());
        } else if self.end.is_none() && self.guide.is_content(rank) {
            self.end = Some(End::Content);
        }
        Ok(index)
    }

    fn solve(&mut self, mine: Line<N>, theirs: Line<N>) {
        let (pushed, pulled) = if self.course.pulls { (theirs, mine) } else { (mine, theirs) };
        self.end = Some(End::Solved(trail::pushes(self.course.board, &pushed, &pulled)));
    }

    /// Puts a node's next move on offer. One that has yet to be made again is no better than `last`.
    fn offer(&mut self, index: u32, last: Rank) {
        let node = &self.trail[index].value;
        let (rank, advised) =
            match node.waiting.clone().next().map(|next| self.waiting[next as usize]) {
                Some(next) => (next.rank, next.advised),
                None if node.batch > 0 => (last, false),
                None => return,
            };
        let weight = node.weight + u32::from(!advised && self.guide.insists());
        self.cells.push(node.cell, Offer::new(weight, rank, index));
    }

    /// Lines up a node's advised moves, and a batch of its best.
    fn expand(
        &mut self,
        index: u32,
        position: &Position<N>,
        prover: &mut Prover<N>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let shape = self.make_children(index, position, prover, work)?;
        let Node { rank, batch, parent, haul: last, .. } = self.trail[index].value;
        let (start, course) = (self.waiting.len(), self.course);
        if batch == FIRST_BATCH {
            let Self { trail, children, perimeter, .. } = self;
            let meeting = perimeter.read().unwrap().meet(course.board, &position.boxes, children);
            if let Some((haul, theirs)) = meeting {
                let mut mine = trail::line(trail, index);
                mine.push((Key::region(&haul.play(course.board, &position.boxes)), haul));
                self.solve(mine, theirs);
                return Ok(());
            }
            let mut advice = Advice { course, trail, position, children, taken: Vec::new() };
            self.guide.advise(rank, shape, &mut |advisor| advice.consult(advisor, prover, work))?;
            self.waiting.extend(advice.taken.iter().map(|&at| Move::new(&children[at], true)));
            self.waiting[start..].sort_by_key(|advised| advised.rank);
        }
        let children = &mut self.children;
        if parent != index {
            // The parent has its own moves to wherever the same box could go on to.
            children.retain(|child| child.haul.from != last.to || child.haul.vanishes);
        }
        let order = |child: &Child| u128::from(child.rank.0) << 16 | u128::from(child.luck);
        let has_more = children.len() > batch as usize;
        if has_more {
            children.select_nth_unstable_by_key(batch as usize, order);
            children.truncate(batch as usize);
        }
        children.sort_unstable_by_key(order);
        self.waiting.extend(children.iter().map(|child| Move::new(child, false)));
        let node = &mut self.trail[index].value;
        node.waiting = start as u32..u32::try_from(self.waiting.len()).map_err(|_| Halt::Full)?;
        (node.batch, node.checked) = (if has_more { 5 * batch } else { 0 }, prover.known());
        self.offer(index, Rank::default());
        Ok(())
    }

    fn make_children(
        &mut self,
        index: u32,
        position: &Position<N>,
        prover: &mut Prover<N>,
        work: &mut Work,
    ) -> Result<Shape, Halt> {
        let Self { course, hauler, children, trail, seed, .. } = self;
        let (live, shape) =
            (prover.live(position.boxes, work)?, hauler.terrain.set(position.boxes));
        let mut movers = course.all_movers(position);
        if shape.regions > 1
            && !course.pulls
            && let Some(fence) = course.problem.corral(position, &course.targets)
        {
            work.cut(Technique::Corrals, usize::from(!movers.within(&fence)));
            movers &= fence;
        }
        children.clear();
        for from in movers {
            let (stops, opens) = hauler.hauls(position, from, course.pulls, &live);
            work.generate_many(2 + stops.len())?;
            let seed = code(from) ^ *seed;
            children.extend(stops.iter().map(|stop| Child {
                rank: Rank::default(),
                haul: stop.haul,
                steps: stop.steps,
                shape: stop.shape,
                opens,
                luck: (seed.wrapping_mul(2 * u64::from(stop.haul.to) + 1) >> 48) as u16,
            }));
        }
        let up = |&at: &u32| Some(trail[at].value.parent).filter(|&parent| parent != at);
        let hauls = std::iter::successors(Some(index), up).map(|at| trail[at].value.haul);
        let mut sunk = hauls.filter(|haul| haul.vanishes).map(|haul| haul.to);
        self.guide.rank(position, &mut sunk, children, work)?;
        Ok(shape)
    }
}
