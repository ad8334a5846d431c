//! How a box on any square would part the floor, in constant time.
//!
//! Walls and boxes that touch, even at a corner, form an *island*. The ring of squares around a
//! box has open stretches with obstacles between them. Since the board is flat, two stretches are
//! cut off from each other exactly when one island lies between them both ways round.

use crate::bits::{Bits, Square};
use crate::board::Board;
use crate::level::Direction;

/// How broken up the floor is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub regions: u16,
    /// The ways round a wall that boxes have closed. Each forces a detour on the player.
    pub detours: u16,
}

/// For each side of a box, the sides that the player can walk to from it, one bit each.
pub type Joined = [u8; 4];

/// The obstacles in a ring, whose squares count clockwise from the one on the left.
#[derive(Clone, Copy)]
struct Ring {
    gaps: u8,
    /// A square of each obstacle that parts two open sides, and the open sides that follow it.
    obstacles: [u8; 4],
    stretches: [u8; 4],
    open: u8,
}

static RINGS: [Ring; 256] = {
    let mut rings = [Ring { gaps: 0, obstacles: [0; 4], stretches: [0; 4], open: 0 }; 256];
    let mut blocked = 0;
    while blocked < 256 {
        let ring = &mut rings[blocked];
        let (mut at, mut obstacle) = (0, None);
        // The first lap only finds the obstacle that comes before the first open side.
        while at < 24 {
            let side = 1 << (at % 8 / 2);
            if blocked >> (at % 8) & 1 != 0 {
                obstacle = Some(at as u8 % 8);
            } else if at % 2 == 0 {
                if let (Some(square), 8..16) = (obstacle.take(), at) {
                    ring.obstacles[ring.gaps as usize] = square;
                    ring.gaps += 1;
                }
                let [a, b, c, d] = ring.stretches;
                if ring.gaps > 0 && (a | b | c | d) & side == 0 {
                    ring.stretches[ring.gaps as usize - 1] |= side;
                }
                ring.open |= side;
            }
            at += 1;
        }
        blocked += 1;
    }
    rings
};

pub struct Terrain<'a, const N: usize> {
    board: &'a Board<N>,
    offsets: [i16; 8],
    boxes: Bits<N>,
    /// For each square of floor, which squares of its ring are blocked.
    rings: Vec<u8>,
    /// The number of each wall, and after those of each box.
    pieces: Vec<u16>,
    walls: u16,
    contacts: Vec<(u16, u16)>,
    /// For each piece, the lowest piece of its island: as things stand, and with a box lifted.
    islands: [Vec<u16>; 2],
    /// Which of the two holds now.
    current: usize,
    standing: Shape,
    shape: Shape,
}

impl<'a, const N: usize> Terrain<'a, N> {
    pub fn new(board: &'a Board<N>) -> Self {
        let (stride, squares) = (board.frame.stride as i16, board.frame.squares);
        let offsets = [-1, -1 - stride, -stride, 1 - stride, 1, 1 + stride, stride, stride - 1];
        let (mut rings, mut pieces) = (vec![0; squares], vec![0; squares]);
        for square in board.floor {
            let is_wall = |&at: &usize| !board.floor.has(square.wrapping_add_signed(offsets[at]));
            rings[usize::from(square)] = (0..8).filter(is_wall).map(|at| 1 << at).sum();
        }
        let mut rest = (0..squares as Square).collect::<Bits<N>>() - board.floor;
        let mut walls = 0;
        while let Some(square) = rest.first() {
            let wall = board.cluster(Bits::of(square), &rest);
            wall.into_iter().for_each(|square| pieces[usize::from(square)] = walls);
            (rest, walls) = (rest - wall, walls + 1);
        }
        let shape = Shape { regions: 1, detours: 0 };
        Self {
            board,
            offsets,
            boxes: Bits::EMPTY,
            rings,
            pieces,
            walls,
            contacts: Vec::new(),
            islands: [(0..walls).collect(), Vec::new()],
            current: 0,
            standing: shape,
            shape,
        }
    }

