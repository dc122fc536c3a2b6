"""Notes on values that may not mean what they say, each with a change that takes one click."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from forestviz.table.roles import Task
from forestviz.table.schema import Kind, spell
from forestviz.table.source import Source
from forestviz.text.phrases import list_text, quoted

_MOST_SENTINELS = 2  # The next ones are named once these are dealt with.


class Offer(NamedTuple):
    note: str
    label: str
    revised: Callable[[], Source]  # Makes the table that results from taking the offer.


def cleaning_offers(source: Source, task: Task) -> tuple[Offer, ...]:
    used = [name for name in source.traits if task.role_of(name) in ("feature", "target")]
    changed = [name for name in used if source.replacements.get(name) and name in source.as_read]
    return (
        *_to_blank_sentinels(source, used),
        *_to_restore_sentinels(source, changed),
        *_to_merge_spellings(source, task.target),
        *_to_restore_spellings(source, changed),
    )


def _to_blank_sentinels(source: Source, names: list[str]) -> Iterator[Offer]:
    columns = defaultdict(list)
    for name in names:
        for sentinel in source.traits[name].sentinels:
            columns[sentinel].append(name)
    for sentinel in sorted(columns, key=lambda each: -len(columns[each]))[:_MOST_SENTINELS]:
        yield Offer(
            f"{spell(sentinel)} lies far from the other values of {_listed(columns[sentinel])}. "
            "It may be a code for a missing value.",
            "Treat as missing",
            partial(source.with_missing, sentinel, columns[sentinel]),
        )


def _to_restore_sentinels(source: Source, changed: list[str]) -> Iterator[Offer]:
    if names := [name for name in changed if source.traits[name].kind is Kind.NUMBER]:
        codes = sorted({spell(cell) for name in names for cell in source.replacements[name]})
        verb = "is" if len(codes) == 1 else "are"
        yield Offer(
            f"{list_text(codes, 3)} {verb} treated as missing in {_listed(names)}.",
            "Use the numbers again",
            partial(source.with_replacements, {name: {} for name in names}),
        )


def _to_merge_spellings(source: Source, target: str) -> Iterator[Offer]:
    if variants := source.variants(target):
        rare, usual = next(iter(variants.items()))
        yield Offer(
            f"Some classes differ only in spelling, such as {quoted(str(usual))} and {quoted(str(rare))}.",
            "Merge them",
            partial(source.with_replacements, {target: {**source.replacements.get(target, {}), **variants}}),
        )


def _to_restore_spellings(source: Source, changed: list[str]) -> Iterator[Offer]:
    for name in changed:
        variants = source.replacements[name]
        if source.traits[name].kind is Kind.CATEGORY and (usual := next(filter(None, variants.values()), "")):
            spellings = [usual, *(str(rare) for rare in variants if variants[rare] == usual)]
            others = " Other spellings are merged too." if len(spellings) <= len(variants) else ""
            yield Offer(
                f"In {quoted(name)}, the spellings {_listed(spellings)} count as one.{others}",
                "Keep them apart",
                partial(source.with_replacements, {name: {}}),
            )


def _listed(texts: Iterable[str]) -> str:
    return list_text([quoted(text) for text in texts], 3)
