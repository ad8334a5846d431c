//! A level as searches see it: sets of squares, the player's reach, pushes and pulls.

use crate::bits::{Bits, NARROW_WORDS, Square};
use crate::frame::Frame;
use crate::level::{BOX, Direction, GOAL, INSIDE, Level, PLAYER};

/// The box on `from` goes one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    pub from: Square,
    pub direction: Direction,
}

/// Some or all of the boxes, and the squares that the player can walk to among them.
#[derive(Clone, Copy)]
pub struct Position<const N: usize> {
    pub boxes: Bits<N>,
    pub reach: Bits<N>,
    pub player: Square,
}

pub struct Board<const N: usize> {
    pub frame: Frame,
    pub floor: Bits<N>,
    pub goals: Bits<N>,
    pub start: Position<N>,
    offsets: [i16; 4],
}

/// For each pattern of open squares in the ring around a square, clockwise from the one above:
/// whether its open sides are joined within the ring.
const JOINED: [bool; 256] = {
    let mut table = [false; 256];
    let mut index = 0;
    while index < 256 {
        let ring = index as u8;
        let sides = ring & 0x55;
        let links = sides & ring.rotate_right(1) & ring.rotate_right(2);
        table[index] = sides.count_ones() <= links.count_ones() + 1;
        index += 1;
    }
    table
};

impl<const N: usize> Board<N> {
    pub fn new(level: &Level, frame: Frame) -> Self {
        let [mut floor, mut goals, mut boxes] = [Bits::EMPTY; 3];
        let mut player = 0;
        for (place, cell) in level.cells().filter(|(_, cell)| cell & INSIDE != 0) {
            let square = frame.square(place);
            floor.insert(square);
            if cell & GOAL != 0 {
                goals.insert(square);
            }
            if cell & BOX != 0 {
                boxes.insert(square);
            }
            if cell & PLAYER != 0 {
                player = square;
            }
        }
        Self::from_sets(frame, floor, goals, boxes, player)
    }

    /// An empty room with the player in a corner, and its squares that touch no wall.
    pub fn open_room(width: usize, height: usize) -> (Self, Bits<N>) {
        let frame = Frame::of_room(width, height);
        let rectangle = |rim: usize| {
            let row =
                move |row: usize| (rim + 1..=width - rim).map(move |c| frame.square((row, c)));
            (rim + 1..=height - rim).flat_map(row).collect()
        };
        let corner = frame.square((1, 1));
        (Self::from_sets(frame, rectangle(0), Bits::EMPTY, Bits::EMPTY, corner), rectangle(1))
    }

    fn from_sets(
        frame: Frame,
        floor: Bits<N>,
        goals: Bits<N>,
        boxes: Bits<N>,
        player: Square,
    ) -> Self {
        let offsets = Direction::ALL.map(|direction| direction.offset(frame.stride) as i16);
        let start = Position { boxes, reach: floor, player };
        let mut board = Self { frame, floor, goals, start, offsets };
        board.start = board.position(boxes, player);
        board
    }

    #[inline(always)]
    pub fn next(&self, square: Square, direction: Direction) -> Square {
        square.wrapping_add_signed(self.offsets[direction as usize])
    }

    #[inline(always)]
    pub fn behind(&self, square: Square, direction: Direction) -> Square {
        self.next(square, direction.opposite())
    }

    #[inline(always)]
    pub fn shift(&self, squares: &Bits<N>, direction: Direction) -> Bits<N> {
        // Neither step changes the stride, but they show the compiler its sign.
        let stride = (self.frame.stride as isize & 0xFF).max(1);
        match direction {
            Direction::Left => squares.shifted(-1),
            Direction::Right => squares.shifted(1),
            Direction::Up => squares.shifted(-stride),
            Direction::Down => squares.shifted(stride),
        }
    }

    /// The squares next to any of `squares`.
    #[inline(always)]
    pub fn around(&self, squares: &Bits<N>) -> Bits<N> {
        use Direction::*;
        (self.shift(squares, Left) | self.shift(squares, Right))
            | (self.shift(squares, Up) | self.shift(squares, Down))
    }

