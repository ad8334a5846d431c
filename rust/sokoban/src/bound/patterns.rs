//! Groups of boxes with a known penalty, and the search for those that a position contains.
//!
//! The index is a decision tree. Each inner node parts its patterns by whether they hold one
//! square, and knows the squares common to them all, so a query skips most of the tree.

use super::{DEAD, Penalty};
use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::techniques::Technique;

const LEAF_PATTERNS: usize = 24;

/// The live squares of a set, numbered without gaps and folded into 128 bits.
type Signature = u128;

#[derive(Clone)]
struct Pattern<const N: usize> {
    penalty: Penalty<N>,
    /// The penalty holds while the player is in here.
    region: Bits<N>,
}

#[derive(Clone)]
enum Branch {
    Leaf(Vec<(Signature, u32)>),
    /// The children are at `without` and the index after it.
    Split {
        bit: u8,
        without: u32,
    },
}

#[derive(Clone)]
struct Node {
    common: Signature,
    branch: Branch,
}

#[derive(Clone)]
pub struct Patterns<const N: usize> {
    patterns: Vec<Pattern<N>>,
    nodes: Vec<Node>,
    bit_of: Vec<u8>,
    /// How many of the first patterns came from the database.
    pub precomputed: usize,
    pending: Vec<u32>,
    found: Vec<(u32, u32)>,
}

/// The sum of some disjoint patterns.
pub struct Estimate<const N: usize> {
    pub penalty: Penalty<N>,
    learned: bool,
}

impl<const N: usize> Estimate<N> {
    /// The technique that earns the credit for a cut.
    pub fn technique(&self) -> Technique {
        if self.learned { Technique::PatternSearch } else { Technique::PatternDatabase }
    }
}

fn leaf(entries: Vec<(Signature, u32)>) -> Node {
    Node {
        common: entries.iter().fold(!0, |all, entry| all & entry.0),
        branch: Branch::Leaf(entries),
    }
}

impl<const N: usize> Patterns<N> {
    pub fn new(board: &Board<N>, live: Bits<N>) -> Self {
        let mut bit_of = vec![127; board.frame.squares];
        for (index, square) in live.into_iter().enumerate() {
            bit_of[usize::from(square)] = (index % 128) as u8;
        }
        let nodes = vec![leaf(Vec::new())];
        Self {
            patterns: Vec::new(),
            nodes,
            bit_of,
            precomputed: 0,
            pending: Vec::new(),
            found: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.patterns.len()
    }

    /// Allows for the index, and for vectors that have just doubled.
    pub fn bytes(&self) -> usize {
        self.len() * (2 * size_of::<Pattern<N>>() + 96)
    }

    fn signature(&self, boxes: Bits<N>) -> Signature {
        boxes.into_iter().fold(0, |bits, square| bits | 1 << self.bit_of[usize::from(square)])
    }

    pub fn insert(&mut self, penalty: Penalty<N>, region: Bits<N>) {
        let signature = self.signature(penalty.boxes);
        let (mut at, without) = (0, self.nodes.len() as u32);
        let entries = loop {
            self.nodes[at].common &= signature;
            match self.nodes[at].branch {
                Branch::Split { bit, without } => {
                    at = without as usize + (signature >> bit & 1) as usize
                }
                Branch::Leaf(ref mut entries) => break entries,
            }
        };
        for &(_, index) in entries.iter().filter(|entry| entry.0 == signature) {
            let known = &mut self.patterns[index as usize];
            if known.penalty.boxes == penalty.boxes && known.region == region {
                known.penalty.waste = known.penalty.waste.max(penalty.waste);
                return;
            }
        }
        entries.push((signature, self.patterns.len() as u32));
        self.patterns.push(Pattern { penalty, region });
        if entries.len() % LEAF_PATTERNS != 0 {
            return;
        }
        let holders = |bit: u8| entries.iter().filter(|entry| entry.0 >> bit & 1 != 0).count();
        let balance = |bit: u8| holders(bit).min(entries.len() - holders(bit));
        if let Some((1.., bit)) = (0..128).map(|bit| (balance(bit), bit)).max() {
            let (with, rest) = entries.iter().partition(|entry| entry.0 >> bit & 1 != 0);
            self.nodes[at].branch = Branch::Split { bit, without };
            self.nodes.extend([leaf(rest), leaf(with)]);
        }
    }

    /// Adds up disjoint patterns of a position, and stops once their waste is above `enough`.
    pub fn estimate(&mut self, position: &Position<N>, enough: u32) -> Estimate<N> {
        self.find::<true>(&position.boxes, position.player);
        let mut best =
            Estimate { penalty: Penalty { boxes: Bits::EMPTY, waste: 0 }, learned: false };
        // The best packing is hard to find, so try two greedy ones: by waste, and by waste a box.
        for by_density in [false, true].into_iter().take(self.found.len()) {
            let rank = |&(index, size): &(u32, u32)| {
                let waste = u64::from(self.patterns[index as usize].penalty.waste.min(enough + 1));
                let worth = if by_density { (waste << 12) / u64::from(size) } else { waste };
                (std::cmp::Reverse(worth), size, index)
            };
            self.found.sort_unstable_by_key(rank);
            let (mut sum, mut learned) = (Penalty { boxes: Bits::EMPTY, waste: 0 }, false);
            for &(index, _) in &self.found {
                let Penalty { boxes, waste } = self.patterns[index as usize].penalty;
                if sum.waste <= enough && !boxes.meets(&sum.boxes) {
                    sum =
                        Penalty { boxes: sum.boxes | boxes, waste: (sum.waste + waste).min(DEAD) };
                    learned |= index as usize >= self.precomputed;
                }
            }
            if sum.waste > best.penalty.waste {
                best = Estimate { penalty: sum, learned };
            }
            if best.penalty.waste > enough {
                break;
            }
        }
        best
    }

    pub fn has_any(&mut self, boxes: &Bits<N>, player: Square) -> bool {
        self.find::<false>(boxes, player);
        !self.found.is_empty()
    }

    fn find<const ALL: bool>(&mut self, boxes: &Bits<N>, player: Square) {
        self.found.clear();
        if self.patterns.is_empty() {
            return;
        }
        let absent = !self.signature(*boxes);
        self.pending.push(0);
        while let Some(at) = self.pending.pop() {
            let node = &self.nodes[at as usize];
            match &node.branch {
                _ if node.common & absent != 0 => {}
                &Branch::Split { bit, without } => {
                    self.pending.push(without);
                    if absent >> bit & 1 == 0 {
                        self.pending.push(without + 1);
                    }
                }
                Branch::Leaf(entries) => {
                    for &(signature, index) in entries.iter().filter(|entry| entry.0 & absent == 0)
                    {
                        let Pattern { penalty, region } = &self.patterns[index as usize];
                        if region.has(player) && penalty.boxes.within(boxes) {
                            self.found.push((index, signature.count_ones()));
                            if !ALL {
                                return self.pending.clear();
                            }
                        }
                    }
                }
            }
        }
    }
}
