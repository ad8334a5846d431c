//! Vicinities by themselves, since on small levels the exact search would hide their faults.

use super::*;
use crate::generate::Order;
use crate::solve::{Options, solve};

const OBJECTIVES: [Objective; 3] =
    [Objective::Pushes, Objective::PushesThenMoves, Objective::MovesThenPushes];

fn optimum(level: &Level, objective: Objective, job: &Job) -> String {
    solve(level, &Options::auto(objective, DEFAULT_MEMORY), job).solution.unwrap()
}

/// A solution that begins with a random walk.
fn blunder(level: &Level, random: &mut Rng, job: &Job) -> String {
    let (mut level, mut moves) = (level.clone(), String::new());
    for _ in 0..60 {
        if let Ok((after, step)) = level.play(["l", "u", "r", "d"][random.usize(..4)])
            && crate::explain::explain(&after, DEFAULT_MEMORY, job).solvable == Some(true)
        {
            level = after;
            moves += &step;
        }
    }
    moves + &optimum(&level, Objective::Pushes, job)
}

fn check<const N: usize>(board: &Board<N>, level: &Level, random: &mut Rng, job: &Job) {
    let distances = Distances::new(board, LoneBox::new(board), job).unwrap();
    let problem = Problem::new(board, distances, Techniques::ALL);
    let given = blunder(level, random, job);
    let script = Script::parse(&problem, &given);
    for objective in OBJECTIVES {
        let findings = Findings::new(objective, None);
        let mut work = Work::on(board, job, &findings);
        let mut cost_after = |vicinity: &Vicinity<N>, memory, random: &mut Rng| {
            work.memory = memory;
            let pushes = vicinity.search(&problem, &script, random, &mut work);
            let found = board.spell(&pushes, &work).unwrap();
            assert!(level.is_solved_by(&found), "{found} in\n{level}");
            cost(objective, &found)
        };
        let everything = Vicinity {
            strays: u16::MAX,
            suspects_only: false,
            focus: board.floor,
            margin: 1000,
            width: usize::MAX,
            ..Vicinity::narrow(objective, &script)
        };
        let best = cost(objective, &optimum(level, objective, job));
        assert_eq!(cost_after(&everything, 1 << 28, random), best, "{objective:?} in\n{level}");
        for memory in [0, 4_000, 30_000, 1 << 28, 1 << 28] {
            let vicinity = Vicinity::random(&problem, &script, objective, 0, random);
            assert!(cost_after(&vicinity, memory, random) <= cost(objective, &given));
        }
    }
}

#[test]
fn the_widest_vicinity_holds_the_optimum_and_none_is_worse() {
    let (job, mut random) = (Job::new(Limit::default(), 1), Rng::with_seed(1));
    for index in 0..120 {
        let order = Order::new(8, 7, 1 + index % 3, 6).unwrap();
        let (level, _) = order.make(1, index as u64, &job).unwrap();
        with_board!(&level, check, &level, &mut random, &job);
    }
}