    /// Makes `boxes` the only boxes.
    pub fn set(&mut self, boxes: Bits<N>) -> Shape {
        if boxes == self.boxes {
            return self.standing;
        }
        (boxes ^ self.boxes).into_iter().for_each(|square| self.toggle(square));
        self.boxes = boxes;
        self.contacts.clear();
        self.islands[0].clear();
        self.islands[0].extend(0..self.walls);
        let mut regions = 1;
        // The boxes are put down one by one, so each sees only the walls and the boxes before it.
        for (piece, square) in (self.walls..).zip(boxes) {
            self.pieces[usize::from(square)] = piece;
            let (mut rest, mut earlier, mut last) = (self.rings[usize::from(square)], 0, piece);
            let (islands, mut merged) = (&mut self.islands[0], 0);
            islands.push(piece);
            while rest != 0 {
                let at = rest.trailing_zeros() as usize % 8;
                rest &= rest - 1;
                let neighbour = square.wrapping_add_signed(self.offsets[at]);
                if neighbour < square || !boxes.has(neighbour) {
                    earlier |= 1 << at;
                    let other = self.pieces[usize::from(neighbour)];
                    if std::mem::replace(&mut last, other) != other {
                        self.contacts.push((piece, other));
                        merged += u16::from(unite(islands, piece, other));
                    }
                }
            }
            regions = regions + u16::from(RINGS[earlier].gaps) - merged;
        }
        flatten(&mut self.islands[0]);
        let apart = (0..self.walls).filter(|&wall| self.islands[0][usize::from(wall)] == wall);
        self.standing = Shape { regions, detours: self.walls - apart.count() as u16 };
        self.shape = self.standing;
        self.standing
    }

    #[inline]
    fn toggle(&mut self, square: Square) {
        for (at, &offset) in self.offsets.iter().enumerate() {
            self.rings[usize::from(square.wrapping_add_signed(offset))] ^= 1 << ((at + 4) % 8);
        }
    }

    /// Takes a box off until it is put back, and says whether it parted two regions.
    pub fn lift(&mut self, square: Square) -> bool {
        self.toggle(square);
        if RINGS[usize::from(self.rings[usize::from(square)])].gaps > 1 {
            let [standing, islands] = &mut self.islands;
            let lifted = self.pieces[usize::from(square)];
            let broken = standing[usize::from(lifted)];
            let alone = |(piece, &island)| if island == broken { piece } else { island };
            islands.clear();
            islands.extend((0..standing.len() as u16).zip(&*standing).map(alone));
            for &(one, other) in &self.contacts {
                if standing[usize::from(one)] == broken && one != lifted && other != lifted {
                    unite(islands, one, other);
                }
            }
            flatten(islands);
            self.current = 1;
        }
        let again = self.with_box(square).1;
        self.shape = Shape {
            regions: 2 * self.standing.regions - again.regions,
            detours: 2 * self.standing.detours - again.detours,
        };
        self.shape.regions < self.standing.regions
    }

    pub fn put_back(&mut self, square: Square) {
        self.toggle(square);
        (self.current, self.shape) = (0, self.standing);
    }

    /// Whether the square beside a square of floor is free.
    #[inline(always)]
    pub fn is_open(&self, square: Square, side: Direction) -> bool {
        self.rings[usize::from(square)] >> (2 * side as u8) & 1 == 0
    }

    /// What one more box, on a free square, would do.
    #[inline(always)]
    pub fn with_box(&self, square: Square) -> (Joined, Shape) {
        let ring = &RINGS[usize::from(self.rings[usize::from(square)])];
        let (mut joined, mut shape) = ([ring.open; 4], self.shape);
        if ring.gaps < 2 {
            shape.regions -= u16::from(ring.open == 0);
            return (joined, shape);
        }
        let (mut islands, mut walls) = ([0; 4], 0);
        for gap in 0..usize::from(ring.gaps).min(4) {
            let at = square.wrapping_add_signed(self.offsets[usize::from(ring.obstacles[gap] % 8)]);
            let island = self.islands[self.current][usize::from(self.pieces[usize::from(at)])];
            islands[gap] = island;
            if let Some(before) = islands[..gap].iter().rposition(|&other| other == island) {
                let between = ring.stretches[before..gap].iter().fold(0, |all, sides| all | sides);
                for (side, joined) in joined.iter_mut().enumerate() {
                    *joined &= if between >> side & 1 != 0 { between } else { !between };
                }
                shape.regions += 1;
            } else {
                walls += u16::from(island < self.walls);
            }
        }
        shape.detours += walls.saturating_sub(1);
        (joined, shape)
    }

    pub fn open(&self) -> Bits<N> {
        self.board.floor - self.boxes
    }
}

/// Joins two islands under their lowest piece, and says whether they were apart.
#[inline]
fn unite(islands: &mut [u16], one: u16, other: u16) -> bool {
    let root = |mut piece: u16| {
        piece = islands[usize::from(piece)];
        while islands[usize::from(piece)] != piece {
            piece = islands[usize::from(piece)];
        }
        piece
    };
    let (first, second) = (root(one), root(other));
    for piece in [one, other, first.max(second)] {
        islands[usize::from(piece)] = first.min(second);
    }
    first != second
}

fn flatten(islands: &mut [u16]) {
    for piece in 0..islands.len() {
        islands[piece] = islands[usize::from(islands[piece])];
    }
}