    /// `squares`, and those that touch them by a side or a corner.
    #[inline]
    pub fn near(&self, squares: &Bits<N>) -> Bits<N> {
        use Direction::*;
        let wide = *squares | self.shift(squares, Left) | self.shift(squares, Right);
        wide | self.shift(&wide, Up) | self.shift(&wide, Down)
    }

    /// The squares of `among` that are connected to `seed` by sides or corners.
    pub fn cluster(&self, mut seed: Bits<N>, among: &Bits<N>) -> Bits<N> {
        loop {
            let grown = self.near(&seed) & *among;
            if grown == seed {
                return seed;
            }
            seed = grown;
        }
    }

    /// Groups of 2×2 blocks of floor that overlap by a side.
    pub fn rooms(&self) -> impl Iterator<Item = Bits<N>> {
        let pairs = self.floor & self.shift(&self.floor, Direction::Left);
        let mut corners = pairs & self.shift(&pairs, Direction::Up);
        std::iter::from_fn(move || {
            let group = self.flood(Bits::of(corners.first()?), &corners);
            corners -= group;
            let upper = group | self.shift(&group, Direction::Right);
            Some(upper | self.shift(&upper, Direction::Down))
        })
    }

    /// The squares of `open` that are connected to `seed`, which is part of it.
    #[inline(always)]
    pub fn flood(&self, seed: Bits<N>, open: &Bits<N>) -> Bits<N> {
        let mut found = seed;
        if N > NARROW_WORDS {
            // Whole-set steps would make a long corridor cost its length times the board's size.
            let mut stack: Vec<_> = (self.around(&seed) & (*open - seed)).into_iter().collect();
            while let Some(square) = stack.pop() {
                if open.has(square) && !found.has(square) {
                    found.insert(square);
                    stack.extend(Direction::ALL.map(|direction| self.next(square, direction)));
                }
            }
            return found;
        }
        loop {
            let grown = found | self.around(&found) & *open;
            if grown == found {
                return found;
            }
            found = grown.run_right(open);
        }
    }

    #[inline]
    pub fn position(&self, boxes: Bits<N>, player: Square) -> Position<N> {
        Position { boxes, reach: self.flood(Bits::of(player), &(self.floor - boxes)), player }
    }

    /// `position` with only some of its boxes.
    #[inline]
    pub fn keeping(&self, position: &Position<N>, boxes: Bits<N>) -> Position<N> {
        Position { boxes, reach: self.flood(position.reach, &(self.floor - boxes)), ..*position }
    }

    /// One position for each region that `boxes` leave to the player.
    pub fn positions(&self, boxes: Bits<N>) -> impl Iterator<Item = Position<N>> {
        let mut left = self.floor - boxes;
        std::iter::from_fn(move || {
            let position = self.position(boxes, left.first()?);
            left -= position.reach;
            Some(position)
        })
    }

    /// The position after a box is pushed or pulled in a straight line.
    #[inline(always)]
    pub fn after(
        &self,
        before: &Position<N>,
        from: Square,
        to: Square,
        player: Square,
    ) -> Position<N> {
        let boxes = before.boxes.moved(from, to);
        let open = self.floor - boxes;
        // Unless the box may cut the old region in two, the flood goes on from that region.
        let whole = !before.reach.has(to) || self.is_joined_around(to, &open);
        let seed = if whole { before.reach.without(to) } else { Bits::EMPTY };
        Position { boxes, reach: self.flood(seed.with(player), &open), player }
    }

    #[inline(always)]
    fn is_joined_around(&self, square: Square, open: &Bits<N>) -> bool {
        let (up, down) = (self.next(square, Direction::Up), self.next(square, Direction::Down));
        let ring = [up, up + 1, square + 1, down + 1, down, down - 1, square - 1, up - 1];
        JOINED[ring.iter().rev().fold(0, |bits, &at| bits << 1 | usize::from(open.has(at)))]
    }

    /// The boxes that the player can push in a direction.
    #[inline(always)]
    pub fn pushable(&self, position: &Position<N>, direction: Direction) -> Bits<N> {
        let open = self.floor - position.boxes;
        position.boxes
            & self.shift(&position.reach, direction)
            & self.shift(&open, direction.opposite())
    }

    /// The boxes that a push in a direction can just have brought to where they are.
    #[inline(always)]
    pub fn pullable(&self, position: &Position<N>, direction: Direction) -> Bits<N> {
        let with_room = position.reach & self.shift(&position.reach, direction);
        position.boxes & self.shift(&with_room, direction)
    }

