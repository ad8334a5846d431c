//! The kernel for one-bit tables, whose values rise or fall by one with each move that they count.
//!
//! A sum is *tight* if a rise would put a child over the bound. So a child is cut exactly when a
//! look-up of a tight sum rises, and the search needs only sets of look-ups until it has the
//! survivors. It expands a batch of nodes together, with no branch that depends on the data.
//!
//! Of many sums, those that are low at a node seldom cut anything below it. They are dropped there,
//! which leaves the estimate admissible, and most of a catalogue's strength for a few look-ups.

mod brood;
mod probes;
mod wiring;

use std::hint::select_unpredictable;
use std::sync::Arc;

use brood::{Brood, Child};
use fearless_simd::{Level, dispatch, mask8x32, prelude::*, u8x16, u8x32, u16x32};
use mossa_core::Result;
use probes::{NOWHERE, Probes};
use wiring::{LANES, Lanes, Lookups, NONE, SumSet, Wiring};

use super::kernel::{Kernel, MOST_PARENTS, MoveList, Trail, Work};
use super::machine::{Machine, Onward, State};
use super::shape::{Shape, Sums};
use crate::pdb::{Lookup, SplitRank};
use crate::{Board, Move, Puzzle};

/// Sums are dropped only while so many are left. With three, the time is about the same.
const FEWEST_SUMS: u32 = 4;
/// What a move adds to a look-up's byte: see [`Node::values`].
const STEP: u8 = 64;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Node {
    /// The cell of the tile with each home; `NOWHERE` for the blank.
    places: Lanes,
    /// For each look-up: its value modulo 4 in the top two bits. Below them, half of what it has
    /// over its pattern's Manhattan distance, or 1 if that is not tracked.
    values: Lanes,
    sums: Sums,
    trail: Trail,
    state: State,
    /// The sums that have not been dropped. The others, and their look-ups, go stale.
    live: SumSet,
    depth: u8,
    blank: u8,
}

/// What the children of a node share.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Family {
    live: Lookups,
    tight: Lookups,
    /// At their Manhattan distance, so that they must rise with a move away from home.
    bare: Lookups,
    /// The bit that each look-up stores where it falls.
    falling: Lookups,
}

pub struct Scratch<'a> {
    parents: [Node; MOST_PARENTS],
    families: [Family; MOST_PARENTS],
    brood: Brood<'a>,
}

pub struct Steps {
    wiring: Wiring,
    lookups: Vec<Lookup>,
    ranks: Vec<Arc<SplitRank>>,
    puzzle: Puzzle,
    goal: Node,
    drops_sums: bool,
    machine: Arc<Machine>,
    level: Level,
}

impl Node {
    fn new(puzzle: &Puzzle, board: &Board, live: SumSet) -> Self {
        let mut places = [NOWHERE; LANES];
        (0..).zip(&board.homes).for_each(|(cell, &home)| places[usize::from(home)] = cell);
        places[puzzle.blank_home()] = NOWHERE;
        let (values, sums, trail, state) = Default::default();
        let blank = board.blank as u8;
        Self { places, values, sums, trail, state, live, depth: 0, blank }
    }
}

#[inline(always)]
fn at_least<S: Simd>(sums: u8x16<S>, least: u8x16<S>) -> SumSet {
    sums.simd_ge(least).to_bitmask() as SumSet
}

impl Steps {
    pub fn new(
        shape: &Shape,
        machine: &Arc<Machine>,
        drops_sums: bool,
        level: Level,
    ) -> Option<Self> {
        let puzzle = &shape.plan.puzzle;
        let every_sum = SumSet::MAX >> (SumSet::BITS as usize - shape.sums.len());
        Some(Self {
            wiring: Wiring::new(shape)?,
            lookups: shape.lookups.iter().map(|&(_, lookup)| lookup.clone()).collect(),
            ranks: shape.ranks(SplitRank::HALF_BITS),
            puzzle: puzzle.clone(),
            goal: Node::new(puzzle, &puzzle.solved(), every_sum),
            drops_sums: drops_sums && every_sum.count_ones() > FEWEST_SUMS,
            machine: machine.clone(),
            level,
        })
    }

    /// For each sum, the value at which its estimate is `estimate`.
    #[inline(always)]
    fn level_of<S: Simd>(&self, simd: S, estimate: u32) -> u8x16<S> {
        u8x16::from_slice(simd, &self.wiring.penalties).saturating_add(estimate.min(255) as u8)
    }

    #[inline(always)]
    fn lookups_of<S: Simd>(&self, simd: S, sums: SumSet) -> Lookups {
        !(u16x32::from_slice(simd, &self.wiring.holders) & sums).simd_eq(0).to_bitmask() as Lookups
    }

