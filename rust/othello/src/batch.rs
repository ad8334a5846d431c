//! Operations on many positions at once.
//!
//! A row is the packed bitboard of the side to move, then its opponent's: see [`Size::words`].
//! A move is its [`Size::number`], or [`NO_MOVE`] in a game that is over.

use std::sync::Mutex;

use mossa_core::{Error, Job, Result};

use crate::Weights;
use crate::bits::{Bits, with_bits};
use crate::board::{try_play, unpack};
use crate::kernel::{Kernel, with_kernel};
use crate::lanes::Lanes;
use crate::position::Position;
use crate::search::{self, Question};
use crate::{Board, Colour, Instructions, Move, Size, Symmetry};

pub const NO_MOVE: i64 = -1;
/// The rows that a thread takes at a time.
const CHUNK: usize = 4096;
/// The games that are played out side by side.
const BLOCK: usize = 64;

pub struct Batch<'a> {
    pub size: Size,
    pub rows: &'a [u64],
    pub instructions: Instructions,
    pub job: &'a Job,
}

impl Batch<'_> {
    fn row_words(&self) -> usize {
        2 * self.size.words()
    }

    pub fn count(&self) -> usize {
        self.rows.len() / self.row_words()
    }

    #[inline(always)]
    fn position<B: Bits>(&self, row: usize) -> Result<Position<B>> {
        let words = self.size.words().min(B::WORDS);
        let side = |side: usize| {
            let packed = &self.rows[(2 * row + side) * words..][..words];
            std::array::from_fn(|word| packed.get(word).copied().unwrap_or(0))
        };
        unpack(self.size, side(0), side(1)).map_err(|error| in_row(row, error))
    }

    /// Gives `work` each run of rows, by its first, with `width` items of `output` for each row.
    /// Of several errors, the one in the first row is returned.
    fn for_chunks<T: Send>(
        &self,
        output: &mut [T],
        width: usize,
        work: &(dyn Fn(usize, &mut [T]) -> Result<()> + Sync),
    ) -> Result<()> {
        assert_eq!(output.len(), self.count() * width);
        let errors = Mutex::new(Vec::new());
        self.job.for_each(output.chunks_mut(CHUNK * width).enumerate(), |(chunk, output)| {
            if let Err(error) = work(chunk * CHUNK, output) {
                errors.lock().unwrap().push((chunk, error));
            }
        })?;
        let first = errors.into_inner().unwrap().into_iter().min_by_key(|&(chunk, _)| chunk);
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    fn for_rows<B: Bits, T: Send>(
        &self,
        output: &mut [T],
        width: usize,
        work: impl Fn(usize, Position<B>, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        self.for_chunks(output, width, &|first, output| {
            (first..).zip(output.chunks_exact_mut(width)).try_for_each(|(row, output)| {
                work(row, self.position(row)?, output).map_err(|error| in_row(row, error))
            })
        })
    }

    /// Writes a row of `output` for each position, with no chance of failure but a bad position.
    fn map<B: Bits, T: Send>(
        &self,
        output: &mut [T],
        width: usize,
        work: impl Fn(Position<B>, &mut [T]) + Sync,
    ) -> Result<()> {
        self.for_rows(output, width, |_, position, output| {
            work(position, output);
            Ok(())
        })
    }

    pub fn board(&self, row: usize, turn: Colour) -> Result<Board> {
        with_bits!(self.size, B => Ok(Board::new(self.size, turn, self.position::<B>(row)?)))
    }

    /// A packed bitboard for each row.
    pub fn legal_bits(&self, output: &mut [u64]) -> Result<()> {
        with_bits!(self.size, B => self.map::<B, _>(output, self.size.words(), |position, output| {
            write_bits(self.size, position.moves(self.size.all()), output);
        }))
    }

    /// For each row, 0 or 1 for every move by its number.
    pub fn legal_masks(&self, output: &mut [u8]) -> Result<()> {
        let squares = self.size.squares() as usize;
        with_bits!(self.size, B => self.map::<B, _>(output, squares + 1, |position, output| {
            let moves = position.moves(self.size.all());
            spread(self.size, moves, &mut output[..squares]);
            output[squares] = u8::from(!moves.any() && !position.is_over(self.size.all()));
        }))
    }

    /// For each row, 0 or 1 for every square, of the mover's discs and then the opponent's.
    pub fn planes(&self, output: &mut [u8]) -> Result<()> {
        let squares = self.size.squares() as usize;
        with_bits!(self.size, B => self.map::<B, _>(output, 2 * squares, |position, output| {
            spread(self.size, position.mover, &mut output[..squares]);
            spread(self.size, position.opponent, &mut output[squares..]);
        }))
    }

    pub fn over(&self, output: &mut [u8]) -> Result<()> {
        with_bits!(self.size, B => self.map::<B, _>(output, 1, |position, output| {
            output[0] = position.is_over(self.size.all()).into();
        }))
    }

    /// The score for the side to move if each game ended now.
    pub fn scores(&self, output: &mut [i16]) -> Result<()> {
        with_bits!(self.size, B => self.map::<B, _>(output, 1, |position, output| {
            output[0] = position.final_score(self.size.squares() as i32) as i16;
        }))
    }

    pub fn play(&self, moves: &[i64], output: &mut [u64]) -> Result<()> {
        let size = self.size;
        with_bits!(size, B => self.for_rows::<B, _>(output, self.row_words(), |row, position, output| {
                    let after = if moves[row] == NO_MOVE && position.is_over(size.all()) {
                        position
                    } else {
                        let step = size.numbered(moves[row]).ok_or_else(|| {
         Error::Parse(format!("{} is not a move while the game goes on", moves[row]))
        })?;
                        let refusal = || Board::new(size, Colour::Black, position).refusal(step);
                        try_play(size, position, step).ok_or_else(|| Error::Parse(refusal()))?
                    };
                    write_row(size, after, output);
                    Ok(())
                }))
    }

    pub fn transform(&self, symmetry: Symmetry, output: &mut [u64]) -> Result<()> {
        with_bits!(self.size, B => self.map::<B, _>(output, self.row_words(), |position, output| {
            write_row(symmetry.size(self.size), position.transform(self.size, symmetry), output);
        }))
    }

    pub fn canonical(&self, output: &mut [u64]) -> Result<()> {
        with_bits!(self.size, B => self.map::<B, _>(output, self.row_words(), |position, output| {
            write_row(self.size, position.canonical(self.size), output);
        }))
    }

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

    /// For each row: the lower and the upper bound that are proved, and a move that reaches the
    /// lower one, or [`NO_MOVE`].
    pub fn solve(&self, wld: bool, weights: &[&Weights], output: &mut [i16]) -> Result<()> {
        let boards: Vec<_> =
            (0..self.count()).map(|row| self.board(row, Colour::Black)).collect::<Result<_>>()?;
        let (mut rows, mut failure) = (output.chunks_exact_mut(3), Ok(()));
        let question = Question { wld, ..Question::default() };
        let solve = |row: usize, part: &Job| {
            search::solve_part(&boards[row], question, weights, self.instructions, self.job, part)
        };
        self.job.batch(boards.len(), solve, |results| {
            for (result, row) in results.into_iter().zip(&mut rows) {
                match result {
                    Ok(search::Solution { bounds, line, .. }) => {
                        let step = line
                            .first()
                            .map_or(NO_MOVE as i32, |&step| self.size.number(step) as i32);
                        row.copy_from_slice(
                            &[bounds.lower, bounds.upper, step].map(|it| it as i16),
                        );
                    }
                    Err(error) => failure = Err(error),
                }
            }
        })?;
        failure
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

/// Adds a board to an array of rows.
pub fn push_row(board: &Board, rows: &mut Vec<u64>) {
    let start = rows.len();
    rows.resize(start + 2 * board.size().words(), 0);
    with_bits!(board.size(), B => write_row(board.size(), board.position::<B>(), &mut rows[start..]));
}

/// Adds every position of a game to `rows`, and the move made there to `numbers`.
pub fn push_game(
    start: &Board,
    moves: &[Move],
    rows: &mut Vec<u64>,
    numbers: &mut Vec<i16>,
) -> Result<()> {
    let mut board = *start;
    for &step in moves {
        push_row(&board, rows);
        numbers.push(board.size().number(step) as i16);
        board = board.play(step)?;
    }
    push_row(&board, rows);
    numbers.push(NO_MOVE as i16);
    Ok(())
}

#[cold]
fn in_row(row: usize, error: Error) -> Error {
    Error::Parse(format!("row {row}: {error}"))
}

#[inline(always)]
fn write_bits<B: Bits>(size: Size, bits: B, output: &mut [u64]) {
    let words = size.words().min(B::WORDS);
    output[..words].copy_from_slice(&size.pack(bits)[..words]);
}

#[inline(always)]
fn write_row<B: Bits>(size: Size, position: Position<B>, output: &mut [u64]) {
    write_bits(size, position.mover, output);
    write_bits(size, position.opponent, &mut output[size.words().min(B::WORDS)..]);
}

/// Writes a byte for each square. Their number is a multiple of four.
#[inline(always)]
fn spread<B: Bits>(size: Size, bits: B, output: &mut [u8]) {
    let words = size.pack(bits);
    for (index, four) in output.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let nibble = (words[index / 16 % B::WORDS] >> (index % 16 * 4)) as u32 & 15;
        *four = ((nibble * 0x0020_4081) & 0x0101_0101).to_le_bytes();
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
