//! A position with its size and colours, on which only legal moves can be made.

use mossa_core::{Error, Result};

use crate::bits::{Bits, Words, with_bits};
use crate::geometry::{Move, Size, Square, Symmetry};
use crate::lanes::Lanes;
use crate::position::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// With `Size` this fills a word of `Board`, which leaves no padding to copy byte by byte.
#[repr(u32)]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    pub fn other(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Black { "black" } else { "white" }
    }

    /// Turns a pair for (Black, White) into one for (this side, the other), or back.
    fn orient<T>(self, (first, second): (T, T)) -> (T, T) {
        if self == Self::Black { (first, second) } else { (second, first) }
    }
}

/// How the four centre discs lie at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// White on the top left and bottom right.
    Cross,
    /// White on the upper two.
    Parallel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    turn: Colour,
    // The words of whichever grid `with_bits!` picks for the size.
    mover: Words,
    opponent: Words,
}

impl Board {
    pub fn start(size: Size, start: Start) -> Self {
        with_bits!(size, B => {
            let top_left = B::bit(Square::at(size.width() / 2 - 1, size.height() / 2 - 1).index::<B>());
            let (top_right, bottom_left) = (top_left.east(), top_left.south());
            let (mover, opponent) = match start {
                Start::Cross => (top_right | bottom_left, top_left | top_right.south()),
                Start::Parallel => (bottom_left | top_right.south(), top_left | top_right),
            };
            Self::new(size, Colour::Black, Position { mover, opponent })
        })
    }

    /// From the packed bitboards of Black and White: see [`Size::words`].
    pub fn from_bitboards(size: Size, turn: Colour, bitboards: (Words, Words)) -> Result<Self> {
        let (mover, opponent) = turn.orient(bitboards);
        with_bits!(size, B => Ok(Self::new(size, turn, unpack::<B>(size, mover, opponent)?)))
    }

    #[inline(always)]
    pub(crate) fn new<B: Bits>(size: Size, turn: Colour, position: Position<B>) -> Self {
        Self { size, turn, mover: position.mover.words(), opponent: position.opponent.words() }
    }

    #[inline(always)]
    pub(crate) fn position<B: Bits>(&self) -> Position<B> {
        Position { mover: B::from_words(self.mover), opponent: B::from_words(self.opponent) }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn turn(&self) -> Colour {
        self.turn
    }

    /// The packed bitboards of Black and White.
    pub fn bitboards(&self) -> (Words, Words) {
        let pack = |words| with_bits!(self.size, B => self.size.pack(B::from_words(words)));
        self.turn.orient((pack(self.mover), pack(self.opponent)))
    }

    /// The discs of Black and White.
    pub fn discs(&self) -> (u32, u32) {
        let count = |words: Words| words.iter().map(|word| word.count_ones()).sum();
        self.turn.orient((count(self.mover), count(self.opponent)))
    }

    pub fn empties(&self) -> u32 {
        let (black, white) = self.discs();
        self.size.squares() - black - white
    }

    pub fn disc(&self, square: Square) -> Option<Colour> {
        if !self.size.contains(square) {
            return None;
        }
        with_bits!(self.size, B => {
            let (Position { mover, opponent }, bit) = (self.position::<B>(), B::bit(square.index::<B>()));
            ((mover | opponent) & bit).any().then(|| if (mover & bit).any() { self.turn } else { self.turn.other() })
        })
    }

    pub fn is_over(&self) -> bool {
        with_bits!(self.size, B => self.position::<B>().is_over(self.size.all()))
    }

    /// The score for the side to move, once the game is over.
    pub fn score(&self) -> Option<i32> {
        let squares = self.size.squares() as i32;
        self.is_over()
            .then(|| with_bits!(self.size, B => self.position::<B>().final_score(squares)))
    }

    pub fn winner(&self) -> Option<Colour> {
        let score = self.score().filter(|&score| score != 0)?;
        Some(if score > 0 { self.turn } else { self.turn.other() })
    }

    /// Row by row; only a pass if there is no other move; nothing once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> Moves {
        let moves = with_bits!(self.size, B => self.position::<B>().moves(self.size.all()).words());
        let pass = moves == [0; 4] && !self.is_over();
        Moves { size: self.size, squares: moves, pass }
    }

    /// The discs that a legal move flips.
    pub fn flips(&self, step: Move) -> Result<Moves> {
        let after = self.play(step)?;
        let squares = std::array::from_fn(|word| self.opponent[word] ^ after.mover[word]);
        Ok(Moves { size: self.size, squares, pass: false })
    }

