"""What a set of rows has in common."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.curves import TEST
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.rarity import predictions_at
from forestviz.analysis.scoring.scores import score_table
from forestviz.kernels.structs import Array
from forestviz.table.schema import Column
from forestviz.table.value_text import value_text
from forestviz.text.messages.tree_rows import has_category, median_of, other_rows
from forestviz.workers import Cancel

_MOST_ROWS, _MOST_TRAITS, _MOST_LISTED = 5000, 6, 8
_LEAST_GAP, _LEAST_ROWS = 0.15, 5


@dataclass(frozen=True, eq=False)
class Cohort:
    dataset: Dataset
    chosen: RowSet
    class_counts: Array
    mean: float  # Of the target. NaN without rows; likewise the next.
    mean_elsewhere: float
    scores: dict[str, tuple[int, Array]]  # By role: the number of rows, and the model's score table.
    worst: list[tuple[int, float]]  # The rows that the model misses most, each with its class or number.
    traits: list[tuple[str, str, str]]  # A column, with its median or a category's share here and elsewhere.
    others_role: str | None  # Of the rows that "elsewhere" means. None if they are all the other rows.

    @property
    def others_name(self) -> str:
        return other_rows(self.others_role)


def describe_cohort(run: Run, chosen: RowSet, cancel: Cancel) -> Cohort:
    dataset, predictions = run.dataset, run.predictions(cancel)
    is_in = chosen.mask(len(dataset.source.frame))[dataset.table_rows]
    rows, scores = np.flatnonzero(is_in), {}
    others, others_role = _others(dataset, is_in)
    for role, some in (
        (dataset.role, rows[rows < dataset.n_training]),
        (TEST, rows[rows >= dataset.n_training]),
    ):
        if len(some):
            scores[role] = (
                len(some),
                score_table(predictions_at(dataset, some, predictions[some], run.decision)),
            )
    counts = np.bincount(dataset.targets[rows].astype(np.intp)) if dataset.classes else np.empty(0)
    mean, elsewhere = (
        float(dataset.targets[each].mean()) if len(each) else np.nan for each in (rows, others)
    )
    here, there = (each[some_rows(len(each), _MOST_ROWS)] for each in (rows, others))
    contrasts = []
    for feature, column in enumerate(dataset.schema):
        cancel.check()
        contrasts.append(_contrast(column, dataset.values[here, feature], dataset.values[there, feature]))
    ranked = sorted(contrasts, reverse=True) if len(rows) >= _LEAST_ROWS else []  # Fewer differ by chance.
    traits = [texts for gap, texts in ranked if gap >= _LEAST_GAP and texts[1] != texts[2]][:_MOST_TRAITS]
    said, truth = predictions[rows], dataset.targets[rows]
    misses = (
        -said[np.arange(len(rows)), truth.astype(np.intp)] if dataset.classes else np.abs(said[:, 0] - truth)
    )
    order = np.argsort(-misses, kind="stable")[:_MOST_LISTED]
    answers = run.model.answers_of(said[order])
    worst = list(zip(rows[order].tolist(), answers.tolist(), strict=True))
    return Cohort(dataset, chosen, counts, mean, elsewhere, scores, worst, traits, others_role)


def _others(dataset: Dataset, is_in: Array) -> tuple[Array, str | None]:
    """Rows of one role are compared within it. Otherwise what they were held out by would set them apart."""
    is_test = np.arange(len(is_in)) >= dataset.n_training
    for role, has_role in ((TEST, is_test), (dataset.role, ~is_test)):
        if dataset.n_test and has_role[is_in].all() and (has_role & ~is_in).any():
            return np.flatnonzero(has_role & ~is_in), role
    return np.flatnonzero(~is_in), None


def _contrast(column: Column, here: Array, there: Array) -> tuple[float, tuple[str, str, str]]:
    """The largest gap between the two groups' shares: of a category, or of values below some cut."""
    here, there = (
        np.sort(each[each >= 0 if column.is_category else ~np.isnan(each)]) for each in (here, there)
    )
    if not len(here) or not len(there):
        return 0.0, ("", "", "")
    if column.is_category:
        ours, theirs = (
            np.bincount(each.astype(np.intp), minlength=len(column.categories)) / len(each)
            for each in (here, there)
        )
        most = int((ours - theirs).argmax())
        name = has_category(column.name, column.categories[most])
        return float(ours[most] - theirs[most]), (name, f"{ours[most]:.0%}", f"{theirs[most]:.0%}")
    cuts = np.concatenate([here, there])
    gaps = np.searchsorted(here, cuts, "right") / len(here) - np.searchsorted(there, cuts, "right") / len(
        there
    )
    middle, other_middle = (value_text(column, float(each[len(each) // 2]), 4) for each in (here, there))
    return float(np.abs(gaps).max()), (median_of(column.name), middle, other_middle)
