"""Whether a student's answer is right. Nothing here depends on the language."""

import math
import re
from contextlib import suppress
from itertools import product
from unicodedata import normalize

from forestviz.analysis.lessons.figures import Value

_PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "÷": "/", "。": ".", "_": "?"})
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_ROUNDING = 1e-9


def readings(typed: str) -> list[float]:
    """The numbers that a text can mean. 1,250 has two, since a comma may mark decimals or thousands."""
    text = "".join(normalize("NFKC", typed).translate(_PLAIN_SIGNS).split())
    unit = 0.01 if text.endswith("%") else 1.0
    above, slash, below = text.removesuffix("%").partition("/")
    pairs = product(_numbers(above), _numbers(below) if slash else [1.0])
    numbers = (unit * top / bottom for top, bottom in pairs if bottom)
    return [number for number in numbers if math.isfinite(number)]


def _numbers(text: str) -> list[float]:
    numbers = [float(text.replace(",", ""))] if _THOUSANDS.fullmatch(text) else []
    with suppress(ValueError):
        numbers.append(float(text.replace(",", ".")))
    return numbers


def written_value(text: str) -> Value:
    """An answer or a choice as the lesson's file has it."""
    return Value(text, next(iter(readings(text)), None))


def is_right(typed: str, answer: Value, within: float) -> bool:
    """A figure counts both as it is shown and before rounding, and a percentage may lack its sign."""
    if answer.number is None:
        return _folded(typed) == _folded(answer.text)
    given = readings(typed)
    if answer.text.endswith("%") and "%" not in _folded(typed):
        given += readings(f"{typed}%")
    wanted = [answer.number, *readings(answer.text)[:1]]
    return any(
        abs(one - other) <= within + _ROUNDING * max(abs(other), within)
        for one, other in product(given, wanted)
    )


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split())
