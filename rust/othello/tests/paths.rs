//! Every vector path against the portable one, and the solver against a search with no tricks.

use std::path::Path;
use std::sync::LazyLock;

use mossa_core::{Job, Limit, Status};
use mossa_othello::batch::{Batch, push_row};
use mossa_othello::search::{Bounds, Engine, Goal, Question, Solution, solve};
use mossa_othello::{Board, Colour, Instructions, Move, Size, Start, Weights, perft};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn weights() -> [&'static Weights; 2] {
    static SHIPPED: LazyLock<[Weights; 2]> = LazyLock::new(|| {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../python/mossa/othello/weights");
        let job = Job::new(Limit::default(), 1);
        ["8x8.weights", "6x6.weights"].map(|name| Weights::load(&folder.join(name), &job).unwrap())
    });
    SHIPPED.each_ref()
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Positions with at most `empties` empty squares: from random play, or with discs strewn at random.
fn boards(sizes: &'static [(i64, i64)], empties: u32) -> impl Strategy<Value = Board> {
    let choices = prop::collection::vec(any::<u16>(), 512);
    (prop::sample::select(sizes), choices, 0..4u16).prop_map(
        move |((width, height), choices, share)| {
            let size = Size::new(width, height).unwrap();
            let mut board = Board::start(size, Start::Cross);
            if share > 1 {
                let mut squares: Vec<usize> = (0..size.squares() as usize).collect();
                squares.sort_by_key(|&square| choices[256 + square]);
                let mut discs = [[0; 4]; 2];
                for &square in squares.iter().skip(empties as usize) {
                    discs[usize::from(choices[square] % (share * share - 2) == 0)][square / 64] |=
                        1 << (square % 64);
                }
                board = Board::from_bitboards(size, Colour::White, discs.into()).unwrap();
            }
            for choice in choices {
                let moves: Vec<_> = board.legal_moves().collect();
                if board.empties() > empties && !moves.is_empty() {
                    board = board.play(moves[usize::from(choice) % moves.len()]).unwrap();
                }
            }
            board
        },
    )
}

const NARROW: &[(i64, i64)] = &[(8, 8), (8, 8), (6, 6), (4, 8), (8, 6)];
const WIDE: &[(i64, i64)] = &[(10, 10), (12, 10), (10, 12), (4, 16), (16, 4), (16, 16)];
const ANY: &[(i64, i64)] = &[(8, 8), (6, 6), (4, 4), (8, 4), (10, 10), (4, 16), (16, 16)];

fn alpha_beta(board: &Board, mut alpha: i32, beta: i32) -> i32 {
    if let Some(score) = board.score() {
        return score;
    }
    for step in board.legal_moves() {
        if alpha < beta {
            alpha = alpha.max(-alpha_beta(&board.play(step).unwrap(), -beta, -alpha));
        }
    }
    alpha
}

fn solved(board: &Board, instructions: Instructions, threads: usize) -> Solution {
    let solution = solve(
        board,
        Question::default(),
        &weights(),
        instructions,
        &Job::new(Limit::default(), threads),
    )
    .unwrap();
    assert_eq!((solution.status, solution.bounds.lower), (Status::Solved, solution.bounds.upper));
    let (_, end) = board.replay(&solution.line).unwrap();
    let sign = if end.turn() == board.turn() { 1 } else { -1 };
    assert_eq!(end.score(), Some(sign * solution.bounds.lower));
    solution
}

/// What each set of instructions finds, and how.
fn trees(board: &Board) -> Vec<(Bounds, Vec<Move>, u64, u64)> {
    let solutions = Instructions::all().map(|instructions| solved(board, instructions, 1));
    solutions.map(|it| (it.bounds, it.line, it.generated, it.expanded)).collect()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn tables_and_stable_discs_change_no_score(board in boards(ANY, 11)) {
        prop_assert_eq!(solved(&board, Instructions::best(), 1).bounds.lower, alpha_beta(&board, -999, 999));
    }

    #[test]
    fn every_path_searches_the_same_tree(board in boards(NARROW, 15)) {
        let traces = trees(&board);
        prop_assert!(traces.iter().all(|trace| *trace == traces[0]), "{traces:?}");
    }

    #[test]
    fn every_path_searches_the_same_wide_tree(board in boards(WIDE, 9)) {
        let traces = trees(&board);
        prop_assert!(traces.iter().all(|trace| *trace == traces[0]), "{traces:?}");
    }

    #[test]
    fn every_path_estimates_the_same(board in boards(NARROW, 27), all_moves: bool) {
        let traces: Vec<_> = Instructions::all().map(|instructions| {
            let job = Job::new(Limit { nodes: Some(10_000), ..Limit::default() }, 1);
            let question = Question { all_moves, wld: false };
            let found = Engine::new(instructions).search(&board, question, Goal::Analyse, &weights(), &job, None);
            let Solution { estimate, line, generated, expanded, .. } = found.unwrap();
            (estimate, line, generated, expanded)
        }).collect();
        prop_assert!(traces.iter().all(|trace| *trace == traces[0]), "{traces:?}");
    }

    #[test]
    fn every_path_counts_and_plays_the_same(board in boards(NARROW, 26), seed: u64) {
        let job = Job::new(Limit::default(), 1);
        let mut rows = Vec::new();
        (0..70).for_each(|_| push_row(&board, &mut rows));
        let traces: Vec<_> = Instructions::all().map(|instructions| {
            let mut ends = vec![0; 70 * 3];
            Batch { size: board.size(), rows: &rows, instructions, job: &job }.play_out(seed, 99, &mut ends).unwrap();
            (perft(&board, 4, instructions, &job).unwrap(), ends)
        }).collect();
        prop_assert!(traces.iter().all(|trace| *trace == traces[0]));
    }
}

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn threads_change_no_score(board in boards(NARROW, 18), threads in 2..6usize) {
        prop_assert_eq!(solved(&board, Instructions::best(), threads).bounds, solved(&board, Instructions::best(), 1).bounds);
    }
}
