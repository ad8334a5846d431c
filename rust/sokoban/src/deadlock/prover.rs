//! Proving positions dead by searching a few of their boxes alone, and remembering the proofs.
//!
//! Taking boxes away never makes a position harder. So a side search may drop any box that looks
//! free, and if it still runs out of moves, the boxes that it began with are dead wherever they
//! recur. A group that a short search cannot settle is tried again, for longer, as it keeps coming
//! up: the effort goes where the main search is stuck.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::supply::Supplies;
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::bound::patterns::Patterns;
use crate::bound::{DEAD, Penalty};
use crate::haul::course::Course;
use crate::haul::terrain::Terrain;
use crate::level::Direction::{self, *};
use crate::search::table::{Key, Table};
use crate::search::work::{Halt, Work};
use crate::techniques::Technique;

/// In place of a count of queries.
const ALIVE: u32 = u32::MAX;
/// The positions that a side search may make: some at once, and more for each query.
const FIRST_EFFORT: u32 = 20;
const EFFORT_PER_QUERY: u32 = 4;
/// What a position of a side search counts for, since it costs more than a child of the main one.
const NODES: usize = 4;

/// Whether `count` is `first` times a power of four.
pub fn is_due(count: u32, first: u32) -> bool {
    let times = count / first;
    count.is_multiple_of(first)
        && times.is_power_of_two()
        && times.trailing_zeros().is_multiple_of(2)
}

/// The groups that are looked at as they come up.
#[derive(Clone, Copy)]
enum Group {
    /// The boxes around one region.
    Fence,
    /// All boxes that do not look free.
    Core,
}

/// When a side search drops a box, and when it gives up.
#[derive(Clone, Copy, PartialEq)]
enum Rigour<const N: usize> {
    /// As `Loose`, but it gives up once the player can walk to all of these squares.
    Opening(Bits<N>),
    /// A box is dropped if it can go to and fro.
    Loose,
    /// It must be able to go to and fro both across and along.
    Strict,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// With the positions that the proof took.
    Dead(u32),
    Alive,
    Unknown,
}

pub struct Prover<'a, const N: usize> {
    course: &'a Course<'a, N>,
    terrain: Terrain<'a, N>,
    supplies: Supplies<N>,
    patterns: Patterns<N>,
    /// What it has proved and not yet told other provers of.
    pub news: Vec<Position<N>>,
    /// How often each group of each kind has come up undecided.
    queries: [Table<N, u32>; 2],
    open: BinaryHeap<(Reverse<u32>, u32)>,
    memory: usize,
}

impl<'a, const N: usize> Prover<'a, N> {
    pub fn new(course: &'a Course<'a, N>, memory: usize) -> Self {
        Self {
            course,
            terrain: Terrain::new(course.board),
            supplies: Supplies::default(),
            patterns: Patterns::new(course.board, course.live),
            news: Vec::new(),
            queries: Default::default(),
            open: BinaryHeap::new(),
            memory,
        }
    }

    /// How many dead groups it knows.
    pub fn known(&self) -> u32 {
        self.patterns.len() as u32
    }

    pub fn learn(&mut self, dead: &Position<N>) -> bool {
        let has_room = self.patterns.bytes() < self.memory / 4;
        if has_room {
            self.patterns.insert(Penalty { boxes: dead.boxes, waste: DEAD }, dead.reach);
        }
        has_room
    }

    #[inline]
    pub fn knows_dead(&mut self, boxes: &Bits<N>, player: Square) -> bool {
        self.patterns.has_any(boxes, player)
    }

    /// The squares that are still of use to a box.
    pub fn live(&mut self, boxes: Bits<N>, work: &mut Work) -> Result<Bits<N>, Halt> {
        let Self { course, terrain, supplies, memory, .. } = self;
        Ok(supplies.of(course, terrain, boxes, *memory / 8, work)?.1.live)
    }

    /// The tests for a position in which a box has just come to `moved`, cheapest first.
    pub fn is_dead(
        &mut self,
        position: &Position<N>,
        moved: Square,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        let (course, board) = (self.course, self.course.board);
        work.generate_many(NODES)?;
        if self.knows_dead(&position.boxes, position.player) {
            work.cut(Technique::PatternSearch, 1);
            return Ok(true);
        }
        let (frozen, supply) =
            self.supplies.of(course, &mut self.terrain, position.boxes, self.memory / 8, work)?;
        if !supply.suffices(position, &frozen) {
            work.cut(Technique::Freeze, 1);
            return Ok(true);
        }
        let closed = board.floor - position.boxes - position.reach;
        if !closed.is_empty() {
            let stuck = course.immovable(*position);
            if !course.is_end(&stuck) {
                self.record(stuck, Rigour::Loose, 1, work)?;
                return Ok(true);
            }
        }
        if course.pulls {
            if !closed.is_empty() && position.reach.len() < closed.len() {
                let fence = board.near(&position.reach) & position.boxes;
                if self.ask(board.keeping(position, fence), Rigour::Loose, Group::Fence, work)? {
                    return Ok(true);
                }
            }
        } else {
            let mut beside = board.near(&Bits::of(moved)) & closed;
            while let Some(square) = beside.first() {
                let corral = board.flood(Bits::of(square), &closed);
                beside -= corral;
                let fence = board.near(&corral) & position.boxes;
                let fence = fence | board.around(&fence) & position.boxes | frozen;
                if self.ask(
                    board.keeping(position, fence),
                    Rigour::Opening(corral),
                    Group::Fence,
                    work,
                )? {
                    return Ok(true);
                }
            }
        }
        let core = self.strip(*position, Rigour::Loose);
        self.ask(core, Rigour::Loose, Group::Core, work)
    }

