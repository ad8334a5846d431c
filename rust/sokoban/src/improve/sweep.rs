//! The shortest way through the positions that lie near a solution.
//!
//! The solution is cut into runs, and the search has one layer for each *frame*, the boxes between
//! two runs. A layer holds positions in which only a few boxes *stray* from its frame. A position
//! goes on to the next layer by playing the run or by skipping it, and stays in its layer by pushing
//! a stray. So one stray can take any detour, wait for any time, or swap roles with another box.
//! The solution itself is always among the ways, so the best of them is never worse.
//!
//! This is Sébastien Gouëzel's vicinity search, with the positions made as they are reached and
//! ranked by their waste. With no cap on strays it solves a slice of the solution afresh.

use std::cmp::Reverse;

use fastrand::Rng;

use super::layer::{ANCHOR, Layer, Link, Node, ROOT, Step, Way};
use super::script::{Run, Script};
use super::vicinity::Vicinity;
use crate::bits::{Bits, Square};
use crate::board::{Position, Push};
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::table::Key;
use crate::search::work::{Halt, Work, primary};
use crate::walk::Rings;

impl<const N: usize> Vicinity<N> {
    /// A solution that is no worse than `script`. If the search is halted, it has the gains so far.
    pub fn search(
        &self,
        problem: &Problem<N>,
        script: &Script,
        random: &mut Rng,
        work: &mut Work,
    ) -> Vec<Push> {
        let mut done = self.slice.start;
        let mut better = script.pushes_of(0..done).to_vec();
        let (trail, pushes) = Default::default();
        let mut search = Search { problem, vicinity: self, script, trail, pushes, random, work };
        let _halt = search.sweep(&mut done, &mut better);
        better.extend(script.pushes_of(done..script.len()));
        better
    }
}

/// The price of a run, where only ties depend on it.
const RUN: u32 = 4;

struct Search<'a, 'w, const N: usize> {
    problem: &'a Problem<'a, N>,
    vicinity: &'a Vicinity<N>,
    script: &'a Script,
    trail: Vec<Link>,
    /// Working memory for an expansion.
    pushes: Vec<Push>,
    random: &'a mut Rng,
    work: &'a mut Work<'w>,
}

impl<const N: usize> Search<'_, '_, N> {
    /// Goes through the slice. Whenever it returns, `better` stands for the first `done` runs.
    fn sweep(&mut self, done: &mut usize, better: &mut Vec<Push>) -> Result<(), Halt> {
        let (board, script) = (self.problem.board, self.script);
        let start = script.position(board, *done);
        let suspects_only = self.vicinity.suspects_only;
        let first_strays = if suspects_only { script.suspects(*done) } else { start.boxes };
        let mut layer = self.root(start, first_strays)?;
        for index in self.vicinity.slice.clone() {
            let run = script.run(board, index);
            let mut first_strays = layer.first_strays.without(run.from);
            if run.stays_suspect || !suspects_only {
                first_strays.insert(run.to);
            }
            let mut next = Layer::new(layer.frame.moved(run.from, run.to), first_strays);
            let halt = self.settle(&mut layer, Some((&run, &mut next)));
            if next.table.len() > 0 {
                (layer, *done) = (next, index + 1);
            }
            if halt.is_err() || size_of_val(&self.trail[..]) > self.work.memory / 8 {
                self.retrace(layer.way(ANCHOR).link, better);
                halt?;
                layer = self.root(layer.position(ANCHOR), first_strays)?;
            }
        }
        let halt = self.settle(&mut layer, None);
        let end = if *done == script.len() { self.best_end(&layer) } else { ANCHOR };
        self.retrace(layer.way(end).link, better);
        halt
    }

    fn root(&mut self, start: Position<N>, first_strays: Bits<N>) -> Result<Layer<N>, Halt> {
        self.trail.clear();
        let mut layer = Layer::new(start.boxes, first_strays);
        let way = Way { cost: 0, link: ROOT, player: start.player, pushed: 0, strays: 0 };
        self.offer(&mut layer, start.boxes, way, || start.reach)?;
        Ok(layer)
    }

    /// A solved level may have the player anywhere.
    fn best_end(&self, layer: &Layer<N>) -> u32 {
        let cost = |&index: &u32| {
            let way = layer.way(index);
            let waste = self.problem.distances.waste_at_rest(layer.frame, way.player);
            way.cost + self.price(0, waste)
        };
        let ends = (0..layer.table.len()).filter(|&index| layer.way(index).strays == 0);
        ends.min_by_key(cost).unwrap_or(ANCHOR)
    }

    fn retrace(&self, last: Link, pushes: &mut Vec<Push>) {
        let earlier = |link: &Link| self.trail.get(link.earlier as usize).copied();
        let links: Vec<_> = std::iter::successors(Some(last), earlier).collect();
        for link in links.iter().rev() {
            match link.step {
                Step::Skip => {}
                Step::Push(push) => pushes.push(push),
                Step::Run(index) => {
                    pushes.extend(self.script.pushes_of(index as usize..index as usize + 1))
                }
            }
        }
    }

