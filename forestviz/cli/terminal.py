"""What a command says besides its result. All of it goes to standard error."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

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
            text = text[: shutil.get_terminal_size().columns - 1]  # A line that wraps cannot be replaced.
            print(f"\r{' ' * len(shown)}\r{text}", end="", file=sys.stderr, flush=True)
            shown = text

    try:
        yield show
    finally:
        show("")
