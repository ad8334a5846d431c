"""Sokoban, slowly and obviously: one step at a time, on sets of squares."""

import heapq

STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}


def find(text, symbols):
    rows = enumerate(text.split("\n"))
    return frozenset((r, c) for r, row in rows for c, symbol in enumerate(row) if symbol in symbols)


def start(text):
    """The player and the boxes."""
    (player,) = find(text, "@+")
    return player, find(text, "$*")


def step(walls, state, letter):
    """The state after a step, or None if it is illegal."""
    (row, column), boxes = state
    rows, columns = STEPS[letter.lower()]
    ahead, beyond = (row + rows, column + columns), (row + 2 * rows, column + 2 * columns)
    if ahead in walls or (ahead in boxes and (beyond in walls or beyond in boxes)):
        return None
    return ahead, (boxes - {ahead} | {beyond} if ahead in boxes else boxes)


def solves(text, moves):
    """Whether moves are legal, are upper case just where they push, and end with all boxes home."""
    walls, state = find(text, "#"), start(text)
    for letter in moves:
        after = step(walls, state, letter)
        if after is None or letter.isupper() != (after[1] != state[1]):
            return False
        state = after
    return state[1] == find(text, ".*+")


def best(text, first, state=None):
    """The moves and pushes of the best solution, or None. `first` is "moves" or "pushes"."""
    walls, goals = find(text, "#"), find(text, ".*+")
    queue, seen, age = [((0, 0), 0, 0, 0, state or start(text))], set(), 0
    while queue:
        _, _, moves, pushes, state = heapq.heappop(queue)
        if state[1] <= goals:
            return moves, pushes
        if state in seen:
            continue
        seen.add(state)
        for letter in STEPS:
            if after := step(walls, state, letter):
                cost = (moves + 1, pushes + (after[1] != state[1]))
                age += 1
                heapq.heappush(queue, (cost if first == "moves" else cost[::-1], age, *cost, after))
    return None
