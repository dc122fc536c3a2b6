"""What a translation must keep of its English."""

import re
from collections.abc import Iterable, Iterator
from string import Formatter

from polib import POEntry

from forestviz.text.language import LESSON_CONTEXT

_BRACES = re.compile(r"\{[^{}]*\}")
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$", re.DOTALL)
_FORMULA_WORDS = re.compile(r"\\text\{[^{}]*\}")
_MNEMONIC = re.compile(r"(?<!&)&(\w)")
_MARKUP = re.compile(r"</?\w+>|\*\*|\]\([^()]+\)|%(?:\(\w+\))?[sr]\b")


def key(message: POEntry) -> tuple[str | None, str, str]:
    return message.msgctxt, message.msgid, message.msgid_plural


def originals(message: POEntry) -> list[str]:
    """A message with a count has two."""
    return [message.msgid, message.msgid_plural] if message.msgid_plural else [message.msgid]


def translations(message: POEntry) -> list[str]:
    return list(message.msgstr_plural.values()) or [message.msgstr]


def problems(catalogue: Iterable[POEntry], wanted: Iterable[POEntry]) -> Iterator[str]:
    """All that keeps the catalogue from being a whole and faithful translation of the wanted messages."""
    held, needed = ({key(each): each for each in messages} for messages in (catalogue, wanted))
    for name, message in needed.items():
        if name not in held or not held[name].translated():
            yield f"No translation: {message.msgid!r}"
    for name, message in held.items():
        if name not in needed:
            yield f"No longer used: {message.msgid!r}"
        elif message.translated():
            yield from differences(message)


def differences(message: POEntry) -> Iterator[str]:
    english = [_kept_parts(text, message.msgctxt) for text in originals(message)]
    # A language's only form serves every count, so it needs the places of the plural.
    allowed = english[-1:] if len(translations(message)) == 1 else english
    for text in translations(message):
        for kind, parts in _kept_parts(text, message.msgctxt).items():
            if all(parts != original[kind] for original in allowed):
                yield f"The {kind} differ: {originals(message)[-1]!r} and {text!r}"


def _kept_parts(text: str, context: str | None) -> dict[str, object]:
    marks = sorted(_MARKUP.findall(text))
    if context != LESSON_CONTEXT:
        return {"places": _places(text), "mnemonics": _MNEMONIC.findall(text.upper()), "marks": marks}
    return {
        "figures": set(_BRACES.findall(_FORMULA.sub("", text))),
        "formulas": {_FORMULA_WORDS.sub("", formula) for formula in _FORMULA.findall(text)},
        "marks": marks,
    }


def _places(text: str) -> set[tuple[str | None, ...]] | None:
    try:
        return {tuple(place) for _, *place in Formatter().parse(text) if place[0] is not None}
    except ValueError:  # A brace lacks its partner.
        return None
