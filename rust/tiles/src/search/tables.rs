//! The kernel for pattern databases, whose enemy is the wait for memory.
//!
//! It takes a batch of nodes and works on all their children in passes: find the next entry that
//! each child needs and prefetch it; then read them all, and drop the children that are over the
//! bound. So reads overlap, a child is cut as soon as one sum is known to cut it, and only the
//! survivors are ever built. No pass has a branch that depends on the data.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use mossa_core::Result;
use mossa_core::memory::prefetch;

use super::kernel::{ALL_MOVES, BATCH, Kernel, MoveList, Work};
use super::layout::{Layout, Shape, Sums};
use super::machine::Machine;
use crate::pdb::{Encoding, Lookup, Rows, SplitRank, step_value};
use crate::puzzle::is_identity;
use crate::{Board, Grid, Move};

const PATH_WORDS: usize = 3;
/// Room for four children of each parent, and for any index that a byte can hold.
const CHILDREN: usize = 256;

/// Where a look-up stands.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Entry {
    set: u32,
    order: u16,
    /// What it adds to its sums, beyond the tiles' own costs.
    value: u16,
}

/// `L` bounds the look-ups.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Node<const C: usize, const L: usize> {
    entries: [Entry; L],
    homes: [u8; C],
    sums: Sums,
    /// The first moves, the first lowest.
    path: [u64; PATH_WORDS],
    state: u32,
    depth: u8,
    blank: u8,
    moves: u8,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Child<'a, const M: usize> {
    sums: Sums,
    /// What the move adds to the order of each change.
    orders: [u16; M],
    entries: [Entry; M],
    /// For the change that is under way: where its entry is, and the way there.
    byte: &'a u8,
    rank: u32,
    slot: u8,
    blank: u8,
    parent: u8,
    step: u8,
    home: u8,
    from: u8,
    to: u8,
    /// The greatest estimate that fits the bound.
    allowed: u8,
}

/// What it takes to find an entry, with no pointer to follow on the way.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Reader<'a> {
    values: &'a [u8],
    rows: &'a [[u8; 32]],
    rank: &'a SplitRank,
    row_bytes: usize,
}

