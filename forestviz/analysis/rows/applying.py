"""Apply a model to a table other than the one that it learned from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.analysis.rows.scored_table import ScoredTable, answered, encoded_targets
from forestviz.analysis.rows.standalone import NewRows, StandaloneModel
from forestviz.analysis.rows.what_if import Case, typed_text
from forestviz.analysis.scoring.rarity import predictions_for
from forestviz.analysis.scoring.scores import N_COLUMNS, score_table
from forestviz.kernels.structs import Array
from forestviz.learn.training import check_weights
from forestviz.model.decision import Decision
from forestviz.table.form import with_names
from forestviz.table.formulas.columns import with_ingredients
from forestviz.table.kinds import cell_text
from forestviz.table.schema import UNSEEN
from forestviz.table.source import Origin
from forestviz.text.facts import Fact
from forestviz.text.messages import new_rows as messages
from forestviz.workers import Cancel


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
    standalone = StandaloneModel.of(run)
    frame, notes = standalone.read(origin)
    return _with_weights(run, standalone.rows_of(origin.file.name, frame, notes), frame)


def rows_of(run: Run, name: str, frame: pd.DataFrame) -> NewRows:
    """`name` is empty for a table that has none."""
    return _with_weights(run, StandaloneModel.of(run).rows_of(name, frame), frame)


def _with_weights(run: Run, rows: NewRows, given: pd.DataFrame) -> NewRows:
    """Work out a weight that is a formula."""
    source, weight = run.dataset.source, run.dataset.task.weight
    if weight is not None and weight in source.formulas:
        form = source.form_of(weight)
        given = with_names(given, list(form.ingredients)).reset_index(drop=True)
        if not form.lacking(given.columns):
            rows.frame[weight] = form.conform(given).frame[weight]
    return rows


def predicted(standalone: StandaloneModel, rows: NewRows, cancel: Cancel) -> ScoredTable:
    predictions = predict_in_stretches(standalone.model, rows.values, cancel)
    return answered(rows.frame, standalone.target, standalone.model, predictions, {})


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
