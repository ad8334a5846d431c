//! A level as players see it, and the rules of the game.

use std::borrow::Cow;
use std::fmt;

use crate::run_length;

pub const MAX_SIDE: usize = 128;
pub const MAX_BOXES: usize = 2000;
pub const MAX_MOVES: usize = 10_000_000;

pub const WALL: u8 = 1;
pub const GOAL: u8 = 2;
pub const BOX: u8 = 4;
pub const PLAYER: u8 = 8;
/// Marks the squares that the player could walk on if the boxes that can move were gone.
pub const INSIDE: u8 = 16;

const SYMBOLS: [(char, u8); 7] = [
    (' ', 0),
    ('#', WALL),
    ('.', GOAL),
    ('$', BOX),
    ('*', BOX | GOAL),
    ('@', PLAYER),
    ('+', PLAYER | GOAL),
];

/// A row and a column, counted from 0 at the top left.
pub type Place = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    #[inline]
    pub fn sideways(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn letter(self) -> char {
        ['l', 'u', 'r', 'd'][self as usize]
    }

    /// What a step adds to an index, in rows of `stride` squares.
    pub fn offset(self, stride: usize) -> isize {
        [-1, -(stride as isize), 1, stride as isize][self as usize]
    }
}

/// Why some rows are not a level.
#[derive(Debug, PartialEq, Eq)]
pub struct Flaw {
    pub place: Option<Place>,
    pub cause: String,
}

fn flaw<T>(place: Option<Place>, cause: impl Into<String>) -> Result<T, Flaw> {
    Err(Flaw { place, cause: cause.into() })
}

/// A valid position: one player, as many boxes as goals, and no way out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    width: usize,
    cells: Vec<u8>,
    player: usize,
}

impl Level {
    /// Reads plain rows. Blank margins are dropped, so that indentation makes no difference.
    pub fn new(text: &str) -> Result<Self, Flaw> {
        let mut marks = Vec::with_capacity(text.len().min(MAX_SIDE * MAX_SIDE));
        let (mut left, mut right) = (usize::MAX, 0);
        for (row, line) in text.split('\n').enumerate() {
            for (column, symbol) in
                line.chars().enumerate().filter(|&(_, symbol)| !matches!(symbol, ' ' | '-'))
            {
                let place = (row, column);
                let Some(&(_, cell)) = SYMBOLS.iter().find(|known| known.0 == symbol) else {
                    let expected = "expected a space or one of #@+$*.";
                    return flaw(Some(place), format!("unknown symbol {symbol:?}; {expected}"));
                };
                marks.push((place, cell));
                (left, right) = (left.min(column), right.max(column));
                if right - left >= MAX_SIDE || row - marks[0].0.0 >= MAX_SIDE {
                    let cause = format!("larger than the limit of {MAX_SIDE}×{MAX_SIDE} squares");
                    return flaw(Some(place), cause);
                }
            }
        }
        let having = |flag: u8| marks.iter().filter(move |mark| mark.1 & flag != 0);
        let Some(&(player, _)) = having(PLAYER).next() else {
            return flaw(None, "no player; expected one @ or +");
        };
        if let Some(&(second, _)) = having(PLAYER).nth(1) {
            return flaw(Some(second), "a second player; expected only one @ or +");
        }

        let (top, bottom, width) = (marks[0].0.0, marks[marks.len() - 1].0.0, right - left + 1);
        let index = |(row, column): Place| (row - top) * width + column - left;
        let mut cells = vec![0; width * (bottom - top + 1)];
        marks.iter().for_each(|&(place, cell)| cells[index(place)] = cell);
        let mut level = Self { width, cells, player: index(player) };
        if let Err(gap) = level.mark_inside() {
            let place = (gap / width + top, gap % width + left);
            return flaw(Some(place), "the wall is open, so the player can walk out");
        }
        match (having(BOX).count(), having(GOAL).count()) {
            (0, 0) => flaw(None, "no boxes and no goals"),
            (boxes, goals) if boxes != goals => {
                let boxes = if boxes == 1 { "1 box".into() } else { format!("{boxes} boxes") };
                let goals = if goals == 1 { "1 goal".into() } else { format!("{goals} goals") };
                flaw(None, format!("{boxes} but {goals}; expected as many boxes as goals"))
            }
            (boxes, _) if boxes > MAX_BOXES => {
                flaw(None, format!("{boxes} boxes, more than the limit of {MAX_BOXES}"))
            }
            _ => Ok(level),
        }
    }

    fn neighbour(&self, index: usize, direction: Direction) -> Option<usize> {
        let at_edge = match direction {
            Direction::Left => index.is_multiple_of(self.width),
            Direction::Up => index < self.width,
            Direction::Right => (index + 1).is_multiple_of(self.width),
            Direction::Down => index + self.width >= self.cells.len(),
        };
        (!at_edge).then(|| index.wrapping_add_signed(direction.offset(self.width)))
    }

