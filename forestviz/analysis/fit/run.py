"""One fit, as a stream of progress records."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from forestviz.analysis.fit.axes import AXIS_TREES, telling_axes
from forestviz.analysis.fit.curves import OUT_OF_BAG, Curves, Scorer
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.recipe import Recipe
from forestviz.kernels.structs import Array
from forestviz.learn.fit import fit_in_steps
from forestviz.learn.forest import Forest
from forestviz.learn.model import Model
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel

_STRETCH = 3_000_000  # Rows × trees between looks at the cancel flag.
_PAUSE = 0.4  # Seconds between records. A quicker fit gives only its last.


@dataclass(frozen=True, eq=False)
class Run:
    dataset: Dataset
    model: Model
    curves: Curves
    guess: Array  # What to predict with no columns to go on: class shares, or the mean.
    guess_score: dict[str, Array]
    axes: tuple[str, str | None]  # The two columns that show the most.
    seconds: float
    finished: bool
    is_prefix: bool = False  # Whether it is only the first rounds of a longer run.
    _predictions: list[Array] = field(default_factory=list)
    _out_of_bag: list[Array] = field(default_factory=list)

    def predictions(self, cancel: Cancel) -> Array:
        """For each row of the problem. A finished fit has them already."""
        if not self._predictions:
            self._predictions.append(predict_in_stretches(self.model, self.dataset.values, cancel))
        return self._predictions[0]

    def out_of_bag(self, cancel: Cancel) -> Array | None:
        """For each training row, by the trees that did not draw it, or NaN. None without a bootstrap."""
        if not isinstance(self.model, Forest) or OUT_OF_BAG not in self.curves.roles:
            return None
        if not self._out_of_bag:
            self._out_of_bag.append(self.model.predict_out_of_bag(self.dataset.training, cancel))
        return self._out_of_bag[0]

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.dataset.source, self.dataset.task, self.model.settings)

    @property
    def as_made(self) -> Recipe:
        """The recipe for just the trees that there are, which differs if the fit was cut short."""
        settings = self.model.settings
        return self.recipe._replace(
            settings=settings
            if self.finished and not self.is_prefix
            else replace(settings, n_estimators=self.n_rounds)
        )

    @property
    def n_rounds(self) -> int:
        return len(self.model.trees) // self.model.trees_per_round


def predict_in_stretches(model: Model, values: Array, cancel: Cancel) -> Array:
    predictions, step = [], 1000 + _STRETCH // len(model.trees)
    for start in range(0, len(values) or 1, step):
        cancel.check()
        predictions.append(model.predict(values[start : start + step]))
    return np.concatenate(predictions)


def run_fit(
    dataset: Dataset, settings: Settings, cancel: Cancel, reusing: Model | None = None
) -> Iterator[Run]:
    started = reported = time.perf_counter()
    scorer = Scorer(dataset, settings.checked(), cancel)
    baseline = scorer.baseline()

    def record(model: Model, earlier: Run | None, finished: bool) -> Run:
        is_settled = earlier is not None and len(earlier.model.trees) >= AXIS_TREES
        axes = earlier.axes if earlier is not None and is_settled else telling_axes(dataset, model)
        curves = scorer.curves(model)
        known = [scorer.predictions(model)] if finished else []
        if finished and settings.learner != "tree":  # A single tree's score is complete already.
            scorer.complete(curves.score, known[0])
        out_of_bag = [scorer.out_of_bag()] if finished and OUT_OF_BAG in curves.roles else []
        seconds = time.perf_counter() - started
        return Run(dataset, model, curves, *baseline, axes, seconds, finished, False, known, out_of_bag)

    latest = None
    with closing(fit_in_steps(dataset.training, settings, cancel, reusing)) as models:
        for model in models:
            cancel.check()  # Quick trees are grown long before they are scored.
            scorer.follow(model)
            if time.perf_counter() - reported > _PAUSE and settings.learner != "tree":
                yield (latest := record(model, latest, False))
                reported = time.perf_counter()
    yield record(model, latest, True)