    #[inline(always)]
    pub fn play(&self, step: Move) -> Result<Self> {
        self.try_play(step).ok_or_else(|| Error::Parse(self.refusal(step)))
    }

    #[inline(always)]
    pub(crate) fn try_play(&self, step: Move) -> Option<Self> {
        with_bits!(self.size, B => {
            let after = try_play(self.size, self.position::<B>(), step)?;
            Some(Self::new(self.size, self.turn.other(), after))
        })
    }

    /// Why a move is not legal.
    #[cold]
    pub(crate) fn refusal(&self, step: Move) -> String {
        let legal: Vec<_> = self.legal_moves().map(|step| step.to_string()).collect();
        let fault = match step {
            Move::Place(square) if !self.size.contains(square) => {
                format!("is off the {} board", self.size)
            }
            _ => "is illegal".into(),
        };
        if legal.is_empty() {
            return format!("{step} {fault}: the game is over");
        }
        format!("{step} {fault}; the legal moves are {}", legal.join(", "))
    }

    /// Plays a record, and returns its moves with the passes that it leaves out, and the last board.
    /// Passes after the end of the game, which some programs write, are dropped.
    pub fn replay(&self, record: &[Move]) -> Result<(Vec<Move>, Self)> {
        let (mut moves, mut board) = (Vec::with_capacity(64), *self);
        for (&step, number) in record.iter().zip(1..) {
            let mut after = board.try_play(step);
            if after.is_none() {
                if step == Move::Pass && board.is_over() {
                    continue;
                }
                if let Some(passed) = board.try_play(Move::Pass) {
                    moves.push(Move::Pass);
                    (board, after) = (passed, passed.try_play(step));
                }
            }
            board = after
                .ok_or_else(|| Error::Parse(format!("move {number}: {}", board.refusal(step))))?;
            moves.push(step);
        }
        Ok((moves, board))
    }

    pub fn transform(&self, symmetry: Symmetry) -> Self {
        with_bits!(self.size, B => {
            let image = self.position::<B>().transform(self.size, symmetry);
            Self::new(symmetry.size(self.size), self.turn, image)
        })
    }

    /// The one board that stands for all the images of this one that have its size.
    pub fn canonical(&self) -> Self {
        with_bits!(self.size, B => {
            Self::new(self.size, self.turn, self.position::<B>().canonical(self.size))
        })
    }
}

/// The position after a move, if it is legal.
#[inline(always)]
pub(crate) fn try_play<B: Bits>(
    size: Size,
    position: Position<B>,
    step: Move,
) -> Option<Position<B>> {
    let Move::Place(square) = step else {
        return must_pass(size, position).then(|| position.passed());
    };
    if !size.contains(square) {
        return None;
    }
    let (placed, flips) = (B::bit(square.index::<B>()), B::flips(position, square.index::<B>()));
    (flips.any() && !((position.mover | position.opponent) & placed).any())
        .then(|| position.after(placed, flips))
}

#[inline(never)]
fn must_pass<B: Bits>(size: Size, position: Position<B>) -> bool {
    !position.moves(size.all()).any() && position.passed().moves(size.all()).any()
}

/// Checks a pair of packed bitboards.
#[inline(always)]
pub(crate) fn unpack<B: Bits>(size: Size, mover: Words, opponent: Words) -> Result<Position<B>> {
    let (Some(mover), Some(opponent)) = (size.unpack::<B>(mover), size.unpack::<B>(opponent))
    else {
        return Err(Error::Parse(format!("a bitboard has a bit beyond the {size} board")));
    };
    if let Some(index) = (mover & opponent).indices().next() {
        let square = Move::Place(Square::from_index::<B>(index));
        return Err(Error::Parse(format!("the bitboards overlap: both have a disc on {square}")));
    }
    Ok(Position { mover, opponent })
}

/// Some squares of a board, row by row, or a pass.
pub struct Moves {
    size: Size,
    squares: Words,
    pass: bool,
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        with_bits!(self.size, B => {
            let squares = B::from_words(self.squares);
            let Some(index) = squares.indices().next() else {
                return std::mem::take(&mut self.pass).then_some(Move::Pass);
            };
            self.squares = squares.without_first().words();
            Some(Move::Place(Square::from_index::<B>(index)))
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = with_bits!(self.size, B => B::from_words(self.squares).count());
        let count = count as usize + usize::from(self.pass);
        (count, Some(count))
    }
}

impl ExactSizeIterator for Moves {}