    /// Dijkstra's method within a layer. What it expands also goes on to the next, if there is one.
    fn settle(
        &mut self,
        layer: &mut Layer<N>,
        mut onward: Option<(&Run<N>, &mut Layer<N>)>,
    ) -> Result<(), Halt> {
        let mut expand = |search: &mut Self, layer: &mut Layer<N>, index: u32| {
            search.work.tally.expanded += 1;
            search.work.generate()?;
            layer.table[index].value.is_open = false;
            let (position, mut way) = (layer.position(index), layer.way(index));
            search.trail.push(way.link);
            way.link = Link { earlier: search.trail.len() as u32 - 1, step: Step::Skip };
            if let Some((run, next)) = &mut onward {
                search.advance(&position, way, run, next)?;
            }
            let mut pushes = std::mem::take(&mut search.pushes);
            let halt = search.push_strays(&position, way, layer, &mut pushes);
            search.pushes = pushes;
            halt
        };
        expand(self, layer, ANCHOR)?;
        let mut room = self.vicinity.width;
        while let Some(Reverse((_, index))) = layer.open.pop().filter(|_| room > 0) {
            let node = &layer.table[index].value;
            if node.is_open && self.is_within_margin(layer, node.way.cost) {
                room -= 1;
                expand(self, layer, index)?;
            }
        }
        if layer.table[ANCHOR].value.is_open { expand(self, layer, ANCHOR) } else { Ok(()) }
    }

    #[inline(always)]
    fn is_within_margin(&self, layer: &Layer<N>, cost: u64) -> bool {
        primary(cost) <= primary(layer.way(ANCHOR).cost) + self.vicinity.margin
    }

    #[inline(always)]
    fn counts_moves(&self) -> bool {
        self.vicinity.objective.counts_moves()
    }

    /// Waste stands for pushes, since the two differ by the same for all ways to a position.
    #[inline(always)]
    fn price(&self, walked: u32, waste: u32) -> u64 {
        self.vicinity.objective.cost(walked + waste, waste)
    }

    #[inline(always)]
    fn tie_price(&mut self, way: &Way, from: Square) -> u64 {
        if from == way.pushed || self.counts_moves() {
            return 0;
        }
        u64::from(RUN + self.random.u32(..=self.vicinity.noise))
    }

    /// Plays a run, and skips it.
    #[inline(always)]
    fn advance(
        &mut self,
        position: &Position<N>,
        way: Way,
        run: &Run<N>,
        next: &mut Layer<N>,
    ) -> Result<(), Halt> {
        let (board, boxes) = (self.problem.board, &position.boxes);
        if let Some(walked) = self.walks_of(run, position)? {
            let player = run.pushes[run.pushes.len() - 1].from;
            let cost = way.cost + self.price(walked, run.waste) + self.tie_price(&way, run.from);
            let link = Link { step: Step::Run(run.index), ..way.link };
            // The path is free and has no loop, so it joins the player to the old region as a
            // straight one would.
            let reach = || board.after(position, run.from, run.to, player).reach;
            let way = Way { cost, link, player, pushed: run.to, ..way };
            self.offer(next, boxes.moved(run.from, run.to), way, reach)?;
        }
        let strays = way.strays + u16::from(boxes.has(run.from)) - u16::from(boxes.has(run.to));
        let may_lag = || match way.strays {
            _ if strays > self.vicinity.strays => false,
            0 => !self.vicinity.suspects_only || run.waste > 0 || run.stays_suspect,
            _ => self.vicinity.focus.has(run.from) || boxes.meets(&run.path),
        };
        if strays <= way.strays || may_lag() {
            self.offer(next, *boxes, Way { strays, ..way }, || position.reach)?;
        }
        Ok(())
    }

    /// The steps between the pushes of a run, if it is legal.
    #[inline(always)]
    fn walks_of(&self, run: &Run<N>, position: &Position<N>) -> Result<Option<u32>, Halt> {
        if !position.boxes.has(run.from) || position.boxes.meets(&run.path) {
            return Ok(None);
        }
        let board = self.problem.board;
        let stand = |push: &Push| board.behind(push.from, push.direction);
        let (mut player, mut walked) = (position.player, 0);
        if !self.counts_moves() {
            player = stand(&run.pushes[0]);
            if !position.reach.has(player) {
                return Ok(None);
            }
        }
        let open = (board.floor - position.boxes).with(run.from);
        for (index, push) in run.pushes.iter().enumerate() {
            let target = stand(push);
            if player != target {
                if !open.has(target) {
                    return Ok(None);
                }
                // Most turns are two steps round the box's corner.
                if index > 0 && open.has(board.behind(player, push.direction)) {
                    walked += 2;
                } else {
                    self.work.check_if_slow()?;
                    let mut rings = Rings::new(Bits::of(player), open.without(push.from));
                    while !rings.ring.has(target) {
                        if !rings.grow(board) {
                            return Ok(None);
                        }
                    }
                    walked += rings.steps;
                }
            }
            player = push.from;
        }
        Ok(Some(walked))
    }

