//! The cheapest way to give each box a goal of its own.
//!
//! This is the Hungarian method by shortest augmenting paths. It keeps a price for every box and
//! goal, whose sum is never above the cost of pairing them, so that when one box moves a single
//! augmenting path repairs the matching.

use super::DEAD;
use super::sides::Spot;

/// The cost of a pair that cannot be made.
pub const NEVER: u16 = u16::MAX;
const NOBODY: u16 = u16::MAX;
const FAR: i32 = i32::MAX / 2;

/// A cost for every spot and goal.
pub struct Costs {
    pub table: Vec<u16>,
    pub goals: usize,
}

impl Costs {
    #[inline]
    pub fn row(&self, spot: Spot) -> &[u16] {
        &self.table[spot as usize * self.goals..][..self.goals]
    }
}

/// A goal, and the box that holds it.
#[derive(Clone, Copy)]
struct Pair {
    goal_price: i32,
    box_price: i32,
    spot: Option<Spot>,
}

#[derive(Default)]
pub struct Matching {
    pairs: Vec<Pair>,
}

/// Working memory for an augmenting path: for each goal its distance, the goal before it on the
/// path, and whether the distance is final.
#[derive(Default)]
pub struct Paths(Vec<(i32, u16, bool)>);

impl Matching {
    /// Starts again with no boxes.
    pub fn reset(&mut self, goal_prices: impl Iterator<Item = i32>) {
        self.pairs.clear();
        self.pairs.extend(goal_prices.map(|goal_price| Pair {
            goal_price,
            box_price: 0,
            spot: None,
        }));
    }

    /// Matches `spots` from scratch, and returns the cost. If one of them is left without a goal,
    /// the matching is of no further use.
    pub fn solve(
        &mut self,
        costs: &Costs,
        mut spots: impl Iterator<Item = Spot>,
        paths: &mut Paths,
    ) -> u32 {
        self.reset(std::iter::repeat_n(0, costs.goals));
        if spots.all(|spot| self.add(costs, spot, paths)) { self.cost() } else { DEAD }
    }

    /// Becomes the full matching `parent` with one box moved, and returns the cost.
    pub fn repair(
        &mut self,
        parent: &Self,
        costs: &Costs,
        from: Spot,
        to: Spot,
        paths: &mut Paths,
    ) -> u32 {
        self.pairs.clone_from(&parent.pairs);
        self.remove(from);
        if self.add(costs, to, paths) { self.cost() } else { DEAD }
    }

    fn goal_of(&self, spot: Spot) -> usize {
        self.pairs.iter().position(|pair| pair.spot == Some(spot)).expect("the box is matched")
    }

    /// Takes a box out. The matching is the cheapest again once it is full.
    pub fn remove(&mut self, spot: Spot) {
        let goal = self.goal_of(spot);
        self.pairs[goal].spot = None;
    }

    fn cost(&self) -> u32 {
        let matched = self.pairs.iter().filter(|pair| pair.spot.is_some());
        matched.map(|pair| pair.goal_price + pair.box_price).sum::<i32>() as u32
    }

    pub fn goal_prices(&self) -> impl Iterator<Item = i32> {
        self.pairs.iter().map(|pair| pair.goal_price)
    }

    /// After [`Self::solve`]: boxes that cost as much without the others.
    pub fn contenders(&self) -> impl Iterator<Item = Spot> {
        self.pairs.iter().filter(|pair| pair.box_price > 0).filter_map(|pair| pair.spot)
    }

    /// Adds a box along a shortest augmenting path, if there is one.
    pub fn add(&mut self, costs: &Costs, spot: Spot, paths: &mut Paths) -> bool {
        let paths = &mut paths.0;
        paths.clear();
        paths.resize(self.pairs.len(), (FAR, NOBODY, false));
        let (mut via, mut row, mut base) = (NOBODY, costs.row(spot), 0);
        let (mut goal, length) = loop {
            // Among equally near goals a free one comes first, since it ends the path.
            let (mut least, mut nearest) = (2 * FAR, 0);
            for (goal, ((path, pair), &cost)) in
                paths.iter_mut().zip(&self.pairs).zip(row).enumerate()
            {
                if path.2 {
                    continue;
                }
                let distance = base + i32::from(cost) - pair.goal_price;
                if cost != NEVER && distance < path.0 {
                    (path.0, path.1) = (distance, via);
                }
                let rank = 2 * path.0 + i32::from(pair.spot.is_some());
                if rank < least {
                    (least, nearest) = (rank, goal);
                }
            }
            if least == 2 * FAR {
                return false;
            }
            let (pair, distance) = (self.pairs[nearest], paths[nearest].0);
            let Some(holder) = pair.spot else { break (nearest, distance) };
            paths[nearest].2 = true;
            (via, row, base) = (nearest as u16, costs.row(holder), distance - pair.box_price);
        };
        for (pair, path) in self.pairs.iter_mut().zip(paths.iter()).filter(|(_, path)| path.2) {
            pair.goal_price -= length - path.0;
            pair.box_price += length - path.0;
        }
        while paths[goal].1 != NOBODY {
            let before = usize::from(paths[goal].1);
            self.pairs[goal] =
                Pair { goal_price: self.pairs[goal].goal_price, ..self.pairs[before] };
            goal = before;
        }
        (self.pairs[goal].spot, self.pairs[goal].box_price) = (Some(spot), length);
        true
    }
}

