//! The rectangle of cells, the blank's moves and the rectangle's symmetries.

/// The way that the blank moves. Searches try them in this order, which is Korf's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    Up,
    Left,
    Right,
    Down,
}

impl Move {
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The move in the two lowest bits.
    pub fn from_bits(bits: u64) -> Self {
        Self::ALL[bits as usize & 3]
    }

    pub fn reverse(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub const fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    pub fn letters(moves: &[Self]) -> String {
        let bytes = moves.iter().map(|step| step.letter() as u8).collect();
        String::from_utf8(bytes).expect("the letters are ASCII")
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        // A table, since a long solution would defeat the prediction of any branch.
        const OF_BYTE: [Option<Move>; 128] = {
            let (mut table, mut index) = ([None; 128], 0);
            while let Some(&step) = Move::ALL.split_at(index).1.first() {
                table[step.letter() as usize] = Some(step);
                table[step.letter().to_ascii_lowercase() as usize] = Some(step);
                index += 1;
            }
            table
        };
        *OF_BYTE.get(letter as usize)?
    }
}

/// Cells are numbered row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// Whether the grid is one cell wide or high, so that tiles cannot pass each other.
    pub fn is_line(self) -> bool {
        self.width.min(self.height) == 1
    }

    pub fn row(self, cell: usize) -> usize {
        cell / self.width
    }

    pub fn column(self, cell: usize) -> usize {
        cell % self.width
    }

    pub fn distance(self, a: usize, b: usize) -> usize {
        self.row(a).abs_diff(self.row(b)) + self.column(a).abs_diff(self.column(b))
    }

    /// What a move adds, wrapping, to the blank's cell.
    pub fn offset(self, step: Move) -> usize {
        [self.width.wrapping_neg(), usize::MAX, 1, self.width][step as usize]
    }

    /// Whether each move from a cell stays on the grid.
    #[inline]
    pub fn exits(self, cell: usize) -> [bool; 4] {
        let (width, column) = (self.width, self.column(cell));
        [cell >= width, column > 0, column + 1 < width, cell + width < self.cells()]
    }

    #[inline]
    pub fn neighbour(self, cell: usize, step: Move) -> Option<usize> {
        self.exits(cell)[step as usize].then(|| cell.wrapping_add(self.offset(step)))
    }

    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = (Move, usize)> {
        Move::ALL.into_iter().filter_map(move |step| Some((step, self.neighbour(cell, step)?)))
    }
}

/// Flips, then perhaps a transposition, which turns a grid that is not square into another grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub transposes: bool,
    pub flips_rows: bool,
    pub flips_columns: bool,
}

impl Symmetry {
    /// The identity, the half turn and the two diagonal mirrors come first.
    pub fn all() -> impl Iterator<Item = Self> {
        [0b000, 0b011, 0b100, 0b111, 0b001, 0b010, 0b101, 0b110].into_iter().map(|bits| Self {
            transposes: bits & 4 != 0,
            flips_rows: bits & 2 != 0,
            flips_columns: bits & 1 != 0,
        })
    }

    pub fn is_mirror(self) -> bool {
        self.transposes == (self.flips_rows == self.flips_columns)
    }

    pub fn grid(self, grid: Grid) -> Grid {
        if self.transposes { Grid { width: grid.height, height: grid.width } } else { grid }
    }

    pub fn cell(self, grid: Grid, cell: usize) -> usize {
        let flip = |flips, at, size| if flips { size - 1 - at } else { at };
        let row = flip(self.flips_rows, grid.row(cell), grid.height);
        let column = flip(self.flips_columns, grid.column(cell), grid.width);
        if self.transposes { column * grid.height + row } else { row * grid.width + column }
    }
}
