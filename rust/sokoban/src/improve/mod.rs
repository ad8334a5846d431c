//! Making a solution shorter.

mod layer;
mod schedule;
mod script;
mod sweep;
#[cfg(test)]
mod tests;
mod vicinity;

use fastrand::Rng;
use mossa_core::{Job, Limit, Status};

use self::schedule::Session;
use self::script::Script;
use self::vicinity::Vicinity;
use crate::board::Board;
use crate::bound::distances::{Distances, LoneBox};
use crate::frame::with_board;
use crate::level::{Level, MAX_MOVES};
use crate::problem::Problem;
use crate::search::room::{SMALL_MEMORY, small_memory};
use crate::search::work::{Findings, Objective, Tally, Work, count_pushes, primary};
use crate::solve::{DEFAULT_MEMORY, Outcome};
use crate::techniques::Techniques;

const POLISH_PASSES: usize = 4;

/// What orders solutions here: of two that tie in what was asked for, the other count decides.
fn with_ties(objective: Objective) -> Objective {
    if objective.moves_first() { Objective::MovesThenPushes } else { Objective::PushesThenMoves }
}

fn cost(objective: Objective, solution: &str) -> u64 {
    // Fewer pushes can take more moves than can be played.
    let is_playable = solution.len() <= MAX_MOVES;
    if is_playable { objective.cost_of(solution) } else { u64::MAX }
}

/// A few narrow passes, whose work is in proportion to the solution and repeats exactly.
/// `solution` is LURD in its true case, and what is returned is never worse.
pub(crate) fn polish<const N: usize>(
    problem: &Problem<N>,
    solution: &str,
    objective: Objective,
    job: &Job,
) -> (String, Tally) {
    let findings = Findings::new(objective, None);
    let mut work = Work::on(problem.board, job, &findings);
    work.memory = small_memory(job, u64::MAX);
    let mut best = solution.to_owned();
    if work.check().is_err() {
        return (best, work.tally);
    }
    let mut script = Script::parse(problem, solution);
    for _ in 0..POLISH_PASSES {
        if !objective.counts_moves() && script.wasteful().next().is_none() {
            break;
        }
        let vicinity = Vicinity::narrow(objective, &script);
        let pushes = vicinity.search(problem, &script, &mut Rng::with_seed(0), &mut work);
        if pushes == script.pushes && (!objective.counts_moves() || work.check().is_err()) {
            break;
        }
        let before = if objective.counts_moves() { best.len() } else { script.pushes.len() };
        let Ok(found) = problem.board.spell(&pushes, &work) else { break };
        let after = if objective.counts_moves() { found.len() } else { pushes.len() };
        if cost(with_ties(objective), &found) < cost(with_ties(objective), &best) {
            best = found;
        }
        // A pass that gains under a hundredth is not worth another.
        if after + after / 100 >= before || work.check().is_err() {
            break;
        }
        script = Script::new(problem, pushes);
    }
    (best, work.tally)
}

/// Shortens a solution until it is proved best or the job's time or nodes run out. If the job
/// limits neither, it stops when gains have dried up. `solution` is LURD in its true case.
pub fn improve(level: &Level, solution: &str, objective: Objective, job: &Job) -> Outcome {
    let mut outcome = Outcome {
        status: Status::Solved,
        solution: Some(if level.is_solved() { "" } else { solution }.to_owned()),
        optimal: level.is_solved(),
        lower_bound: Some(u32::from(!level.is_solved())),
        tally: Tally::default(),
        seconds: 0.0,
    };
    if !level.is_solved() {
        with_board!(level, improve_on, level, objective, job, &mut outcome);
    }
    let found = outcome.solution.as_deref().unwrap_or_default();
    let length = primary(cost(objective, found));
    assert!(
        level.is_solved_by(found)
            && cost(objective, found) <= cost(objective, solution)
            && outcome.lower_bound <= Some(length),
        "a fault in improve gave {found} for {solution} in\n{level}"
    );
    Outcome { seconds: job.seconds(), ..outcome }
}

fn improve_on<const N: usize>(
    board: &Board<N>,
    level: &Level,
    objective: Objective,
    job: &Job,
    outcome: &mut Outcome,
) {
    let lone = LoneBox::new(board);
    let fixed = Problem::bytes(board, &lone) as u64;
    let memory = job.limit.memory.unwrap_or(DEFAULT_MEMORY);
    if fixed > memory / 4 || (fixed > SMALL_MEMORY && fixed > job.memory_allowed() / 4) {
        return;
    }
    // The copies of a solution, and of its script, that the passes hold.
    let given = outcome.solution.as_deref().unwrap_or_default();
    let copies = 6 * given.len() as u64 + 80 * u64::from(count_pushes(given));
    if copies > memory / 4 {
        return;
    }
    let Ok(distances) = Distances::new(board, lone, job) else { return };
    let problem = Problem::new(board, distances, Techniques::ALL);
    let given = outcome.solution.take().unwrap_or_default();
    // The job, cut to a share of its time and nodes.
    let share = |share: f64, spent: &Tally| {
        let Limit { seconds, nodes, .. } = job.limit;
        job.within(Limit {
            seconds: seconds.map(|seconds| seconds * share),
            nodes: nodes.map(|most| ((most as f64 * share) as u64).saturating_sub(spent.generated)),
            depth: None,
            memory: Some(memory - fixed - copies),
        })
    };
    // Pushes fall much faster while the walks between them are left out, and take many moves along.
    let part = match objective {
        Objective::Any | Objective::Pushes => 0.97,
        Objective::PushesThenMoves => 0.6,
        Objective::Moves | Objective::MovesThenPushes => 0.15,
    };
    let (tally, order) = (&mut outcome.tally, with_ties(objective));
    let first = share(part, tally);
    let session =
        Session::new(level, &problem, Objective::Pushes, &given, problem.distances.base, &first);
    let (fewer_pushes, mut lower, _) = session.run(tally);
    let (mut best, more) = polish(&problem, &fewer_pushes, order, &share(1.0, tally));
    tally.add(&more);
    if cost(order, &given) <= cost(order, &best) {
        best = given;
    }
    outcome.optimal = count_pushes(&best) == lower;
    let rest = share(1.0, tally);
    if objective.counts_moves() && rest.check().is_err() {
        outcome.optimal = objective == Objective::Moves && best.len() == lower as usize;
    } else if objective.counts_moves() {
        (best, lower, outcome.optimal) =
            Session::new(level, &problem, objective, &best, lower, &rest).run(tally);
    }
    (outcome.solution, outcome.lower_bound) = (Some(best), Some(lower));
}
