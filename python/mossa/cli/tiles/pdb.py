"""`mossa tiles pdb`."""

import re
from typing import Any

import click

from mossa import Limit, tiles
from mossa._call import Call
from mossa._core import describe_bytes
from mossa.cli.common import (
    json_option,
    say,
    say_json,
    work_options,
)
from mossa.cli.tiles.inputs import Size, puzzle_options
from mossa.tiles._named import named
from mossa.tiles._pdb import recipe, tables_of


@click.command()
@click.argument("pattern", nargs=-1, required=True, metavar="TILES... | NAME")
@puzzle_options
@click.option(
    "--additive/--no-additive", default=True, help="Count only the pattern's moves, or all."
)
@click.option("--zero-aware", is_flag=True, help="Know the region of the blank.")
@click.option("--estimate", is_flag=True, help="Only say how large the table would be.")
@click.option("--histogram", is_flag=True, help="Print how many entries hold each value.")
@click.option("--output", "-o", metavar="FILE", help="Also save the table here.")
@work_options
@json_option
def pdb(
    pattern: tuple[str, ...],
    size: Size | None,
    goal: str,
    additive: bool,
    zero_aware: bool,
    estimate: bool,
    histogram: bool,
    output: str | None,
    as_json: bool,
    limit: Limit,
    **options: Any,
) -> None:
    """Build pattern databases into the cache: for some tiles, or those of a named heuristic.

    \b
    Examples:
      mossa tiles pdb 7-8
      mossa tiles pdb 1 2 3 4 5 --size 4x4 --histogram --output five.mossa
    """
    puzzle, text = tiles.Puzzle(*size or (4, 4), goal), " ".join(pattern)
    if re.fullmatch(r"[0-9,\s]+", text):
        wanted = [recipe(puzzle, map(int, text.replace(",", " ").split()), additive, zero_aware)]
    elif not additive:
        raise click.UsageError("--no-additive is for a list of tiles; a name has its own kind")
    else:
        wanted = tables_of(named(puzzle, text, zero_aware or None, memory=limit.memory))
    if not wanted:
        raise click.UsageError(f"{text} has no pattern database")
    if output and estimate:
        raise click.UsageError("--estimate builds nothing, so --output has nothing to save")
    if output and len(wanted) > 1:
        raise click.UsageError(f"--output takes one table, and {text} has {len(wanted)}")
    with Call(limit, **options) as call:
        for table in wanted:
            if not estimate:
                table._table(call)
            if output:
                table.save(output)
            record, text = _estimated(table) if estimate else _described(table, histogram)
            if as_json:
                say_json({"tiles": table.tiles, "kind": table.kind} | record)
            else:
                say(f"tiles {' '.join(map(str, table.tiles))}: {text}")


def _estimated(table: tiles.PatternDB) -> tuple[dict[str, object], str]:
    needed = round(table._spec.size()[0])
    return {"bytes": needed}, describe_bytes(needed)


def _described(table: tiles.PatternDB, histogram: bool) -> tuple[dict[str, object], str]:
    counts = table.histogram()
    text = f"{table.entries:,} entries from 0 to {len(counts) - 1}, {describe_bytes(table.bytes)}"
    if histogram:
        text += "".join(f"\n{value}\t{entries}" for value, entries in enumerate(counts))
    return {"entries": table.entries, "bytes": table.bytes, "histogram": counts}, text
