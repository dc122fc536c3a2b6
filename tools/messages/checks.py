"""What a translation must keep of its English."""

import re
from collections.abc import Iterable, Iterator
from string import Formatter

from polib import POEntry

from forestviz.analysis.lessons.markup import Figure, Formula, Picture, Words, parse, spans_of
from forestviz.text.language import LESSON_CONTEXT

_FORMULA_WORDS = re.compile(r"\\text\{[^{}]*\}")
_MNEMONIC = re.compile(r"(?<!&)&(\w)")
_MARKUP = re.compile(r"</?\w+>|%(?:\(\w+\))?[sr]\b")
_PHRASE = re.compile(r"\b[a-z]{2,} [a-z]{2,}\b")


def key(message: POEntry) -> tuple[str | None, str, str]:
    return message.msgctxt, message.msgid, message.msgid_plural


def originals(message: POEntry) -> list[str]:
    """A message with a count has two."""
    return [message.msgid, message.msgid_plural] if message.msgid_plural else [message.msgid]


def translations(message: POEntry) -> list[str]:
    return list(message.msgstr_plural.values()) or [message.msgstr]


def gaps(catalogue: Iterable[POEntry], wanted: Iterable[POEntry]) -> Iterator[str]:
    """The messages that the catalogue lacks, and those that it holds in vain."""
    held, needed = ({key(each): each for each in messages} for messages in (catalogue, wanted))
    for name, message in needed.items():
        if name not in held or not held[name].translated():
            yield f"No translation: {message.msgid!r}"
    for name, message in held.items():
        if name not in needed:
            yield f"No longer used: {message.msgid!r}"


def differences(message: POEntry) -> Iterator[str]:
    english = [_kept_parts(text, message.msgctxt) for text in originals(message)]
    # A language's only form serves every count, so it needs the places of the plural.
    allowed = english[-1:] if len(translations(message)) == 1 else english
    for text in translations(message):
        if text in originals(message) and _PHRASE.search(text):
            yield f"It is still in English: {text!r}"
        for kind, parts in _kept_parts(text, message.msgctxt).items():
            if all(parts != original[kind] for original in allowed):
                yield f"The {kind} differ: {originals(message)[-1]!r} and {text!r}"


def _kept_parts(text: str, context: str | None) -> dict[str, object]:
    if context != LESSON_CONTEXT:
        marks = sorted(_MARKUP.findall(text))
        return {"places": _places(text), "mnemonics": _MNEMONIC.findall(text.upper()), "marks": marks}
    spans = list(spans_of(parse(text, markdown=True)))
    return {
        "figures": {each for each in spans if isinstance(each, Figure)},
        "formulas": {_FORMULA_WORDS.sub("", each.latex) for each in spans if isinstance(each, Formula)},
        "pictures": {each.file for each in spans if isinstance(each, Picture)},
        "bold terms": sum(each.bold for each in spans if isinstance(each, Words)),
    }


def _places(text: str) -> set[tuple[str | None, ...]] | None:
    try:
        return {tuple(place) for _, *place in Formatter().parse(text) if place[0] is not None}
    except ValueError:  # A brace lacks its partner.
        return None
