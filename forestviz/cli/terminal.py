"""What a command says besides its result. All of it goes to standard error."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from unicodedata import east_asian_width

from forestviz.text.facts import Fact


def fail(message: str) -> int:
    """Returns the exit code."""
    tell([f"forestviz: {message}"])
    return 1


def tell(notices: Iterable[Fact | str]) -> None:
    for text in filter(None, map(str, notices)):
        print(" ".join(text.splitlines()), file=sys.stderr)


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that replaces the line. Only a terminal shows it, and it is wiped at the end."""
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            while text and _width(text) >= shutil.get_terminal_size().columns:
                text = text[:-1]  # A line that wraps cannot be replaced.
            print(f"\r{' ' * _width(shown)}\r{text}", end="", file=sys.stderr, flush=True)
            shown = text

    try:
        yield show
    finally:
        show("")


def _width(text: str) -> int:
    """A Chinese letter takes two cells."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
