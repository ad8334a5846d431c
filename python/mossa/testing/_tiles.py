"""Random sliding-tile boards."""

from hypothesis import strategies

from mossa.tiles import Board, Puzzle


def boards(
    puzzle: Puzzle, *, solvable: bool | None = True, max_moves: int | None = None
) -> strategies.SearchStrategy[Board]:
    """Boards near the goal and far from it, shrinking towards the goal.

    With `max_moves`, none is further than that. `solvable=False` gives only boards that cannot be
    solved, and `None` gives both kinds.
    """

    def walk(choices: list[int]) -> Board:
        board, undo = puzzle.board(puzzle.goal), ""
        for choice in choices:
            onward = [move for move in board.legal_moves if move != undo] or [undo]
            move = onward[choice % len(onward)]
            board, undo = board.play(move), "DRLU"["ULRD".index(move)]
        return board

    def swap_two(board: Board) -> Board:
        return puzzle.board([{1: 2, 2: 1}.get(tile, tile) for tile in board.tiles])

    reachable = strategies.lists(
        strategies.integers(0, 5), max_size=40 if max_moves is None else max_moves
    ).map(walk)
    if max_moves is None:
        reachable |= strategies.integers(0, 2**32).map(puzzle.random)
    # One tile alone can always get home.
    others = reachable.map(swap_two) if puzzle.cells > 2 else strategies.nothing()
    return reachable | others if solvable is None else reachable if solvable else others
