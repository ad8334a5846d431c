//! Games of self-play, with a label for every position.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use mossa_core::{Job, Limit, Result};

use crate::evaluation::DISC;
use crate::position::Position;
use crate::search::{Engine, Goal, Question, Solution};
use crate::{Board, Instructions, Move, Origin, Size, Start, Weights};

const PLIES: usize = 60;
/// How much of a label comes from the next position's, and how little from its own search.
const CARRY: f64 = 0.7;

/// The moves, without passes, and the score of the position before each in 64ths of a disc.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Game {
    length: u32,
    squares: [u8; PLIES],
    labels: [i16; PLIES],
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position<u64>,
    pub label: i16,
}

impl Game {
    pub fn samples(&self, size: Size) -> impl Iterator<Item = Sample> {
        let mut position: Position<u64> = Board::start(size, Start::Cross).position();
        let plies = self.squares.iter().zip(self.labels).take(self.length as usize);
        plies.map(move |(&square, label)| {
            let placed = 1 << (square % 64) & position.empty(size.all());
            if position.flips(placed) == 0 {
                position = position.passed();
            }
            let sample = Sample { position, label };
            position = position.play(placed);
            sample
        })
    }
}

/// How well the games are played.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub weights: &'a Weights,
    pub goal: Goal,
    pub depth: u32,
    /// From so few empty squares, play and labels are exact.
    pub exact_empties: u32,
    pub job: &'a Job,
}

/// How one game strays from best play, so that it reaches the positions that a search looks at.
#[derive(Clone, Copy)]
struct Temper {
    /// The empty squares down to which every move strays.
    opening: u32,
    /// The share of later moves that do.
    share: f64,
    /// A stray move is the best after adding up to this many discs to each evaluation at random.
    noise: f64,
    /// Whether the side that is behind strays too, which makes for lopsided games.
    careless: bool,
}

impl Temper {
    fn new(size: Size, random: &mut Rng) -> Self {
        Self {
            opening: size.squares() - 4 - random.u32(size.width() / 2..size.squares() / 5),
            share: [0.03, 0.08, 0.15, 0.3][random.usize(..4)],
            noise: [8.0, 16.0, 32.0, 500.0][random.usize(..4)],
            careless: random.u8(..4) == 0,
        }
    }
}

impl Player<'_> {
    pub fn analyse(
        &self,
        engine: &mut Engine,
        board: &Board,
        depth: u32,
        all_moves: bool,
    ) -> Result<Solution> {
        let job = self.job.part(Limit { depth: Some(depth), ..Limit::default() }, 1);
        let question = Question { all_moves, ..Question::default() };
        engine.search(board, question, self.goal, &[self.weights], &job, None)
    }

    /// A game depends on nothing but its number and the weights.
    pub fn play(&self, number: u64) -> Result<Game> {
        let (Origin { size, seed, .. }, mut random) = (self.weights.origin, Rng::with_seed(number));
        let random = &mut Rng::with_seed(random.u64(..) ^ seed);
        let (temper, engine) = (Temper::new(size, random), &mut Engine::new(Instructions::best()));
        let (mut board, mut game) = (Board::start(size, Start::Cross), Game::zeroed());
        // For each move: the sign of its side, the score for Black, and whether it was the best.
        let mut plies = Vec::with_capacity(PLIES);
        let (mut sign, mut score, mut perfect) = (1.0, 0.0, Vec::new());
        while !board.is_over() {
            let best = match perfect.pop() {
                Some(step) => step,
                None if board.legal_moves().eq([Move::Pass]) => Move::Pass,
                None => {
                    let exact = board.empties() <= self.exact_empties;
                    let depth = if exact { board.empties() } else { self.depth };
                    let solution = self.analyse(engine, &board, depth, false)?;
                    score = sign * score_of(&solution);
                    if exact {
                        perfect.extend(solution.line[1..].iter().rev());
                    }
                    solution.line[0]
                }
            };
            let may_stray = temper.careless || sign * score > -2.0;
            let strays =
                board.empties() > temper.opening || (may_stray && random.f64() < temper.share);
            let step = if strays { self.stray(engine, &board, temper, random)? } else { best };
            if let Move::Place(square) = step {
                game.squares[plies.len()] = square.index::<u64>() as u8;
                plies.push((sign, score, step == best));
            }
            if step != best {
                perfect.clear();
            }
            (board, sign) = (board.play(step)?, -sign);
        }
        // A label is a mean of the scores from there on, up to the first move that was not the best.
        let mut label = sign * f64::from(board.score().unwrap_or(0));
        for (index, &(sign, score, best)) in plies.iter().enumerate().rev() {
            label = if best { score + CARRY * (label - score) } else { score };
            game.labels[index] = (sign * label * f64::from(DISC)).round() as i16;
        }
        game.length = plies.len() as u32;
        Ok(game)
    }

    fn stray(
        &self,
        engine: &mut Engine,
        board: &Board,
        temper: Temper,
        random: &mut Rng,
    ) -> Result<Move> {
        let moves = self.analyse(engine, board, 1, true)?.moves.into_iter();
        let noisy =
            moves.map(|it| (it.estimate.unwrap_or(0.0) + temper.noise * random.f64(), it.step));
        Ok(noisy.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Move::Pass, |best| best.1))
    }
}

pub fn score_of(solution: &Solution) -> f64 {
    solution.estimate.map_or(solution.bounds.lower.into(), |estimate| estimate.score)
}