/// The cost of a full matching with one box moved, for every place that it could move to.
///
/// With that box lifted, one pass finds what the rest cost if each goal in turn is left vacant.
/// Costs are in 16 bits so that the loops run on vectors, and are exact below [`Self::FAR`].
#[derive(Default)]
pub struct Vacancies {
    /// For each goal, what it costs each other goal's box to take it instead, beyond the prices.
    swaps: Vec<i16>,
    total: i32,
    /// For each goal, the cost of leaving it vacant, less `total`.
    extras: Vec<i16>,
    spread: Vec<i16>,
}

impl Vacancies {
    const FAR: i32 = 16_000;

    pub fn prepare(&mut self, matching: &Matching, costs: &Costs) {
        self.total = matching.cost() as i32;
        self.swaps.resize(costs.goals * costs.goals, 0);
        for (column, holder) in matching.pairs.iter().enumerate() {
            let row = costs.row(holder.spot.expect("the matching is full"));
            let swaps = self.swaps[column..].iter_mut().step_by(costs.goals);
            for ((swap, &cost), pair) in swaps.zip(row).zip(&matching.pairs) {
                *swap =
                    (i32::from(cost) - holder.box_price - pair.goal_price).min(Self::FAR) as i16;
            }
        }
    }

    pub fn lift(&mut self, matching: &Matching, spot: Spot) {
        let (goals, freed) = (matching.pairs.len(), matching.goal_of(spot));
        let Self { swaps, extras, spread, .. } = self;
        extras.clear();
        extras.extend(&swaps[freed * goals..][..goals]);
        spread.clear();
        spread.resize(goals, Self::FAR as i16);
        spread[freed] = 0;
        // Bellman and Ford's method: few sweeps are needed, and none has to pick a least goal.
        while extras.iter().zip(&*spread).fold(false, |any, (new, old)| any | (new != old)) {
            for (goal, swaps) in swaps.chunks_exact(goals).enumerate() {
                let base = extras[goal];
                if std::mem::replace(&mut spread[goal], base) != base {
                    extras
                        .iter_mut()
                        .zip(swaps)
                        .for_each(|(extra, swap)| *extra = (*extra).min(base + swap));
                }
            }
        }
        let box_price = matching.pairs[freed].box_price;
        for (extra, pair) in extras.iter_mut().zip(&matching.pairs) {
            *extra = (i32::from(*extra) - box_price - pair.goal_price).clamp(-Self::FAR, Self::FAR)
                as i16;
        }
    }

    /// The cost with the lifted box on a spot that has these costs.
    #[inline]
    pub fn cost_with(&self, costs: &[u16]) -> u32 {
        let sums =
            costs.iter().zip(&self.extras).map(|(&cost, &extra)| extra.saturating_add(cost as i16));
        (self.total + i32::from(sums.fold(i16::MAX, i16::min))).max(0) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vacancies_give_the_cost_of_matching_anew() {
        let mut random = fastrand::Rng::with_seed(0);
        let (mut matching, mut paths, mut vacancies) = <(Matching, Paths, Vacancies)>::default();
        for goals in (1..12).cycle().take(100) {
            let table =
                (0..20 * goals).map(|_| if random.bool() { 1000 } else { random.u16(..30) });
            let (costs, boxes) = (Costs { table: table.collect(), goals }, 0..goals as Spot);
            matching.solve(&costs, boxes.clone(), &mut paths);
            vacancies.prepare(&matching, &costs);
            for from in boxes.clone() {
                vacancies.lift(&matching, from);
                let to = random.u32(12..20);
                let moved = boxes.clone().map(|spot| if spot == from { to } else { spot });
                let expected = Matching::default().solve(&costs, moved, &mut paths);
                assert_eq!(vacancies.cost_with(costs.row(to)), expected);
            }
        }
    }
}
