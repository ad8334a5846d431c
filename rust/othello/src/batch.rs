//! Operations on many positions at once.
//!
//! A row is the packed bitboard of the side to move, then its opponent's: see [`Size::words`].
//! A move is its [`Size::number`], or [`NO_MOVE`] in a game that is over.

mod random;

use std::sync::Mutex;

use mossa_core::{Error, Job, Result};

use crate::Weights;
use crate::bits::{Bits, with_bits};
use crate::board::{try_play, unpack};
use crate::position::Position;
use crate::search::{self, Question};
use crate::{Board, Colour, Instructions, Move, Size, Symmetry};

pub const NO_MOVE: i64 = -1;
/// The rows that a thread takes at a time.
const CHUNK: usize = 4096;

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
        with_bits!(self.size, B => self.for_rows::<B, _>(output, self.row_words(), |row, position, output| {
            write_row(self.size, play_number(self.size, position, moves[row])?, output);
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

#[inline(always)]
fn play_number<B: Bits>(size: Size, position: Position<B>, number: i64) -> Result<Position<B>> {
    if number == NO_MOVE && position.is_over(size.all()) {
        return Ok(position);
    }
    let no_move = || Error::Parse(format!("{number} is not a move while the game goes on"));
    let step = size.numbered(number).ok_or_else(no_move)?;
    let illegal = || Error::Parse(Board::new(size, Colour::Black, position).refusal(step));
    try_play(size, position, step).ok_or_else(illegal)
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