    /// Leaves in the parent only the sums that are worth keeping up.
    #[inline(always)]
    fn prepare<S: Simd>(&self, simd: S, parent: &mut Node, bound: u32, drops: bool) -> Family {
        let (depth, sums) = (u32::from(parent.depth), u8x16::from_slice(simd, &parent.sums));
        let highest = self.level_of(simd, bound.saturating_sub(depth + 1));
        for slack in [4, 2, 0].into_iter().filter(|_| drops) {
            let high = at_least(sums.saturating_add(slack), highest) & parent.live;
            parent.live = select_unpredictable(high.count_ones() >= FEWEST_SUMS, high, parent.live);
        }
        let values = u8x32::from_slice(simd, &parent.values);
        Family {
            live: self.lookups_of(simd, parent.live),
            tight: self.lookups_of(simd, at_least(sums, highest) & parent.live),
            bare: (values & (STEP - 1)).simd_eq(0).to_bitmask() as Lookups,
            falling: (values - STEP).simd_ge(2 * STEP).to_bitmask() as Lookups,
        }
    }

    /// The sums after a move, but for their look-ups.
    #[inline(always)]
    fn with_costs<S: Simd>(&self, simd: S, parent: &Node, child: &Child) -> u8x16<S> {
        let sums = u8x16::from_slice(simd, &parent.sums);
        let Some(costs) = &self.wiring.costs else { return sums };
        let costs = &costs[usize::from(child.home) % LANES];
        let (to, from) = (usize::from(parent.blank) % LANES, usize::from(child.blank) % LANES);
        sums + u8x16::from_slice(simd, &costs[to]) - u8x16::from_slice(simd, &costs[from])
    }

    /// Whether the sums that no look-up changes let the child fit.
    #[inline(always)]
    fn fits_costs<S: Simd>(&self, simd: S, parent: &Node, child: &Child, bound: u32) -> bool {
        let tile = &self.wiring.tiles[usize::from(child.home) % LANES];
        let settled = at_least(u8x16::from_slice(simd, &tile.lookup_of), u8x16::splat(simd, NONE));
        let too_high = self.level_of(simd, bound - u32::from(parent.depth));
        at_least(self.with_costs(simd, parent, child), too_high) & settled & parent.live == 0
    }

    /// Gives the brood the children of the listed moves.
    #[inline(always)]
    fn list<S: Simd>(&self, simd: S, scratch: &mut Scratch, moves: &MoveList, bound: u32) {
        let offsets = Move::ALL.map(|step| self.puzzle.grid.offset(step) as u8);
        let Scratch { parents, families, brood } = scratch;
        brood.fill(
            moves.iter(),
            #[inline(always)]
            |(index, step), child| {
                let (parent, family) = (&parents[index], families[index]);
                let places = u8x32::from_slice(simd, &parent.places);
                let blank = parent.blank.wrapping_add(offsets[step]);
                let is_moved = places.simd_eq(blank);
                let home = (is_moved.to_bitmask() as u32).trailing_zeros() as usize % LANES;
                let tile = &self.wiring.tiles[home];
                let is_outward = tile.outward[step].wrapping_shr(parent.blank.into()) & 1 == 1;
                let changed = tile.lookups & family.live;
                let risen = changed & select_unpredictable(is_outward, family.bare, 0);
                *child = Child {
                    places: is_moved.select(u8x32::splat(simd, parent.blank), places).into(),
                    tight: family.tight,
                    falling: family.falling,
                    pending: changed ^ risen,
                    risen,
                    parent: index as u8,
                    step: step as u8,
                    home: home as u8,
                    blank,
                    is_outward,
                };
                self.wiring.costs.is_none() || self.fits_costs(simd, parent, child, bound)
            },
        );
    }

    #[inline(always)]
    fn build<S: Simd>(
        &self,
        simd: S,
        states: Onward,
        node: &mut Node,
        parent: &Node,
        child: &Child,
    ) {
        let tile = &self.wiring.tiles[usize::from(child.home) % LANES];
        let risen = mask8x32::from_bitmask(simd, child.risen.into());
        // The excess falls if the value does on a move outward, and rises if it does on one homeward.
        let unit = u8::from(self.wiring.tracks_excess);
        let fall = STEP + (u8::from(child.is_outward) & unit);
        let rise = risen.to_vector().bitcast::<u8x32<S>>() & (2 * STEP + unit);
        let change = (rise - fall) & u8x32::from_slice(simd, &tile.lanes);
        (u8x32::from_slice(simd, &parent.values) + change).store_slice(&mut node.values);

        let (low, high) = (risen.to_vector().bitcast::<u8x32<S>>() | 1).split();
        let falls = low.concat_swizzle_dyn_precise(high, u8x16::from_slice(simd, &tile.lookup_of));
        (self.with_costs(simd, parent, child) - falls).store_slice(&mut node.sums);

        (node.places, node.trail) = (child.places, parent.trail);
        node.trail.note(parent.depth, child.step);
        node.state = states.after(parent.state, child.step.into());
        (node.live, node.depth, node.blank) = (parent.live, parent.depth + 1, child.blank);
    }

