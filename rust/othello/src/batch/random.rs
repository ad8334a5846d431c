//! Random moves and games, which depend only on the seed, the row and its position.

use mossa_core::Result;

use super::{Batch, NO_MOVE, write_row};
use crate::bits::{Bits, with_bits};
use crate::kernel::{Kernel, with_kernel};
use crate::lanes::Lanes;
use crate::position::Position;
use crate::{Board, Colour};

/// The games that are played out side by side.
const BLOCK: usize = 64;

impl Batch<'_> {
    /// A legal move for each row, each as likely as the others. The draw depends on the position
    /// too, so a loop that keeps one seed does not keep making the same choice.
    pub fn random_moves(&self, seed: u64, output: &mut [i16]) -> Result<()> {
        let size = self.size;
        with_bits!(size, B => self.for_rows::<B, _>(output, 1, |row, position, output| {
            let mut moves = Board::new(size, Colour::Black, position).legal_moves();
            let choice = draw(stream(seed, row, position), 0, moves.len() as u32);
            output[0] = moves.nth(choice as usize).map_or(NO_MOVE as i16, |step| size.number(step) as i16);
            Ok(())
        }))
    }

    /// Plays random moves until each game ends, or has had `plies` of them, passes included. Each
    /// row of `output` is the last position and then a word: the number of plies played, above 16
    /// bits with the score for the side that moved first.
    pub fn play_out(&self, seed: u64, plies: u32, output: &mut [u64]) -> Result<()> {
        let width = self.row_words() + 1;
        with_kernel!(self.size, self.instructions, kernel => self.for_chunks(output, width, &|first, output| {
            (first..).step_by(BLOCK).zip(output.chunks_mut(BLOCK * width)).try_for_each(|(first, output)| {
                self.job.check()?;
                self.play_out_block(kernel, first, seed, plies, output)
            })
        }))
    }

    fn play_out_block<K: Kernel>(
        &self,
        kernel: K,
        first: usize,
        seed: u64,
        plies: u32,
        output: &mut [u64],
    ) -> Result<()> {
        let rows = output.chunks_exact_mut(self.row_words() + 1);
        let (mut movers, mut opponents) = ([K::Bits::NONE; BLOCK], [K::Bits::NONE; BLOCK]);
        let mut streams = [0; BLOCK];
        for lane in 0..rows.len() {
            let position = self.position(first + lane)?;
            (movers[lane], opponents[lane]) = (position.mover, position.opponent);
            streams[lane] = stream(seed, first + lane, position);
        }
        // A game that is over goes on passing; the ply after its last move says when it ended.
        let (all, games, mut lengths, mut ply) =
            (self.size.all(), rows.len().min(BLOCK), [0; BLOCK], 0);
        kernel.run(
            #[inline(always)]
            || {
                let (mut placed, mut moves) = ([K::Bits::NONE; BLOCK], [K::Bits::NONE; BLOCK]);
                let groups = (0..games).step_by(K::Lanes::LEN);
                let mut longest = 0;
                while ply < plies && ply < longest + 2 {
                    for first in groups.clone() {
                        let position = kernel.load_position(&movers[first..], &opponents[first..]);
                        position.moves(all).store(&mut moves[first..]);
                    }
                    for lane in 0..games {
                        let moves = moves[lane];
                        placed[lane] =
                            kernel.nth(moves, draw(streams[lane], ply, moves.count() as u32));
                        lengths[lane] = if moves.any() { ply + 1 } else { lengths[lane] };
                        longest = longest.max(lengths[lane]);
                    }
                    for first in groups.clone() {
                        let position = kernel.load_position(&movers[first..], &opponents[first..]);
                        let after = position.play(kernel.load(&placed[first..]));
                        after.mover.store(&mut movers[first..]);
                        after.opponent.store(&mut opponents[first..]);
                    }
                    ply += 1;
                }
            },
        );
        for (lane, row) in rows.enumerate() {
            let mut position = Position { mover: movers[lane], opponent: opponents[lane] };
            let length = if position.is_over(all) { lengths[lane] } else { ply };
            if (ply - length) % 2 == 1 {
                position = position.passed();
            }
            write_row(self.size, position, row);
            let first_mover = if length % 2 == 0 { position } else { position.passed() };
            let score = first_mover.final_score(self.size.squares() as i32);
            row[self.row_words()] = u64::from(length) << 16 | u64::from(score as u16);
        }
        Ok(())
    }
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). As a pure function of a counter, it
/// gives the same games on any number of threads or lanes.
#[inline(always)]
fn scramble(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

#[inline(always)]
fn stream<B: Bits>(seed: u64, row: usize, position: Position<B>) -> u64 {
    scramble(scramble(seed ^ position.hash()).wrapping_add(row as u64))
}

/// The `index`th number of a stream, below `choices`.
#[inline(always)]
fn draw(stream: u64, index: u32, choices: u32) -> u32 {
    let random =
        scramble(stream.wrapping_add(u64::from(index).wrapping_mul(0x9E37_79B9_7F4A_7C15)));
    (((random >> 32) * u64::from(choices)) >> 32) as u32
}
