//! The player's walks between pushes: how long they are, and their letters.

use crate::bits::{Bits, Square};
use crate::board::{Board, Push};
use crate::level::Direction;
use crate::search::work::{Halt, Work};

/// Spelling heeds the job after this many squares: tens of milliseconds, so that only a huge
/// solution is lost to a limit that ran out as it was found.
const SQUARES_PER_CHECK: usize = 1 << 20;

/// The squares that are a number of steps from some others.
pub struct Rings<const N: usize> {
    pub ring: Bits<N>,
    pub steps: u32,
    unseen: Bits<N>,
}

impl<const N: usize> Rings<N> {
    #[inline(always)]
    pub fn new(starts: Bits<N>, open: Bits<N>) -> Self {
        Self { ring: starts, steps: 0, unseen: open }
    }

    /// Takes one more step, if there is anywhere to go.
    #[inline(always)]
    pub fn grow(&mut self, board: &Board<N>) -> bool {
        self.unseen -= self.ring;
        (self.ring, self.steps) = (board.around(&self.ring) & self.unseen, self.steps + 1);
        !self.ring.is_empty()
    }

    /// The open squares that no ring before this one had.
    #[inline(always)]
    pub fn unseen(&self) -> Bits<N> {
        self.unseen
    }
}

impl<const N: usize> Board<N> {
    /// The steps over `open` from the nearest of `starts` to each square, or 0 if there is no way.
    pub fn walks(&self, starts: Bits<N>, open: &Bits<N>) -> Vec<u16> {
        let (mut walks, mut rings) = (vec![0; self.frame.squares], Rings::new(starts, *open));
        while rings.grow(self) {
            rings.ring.into_iter().for_each(|at| walks[usize::from(at)] = rings.steps as u16);
        }
        walks
    }

    /// Spells out legal pushes from the start in LURD, with a shortest walk before each.
    pub fn spell(&self, pushes: &[Push], work: &Work) -> Result<String, Halt> {
        let mut marks = vec![BLOCKED; self.frame.squares];
        (self.floor - self.start.boxes).into_iter().for_each(|at| marks[usize::from(at)] = 0);
        spell(marks, self.frame.stride, self.start.player, pushes, work)
    }
}

const BLOCKED: u32 = u32::MAX;

/// A free square's mark is the number of the last push whose walk looked at it.
fn spell(
    mut marks: Vec<u32>,
    stride: usize,
    player: Square,
    pushes: &[Push],
    work: &Work,
) -> Result<String, Halt> {
    let next = |square: usize, way: Direction| square.wrapping_add_signed(way.offset(stride));
    let place = |square: usize| (square as u32 / stride as u32, square as u32 % stride as u32);
    let (mut player, mut moves, mut looked_at) = (usize::from(player), String::new(), 0);
    let mut onward = vec![Direction::Left; marks.len()];
    let (mut direct, mut detours) = (Vec::new(), Vec::new());
    for (mark, &Push { from, direction }) in (1..).zip(pushes) {
        let from = usize::from(from);
        let (target, (player_row, player_column)) =
            (next(from, direction.opposite()), place(player));
        // A* from the target. A step leads nearer to the player, or makes the walk longer by two.
        direct.clear();
        detours.clear();
        direct.push((target, direction));
        while marks[player] != mark {
            if direct.is_empty() {
                std::mem::swap(&mut direct, &mut detours);
            }
            let (square, way) = direct.pop().expect("the push is legal");
            if marks[square] == mark {
                continue;
            }
            (marks[square], onward[square], looked_at) = (mark, way, looked_at + 1);
            if looked_at % SQUARES_PER_CHECK == 0 {
                work.check()?;
            }
            let (row, column) = place(square);
            let nearer = [
                player_column < column,
                player_row < row,
                player_column > column,
                player_row > row,
            ];
            for (way, is_nearer) in Direction::ALL.into_iter().zip(nearer) {
                if marks[next(square, way)] < mark {
                    let stack = if is_nearer { &mut direct } else { &mut detours };
                    stack.push((next(square, way), way.opposite()));
                }
            }
        }
        while player != target {
            moves.push(onward[player].letter());
            player = next(player, onward[player]);
        }
        moves.push(direction.letter().to_ascii_uppercase());
        (marks[from], marks[next(from, direction)], player) = (0, BLOCKED, from);
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use mossa_core::{Job, Limit};

    use super::*;
    use crate::frame::Frame;
    use crate::level::Level;
    use crate::search::work::{Findings, Objective};

    #[test]
    fn only_a_huge_solution_is_given_up_at_a_limit() {
        let level = Level::new("######\n#@$ .#\n#    #\n######").unwrap();
        let board = Board::<2>::new(&level, Frame::around(&level));
        let job = Job::new(Limit { seconds: Some(0.0), ..Limit::default() }, 1);
        let findings = Findings::new(Objective::Any, None);
        let work = Work::on(&board, &job, &findings);
        let from = board.start.player + 1;
        let to_and_fro = [
            Push { from, direction: Direction::Right },
            Push { from: from + 1, direction: Direction::Left },
        ];
        assert_eq!(board.spell(&to_and_fro, &work).unwrap(), "RdrruL");
        assert_eq!(
            board.spell(&to_and_fro.repeat(SQUARES_PER_CHECK / 4), &work),
            Err(Halt::Stopped)
        );
    }
}
