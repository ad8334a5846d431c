"""The public benchmarks, with their known answers."""

import numpy as np
import pytest

from mossa import tiles


def test_every_published_table(table_of):
    counts = table_of("pdb_histograms.tsv")
    for row in table_of("pdb_tables.tsv"):
        table = tiles.PatternDB.build(
            tiles.Puzzle(int(row["width"]), int(row["height"])),
            map(int, row["pattern_tiles"].split()),
            additive=row["moves_counted"] == "pattern",
            zero_aware=row["blank"] == "region",
            blank_anywhere=row["table"].endswith("anywhere"),
            cache=False,
        )
        expected = [int(count["entries"]) for count in counts if count["table"] == row["table"]]
        assert (table.entries, table.histogram()) == (int(row["entries"]), expected), row["table"]


@pytest.mark.parametrize("size", [(3, 2), (4, 2), (3, 3), (5, 2)])
def test_boards_at_each_depth(table_of, size):
    rows = [
        row
        for row in table_of("depth_histograms.tsv")
        if (int(row["width"]), int(row["height"])) == size
    ]
    _, distances = tiles.distances(tiles.Puzzle(*size))
    assert np.bincount(distances).tolist() == [int(row["positions"]) for row in rows]


def check_lengths(boards, rows, heuristic=None):
    results = tiles.solve_many(boards, heuristic)
    assert [result.moves for result in results] == [int(row["optimal_length"]) for row in rows]
    assert all(result.optimal and result.board.play(result.solution).solved for result in results)


@pytest.mark.parametrize("name", ["korf100.tsv", "deepcubea_15.tsv", "fifteen_80_moves.tsv"])
def test_known_lengths(data, table_of, name):
    check_lengths(tiles.read(data / "tiles" / name), table_of(name))


def test_known_lengths_with_the_blank_last(table_of):
    rows = table_of("deepcubea_15.tsv")
    check_lengths(
        [tiles.Board.parse(row["tiles_blank_last_goal"], goal="blank-last") for row in rows],
        rows,
        "7-8",
    )


def test_known_lengths_of_the_24_puzzle(table_of):
    rows = sorted(table_of("deepcubea_24.tsv"), key=lambda row: int(row["published_generated"]))[
        :40
    ]
    rows += [table_of("korf_felner50.tsv")[39]]
    check_lengths([tiles.Board.parse(row["tiles"]) for row in rows], rows)


def test_korfs_node_counts(table_of):
    rows = [
        row for row in table_of("korf100.tsv") if int(row["published_generated_manhattan"]) < 2e7
    ]
    results = tiles.solve_many(
        [tiles.Board.parse(row["tiles"]) for row in rows], "manhattan", threads=1
    )
    assert [r.stats.generated for r in results] == [
        int(row["published_generated_manhattan"]) for row in rows
    ]
