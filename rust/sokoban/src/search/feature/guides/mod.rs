//! Guides tell a feature-space search what progress is. They only ever order moves.

pub mod bearing;
pub mod blend;
pub mod follow;
pub mod hotspots;
pub mod plan;
pub mod unpack;

use crate::bits::Square;
use crate::board::Position;
use crate::haul::Haul;
use crate::haul::terrain::Shape;
use crate::search::work::{Halt, Work};

/// Features in order of importance, packed into one number. Less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub u64);

impl Rank {
    const FEATURES: usize = 5;
    const TIE_BITS: usize = 19;
    const FEATURE_BITS: usize = 9;
    pub const MOST: u32 = (1 << Self::FEATURE_BITS) - 1;
    pub const MOST_TIE: u32 = (1 << Self::TIE_BITS) - 1;

    /// Values that are too large count as the largest.
    #[inline(always)]
    pub fn new(features: [u32; Self::FEATURES], tie: u32) -> Self {
        let packed = features
            .iter()
            .fold(0, |all, &one| all << Self::FEATURE_BITS | u64::from(one.min(Self::MOST)));
        Self(packed << Self::TIE_BITS | u64::from(tie.min(Self::MOST_TIE)))
    }

    /// A score takes the place of the first two features.
    #[inline(always)]
    pub fn scored(score: u32, [third, fourth, fifth]: [u32; 3]) -> Self {
        Self::new([score >> Self::FEATURE_BITS, score & Self::MOST, third, fourth, fifth], 0)
    }

    #[inline(always)]
    pub fn feature(self, index: usize) -> u32 {
        (self.0 >> (Self::TIE_BITS + Self::FEATURE_BITS * (Self::FEATURES - 1 - index))) as u32
            & Self::MOST
    }

    pub fn tie(self) -> u32 {
        self.0 as u32 & Self::MOST_TIE
    }

    /// This rank with only some of its features.
    pub fn only(self, features: &[usize]) -> Self {
        let kept = |index| if features.contains(&index) { self.feature(index) } else { 0 };
        Self::new(std::array::from_fn(kept), 0)
    }
}

/// A move from the position in hand.
#[derive(Clone, Copy)]
pub struct Child {
    pub rank: Rank,
    pub haul: Haul,
    pub steps: u16,
    pub shape: Shape,
    /// Its box stood between two regions.
    pub opens: bool,
    /// Decides among equal ranks.
    pub luck: u16,
}

impl Child {
    /// The position itself, as a move that leaves the box on `square` where it is.
    pub fn standing(square: Square, shape: Shape) -> Self {
        Self {
            rank: Rank::default(),
            haul: Haul::stay(square),
            steps: 0,
            shape,
            opens: false,
            luck: 0,
        }
    }
}

/// Where an advisor puts a move among those that it likes, if it does. Less is better.
pub type Liking = Option<(u32, Rank)>;

/// A way to single out one move.
pub enum Advisor<'a> {
    /// The move that it likes most.
    Best(&'a dyn Fn(&Child) -> Liking),
    /// The same, among the moves after which the player can get at another box.
    Explorer(&'a dyn Fn(&Child) -> Liking),
}

pub type Consult<'a> = dyn FnMut(Advisor) -> Result<bool, Halt> + 'a;

pub trait Guide<const N: usize>: Send {
    /// Ranks the children of a position, which come box by box. `sunk` yields the squares on which
    /// boxes have vanished so far.
    fn rank(
        &mut self,
        position: &Position<N>,
        sunk: &mut dyn Iterator<Item = Square>,
        children: &mut Vec<Child>,
        work: &mut Work,
    ) -> Result<(), Halt>;

    /// The features of a rank that name its cell.
    fn cell(&self) -> &'static [usize];

    /// Consults its advisors about the children of the position that it ranked last. `consult`
    /// says whether the advisor found a move.
    fn advise(&mut self, _rank: Rank, _shape: Shape, _consult: &mut Consult) -> Result<(), Halt> {
        Ok(())
    }

    /// Whether a move that no advisor chose must wait for all lines with fewer such moves.
    fn insists(&self) -> bool {
        false
    }

    /// Whether the search has all that it was run for.
    fn is_content(&self, _rank: Rank) -> bool {
        false
    }
}

pub fn by_box(children: &mut [Child]) -> impl Iterator<Item = (Square, &mut [Child])> {
    let groups = children.chunk_by_mut(|one, other| one.haul.from == other.haul.from);
    groups.map(|group| (group[0].haul.from, group))
}

/// Likes a move for its rank alone, if it is wanted at all.
#[inline(always)]
pub fn by_rank(child: &Child, wanted: bool) -> Liking {
    wanted.then_some((0, child.rank))
}
