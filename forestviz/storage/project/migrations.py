"""Bring the document of an earlier format up to date. Formats 1 and 2 differ only by fields with defaults."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from forestviz.analysis.fit.division import divide
from forestviz.analysis.fit.problem import prepare
from forestviz.kernels.subsets import FEW_CATEGORIES
from forestviz.storage.project.archive import Folder
from forestviz.storage.project.document import Document
from forestviz.table.roles import Question
from forestviz.table.schema import Kind
from forestviz.table.source import Source


def to_format_3(text: bytes, document: Document, source: Source, folder: Folder) -> Document:
    """Ask for the methods that the saved trees were grown by, wherever today's defaults would differ.

    Otherwise the audit and the out-of-bag figures would replay other rows than the trees saw.
    """
    test_rows: dict[object, tuple[int, ...]] = {}
    has_copies = False
    for entry, part in ((document.run, folder), (document.pinned, folder / "pinned")):
        if entry is not None:
            is_test = part.read("is_test", "b", (len(source.frame),))
            has_copies |= prepare(source, entry.question, is_test).training.copies.n_repeats > 0
            if not np.array_equal(is_test, divide(source.frame, entry.question).is_test):
                test_rows[_holding_out(entry.question)] = tuple(np.flatnonzero(is_test).tolist())

    def upgraded(entry: Any) -> Any:
        question, settings = entry.question, entry.settings
        if _has_many_values(source, question):
            settings = replace(settings, many_values="textbook")
        if settings.is_bagged and (settings.class_weight is not None or question.weight is not None):
            settings = replace(settings, draw_by_weight=False)
        if has_copies and "group_copies" in settings.offered():
            settings = replace(settings, group_copies=False)
        question = replace(question, test_rows=test_rows.get(_holding_out(question), question.test_rows))
        return replace(entry, question=question, settings=settings)

    view = document.view
    if msgspec.json.decode(text)["view"].get("other_metric"):
        view = replace(view, score="log_loss" if document.question.classify else "rmse")
    return replace(
        upgraded(document),
        run=document.run and upgraded(document.run),
        pinned=document.pinned and upgraded(document.pinned),
        records=tuple(map(upgraded, document.records)),
        view=view,
    )


def _holding_out(question: Question) -> Question:
    """It is equal for questions that have the same test rows."""
    return replace(question, ignored=frozenset())


def _has_many_values(source: Source, question: Question) -> bool:
    return any(
        trait.kind is Kind.CATEGORY and trait.n_distinct > FEW_CATEGORIES
        for name, trait in source.traits.items()
        if question.role_of(name) == "feature"
    )
