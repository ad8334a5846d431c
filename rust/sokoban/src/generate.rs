//! Making levels: a random room, and boxes pulled off its goals.
//!
//! Pulls leave a solution behind them. That none is shorter than was ordered is known in one of two
//! ways. A breadth-first search from all solved positions has the fewest pushes as its depth. Where
//! that is too slow, a greedy search pulls until the boxes' distances to their nearest goals add up.

use std::collections::BinaryHeap;

use fastrand::Rng;
use mossa_core::{Error, Job};

use crate::bits::{Bits, NARROW_WORDS, Square};
use crate::board::{Board, Position, Push};
use crate::bound::database::placements;
use crate::bound::distances::{Distances, LoneBox};
use crate::frame::with_board;
use crate::improve::polish;
use crate::level::{Direction, Level, MAX_BOXES, MAX_SIDE};
use crate::problem::Problem;
use crate::search::room;
use crate::search::table::{Key, Table};
use crate::search::work::{Findings, Halt, Objective, Work, count_pushes};
use crate::solve::DEFAULT_MEMORY;
use crate::techniques::Techniques;

/// The most placements of the boxes for which a room is searched breadth first: in the first tries,
/// and once they have failed.
const BREADTH_PLACEMENTS: [f64; 2] = [1e4, 3e5];
const QUICK_TRIES: u64 = 100;
const BREADTH_NODES: u64 = 1_000_000;
/// With no limit, the nodes that one level may take on the smallest boards: a few seconds' worth.
const MOST_NODES: u64 = 25_000_000;
const MEMORY: u64 = 256 << 20;
/// The pulls that the greedy search tries in one position.
const GREEDY_PULLS: usize = 16;

/// What the levels are to be like. The size includes the outer wall.
pub struct Order {
    width: usize,
    height: usize,
    boxes: usize,
    pushes: u32,
}

impl Order {
    pub fn new(width: usize, height: usize, boxes: usize, pushes: u32) -> Result<Self, Error> {
        let inside = width.saturating_sub(2).saturating_mul(height.saturating_sub(2));
        let fault = if width.max(height) > MAX_SIDE {
            format!("{width}×{height} is larger than the limit of {MAX_SIDE}×{MAX_SIDE} squares")
        } else if boxes > MAX_BOXES {
            format!("{boxes} boxes are more than the limit of {MAX_BOXES}")
        } else if inside < 3 || width.max(height) < 5 {
            format!("a level of {width}×{height}, with its outer wall, has no room for a push")
        } else if boxes + 2 > inside {
            format!("{boxes} boxes cannot move in the {inside} squares inside {width}×{height}")
        } else {
            return Ok(Self { width, height, boxes, pushes });
        };
        Err(Error::Invalid(fault))
    }

    /// The level with this index in a seed's series, and a solution. If the job's limit or the
    /// tries run out, the error is the most pushes that a try was shown to need.
    pub fn make(&self, seed: u64, index: u64, job: &Job) -> Result<(Level, String), u32> {
        let mut random =
            Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(!index).u64(..));
        // Any level of this size will do to choose the board.
        let mut symbols = ['+', '$'].into_iter();
        let sample = self.draw(|_, _| symbols.next().unwrap_or(' '));
        with_board!(&sample, make_on, self, &mut random, job)
    }

    /// A level from the symbol at each row and column inside the outer wall.
    fn draw(&self, mut symbol: impl FnMut(usize, usize) -> char) -> Level {
        let mut text = String::with_capacity((self.width + 1) * self.height);
        for row in 0..self.height {
            for column in 0..self.width {
                let is_inside =
                    (1..self.height - 1).contains(&row) && (1..self.width - 1).contains(&column);
                text.push(if is_inside { symbol(row, column) } else { '#' });
            }
            text.push('\n');
        }
        Level::new(&text).expect("it has a wall, a player, and a goal for each box")
    }
}

