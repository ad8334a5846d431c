//! Every kernel, vector level and machine against plain searches that evaluate from scratch.

use std::collections::HashMap;
use std::sync::Arc;

use fearless_simd::Level;
use mossa_core::{Job, Limit, simd};
use mossa_tiles::heuristic::{
    Combination, LinearConflict, Metric, Plan, Term, TileCosts, WalkingDistance,
};
use mossa_tiles::pdb::{Kind, Lookup, Spec, Table};
use mossa_tiles::search::{Machine, Options, Solver};
use mossa_tiles::{Board, Grid, Puzzle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn job() -> Job {
    Job::new(Limit::default(), 1)
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn puzzles(sizes: &'static [(usize, usize)]) -> impl Strategy<Value = Puzzle> {
    (prop::sample::select(sizes), 0..1000usize).prop_map(|((width, height), blank)| {
        Puzzle::ordered(Grid { width, height }, blank % (width * height)).unwrap()
    })
}

fn homes(puzzle: &Puzzle) -> Vec<usize> {
    (0..puzzle.grid.cells()).filter(|&home| home != puzzle.blank_home()).collect()
}

fn table(puzzle: &Puzzle, homes: &[usize], kind: Kind) -> Term {
    let spec = Spec::new(kind, puzzle.grid, homes, puzzle.blank_home()).unwrap();
    let table = Table::build(&spec.canonical(), Level::new(), &job()).unwrap();
    Term::Table(Lookup::new(Arc::new(table), &spec, puzzle.blank_home()).unwrap())
}

/// The maximum of some random partitions. Either they cover the tiles, or they may leave some out
/// or give them their Manhattan distance, and the whole Manhattan distance is one more sum.
fn random_plan(
    puzzle: &Puzzle,
    kind: Kind,
    partitions: usize,
    rng: &mut fastrand::Rng,
) -> Arc<Plan> {
    let covers = kind.is_additive() && rng.bool();
    let (mut terms, mut sums) = (vec![], vec![]);
    let (mut homes, most_tiles) = (homes(puzzle), if puzzle.grid.cells() <= 10 { 7 } else { 4 });
    for _ in 0..partitions {
        rng.shuffle(&mut homes);
        let (first, size) = (terms.len(), rng.usize(if covers { 4 } else { 2 }..=most_tiles));
        let some = if kind.is_additive() { rng.usize(1..=5) } else { 1 };
        let patterns = homes.chunks(size).take(if covers { usize::MAX } else { some });
        terms.extend(patterns.map(|homes| table(puzzle, homes, kind)));
        if kind.is_additive() && !covers && rng.bool() {
            let rest = homes.iter().copied().skip(size * some);
            terms.push(Term::Costs(TileCosts::new(puzzle, Metric::Manhattan, rest)));
        }
        sums.push((first..terms.len()).collect());
    }
    if !covers {
        sums.push(vec![terms.len()]);
        terms.push(Term::Costs(TileCosts::manhattan(puzzle)));
    }
    plan_of(puzzle, terms, sums)
}

fn plan_of(puzzle: &Puzzle, terms: Vec<Term>, sums: Vec<Vec<usize>>) -> Arc<Plan> {
    let mut combinations: Vec<_> =
        sums.into_iter().map(|inputs| Combination { adds: true, inputs }).collect();
    if !combinations.is_empty() {
        combinations.push(Combination {
            adds: false,
            inputs: (terms.len()..terms.len() + combinations.len()).collect(),
        });
    }
    Arc::new(Plan::new(puzzle.clone(), terms, combinations).unwrap())
}

/// The nodes that one whole iteration generates, or `None` if it meets the goal.
fn iteration(plan: &Plan, board: &Board, previous: usize, left: u32) -> Option<u64> {
    let mut nodes = (!board.is_solved()).then_some(0)?;
    for (_, cell) in plan.puzzle.grid.neighbours(board.blank).filter(|&(_, cell)| cell != previous)
    {
        let mut child = board.clone();
        child.slide(cell);
        let fits = plan.value(&child.homes).unwrap() < left;
        nodes += 1 + if fits { iteration(plan, &child, board.blank, left - 1)? } else { 0 };
    }
    Some(nodes)
}

/// One wrong incremental value anywhere in the tree would change the count.
fn check_against_scratch(plan: &Arc<Plan>, board: &Board) {
    let parity = plan.puzzle.solution_parity(board);
    let first =
        parity + plan.value(&board.homes).unwrap().saturating_sub(parity).next_multiple_of(2);
    let counts: Vec<u64> =
        (first..).step_by(2).map_while(|bound| iteration(plan, board, usize::MAX, bound)).collect();
    let length = first + 2 * counts.len() as u32;
    for level in simd::levels() {
        let options = Options { textbook: true, level, ..Options::default() };
        let solver =
            Solver::new(plan.clone(), Arc::new(Machine::plain(plan.puzzle.grid).unwrap()), options);
        assert_eq!(
            solver.solve(board, None, &job()).unwrap().moves.unwrap().len(),
            length as usize
        );
        if !counts.is_empty() {
            let short = Job::new(Limit { depth: Some(length - 2), ..Limit::default() }, 1);
            assert_eq!(
                solver.solve(board, None, &short).unwrap().generated,
                1 + counts.iter().sum::<u64>(),
                "{level:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn tables_update_as_they_evaluate(
        puzzle in puzzles(&[(3, 3), (4, 4), (5, 3), (3, 5), (5, 5), (2, 7), (7, 4)]),
        kind in prop::sample::select(&Kind::ALL[..]),
        partitions in 1..=6usize,
        seed: u64,
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let plan = random_plan(&puzzle, kind, partitions, &mut rng);
        check_against_scratch(&plan, &puzzle.scramble(26, &mut rng));
    }

    /// With little memory the fringe is soon full, and the search below it drops sums.
    #[test]
    fn a_catalogue_finds_the_length_that_one_of_its_sums_does(
        puzzle in puzzles(&[(4, 3), (3, 4)]),
        seed: u64,
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let board = puzzle.scramble(200, &mut rng);
        let machine = Arc::new(Machine::new(puzzle.grid, 8, &job()).unwrap());
        let [one, many] = [1, 7].map(|partitions| {
            let plan = random_plan(&puzzle, Kind::ZeroAware, partitions, &mut rng);
            let small = Job::new(Limit { memory: Some(1 << 15), ..Limit::default() }, 1);
            let solver = Solver::new(plan, machine.clone(), Options::default());
            solver.solve(&board, None, &small).unwrap().moves.unwrap()
        });
        let mut end = board.clone();
        end.follow(puzzle.grid, &many);
        prop_assert!(end.is_solved());
        prop_assert_eq!(many.len(), one.len());
    }

    #[test]
    fn simple_heuristics_update_as_they_evaluate(
        puzzle in puzzles(&[(3, 3), (4, 4), (5, 3), (6, 2), (6, 3)]),
        seed: u64,
    ) {
        let board = puzzle.scramble(30, &mut fastrand::Rng::with_seed(seed));
        let mut terms = vec![
            Term::Costs(TileCosts::manhattan(&puzzle)),
            Term::Conflict(LinearConflict::new(&puzzle)),
        ];
        if puzzle.grid.width < 5 {
            terms.push(Term::Walking(WalkingDistance::new(&puzzle, None, &job()).unwrap()));
        }
        for term in &terms {
            check_against_scratch(&plan_of(&puzzle, vec![term.clone()], vec![]), &board);
        }
        let each = (0..terms.len()).map(|term| vec![term]).collect();
        check_against_scratch(&plan_of(&puzzle, terms, each), &board);
    }

    #[test]
    fn every_vector_level_builds_the_same_table(
        puzzle in puzzles(&[(3, 3), (4, 2), (2, 5)]),
        kind in prop::sample::select(&Kind::ALL[..]),
        tiles in 1..=7usize,
    ) {
        let spec = Spec::new(kind, puzzle.grid, &homes(&puzzle)[..tiles], puzzle.blank_home()).unwrap();
        let portable = Table::build(&spec, Level::baseline(), &job()).unwrap();
        for level in simd::levels() {
            let table = Table::build(&spec, level, &Job::new(Limit::default(), 3)).unwrap();
            prop_assert!(table.values() == portable.values());
            prop_assert_eq!(table.histogram(), portable.histogram());
        }
    }
}

#[test]
fn pruning_keeps_a_shortest_solution_from_every_blank_cell() {
    for (width, height, blank, every) in [(3, 2, 1, 1), (2, 4, 0, 7), (3, 3, 4, 41)] {
        let grid = Grid { width, height };
        let puzzle = Puzzle::ordered(grid, blank).unwrap();
        let (mut boards, mut distances) =
            (vec![puzzle.solved()], HashMap::from([(puzzle.solved(), 0)]));
        let plan = plan_of(&puzzle, vec![Term::Costs(TileCosts::manhattan(&puzzle))], vec![]);
        let machine = Machine::new(grid, 14, &job()).unwrap();
        assert!(machine.states() > Machine::plain(grid).unwrap().states());
        let solver = Solver::new(plan, Arc::new(machine), Options::default());
        for index in 0.. {
            let Some(board) = boards.get(index).cloned() else { break };
            let distance = distances[&board];
            for (_, cell) in grid.neighbours(board.blank) {
                let mut child = board.clone();
                child.slide(cell);
                distances.entry(child.clone()).or_insert_with(|| {
                    boards.push(child);
                    distance + 1
                });
            }
            if index % every == 0 {
                assert_eq!(
                    solver.solve(&board, None, &job()).unwrap().moves.unwrap().len(),
                    distance
                );
            }
        }
    }
}
