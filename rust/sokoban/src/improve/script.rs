//! A solution cut into runs: pushes of one box in a row, which never bring it to a square twice.

use std::ops::Range;

use crate::bits::{Bits, Square};
use crate::board::{Board, Position, Push};
use crate::level::Direction;
use crate::problem::Problem;

#[derive(Clone, Copy)]
struct Outline {
    /// The index of the push after its last.
    end: u32,
    from: Square,
    to: Square,
    waste: u32,
    stays_suspect: bool,
}

pub struct Run<'a, const N: usize> {
    pub index: u32,
    pub pushes: &'a [Push],
    pub from: Square,
    pub to: Square,
    /// The squares that the box enters.
    pub path: Bits<N>,
    pub waste: u32,
    /// Whether the box wastes a push in some later run.
    pub stays_suspect: bool,
}

#[derive(Clone)]
pub struct Script {
    pub pushes: Vec<Push>,
    runs: Vec<Outline>,
}

impl Script {
    /// From legal LURD moves that are in their true case.
    pub fn parse<const N: usize>(problem: &Problem<N>, moves: &str) -> Self {
        let mut player = problem.board.start.player;
        let step = |letter: char| {
            let is_spelt = |way: &Direction| way.letter() == letter.to_ascii_lowercase();
            let direction = Direction::ALL.into_iter().find(is_spelt)?;
            player = problem.board.next(player, direction);
            letter.is_ascii_uppercase().then_some(Push { from: player, direction })
        };
        Self::new(problem, moves.chars().filter_map(step).collect())
    }

    pub fn new<const N: usize>(problem: &Problem<N>, pushes: Vec<Push>) -> Self {
        let mut runs = Vec::<Outline>::new();
        // For each square, how many runs there were when a box was last on it.
        let mut visits = vec![0; problem.board.frame.squares];
        for (end, &Push { from, direction }) in (1..).zip(&pushes) {
            let (to, waste) = (problem.board.next(from, direction), problem.waste(from, direction));
            let is_new = visits[usize::from(to)] != runs.len();
            match runs.last_mut() {
                Some(run) if run.to == from && is_new => {
                    (run.end, run.to, run.waste) = (end, to, run.waste + waste);
                }
                _ => {
                    runs.push(Outline { end, from, to, waste, stays_suspect: false });
                    visits[usize::from(from)] = runs.len();
                }
            }
            visits[usize::from(to)] = runs.len();
        }
        let mut suspects = Bits::<N>::EMPTY;
        for run in runs.iter_mut().rev() {
            run.stays_suspect = suspects.has(run.to);
            run.undo(&mut suspects);
        }
        Self { pushes, runs }
    }

    pub fn len(&self) -> usize {
        self.runs.len()
    }

    pub fn pushes_of(&self, runs: Range<usize>) -> &[Push] {
        let start = |run: usize| run.checked_sub(1).map_or(0, |last| self.runs[last].end as usize);
        &self.pushes[start(runs.start)..start(runs.end)]
    }

    pub fn run<const N: usize>(&self, board: &Board<N>, index: usize) -> Run<'_, N> {
        let Outline { from, to, waste, stays_suspect, .. } = self.runs[index];
        let pushes = self.pushes_of(index..index + 1);
        let path = pushes.iter().map(|push| board.next(push.from, push.direction)).collect();
        Run { index: index as u32, pushes, from, to, path, waste, stays_suspect }
    }

    /// The runs that waste a push.
    pub fn wasteful(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&index| self.runs[index].waste > 0)
    }

    /// The position after some runs.
    pub fn position<const N: usize>(&self, board: &Board<N>, runs: usize) -> Position<N> {
        let Some(last) = self.pushes_of(0..runs).last() else { return board.start };
        let mut boxes = board.start.boxes;
        for run in &self.runs[..runs] {
            boxes.remove(run.from);
            boxes.insert(run.to);
        }
        board.position(boxes, last.from)
    }

    /// The boxes that are yet to waste a push after some runs.
    pub fn suspects<const N: usize>(&self, runs: usize) -> Bits<N> {
        let mut suspects = Bits::EMPTY;
        self.runs[runs..].iter().rev().for_each(|run| run.undo(&mut suspects));
        suspects
    }
}

impl Outline {
    /// Turns the suspects after this run into those before it.
    fn undo<const N: usize>(&self, suspects: &mut Bits<N>) {
        if self.stays_suspect || self.waste > 0 {
            suspects.remove(self.to);
            suspects.insert(self.from);
        }
    }
}
