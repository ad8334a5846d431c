//! Moves that take one box any distance, by pushes or by pulls, while the others stand still.

pub mod course;
pub mod ranges;
pub mod terrain;

use crate::bits::{Bits, Square};
use crate::board::{Board, Position, Push};
use crate::level::Direction;
use terrain::{Shape, Terrain};

/// The box on `from` goes to `to`, and the player ends next to it, on `side`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Haul {
    pub from: Square,
    pub to: Square,
    pub side: Direction,
    /// The box then leaves the board, as it can in the search for a plan.
    pub vanishes: bool,
}

impl Haul {
    pub fn stay(square: Square) -> Self {
        Self { from: square, to: square, side: Direction::Left, vanishes: false }
    }

    #[inline]
    pub fn play<const N: usize>(&self, board: &Board<N>, boxes: &Bits<N>) -> Position<N> {
        let boxes =
            if self.vanishes { boxes.without(self.from) } else { boxes.moved(self.from, self.to) };
        board.position(boxes, board.next(self.to, self.side))
    }
}

/// A place that the box has come to.
#[derive(Clone, Copy)]
pub struct Stop {
    pub haul: Haul,
    pub steps: u16,
    pub shape: Shape,
    /// The sides of the box that the player can walk to, one bit each.
    sides: u8,
    previous: u32,
}

/// Finds the hauls of one box after another, breadth first.
pub struct Hauler<'a, const N: usize> {
    board: &'a Board<N>,
    pub terrain: Terrain<'a, N>,
    seen_sides: Vec<u8>,
    stops: Vec<Stop>,
}

impl<'a, const N: usize> Hauler<'a, N> {
    pub fn new(board: &'a Board<N>) -> Self {
        let seen_sides = vec![0; board.frame.squares];
        Self { board, terrain: Terrain::new(board), seen_sides, stops: Vec::new() }
    }

    /// Every position that moving the box on `from` over `allowed` leads to, nearest first, and
    /// whether that box parts two regions now. The terrain must hold the boxes of `position`.
    pub fn hauls(
        &mut self,
        position: &Position<N>,
        from: Square,
        pulls: bool,
        allowed: &Bits<N>,
    ) -> (&[Stop], bool) {
        let Self { board, terrain, seen_sides, stops } = self;
        let reached = |&side: &Direction| position.reach.has(board.next(from, side));
        let sides = Direction::ALL.into_iter().filter(reached).map(|side| 1 << side as u8).sum();
        let haul = Haul::stay(from);
        let is_door = terrain.lift(from);
        stops.clear();
        stops.push(Stop { haul, steps: 0, shape: Shape::default(), sides, previous: 0 });
        seen_sides[usize::from(from)] = sides;
        let mut done = 0;
        while let Some(&Stop { haul: Haul { to: at, .. }, steps, mut sides, .. }) = stops.get(done)
        {
            while sides != 0 {
                let side = Direction::ALL[sides.trailing_zeros() as usize % 4];
                sides &= sides - 1;
                let way = if pulls { side } else { side.opposite() };
                let to = board.next(at, way);
                if seen_sides[usize::from(to)] >> side as u8 & 1 == 0
                    && terrain.is_open(if pulls { to } else { at }, way)
                    && allowed.has(to)
                {
                    let (joined, shape) = terrain.with_box(to);
                    let (haul, sides) = (Haul { to, side, ..haul }, joined[side as usize]);
                    seen_sides[usize::from(to)] |= sides;
                    stops.push(Stop {
                        haul,
                        steps: steps + 1,
                        shape,
                        sides,
                        previous: done as u32,
                    });
                }
            }
            done += 1;
        }
        stops.iter().for_each(|stop| seen_sides[usize::from(stop.haul.to)] = 0);
        terrain.put_back(from);
        (&stops[1..], is_door)
    }

