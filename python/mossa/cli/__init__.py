"""The `mossa` command: one module for each group of commands, thin over the Python API."""

import io
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from mossa import LimitError, MossaError, __version__
from mossa._text import printable
from mossa.cli.common import BAD_INPUT, INTERRUPTED, UNSOLVED, note

_GROUPS = ("tiles", "sokoban", "othello", "examples", "cache")


class _Main(click.Group):
    """Imports only the group that is asked for, and turns errors into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_GROUPS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"mossa.cli.{cmd_name}").group if cmd_name in _GROUPS else None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A pipe on Windows has a narrow encoding, and a title must not end the run.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(f"warning: {message}")
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly.
        except (MossaError, ValueError, OSError) as error:
            click.echo(printable(f"error: {error}"), err=True)
            ctx.exit(UNSOLVED if isinstance(error, LimitError) else BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mossa")
def main() -> None:
    """Fast, exact search in puzzles and games.

    \b
    Examples:
      mossa tiles solve --random 1
      mossa sokoban solve '5#|#@$.#|5#'
      mossa othello analyse f5d6

    Exit status: 0 all solved, 1 some unsolvable or out of limit, 2 bad input.
    """