    /// Walls, and the boxes on goals that walls and each other hold in place for ever.
    fn solid(&self) -> Vec<bool> {
        let stored = |cell: u8| cell & (BOX | GOAL) == BOX | GOAL;
        let mut solid: Vec<_> = self.cells.iter().map(|&c| c == WALL || stored(c)).collect();
        let mut doubtful: Vec<_> = (0..solid.len()).filter(|&i| stored(self.cells[i])).collect();
        while let Some(index) = doubtful.pop() {
            let around = Direction::ALL.map(|direction| self.neighbour(index, direction));
            let [left, up, right, down] = around.map(|next| next.is_some_and(|next| solid[next]));
            if solid[index] && !((left || right) && (up || down)) {
                solid[index] = false;
                doubtful.extend(around.into_iter().flatten().filter(|&i| stored(self.cells[i])));
            }
        }
        solid
    }

    /// Sets [`INSIDE`], or returns a square on the edge that the player can get to.
    fn mark_inside(&mut self) -> Result<(), usize> {
        let mut closed = self.solid();
        self.cells.iter_mut().for_each(|cell| *cell &= !INSIDE);
        let mut queue = Vec::with_capacity(closed.len());
        queue.push(self.player);
        closed[self.player] = true;
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            done += 1;
            self.cells[index] |= INSIDE;
            for direction in Direction::ALL {
                let next = self.neighbour(index, direction).ok_or(index)?;
                if !std::mem::replace(&mut closed[next], true) {
                    queue.push(next);
                }
            }
        }
        Ok(())
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Every square with its flags, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Place, u8)> {
        let rows = self.cells.chunks(self.width).enumerate();
        rows.flat_map(|(row, cells)| {
            cells.iter().enumerate().map(move |(c, &cell)| ((row, c), cell))
        })
    }

    /// The squares that have a flag such as [`BOX`].
    pub fn places(&self, flag: u8) -> impl Iterator<Item = Place> {
        self.cells().filter(move |(_, cell)| cell & flag != 0).map(|(place, _)| place)
    }

    /// The boxes off goals, and the empty goals, that the player can never get to.
    pub fn stranded(&self) -> impl Iterator<Item = (Place, u8)> {
        self.cells().filter(|&(_, cell)| cell == BOX || cell == GOAL)
    }

    pub fn is_solved(&self) -> bool {
        self.cells.iter().all(|cell| cell & (BOX | GOAL) != BOX)
    }

    /// Plays LURD moves, and returns the position with the moves spelt out in their true case:
    /// the board, not the case of a letter, decides what is a push. A `*`, which marks how far a
    /// player had come, is passed over.
    pub fn play(&self, moves: &str) -> Result<(Self, String), String> {
        let is_plain = moves.len() <= MAX_MOVES && moves.bytes().all(|it| it.is_ascii_alphabetic());
        let letters = if is_plain {
            Cow::Borrowed(moves)
        } else {
            let letters: String = moves.split_whitespace().flat_map(|it| it.split('*')).collect();
            let letters = run_length::expand(&letters, MAX_MOVES);
            Cow::Owned(letters.map_err(|error| format!("the moves cannot be read: {error}"))?)
        };
        let mut level = self.clone();
        let mut played = String::with_capacity(letters.len());
        for (index, letter) in letters.chars().enumerate() {
            let step = level.step(letter);
            played.push(step.map_err(|cause| format!("step {} ({letter:?}) {cause}", index + 1))?);
        }
        level.mark_inside().expect("moves open no wall");
        Ok((level, played))
    }

    /// Whether `moves` solve the level, and are spelt out in their true case.
    pub fn is_solved_by(&self, moves: &str) -> bool {
        self.play(moves).is_ok_and(|(end, played)| end.is_solved() && played == moves)
    }

    #[inline]
    fn step(&mut self, letter: char) -> Result<char, &'static str> {
        let direction = match letter.to_ascii_lowercase() {
            'l' => Direction::Left,
            'u' => Direction::Up,
            'r' => Direction::Right,
            'd' => Direction::Down,
            '[' => return Err("begins a jump, and games in reverse mode cannot be played"),
            _ => return Err("is not a move; expected one of lurdLURD"),
        };
        // The player is never at the edge, but a box that closes the wall may be.
        let next = self.player.wrapping_add_signed(direction.offset(self.width));
        if self.cells[next] == WALL {
            return Err("walks into a wall");
        }
        let pushes = self.cells[next] & BOX != 0;
        if pushes {
            let beyond = self.neighbour(next, direction).filter(|&at| self.cells[at] != WALL);
            let beyond = beyond.ok_or("pushes a box into a wall")?;
            if self.cells[beyond] & BOX != 0 {
                return Err("pushes a box into another box");
            }
            self.cells[next] ^= BOX;
            self.cells[beyond] ^= BOX;
        }
        self.cells[self.player] ^= PLAYER;
        self.cells[next] ^= PLAYER;
        self.player = next;
        Ok(if pushes { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = |cell: &u8| SYMBOLS.iter().find(|s| s.1 == cell & !INSIDE).map(|s| s.0);
        for (row, cells) in self.cells.chunks(self.width).enumerate() {
            let line: String = cells.iter().filter_map(symbol).collect();
            // A blank line would end the board in a file.
            let line = Some(line.trim_end()).filter(|line| !line.is_empty()).unwrap_or("-");
            write!(out, "{}{line}", if row > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}
