"""Packages that only some features need."""

from importlib.util import find_spec


def require(package: str, extra: str) -> None:
    if find_spec(package) is None:
        raise ModuleNotFoundError(
            f"this needs {package}, which is in mossa's {extra!r} extra: pip install {package}",
            name=package,
        )
