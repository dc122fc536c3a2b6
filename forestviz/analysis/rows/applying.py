"""Apply a model to a table other than the one that it learned from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forestviz.analysis.fit.run import Run, predict_in_stretches
from forestviz.analysis.rows.sheet import Sheet, answered, encoded_targets
from forestviz.analysis.scoring.rarity import predictions_for
from forestviz.analysis.scoring.scores import N_COLUMNS, score_table
from forestviz.errors import DataError
from forestviz.kernels.records import Array
from forestviz.learn.training import check_weights
from forestviz.learn.workers import Cancel
from forestviz.table.reading import Overrides, load_table
from forestviz.table.schema import UNSEEN, Kind, kind_of
from forestviz.table.source import Origin
from forestviz.table.wording import list_text, plural


@dataclass(frozen=True, eq=False)
class Applied:
    name: str
    sheet: Sheet
    n_scored: int  # Rows with a target. The two score tables are NaN without any.
    score: Array
    guess_score: Array  # Of always predicting the training rows' class shares or mean.
    notices: tuple[str, ...]


def inherited_overrides(run: Run) -> Overrides:
    """What counted as missing in training must count as missing again."""
    origin = run.problem.source.origin
    return {"missing": origin.overrides["missing"]} if origin and "missing" in origin.overrides else {}


def apply_to_file(run: Run, origin: Origin, cancel: Cancel) -> Applied:
    loaded = load_table(origin.file, **origin.overrides)
    # Text that only looks like numbers here, as 7 does without a 007 beside it, must keep its spelling.
    texts = {
        name: Kind.CATEGORY.value
        for name, kind in _kinds_as_read(run).items()
        if kind.has_levels and name in loaded.frame and not kind_of(loaded.frame[name]).has_levels
    }
    if texts:
        overrides = origin.overrides | {"kinds": {**origin.overrides.get("kinds", {}), **texts}}
        loaded = load_table(origin.file, **overrides)
    return apply_to(run, origin.file.name, loaded.frame, cancel, loaded.notes)


def _kinds_as_read(run: Run) -> dict[str, Kind]:
    source, names = run.problem.source, [*run.problem.schema.names, run.problem.question.target]
    return {name: source.kind_as_read(name) for name in names}


def apply_to(
    run: Run, name: str, frame: pd.DataFrame, cancel: Cancel, notes: tuple[str, ...] = ()
) -> Applied:
    problem, model, notices = run.problem, run.model, list(notes)
    target, weight = problem.question.target, problem.question.weight
    if absent := [f"“{each}”" for each in problem.schema.names if each not in frame]:
        raise DataError(
            f"{name} lacks columns that the model needs: {list_text(absent, 10)}. "
            "Add them to that table, or untick them here and train again."
        )
    frame = frame.reset_index(drop=True)
    for each in (*problem.schema.names, target):
        if each in frame:
            frame[each] = problem.source.conform(frame[each], is_target=each == target)
    values = problem.schema.encode(frame)
    for position, column in enumerate(problem.schema):
        if not column.has_levels:
            continue
        if n_unseen := np.count_nonzero(frame[column.name].notna() & ~(values[:, position] >= 0)):
            stops = column.is_category and model.settings.algorithm == "id3"
            fate = "ID3 stops at such a split" if stops else "They count as missing"
            notices.append(f"“{column.name}” has new categories in {plural(n_unseen, 'row')}. {fate}.")
    predictions = predict_in_stretches(model, values, cancel)
    sheet = answered(frame, target, model, predictions, {})

    truth = encoded_targets(frame[target], model.classes) if target in frame else np.full(len(frame), np.nan)
    weights = np.asarray(~np.isnan(truth), np.float64)
    if not weights.any():
        unknown = np.full(N_COLUMNS, np.nan)
        return Applied(name, sheet, 0, unknown, unknown, tuple(notices))
    if weight is not None and weight in frame:
        weights = check_weights(frame[weight].where(weights > 0, 0), f"“{weight}”")
        notices.append(f"The scores are weighted by “{weight}”.")
    scored = weights > 0
    truth, weights = truth[scored], weights[scored]
    if model.classes and (n_new := np.count_nonzero(truth == UNSEEN)):
        notices.append(f"Classes that the model never saw count as wrong: {plural(n_new, 'row')}.")
    score = _score(run, predictions[scored], truth, weights)
    guess_score = _score(run, np.tile(run.guess, (len(truth), 1)), truth, weights)
    return Applied(name, sheet, len(truth), score, guess_score, tuple(notices))


def _score(run: Run, outputs: Array, truth: Array, weights: Array) -> Array:
    """The classes that the model never saw count as one more class, whose probability is 0."""
    if run.model.classes and (truth == UNSEEN).any():
        truth = np.where(truth == UNSEEN, len(run.model.classes), truth)
        outputs = np.pad(outputs, ((0, 0), (0, 1)))
    return score_table(predictions_for(run.problem, outputs, truth, weights))
