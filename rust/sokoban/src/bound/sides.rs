//! Which side of a box the player is on.
//!
//! A box on a cut vertex of the floor splits it, and the player stays in one part until that box
//! moves. A *spot* is a square together with such a part. One depth-first search finds them all
//! (Hopcroft and Tarjan's articulation points).

use crate::bits::Square;
use crate::board::Board;
use crate::level::Direction;

pub type Spot = u32;

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// The subtree of this square holds the visits `enter..leave`.
    enter: u16,
    leave: u16,
    first_spot: Spot,
    /// The neighbours whose subtrees a box here cuts off.
    cut_off: [Square; 4],
    cuts: u8,
}

pub struct Sides {
    vertices: Vec<Vertex>,
    pub spots: usize,
}

impl Sides {
    pub fn new<const N: usize>(board: &Board<N>) -> Self {
        let mut vertices = vec![Vertex::default(); board.frame.squares];
        let mut clock = 1;
        vertices[usize::from(board.start.player)].enter = clock;
        // Each square, the directions tried, and the earliest visit that its subtree touches.
        let mut stack = vec![(board.start.player, 0, clock)];
        while let Some((square, tried, low)) = stack.last_mut() {
            if let Some(&direction) = Direction::ALL.get(*tried) {
                *tried += 1;
                let next = board.next(*square, direction);
                match &mut vertices[usize::from(next)].enter {
                    _ if !board.floor.has(next) => {}
                    enter @ 0 => {
                        clock += 1;
                        *enter = clock;
                        stack.push((next, 0, clock));
                    }
                    enter => *low = (*low).min(*enter),
                }
                continue;
            }
            let (square, low) = (*square, *low);
            stack.pop();
            vertices[usize::from(square)].leave = clock + 1;
            if let Some((parent, _, parent_low)) = stack.last_mut() {
                *parent_low = low.min(*parent_low);
                let parent = &mut vertices[usize::from(*parent)];
                if low >= parent.enter {
                    parent.cut_off[usize::from(parent.cuts)] = square;
                    parent.cuts += 1;
                }
            }
        }
        let mut spots = 0;
        for square in board.floor {
            let vertex = &mut vertices[usize::from(square)];
            vertex.first_spot = spots;
            spots += 1 + Spot::from(vertex.cuts);
        }
        Self { vertices, spots: spots as usize }
    }

    /// The spot of a box on `square`, with the player anywhere else.
    #[inline]
    pub fn spot(&self, square: Square, player: Square) -> Spot {
        let vertex = &self.vertices[usize::from(square)];
        let part = vertex.cut_off[..usize::from(vertex.cuts)].iter().position(|&child| {
            let child = &self.vertices[usize::from(child)];
            (child.enter..child.leave).contains(&self.vertices[usize::from(player)].enter)
        });
        vertex.first_spot + part.map_or(0, |part| part as Spot + 1)
    }

    pub fn spots_of(&self, square: Square) -> std::ops::RangeInclusive<Spot> {
        let vertex = &self.vertices[usize::from(square)];
        vertex.first_spot..=vertex.first_spot + Spot::from(vertex.cuts)
    }
}
