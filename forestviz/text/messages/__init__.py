"""The errors and notes of the layers that read tables and learn. Each is a function of plain values."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules


@cache
def declare_all_facts() -> None:
    """A kind of fact is declared when its module is imported, and a project may hold any kind."""
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
