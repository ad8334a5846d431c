//! Every search, under random techniques, against a plain search of every step.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use fastrand::Rng;
use mossa_core::{Job, Limit, Status};

use crate::{Algorithm, DEFAULT_MEMORY, Level, Objective, Options, Techniques, explain, solve};

/// A level as lists of cell numbers.
#[derive(Clone)]
struct Grid {
    width: usize,
    walls: Vec<bool>,
    goals: Vec<usize>,
    boxes: Vec<usize>,
    player: usize,
}

impl Grid {
    /// A cave dug by a random walk, which has corridors as well as rooms.
    fn random(random: &mut Rng) -> Self {
        let (width, height) = (random.usize(6..=11), random.usize(6..=9));
        let mut walls = vec![true; width * height];
        let (mut at, mut floor) = (width * (height / 2) + width / 2, Vec::new());
        let size = random.usize(10..=28).min((width - 2) * (height - 2));
        let mut step = 1;
        while floor.len() < size {
            if std::mem::take(&mut walls[at]) {
                floor.push(at);
            }
            if random.bool() {
                step = steps(width)[random.usize(..4)];
            }
            let next = at.wrapping_add_signed(step);
            if (1..width - 1).contains(&(next % width)) && (1..height - 1).contains(&(next / width))
            {
                at = next;
            }
        }
        random.shuffle(&mut floor);
        let count = random.usize(1..=5);
        if random.bool() {
            let centre = floor[0];
            floor.sort_by_key(|at| {
                (at % width).abs_diff(centre % width) + (at / width).abs_diff(centre / width)
            });
        }
        let goals = floor[..count].to_vec();
        let mut grid = Self { width, walls, boxes: goals.clone(), goals, player: floor[count] };
        for _ in 0..random.usize(50..1500) {
            let step = steps(width)[random.usize(..4)];
            let [ahead, behind] = [step, -step].map(|step| grid.player.wrapping_add_signed(step));
            if !grid.walls[ahead] && !grid.boxes.contains(&ahead) {
                if let Some(pulled) =
                    grid.boxes.iter_mut().find(|at| **at == behind && random.u8(..4) == 0)
                {
                    *pulled = grid.player;
                }
                grid.player = ahead;
            }
        }
        // So far it is solvable. Moving something at random often spoils that.
        let free = floor.iter().filter(|at| !grid.boxes.contains(at) && **at != grid.player);
        let free = random.choice(free.copied().collect::<Vec<_>>()).unwrap();
        match random.u8(..5) {
            0 => grid.boxes[0] = free,
            1 => grid.player = free,
            _ => {}
        }
        grid
    }

    fn level(&self) -> Level {
        let symbol = |at: usize| match (
            self.goals.contains(&at),
            self.boxes.contains(&at),
            at == self.player,
        ) {
            _ if self.walls[at] => '#',
            (goal, true, _) => ['$', '*'][usize::from(goal)],
            (goal, _, true) => ['@', '+'][usize::from(goal)],
            (goal, _, _) => [' ', '.'][usize::from(goal)],
        };
        let rows = (0..self.walls.len()).step_by(self.width);
        let rows: Vec<String> =
            rows.map(|start| (start..start + self.width).map(symbol).collect()).collect();
        Level::new(&rows.join("\n")).unwrap()
    }

    /// The moves and pushes of the cheapest way to put all boxes on goals.
    fn best(&self, objective: Objective) -> Option<(u32, u32)> {
        let order =
            |moves, pushes| if objective.moves_first() { (moves, pushes) } else { (pushes, moves) };
        let mut seen = HashSet::new();
        let mask = |cells: &[usize]| cells.iter().fold(0u128, |mask, at| mask | 1 << at);
        let mut queue = BinaryHeap::from([Reverse(((0, 0), mask(&self.boxes), self.player))]);
        while let Some(Reverse(((first, second), boxes, player))) = queue.pop() {
            let (moves, pushes) = order(first, second);
            if boxes & !mask(&self.goals) == 0 {
                return Some((moves, pushes));
            }
            if !seen.insert((boxes, player)) {
                continue;
            }
            for step in steps(self.width) {
                let [next, beyond] = [step, 2 * step].map(|step| player.wrapping_add_signed(step));
                if boxes >> next & 1 == 0 && !self.walls[next] {
                    queue.push(Reverse((order(moves + 1, pushes), boxes, next)));
                } else if !self.walls[next] && !self.walls[beyond] && boxes >> beyond & 1 == 0 {
                    queue.push(Reverse((
                        order(moves + 1, pushes + 1),
                        boxes ^ 1 << next ^ 1 << beyond,
                        next,
                    )));
                }
            }
        }
        None
    }
}

