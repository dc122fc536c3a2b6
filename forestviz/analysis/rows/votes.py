"""What each tree says about one row."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.what_if import WhatIf, changed_features, what_if_values
from forestviz.kernels.structs import Array
from forestviz.model.arrays import likeliest
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel


@dataclass(frozen=True, eq=False)
class TreeVotes:
    run: Run
    row: int
    values: Array  # (1, columns), with any what-if values.
    changed: tuple[str, ...]
    as_it_is: Array  # The prediction for the row's own values.
    prediction: Array  # The model's class probabilities, or its one number.
    answers: Array  # By tree: a class, a number, or what a boosting tree adds.
    out_of_bag: Array | None = None  # The prediction of the trees that did not draw this training row.


def tree_answers(model: Ensemble, values: Array) -> Array:
    """For one encoded row."""
    outputs = np.concatenate([tree.predict(values) for tree in model.trees])
    return likeliest(outputs) if model.trees[0].classes else model.as_answers(outputs[:, 0])


def votes_for_row(run: Run, row: int, what_if: WhatIf, cancel: Cancel) -> TreeVotes:
    dataset, model = run.dataset, run.model
    own, values = dataset.values[[row]], what_if_values(dataset, row, what_if)
    answers = tree_answers(model, values)
    changed = tuple(dataset.schema[feature].name for feature in changed_features(own, values))
    as_it_is, prediction = model.predict(np.concatenate([own, values]))
    every = run.out_of_bag(cancel) if row < dataset.n_training else None
    out_of_bag = None if every is None or np.isnan(every[row, 0]) else every[row]
    return TreeVotes(run, row, values, changed, as_it_is, prediction, answers, out_of_bag)
