"""The rows of breadth.py. Each makes `count` seeded inputs, and returns the work to time."""

import json
import pickle
import random
from collections.abc import Callable
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import mossa
from mossa import Limit, cli, othello, sokoban, tiles
from mossa.othello import batch

ONE = {"threads": 1}
FIFTEEN, TWENTY_FOUR = tiles.Puzzle(4, 4), tiles.Puzzle(5, 5)
TRIVIAL_COMMANDS = {"tiles": "1 0 2 3", "sokoban": "5#|#@$.#|5#", "othello": f"-O{'X' * 62} X"}
ONE_MOVE = {
    "tiles": FIFTEEN.scramble(1, seed=1),
    "sokoban": sokoban.Level.parse(TRIVIAL_COMMANDS["sokoban"]),
    "othello": othello.Board.parse(TRIVIAL_COMMANDS["othello"]),
}


class Case(NamedTuple):
    count: int
    prepare: Callable
    beside: str | None
    """The row that does the same job in the plainest or the most direct way."""


CASES = {}


def whole(name, count, make, work, beside=None):
    CASES[name] = Case(count, lambda count: partial(work, make(count)), beside)


def each(name, count, make, work, beside=None):
    whole(name, count, make, lambda inputs: list(map(work, inputs)), beside)


def command(words, count, make, beside):
    """In this process, since starting one is timed apart."""

    def run(path):
        status = cli.main([*words.split(), path], standalone_mode=False)
        assert not status, words

    whole(f"mossa {words}".replace(" --threads 1", ""), count, make, run, beside)


def mapped(function, make):
    return lambda count: list(map(function, make(count)))


def saved(line, make, name="input.txt"):
    def write(count):
        Path(name).write_text("".join(f"{line(item)}\n" for item in make(count)))
        return name

    return write


def repeated(items, count):
    return list(islice(cycle(items), count))


def round_trip(items):
    """It also makes copies, since a list of one object many times would pickle as one."""
    return pickle.loads(pickle.dumps(items))


def shared_rows(game, make, results, pictures):
    whole(f"{game} pickle", 2000, mapped(round_trip, make), round_trip, "Python: pickle")
    whole(f"{game} pickle results", 1000, results, round_trip, "Python: pickle")
    whole(f"{game} to_csv", 1000, results, lambda results: mossa.to_csv(results, "results.csv"))
    each(f"{game} str", 1000, make, str)
    each(f"{game} svg", 100, make, lambda item: item.svg())
    each(f"{game} svg, animated", 20, pictures, lambda item: item.svg())


# Sliding tiles


def scrambled_rows(count):
    return tiles.scrambles(FIFTEEN, count, 20, seed=count)


def random_rows(count, puzzle=FIFTEEN):
    return tiles.random_boards(puzzle, count, seed=count)


def flat(board):
    return " ".join(map(str, board.tiles))


def tile_results(count):
    return tiles.solve_many(scrambled_rows(count), **ONE)


def split_lines(path):
    return [tuple(map(int, line.split())) for line in Path(path).read_text().splitlines()]


def estimates(name, puzzle=FIFTEEN):
    heuristic = cache(partial(tiles.heuristic, puzzle, name, **ONE))
    return lambda boards: heuristic()(boards, **ONE)


def tables(count):
    return [tiles.PatternDB.build(FIFTEEN, range(1, 7), **ONE)] * count


def save_and_load(table):
    table.save("table")
    return tiles.PatternDB.load("table")


def scrambles(count):
    return list(map(FIFTEEN.board, scrambled_rows(count)))


def as_json(board):
    print(json.dumps({"board": board.tiles}), flush=True)