fn make_on<const N: usize>(
    _: &Board<N>,
    order: &Order,
    random: &mut Rng,
    job: &Job,
) -> Result<(Level, String), u32> {
    let (mut board, _) = Board::<N>::open_room(order.width - 2, order.height - 2);
    let inside = board.floor;
    let findings = Findings::new(Objective::Any, None);
    let mut work = Work::new(job, &findings, 20 * N * N);
    // Enough for a whole try, so that more threads, with their shares of memory, change no level.
    let greedy_nodes = 200 + 20 * u64::from(order.pushes);
    let enough = (6 * size_of::<Node<N>>() as u64 * greedy_nodes).clamp(MEMORY, DEFAULT_MEMORY);
    work.memory = job.limit.memory.unwrap_or(enough).min(enough) as usize / 2;
    let is_limited = job.limit.seconds.is_some() || job.limit.nodes.is_some();
    let most_nodes = if is_limited { u64::MAX } else { MOST_NODES * 4 / (N as u64 + 2) };
    let mut most = 0;
    for attempt in 1u64.. {
        // Making a room costs about a node for each square.
        let charged = (0..inside.len()).try_for_each(|_| work.generate());
        if charged.is_err() || work.tally.generated > most_nodes {
            break;
        }
        if !furnish(&mut board, inside, order.boxes, random) {
            continue;
        }
        let states = placements(board.floor.len(), order.boxes);
        // In a crowded room only the breadth-first search can show that many pushes are needed.
        let is_broad = states < BREADTH_PLACEMENTS[usize::from(attempt > QUICK_TRIES)]
            || (N <= 5 && attempt % 512 == 0);
        let nodes = if is_broad { BREADTH_NODES } else { greedy_nodes };
        let mut pulling = Pulling::new(&board, is_broad, random);
        let nodes = nodes.min(most_nodes - work.tally.generated);
        let found = work.capped(nodes, |work| pulling.search(order.pushes, work));
        most = most.max(pulling.most);
        drop(pulling);
        if let Ok(Some((start, pushes))) = found {
            let player = random.choice(Vec::from_iter(start.reach)).unwrap_or(start.player);
            board.start = Position { player, ..start };
            let Ok(solution) = board.spell(&pushes, &work) else { break };
            return Ok(finish(&board, order, solution, job));
        }
    }
    Err(most)
}

/// Gives the board new walls and goals, unless too little floor is left.
fn furnish<const N: usize>(
    board: &mut Board<N>,
    inside: Bits<N>,
    boxes: usize,
    random: &mut Rng,
) -> bool {
    let mut squares = Vec::from_iter(inside);
    let mut open = inside;
    let mut walls = squares.len().saturating_sub(2 * boxes + 2) * random.usize(15..50) / 100;
    while walls > 0 {
        let mut square = squares[random.usize(..squares.len())];
        for _ in 0..random.usize(1..=4).min(walls) {
            walls -= usize::from(open.has(square));
            open = open.without(square);
            let next = board.next(square, Direction::ALL[random.usize(..4)]);
            square = if inside.has(next) { next } else { square };
        }
    }
    squares.retain(|&square| open.has(square));
    let centre = squares[random.usize(..squares.len())];
    board.floor = board.flood(Bits::of(centre), &open);
    let roomy = Direction::ALL.into_iter().fold(Bits::EMPTY, |roomy, direction| {
        roomy | board.shift(&(board.floor & board.shift(&board.floor, direction)), direction)
    });
    squares.retain(|&square| board.floor.has(square) && roomy.has(square));
    if squares.len() < boxes || 2 * board.floor.len() < open.len() {
        return false;
    }
    // The goals are anything from huddled around a square to scattered everywhere.
    squares.sort_by_cached_key(|&square| board.frame.apart(square, centre));
    squares.truncate(random.usize((2 * boxes).min(squares.len())..=squares.len()));
    random.shuffle(&mut squares);
    board.goals = squares[..boxes].iter().copied().collect();
    true
}

fn finish<const N: usize>(
    board: &Board<N>,
    order: &Order,
    mut solution: String,
    job: &Job,
) -> (Level, String) {
    let level = order.draw(|row, column| {
        let square = board.frame.square((row, column));
        let symbols = match square {
            _ if !board.floor.has(square) => ['#'; 2],
            _ if board.start.boxes.has(square) => ['$', '*'],
            _ if square == board.start.player => ['@', '+'],
            _ => [' ', '.'],
        };
        symbols[usize::from(board.goals.has(square))]
    });
    // The greedy search wanders. On a huge board the distances alone would take seconds.
    if count_pushes(&solution) > order.pushes
        && N <= NARROW_WORDS
        && let Ok(distances) = Distances::new(board, LoneBox::new(board), job)
    {
        solution = polish(
            &Problem::new(board, distances, Techniques::ALL),
            &solution,
            Objective::Pushes,
            job,
        )
        .0;
    }
    assert!(level.is_solved_by(&solution), "a fault in the generator gave {solution} for\n{level}");
    (level, solution)
}

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    reach: Bits<N>,
    parent: u32,
    depth: u32,
    /// The sum of the boxes' distances.
    distance: u32,
    /// The like sum of their square roots, which is highest when all boxes have moved.
    spread: u32,
}

