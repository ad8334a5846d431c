//! A growing table of positions. Keys are whole, so two positions are never taken for one.

use std::ops::{Index, IndexMut};

use mossa_core::memory::{prefer_huge_pages, prefetch};

use super::room::{KEPT_BLOCK, capacity, most_items};
use super::work::{Halt, Work};
use crate::bits::{Bits, Square};
use crate::board::{Board, Position, Push};

const FIRST_SLOTS: usize = 1 << 6;
/// Small tables grow in longer strides, since moving their entries is much of an easy solve.
const SMALL_SLOTS: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
#[repr(Rust, packed(2))]
pub struct Key<const N: usize> {
    pub boxes: Bits<N>,
    pub player: Square,
}

impl<const N: usize> Key<N> {
    /// The key of all positions with these boxes and the player in this region.
    #[inline(always)]
    pub fn region(position: &Position<N>) -> Self {
        Self { boxes: position.boxes, player: position.reach.first().unwrap_or(0) }
    }

    #[inline(always)]
    pub fn position(&self, board: &Board<N>) -> Position<N> {
        board.position(self.boxes, self.player)
    }

    #[inline(always)]
    fn tag(&self) -> u32 {
        let boxes = self.boxes;
        (boxes.hash(u64::from(self.player).wrapping_mul(0xD6E8_FEB8_6659_FD93)) >> 32) as u32
    }
}

pub struct Vacancy {
    at: usize,
    tag: u32,
}

pub struct Entry<const N: usize, V> {
    pub key: Key<N>,
    pub value: V,
}

/// Entries keep their index, in the order that they came. A general hash map would not do: its
/// growth can neither be interrupted nor held to a memory limit.
pub struct Table<const N: usize, V> {
    entries: Vec<Entry<N, V>>,
    /// Open addressing by the top bits of the tag. A slot is the tag, then the index plus one.
    slots: Vec<u64>,
    /// The entries that it can hold before it must grow.
    room: usize,
}

impl<const N: usize, V> Default for Table<N, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), slots: vec![0; FIRST_SLOTS], room: 0 }
    }
}

#[inline(always)]
fn home(tag: u32, slots: usize) -> usize {
    ((u64::from(tag) * slots as u64) >> 32) as usize
}

/// Returns how many entries the slots now serve, and the most that fit in `memory` beside them.
fn grow_slots(
    slots: &mut Vec<u64>,
    entries: usize,
    entry_bytes: usize,
    memory: usize,
    work: &Work,
) -> Result<(usize, usize), Halt> {
    let old = slots.len();
    let size = if 2 * entries < old { old } else { old * if old < SMALL_SLOTS { 8 } else { 2 } };
    let last_bytes = if size > old { 8 * old } else { (4 * old).min(KEPT_BLOCK) };
    let most = most_items(memory.saturating_sub(8 * size + last_bytes), entry_bytes);
    if most <= entries || size > 1 << 31 {
        return Err(Halt::Full);
    }
    if size > old {
        let mut new = Vec::new();
        new.try_reserve_exact(size).map_err(|_| Halt::Full)?;
        prefer_huge_pages(&new);
        while new.len() < size {
            work.check()?;
            new.resize(size.min(new.len() + (1 << 20)), 0);
        }
        for part in slots.chunks(1 << 18) {
            work.check()?;
            for &slot in part.iter().filter(|&&slot| slot != 0) {
                let mut at = home((slot >> 32) as u32, size);
                while new[at] != 0 {
                    at = (at + 1) & (size - 1);
                }
                new[at] = slot;
            }
        }
        *slots = new;
    }
    Ok((most.min(size / 2), most))
}

impl<const N: usize, V> Table<N, V> {
    /// For a search that is likely to outgrow the first few sizes. It costs 32 kB from the start.
    pub fn roomy() -> Self {
        Self { entries: Vec::new(), slots: vec![0; FIRST_SLOTS << 6], room: 0 }
    }

    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The index of an entry with this key whose value `fits`, or else the place for one.
    #[inline(always)]
    pub fn search(&self, key: &Key<N>, fits: impl Fn(&V) -> bool) -> Result<u32, Vacancy> {
        let tag = key.tag();
        let mut at = home(tag, self.slots.len());
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(Vacancy { at, tag });
            }
            if (slot >> 32) as u32 == tag {
                let entry = &self[slot as u32 - 1];
                if entry.key == *key && fits(&entry.value) {
                    return Ok(slot as u32 - 1);
                }
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    pub fn find(&self, key: &Key<N>) -> Option<u32> {
        self.search(key, |_| true).ok()
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &Key<N>) {
        prefetch(self.slots.as_ptr().wrapping_add(home(key.tag(), self.slots.len())));
    }

    /// Makes room for one more entry, within `memory` bytes. It must come before the search whose
    /// vacancy is filled.
    #[inline(always)]
    pub fn reserve(&mut self, memory: usize, work: &Work) -> Result<(), Halt> {
        if self.entries.len() == self.room { self.grow(memory, work) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn fill(&mut self, vacancy: Vacancy, key: Key<N>, value: V) -> u32 {
        self.entries.push(Entry { key, value });
        self.slots[vacancy.at] = u64::from(vacancy.tag) << 32 | u64::from(self.len());
        self.len() - 1
    }

    /// The index of a key, and whether it is new, in which case it gets `value`.
    #[inline(always)]
    pub fn entry(
        &mut self,
        key: Key<N>,
        value: V,
        memory: usize,
        work: &Work,
    ) -> Result<(u32, bool), Halt> {
        self.reserve(memory, work)?;
        Ok(match self.search(&key, |_| true) {
            Ok(index) => (index, false),
            Err(vacancy) => (self.fill(vacancy, key, value), true),
        })
    }

    #[cold]
    fn grow(&mut self, memory: usize, work: &Work) -> Result<(), Halt> {
        let (len, bytes) = (self.entries.len(), size_of::<Entry<N, V>>());
        let (room, most) = grow_slots(&mut self.slots, len, bytes, memory, work)?;
        if room > self.entries.capacity() {
            self.entries.try_reserve_exact(capacity(room, most) - len).map_err(|_| Halt::Full)?;
            prefer_huge_pages(&self.entries);
        }
        self.room = room;
        Ok(())
    }

    /// The indices from `index` back to an entry that is its own parent.
    pub fn lineage(&self, index: u32, parent: impl Fn(&V) -> u32) -> Vec<u32> {
        let up = |&index: &u32| Some(parent(&self[index].value)).filter(|&up| up != index);
        std::iter::successors(Some(index), up).collect()
    }

    /// The pushes that lead through some entries.
    pub fn pushes(&self, board: &Board<N>, indices: impl Iterator<Item = u32>) -> Vec<Push> {
        let boxes: Vec<_> = indices.map(|index| self[index].key.boxes).collect();
        boxes.windows(2).flat_map(|pair| board.slide_between(&pair[0], &pair[1])).collect()
    }
}

impl<const N: usize, V> Index<u32> for Table<N, V> {
    type Output = Entry<N, V>;

    #[inline(always)]
    fn index(&self, index: u32) -> &Entry<N, V> {
        &self.entries[index as usize]
    }
}

impl<const N: usize, V> IndexMut<u32> for Table<N, V> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Entry<N, V> {
        &mut self.entries[index as usize]
    }
}