    /// Keeps the parents that are near enough to the goal, with the moves that were cut.
    #[inline(always)]
    fn keep<S: Simd>(&self, simd: S, parents: &[Node], work: &mut Work<Node>) {
        let too_far = self.level_of(simd, work.keep_below);
        work.keep(parents, |parent| {
            let far = at_least(u8x16::from_slice(simd, &parent.sums), too_far) & parent.live;
            (parent.state.moves() != 0) & (far == 0)
        });
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        work: &mut Work<Node>,
        scratch: &mut Scratch,
        bound: u32,
        most: u64,
    ) -> Option<Node> {
        // The nodes of a growing fringe will meet higher bounds, where any sum may be the one that cuts.
        let drops = self.drops_sums && work.keep_below != u32::MAX;
        let count = work.stack.len().min(MOST_PARENTS).min(most.div_ceil(4) as usize);
        let (base, states) = (work.stack.len() - count, self.machine.table());
        let (parents, mut moves) = (&mut scratch.parents[..count], MoveList::new());
        parents.copy_from_slice(&work.stack[base..]);
        for (index, (parent, family)) in parents.iter_mut().zip(&mut scratch.families).enumerate() {
            *family = self.prepare(simd, parent, bound, drops);
            let has_room = u32::from(parent.depth) < bound;
            moves.push(index, if has_room { parent.state.moves() } else { 0 });
        }
        parents.iter().for_each(|parent| states.prefetch(parent.state));
        work.expanded += count as u64;
        work.generated += moves.len() as u64;

        self.list(simd, scratch, &moves, bound);
        let survivors = scratch.brood.survivors(simd);
        work.stack.resize(base + survivors.len(), self.goal);
        let goal = u8x32::from_slice(simd, &self.goal.places);
        for (node, child) in work.stack[base..].iter_mut().zip(survivors) {
            let parent = &mut scratch.parents[usize::from(child.parent) % MOST_PARENTS];
            self.build(simd, states, node, parent, child);
            parent.state.forget(child.step);
            if u8x32::from_slice(simd, &child.places).simd_eq(goal).all_true() {
                return Some(*node);
            }
        }
        if work.keep_below > 0 {
            self.keep(simd, &scratch.parents[..count], work);
        }
        None
    }
}

impl Kernel for Steps {
    type Node = Node;
    type Scratch<'a> = Box<Scratch<'a>>;

    fn batch(&self) -> usize {
        MOST_PARENTS
    }

    fn scratch(&self) -> Box<Scratch<'_>> {
        Box::new(Scratch {
            parents: [self.goal; _],
            families: [Family::default(); _],
            brood: Brood::new(Probes::new(&self.lookups, &self.ranks)),
        })
    }

    fn root(&self, board: &Board) -> Result<Node> {
        let mut node = Node::new(&self.puzzle, board, self.goal.live);
        node.state = self.machine.start(board.blank);
        for (costs, &place) in self.wiring.costs.iter().flat_map(|it| it.iter()).zip(&node.places) {
            let costs = costs[usize::from(place)].into_iter().filter(|_| place != NOWHERE);
            node.sums.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += cost);
        }
        for ((lookup, byte), holders) in
            self.lookups.iter().zip(&mut node.values).zip(self.wiring.holders)
        {
            let placement = lookup.placement(&board.homes);
            let value = lookup.table.value(&placement) as u8;
            let excess = || value.saturating_sub(lookup.table.manhattan(&placement) as u8) / 2;
            *byte = value.wrapping_mul(STEP) + if self.wiring.tracks_excess { excess() } else { 1 };
            (0..)
                .zip(&mut node.sums)
                .for_each(|(at, sum)| *sum += value * (holders >> at & 1) as u8);
        }
        Ok(node)
    }

    /// Only for a node that has all its sums, as those of the fringe do.
    fn estimate(&self, node: &Node) -> u32 {
        let net: Sums =
            std::array::from_fn(|sum| node.sums[sum].saturating_sub(self.wiring.penalties[sum]));
        net.into_iter().fold(0, u8::max).into()
    }

    fn path(&self, node: &Node) -> (u32, Vec<Move>) {
        (node.depth.into(), node.trail.moves(node.depth))
    }

    fn step(
        &self,
        work: &mut Work<Node>,
        scratch: &mut Box<Scratch<'_>>,
        bound: u32,
        most: u64,
    ) -> Result<Option<Node>> {
        Ok(dispatch!(self.level, simd => self.run(simd, work, scratch, bound, most)))
    }
}
