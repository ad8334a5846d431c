//! Campaigns and their deadlock tests, against a list of all positions of small levels.

use std::collections::HashSet;

use fastrand::Rng;
use mossa_core::{Job, Limit};

use super::{Campaign, Commons, Program, Survey};
use crate::bits::{Bits, Square};
use crate::board::{Board, Position};
use crate::bound::DEAD;
use crate::bound::distances::{Distances, LoneBox};
use crate::deadlock::prover::Prover;
use crate::level::Direction;
use crate::problem::Problem;
use crate::search::Engine;
use crate::search::work::{Findings, Halt, Objective, Work};
use crate::techniques::Techniques;

const MEMORY: usize = 1 << 26;

type Name = (Vec<Square>, Option<Square>);

fn name(position: &Position<2>) -> Name {
    (position.boxes.into_iter().collect(), position.reach.first())
}

/// All positions that single pushes or pulls lead to.
fn all_from(
    board: &Board<2>,
    roots: impl Iterator<Item = Position<2>>,
    pulls: bool,
) -> Vec<Position<2>> {
    let mut found = Vec::from_iter(roots);
    let mut names: HashSet<_> = found.iter().map(name).collect();
    let mut done = 0;
    while let Some(&position) = found.get(done) {
        done += 1;
        for way in Direction::ALL {
            let movers =
                if pulls { board.pullable(&position, way) } else { board.pushable(&position, way) };
            let step = |at| match pulls {
                true => board.pull(&position, at, way),
                false => board.after(&position, at, board.next(at, way), at),
            };
            found.extend(movers.into_iter().map(step).filter(|next| names.insert(name(next))));
        }
    }
    found
}

/// A level that is solvable, or nearly so, with all positions from which it can be solved.
fn random_level(random: &mut Rng) -> Option<(Board<2>, Vec<Position<2>>)> {
    let (mut board, _) = Board::<2>::open_room(random.usize(4..=7), random.usize(4..=5));
    let walls = board.floor.into_iter().filter(|_| random.u8(..5) == 0).collect();
    board.floor = board.positions(walls).max_by_key(|part| part.reach.len())?.reach;
    let (mut floor, count) = (Vec::from_iter(board.floor), random.usize(2..=4));
    random.shuffle(&mut floor);
    board.goals = floor.get(..count)?.iter().copied().collect();
    let solvable = all_from(&board, board.positions(board.goals), true);
    let mut boxes = random.choice(&solvable[solvable.len() / 2..])?.boxes;
    if random.u8(..3) == 0 {
        boxes = boxes.moved(boxes.first()?, random.choice(Vec::from_iter(board.floor - boxes))?);
    }
    let start = random.choice(Vec::from_iter(board.positions(boxes)))?;
    board.start = start;
    (boxes != board.goals).then_some((board, solvable))
}

/// Calls `check` on many levels, with all positions that can be solved.
fn on_random_levels(mut check: impl FnMut(u64, &Problem<2>, &[Position<2>], &Job)) {
    for seed in crate::tests::seeds(600) {
        let Some((board, solvable)) = random_level(&mut Rng::with_seed(seed)) else { continue };
        let job = Job::new(Limit::default(), 1);
        let distances = Distances::new(&board, LoneBox::new(&board), &job).unwrap();
        if distances.base < DEAD {
            check(seed, &Problem::new(&board, distances, Techniques::ALL), &solvable, &job);
        }
    }
}

#[test]
fn every_strategy_gives_the_verdict_of_a_full_search() {
    let mut verdicts = [0; 2];
    on_random_levels(|seed, problem, solvable, job| {
        let board = problem.board;
        let is_solvable = solvable.iter().any(|position| name(position) == name(&board.start));
        verdicts[usize::from(is_solvable)] += 1;
        // Rounds so short that they need their later legs, and rounds that need none.
        for (nodes, seed) in [(100, seed), (100, seed + 1), (100_000, seed)] {
            let (survey, findings) = (Survey::new(problem), Findings::new(Objective::Any, None));
            let commons = Commons::new(&survey, MEMORY, 1);
            let mut campaign = Campaign::new(&commons, Program::SPRINTS, seed);
            campaign.round_nodes = nodes;
            let mut work = Work::on(board, job, &findings);
            work.memory = MEMORY;
            while work.capped(500, |work| campaign.advance(work)) == Halt::Paused {}
            assert_eq!(findings.lower() < DEAD, is_solvable, "seed {seed}");
            drop(work);
            let end = findings.into_solution().map(|solution| replay(board, &solution));
            assert_eq!(end, is_solvable.then_some(board.goals), "seed {seed}");
        }
    });
    assert!(verdicts[0] > 30 && verdicts[1] > 100, "{verdicts:?}");
}

fn replay(board: &Board<2>, solution: &str) -> Bits<2> {
    let Position { mut boxes, mut player, .. } = board.start;
    for letter in solution.to_lowercase().chars() {
        let way = Direction::ALL.into_iter().find(|way| way.letter() == letter).unwrap();
        player = board.next(player, way);
        if boxes.has(player) {
            boxes = boxes.moved(player, board.next(player, way));
        }
        assert!(boxes.with(player).within(&board.floor) && boxes.len() == board.goals.len());
    }
    boxes
}

#[test]
fn no_position_on_the_way_to_a_solution_is_called_dead() {
    let mut proofs = [0; 2];
    on_random_levels(|seed, problem, solvable, job| {
        let (survey, findings) = (Survey::new(problem), Findings::new(Objective::Any, None));
        let mut work = Work::on(problem.board, job, &findings);
        let reachable = all_from(problem.board, std::iter::once(problem.board.start), false);
        for (course, (own, other)) in
            survey.courses.iter().zip([(&*reachable, solvable), (solvable, &*reachable)])
        {
            let alive: HashSet<_> = other.iter().map(name).collect();
            let mut prover = Prover::new(course, MEMORY);
            for position in own.iter().step_by(1 + own.len() / 100) {
                let moved = position.boxes.first().unwrap();
                let is_dead = prover.is_dead(position, moved, &mut work).unwrap()
                    || prover.examine(position, 200, &mut work).unwrap();
                assert!(!(is_dead && alive.contains(&name(position))), "seed {seed}");
            }
            for position in own.iter().filter(|position| alive.contains(&name(position))) {
                assert!(!prover.knows_dead(&position.boxes, position.player), "seed {seed}");
            }
            proofs[usize::from(course.pulls)] += prover.known();
        }
    });
    assert!(proofs.iter().all(|&count| count > 500), "{proofs:?}");
}
