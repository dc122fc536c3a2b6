"""Chinese has no spaces between its words or sentences, but has one beside a number or a Latin word."""

import re
from collections.abc import Iterable, Iterator, Mapping
from string import Formatter

HAN = "\u3400-\u9fff"
CLOSING_MARKS = "，。、；：？！）”"  # No line may start with one.
_LETTER = re.compile(f"[{HAN}]")
_NEEDS_SPACE = re.compile(f"[{HAN}][A-Za-z0-9+−×≤≥<>=-]|[A-Za-z0-9%²)][{HAN}]")
_FULL_STOPS = ("。", "？", "！")
_FORMATTER = Formatter()


def has_chinese(text: str) -> bool:
    return _LETTER.search(text) is not None


def filled(message: str, values: Mapping[str, object]) -> str:
    """As `format`. A translator cannot know whether a place will hold Chinese, so spaces are added here."""
    plain = message.format_map(values)
    if not (values and has_chinese(plain)):
        return plain
    text = ""
    for piece in _pieces(message, values):
        text += f" {piece}" if _NEEDS_SPACE.fullmatch(text[-1:] + piece[:1]) else piece
    return text


def run_together(sentences: Iterable[str]) -> str:
    """Empty ones are left out."""
    text = ""
    for sentence in filter(None, sentences):
        text += f" {sentence}" if text and not text.endswith(_FULL_STOPS) else sentence
    return text


def _pieces(message: str, values: Mapping[str, object]) -> Iterator[str]:
    for words, name, form, conversion in _FORMATTER.parse(message):
        yield words
        if name is not None:
            value, _ = _FORMATTER.get_field(name, (), values)
            yield format(_FORMATTER.convert_field(value, conversion), form or "")
