//! The switches of the search, and the count of what each one cut.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    DeadSquares,
    DeadlockTables,
    Freeze,
    PatternSearch,
    Transpositions,
    Tunnels,
    GoalMacros,
    RelevanceCuts,
    Corrals,
    MoveOrdering,
    PatternDatabase,
    Overestimation,
}

impl Technique {
    pub const COUNT: usize = Self::Overestimation as usize + 1;
}

#[derive(Clone, Copy, Debug)]
pub struct Techniques {
    /// One switch for each [`Technique`], in order.
    pub enabled: [bool; Technique::COUNT],
    /// The boxes in a pattern of the database. None leaves that to the size of the level.
    pub pattern_boxes: Option<usize>,
}

impl Techniques {
    pub const ALL: Self = Self { enabled: [true; Technique::COUNT], pattern_boxes: None };

    #[inline]
    pub fn has(&self, technique: Technique) -> bool {
        self.enabled[technique as usize]
    }
}

/// One count for each [`Technique`], in order.
pub type Cuts = [u64; Technique::COUNT];
