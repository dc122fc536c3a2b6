"""Levels that are one value in several spellings, such as "yes", "Yes" and "YES."."""

import re
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

_INITIALS = set("yntfm")  # Of yes, no, true, false, female and male.
_GENOTYPE = re.compile(r"(([a-z])\2)+")


def variant_spellings(series: pd.Series) -> dict[str, str]:
    """From each rarer spelling in a plain category column to the commonest spelling of the same value."""
    counts = series.value_counts(sort=False).to_dict()
    groups = defaultdict(list)
    for level, key in _keys([str(level) for level in counts]).items():
        groups[key].append(level)
    variants: dict[str, str] = {}
    for group in groups.values():
        usual = min(group, key=lambda level: (-counts[level], len(level), level))
        variants |= {level: usual for level in group if level != usual}
    return variants


def matching_spellings(levels: Sequence[str], usual: Sequence[str]) -> dict[str, str]:
    """From each of the levels that is another spelling of a `usual` one to that one."""
    keys = _keys([*levels, *usual])
    by_key = {keys[level]: level for level in usual}
    return {level: by_key[keys[level]] for level in set(levels) - set(usual) if keys[level] in by_key}


def _keys(levels: list[str]) -> dict[str, str]:
    """Two levels share a key if they differ only in capitals, in spare spaces or in a final full stop."""
    trimmed = {level: " ".join(level.split()).rstrip(". ") or level for level in levels}
    letters = {text.casefold() for text in trimmed.values() if len(text) == 1}

    def key(text: str) -> str:
        # Capitals tell the letters of an alphabet apart, and the genotypes AA, Aa and aa.
        is_letter = len(text) == 1 and not letters <= _INITIALS
        return text if is_letter or _GENOTYPE.fullmatch(text.casefold()) else text.casefold()

    return {level: key(text) for level, text in trimmed.items()}
