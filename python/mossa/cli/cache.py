"""`mossa cache`."""

import click

from mossa import cache
from mossa._core import describe_bytes
from mossa.cli.common import json_option, say, say_json


@click.command("cache")
@click.argument("action", type=click.Choice(["list", "path", "clear"]), default="list")
@json_option
def group(action: str, as_json: bool) -> None:
    """List, locate or delete the cached tables. $MOSSA_CACHE moves the folder.

    \b
    Example:
      mossa cache clear
    """
    if action == "path":
        say_json({"path": str(cache.folder())}) if as_json else say(str(cache.folder()))
    elif action == "clear":
        freed = cache.clear()
        say_json({"freed": freed}) if as_json else say(f"freed {describe_bytes(freed)}")
    else:
        sizes = {path: path.stat().st_size for path in cache.files()}
        for path, size in sizes.items():
            line = f"{describe_bytes(size):>10}  {path.name}"
            say_json({"path": str(path), "bytes": size}) if as_json else say(line)
        if not as_json:
            say(f"{describe_bytes(sum(sizes.values())):>10}  in {cache.folder()}")