pub struct Scratch<'a, const C: usize, const L: usize, const M: usize> {
    readers: [Reader<'a>; L],
    parents: Vec<Node<C, L>>,
    children: [Child<'a, M>; CHILDREN],
}

pub struct Tables<const C: usize, const L: usize, const M: usize, const STEPS: bool> {
    layout: Layout<C, M>,
    lookups: Vec<Lookup>,
    grid: Grid,
    machine: Arc<Machine>,
    level: Level,
}

impl<const C: usize, const L: usize, const M: usize, const STEPS: bool> Tables<C, L, M, STEPS> {
    pub fn new(shape: &Shape, machine: &Arc<Machine>, level: Level) -> Option<Self> {
        let grid = shape.plan.puzzle.grid;
        let fits = grid.cells() <= C
            && shape.lookups.len() <= L
            && shape.changes <= M
            && STEPS == (shape.encoding == Encoding::Step);
        Some(Self {
            layout: fits.then(|| Layout::new(shape))??,
            lookups: shape.lookups.iter().map(|&(_, lookup)| lookup.clone()).collect(),
            grid,
            machine: machine.clone(),
            level,
        })
    }

    /// Lists the parents' children, with all that follows from the move alone. Leaves in each
    /// parent only its legal moves.
    #[inline(always)]
    fn list<S: Simd>(
        &self,
        simd: S,
        parents: &mut [Node<C, L>],
        children: &mut [Child<M>; CHILDREN],
        bound: u32,
    ) -> usize {
        let mut moves = MoveList::new();
        for (index, parent) in parents.iter_mut().enumerate() {
            parent.moves &= self.machine.legal_moves(simd, parent.state);
            moves.push(index, if u32::from(parent.depth) < bound { parent.moves } else { 0 });
        }
        let (layout, offsets) = (&self.layout, Move::ALL.map(|step| self.grid.offset(step)));
        for (child, (index, step)) in children.iter_mut().zip(moves.iter()) {
            let parent = &parents[index];
            let to = usize::from(parent.blank) % C;
            let from = to.wrapping_add(offsets[step]) % C;
            let home = usize::from(parent.homes[from]) % C;
            let (tile, mut orders) = (&layout.tiles[home], [0u16; M]);
            for way in 0..1 + usize::from(layout.reads_both_ways) {
                for cell in layout.passed[to][step][way] {
                    let steps = &tile.order_steps[2 * step + way]
                        [usize::from(parent.homes[usize::from(cell) % C]) % C];
                    orders = std::array::from_fn(|index| orders[index].wrapping_add(steps[index]));
                }
            }
            (vector(simd, &parent.sums) + vector(simd, &tile.costs[to])
                - vector(simd, &tile.costs[from]))
            .store_slice(&mut child.sums);
            child.orders = orders;
            (child.parent, child.step, child.home, child.from, child.to) =
                (index as u8, step as u8, home as u8, from as u8, to as u8);
            child.allowed = (bound - u32::from(parent.depth) - 1) as u8;
        }
        moves.len()
    }

    #[inline(always)]
    fn locate<'a>(
        &self,
        readers: &[Reader<'a>; L],
        parent: &Node<C, L>,
        child: &mut Child<'a, M>,
        pass: usize,
    ) {
        let change = &self.layout.tiles[usize::from(child.home) % C].changes[pass];
        let (old, reader) =
            (&parent.entries[change.slot as usize % L], &readers[change.slot as usize % L]);
        let (from, to) =
            (change.cells[usize::from(child.from) % C], change.cells[usize::from(child.to) % C]);
        let set = old.set
            ^ (1u32.wrapping_shl(from.into()) | 1u32.wrapping_shl(to.into())) & change.in_pattern;
        let order = old.order.wrapping_add(child.orders[pass]);
        let half = |bits: u32| bits as usize % (1 << Layout::<C, M>::LOW_BITS);
        let rank =
            reader.rank.low[half(set)] + reader.rank.high[half(set >> Layout::<C, M>::LOW_BITS)];
        child.entries[pass] = Entry { set, order, value: old.value };
        if STEPS {
            (child.rank, child.slot, child.blank) = (rank, change.slot as u8, from);
            prefetch(reader.rows.as_ptr().wrapping_add(rank as usize));
        } else {
            child.byte = &reader.values[rank as usize * reader.row_bytes + usize::from(order) / 2];
            prefetch(child.byte);
        }
    }

    /// A table that tracks the blank takes one more read to find the row.
    #[inline(always)]
    fn locate_row<'a>(readers: &[Reader<'a>; L], child: &mut Child<'a, M>, pass: usize) {
        let reader = &readers[usize::from(child.slot) % L];
        let record = &reader.rows[child.rank as usize];
        let first = u32::from_ne_bytes([record[0], record[1], record[2], record[3]]) as usize;
        let row = first + usize::from(record[(4 + usize::from(child.blank)) % 32]);
        child.byte =
            &reader.values[row * reader.row_bytes + usize::from(child.entries[pass].order) / 8];
        prefetch(child.byte);
    }

    /// Says whether the child still fits, and whether that was its last change.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, child: &mut Child<M>, pass: usize) -> (bool, bool) {
        let change = &self.layout.tiles[usize::from(child.home) % C].changes[pass];
        let (entry, byte) = (&mut child.entries[pass], u32::from(*child.byte));
        let old = u32::from(entry.value);
        let rise = match STEPS {
            true => step_value(old, byte >> (entry.order % 8)).wrapping_sub(old) & change.real,
            false => (2 * (byte >> (entry.order % 2 * 4) & 15)).wrapping_sub(old),
        };
        entry.value = old.wrapping_add(rise) as u16;
        let sums = vector(simd, &child.sums) + (vector(simd, &change.sums) & rise as u8);
        sums.store_slice(&mut child.sums);
        (
            (self.net(simd, sums) & vector(simd, &change.settled))
                .simd_le(child.allowed)
                .all_true(),
            change.is_last,
        )
    }

    /// Only tables that count every move have penalties, and those are stored as steps.
    #[inline(always)]
    fn net<S: Simd>(&self, simd: S, sums: u8x16<S>) -> u8x16<S> {
        if STEPS { sums.saturating_sub(vector(simd, &self.layout.penalties)) } else { sums }
    }

    /// Turns a copy of the parent into the child.
    #[inline(always)]
    fn build(&self, node: &mut Node<C, L>, parent: &Node<C, L>, child: &Child<M>) {
        let tile = &self.layout.tiles[usize::from(child.home) % C];
        for (change, &entry) in tile.changes.iter().zip(&child.entries).take(tile.change_count) {
            node.entries[change.slot as usize % L] = entry;
        }
        let (from, to, depth) =
            (usize::from(child.from) % C, usize::from(child.to) % C, usize::from(parent.depth));
        (node.homes[from], node.homes[to]) = (parent.homes[to], child.home);
        if let Some(word) = parent.path.get(depth / 32) {
            node.path[depth / 32] = word | u64::from(child.step) << (depth % 32 * 2);
        }
        node.state = self.machine.next[parent.state as usize][usize::from(child.step) % 4];
        prefetch(self.machine.next.as_ptr().wrapping_add(node.state as usize));
        (node.sums, node.depth, node.blank, node.moves) =
            (child.sums, parent.depth + 1, child.from, ALL_MOVES);
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        work: &mut Work<Node<C, L>>,
        scratch: &mut Scratch<C, L, M>,
        bound: u32,
        most: u64,
    ) -> Option<Node<C, L>> {
        let Scratch { readers, parents, children } = scratch;
        let base = work.stack.len().saturating_sub(BATCH.min(most.div_ceil(4) as usize));
        parents.clear();
        parents.extend_from_slice(&work.stack[base..]);
        work.stack.truncate(base);
        let parents = &mut parents[..];
        let mut count = self.list(simd, parents, children, bound);
        work.expanded += parents.len() as u64;
        work.generated += count as u64;

        let mut alive: [u8; CHILDREN] = std::array::from_fn(|index| index as u8);
        let (mut complete, mut completed) = ([0u8; CHILDREN], 0);
        for pass in 0..M {
            let listed = alive;
            for &index in &listed[..count] {
                let child = &mut children[usize::from(index)];
                self.locate(readers, &parents[usize::from(child.parent)], child, pass);
            }
            for &index in listed[..count].iter().filter(|_| STEPS) {
                Self::locate_row(readers, &mut children[usize::from(index)], pass);
            }
            let mut kept = 0;
            for &index in &listed[..count] {
                let (fits, is_last) = self.read(simd, &mut children[usize::from(index)], pass);
                (alive[kept % CHILDREN], complete[completed % CHILDREN]) = (index, index);
                kept += usize::from(fits & !is_last);
                completed += usize::from(fits & is_last);
            }
            count = kept;
            if count == 0 {
                break;
            }
        }

        let survivors = complete[..completed].iter().map(|&index| &children[usize::from(index)]);
        work.stack
            .extend(survivors.clone().map(|child| &parents[usize::from(child.parent)]).copied());
        for (node, child) in work.stack[base..].iter_mut().zip(survivors.clone()) {
            self.build(node, &parents[usize::from(child.parent)], child);
            if self.net(simd, vector(simd, &child.sums)).simd_eq(0).all_true()
                && is_identity(&node.homes[..self.grid.cells()])
            {
                return Some(*node);
            }
        }
        if let Some(highest) = work.keep_below.min(256).checked_sub(1) {
            survivors.for_each(|child| {
                parents[usize::from(child.parent)].moves &= !(1 << (child.step % 4))
            });
            let mut kept = 0;
            for (index, parent) in parents.iter().enumerate() {
                alive[kept % CHILDREN] = index as u8;
                kept += usize::from(
                    (parent.moves != 0)
                        & self
                            .net(simd, vector(simd, &parent.sums))
                            .simd_le(highest as u8)
                            .all_true(),
                );
            }
            work.fringe
                .extend(alive[..kept].iter().map(|&index| &parents[usize::from(index)]).copied());
        }
        None
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, sums: &Sums) -> u8x16<S> {
    u8x16::from_slice(simd, sums)
}

