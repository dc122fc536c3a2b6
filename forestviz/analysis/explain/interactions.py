"""Which pairs of columns act together, by their SHAP interaction values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forestviz.analysis.explain.contributions import has_raw_scores, scale_of_totals
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.throttle import Throttle
from forestviz.kernels.structs import Array
from forestviz.model.ensemble import Ensemble
from forestviz.model.shap import Interactions, shap_of
from forestviz.workers import Cancel

_MOST_COLUMNS = 16  # A pair is measured if one of its columns is among so many that matter most.
_WORK = 100_000_000  # Rows × nodes, for each column.
_FEW_ROWS, _LEAST_ROWS, _MOST_ROWS = 3, 32, 512
_ROUNDING = 1e-9  # Of the SHAP values. An interaction below that is none.


@dataclass(frozen=True, eq=False)
class Pairs:
    """The arrays are by pair, the strongest first. Pairs that never act together are left out."""

    firsts: Array  # Of the two columns, the one that matters more.
    seconds: Array
    strengths: Array  # The mean size of what the two add together, beyond what each adds alone.
    on_raw_scores: bool  # Otherwise the strengths are in the target's units, or in probability.
    n_rows: int
    progress: float

    def partner_of(self, column: int) -> int | None:
        """The column that it acts with most."""
        places = np.flatnonzero((self.firsts == column) | (self.seconds == column))
        return int(self.firsts[places[0]] + self.seconds[places[0]] - column) if len(places) else None


def pairs_of(
    model: Ensemble, values: Array, label: int | None, cancel: Cancel, n_jobs: int | None = None
) -> Iterator[Pairs]:
    """On a sample of the encoded rows, for one class or as the mean over all. Each result has more pairs."""
    values = _affordable(model, values)
    outputs, scale = _outputs(model, label), 2 * scale_of_totals(model)  # Each of the two gets a half.
    if has_raw_scores(model) and model.n_totals == 2:  # The log odds are the difference of two totals.
        scale *= 2
    importances = np.abs(shap_of(model, values, cancel, outputs, n_jobs).values).mean(axis=(0, 2))
    order = np.argsort(-importances, kind="stable")
    measured = order[:_MOST_COLUMNS][: max(1, np.count_nonzero(importances) - 1)]
    interactions, throttle = Interactions(model, values, outputs, cancel, n_jobs), Throttle()
    strengths = np.zeros((len(measured), len(order)))  # Both axes follow `order`.
    least = _ROUNDING * scale * importances.max()
    for place, column in enumerate(measured.tolist()):
        sizes = scale * np.abs(interactions.of(column)).mean(axis=(0, 2))
        strengths[place, place + 1 :] = sizes[order[place + 1 :]]
        if place + 1 == len(measured) or throttle.is_due():
            firsts, seconds = np.nonzero(strengths > least)
            ranking = np.argsort(-strengths[firsts, seconds], kind="stable")
            firsts, seconds = firsts[ranking], seconds[ranking]
            progress = (place + 1) / len(measured)
            yield Pairs(
                order[firsts],
                order[seconds],
                strengths[firsts, seconds],
                has_raw_scores(model),
                len(values),
                progress,
            )


def strongest_partner(
    model: Ensemble, values: Array, column: int, label: int | None, cancel: Cancel, n_jobs: int | None = None
) -> int | None:
    """The column that it acts with most, on the rows that `pairs_of` takes, without measuring other pairs."""
    values, outputs = _affordable(model, values), _outputs(model, label)
    sizes = np.abs(Interactions(model, values, outputs, cancel, n_jobs).of(column)).mean(axis=(0, 2))
    usual = np.abs(shap_of(model, values[:_FEW_ROWS], cancel, outputs, n_jobs).values).max()
    return int(sizes.argmax()) if sizes.max() > _ROUNDING * usual else None


def _affordable(model: Ensemble, values: Array) -> Array:
    n_nodes = sum(tree.n_ids for tree in model.trees)
    return np.asarray(values[some_rows(len(values), min(max(_WORK // n_nodes, _LEAST_ROWS), _MOST_ROWS))])


def _outputs(model: Ensemble, label: int | None) -> list[int]:
    if model.n_totals <= 2:
        return [model.n_totals - 1]
    return list(range(model.n_totals)) if label is None else [label]
