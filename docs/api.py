"""Writes api.md from the docstrings. With --check, only says whether it is up to date."""

import ast
import dataclasses
import enum
import inspect
import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

MODULES = [
    "mossa",
    *(f"mossa.{name}" for name in ("tiles", "sokoban", "othello", "othello.batch")),
    *(f"mossa.{name}" for name in ("plot", "examples", "testing", "cache")),
]
PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """# API reference

`python docs/api.py` makes this page from the docstrings, which `help()` shows too, with types.
[common.md](common.md) explains `limit`, `threads`, `progress` and `executor`.
"""


def signature(function: Any) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return ""
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    is_private = any(each.name.startswith("_") for each in bare)
    return "" if is_private else str(inspect.Signature(bare))


def field_docs(cls: type) -> dict[str, str]:
    """The strings that follow assignments in a class body, which Python does not keep."""
    body = ast.parse(inspect.getsource(cls)).body[0].body
    return {
        ast.unparse(line).partition(":")[0].partition(" =")[0]: after.value.value
        for line, after in pairwise(body)
        if isinstance(line, ast.AnnAssign | ast.Assign) and isinstance(after, ast.Expr)
    }


def field_names(cls: type) -> list[str]:
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return list(getattr(cls, "__members__", inspect.get_annotations(cls)))


def members(cls: type, public: list[object]) -> Iterator[tuple[str, str | None]]:
    """How each member is written, and its docstring. A public base class lists its own."""
    bases = [base for base in cls.__mro__[::-1] if base.__module__.startswith("mossa")]
    inherited = {
        name for base in bases[:-1] if base in public for name in dir(base) + field_names(base)
    }
    fields = field_names(cls)
    docs = {name: text for base in bases if fields for name, text in field_docs(base).items()}
    # An extension class lists its members in no fixed order.
    others = sorted({name for base in bases for name in vars(base)} - set(fields))
    for name in fields + others:
        if name.startswith("_") or name in inherited:
            continue
        member = None if name in fields else inspect.getattr_static(cls, name)
        if member is None or not hasattr(member, "__get__"):
            yield name, docs.get(name)
        elif callable(bound := getattr(cls, name)):
            owner = f"{cls.__name__}." if isinstance(member, staticmethod | classmethod) else ""
            yield f"{owner}{name}{signature(bound)}", bound.__doc__
        else:
            yield name, member.__doc__


def member_list(cls: type, public: list[object]) -> str:
    found = list(members(cls, public))
    plain = ", ".join(f"`{name}`" for name, text in found if not text)
    lines = [f"`{name}`: {' '.join(text.split())}" for name, text in found if text]
    return "".join(f"- {line}\n" for line in [plain, *lines] if line)


def is_made_by_users(cls: type) -> bool:
    if issubclass(cls, enum.Enum | BaseException) or inspect.isabstract(cls):
        return False
    if dataclasses.is_dataclass(cls):
        # A generated constructor is for mossa's own results.
        return not cls.__dataclass_params__.init or "__init__" not in vars(cls)
    return not issubclass(cls, tuple) and bool({"__new__", "__init__"} & set(vars(cls)))


def section(module: ModuleType) -> Iterator[str]:
    yield f"## {module.__name__}\n\n{inspect.getdoc(module)}\n"
    public = {name: getattr(module, name) for name in module.__all__}
    for name, thing in public.items():
        if not callable(thing):
            yield f"### `{name} = {thing!r}`\n"
            continue
        is_class = inspect.isclass(thing)
        call = signature(thing) if not is_class or is_made_by_users(thing) else ""
        yield f"### {name}\n"
        if call:
            yield f"`{name}{call}`\n"
        yield f"{inspect.cleandoc(thing.__doc__ or '')}\n"
        if is_class and (listed := member_list(thing, list(public.values()))):
            yield listed


def page() -> str:
    links = " · ".join(f"[{name}](#{name.replace('.', '')})" for name in MODULES)
    sections = (part for name in MODULES for part in section(import_module(name)))
    return "\n".join([INTRODUCTION, f"{links}\n", *sections])


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(page(), "utf-8", newline="\n")
    elif PAGE.read_text("utf-8") != page():
        sys.exit("docs/api.md is out of date: run python docs/api.py")
