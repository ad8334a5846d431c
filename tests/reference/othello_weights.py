"""The evaluation, square by square from the layout in docs/files.md."""

import numpy as np

HEAD = np.dtype(
    [
        ("bias", "<i2", 32),
        ("direct", "<i2", 32),
        ("hidden", "<i2", (16, 16, 2)),
        ("hidden_bias", "<i4", 16),
        ("output", "<i4", 16),
        ("output_bias", "<i4", 8),
    ]
)


def shapes(side):
    def block(width, height):
        return [(x, y) for y in range(height) for x in range(width)]

    def row(y):
        return [(x, y) for x in range(side)]

    def diagonal(first):
        return [(x, x - first) for x in range(first, side)]

    return [
        [*row(0), (1, 1), (side - 2, 1)],
        block(3, 3),
        block(2, side // 2 + 1),
        row(1),
        row(2),
        row(3) if side == 8 else diagonal(2) + diagonal(3),
        diagonal(0),
        diagonal(1),
    ]


class Network:
    def __init__(self, path, side):
        payload = path.read_bytes()[4096:]
        lengths = [3 ** len(shape) for shape in shapes(side)] + [17 * 256]
        rows = np.frombuffer(payload, np.uint8, 32 * sum(lengths)).reshape(-1, 16, 2)
        rows = rows.transpose(0, 2, 1).reshape(-1, 32)
        self.side, self.tables = side, np.split(rows, np.cumsum(lengths)[:-1])
        self.heads = np.frombuffer(payload, HEAD, side * side + 1, rows.size)

    def view(self, grid, turns):
        def turned(x, y):
            for _ in range(turns):
                x, y = self.side - 1 - y, x
            return x, y

        def digit(square):
            x, y = turned(*square)
            return 0 if grid.rows[y][x] == "-" else 1 if grid.rows[y][x] == grid.turn else 2

        def access(grid):
            names = [f"{chr(97 + x)}{y + 1}" for x, y in (turned(*square) for square in quadrant)]
            legal = [name in grid.moves() for name in names]
            return 2 * min(sum(legal), 7) + legal[0]

        quadrant = [(x, y) for y in range(self.side // 2) for x in range(self.side // 2)]
        other = grid._replace(turn="O" if grid.turn == "X" else "X")
        empties = sum(digit(square) == 0 for square in quadrant)
        numbers = [
            sum(digit(square) * 3**place for place, square in enumerate(shape))
            for shape in shapes(self.side)
        ]
        numbers.append(256 * empties + 16 * access(grid) + access(other))
        return sum(table[at].astype(int) for table, at in zip(self.tables, numbers, strict=True))

    def __call__(self, grid):
        if not grid.moves():
            return grid.score()
        if "pass" in grid.moves():
            return -self(grid.play("pass"))
        head = self.heads["".join(grid.rows).count("-")]
        total = sum(np.maximum(self.view(grid, turns) + head["bias"], 0) for turns in range(4))
        units = head["hidden_bias"] + np.einsum("pi,pui->u", total.reshape(16, 2), head["hidden"])
        output = np.maximum(units // 1024, 0) @ head["output"] + total @ head["direct"]
        most = 64 * self.side**2 - 1
        return np.clip(int((output + head["output_bias"].sum()) / 128), -most, most) / 64