impl<const C: usize, const L: usize, const M: usize, const STEPS: bool> Kernel
    for Tables<C, L, M, STEPS>
{
    type Node = Node<C, L>;
    type Scratch<'a> = Box<Scratch<'a, C, L, M>>;

    fn batch(&self) -> usize {
        BATCH
    }

    fn scratch(&self) -> Self::Scratch<'_> {
        let reader = |slot: usize| {
            let table = &self.lookups[slot].table;
            let rows = table.rows.as_deref().map(Rows::short_records).unwrap_or_default();
            Reader {
                values: table.values(),
                rows,
                rank: &self.layout.ranks[slot],
                row_bytes: table.row_bytes,
            }
        };
        let (sums, entries) = (Sums::default(), [Entry::default(); M]);
        let child = Child {
            sums,
            orders: [0; M],
            entries,
            byte: &0,
            rank: 0,
            slot: 0,
            blank: 0,
            parent: 0,
            step: 0,
            home: 0,
            from: 0,
            to: 0,
            allowed: 0,
        };
        let readers = std::array::from_fn(|slot| reader(slot % self.lookups.len()));
        Box::new(Scratch {
            readers,
            parents: Vec::with_capacity(BATCH),
            children: [child; CHILDREN],
        })
    }

    fn root(&self, board: &Board) -> Result<Self::Node> {
        let blank = board.blank as u8;
        let mut node = Node {
            sums: Sums::default(),
            homes: [0; C],
            entries: [Entry::default(); L],
            path: [0; _],
            state: blank.into(),
            depth: 0,
            blank,
            moves: ALL_MOVES,
        };
        for (cell, &home) in board.homes.iter().enumerate() {
            node.homes[cell] = home as u8;
            node.sums
                .iter_mut()
                .zip(self.layout.tiles[usize::from(home)].costs[cell])
                .for_each(|(sum, cost)| *sum += cost);
        }
        for ((entry, lookup), members) in
            node.entries.iter_mut().zip(&self.lookups).zip(&self.layout.members)
        {
            let (table, placement) = (&lookup.table, lookup.placement(&board.homes));
            let (set, order) = table.coordinates(&placement);
            let value = if STEPS { table.value(&placement) } else { 2 * table.stored(&placement) };
            *entry = Entry { set: set as u32, order: order as u16, value: value as u16 };
            node.sums
                .iter_mut()
                .zip(members)
                .for_each(|(sum, member)| *sum += member & value as u8);
        }
        Ok(node)
    }

    fn estimate(&self, node: &Self::Node) -> u32 {
        let net: Sums =
            std::array::from_fn(|sum| node.sums[sum].saturating_sub(self.layout.penalties[sum]));
        net.into_iter().fold(0, u8::max).into()
    }

    fn path(&self, node: &Self::Node) -> (u32, Vec<Move>) {
        let known = 0..usize::from(node.depth).min(32 * PATH_WORDS);
        (
            node.depth.into(),
            known.map(|at| Move::from_bits(node.path[at / 32] >> (at % 32 * 2))).collect(),
        )
    }

    fn step(
        &self,
        work: &mut Work<Self::Node>,
        scratch: &mut Self::Scratch<'_>,
        bound: u32,
        most: u64,
    ) -> Result<Option<Self::Node>> {
        Ok(dispatch!(self.level, simd => self.run(simd, work, scratch, bound, most)))
    }
}