struct Pulling<'a, const N: usize> {
    board: &'a Board<N>,
    is_broad: bool,
    random: &'a mut Rng,
    /// For each square, no more than the pushes to the nearest goal.
    distances: Vec<u32>,
    table: Table<N, Node<N>>,
    /// Pulls yet to be made: the rank, the position, the box and the direction of the push.
    open: BinaryHeap<(u64, u32, Square, u8)>,
    pulls: Vec<(Square, Direction)>,
    /// The most pushes that a position was shown to need.
    most: u32,
}

impl<'a, const N: usize> Pulling<'a, N> {
    fn new(board: &'a Board<N>, is_broad: bool, random: &'a mut Rng) -> Self {
        let mut distances = vec![0; board.frame.squares];
        let (mut queue, mut unseen) = (Vec::from_iter(board.goals), board.floor - board.goals);
        let mut done = 0;
        while let Some(&square) = queue.get(done) {
            done += 1;
            for direction in Direction::ALL {
                let from = board.behind(square, direction);
                if unseen.has(from) && board.floor.has(board.behind(from, direction)) {
                    distances[usize::from(from)] = distances[usize::from(square)] + 1;
                    unseen = unseen.without(from);
                    queue.push(from);
                }
            }
        }
        let (table, open, pulls) = Default::default();
        Self { board, is_broad, random, distances, table, open, pulls, most: 0 }
    }

    /// A position that needs at least `pushes`, and a solution of it.
    fn search(
        &mut self,
        pushes: u32,
        work: &mut Work,
    ) -> Result<Option<(Position<N>, Vec<Push>)>, Halt> {
        let board = self.board;
        for end in board.positions(board.goals) {
            let parent = self.table.len();
            self.add(
                &end,
                Node { reach: end.reach, parent, depth: 0, distance: 0, spread: 0 },
                work,
            )?;
        }
        while let Some((_, parent, from, direction)) = self.open.pop() {
            let direction = Direction::ALL[usize::from(direction)];
            let entry = &self.table[parent];
            let before = Position { boxes: entry.key.boxes, reach: entry.value.reach, player: 0 };
            let position = board.pull(&before, from, direction);
            let node = Node {
                reach: position.reach,
                parent,
                ..self.pulled(&entry.value, from, direction)
            };
            if self.add(&position, node, work)? {
                self.most = self.most.max(if self.is_broad { node.depth } else { node.distance });
                if self.most >= pushes {
                    let lineage = self.table.lineage(self.table.len() - 1, |node| node.parent);
                    return Ok(Some((position, self.table.pushes(board, lineage.into_iter()))));
                }
            }
        }
        Ok(None)
    }

    /// A node's counts after a pull.
    fn pulled(&self, node: &Node<N>, from: Square, direction: Direction) -> Node<N> {
        let squares = [from, self.board.behind(from, direction)];
        let [old, new] = squares.map(|square| self.distances[usize::from(square)]);
        let spread = node.spread + (new << 12).isqrt() - (old << 12).isqrt();
        Node { depth: node.depth + 1, distance: node.distance + new - old, spread, ..*node }
    }

    /// Files a position and its pulls, and says whether it is new.
    fn add(
        &mut self,
        position: &Position<N>,
        node: Node<N>,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        work.generate()?;
        work.expand()?;
        let (index, is_new) = self.table.entry(Key::region(position), node, work.memory, work)?;
        if !is_new {
            return Ok(false);
        }
        self.pulls.clear();
        for direction in Direction::ALL {
            let boxes = self.board.pullable(position, direction);
            self.pulls.extend(boxes.into_iter().map(|from| (from, direction)));
        }
        let count =
            if self.is_broad { self.pulls.len() } else { self.pulls.len().min(GREEDY_PULLS) };
        room::reserve(&mut self.open, count, work.memory / 2)?;
        for _ in 0..count {
            let (from, direction) = self.pulls.swap_remove(self.random.usize(..self.pulls.len()));
            let spread = self.pulled(&node, from, direction).spread + self.random.u32(..16);
            let first = if self.is_broad { u32::MAX - node.depth } else { 0 };
            self.open.push((
                u64::from(first) << 32 | u64::from(spread),
                index,
                from,
                direction as u8,
            ));
        }
        Ok(true)
    }
}