    /// The fewest pushes that take the box on `from` to `to` and leave the player in `reach`.
    pub fn pushes(
        &mut self,
        position: &Position<N>,
        (from, to): (Square, Square),
        reach: &Bits<N>,
    ) -> Vec<Push> {
        let board = self.board;
        self.terrain.set(position.boxes);
        let (stops, _) = self.hauls(position, from, false, &board.floor);
        let ends = |stop: &Stop| stop.haul.to == to && reach.has(board.next(to, stop.haul.side));
        let mut index = 1 + stops.iter().position(ends).expect("the search made this move");
        let mut pushes = Vec::new();
        while index != 0 {
            let Stop { haul: Haul { to, side, .. }, previous, .. } = self.stops[index];
            pushes.push(Push { from: board.next(to, side), direction: side.opposite() });
            index = previous as usize;
        }
        pushes.reverse();
        pushes
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use fastrand::Rng;

    use super::ranges::Ranges;
    use super::*;

    /// A room with walls and boxes strewn about, less the floor that the walls shut off.
    fn strewn(random: &mut Rng) -> (Board<2>, Position<2>) {
        let (mut board, _) = Board::<2>::open_room(9, 8);
        let player = board.start.player;
        let mut some = |squares: Bits<2>| {
            let odds = random.u8(3..12);
            squares.without(player).into_iter().filter(|_| random.u8(..odds) == 0).collect()
        };
        board.floor = board.position(some(board.floor), player).reach;
        let position = board.position(some(board.floor), player);
        (board, position)
    }

    /// The fewest single steps to each place of one box and region of the player.
    fn step_by_step(
        board: &Board<2>,
        start: &Position<2>,
        from: Square,
        pulls: bool,
    ) -> BTreeMap<(Square, Option<Square>), u16> {
        let mut found = BTreeMap::from([((from, start.reach.first()), 0)]);
        let mut queue = std::collections::VecDeque::from([(*start, from, 0)]);
        while let Some((position, at, steps)) = queue.pop_front() {
            for way in Direction::ALL {
                let to = board.next(at, way);
                let next = match pulls {
                    true if board.pullable(&position, way.opposite()).has(at) => {
                        board.pull(&position, at, way.opposite())
                    }
                    false if board.pushable(&position, way).has(at) => {
                        board.after(&position, at, to, at)
                    }
                    _ => continue,
                };
                found.entry((to, next.reach.first())).or_insert_with(|| {
                    queue.push_back((next, to, steps + 1));
                    steps + 1
                });
            }
        }
        found.remove(&(from, start.reach.first()));
        found
    }

    fn plain_shape(board: &Board<2>, boxes: Bits<2>) -> Shape {
        let walls = (0..board.frame.squares as Square).collect::<Bits<2>>() - board.floor;
        let islands = |among: Bits<2>| {
            let firsts =
                walls.into_iter().map(|wall| board.cluster(Bits::of(wall), &among).first());
            firsts.flatten().collect::<Bits<2>>().len()
        };
        let detours = (islands(walls) - islands(walls | boxes)) as u16;
        Shape { regions: board.positions(boxes).count() as u16, detours }
    }

    #[test]
    fn hauls_and_their_shapes_are_those_of_single_steps_and_floods() {
        let mut total = 0;
        for seed in 0..300 {
            let (board, position) = strewn(&mut Rng::with_seed(seed));
            let mut hauler = Hauler::new(&board);
            assert_eq!(hauler.terrain.set(position.boxes), plain_shape(&board, position.boxes));
            for (from, pulls) in position.boxes.into_iter().flat_map(|at| [(at, false), (at, true)])
            {
                let stops = hauler.hauls(&position, from, pulls, &board.floor).0;
                let end = |stop: &Stop| stop.haul.play(&board, &position.boxes);
                let mut found = Vec::from_iter(
                    stops.iter().map(|stop| ((stop.haul.to, end(stop).reach.first()), stop.steps)),
                );
                found.sort();
                assert_eq!(
                    found,
                    Vec::from_iter(step_by_step(&board, &position, from, pulls)),
                    "seed {seed}"
                );
                for stop in stops.iter().step_by(5) {
                    assert_eq!(stop.shape, plain_shape(&board, end(stop).boxes), "seed {seed}");
                }
                total += stops.len();
            }
        }
        assert!(total > 10_000);
    }

    #[test]
    fn ranges_are_those_of_single_steps_from_any_side() {
        for seed in 0..300 {
            let (board, Position { boxes, .. }) = strewn(&mut Rng::with_seed(seed));
            let Some(from) = boxes.into_iter().nth(boxes.len() / 2) else { continue };
            let ranges = Ranges::new(&board, &mut Terrain::new(&board), boxes.without(from));
            for pulls in [false, true] {
                let mut expected = vec![u16::MAX; board.frame.squares];
                expected[usize::from(from)] = 0;
                for position in board.positions(boxes) {
                    for ((to, _), steps) in step_by_step(&board, &position, from, pulls) {
                        expected[usize::from(to)] = expected[usize::from(to)].min(steps);
                    }
                }
                assert_eq!(
                    ranges.distances(Bits::of(from), pulls, u16::MAX),
                    expected,
                    "seed {seed}"
                );
            }
        }
    }
}
