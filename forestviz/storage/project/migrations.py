"""Bring the document of an earlier format up to date. Formats 1 and 2 differ only by fields with defaults."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.train_test_split import split_rows
from forestviz.kernels.subsets import FEW_CATEGORIES
from forestviz.storage.project.archive import Folder
from forestviz.storage.project.document import Document, Label
from forestviz.storage.project.facts import FactEntry, pack_fact
from forestviz.table.roles import Task
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.text.facts import stored_text


def to_format_4(text: bytes) -> bytes:
    """Format 4 names each model's combiner, stores notes as facts, and gives some fields other names."""
    if msgspec.json.decode(text, type=Label).version >= 4:
        return text
    document = msgspec.json.decode(text)
    view = document["view"]
    _rename(document, records="past_runs")
    for entry in (document, document["run"], document.get("pinned"), *document.get("past_runs", ())):
        _rename(entry, question="task", says="tree_weights")
    for entry in filter(None, (document["run"], document.get("pinned"))):
        _rename(entry, start="base", errors="round_errors", dormant="refused_edits")
        entry |= _combiner_of(entry["settings"], len(entry["classes"]))
        entry["note"] = _as_fact(entry["note"]) if entry.get("note") else None
        entry["refused_edits"] = [(edit, _as_fact(reason)) for edit, reason in entry.get("refused_edits", ())]
    for table in (document["table"], *document.get("earlier_tables", ())):
        table["notes"] = [_as_fact(note) for note in table.get("notes", ())]
    if (name := document["selected_rows"]) is not None:
        document["selected_rows"] = {"name": _as_fact(name)}
    if view.pop("by_impurity", False):
        view["importance"] = "impurity"
    _rename(view, unfolding="expansion")
    _rename(view.get("expansion"), folds="collapsed_paths")
    _rename(view.get("selection"), supposed="what_if")
    return msgspec.json.encode(document)


def _as_fact(sentence: str) -> FactEntry:
    return pack_fact(stored_text(sentence))


def _combiner_of(settings: dict[str, Any], n_classes: int) -> dict[str, str]:
    """Earlier formats left it to the settings to say how the trees are combined."""
    match settings["learner"]:
        case "tree":
            return {"combiner": "one tree"}
        case "adaboost":
            return {"combiner": "softmax vote" if n_classes else "weighted median"}
        case "gradient":
            return {
                "combiner": "sum",
                "inverse_link": {0: "identity", 2: "logistic"}.get(n_classes, "softmax"),
            }
    return {"combiner": "vote" if n_classes and settings["voting"] == "majority" else "mean"}


def _rename(entry: dict[str, Any] | None, **new_names: str) -> None:
    for old, new in new_names.items():
        if entry is not None and old in entry:
            entry[new] = entry.pop(old)


def to_format_3(text: bytes, document: Document, source: Source, folder: Folder) -> Document:
    """Ask for the methods that the saved trees were grown by, wherever today's defaults would differ.

    Otherwise the audit and the out-of-bag figures would replay other rows than the trees saw.
    """
    test_rows: dict[object, tuple[int, ...]] = {}
    has_copies = False
    for entry, part in ((document.run, folder), (document.pinned, folder / "pinned")):
        if entry is not None:
            is_test = part.read("is_test", "b", (len(source.frame),))
            has_copies |= prepare(source, entry.task, is_test).training.copies.n_repeats > 0
            if not np.array_equal(is_test, split_rows(source.frame, entry.task).is_test):
                test_rows[_holding_out(entry.task)] = tuple(np.flatnonzero(is_test).tolist())

    def upgraded(entry: Any) -> Any:
        task, settings = entry.task, entry.settings
        if _has_many_values(source, task):
            settings = replace(settings, many_values="textbook")
        if settings.is_bagged and (settings.class_weight is not None or task.weight is not None):
            settings = replace(settings, draw_by_weight=False)
        if has_copies and "group_copies" in settings.offered():
            settings = replace(settings, group_copies=False)
        task = replace(task, test_rows=test_rows.get(_holding_out(task), task.test_rows))
        return replace(entry, task=task, settings=settings)

    view = document.view
    if msgspec.json.decode(text)["view"].get("other_metric"):
        view = replace(view, score="log_loss" if document.task.classify else "rmse")
    return replace(
        upgraded(document),
        run=document.run and upgraded(document.run),
        pinned=document.pinned and upgraded(document.pinned),
        past_runs=tuple(map(upgraded, document.past_runs)),
        view=view,
    )


def _holding_out(task: Task) -> Task:
    """It is equal for tasks that have the same test rows."""
    return replace(task, ignored=frozenset())


def _has_many_values(source: Source, task: Task) -> bool:
    return any(
        trait.kind is Kind.CATEGORY and trait.n_distinct > FEW_CATEGORIES
        for name, trait in source.traits.items()
        if task.role_of(name) == "feature"
    )
