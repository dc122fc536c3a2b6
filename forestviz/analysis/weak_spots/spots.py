"""A run's weak spots, and its loss by the values of one column."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows, evaluate
from forestviz.analysis.evaluation.unseen_rows import unseen_rows
from forestviz.analysis.fit.curves import TEST, TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.weak_spots.conditions import Bins, Span
from forestviz.analysis.weak_spots.search import Search
from forestviz.kernels.structs import Array
from forestviz.learn.copies import Copies
from forestviz.learn.sampling import hold_out, key_for
from forestviz.model.impurity_importance import impurity_importance
from forestviz.table.schema import Column
from forestviz.text.messages.rules import Term
from forestviz.workers import Cancel

FEW_ROWS = 20  # A group's loss on fewer cannot be relied on.
_MOST_ROWS, _MOST_COLUMNS = 100_000, 100
_SEARCHED_BINS, _SHOWN_RANGES, _SHOWN_CATEGORIES = 24, 6, 20
_CAPPED_SHARE = 0.99  # A few huge misses must not make a group by themselves.


class Spot(NamedTuple):
    terms: tuple[Term, ...]
    rows: Array  # Of the dataset: those of the measured rows that meet the terms.
    share: float
    loss: float  # Their mean cost, or the mean size of their misses. NaN without any rows.


@dataclass(frozen=True, eq=False)
class Spots:
    measured: EvaluatedRows
    loss: float  # Of all the measured rows.
    spots: tuple[Spot, ...]
    found_on: str | None  # The role of the rows that were searched. None for one column's values.


def weak_spots(run: Run, cancel: Cancel) -> Spots:
    searched, measured = _searched_and_measured(run, cancel)
    dataset = run.dataset
    places = some_rows(len(searched.rows), _MOST_ROWS)
    rows, losses = searched.rows[places], _losses(searched)[places]
    if not dataset.classes:
        losses = np.minimum(losses, np.quantile(losses, _CAPPED_SHARE))
    spots = []
    if np.ptp(losses) > 0:
        features = _searched_columns(run, cancel)
        bins = [Bins.of(dataset.schema[at], dataset.values[rows, at], _SEARCHED_BINS) for at in features]
        codes = [each.codes(dataset.values[rows, at]) for each, at in zip(bins, features, strict=True)]
        for group in Search(bins, codes, losses / losses.max(), _in_rows(run, rows)).groups(cancel):
            masks = [
                span.holds(span.bins.codes(dataset.values[measured.rows, features[at]]))
                for at, span in group.spans
            ]
            spots.append(_spot([span for _, span in group.spans], np.all(masks, axis=0), measured))
    return Spots(measured, _mean_loss(measured, slice(None)), tuple(spots), searched.role)


def breakdown(run: Run, name: str, cancel: Cancel) -> Spots:
    """By any column of the table. Ranges stay in their order, and categories come with the worst first."""
    measured = evaluate(run, run.curves.fairest_role, cancel)
    series = run.dataset.source.frame[name].iloc[run.dataset.table_rows[measured.rows]]
    column = Column.of(series)
    values = column.encode(series)
    bins = Bins.of(column, values, _SHOWN_CATEGORIES if column.has_levels else _SHOWN_RANGES)
    codes = bins.codes(values)
    spots = [
        _spot([Span(bins, code, code + 1)], codes == code, measured) for code in np.unique(codes).tolist()
    ]
    if column.is_category:
        spots.sort(key=lambda spot: -spot.loss)
    return Spots(measured, _mean_loss(measured, slice(None)), tuple(spots), None)


def leading_breakdown(run: Run, cancel: Cancel) -> Spots:
    """By the column that the model relies on most. Many categories would each have too few rows."""
    schema, shares = run.dataset.schema, impurity_importance(run.model, cancel).shares
    has_few_values = np.array([len(column.categories) <= _SHOWN_RANGES for column in schema])
    return breakdown(run, schema[int(np.argmax(shares + has_few_values))].name, cancel)


def _searched_and_measured(run: Run, cancel: Cancel) -> tuple[EvaluatedRows, EvaluatedRows]:
    if not run.dataset.n_test:
        return (unseen := unseen_rows(run, cancel)), unseen
    test = evaluate(run, TEST, cancel)
    has_no_others = run.is_imported and run.curves.roles == (TEST, TRAINING)
    if not has_no_others:
        return unseen_rows(run, cancel), test
    copies = Copies.none(len(test.rows))
    is_measured = hold_out(key_for(0, "weak spots"), np.zeros(len(test.rows)), copies, 0.5)
    return test.part(~is_measured), test.part(is_measured)


def _searched_columns(run: Run, cancel: Cancel) -> list[int]:
    if len(run.dataset.schema) <= _MOST_COLUMNS:
        return list(range(len(run.dataset.schema)))
    return np.argsort(-impurity_importance(run.model, cancel).shares, kind="stable")[:_MOST_COLUMNS].tolist()


def _in_rows(run: Run, rows: Array) -> Array:
    """Weights whose sum is the number of rows of evidence: copies count once, and unequal weights less."""
    weights = run.dataset.weights[rows] / run.dataset.weights[rows].max()
    sets = np.arange(len(rows))
    if rows.max() < run.dataset.n_training:
        sets = run.dataset.training.copies.among(rows).sets
    by_set = np.bincount(sets, weights)
    return np.asarray(weights * (by_set.sum() / (by_set @ by_set)))


def _losses(evaluated: EvaluatedRows) -> Array:
    return evaluated.costs if evaluated.classes else np.abs(evaluated.misses)


def _mean_loss(evaluated: EvaluatedRows, part: Array | slice) -> float:
    weights = evaluated.weights[part]
    return float(np.average(_losses(evaluated)[part], weights=weights)) if len(weights) else np.nan


def _spot(spans: list[Span], is_in: Array, measured: EvaluatedRows) -> Spot:
    share = float(measured.weights[is_in].sum() / measured.weights.sum())
    return Spot(
        tuple(span.term() for span in spans), measured.rows[is_in], share, _mean_loss(measured, is_in)
    )