fn steps(width: usize) -> [isize; 4] {
    [-1, 1, -(width as isize), width as isize]
}

/// `MOSSA_CASES` asks for a longer run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MOSSA_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

fn random_techniques(random: &mut Rng) -> Techniques {
    let odds = random.u8(5..=10);
    let pattern_boxes = [None, Some(2), Some(3), Some(4)][random.usize(..4)];
    Techniques { enabled: std::array::from_fn(|_| random.u8(..10) < odds), pattern_boxes }
}

#[test]
fn searches_agree_with_a_search_of_every_step() {
    use {Algorithm::*, Objective::*};
    let (mut settled, mut unsolvable, mut runs) = (0, 0, 0);
    for seed in seeds(1500) {
        let mut random = Rng::with_seed(seed);
        let grid = Grid::random(&mut random);
        let level = grid.level();
        let truths = [grid.best(Pushes), grid.best(Moves)];
        unsolvable += usize::from(truths[0].is_none());
        let counting_moves = [Moves, PushesThenMoves, MovesThenPushes][random.usize(..3)];
        for (objective, algorithm) in [
            (Pushes, IdaStar),
            (Pushes, IdaStar),
            (Pushes, [Auto, AStar, Bidirectional][random.usize(..3)]),
            (Any, [Auto, IdaStar][random.usize(..2)]),
            (counting_moves, [AStar, IdaStar][random.usize(..2)]),
            (counting_moves, [Auto, Bidirectional][random.usize(..2)]),
        ] {
            let techniques = random_techniques(&mut random);
            let options = Options { objective, algorithm, techniques, memory: DEFAULT_MEMORY };
            let nodes = if random.u8(..8) == 0 { random.u64(..300) } else { 100_000 };
            let job = Job::new(Limit { nodes: Some(nodes), ..Limit::default() }, 1);
            let outcome = solve(&level, &options, &job);
            let context = format!("seed {seed}\n{level}\n{options:?}\n{outcome:?}\n{truths:?}");
            runs += 1;
            settled += usize::from(outcome.status != Status::Limit);
            let Some((moves, pushes)) = truths[usize::from(objective.moves_first())] else {
                assert_eq!(outcome.solution, None, "{context}");
                continue;
            };
            let first = if objective.moves_first() { moves } else { pushes };
            assert!(outcome.lower_bound.is_some_and(|bound| bound <= first), "{context}");
            assert!(
                objective == Any || outcome.optimal == (outcome.status == Status::Solved),
                "{context}"
            );
            if outcome.optimal {
                let solution = outcome.solution.unwrap();
                let found = solution.bytes().filter(u8::is_ascii_uppercase).count();
                assert_eq!(
                    objective.cost(solution.len() as u32, found as u32),
                    objective.cost(moves, pushes),
                    "{context}"
                );
            }
        }
    }
    assert!(settled * 100 > runs * 93, "only {settled} of {runs} searches ended");
    assert!((runs / 100..runs / 10).contains(&unsolvable), "{unsolvable} levels were unsolvable");
}

#[test]
fn blame_is_a_smallest_dead_set() {
    let mut largest = 0;
    for seed in seeds(1500) {
        let grid = Grid::random(&mut Rng::with_seed(seed));
        let level = grid.level();
        let found = explain(&level, DEFAULT_MEMORY, &Job::new(Limit::default(), 1));
        assert_eq!(found.solvable, Some(grid.best(Objective::Pushes).is_some()), "{level}");
        // A box that is frozen on a goal from the start is part of the wall.
        let place = |at: usize| (at / grid.width, at % grid.width);
        let inside: Vec<_> = level.places(crate::level::INSIDE).collect();
        if found.solvable == Some(true)
            || grid.boxes.iter().chain(&grid.goals).any(|&at| !inside.contains(&place(at)))
        {
            continue;
        }
        let is_dead =
            |boxes: Vec<usize>| Grid { boxes, ..grid.clone() }.best(Objective::Pushes).is_none();
        assert!(
            is_dead(found.blame.iter().map(|(row, column)| row * grid.width + column).collect()),
            "{level}"
        );
        assert!(found.blame_is_smallest, "{level}");
        for subset in (0..1u32 << grid.boxes.len())
            .filter(|subset| (subset.count_ones() as usize) < found.blame.len())
        {
            let boxes = grid.boxes.iter().enumerate().filter(|(index, _)| subset >> index & 1 != 0);
            assert!(!is_dead(boxes.map(|(_, &at)| at).collect()), "{level}");
        }
        largest = largest.max(found.blame.len());
    }
    assert!(largest >= 3);
}
