"""`mossa othello`."""

from importlib import import_module

import click

_MODULES = {
    "solve": "solve",
    "analyse": "analyse",
    "review": "analyse",
    "show": "show",
    "play": "play",
    "match": "match",
    "train": "train",
    "nboard": "serve",
    "gtp": "serve",
    "perft": "solve",
    "convert": "convert",
}


class _Group(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "analyse" if cmd_name == "analyze" else cmd_name
        module = _MODULES.get(name)
        return getattr(import_module(f"{__name__}.{module}"), name) if module else None


@click.group("othello", cls=_Group)
def group() -> None:
    """Solve, analyse and play Othello."""
