"""Notes and reasons in a project. They are stored as facts, so that they open in any language."""

from dataclasses import dataclass
from typing import Any

from forestviz.text.facts import Fact
from forestviz.text.messages import declare_all_facts


@dataclass(frozen=True)
class FactEntry:
    kind: str
    details: dict[str, Any]


def pack_fact(fact: Fact) -> FactEntry:
    return FactEntry(fact.kind, dict(fact.details))


def unpack_fact(entry: FactEntry) -> Fact:
    declare_all_facts()
    return Fact.restored(entry.kind, entry.details)