tile_file = saved(flat, scrambles)
whole("Python: split lines", 10_000, tile_file, split_lines)
whole("Python: pickle", 2000, mapped(lambda board: (board.tiles,), scrambles), round_trip)
each("Python: print JSON", 5000, scrambles, as_json)
each("tiles parse", 5000, mapped(flat, scrambles), tiles.Board.parse, "Python: split lines")
each("tiles parse rows", 1000, mapped(str, scrambles), tiles.Board.parse, "Python: split lines")
whole("tiles read", 10_000, tile_file, tiles.read, "Python: split lines")
whole("tiles read rows", 1000, saved("{}\n".format, scrambles), tiles.read, "Python: split lines")
each("tiles board", 10_000, lambda count: scrambled_rows(count).tolist(), FIFTEEN.board)
each("tiles play", 10_000, scrambles, lambda board: board.play(board.legal_moves[0]))
whole(
    "tiles play, one long line",
    200_000,
    lambda count: "UD" * count,
    FIFTEEN.board(FIFTEEN.goal).play("D").play,
)
whole("tiles children, array", 50_000, random_rows, partial(tiles.children, FIFTEEN))
whole("tiles random_boards, array", 50_000, int, random_rows)
each("tiles distances, 4×2", 3, lambda count: [tiles.Puzzle(4, 2)] * count, tiles.distances)
for name, count in (("manhattan", 200_000), ("walking-distance", 50_000), ("6-6-3", 20_000)):
    whole(f"tiles {name}, array", count, random_rows, estimates(name))
whole("tiles fringe, array", 1000, random_rows, estimates("fringe"), "tiles 6-6-3, array")
whole(
    "tiles 6-6-6-6, array",
    1000,
    partial(random_rows, puzzle=TWENTY_FOUR),
    estimates("6-6-6-6", TWENTY_FOUR),
    "tiles 6-6-3, array",
)
each("tiles 6-6-3", 5000, scrambles, estimates("6-6-3"), "tiles 6-6-3, array")
whole("tiles 6-6-3, list", 10_000, scrambles, estimates("6-6-3"), "tiles 6-6-3, array")
whole("tiles solve_many", 5000, scrambles, partial(tiles.solve_many, **ONE))
whole(
    "tiles solve_many, array",
    5000,
    scrambled_rows,
    partial(tiles.solve_many, **ONE),
    "tiles solve_many",
)
each("tiles solve", 1000, scrambles, partial(tiles.solve, **ONE), "tiles solve_many")
each("tiles solve, weighted", 500, scrambles, partial(tiles.solve, weight=2, **ONE), "tiles solve")
each(
    "tiles solve, optimal=False",
    100,
    scrambles,
    partial(tiles.solve, optimal=False, **ONE),
    "tiles solve",
)
each("tiles 3 MB table, save and load", 3, tables, save_and_load)
command("tiles solve --threads 1", 3000, tile_file, "tiles solve_many")
command("tiles solve --json --threads 1", 3000, tile_file, "tiles solve_many")
shared_rows("tiles", scrambles, tile_results, tile_results)


# Sokoban


@cache
def generated():
    return list(sokoban.generate(20, width=8, height=8, boxes=2, min_pushes=4, seed=77, **ONE))


def levels(count):
    return repeated(generated(), count)


def level_results(count):
    return sokoban.solve_many(levels(count), **ONE)


def solved_file(count):
    sokoban.write("solved.sok", levels(count))
    return "solved.sok"


def slc_file(count):
    rows = ("".join(f"<L>{row}</L>" for row in str(level).splitlines()) for level in levels(count))
    body = "".join(f'<Level Id="{index}">{text}</Level>\n' for index, text in enumerate(rows))
    Path("levels.slc").write_text(
        f"<SokobanLevels><LevelCollection>{body}</LevelCollection></SokobanLevels>"
    )
    return "levels.slc"


