//! What is measured on games that training never sees: the errors of searches, and from them the
//! margins of Multi-ProbCut.

use std::collections::BTreeMap;

use mossa_core::Result;

use super::games::{Player, score_of};
use super::in_parallel;
use crate::evaluation::spread::{Spread, TERMS};
use crate::search::{Engine, Goal, evaluate};
use crate::{Board, Colour, Instructions};

/// Mean absolute errors against exact scores, in discs.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub empties: u32,
    pub positions: usize,
    pub at_sight: f64,
    pub at_depth_4: f64,
}

/// The scores of one position, by depth from 0. If it was solved, its empty squares are the last.
struct Course {
    empties: u32,
    scores: BTreeMap<u32, f64>,
}

/// How much to measure.
#[derive(Clone, Copy)]
pub struct Effort {
    pub games: u64,
    pub depth: u32,
    pub exact_empties: u32,
}

/// Plays games from number `first` on, and searches every few of their positions at each depth.
pub fn measure(player: Player, effort: Effort, first: u64) -> Result<(Spread, Vec<Errors>)> {
    let size = player.weights.origin.size;
    let courses = in_parallel(player.job, first..first + effort.games, |number| {
        let game = player.play(number)?;
        let boards = game.samples(size).map(|it| Board::new(size, Colour::Black, it.position));
        let boards = boards.filter(|board| board.empties() % 4 == 0 && board.empties() > 4);
        boards
            .skip(1)
            .map(|board| course(Player { goal: Goal::Analyse, ..player }, effort, &board))
            .collect::<Result<Vec<_>>>()
    })?;
    let courses: Vec<_> = courses.into_iter().flatten().collect();
    let errors = (12..=effort.exact_empties).step_by(4).map(|empties| errors(&courses, empties));
    Ok((fit(&courses), errors.filter(|errors| errors.positions > 0).collect()))
}

fn course(player: Player, effort: Effort, board: &Board) -> Result<Course> {
    let empties = board.empties();
    let mut scores = BTreeMap::from([(0, evaluate(board, &[player.weights]))]);
    let engine = &mut Engine::new(Instructions::best());
    let to_end = (empties <= effort.exact_empties).then_some(empties);
    for depth in (1..=effort.depth.min(empties - 2)).chain(to_end) {
        scores.insert(depth, score_of(&player.analyse(engine, board, depth, false)?));
    }
    Ok(Course { empties, scores })
}

fn errors(courses: &[Course], empties: u32) -> Errors {
    let courses: Vec<_> = courses.iter().filter(|course| course.empties == empties).collect();
    let mean = |depth| {
        let errors = courses.iter().map(|it| (it.scores[&depth] - it.scores[&empties]).abs());
        errors.sum::<f64>() / courses.len() as f64
    };
    Errors { empties, positions: courses.len(), at_sight: mean(0), at_depth_4: mean(4) }
}

/// Least squares, on the logarithm of the deviation for each number of empty squares and pair of
/// depths that a cut could use.
fn fit(courses: &[Course]) -> Spread {
    let mut cells = BTreeMap::<_, Vec<f64>>::new();
    for Course { empties, scores } in courses {
        for (&deep, truth) in scores {
            let usable = |depth: u32| depth == 0 || (deep - depth).is_multiple_of(2);
            for (&shallow, score) in scores.range(..deep).filter(|&(&depth, _)| usable(depth)) {
                cells.entry((*empties, shallow, deep)).or_default().push((truth - score).powi(2));
            }
        }
    }
    let mut equations = [[0.0; TERMS + 1]; TERMS];
    for ((empties, shallow, deep), squares) in cells {
        let variance = squares.iter().sum::<f64>() / squares.len() as f64;
        let terms = Spread::terms(empties as i32, shallow as i32, deep as i32);
        // Exact scores are few, and they are all that says how the widest gaps behave.
        let weight = if deep == empties { 4.0 } else { 1.0 };
        for (equation, term) in equations.iter_mut().zip(terms) {
            let others = terms.into_iter().chain([variance.max(0.25).ln() / 2.0]);
            equation.iter_mut().zip(others).for_each(|(sum, other)| *sum += weight * term * other);
        }
    }
    // Gauss-Jordan elimination. The small ridge keeps every pivot positive.
    (0..TERMS).for_each(|term| equations[term][term] += 1e-3);
    for term in 0..TERMS {
        let pivot = equations[term].map(|number| number / equations[term][term]);
        for equation in &mut equations {
            let factor = equation[term];
            equation.iter_mut().zip(pivot).for_each(|(number, pivot)| *number -= factor * pivot);
        }
        equations[term] = pivot;
    }
    Spread(equations.map(|equation| equation[TERMS]))
}
