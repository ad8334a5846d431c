//! Pushing by a packing plan.

use super::hotspots::Hotspots;
use super::plan::Plan;
use super::{Advisor, Child, Consult, Guide, Rank, by_box, by_rank};
use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::haul::course::Course;
use crate::haul::terrain::Shape;
use crate::search::feature::atlas::Atlas;
use crate::search::feature::dice::Dice;
use crate::search::work::{Halt, Work};

/// The steps of the plan that are still to do.
const UNPACKED: usize = 0;
const REGIONS: usize = 1;
const DETOURS: usize = 2;
/// The boxes that the plan is about to cut off.
const DOOMED: usize = 3;
const HOTSPOTS: usize = 4;

pub struct Follow<'a, const N: usize> {
    atlas: &'a Atlas<'a, N>,
    course: &'a Course<'a, N>,
    hotspots: &'a Hotspots<N>,
    plan: Plan<N>,
    near: Vec<(usize, Option<Square>)>,
    /// For each stage, once it is needed: the walk to its doomed squares, and to the next to fill.
    walks: Vec<Option<[Vec<u16>; 2]>>,
    cell: &'static [usize],
    counts_detours: bool,
    /// Whether boxes keep away from the goals, which leaves room to pack, or close in.
    keeps_away: bool,
    insists: bool,
}

impl<'a, const N: usize> Follow<'a, N> {
    pub fn new(
        atlas: &'a Atlas<'a, N>,
        course: &'a Course<'a, N>,
        hotspots: &'a Hotspots<N>,
        plan: Plan<N>,
        dice: &mut Dice,
    ) -> Self {
        let walks = vec![None; plan.stages.len()];
        let cell = dice.pick([
            &[UNPACKED, REGIONS, DOOMED][..],
            &[UNPACKED, REGIONS, DETOURS],
            &[UNPACKED, REGIONS, DETOURS, DOOMED, HOTSPOTS],
        ]);
        let [counts_detours, keeps_away, insists] =
            std::array::from_fn(|_| dice.pick([true, true, false]));
        Self {
            atlas,
            course,
            hotspots,
            plan,
            near: Vec::new(),
            walks,
            cell,
            counts_detours,
            keeps_away,
            insists,
        }
    }
}

impl<const N: usize> Guide<N> for Follow<'_, N> {
    fn rank(
        &mut self,
        position: &Position<N>,
        _: &mut dyn Iterator<Item = Square>,
        children: &mut Vec<Child>,
        _: &mut Work,
    ) -> Result<(), Halt> {
        let (stages, distances) = (&self.plan.stages, &self.course.distances);
        let distance = |square: Square| u32::from(distances[usize::from(square)]);
        let total: u32 = position.boxes.into_iter().map(distance).sum();
        self.plan.near(&position.boxes, &mut self.near);
        let last = stages.len() - 1;
        for (from, children) in by_box(children) {
            let others = position.boxes.without(from);
            // What each square would complete, down to the stage that needs no more.
            let mut completes = Vec::new();
            let mut reached = None;
            for &(index, missing) in &self.near {
                match (missing, stages[index].boxes.has(from)) {
                    (None, false) => {
                        reached = Some(index);
                        break;
                    }
                    (None, true) => completes.push((from, index)),
                    (Some(square), false) => completes.push((square, index)),
                    (Some(_), true) => {}
                }
            }
            let lacking = if reached.is_some() { Bits::EMPTY } else { stages[0].boxes - others };
            let (usual, lacks) = (reached.unwrap_or(0), lacking.len());
            let doomed = |index: usize| (stages[index].doomed & others).len() as u32;
            let (usually_doomed, hotspots) = (doomed(usual), self.hotspots.counter(others));
            for child in children {
                let to = child.haul.to;
                let (stage, lacks, doomed) = match completes.iter().find(|pair| pair.0 == to) {
                    Some(&(_, index)) => (index, 0, doomed(index)),
                    None => (usual, lacks - usize::from(lacking.has(to)), usually_doomed),
                };
                let features = [
                    (last - stage + lacks) as u32,
                    child.shape.regions.into(),
                    if self.counts_detours { child.shape.detours.into() } else { 0 },
                    doomed + u32::from(stages[stage].doomed.has(to)),
                    hotspots(to),
                ];
                let spread = total - distance(from) + distance(to);
                child.rank = Rank::new(
                    features,
                    if self.keeps_away { Rank::MOST_TIE.saturating_sub(spread) } else { spread },
                );
            }
        }
        Ok(())
    }

    fn cell(&self) -> &'static [usize] {
        self.cell
    }

    fn insists(&self) -> bool {
        self.insists
    }

    fn advise(&mut self, rank: Rank, _: Shape, consult: &mut Consult) -> Result<(), Halt> {
        let keeps = |child: &Child, feature| child.rank.feature(feature) <= rank.feature(feature);
        let mut improve = |feature| {
            consult(Advisor::Best(&|child| {
                let gains = child.rank.feature(feature) < rank.feature(feature);
                by_rank(child, gains && keeps(child, UNPACKED))
            }))
        };
        let packs = improve(UNPACKED)?;
        for feature in [REGIONS, DETOURS, HOTSPOTS] {
            improve(feature)?;
        }
        let (atlas, stages) = (self.atlas, &self.plan.stages);
        consult(Advisor::Explorer(&|child| {
            by_rank(child, keeps(child, UNPACKED) && atlas.is_reversible(&child.haul))
        }))?;

        let index = (stages.len() - 1).checked_sub(rank.feature(UNPACKED) as usize);
        let Some(index) = index.filter(|index| index + 1 < stages.len()) else { return Ok(()) };
        let [from_doomed, from_next] = &*self.walks[index].get_or_insert_with(|| {
            let (board, stage) = (self.course.board, &stages[index]);
            let next = stages[index + 1].boxes - stage.boxes;
            [
                board.walks(stage.doomed, &(board.floor - stage.boxes)),
                board.walks(next, &board.floor),
            ]
        });
        // The nearest box goes as far away as it can.
        let clears = |child: &Child, walks: &[u16]| {
            let [from, to] = [child.haul.from, child.haul.to].map(|at| walks[usize::from(at)]);
            let harmless =
                [UNPACKED, REGIONS, DETOURS].iter().all(|&feature| keeps(child, feature));
            (to > from && harmless).then(|| (u32::from(from) << 16 | u32::from(!to), child.rank))
        };
        if rank.feature(DOOMED) > 0 {
            consult(Advisor::Best(&|child| {
                clears(child, from_doomed)
                    .filter(|_| keeps(child, DOOMED) && atlas.is_reversible(&child.haul))
            }))?;
        }
        if !packs {
            consult(Advisor::Best(&|child| clears(child, from_next)))?;
        }
        Ok(())
    }
}
