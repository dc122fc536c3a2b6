"""Apply a model to a table other than the one that it learned from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.analysis.rows.scored_table import ScoredTable, answered, encoded_targets
from forestviz.analysis.rows.what_if import Case, typed_text
from forestviz.analysis.scoring.rarity import predictions_for
from forestviz.analysis.scoring.scores import N_COLUMNS, score_table
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.learn.training import check_weights
from forestviz.model.decision import Decision
from forestviz.table.conventions import Conventions
from forestviz.table.form import Conformed, with_names
from forestviz.table.formulas.columns import with_ingredients
from forestviz.table.kinds import as_kind, cell_text
from forestviz.table.rereading import load_like
from forestviz.table.schema import UNSEEN
from forestviz.table.source import Origin
from forestviz.text.facts import Fact
from forestviz.text.messages import new_rows as messages
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class NewRows:
    """Another table, in the form of the training table."""

    name: str
    frame: pd.DataFrame
    values: Array
    notices: tuple[Fact, ...]
    doubts: tuple[Fact, ...]  # Why the predictions may be wrong. The user must see these first.


@dataclass(frozen=True, eq=False)
class Applied:
    name: str
    scored_table: ScoredTable
    n_scored: int  # Rows with a target. The two score tables are NaN without any.
    score: Array
    guess_score: Array  # Of always predicting the training rows' class shares or mean.
    notices: tuple[Fact, ...]

    def case(self, dataset: Dataset, row: int) -> Case:
        """One of its rows, to be followed like a row of the training table."""
        schema = dataset.schema
        cells, target = self.scored_table.frame.iloc[[row]], self.scored_table.target

        def own_text(name: str) -> str:
            return "" if name not in cells or pd.isna(cell := cells[name].iloc[0]) else cell_text(cell)

        values = tuple(
            (column.name, own_text(column.name) if column.has_levels else typed_text(column, value))
            for column, value in zip(schema, schema.encode(cells)[0].tolist(), strict=True)
        )
        needed = with_ingredients(dataset.source.formulas, schema.names)[len(schema) :]
        values += tuple((name, own_text(name)) for name in needed if name in cells)
        return Case(values, self.name, row + 1, own_text(target))


def read_rows(run: Run, origin: Origin) -> NewRows:
    dataset = run.dataset
    loaded = load_like(dataset.source, origin, dataset.schema.names, dataset.task.target)
    frame = Conventions.of(loaded.decided, loaded.units).attach_to(loaded.frame)
    return rows_of(run, origin.file.name, frame, loaded.facts)


def rows_of(run: Run, name: str, frame: pd.DataFrame, notes: tuple[Fact, ...] = ()) -> NewRows:
    """`name` is empty for a table that has none."""
    source, schema, target = run.dataset.source, run.dataset.schema, run.dataset.task.target
    frame = with_names(frame, with_ingredients(source.formulas, [*schema.names, target])).reset_index(
        drop=True
    )
    form, target_form = source.form(schema, run.dataset.training.values), source.form_of(target)
    if absent := form.lacking(frame.columns):
        raise DataError(messages.other_table_lacks_columns(name, absent))
    given, features = frame, form.conform(frame)
    frame, doubts = features.frame, features.doubts
    notices = [*notes, *features.notices, *_unseen_notices(run, features)]
    if not target_form.lacking(given.columns):
        targets = target_form.conform(given)
        frame[target] = targets.frame[target]
        notices += targets.notices
        # The target does not change the predictions, and a table to predict often leaves it blank.
        notices += targets.doubts if frame[target].notna().any() else []
    for each, own in form.ingredients.items():
        if each in given:
            frame[each] = own.conform(given).frame[each]
    weight = run.dataset.task.weight
    if (
        weight
        and weight in source.formulas
        and not (weight_form := source.form_of(weight)).lacking(given.columns)
    ):
        frame[weight] = weight_form.conform(given).frame[weight]
    frame.attrs = {}
    for each in (*schema.names, target, *form.ingredients):
        if each in frame:
            frame[each] = as_kind(frame[each], source.traits[each].kind)
    return NewRows(name, frame, features.values, tuple(dict.fromkeys(notices)), tuple(doubts))


def _unseen_notices(run: Run, features: Conformed) -> Iterator[Fact]:
    for column, n_unseen in zip(run.dataset.schema, features.n_unseen, strict=True):
        if n_unseen:
            stops = column.is_category and any(tree.stops_rows for tree in run.model.trees)
            yield messages.new_categories(column.name, int(n_unseen), stops)


def apply_to(run: Run, rows: NewRows, cancel: Cancel) -> Applied:
    model, target, weight = run.model, run.dataset.task.target, run.dataset.task.weight
    name, frame, notices = rows.name, rows.frame, [*rows.doubts, *rows.notices]
    predictions = predict_in_stretches(model, rows.values, cancel)
    scored_table = answered(frame, target, model, predictions, {})

    truth = encoded_targets(frame[target], model.classes) if target in frame else np.full(len(frame), np.nan)
    weights = np.asarray(~np.isnan(truth), np.float64)
    if not weights.any():
        unknown = np.full(N_COLUMNS, np.nan)
        return Applied(name, scored_table, 0, unknown, unknown, tuple(notices))
    if weight is not None and weight in frame:
        weights = check_weights(frame[weight].where(weights > 0, 0), f"“{weight}”")
        notices.append(messages.new_rows_are_weighted(weight))
    scored = weights > 0
    truth, weights = truth[scored], weights[scored]
    if model.classes and (n_new := np.count_nonzero(truth == UNSEEN)):
        notices.append(messages.new_classes_count_as_wrong(int(n_new)))
    score = _score(run, predictions[scored], truth, weights, run.decision)
    guess_score = _score(run, np.tile(run.guess, (len(truth), 1)), truth, weights, run.decision.for_guess)
    return Applied(name, scored_table, len(truth), score, guess_score, tuple(notices))


def _score(run: Run, outputs: Array, truth: Array, weights: Array, decision: Decision) -> Array:
    """The classes that the model never saw count as one more class, of probability 0 and cost 1."""
    if run.model.classes and (truth == UNSEEN).any():
        truth = np.where(truth == UNSEEN, len(run.model.classes), truth)
        outputs = np.pad(outputs, ((0, 0), (0, 1)))
        thresholds, costs = (each and (*each, 1.0) for each in (decision.thresholds, decision.costs))
        decision = replace(decision, thresholds=thresholds, costs=costs)
    return score_table(predictions_for(run.dataset, outputs, truth, weights, decision))