level_file = saved("{}\n".format, levels)
each("sokoban parse", 1000, mapped(str, levels), sokoban.Level.parse, "Python: split lines")
whole("sokoban read", 1000, level_file, sokoban.read, "Python: split lines")
whole("sokoban read SLC", 1000, slc_file, sokoban.read, "sokoban read")
whole("sokoban write", 1000, levels, partial(sokoban.write, "written.sok"), "sokoban read")
each("sokoban play", 2000, levels, lambda level: level.play(level.solutions[0]))
each("sokoban to_array", 2000, levels, sokoban.Level.to_array)
each(
    "sokoban from_array",
    500,
    mapped(sokoban.Level.to_array, levels),
    sokoban.Level.from_array,
    "sokoban parse",
)
whole("sokoban solve_many", 500, levels, partial(sokoban.solve_many, **ONE))
whole(
    "sokoban solve_many, pushes",
    500,
    levels,
    partial(sokoban.solve_many, optimize="pushes", **ONE),
    "sokoban solve_many",
)
whole(
    "sokoban solve_many, moves",
    200,
    levels,
    partial(sokoban.solve_many, optimize="moves", **ONE),
    "sokoban solve_many",
)
each("sokoban solve", 500, levels, sokoban.solve, "sokoban solve_many")
each("sokoban improve", 100, levels, partial(sokoban.improve, **ONE), "sokoban solve_many, moves")
each("sokoban explain", 100, levels, partial(sokoban.explain, **ONE), "sokoban solve")
whole(
    "sokoban generate",
    20,
    int,
    partial(sokoban.generate, width=8, height=8, boxes=2, seed=5, **ONE),
)
command("sokoban solve --threads 1", 300, level_file, "sokoban solve_many")
command("sokoban verify", 300, solved_file, "sokoban play")
shared_rows("sokoban", levels, level_results, level_results)


# Othello


@cache
def random_games():
    generator, played = random.Random(77), []
    for _ in range(100):
        board, moves = othello.Board(), []
        while not board.over:
            moves.append(generator.choice(board.legal_moves))
            board = board.play(moves[-1])
        played.append(othello.Game(moves))
    return played


def games(count):
    return repeated(random_games(), count)


def positions(count, plies=30):
    return batch.play_out(batch.start(count), seed=count, plies=plies, **ONE).positions


def middles(count):
    return [board for board in batch.unpack(positions(count + 10)) if not board.over][:count]


def endings(count):
    return batch.unpack(positions(count, 52))


def ending_results(count):
    return othello.solve_many(endings(count), **ONE)


def replay(game):
    board = game.start
    for move in game.moves:
        board = board.play(move)


transcripts = saved(othello.Game.transcript, games)
each(
    "othello parse",
    1000,
    mapped(othello.Board.obf, middles),
    othello.Board.parse,
    "Python: split lines",
)
whole(
    "othello read OBF", 1000, saved(othello.Board.obf, middles), othello.read, "Python: split lines"
)
each("othello play a game", 1000, games, replay)
whole("othello read transcripts", 500, transcripts, othello.read, "othello play a game")
whole("othello read GGF", 100, saved(othello.Game.ggf, games), othello.read, "othello play a game")
whole("othello read, array", 500, transcripts, batch.read, "othello read transcripts")
whole("othello write GGF", 100, games, partial(othello.write, "written.ggf"), "othello play a game")
whole("othello pickle games", 500, mapped(round_trip, games), round_trip, "othello play a game")
whole("othello legal_masks, array", 20_000, positions, batch.legal_masks)
whole("othello planes, array", 20_000, positions, batch.planes)
whole("othello play_out, array", 10_000, batch.start, partial(batch.play_out, seed=1, **ONE))
whole("othello solve, array", 2000, partial(positions, plies=52), partial(batch.solve, **ONE))
whole(
    "othello solve_many", 2000, endings, partial(othello.solve_many, **ONE), "othello solve, array"
)
each("othello solve", 1000, endings, othello.solve, "othello solve_many")
each(
    "othello analyse, depth 4", 100, middles, partial(othello.analyse, limit=Limit(depth=4), **ONE)
)
each("othello review, depth 4", 2, games, partial(othello.review, limit=Limit(depth=4), **ONE))
command("othello solve --threads 1", 500, saved(othello.Board.obf, endings), "othello solve_many")
command("othello convert --to ggf", 100, transcripts, "othello write GGF")
shared_rows("othello", middles, ending_results, games)

EASY = {"tiles": (tiles, scrambles), "sokoban": (sokoban, levels), "othello": (othello, endings)}
