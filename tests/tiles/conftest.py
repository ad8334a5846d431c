import csv

import pytest

from mossa import tiles


@pytest.fixture(scope="session")
def table_of(data):
    def rows(name):
        with open(data / "tiles" / name, newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    return rows


@pytest.fixture(scope="session")
def fifteen():
    return tiles.Puzzle(4, 4)
