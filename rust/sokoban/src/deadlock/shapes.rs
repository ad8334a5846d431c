//! A table of dead shapes: every way to fill 4×3 squares with walls and boxes.
//!
//! A shape is dead if its boxes cannot all be pushed out of it, even with open floor all around
//! and the player starting outside. That holds in any level where the shape covers no goal. The
//! table serves the whole process, and each entry is worked out when it is first asked for.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::bits::{Bits, Square};
use crate::board::Board;
use crate::level::Direction;

const WIDTH: usize = 4;
const DEPTH: usize = 3;
const UNKNOWN: u8 = 0;
const ALIVE: u8 = 1;
const DEAD: u8 = 2;
const SHAPES: usize = 3usize.pow((WIDTH * DEPTH) as u32);

static VERDICTS: [AtomicU8; SHAPES] = [const { AtomicU8::new(UNKNOWN) }; SHAPES];

/// The boxes of a dead shape that lies ahead of the player, if the box that was just pushed to
/// `square` is in the middle of its near edge.
pub fn dead_shape<const N: usize>(
    board: &Board<N>,
    boxes: &Bits<N>,
    square: Square,
    direction: Direction,
) -> Option<Bits<N>> {
    let stride = board.frame.stride;
    let (ahead, across) = (direction.offset(stride), direction.sideways().offset(stride));
    'window: for across in [across, -across] {
        let (mut shape, mut inside) = (0, Bits::EMPTY);
        for cell in (0..(WIDTH * DEPTH) as isize).rev() {
            let (row, column) = (cell / WIDTH as isize, cell % WIDTH as isize - 1);
            let at = square as isize + row * ahead + column * across;
            shape *= 3;
            if at < 0 || at as usize >= board.frame.squares || !board.floor.has(at as Square) {
                shape += 1;
            } else if board.goals.has(at as Square) || at == square as isize - ahead {
                continue 'window;
            } else if boxes.has(at as Square) {
                shape += 2;
                inside.insert(at as Square);
            }
        }
        if VERDICTS[shape].load(Relaxed) == UNKNOWN {
            VERDICTS[shape].store(if can_be_cleared(shape) { ALIVE } else { DEAD }, Relaxed);
        }
        if VERDICTS[shape].load(Relaxed) == DEAD {
            return Some(inside);
        }
    }
    None
}

fn can_be_cleared(shape: usize) -> bool {
    let (mut board, window) = Board::<2>::open_room(WIDTH + 2, DEPTH + 2);
    let mut boxes = Bits::EMPTY;
    for (cell, square) in window.into_iter().enumerate() {
        match shape / 3usize.pow(cell as u32) % 3 {
            1 => board.floor = board.floor.without(square),
            2 => boxes.insert(square),
            _ => {}
        }
    }
    let mut seen = vec![board.position(boxes, board.start.player)];
    let mut done = 0;
    'positions: while let Some(&position) = seen.get(done) {
        done += 1;
        for direction in Direction::ALL {
            for from in board.pushable(&position, direction) {
                let boxes = position.boxes.moved(from, board.next(from, direction));
                let next = board.position(boxes & window, from);
                if next.boxes != boxes {
                    // A dead part of the first position is all that is needed, so start again with
                    // the boxes that are still where they were.
                    let kept = seen[0].boxes & next.boxes;
                    (seen, done) = (vec![board.position(kept, board.start.player)], 0);
                    continue 'positions;
                }
                if !seen.iter().any(|old| old.boxes == boxes && old.reach == next.reach) {
                    seen.push(next);
                }
            }
        }
    }
    seen[0].boxes.is_empty()
}
