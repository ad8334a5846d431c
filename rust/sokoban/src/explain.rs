//! What the search knows about a level, for people to look at.

use mossa_core::{Job, Limit, Status};

use crate::bits::Bits;
use crate::board::Board;
use crate::bound::DEAD;
use crate::bound::database::for_each_subset;
use crate::bound::distances::{Distances, LoneBox};
use crate::bound::patterns::Patterns;
use crate::frame::with_board;
use crate::level::{BOX, Direction, Level, Place};
use crate::packing::Packing;
use crate::problem::Problem;
use crate::search::exhaust::Exhaust;
use crate::search::ida::Ida;
use crate::search::room::small_memory;
use crate::search::work::{Findings, Halt, Objective, Work};
use crate::solve::{Options, solve};
use crate::techniques::Techniques;
use crate::tunnels::{Tunnel, tunnel};

/// The nodes that one attempt to prove some boxes dead may take.
const ATTEMPT_NODES: u64 = 100_000;

#[derive(Debug, Default)]
pub struct Explanation {
    /// The squares on which a box that was just pushed there must go on.
    pub tunnels: Vec<(Place, Tunnel)>,
    pub rooms: Vec<Vec<Place>>,
    pub packing_order: Vec<Place>,
    pub matching_bound: Option<u32>,
    pub lower_bound: Option<u32>,
    /// None if the limit came before either answer.
    pub solvable: Option<bool>,
    pub blame: Vec<Place>,
    /// Every smaller set of boxes was shown to be alive.
    pub blame_is_smallest: bool,
}

fn places<const N: usize>(board: &Board<N>, squares: Bits<N>) -> Vec<Place> {
    squares.into_iter().map(|square| board.frame.place(square)).collect()
}

/// The squares from which a box reaches no goal even with the level to itself.
pub fn dead_squares(level: &Level) -> Vec<Place> {
    fn on_board<const N: usize>(board: &Board<N>) -> Vec<Place> {
        places(board, LoneBox::new(board).dead_squares(board))
    }
    with_board!(level, on_board)
}

/// Half of the job's limit goes to a search for the fewest pushes, and half to all the rest.
pub fn explain(level: &Level, memory: u64, job: &Job) -> Explanation {
    let Limit { seconds, nodes, .. } = job.limit;
    let half =
        Limit { seconds: seconds.map(|s| s / 2.0), nodes: nodes.map(|n| n / 2), ..job.limit };
    let options = Options::auto(Objective::Pushes, memory);
    let outcome = solve(level, &options, &job.part(half, job.threads()));
    let mut explanation = Explanation {
        lower_bound: outcome.lower_bound,
        solvable: if outcome.status == Status::Unsolvable {
            Some(false)
        } else {
            outcome.solution.map(|_| true)
        },
        ..Explanation::default()
    };
    let rest = job.part(Limit { seconds: seconds.map(|s| s - job.seconds()), ..half }, 1);
    // A limit leaves the explanation with what there is so far.
    let _ = with_board!(level, describe, level, &mut explanation, memory, &rest);
    explanation
}

fn describe<const N: usize>(
    board: &Board<N>,
    level: &Level,
    explanation: &mut Explanation,
    memory: u64,
    job: &Job,
) -> Result<(), Halt> {
    let lone = LoneBox::new(board);
    explanation.rooms = board.rooms().map(|room| places(board, room)).collect();
    for direction in Direction::ALL {
        for from in board.floor & board.shift(&board.floor, direction) {
            let kind = tunnel(board, &lone.sides, from, direction);
            explanation
                .tunnels
                .extend(kind.map(|kind| (board.frame.place(board.next(from, direction)), kind)));
        }
    }
    if explanation.solvable == Some(false) {
        explanation.blame = places(board, board.start.boxes);
    }
    if let Some((place, _)) = level.stranded().find(|&(_, cell)| cell == BOX) {
        (explanation.blame, explanation.blame_is_smallest) = (vec![place], true);
        return Ok(());
    }
    if level.stranded().next().is_some() {
        return Ok(());
    }
    if board.goals.is_empty() {
        explanation.matching_bound = Some(0);
        return Ok(());
    }
    let (fixed, small) = (Problem::bytes(board, &lone), small_memory(job, memory));
    // Only the search for the boxes to blame keeps positions.
    let is_small = fixed <= small && explanation.solvable != Some(false);
    let memory = if is_small { small } else { job.memory_allowed().min(memory) as usize };
    let memory = memory.checked_sub(fixed).ok_or(Halt::Full)?;
    let problem = Problem::new(board, Distances::new(board, lone, job)?, Techniques::ALL);
    explanation.matching_bound = Some(problem.distances.base).filter(|&base| base < DEAD);
    let findings = Findings::new(Objective::Pushes, None);
    let mut work = Work::on(board, job, &findings);
    work.memory = memory;
    if explanation.solvable != Some(false) {
        let packing = Packing::new(&problem, || 0, &mut work)?;
        explanation.packing_order =
            packing.order.iter().map(|target| board.frame.place(target.goal)).collect();
        return Ok(());
    }
    let mut blame = board.start.boxes;
    explanation.blame_is_smallest = shrink_blame(&problem, &mut blame, &mut work) == Ok(true);
    explanation.blame = places(board, blame);
    Ok(())
}

/// Replaces some dead boxes with fewer, and says whether no fewer still will do.
fn shrink_blame<const N: usize>(
    problem: &Problem<N>,
    blame: &mut Bits<N>,
    work: &mut Work,
) -> Result<bool, Halt> {
    let board = problem.board;
    let is_dead = |boxes, work: &mut Work| {
        work.generate()?;
        let mut exhaust = Exhaust::new(problem, board.keeping(&board.start, boxes));
        match work.capped(ATTEMPT_NODES, |work| exhaust.run(None, work.memory, work)) {
            Ok(()) => Ok(Some(true)),
            Err(Halt::Found) => Ok(Some(false)),
            Err(Halt::Stopped) => Err(Halt::Stopped),
            Err(Halt::Paused | Halt::Full) => Ok(None),
        }
    };

    // First a quick suspect, from the tests that name the boxes behind their verdict.
    let frozen = problem.freeze.frozen(board, *blame);
    if let Some(lost) =
        blame.into_iter().find(|&at| problem.distances.height(at, board.start.player).is_none())
    {
        *blame = Bits::of(lost);
    } else if !frozen.within(&board.goals) {
        *blame = problem.freeze.shrink(board, frozen);
    } else {
        let mut ida = Ida::new(problem, Patterns::new(board, problem.live), 0);
        ida.style.relaxed = true;
        work.capped(ATTEMPT_NODES, |work| {
            let mut budget = 0;
            while let Ok(failure) = ida.iterate(budget, work) {
                budget = failure.penalty.waste;
                if budget == DEAD {
                    *blame = failure.penalty.boxes;
                    break;
                }
            }
        });
    }
    for square in *blame {
        if is_dead(blame.without(square), work)? == Some(true) {
            *blame = blame.without(square);
        }
    }

    // A part of a live set is alive, so only the sets of one box fewer need trying.
    loop {
        let mut all_alive = true;
        let search =
            for_each_subset(Bits::EMPTY, board.start.boxes, blame.len() - 1, &mut |boxes| {
                match is_dead(boxes, work)? {
                    Some(true) => {
                        *blame = boxes;
                        return Err(Halt::Found);
                    }
                    verdict => all_alive &= verdict.is_some(),
                }
                Ok(())
            });
        if search != Err(Halt::Found) {
            return search.map(|()| all_alive);
        }
    }
}
