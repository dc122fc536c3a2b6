"""`--language`, which every command takes. It is read before the rest, so that help and errors follow it."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from forestviz.text.catalogue import LANGUAGES, current_language, set_language
from forestviz.text.language import tr, translatable
from forestviz.text.preferred_language import preferred_language
from forestviz.text.printing import accept_any_text

_OPTION = "--language"
_OF_ARGPARSE = (
    translatable("usage: "),
    translatable("positional arguments"),
    translatable("options"),
    translatable("show this help message and exit"),
    translatable("%(prog)s: error: %(message)s\n"),
    translatable("argument %(argument_name)s: %(message)s"),
    translatable("the following arguments are required: %s"),
    translatable("unrecognized arguments: %s"),
    translatable("expected one argument"),
    translatable("expected at least one argument"),
    translatable("ignored explicit argument %r"),
    translatable("ambiguous option: %(option)s could match %(matches)s"),
    translatable("invalid %(type)s value: %(value)r"),
    translatable("invalid choice: %(value)r (choose from %(choices)s)"),
)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        _OPTION,
        choices=list(LANGUAGES),
        help=tr("the language to use (default: the one chosen in the View menu, or the system's)"),
    )


def split_language(arguments: list[str]) -> tuple[str, list[str]]:
    """The language, and the other arguments. A wrong one stays among them, for their parser to refuse."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument(_OPTION, nargs="?")
    options, others = parser.parse_known_args(arguments)
    return (options.language, others) if options.language in LANGUAGES else (preferred_language(), arguments)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """argparse has no setting for its own words, so its gettext is replaced meanwhile."""
    before, gettext = current_language(), vars(argparse)["_"]
    set_language(language)
    vars(argparse)["_"] = lambda text: tr(text) if text in _OF_ARGPARSE else text
    accept_any_text(sys.stdout)
    accept_any_text(sys.stderr)
    try:
        yield
    finally:
        vars(argparse)["_"] = gettext
        set_language(before)
