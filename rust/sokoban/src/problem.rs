//! What is worked out once for a level, and the cheap tests that every search makes with it.

use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::bound::DEAD;
use crate::bound::distances::{Distances, LoneBox};
use crate::bound::matching::{Matching, Paths};
use crate::deadlock::corral::pi_corral;
use crate::deadlock::freeze::Freeze;
use crate::deadlock::shapes::dead_shape;
use crate::level::Direction;
use crate::search::work::{Halt, Work};
use crate::techniques::{Technique, Techniques};
use crate::tunnels::tunnel;

/// One move of a search: a push, with any more that a tunnel forces.
#[derive(Clone, Copy)]
pub struct Slide {
    pub from: Square,
    pub to: Square,
    pub direction: Direction,
    pub pushes: u8,
    pub waste: u32,
}

pub struct Problem<'a, const N: usize> {
    pub board: &'a Board<N>,
    pub techniques: Techniques,
    pub distances: Distances,
    /// The squares from which a box can reach a goal.
    pub live: Bits<N>,
    /// For each direction, the squares from which such a push leaves a box able to reach a goal.
    pub viable: [Bits<N>; 4],
    pub freeze: Freeze<N>,
    wastes: Vec<[u32; 4]>,
    slides: Vec<[Slide; 4]>,
}

impl<'a, const N: usize> Problem<'a, N> {
    /// About what it takes, with the tables that each search keeps by square.
    pub fn bytes(board: &Board<N>, lone: &LoneBox) -> usize {
        lone.sides.spots * board.goals.len() * size_of::<u16>() + 200 * board.frame.squares
    }

    pub fn new(board: &'a Board<N>, distances: Distances, techniques: Techniques) -> Self {
        let mut wastes = vec![[DEAD; 4]; board.frame.squares];
        let mut viable = [Bits::EMPTY; 4];
        let mut live = board.goals;
        for direction in Direction::ALL {
            let roomy = board.shift(&board.floor, direction)
                & board.shift(&board.floor, direction.opposite());
            for from in board.floor & roomy {
                let before = distances.height(from, board.behind(from, direction));
                if let Some((before, after)) =
                    before.zip(distances.height(board.next(from, direction), from))
                {
                    wastes[usize::from(from)][direction as usize] = (1 + after - before) as u32;
                    viable[direction as usize].insert(from);
                    live.insert(from);
                }
            }
        }
        let slide = |from: Square, direction: Direction| {
            let mut slide = Slide { from, to: from, direction, pushes: 0, waste: 0 };
            loop {
                let at = slide.to;
                slide.waste = (slide.waste + wastes[usize::from(at)][direction as usize]).min(DEAD);
                (slide.to, slide.pushes) = (board.next(at, direction), slide.pushes + 1);
                if slide.waste == DEAD
                    || !techniques.has(Technique::Tunnels)
                    || tunnel(board, &distances.sides, at, direction).is_none()
                {
                    return slide;
                }
            }
        };
        let squares = 0..board.frame.squares as Square;
        let slides =
            squares.map(|from| Direction::ALL.map(|direction| slide(from, direction))).collect();
        Self {
            board,
            techniques,
            distances,
            live,
            viable,
            freeze: Freeze::new(board, &live),
            wastes,
            slides,
        }
    }

    /// The waste of one push, which is [`DEAD`] if the box could then reach no goal.
    #[inline]
    pub fn waste(&self, from: Square, direction: Direction) -> u32 {
        self.wastes[usize::from(from)][direction as usize]
    }

    #[inline]
    pub fn slide(&self, from: Square, direction: Direction) -> Slide {
        self.slides[usize::from(from)][direction as usize]
    }

    /// The first box in the way of a slide.
    #[inline]
    pub fn obstacle(&self, slide: &Slide, boxes: &Bits<N>) -> Option<Square> {
        let path = self.board.slide(slide.from, slide.to, slide.direction);
        path.map(|push| self.board.next(push.from, push.direction))
            .find(|&square| boxes.has(square))
    }

    #[inline(always)]
    pub fn after(&self, position: &Position<N>, slide: &Slide) -> Position<N> {
        self.board.after(
            position,
            slide.from,
            slide.to,
            self.board.behind(slide.to, slide.direction),
        )
    }