    /// Lists the pushes that keep within the vicinity, whether or not the player can get to them.
    #[inline(always)]
    fn list_pushes(&self, boxes: &Bits<N>, strays: u16, layer: &Layer<N>, pushes: &mut Vec<Push>) {
        let (problem, board) = (self.problem, self.problem.board);
        let movers = match strays {
            0 => layer.first_strays,
            _ if strays < self.vicinity.strays => *boxes - (layer.frame - self.vicinity.focus),
            _ => *boxes - layer.frame,
        };
        let mut add = |from: Square, direction: Direction| {
            if problem.viable[direction as usize].has(from)
                && !boxes.has(board.next(from, direction))
            {
                pushes.push(Push { from, direction });
            }
        };
        for from in movers {
            Direction::ALL.into_iter().for_each(|direction| add(from, direction));
        }
        // Any box may fill a gap in the frame, since that makes no more strays.
        for gap in layer.frame - *boxes {
            for direction in Direction::ALL {
                let from = board.behind(gap, direction);
                if boxes.has(from) && !movers.has(from) {
                    add(from, direction);
                }
            }
        }
    }

    #[inline(always)]
    fn push_strays(
        &mut self,
        position: &Position<N>,
        way: Way,
        layer: &mut Layer<N>,
        pushes: &mut Vec<Push>,
    ) -> Result<(), Halt> {
        let board = self.problem.board;
        let stand = |push: &Push| board.behind(push.from, push.direction);
        pushes.clear();
        self.list_pushes(&position.boxes, way.strays, layer, pushes);
        if !self.counts_moves() {
            for &push in pushes.iter().filter(|push| position.reach.has(stand(push))) {
                self.push(push, 0, position, way, layer)?;
            }
            return Ok(());
        }
        let mut wanted = pushes.iter().map(stand).collect::<Bits<N>>() - position.boxes;
        let mut rings = Rings::new(Bits::of(position.player), board.floor - position.boxes);
        loop {
            if rings.ring.meets(&wanted) {
                wanted -= rings.ring;
                for &push in pushes.iter().filter(|push| rings.ring.has(stand(push))) {
                    self.push(push, rings.steps, position, way, layer)?;
                }
            }
            let is_far = !self.is_within_margin(layer, way.cost + self.price(rings.steps + 1, 0));
            if wanted.is_empty() || is_far || !rings.grow(board) {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn push(
        &mut self,
        push: Push,
        walked: u32,
        position: &Position<N>,
        way: Way,
        layer: &mut Layer<N>,
    ) -> Result<(), Halt> {
        let (problem, board) = (self.problem, self.problem.board);
        let (from, to) = (push.from, board.next(push.from, push.direction));
        let cost = way.cost + self.price(walked, problem.waste(from, push.direction));
        if !self.is_within_margin(layer, cost) {
            return Ok(());
        }
        let way = Way {
            cost: cost + self.tie_price(&way, from),
            link: Link { step: Step::Push(push), ..way.link },
            player: from,
            pushed: to,
            strays: way.strays + u16::from(layer.frame.has(from)) - u16::from(layer.frame.has(to)),
        };
        let boxes = position.boxes.moved(from, to);
        self.offer_if(
            layer,
            boxes,
            way,
            || problem.frozen_off_goal(&boxes, to).is_none(),
            || board.after(position, from, to, from).reach,
        )
    }

    #[inline(always)]
    fn offer(
        &mut self,
        layer: &mut Layer<N>,
        boxes: Bits<N>,
        way: Way,
        reach: impl FnOnce() -> Bits<N>,
    ) -> Result<(), Halt> {
        self.offer_if(layer, boxes, way, || true, reach)
    }

    /// Records a way to a position, if it is the cheapest so far.
    #[inline(always)]
    fn offer_if(
        &mut self,
        layer: &mut Layer<N>,
        boxes: Bits<N>,
        way: Way,
        is_alive: impl FnOnce() -> bool,
        reach: impl FnOnce() -> Bits<N>,
    ) -> Result<(), Halt> {
        let exact = self.counts_moves();
        let key = Key { boxes, player: if exact { way.player } else { 0 } };
        layer.table.reserve(self.work.memory / 4, self.work)?;
        let index = match layer.table.search(&key, |node| exact || node.reach.has(way.player)) {
            Ok(index) if layer.way(index).cost <= way.cost => return Ok(()),
            Ok(index) => {
                let node = &mut layer.table[index].value;
                (node.way, node.is_open) = (way, true);
                index
            }
            Err(_) if !is_alive() => return Ok(()),
            Err(vacancy) => {
                let reach = if exact { Bits::EMPTY } else { reach() };
                layer.table.fill(vacancy, key, Node { way, reach, is_open: true })
            }
        };
        let strays = u64::from(self.vicinity.stray_rank) * u64::from(way.strays);
        layer.open.push(Reverse((way.cost + (strays << 32), index)));
        Ok(())
    }
}
