"""Pictures of positions, games and what a search found."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from mossa._core.othello import Board
from mossa._picture import (
    CELL,
    FAINT,
    INK,
    ORANGE,
    Clock,
    Picture,
    Point,
    card,
    gallery,
    label,
    placed,
)
from mossa.othello._diagram import COLUMNS
from mossa.othello._game import Game
from mossa.othello._terminal import standing

if TYPE_CHECKING:
    from mossa.othello._result import MoveScore, Result
    from mossa.othello._review import MoveReview, Review

_FELT, _RULE, _BRIGHT = "#2f8566", "#1c5c45", "#ffd84d"
_DISCS = {"black": "#15171c", "white": "#fafafa"}
_NUMBERS = {"black": "#fff", "white": INK}
_EDGE = 20
_WORST_MOVES = 3
# A smaller loss between estimates is mostly noise.
_LEAST_LOSS = 2
_HINT = '<circle cx="20" cy="20" r="4.5" fill="#bfe6d5"/>'


def board_picture(
    board: Board,
    scores: Mapping[str, float | str | None] | None = None,
    last: str | None = None,
    title: str = "",
) -> Picture:
    known = {move.lower(): score for move, score in (scores or {}).items() if score is not None}
    numbers = {move: score for move, score in known.items() if not isinstance(score, str)}
    texts = known | {move: _short(score) for move, score in numbers.items()}
    most = max(numbers.values(), default=None)
    best = {move for move, score in numbers.items() if score == most}
    body = _position(board, texts, best)
    if last and last.lower() != "pass":
        body += placed(_cell(board, last), f'<circle cx="20" cy="20" r="5" fill="{ORANGE}"/>')
    return _card(board, body, title, [standing(board)])


def result_picture(result: "Result") -> Picture:
    board, side = result.board, result.board.turn.title()
    scored: Mapping[str, MoveScore | Result] = {each.move: each for each in result.moves}
    scored = scored or ({result.move: result} if result.move else {})
    texts = {move: _score(each) for move, each in scored.items()}
    top = scored[result.move].score if result.move else None
    best = {move for move, each in scored.items() if top is not None and each.score == top}
    if result.score is None:
        verdict = f"between {_short(result.lower_bound)} and {_short(result.upper_bound)}"
    elif (verdict := _score(result)) not in ("win", "loss"):
        verdict += ", exact" if result.exact else f", estimated at depth {result.depth}"
    first = _card(board, _position(board, texts, best), f"{side}: {verdict}", [standing(board)])
    if len(result.line) < 2:
        return first
    title = "Perfect play" if result.exact else "Expected play"
    return gallery([first, game_picture(Game(result.line, board), title)])


def review_picture(review: "Review") -> Picture:
    mistakes = [move for move in review if move.loss >= _LEAST_LOSS]
    worst = sorted(mistakes, key=lambda move: -move.loss)[:_WORST_MOVES]
    worst.sort(key=lambda move: move.ply)
    note = "Discs lost: Black {:.0f}, White {:.0f}".format(*review.lost)
    ringed = frozenset(move.move for move in worst)
    return gallery([game_picture(review.game, animate=False, ringed=ringed, note=note), *worst])


def move_picture(move: "MoveReview") -> Picture:
    texts = {move.move: _short(move.score), move.best_move: _short(move.best_score)}
    verdict = f"loses {round(move.loss, 1):g} against {move.best_move}" if move.loss else "is best"
    title = f"{move.player.title()}'s {move.move} {verdict}"
    body = _position(move.board, texts, {move.best_move})
    return _card(move.board, body, title, ["Exact scores" if move.exact else "Estimated scores"])


def _score(scored: "MoveScore | Result") -> str:
    if scored.score is None:
        return "?"
    # A search for the winner alone scores 1 or -1, which no even board can end with exactly.
    if scored.score in (1, -1) and (scored.lower_bound > 0 or scored.upper_bound < 0):
        return "win" if scored.score > 0 else "loss"
    return _short(scored.score)


def _short(score: float) -> str:
    """At most four characters, to fit a square."""
    rounded = round(score, 1 if abs(score) < 10 else 0)
    return f"{rounded:+g}".replace("-", "−") if rounded else "0"


def game_picture(
    game: Game,
    title: str | None = None,
    animate: bool = True,
    ringed: frozenset[str] = frozenset(),
    note: str = "",
) -> Picture:
    """Where nothing animates it, it shows the end, with the moves numbered."""
    boards, moves = game.boards, game.moves
    played = [(board, move) for board, move in zip(boards, moves, strict=False) if move != "pass"]
    clock = Clock(len(played) if animate else 0, pace=0.7)
    changes: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
    for step, (board, move) in enumerate(played if animate else ()):
        changes[move].append((step, board.turn))
        for square in board.flips(move):
            changes[square].append((step + 0.45, board.turn))
    numbers = {move: number for number, (_, move) in enumerate(played, 1)}
    parts = []
    for square, colour in _discs(game.board).items():
        first = game.start[square] or (changes[square][0][1] if animate else colour)

        def tint(shades: Mapping[str, str], first: str = first, square: str = square) -> str:
            shaded = [(step, shades[turn]) for step, turn in changes[square]]
            return clock.switch("fill", shades[first], shaded)

        body = _disc(colour, tint(_DISCS))
        if square in ringed:
            body += '<circle cx="20" cy="20" r="17" fill="none" stroke="#ffb000" stroke-width="5"/>'
        if square in numbers:
            number = label(numbers[square], 20, 20, 15, "inherit")
            body += f'<g fill="{_NUMBERS[colour]}">{number}{tint(_NUMBERS)}</g>'
            body += clock.switch("opacity", "0", [(step, "1") for step, _ in changes[square][:1]])
        parts.append(placed(_cell(game.board, square), body))
    if title is None:
        names = (("Black", game.black), ("White", game.white))
        title = " v ".join(f"{name[:60]} ({side})" for side, name in names if name)
    end = "At the end: Black {}, White {}".format(*game.board.discs)
    return _card(game.board, "".join(parts), title, [end, note], clock)


def _cell(board: Board, square: str) -> Point:
    try:
        board[square]
    except KeyError:
        raise ValueError(f"{square!r} is not a square of this board") from None
    square = square.strip().lower()
    return int(square[1:]) - 1, COLUMNS.index(square[0])


def _discs(board: Board) -> dict[str, str]:
    width, height = board.size
    names = (f"{column}{row}" for row in range(1, height + 1) for column in COLUMNS[:width])
    return {square: colour for square in names if (colour := board[square])}


def _disc(colour: str, animation: str = "") -> str:
    return (
        f'<circle cx="20" cy="20" r="16.5" fill="{_DISCS[colour]}" stroke="#0c2a1f">'
        f"{animation}</circle>"
    )


def _position(board: Board, texts: Mapping[str, object], best: set[str]) -> str:
    drawn = {square: _disc(colour) for square, colour in _discs(board).items()}
    drawn |= dict.fromkeys(board.legal_moves, _HINT)
    for move, value in texts.items():
        text = str(value)[:5]
        ground, ink = (_BRIGHT, INK) if move in best else (_RULE, "#fff")
        drawn[move] = f'<rect x="2.5" y="2.5" width="35" height="35" rx="5" fill="{ground}"/>'
        drawn[move] += label(text, 20, 20, min(16, 54 // max(len(text), 1)), ink)
    drawn.pop("pass", None)
    return "".join(placed(_cell(board, square), body) for square, body in drawn.items())


def _card(
    board: Board, body: str, title: str, notes: list[str], clock: Clock | None = None
) -> Picture:
    columns, rows = board.size
    width, height = columns * CELL, rows * CELL
    rules = [f"M{x} 0v{height}" for x in range(0, width + 1, CELL)]
    rules += [f"M0 {y}h{width}" for y in range(0, height + 1, CELL)]
    names = [label(COLUMNS[x], x * CELL + 20, -11, 13, FAINT) for x in range(columns)]
    names += [label(y + 1, -11, y * CELL + 20, 13, FAINT) for y in range(rows)]
    whole = (
        f'<g transform="translate({_EDGE} {_EDGE})">'
        f'<rect width="{width}" height="{height}" fill="{_FELT}"/>'
        f'<path d="{"".join(rules)}" stroke="{_RULE}" stroke-width="1.5"/>'
        f"{''.join(names)}{body}</g>"
    )
    size = (width + _EDGE + 4, height + _EDGE + 1)
    return card(whole, size, 0.85, title, notes, clock)
