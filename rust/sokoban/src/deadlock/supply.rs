//! Whether each target can still get a box of its own, once frozen boxes count as walls.

use crate::bits::{Bits, Square};
use crate::board::Position;
use crate::haul::course::Course;
use crate::haul::ranges::Ranges;
use crate::haul::terrain::Terrain;
use crate::level::Direction;
use crate::search::table::{Key, Table};
use crate::search::work::{Halt, Work};

/// What follows from one set of frozen boxes.
pub struct Supply<const N: usize> {
    /// The squares from which a box still reaches a target.
    pub live: Bits<N>,
    /// The same for each target that is not frozen, the smallest set first.
    sources: Vec<Bits<N>>,
    /// For each region that the player could end in, the boxes that nobody could have pushed to
    /// their goals, and where the player can have been.
    endings: Vec<Position<N>>,
}

impl<const N: usize> Supply<N> {
    fn new(
        course: &Course<N>,
        terrain: &mut Terrain<N>,
        frozen: Bits<N>,
        work: &mut Work,
    ) -> Result<Self, Halt> {
        let board = course.board;
        let ranges = Ranges::new(board, terrain, frozen);
        let mut sources = Vec::new();
        for target in course.targets - frozen {
            work.generate_many(Ranges::<N>::NODES)?;
            sources.push(ranges.from(Bits::of(target), !course.pulls));
        }
        sources.sort_by_cached_key(Bits::len);
        let live = sources.iter().fold(Bits::EMPTY, |all, &sources| all | sources) & course.live;
        let unpack = |mut end: Position<N>| loop {
            let pullable = Direction::ALL.map(|way| board.pullable(&end, way));
            let loose = pullable.into_iter().fold(Bits::EMPTY, |all, some| all | some) - frozen;
            if loose.is_empty() {
                return end;
            }
            end = board.keeping(&end, end.boxes - loose);
        };
        let mut endings = Vec::new();
        for end in board.positions(board.goals).take_while(|_| !course.pulls).map(unpack) {
            work.generate_many(10)?;
            endings.push(end);
            if end.boxes == frozen && end.reach == board.floor - frozen {
                break;
            }
        }
        Ok(Self { live, sources, endings })
    }

    /// `position` may have fewer boxes than there are targets only when pulling.
    pub fn suffices(&self, position: &Position<N>, frozen: &Bits<N>) -> bool {
        let fits =
            |end: &Position<N>| end.boxes.within(&position.boxes) && end.reach.has(position.player);
        (self.endings.is_empty() || self.endings.iter().any(fits))
            && can_match(&self.sources, position.boxes - *frozen)
    }
}

/// Whether each of `boxes` can be given a different one of the sets, which holds it.
pub fn can_match<const N: usize>(sets: &[Bits<N>], boxes: Bits<N>) -> bool {
    let mut free = boxes;
    for set in sets {
        if let Some(square) = (*set & free).first() {
            free = free.without(square);
        }
    }
    if free.is_empty() {
        return true;
    }
    // Kuhn's method, since the greedy choice was not good enough.
    let (mut free, mut taken) = (boxes, Vec::new());
    (0..sets.len()).for_each(|set| _ = augment(sets, set, &mut taken, &mut free, &mut { boxes }));
    free.is_empty()
}

fn augment<const N: usize>(
    sets: &[Bits<N>],
    set: usize,
    taken: &mut Vec<(Square, usize)>,
    free: &mut Bits<N>,
    untried: &mut Bits<N>,
) -> bool {
    if let Some(square) = (sets[set] & *free).first() {
        *free = free.without(square);
        taken.push((square, set));
        return true;
    }
    let candidates = sets[set] & *untried;
    *untried -= candidates;
    for index in 0..if candidates.is_empty() { 0 } else { taken.len() } {
        let (square, holder) = taken[index];
        if candidates.has(square) && augment(sets, holder, taken, free, untried) {
            taken[index].1 = set;
            return true;
        }
    }
    false
}

/// The supplies of the frozen sets that have come up.
#[derive(Default)]
pub struct Supplies<const N: usize>(Table<N, Supply<N>>);

impl<const N: usize> Supplies<N> {
    /// The frozen boxes among `boxes`, and their supply.
    pub fn of(
        &mut self,
        course: &Course<N>,
        terrain: &mut Terrain<N>,
        boxes: Bits<N>,
        memory: usize,
        work: &mut Work,
    ) -> Result<(Bits<N>, &Supply<N>), Halt> {
        let frozen = match course.pulls {
            true => Bits::EMPTY,
            false => course.problem.freeze.frozen(course.board, boxes & course.targets),
        };
        let key = Key { boxes: frozen, player: 0 };
        let index = match self.0.find(&key) {
            Some(index) => index,
            None => {
                let targets = course.targets.len();
                if self.0.len() as usize * (targets + 16) * size_of::<Bits<N>>() > memory {
                    self.0 = Table::default();
                }
                let supply = Supply::new(course, terrain, frozen, work)?;
                self.0.entry(key, supply, usize::MAX, work)?.0
            }
        };
        Ok((frozen, &self.0[index].value))
    }
}