    /// Undoes the push in a direction that brought a box to `square`.
    #[inline(always)]
    pub fn pull(
        &self,
        position: &Position<N>,
        square: Square,
        direction: Direction,
    ) -> Position<N> {
        let to = self.behind(square, direction);
        self.after(position, square, to, self.behind(to, direction))
    }

    /// Where boxes on `sources` could be pushed over `open`, if the player could go anywhere.
    pub fn push_range(&self, sources: Bits<N>, open: &Bits<N>) -> Bits<N> {
        self.spread(sources, |found, direction| {
            self.shift(&(*found & self.shift(open, direction)), direction) & *open
        })
    }

    /// Where boxes could be pushed to `targets` from, if the player could go anywhere.
    pub fn pull_range(&self, targets: Bits<N>, open: &Bits<N>) -> Bits<N> {
        self.spread(targets, |found, direction| {
            self.shift(found, direction.opposite()) & *open & self.shift(open, direction)
        })
    }

    #[inline(always)]
    fn spread(&self, mut found: Bits<N>, step: impl Fn(&Bits<N>, Direction) -> Bits<N>) -> Bits<N> {
        loop {
            let before = found;
            for direction in Direction::ALL {
                found |= step(&found, direction);
            }
            if found == before {
                return found;
            }
        }
    }

    /// The single pushes of the one straight slide that turns `before` into `after`.
    pub fn slide_between(&self, before: &Bits<N>, after: &Bits<N>) -> impl Iterator<Item = Push> {
        let [from, to] = [*before - *after, *after - *before].map(|set| set.first().unwrap_or(0));
        let vertical = usize::from(from.abs_diff(to)) >= self.frame.stride;
        self.slide(from, to, Direction::ALL[usize::from(vertical) + 2 * usize::from(to > from)])
    }

    pub fn slide(
        &self,
        from: Square,
        to: Square,
        direction: Direction,
    ) -> impl Iterator<Item = Push> {
        std::iter::successors(Some(from), move |&square| Some(self.next(square, direction)))
            .take_while(move |&square| square != to)
            .map(move |from| Push { from, direction })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn plain_reach<const N: usize>(board: &Board<N>, position: &Position<N>) -> Vec<Square> {
        let (mut found, mut stack) = (BTreeSet::new(), vec![position.player]);
        while let Some(square) = stack.pop() {
            if board.floor.has(square) && !position.boxes.has(square) && found.insert(square) {
                stack.extend(Direction::ALL.map(|direction| board.next(square, direction)));
            }
        }
        found.into_iter().collect()
    }

    fn play_at_random<const N: usize>(width: usize, height: usize) {
        let mut random = fastrand::Rng::with_seed(N as u64);
        let mut played = 0;
        for _ in 0..20 {
            let (mut board, inner) = Board::<N>::open_room(width, height);
            assert!(board.frame.fits(N));
            let mut some =
                |squares: Bits<N>| squares.into_iter().filter(|_| random.u8(..5) == 0).collect();
            let walls: Bits<N> = some(inner);
            let boxes = some(inner - walls);
            board.floor -= walls;
            let mut position = board.position(boxes, board.start.player);
            for _ in 0..60 {
                let direction = Direction::ALL[random.usize(..4)];
                let pulls = random.bool();
                let movers = if pulls {
                    board.pullable(&position, direction)
                } else {
                    board.pushable(&position, direction)
                };
                let Some(from) = random.choice(Vec::from_iter(movers)) else { continue };
                position = if pulls {
                    board.pull(&position, from, direction)
                } else {
                    board.after(&position, from, board.next(from, direction), from)
                };
                assert!(position.boxes.within(&board.floor) && position.boxes.len() == boxes.len());
                assert_eq!(Vec::from_iter(position.reach), plain_reach(&board, &position));
                played += 1;
            }
        }
        assert!(played > 300);
    }

    #[test]
    fn the_reach_after_a_move_is_that_of_a_plain_walk_at_every_size() {
        play_at_random::<2>(10, 9);
        play_at_random::<5>(17, 15);
        play_at_random::<16>(62, 14);
        play_at_random::<48>(63, 20);
        play_at_random::<256>(126, 30);
    }
}
