//! The kernel for four-bit tables, which hold what a value has over Manhattan distance.
//!
//! It takes a batch of nodes and works on all their children in passes: find the next entry that
//! each child needs and prefetch it; then read them all, and drop the children that are over the
//! bound. So reads overlap, a child is cut as soon as one sum is known to cut it, and only the
//! survivors are ever built. No pass has a branch that depends on the data.

mod layout;

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use mossa_core::Result;
use mossa_core::memory::prefetch;

use super::kernel::{BATCH, Kernel, MoveList, Trail, Work};
use super::machine::{Machine, State};
use super::shape::{Shape, Sums};
use crate::pdb::{Lookup, SplitRank};
use crate::puzzle::is_identity;
use crate::{Board, Grid, Move};
use layout::Layout;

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
    trail: Trail,
    state: State,
    depth: u8,
    blank: u8,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Child<'a, const M: usize> {
    sums: Sums,
    /// What the move adds to the order of each change.
    orders: [u16; M],
    entries: [Entry; M],
    /// The entry of the change that is under way.
    byte: &'a u8,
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
#[repr(align(32))]
struct Reader<'a> {
    values: &'a [u8],
    rank: &'a SplitRank,
    row_bytes: usize,
}

pub struct Scratch<'a, const C: usize, const L: usize, const M: usize> {
    readers: [Reader<'a>; L],
    parents: Vec<Node<C, L>>,
    children: [Child<'a, M>; CHILDREN],
}

pub struct Excess<const C: usize, const L: usize, const M: usize> {
    layout: Layout<C, M>,
    lookups: Vec<Lookup>,
    grid: Grid,
    machine: Arc<Machine>,
    level: Level,
}

impl<const C: usize, const L: usize, const M: usize> Excess<C, L, M> {
    pub fn new(shape: &Shape, machine: &Arc<Machine>, level: Level) -> Option<Self> {
        let grid = shape.plan.puzzle.grid;
        let changes = |home| shape.lookups.iter().filter(|(_, it)| it.follows(home)).count();
        let fits = grid.cells() <= C
            && shape.lookups.len() <= L
            && (0..grid.cells()).all(|home| changes(home) <= M);
        Some(Self {
            layout: fits.then(|| Layout::new(shape))??,
            lookups: shape.lookups.iter().map(|&(_, lookup)| lookup.clone()).collect(),
            grid,
            machine: machine.clone(),
            level,
        })
    }

    /// Lists the parents' children, with all that follows from the move alone.
    #[inline(always)]
    fn list<S: Simd>(
        &self,
        simd: S,
        parents: &[Node<C, L>],
        children: &mut [Child<M>; CHILDREN],
        bound: u32,
    ) -> usize {
        let mut moves = MoveList::new();
        let states = self.machine.table();
        for (index, parent) in parents.iter().enumerate() {
            states.prefetch(parent.state);
            let has_room = u32::from(parent.depth) < bound;
            moves.push(index, if has_room { parent.state.moves() } else { 0 });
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
        let rank = reader.rank.of(set, Layout::<C, M>::LOW_BITS);
        child.entries[pass] = Entry { set, order, value: old.value };
        child.byte = &reader.values[rank as usize * reader.row_bytes + usize::from(order) / 2];
        prefetch(child.byte);
    }

    /// Says whether the child still fits, and whether that was its last change.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, child: &mut Child<M>, pass: usize) -> (bool, bool) {
        let change = &self.layout.tiles[usize::from(child.home) % C].changes[pass];
        let (entry, byte) = (&mut child.entries[pass], u32::from(*child.byte));
        let value = 2 * (byte >> (entry.order % 2 * 4) & 15) as u16;
        let rise = value.wrapping_sub(std::mem::replace(&mut entry.value, value));
        let sums = vector(simd, &child.sums) + (vector(simd, &change.sums) & rise as u8);
        sums.store_slice(&mut child.sums);
        ((sums & vector(simd, &change.settled)).simd_le(child.allowed).all_true(), change.is_last)
    }

    /// Turns a copy of the parent into the child.
    #[inline(always)]
    fn build(&self, node: &mut Node<C, L>, parent: &Node<C, L>, child: &Child<M>) {
        let tile = &self.layout.tiles[usize::from(child.home) % C];
        for (change, &entry) in tile.changes.iter().zip(&child.entries).take(tile.change_count) {
            node.entries[change.slot as usize % L] = entry;
        }
        let (from, to) = (usize::from(child.from) % C, usize::from(child.to) % C);
        (node.homes[from], node.homes[to]) = (parent.homes[to], child.home);
        node.trail.note(parent.depth, child.step);
        node.state = self.machine.table().after(parent.state, child.step.into());
        (node.sums, node.depth, node.blank) = (child.sums, parent.depth + 1, child.from);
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
            if vector(simd, &child.sums).simd_eq(0).all_true()
                && is_identity(&node.homes[..self.grid.cells()])
            {
                return Some(*node);
            }
        }
        if let Some(highest) = work.keep_below.min(256).checked_sub(1) {
            survivors.for_each(|child| parents[usize::from(child.parent)].state.forget(child.step));
            work.keep(parents, |parent| {
                (parent.state.moves() != 0)
                    & vector(simd, &parent.sums).simd_le(highest as u8).all_true()
            });
        }
        None
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, sums: &Sums) -> u8x16<S> {
    u8x16::from_slice(simd, sums)
}

impl<const C: usize, const L: usize, const M: usize> Kernel for Excess<C, L, M> {
    type Node = Node<C, L>;
    type Scratch<'a> = Box<Scratch<'a, C, L, M>>;

    fn batch(&self) -> usize {
        BATCH
    }

    fn scratch(&self) -> Self::Scratch<'_> {
        let reader = |slot: usize| {
            let table = &self.lookups[slot].table;
            Reader {
                values: table.values(),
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
            trail: Trail::default(),
            state: self.machine.start(board.blank),
            depth: 0,
            blank,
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
            let value = 2 * table.stored(&placement);
            *entry = Entry { set: set as u32, order: order as u16, value: value as u16 };
            node.sums
                .iter_mut()
                .zip(members)
                .for_each(|(sum, member)| *sum += member & value as u8);
        }
        Ok(node)
    }

    fn estimate(&self, node: &Self::Node) -> u32 {
        node.sums.into_iter().fold(0, u8::max).into()
    }

    fn path(&self, node: &Self::Node) -> (u32, Vec<Move>) {
        (node.depth.into(), node.trail.moves(node.depth))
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