    /// Adds the legal slides of `movers` to `slides`, less those that end on a dead square.
    pub fn slides(
        &self,
        position: &Position<N>,
        movers: &Bits<N>,
        slides: &mut Vec<Slide>,
        work: &mut Work,
    ) {
        for direction in Direction::ALL {
            for from in self.board.pushable(position, direction) {
                let slide = self.slide(from, direction);
                if !movers.has(from) {
                    work.cut(Technique::Corrals, 1);
                } else if self.waste(from, direction) == DEAD
                    && self.techniques.has(Technique::DeadSquares)
                {
                    work.cut(Technique::DeadSquares, 1);
                } else if slide.pushes == 1 {
                    slides.push(slide);
                } else {
                    work.cut(Technique::Tunnels, 1);
                    if slide.waste < DEAD && self.obstacle(&slide, &position.boxes).is_none() {
                        slides.push(slide);
                    }
                }
            }
        }
    }

    /// The only boxes whose pushes need trying, if there is a PI-corral.
    pub fn corral(&self, position: &Position<N>, must_fill: &Bits<N>) -> Option<Bits<N>> {
        let wanted = self.techniques.has(Technique::Corrals);
        wanted.then(|| pi_corral(self.board, position, &self.viable, must_fill)).flatten()
    }

    /// The frozen boxes, if the one on `square` is among them and any is off its goal.
    #[inline(always)]
    pub fn frozen_off_goal(&self, boxes: &Bits<N>, square: Square) -> Option<Bits<N>> {
        let wanted = self.techniques.has(Technique::Freeze);
        let frozen = wanted.then(|| self.freeze.frozen_with(self.board, boxes, square)).flatten();
        frozen.filter(|frozen| !frozen.within(&self.board.goals))
    }

    /// The boxes of a local deadlock that a slide makes among `boxes`, with the test that saw it.
    #[inline]
    pub fn deadlock(&self, boxes: &Bits<N>, slide: &Slide) -> Option<(Bits<N>, Technique)> {
        let boxes = boxes.moved(slide.from, slide.to);
        if let Some(frozen) = self.frozen_off_goal(&boxes, slide.to) {
            return Some((frozen, Technique::Freeze));
        }
        let wanted = self.techniques.has(Technique::DeadlockTables);
        let shape =
            wanted.then(|| dead_shape(self.board, &boxes, slide.to, slide.direction)).flatten();
        shape.map(|boxes| (boxes, Technique::DeadlockTables))
    }

    /// Whether the box just pushed to `square` is frozen on a goal, and the frozen boxes shut
    /// another box or goal off. `boxes` are all of the level's.
    pub fn seals_goals(&self, boxes: &Bits<N>, square: Square) -> bool {
        let board = self.board;
        if !self.techniques.has(Technique::Freeze) || !board.goals.has(square) {
            return false;
        }
        self.freeze.frozen_with(board, boxes, square).is_some_and(|frozen| {
            let (open, loose, goals) =
                (board.floor - frozen, *boxes - frozen, board.goals - frozen);
            !goals.within(&board.push_range(loose, &open))
                || !loose.within(&board.pull_range(goals, &open))
        })
    }

    /// Matches a position's boxes from scratch, and returns their least waste.
    pub fn match_boxes(
        &self,
        position: &Position<N>,
        matching: &mut Matching,
        paths: &mut Paths,
        work: &Work,
    ) -> Result<u32, Halt> {
        // Adding one box may look at every pair of a box and a goal.
        let between_checks = 1 + 4_000_000 / self.distances.goals.len().pow(2);
        let mut verdict = Ok(());
        let spots = self.distances.spots(position).enumerate().map_while(|(index, spot)| {
            if index >= between_checks && index % between_checks == 0 {
                verdict = work.check();
            }
            verdict.ok().map(|()| spot)
        });
        let waste = matching.solve(&self.distances.waste, spots, paths);
        verdict.map(|()| waste)
    }

    /// Repairs the matching `parent` for the box that went from `from` in `before` to `to` in `after`.
    #[inline]
    pub fn rematch(
        &self,
        matching: &mut Matching,
        parent: &Matching,
        from: (Square, Square),
        to: (Square, Square),
        paths: &mut Paths,
    ) -> u32 {
        let [from, to] =
            [from, to].map(|(square, player)| self.distances.sides.spot(square, player));
        matching.repair(parent, &self.distances.waste, from, to, paths)
    }
}
