"""Notes on values that may not mean what they say, each with a change that takes one click."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from forestviz.table.formulas.columns import raw_ingredients
from forestviz.table.roles import Task
from forestviz.table.schema import Kind, spell
from forestviz.table.source import Source
from forestviz.text.facts import Fact
from forestviz.text.messages import datasets as messages

_MOST_SENTINELS = 2  # The next ones are named once these are dealt with.
_MOST_RESPELLED = 2  # Columns. The same holds for them.


class Offer(NamedTuple):
    note: Fact
    label: Fact
    revised: Callable[[], Source]  # Makes the table that results from taking the offer.


def cleaning_offers(source: Source, task: Task) -> tuple[Offer, ...]:
    in_model = [name for name in source.traits if task.role_of(name) in ("feature", "target")]
    used = raw_ingredients(source.formulas, in_model)
    changed = [name for name in used if source.replacements.get(name) and name in source.as_read]
    return (
        *_to_blank_sentinels(source, used),
        *_to_restore_sentinels(source, changed),
        *_to_merge_spellings(source, task.target, task.target),
        *islice(_to_merge_in_features(source, used, task.target), _MOST_RESPELLED),
        *_to_restore_spellings(source, changed, task.target),
    )


def _to_blank_sentinels(source: Source, names: list[str]) -> Iterator[Offer]:
    columns = defaultdict(list)
    for name in names:
        for sentinel in source.traits[name].sentinels:
            columns[sentinel].append(name)
    for sentinel in sorted(columns, key=lambda each: -len(columns[each]))[:_MOST_SENTINELS]:
        yield Offer(
            messages.sentinel_found(spell(sentinel), tuple(columns[sentinel])),
            messages.offer_to_blank_sentinel(),
            partial(source.with_missing, sentinel, columns[sentinel]),
        )


def _to_restore_sentinels(source: Source, changed: list[str]) -> Iterator[Offer]:
    if names := [name for name in changed if source.traits[name].kind is Kind.NUMBER]:
        codes = sorted({spell(cell) for name in names for cell in source.replacements[name]})
        yield Offer(
            messages.sentinels_are_missing(tuple(codes), tuple(names)),
            messages.offer_to_restore_sentinels(),
            partial(source.with_replacements, {name: {} for name in names}),
        )


def _to_merge_in_features(source: Source, names: list[str], target: str) -> Iterator[Offer]:
    for name in names:
        if name != target:
            yield from _to_merge_spellings(source, name, target)


def _to_merge_spellings(source: Source, name: str, target: str) -> Iterator[Offer]:
    if variants := source.variants(name):
        rare, usual = map(str, next(iter(variants.items())))
        yield Offer(
            messages.classes_differ_in_spelling(usual, rare)
            if name == target
            else messages.values_differ_in_spelling(name, usual, rare),
            messages.offer_to_merge_spellings(),
            partial(source.with_replacements, {name: {**source.replacements.get(name, {}), **variants}}),
        )


def _to_restore_spellings(source: Source, changed: list[str], target: str) -> Iterator[Offer]:
    for name in changed:
        variants = source.replacements[name]
        if source.traits[name].kind is Kind.CATEGORY and (usual := next(filter(None, variants.values()), "")):
            spellings = [usual, *(str(rare) for rare in variants if variants[rare] == usual)]
            merged = messages.spellings_merged if name == target else messages.value_spellings_merged
            yield Offer(
                merged(name, tuple(spellings), has_others=len(spellings) <= len(variants)),
                messages.offer_to_restore_spellings(),
                partial(source.with_replacements, {name: {}}),
            )
