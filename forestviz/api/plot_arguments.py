"""Check what a program passes to the `plot_` functions, and make of it what they draw."""

from numbers import Integral
from typing import Any

import pandas as pd

from forestviz.analysis.explain.explained_rows import ExplainedRows
from forestviz.analysis.fit.run import Run
from forestviz.api.explanations import Explanation
from forestviz.api.loading import load_model
from forestviz.errors import DataError, SettingError
from forestviz.estimators.inputs import as_frame, as_series, check_aligned, named_by_position
from forestviz.storage.fitted_models import run_on
from forestviz.table.frames import text_labels, to_pandas
from forestviz.table.schema import spell
from forestviz.text.messages import plots as messages

_LEAST_SIDE, _MOST_SIDE = 240, 4000


def check_size(size: Any) -> None:
    is_pair = isinstance(size, tuple | list) and len(size) == 2
    if not is_pair or not all(
        isinstance(side, Integral) and _LEAST_SIDE <= int(side) <= _MOST_SIDE for side in size
    ):
        raise SettingError(messages.bad_size(size, _LEAST_SIDE, _MOST_SIDE))


def tree_position(run: Run, tree: Any) -> int:
    n_trees = len(run.model.trees)
    if not isinstance(tree, Integral) or not -n_trees <= int(tree) < n_trees:
        raise DataError(messages.no_tree_at(tree, n_trees))
    return int(tree) % n_trees


# A model and its rows


def run_with(model: Any, X: Any, y: Any, test: Any, sample_weight: Any) -> Run:
    """`test` is a pair (X, y), or one table with both."""
    if X is None or y is None:
        raise DataError(messages.needs_rows())
    check_aligned(X=X, y=y, sample_weight=sample_weight)
    estimator = load_model(model)
    inputs, targets = _inputs(X, model, estimator), as_series(y)
    target = _target_name(inputs, targets)
    if isinstance(test, tuple | list) and len(test) == 2:
        check_aligned(X_test=test[0], y_test=test[1])
        test = _joined(_inputs(test[0], model, estimator), as_series(test[1]), target)
    elif not isinstance(test := to_pandas(test), pd.DataFrame | None):
        raise DataError(messages.bad_test())
    return run_on(estimator, _joined(inputs, targets, target), target, test, sample_weight)


def _inputs(X: Any, model: Any, estimator: Any) -> pd.DataFrame:
    """An array's columns get the names that the model knows them by."""
    X = to_pandas(X)
    frame = as_frame(X, estimator)
    if isinstance(X, pd.DataFrame):
        return frame
    if hasattr(estimator, "imported_") and estimator.imported_.transform is not None:
        return frame.set_axis(getattr(model, "feature_names_in_", range(frame.shape[1])), axis="columns")
    return named_by_position(frame, estimator.model_.schema.names, estimator)


def _target_name(inputs: pd.DataFrame, targets: pd.Series) -> str:
    """X may hold the target's column too, or another column of the same name."""
    name = "y" if targets.name is None else str(targets.name)
    if name in inputs and inputs[name].equals(targets):
        return name
    while name in text_labels(inputs):
        name += "_"
    return name


def _joined(inputs: pd.DataFrame, targets: pd.Series, target: str) -> pd.DataFrame:
    if len(inputs) != len(targets):
        raise DataError(messages.lengths_differ(len(inputs), len(targets)))
    return inputs.assign(**{target: targets.array})


# An explanation


def explained_rows(explanation: Explanation, label: Any, row: int | None) -> ExplainedRows:
    """For one class. `row` helps to choose it, if there is no `label`."""
    values, base, name = explanation.values, explanation.base_values[0], None
    if explanation.output_names is None:
        if label is not None:
            raise SettingError(messages.label_for_number())
    else:
        place = _class_position(explanation, explanation.output_names, label, row)
        name = explanation.output_names[place]
        if values.ndim == 3:
            values, base = values[..., place], base[place]
        elif place == 0:  # Two classes have one score, which is that of the second.
            values, base = -values, -base
    return ExplainedRows(
        explanation.schema,
        explanation.data,
        values,
        float(base),
        name,
        explanation.on_raw_scores,
        explanation.note,
    )


def _class_position(explanation: Explanation, names: list[str], label: Any, row: int | None) -> int:
    if label is not None:
        if spell(label) not in names:
            raise SettingError(messages.not_one_of("label", label, names))
        return names.index(spell(label))
    if len(names) == 2:
        return 1
    if row is None:
        return int(explanation.base_values[0].argmin())
    return int((explanation.base_values[row] + explanation.values[row].sum(axis=0)).argmax())
