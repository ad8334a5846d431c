"""A wrong argument gets one of the documented errors, and never an accident of the code."""

import contextlib
import inspect

import pytest

from mossa import Limit, MossaError, examples, othello, sokoban, tiles
from mossa.othello import batch

PUZZLE = tiles.Puzzle(3, 2)
BOARD, TABLE = PUZZLE.scramble(3, seed=1), tiles.PatternDB.build(PUZZLE, [1, 2], cache=False)
LEVEL = sokoban.Level.parse("5#|#@$.#|5#")
POSITION = othello.Board(4)
GAME = othello.Game(["a2"], POSITION)
WRONG = [None, "?", b"?", -1, 0.5, float("nan"), [], [None], {"?": None}, object(), len]

CALLS = [
    (Limit,),
    (tiles.Puzzle, 3),
    (tiles.Board, PUZZLE, BOARD.tiles),
    (tiles.Board.parse, "0 1 2 3"),
    (PUZZLE.random,),
    (PUZZLE.scramble, 3),
    (BOARD.play, ""),
    (tiles.read, examples.FILES["boards"]),
    (tiles.solve, BOARD),
    (tiles.solve_many, [BOARD]),
    (tiles.compare, [BOARD], ["manhattan"]),
    (tiles.iterations, BOARD),
    (tiles.heuristic, PUZZLE, "manhattan"),
    (tiles.Manhattan, PUZZLE),
    (tiles.LinearConflict, PUZZLE),
    (tiles.custom, PUZZLE, id),
    (tiles.detour, PUZZLE, "R", [1]),
    (tiles.PatternDB.build, PUZZLE, [1]),
    (tiles.PatternDB.estimate, PUZZLE, [1]),
    (tiles.PatternDB.load, "missing"),
    (TABLE.__call__, BOARD),
    (TABLE.save, "table"),
    (tiles.children, PUZZLE, [BOARD]),
    (tiles.distances, PUZZLE),
    (tiles.random_boards, PUZZLE, 1),
    (tiles.scrambles, PUZZLE, 1, 1),
    (sokoban.Level.parse, str(LEVEL)),
    (sokoban.Level.from_array, LEVEL.to_array()),
    (LEVEL.play, "R"),
    (LEVEL.verify, "R"),
    (sokoban.read, examples.FILES["levels"]),
    (sokoban.write, "levels", [LEVEL]),
    (sokoban.solve, LEVEL),
    (sokoban.solve_many, [LEVEL]),
    (sokoban.improve, LEVEL, "R"),
    (sokoban.improve_many, [(LEVEL, "R")]),
    (sokoban.explain, LEVEL),
    (othello.Board.parse, POSITION.obf()),
    (othello.Game.parse, "f5"),
    (othello.Game, ["f5"]),
    (POSITION.play, "a2"),
    (othello.write, "games.ggf", [GAME]),
    (othello.read, "missing"),
    (othello.solve, POSITION),
    (othello.solve_many, [POSITION]),
    (othello.perft, POSITION, 1),
    (othello.analyse, POSITION),
    (othello.review, GAME),
    (batch.pack, [POSITION]),
    (batch.unpack, batch.start(1)),
    (batch.play, batch.start(1), [37]),
    (batch.play_out, batch.start(1)),
]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call[0].__qualname__)
def test_each_argument_in_turn(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, *given = call
    signature = inspect.signature(function)
    with contextlib.suppress(FileNotFoundError):
        function(*given)
    accidents = {}
    for name in signature.parameters:
        for wrong in WRONG:
            bound = signature.bind(*given)
            bound.apply_defaults()
            bound.arguments[name] = wrong
            try:
                function(*bound.args, **bound.kwargs)
            except (MossaError, ValueError, TypeError, FileNotFoundError):
                pass
            except Exception as error:
                accidents[name] = (wrong, error)
    assert accidents == {}
    with pytest.raises(TypeError):
        function(*given, misspelt=1)
