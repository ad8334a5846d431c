//! Solving a level: choosing the engines, and sharing the work out among them.

use mossa_core::{Job, Status};

use crate::bits::NARROW_WORDS;
use crate::board::Board;
use crate::bound::DEAD;
use crate::bound::database::{self, placements};
use crate::bound::distances::{Distances, LoneBox};
use crate::bound::patterns::Patterns;
use crate::frame::with_board;
use crate::level::Level;
use crate::problem::Problem;
use crate::search::bidirectional::{FewestMoves, FewestPushes};
use crate::search::exhaust::Exhaust;
use crate::search::feature::{Campaign, Commons, Program, Survey};
use crate::search::ida::schedule::Schedule;
use crate::search::race::{Lane, race};
use crate::search::room::small_memory;
use crate::search::stepwise::{AStar, StepwiseIda};
use crate::search::work::{Findings, Halt, Objective, Tally, Work, primary};
use crate::techniques::{Technique, Techniques};

pub const DEFAULT_MEMORY: u64 = 2_000_000_000;
/// On larger boards each move of a campaign costs too much.
const CAMPAIGN_WORDS: usize = 48;
const MOST_THREADS: usize = 16;
const FIRST_SLICE: u64 = 20_000;
/// Levels with fewer placements of their boxes get a bidirectional search too.
const BIDIRECTIONAL_PLACEMENTS: f64 = 1e15;
/// With fewer still, it has its first nodes before anything else is set up.
const TINY_PLACEMENTS: f64 = 1e7;
const TINY_NODES: u64 = 100_000;
/// The most placements that a database may cover when its size is left to us.
const DATABASE_PLACEMENTS: f64 = 30_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Auto,
    IdaStar,
    AStar,
    Bidirectional,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub objective: Objective,
    pub algorithm: Algorithm,
    pub techniques: Techniques,
    /// A cap on memory, besides the job's.
    pub memory: u64,
}

