"""Levels that are one value in several spellings, such as "yes", "Yes" and "YES."."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from forestviz.table.schema import spell
from forestviz.table.times import month_number, time_number

FORMULA = r"^(?:[=@\t\r]|[-+][\d.,]*[^\d.,])"  # A CSV export puts an apostrophe before such text.
_FORMULA = re.compile(FORMULA)
_INITIALS = set("yntfm")  # Of yes, no, true, false, female and male.
_GENOTYPE = re.compile(r"(([a-z])\2)+")
# A comma before three digits may mark thousands.
_NUMBER = re.compile(r"(?:\+|(-))?0*(\d+)(?:(?:\.|,(?!\d{3}$))(\d*?)0*)?")
_TRUTHS = dict.fromkeys(("1", "true", "t", "yes", "y"), 1) | dict.fromkeys(("0", "false", "f", "no", "n"), 0)


def variant_spellings(series: pd.Series) -> dict[str, str]:
    """From each rarer spelling in a plain category column to the commonest spelling of the same value."""
    counts = series.value_counts(sort=False).to_dict()
    levels = [str(level) for level in counts]
    groups, key = defaultdict(list), _text_key(levels)
    for level in levels:
        groups[key(level)].append(level)
    variants: dict[str, str] = {}
    for group in groups.values():
        usual = min(group, key=lambda level: (-counts[level], len(level), level))
        variants |= {level: usual for level in group if level != usual}
    return variants


class Spellings:
    """Finds the known level that a new spelling stands for. It never chooses between two levels."""

    def __init__(self, levels: Collection[str], merged: Mapping[Any, str | None] | None = None) -> None:
        """`merged` leads from some of the levels to the one that they count as."""
        self._levels, self._text_key = set(levels), _text_key(levels)
        by_key, merged = defaultdict(list), merged or {}
        for level in levels:
            by_key[self._key(level)].append(level)
        self._by_key = {
            key: group[0]
            for key, group in by_key.items()
            if len(group) == 1 or len({merged.get(level, level) for level in group}) == 1
        }
        truths = truth_values(levels)
        is_one_each = len(set(truths.values())) == len({merged.get(level, level) for level in truths})
        self._by_truth = {truth: level for level, truth in truths.items() if is_one_each}

    def matching(self, levels: Iterable[str]) -> dict[str, str]:
        """From each of the levels that is another spelling of a known one to that one."""
        new = [level for level in levels if level not in self._levels]
        truths = truth_values(new) if self._by_truth else {}
        matches = {level: self._by_truth[truth] for level, truth in truths.items() if truth in self._by_truth}
        return matches | {level: known for level in new if (known := self._by_key.get(self._key(level)))}

    def _key(self, level: str) -> str:
        return _value_key(self._text_key(unicodedata.normalize("NFC", without_guard(level))))


def distinct_texts(series: pd.Series) -> list[str]:
    return [spell(cell) for cell in series.dropna().unique().tolist()]


def truth_values(levels: Iterable[str]) -> dict[str, int]:
    """1 for each level that means true and 0 for false. Empty unless every level is one of the two."""
    truths = {}
    for level in levels:
        if (truth := _TRUTHS.get(_value_key(level.strip().casefold()))) is None:
            return {}
        truths[level] = truth
    return truths


def without_guard(text: str) -> str:
    """The text as it was before a CSV export kept it from running as a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def _value_key(text: str) -> str:
    """One spelling for 2134, 02134 and 2134.0, and likewise for a time, a month or a day."""
    if number := _NUMBER.fullmatch(text):
        sign, whole, decimals = number.groups("")
        return f"{sign}{whole}.{decimals}".removesuffix(".")
    # These start with a space, as no trimmed text does.
    if (seconds := time_number(text)) is not None:
        return f" time {seconds}"
    day = text.removesuffix(" 00:00:00")
    for month in (day, day.removesuffix("-01")):  # A sheet holds a month as its first day.
        if (months := month_number(month)) is not None:
            return f" month {months}"
    return day


def _text_key(levels: Collection[str]) -> Callable[[str], str]:
    """Two texts share a key if they differ only in capitals, in spare spaces or in a final full stop."""
    letters = {text.casefold() for text in map(_trimmed, levels) if len(text) == 1}
    return partial(_folded, is_alphabet=not letters <= _INITIALS)


def _folded(level: str, is_alphabet: bool) -> str:
    text = _trimmed(level)
    folded = text.casefold()
    # Capitals tell the letters of an alphabet apart, and the genotypes AA, Aa and aa.
    return text if (is_alphabet and len(text) == 1) or _GENOTYPE.fullmatch(folded) else folded


def _trimmed(level: str) -> str:
    return " ".join(level.split()).rstrip(". ") or level
