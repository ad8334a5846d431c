//! All positions that finished searches have reached from one end, for searches from the other end
//! to meet.

use super::guides::Child;
use super::trail::{Line, Trail, code};
use crate::bits::Bits;
use crate::board::{Board, Position};
use crate::haul::Haul;
use crate::search::table::{Key, Table};
use crate::search::work::{Halt, Work};

const POSITIONS_PER_WORD: usize = 4;

pub struct Perimeter<const N: usize> {
    /// The parent of each position, and the move from there. A root is its own parent.
    table: Table<N, (u32, Haul)>,
    /// A Bloom filter of the sets of boxes, which rules most children out before they are made.
    filter: Vec<u64>,
    is_full: bool,
}

impl<const N: usize> Default for Perimeter<N> {
    fn default() -> Self {
        Self { table: Table::default(), filter: vec![0; 256], is_full: false }
    }
}

fn sum_of_codes<const N: usize>(boxes: Bits<N>) -> u64 {
    boxes.into_iter().fold(0, |sum, square| sum ^ code(square))
}

impl<const N: usize> Perimeter<N> {
    /// Adds the positions of a search that have all of their boxes, as far as `memory` allows. If
    /// there was no room for them all, the next search replaces the lot.
    pub fn absorb(&mut self, trail: &Trail<N>, memory: usize, work: &mut Work) -> Result<(), Halt> {
        if std::mem::take(&mut self.is_full) {
            *self = Self::default();
        }
        let mut places: Vec<Option<u32>> = Vec::with_capacity(trail.len() as usize);
        for index in 0..trail.len() {
            work.generate()?;
            let (key, node) = (trail[index].key, &trail[index].value);
            let parent = if node.parent == index {
                Some(self.table.len())
            } else {
                places[node.parent as usize]
            };
            let Some(parent) = parent.filter(|_| !node.haul.vanishes) else {
                places.push(None);
                continue;
            };
            // The rest of the memory is for the filter.
            let (place, is_new) =
                match self.table.entry(key, (parent, node.haul), memory / 8 * 7, work) {
                    Err(Halt::Full) => {
                        self.is_full = true;
                        break;
                    }
                    entry => entry?,
                };
            places.push(Some(place));
            if is_new {
                self.note(place, work)?;
            }
        }
        Ok(())
    }

    /// Enters the newest position in the filter, which is made anew when it is crowded.
    fn note(&mut self, newest: u32, work: &mut Work) -> Result<(), Halt> {
        let mut first = newest;
        if newest as usize > POSITIONS_PER_WORD * self.filter.len() {
            (self.filter, first) = (vec![0; 2 * self.filter.len()], 0);
        }
        for index in first..=newest {
            if index % 4096 == 4095 {
                work.check()?;
            }
            let (word, bits) = self.place(sum_of_codes(self.table[index].key.boxes));
            self.filter[word] |= bits;
        }
        Ok(())
    }

    #[inline(always)]
    fn place(&self, sum: u64) -> (usize, u64) {
        let bits = 1 << (sum >> 58) | 1 << (sum >> 52 & 63) | 1 << (sum >> 46 & 63);
        ((sum >> 16) as usize & (self.filter.len() - 1), bits)
    }

    /// A move from a position with these boxes into the perimeter, and the line on to its root.
    pub fn meet(
        &self,
        board: &Board<N>,
        boxes: &Bits<N>,
        children: &[Child],
    ) -> Option<(Haul, Line<N>)> {
        let sum = sum_of_codes(*boxes);
        let mut likely = children.iter().map(|child| child.haul).filter(|haul| {
            let (word, bits) = self.place(sum ^ code(haul.from) ^ code(haul.to));
            self.filter[word] & bits == bits
        });
        let find = |next: Position<N>| self.table.find(&Key::region(&next));
        let (haul, met) = likely.find_map(|haul| Some((haul, find(haul.play(board, boxes))?)))?;
        let line = self.table.lineage(met, |link| link.0).into_iter().rev();
        Some((haul, line.map(|at| (self.table[at].key, self.table[at].value.1)).collect()))
    }
}