    /// A harder look, for a position on which much depends.
    pub fn examine(
        &mut self,
        position: &Position<N>,
        effort: u32,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        work.generate()?;
        if self.knows_dead(&position.boxes, position.player) {
            return Ok(true);
        }
        for rigour in [Rigour::Loose, Rigour::Strict] {
            let core = self.strip(*position, rigour);
            if let Verdict::Dead(size) = self.search(core, rigour, effort, work)? {
                self.record(core, rigour, size, work)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn ask(
        &mut self,
        group: Position<N>,
        rigour: Rigour<N>,
        kind: Group,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        if self.course.is_end(&group) {
            return Ok(false);
        }
        let queries = &mut self.queries[kind as usize];
        let index = match queries.entry(Key::region(&group), 0, self.memory / 8, work) {
            Ok((index, _)) => index,
            Err(Halt::Full) => {
                *queries = Table::default();
                return Ok(false);
            }
            Err(halt) => return Err(halt),
        };
        let count = &mut queries[index].value;
        *count = count.saturating_add(1);
        let count = *count;
        let (first, effort) = match kind {
            Group::Fence => (1, FIRST_EFFORT),
            Group::Core => (16, 0),
        };
        if !is_due(count, first) {
            return Ok(false);
        }
        let effort = effort + count.saturating_mul(EFFORT_PER_QUERY);
        match self.search(self.strip(group, rigour), rigour, effort, work)? {
            Verdict::Dead(size) => {
                self.record(group, rigour, size, work)?;
                return Ok(true);
            }
            Verdict::Alive => self.queries[kind as usize][index].value = ALIVE,
            Verdict::Unknown => {}
        }
        Ok(false)
    }

    /// Keeps a dead group, less the boxes that a like proof can do without.
    fn record(
        &mut self,
        mut dead: Position<N>,
        rigour: Rigour<N>,
        size: u32,
        work: &mut Work,
    ) -> Result<(), Halt> {
        work.cut(Technique::PatternSearch, 1);
        for square in dead.boxes {
            if dead.boxes.has(square) {
                let rest = self.course.board.keeping(&dead, dead.boxes.without(square));
                let rest = self.strip(rest, rigour);
                if let Verdict::Dead(_) = self.search(rest, rigour, 2 * size + 8, work)? {
                    dead = rest;
                }
            }
        }
        if self.learn(&dead) {
            self.news.push(dead);
        }
        Ok(())
    }

    /// Drops the boxes that look free.
    fn strip(&self, mut position: Position<N>, rigour: Rigour<N>) -> Position<N> {
        let board = self.course.board;
        loop {
            let reach = &position.reach;
            let sways = |one: Direction, other: Direction| {
                let (before, after) = (board.shift(reach, one), board.shift(reach, other));
                before & after & (board.shift(&before, one) | board.shift(&after, other))
            };
            let (across, along) = (sways(Left, Right), sways(Up, Down));
            let free = if rigour == Rigour::Strict { across & along } else { across | along };
            if !free.meets(&position.boxes) {
                return position;
            }
            position = board.keeping(&position, position.boxes - free);
        }
    }

    /// Best first: the fewest boxes, and of those the nearest to targets.
    fn search(
        &mut self,
        root: Position<N>,
        rigour: Rigour<N>,
        effort: u32,
        work: &mut Work,
    ) -> Result<Verdict, Halt> {
        let course = self.course;
        let is_settled = |position: &Position<N>| {
            course.is_end(position)
                || matches!(rigour, Rigour::Opening(corral) if corral.within(&(position.reach | position.boxes)))
        };
        work.generate_many(NODES)?;
        if is_settled(&root) {
            return Ok(Verdict::Alive);
        }
        let mut seen = Table::<N, Bits<N>>::default();
        seen.entry(Key::region(&root), root.reach, usize::MAX, work)?;
        self.open.clear();
        self.open.push((Reverse(0), 0));
        let effort = effort.min((self.memory / 8 / (2 * size_of::<Position<N>>() + 48)) as u32);
        while let Some((_, index)) = self.open.pop() {
            let Key { boxes, player } = seen[index].key;
            let position = Position { boxes, reach: seen[index].value, player };
            if index > 0 && self.knows_dead(&boxes, player) {
                continue;
            }
            if seen.len() > effort {
                return Ok(Verdict::Unknown);
            }
            for way in Direction::ALL {
                for from in course.movers(&position, way) {
                    work.generate_many(NODES)?;
                    let to = course.board.next(from, way);
                    if course.freezes(&boxes.moved(from, to), to) {
                        continue;
                    }
                    let next = self.strip(course.step(&position, from, way), rigour);
                    if is_settled(&next) {
                        return Ok(Verdict::Alive);
                    }
                    if let (child, true) =
                        seen.entry(Key::region(&next), next.reach, usize::MAX, work)?
                    {
                        let cost = |at: Square| 64 + u32::from(course.distances[usize::from(at)]);
                        let closed = course.board.floor - next.boxes - next.reach;
                        let cost =
                            next.boxes.into_iter().map(cost).sum::<u32>() + 2 * closed.len() as u32;
                        self.open.push((Reverse(cost), child));
                    }
                }
            }
        }
        Ok(Verdict::Dead(seen.len()))
    }
}
