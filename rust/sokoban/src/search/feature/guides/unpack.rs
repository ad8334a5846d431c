//! Pulling the boxes off the goals and out of the way, to find a packing plan.
//!
//! The squares where boxes start are *sinks*: a box that is pulled to one from afar vanishes, and
//! uses it up. Only the largest group of sinks that boxes can travel among is open at a time, so
//! awkward starts are left for last, which is first in the plan.

use super::{Advisor, Child, Consult, Guide, Rank, by_box, by_rank};
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::deadlock::supply::can_match;
use crate::haul::course::Course;
use crate::haul::ranges::Ranges;
use crate::haul::terrain::{Shape, Terrain};
use crate::search::feature::atlas::Atlas;
use crate::search::feature::dice::Dice;
use crate::search::work::{Halt, Work};

const BOXES: usize = 0;
const REGIONS: usize = 1;
const ON_GOALS: usize = 2;
const DETOURS: usize = 3;

pub struct Unpack<'a, const N: usize> {
    atlas: &'a Atlas<'a, N>,
    course: &'a Course<'a, N>,
    terrain: Terrain<'a, N>,
    /// Each start, and where its box can go.
    starts: Vec<(Square, Bits<N>)>,
    remoteness: Vec<u32>,
    /// How far a box must go to vanish in the room that it is in.
    far: usize,
    /// Whether all sinks that the player can reach are open.
    opens_all: bool,
    /// Whether a box takes the last sink that it comes to, and not the first.
    goes_far: bool,
    /// Of the moves that make a box vanish, the least by this is advised.
    order: fn(&Child) -> u16,
    cell: &'static [usize],
    insists: bool,
}

impl<'a, const N: usize> Unpack<'a, N> {
    pub fn new(
        atlas: &'a Atlas<'a, N>,
        course: &'a Course<'a, N>,
        dice: &mut Dice,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let range = |start| {
            work.generate_many(Ranges::<N>::NODES)?;
            Ok((start, atlas.ranges.from(Bits::of(start), false)))
        };
        Ok(Self {
            atlas,
            course,
            terrain: Terrain::new(course.board),
            starts: course.targets.into_iter().map(range).collect::<Result<_, Halt>>()?,
            remoteness: atlas.remoteness(course, work)?,
            far: dice.pick([6, 4, 2, 9]),
            opens_all: dice.pick([false, true]),
            goes_far: dice.pick([false, true]),
            order: dice.pick([
                |child| !child.steps,
                |child| child.steps,
                |child| child.luck,
                |_| 0,
            ]),
            cell: dice.pick([&[BOXES, REGIONS, ON_GOALS, DETOURS][..], &[BOXES, ON_GOALS]]),
            insists: dice.pick([true, true, false]),
        })
    }

    /// The largest groups of sinks among which a box can go both ways.
    fn open_sinks(
        &mut self,
        boxes: Bits<N>,
        sinks: Bits<N>,
        work: &mut Work,
    ) -> Result<Bits<N>, Halt> {
        let ranges = Ranges::new(self.course.board, &mut self.terrain, boxes);
        let (mut rest, mut open, mut largest) = (sinks - boxes, Bits::EMPTY, 0);
        while let Some(sink) = rest.first() {
            work.generate_many(2 * Ranges::<N>::NODES)?;
            let [there, back] = [false, true].map(|pulls| ranges.from(Bits::of(sink), pulls));
            let group = there & back & rest;
            rest -= group;
            if group.len() > largest {
                (open, largest) = (Bits::EMPTY, group.len());
            }
            if group.len() == largest {
                open |= group;
            }
        }
        Ok(open)
    }

    fn can_start(&self, boxes: Bits<N>, sinks: Bits<N>) -> bool {
        let ranges = self.starts.iter().filter(|start| sinks.has(start.0));
        can_match(&ranges.map(|start| start.1).collect::<Vec<_>>(), boxes)
    }
}

impl<const N: usize> Guide<N> for Unpack<'_, N> {
    fn rank(
        &mut self,
        position: &Position<N>,
        sunk: &mut dyn Iterator<Item = Square>,
        children: &mut Vec<Child>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        let (atlas, board, boxes) = (self.atlas, self.course.board, position.boxes);
        let sinks = self.course.targets - sunk.collect();
        if !self.can_start(boxes, sinks) {
            children.clear();
        }
        let far = self.far;
        let leaves = |child: &Child| {
            let (from, to) = (child.haul.from, child.haul.to);
            sinks.has(to)
                && (board.frame.apart(from, to).max(usize::from(child.steps) * 2 / 3) >= far
                    || atlas.in_different_rooms(from, to))
        };
        if children.iter().any(leaves) {
            let open = if self.opens_all {
                sinks & position.reach
            } else {
                self.open_sinks(boxes, sinks, work)?
            };
            for (from, children) in by_box(children).filter(|_| open.within(&position.reach)) {
                let fits = |child: &&mut Child| {
                    open.has(child.haul.to)
                        && leaves(child)
                        && self.can_start(boxes.without(from), sinks.without(child.haul.to))
                };
                let mut children = children.iter_mut();
                if let Some(child) =
                    if self.goes_far { children.rfind(fits) } else { children.find(fits) }
                {
                    child.haul.vanishes = true;
                }
            }
        }
        if children.iter().any(|child| child.haul.vanishes) {
            children.retain(|child| child.haul.vanishes);
        }
        let remoteness = |square: Square| self.remoteness[usize::from(square)];
        let total: u32 = boxes.into_iter().map(remoteness).sum();
        let (count, on_goals) = (boxes.len() as u32, (boxes & board.goals).len() as u32);
        let on_goal = |square| u32::from(board.goals.has(square));
        for child in children {
            let (from, to) = (child.haul.from, child.haul.to);
            let stays = u32::from(!child.haul.vanishes);
            if child.haul.vanishes {
                child.shape = self.terrain.set(boxes.without(from));
            }
            let features = [
                count - 1 + stays,
                child.shape.regions.into(),
                on_goals - on_goal(from) + stays * on_goal(to),
                child.shape.detours.into(),
                0,
            ];
            let spread = total - remoteness(from) + stays * remoteness(to);
            child.rank = Rank::new(features, Rank::MOST_TIE.saturating_sub(spread));
        }
        Ok(())
    }

    fn cell(&self) -> &'static [usize] {
        self.cell
    }

    fn insists(&self) -> bool {
        self.insists
    }

    fn advise(&mut self, rank: Rank, shape: Shape, consult: &mut Consult) -> Result<(), Halt> {
        let board = self.course.board;
        let is_goal = |square| board.goals.has(square);
        let sinks = consult(Advisor::Best(&|child| {
            // Boxes that are already off the goals go first.
            let first = u32::from(is_goal(child.haul.from)) << 15 | u32::from(child.shape.regions);
            child.haul.vanishes.then(|| (first << 16 | u32::from((self.order)(child)), child.rank))
        }))?;
        if sinks {
            return Ok(());
        }
        consult(Advisor::Best(&|child| {
            let Shape { regions, detours } = child.shape;
            let wanted = regions <= shape.regions
                && detours <= shape.detours
                && child.rank.tie() < rank.tie()
                && is_goal(child.haul.from);
            by_rank(child, wanted)
        }))?;
        for feature in [REGIONS, DETOURS] {
            consult(Advisor::Best(&|child| {
                by_rank(child, child.rank.feature(feature) < rank.feature(feature))
            }))?;
        }
        consult(Advisor::Explorer(&|child| by_rank(child, true))).map(drop)
    }

    fn is_content(&self, rank: Rank) -> bool {
        rank.feature(BOXES) == 0
    }
}
