"""Guess which column of a table is the one to predict."""

from collections.abc import Mapping

from forestviz.table.roles import MOST_WINDOW_CLASSES, Trait

_TARGET_NAMES = frozenset(("target", "label", "labels", "classlabel", "targetclass", "survived", "churn"))
# In the middle of a table these are ordinary columns, such as the class of a car.
_NAMES_AT_AN_END = frozenset(("class", "y", "outcome", "response", "diagnosis", "species"))
_MANY_CLASSES = 20


def likely_target(traits: Mapping[str, Trait], n_rows: int) -> str:
    """Of the columns that are fit to be one, the one that is named like a target, or else the last."""
    fitness = {name: _fitness(trait, n_rows) for name, trait in traits.items()}
    best = max(fitness.values())
    candidates = [name for name in traits if fitness[name] == best]
    last = candidates[-1]
    if _word(last) in _TARGET_NAMES | _NAMES_AT_AN_END:
        return last
    if named := [name for name in candidates if _word(name) in _TARGET_NAMES]:
        return named[-1]
    # Beside an x, a y is a coordinate.
    words = _NAMES_AT_AN_END - {"y"} if "x" in map(_word, traits) else _NAMES_AT_AN_END
    return next((name for name in list(traits)[:2] if fitness[name] == best and _word(name) in words), last)


def _word(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _fitness(trait: Trait, n_rows: int) -> tuple[bool, ...]:
    n_classes = trait.n_distinct if trait.kind.has_levels else 0
    is_possible = not trait.kind.is_temporal and trait.flaw != "empty" and n_classes <= MOST_WINDOW_CLASSES
    holds_names = n_classes > max(_MANY_CLASSES, (n_rows - trait.n_missing) / 3)
    return (
        is_possible,
        trait.flaw not in ("identifier", "free text"),
        trait.n_distinct > 1,
        trait.n_missing <= 0.75 * n_rows,
        not holds_names,
    )
