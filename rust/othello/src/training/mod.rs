//! Making weights from nothing, by self-play.
//!
//! Each round plays `games` with the weights so far, and the `model` learns from them and from some
//! older ones. What a round does depends only on the seed and the games before it, so neither the
//! number of threads nor an interruption changes the result.

mod games;
mod measure;
mod model;
mod state;

use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use mossa_core::{Error, Job, Limit, Result, Status, Stop};

use self::games::{Game, Player, Sample};
pub use self::measure::Errors;
use self::measure::{Effort, measure};
use self::state::State;
use crate::search::Goal;
use crate::{Origin, Symmetry, Weights};

/// The older games that are learned again for each new one.
const REPLAYS: usize = 7;
/// Games are drawn from the later half of all, up to this many.
const MOST_KEPT: u64 = 2_000_000;
/// Games are shuffled together in lots of this many, and the mean is updated after each.
const LOT: usize = 16_384;
/// The weights are a running mean of the model over about this share of the games.
const MEAN_SHARE: f32 = 0.08;
/// Held-out games are numbered from here.
const HELD_OUT: u64 = 1 << 62;

pub struct Training {
    /// [`Status::Limit`] if it stopped short, in which case there are no errors.
    pub status: Status,
    pub games: u64,
    pub errors: Vec<Errors>,
}

/// Trains until `target.games` are played, and keeps the weights so far at `path`. It goes on from
/// the checkpoint beside that, if there is one.
pub fn train(path: &Path, target: Origin, job: &Job) -> Result<Training> {
    let mut checkpoint = path.as_os_str().to_owned();
    checkpoint.push(".checkpoint");
    let checkpoint = PathBuf::from(checkpoint);
    if path.exists() && !checkpoint.exists() {
        let path = path.display();
        return Err(Error::Invalid(format!(
            "{path} exists, with no checkpoint to go on from; remove it or choose another name"
        )));
    }
    // Files are read and written whole, even if the time is up.
    let unlimited = &job.within(Limit { memory: job.limit.memory, ..Limit::default() });
    let kept = (target.games / 2).min(MOST_KEPT) as usize * size_of::<Game>();
    job.require_memory("training", (200 << 20) as f64 + 3.0 * kept as f64)?;
    let mut state = State::open(&checkpoint, target, unlimited)?;
    let mut games = state.origin.games;
    let mut work = || loop {
        state.save(&checkpoint, unlimited)?;
        let weights = state.weights()?;
        games = state.origin.games;
        if games >= target.games {
            let effort = match games {
                ..100_000 => Effort { games: (games / 200).max(8), depth: 6, exact_empties: 16 },
                _ => Effort { games: (games / 2000).min(400), depth: 10, exact_empties: 20 },
            };
            job.begin("measuring", Some(effort.games));
            let measured = measure(player(&weights, job), effort, HELD_OUT);
            state.spread = measured.as_ref().map_or(state.spread, |measured| measured.0);
            state.weights()?.save(path, unlimited)?;
            return measured.map(|measured| measured.1);
        }
        weights.save(path, unlimited)?;
        job.begin("self-play", Some(target.games));
        job.advance(games);
        round(&mut state, &weights, (games / 8).clamp(256, 16_384).min(target.games - games), job)?;
    };
    match work() {
        Ok(errors) => Ok(Training { status: Status::Solved, games, errors }),
        Err(Error::Stopped(Stop::Limit)) => {
            Ok(Training { status: Status::Limit, games, errors: Vec::new() })
        }
        Err(error) => Err(error),
    }
}

/// Deeper searches give better labels, which are worth their cost only to better weights.
fn player<'a>(weights: &'a Weights, job: &'a Job) -> Player<'a> {
    let (depth, exact_empties) = match weights.origin.games {
        ..8_000 => (1, 8),
        8_000..60_000 => (2, 10),
        60_000..600_000 => (3, 11),
        600_000..3_000_000 => (4, 12),
        _ => (6, 14),
    };
    Player { weights, goal: Goal::Practise, depth, exact_empties, job }
}

fn round(state: &mut State, weights: &Weights, count: u64, job: &Job) -> Result<()> {
    let Origin { size, seed, games: before } = state.origin;
    let (player, after) = (player(weights, job), before + count);
    let mut lesson = in_parallel(job, before..after, |number| player.play(number))?;
    state.games.extend(&lesson);
    let kept = (after / 2).clamp(count, MOST_KEPT) as usize;
    state.games.drain(..state.games.len().saturating_sub(kept));

    let random = &mut Rng::with_seed(Rng::with_seed(!before).u64(..) ^ seed);
    let older = (0..REPLAYS * lesson.len()).map(|_| random.u64(..state.games.len() as u64));
    lesson.extend(older.map(|index| state.games[index as usize]));
    random.shuffle(&mut lesson);
    let rate = 0.1 / (1.0 + after as f32 / 30_000.0).sqrt();
    // The views are the board's rotations, so only its mirror image is news to the model.
    let mirror = Symmetry::new(1)?;
    for lot in lesson.chunks(LOT.min(lesson.len().div_ceil(4))) {
        let mut samples: Vec<Sample> = lot.iter().flat_map(|game| game.samples(size)).collect();
        random.shuffle(&mut samples);
        for samples in samples.chunks_mut(8192) {
            job.check()?;
            for sample in samples.iter_mut().step_by(2) {
                sample.position = sample.position.transform(size, mirror);
            }
            state.model.learn(samples, rate);
        }
        let share = count as f32 * lot.len() as f32 / lesson.len() as f32 / after as f32;
        state.mean.approach(&state.model, (share / MEAN_SHARE).min(0.5));
    }
    if after >= 16_384 && before.leading_zeros() != after.leading_zeros() {
        let effort = Effort { games: 64, depth: 6, exact_empties: 16 };
        state.spread = measure(player, effort, HELD_OUT)?.0;
    }
    state.origin.games = after;
    Ok(())
}

fn in_parallel<T: Send>(
    job: &Job,
    tasks: Range<u64>,
    work: impl Fn(u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let mut results: Vec<Option<T>> = tasks.clone().map(|_| None).collect();
    job.try_for_each(tasks.zip(&mut results), |(task, result)| {
        *result = Some(work(task)?);
        job.advance(1);
        Ok::<_, Error>(())
    })?;
    Ok(results.into_iter().flatten().collect())
}