impl Options {
    pub(crate) fn auto(objective: Objective, memory: u64) -> Self {
        Self { objective, algorithm: Algorithm::Auto, techniques: Techniques::ALL, memory }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub status: Status,
    pub solution: Option<String>,
    pub optimal: bool,
    /// In the unit that the objective counts first. None if there is no solution.
    pub lower_bound: Option<u32>,
    pub tally: Tally,
    pub seconds: f64,
}

pub fn solve(level: &Level, options: &Options, job: &Job) -> Outcome {
    let findings = Findings::new(options.objective, job.limit.depth);
    let mut tally = Tally::default();
    if level.is_solved() {
        findings.offer(String::new(), true);
    } else if level.stranded().next().is_some() {
        findings.prove(DEAD);
    } else {
        findings.prove(1);
        tally = with_board!(level, search, options, job, &findings);
    }
    // Some searches cannot do without a technique, and then its cuts are the bound's.
    for (cuts, enabled) in tally.cuts.iter_mut().zip(options.techniques.enabled) {
        *cuts *= u64::from(enabled);
    }
    let (optimal, lower) = (findings.is_optimal(), findings.lower());
    let status = match lower {
        DEAD => Status::Unsolvable,
        _ if findings.is_solved() => Status::Solved,
        _ => Status::Limit,
    };
    let solution = findings.into_solution();
    if let Some(solution) = &solution {
        assert!(
            level.is_solved_by(solution) && lower <= primary(options.objective.cost_of(solution)),
            "a fault in the search gave {solution} and the bound {lower} for\n{level}"
        );
    }
    let lower_bound = (lower < DEAD).then_some(lower);
    Outcome { status, solution, optimal, lower_bound, tally, seconds: job.seconds() }
}

fn search<const N: usize>(
    board: &Board<N>,
    options: &Options,
    job: &Job,
    findings: &Findings,
) -> Tally {
    let mut work = Work::on(board, job, findings);
    let others = prepare_and_race(board, options, job, &mut work).unwrap_or_default();
    work.tally.add(&others);
    work.tally
}

fn prepare_and_race<const N: usize>(
    board: &Board<N>,
    options: &Options,
    job: &Job,
    work: &mut Work,
) -> Result<Tally, Halt> {
    let Options { objective, algorithm, mut techniques, .. } = *options;
    let findings = work.findings;
    let small = small_memory(job, options.memory);
    let mut allowed = None;
    let mut all_memory =
        || *allowed.get_or_insert_with(|| job.memory_allowed().min(options.memory) as usize);
    work.memory = small;
    work.check()?;

    let lone = LoneBox::new(board);
    let fixed = Problem::bytes(board, &lone);
    if fixed > small / 2 && fixed > all_memory() / 2 {
        return Err(Halt::Full);
    }
    work.memory = small - fixed.min(small / 2);
    let distances = Distances::new(board, lone, job)?;
    findings.prove_pushes(distances.base);
    work.check()?;
    if objective.counts_moves() {
        // These reorder pushes, and with them the walks between.
        techniques.enabled[Technique::Tunnels as usize] = false;
        techniques.enabled[Technique::Corrals as usize] = false;
    }
    let problem = Problem::new(board, distances, techniques);
    if techniques.has(Technique::Freeze)
        && !problem.freeze.frozen(board, board.start.boxes).within(&board.goals)
    {
        work.cut(Technique::Freeze, 1);
        findings.prove(DEAD);
        return Err(Halt::Found);
    }

    // Easy levels are over before a database would be built.
    let states = placements(problem.live.len(), board.goals.len());
    let mut bidirectional = None;
    if algorithm == Algorithm::Bidirectional
        || (algorithm == Algorithm::Auto && states < BIDIRECTIONAL_PLACEMENTS)
    {
        let new = || match objective.counts_moves() {
            true => Lane::new(FewestMoves::new(&problem), 10 * FIRST_SLICE, 24),
            false => Lane::new(FewestPushes::new(&problem), 10 * FIRST_SLICE, 24),
        };
        let mut lane = new();
        if states < TINY_PLACEMENTS
            && work.capped(TINY_NODES, |work| lane.engine.advance(work)) == Halt::Full
        {
            lane = new();
        }
        work.check()?;
        bidirectional = Some(lane);
    }
    if algorithm == Algorithm::Bidirectional {
        let memory = all_memory().saturating_sub(fixed);
        return Ok(race(Vec::from_iter(bidirectional), memory, board, job, work));
    }
    // On a huge board IDA* is often the quicker, and only it can keep to a depth.
    let wants_any = objective == Objective::Any && job.limit.depth.is_none();
    if const { N <= NARROW_WORDS } && algorithm == Algorithm::Auto && wants_any {
        let memory = all_memory().saturating_sub(fixed);
        if Survey::suits(&problem, memory) {
            drop(bidirectional);
            return Ok(race_campaigns(&problem, memory, job, work));
        }
    }
    let mut patterns = Patterns::new(board, problem.live);
    if techniques.pattern_boxes.is_none() {
        let lanes = lanes(&problem, &patterns, options, 1);
        let Lane { mut engine, pace, .. } =
            lanes.into_iter().next().expect("there is always a lane");
        work.capped(pace, |work| engine.advance(work));
        work.check()?;
    }
    let memory = all_memory().saturating_sub(fixed);
    work.memory = memory;
    if techniques.has(Technique::PatternDatabase) {
        let is_cheap = |&size: &usize| {
            placements(problem.live.len(), size) * (N as f64).max(5.0) <= 5.0 * DATABASE_PLACEMENTS
        };
        let largest = techniques.pattern_boxes.or((2..=4).take_while(is_cheap).last()).unwrap_or(0);
        job.begin("building the pattern database", None);
        for size in 2..=largest.min(board.goals.len()) {
            if database::extend(&mut patterns, &problem, size, work).is_err() {
                break;
            }
        }
        work.check()?;
    }

    job.begin("searching", None);
    // Each lane learns into a copy of the database.
    let copies = 1 + memory / 8 / (patterns.bytes() + 1);
    let mut lanes = lanes(&problem, &patterns, options, job.threads().min(copies));
    lanes.extend(bidirectional);
    if const { N <= CAMPAIGN_WORDS }
        && algorithm == Algorithm::Auto
        && Survey::suits(&problem, memory / 4)
    {
        // So that a search that meets its limit has a good solution to show.
        let survey = Survey::new(&problem);
        let commons = Commons::new(&survey, memory / 16, 1);
        let pace = if wants_any { 10 * FIRST_SLICE } else { FIRST_SLICE };
        let campaign = Lane::new(Campaign::new(&commons, Program::SPRINTS, 0), pace, 2);
        let lanes = std::iter::once(campaign).chain(lanes).collect();
        return Ok(race(lanes, memory - memory / 16, board, job, work));
    }
    Ok(race(lanes, memory, board, job, work))
}

/// The search for any solution.
fn race_campaigns<const N: usize>(
    problem: &Problem<N>,
    memory: usize,
    job: &Job,
    work: &mut Work,
) -> Tally {
    job.begin("searching", None);
    let (survey, threads) = (Survey::new(problem), job.threads().min(MOST_THREADS));
    let commons = Commons::new(&survey, memory / 2, threads);
    let campaign = |program, seed| Campaign::new(&commons, program, seed);
    let sprints = |seed| Lane::new(campaign(Program::SPRINTS, seed), 10 * FIRST_SLICE, 1);
    let mut lanes =
        vec![sprints(0), Lane::new(campaign(Program::MARATHONS, 0), 3 * FIRST_SLICE, 2)];
    lanes.extend((1..threads as u64).map(sprints));
    race(lanes, memory / 2, problem.board, job, work)
}

/// The engines for some options, the main one first.
fn lanes<'a, const N: usize>(
    problem: &'a Problem<'a, N>,
    patterns: &Patterns<N>,
    options: &Options,
    threads: usize,
) -> Vec<Lane<'a>> {
    let Options { objective, algorithm, techniques, .. } = *options;
    let guesses = techniques.has(Technique::GoalMacros) || techniques.has(Technique::RelevanceCuts);
    let schedule = |proving, seed| Schedule::new(problem, patterns.clone(), proving, seed);
    let mut lanes = Vec::new();
    if algorithm == Algorithm::AStar || (algorithm == Algorithm::Auto && objective.counts_moves()) {
        lanes.push(Lane::new(AStar::new(problem, patterns.clone()), 5 * FIRST_SLICE, 12));
    } else if objective.counts_moves() {
        lanes.push(Lane::new(StepwiseIda::new(problem, patterns.clone()), 5 * FIRST_SLICE, 12));
    } else {
        let proving = match objective {
            _ if !guesses => 100,
            Objective::Any => 20,
            _ => 70,
        };
        lanes.push(Lane::new(schedule(proving, 0), FIRST_SLICE, 8));
        let helpers = (1..threads.min(MOST_THREADS) as u64).filter(|_| guesses);
        lanes.extend(helpers.map(|seed| Lane::new(schedule(0, seed), FIRST_SLICE, 2)));
    }
    if algorithm == Algorithm::Auto && objective.counts_moves() && guesses && N > CAMPAIGN_WORDS {
        // In place of a campaign.
        lanes.push(Lane::new(schedule(0, 0), FIRST_SLICE, 2));
    }
    if algorithm == Algorithm::IdaStar
        || (algorithm == Algorithm::Auto && !objective.counts_moves())
    {
        lanes.push(Lane::new(Exhaust::new(problem, problem.board.start), FIRST_SLICE / 20, 1));
    }
    lanes
}
