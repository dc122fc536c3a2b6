"""One fit, as a stream of progress records."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from forestviz.analysis.axes import AXIS_TREES, telling_axes
from forestviz.analysis.curves import Curves, Scorer
from forestviz.analysis.problem import Problem
from forestviz.kernels.records import Array
from forestviz.learn.fit import fit_in_steps
from forestviz.learn.model import Model
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel

_PAUSE = 0.4  # Seconds between records. A quicker fit gives only its last.


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    model: Model
    curves: Curves
    guess: Array  # What to predict with no columns to go on: class shares, or the mean.
    guess_score: dict[str, Array]
    axes: tuple[str, str | None]  # The two columns that show the most.
    seconds: float
    finished: bool

    @property
    def n_rounds(self) -> int:
        return len(self.model.trees) // self.model.trees_per_round


def run_fit(problem: Problem, settings: Settings, cancel: Cancel) -> Iterator[Run]:
    started = reported = time.perf_counter()
    scorer = Scorer(problem, settings.checked(), cancel)
    baseline, axes = scorer.baseline(), None

    def record(model: Model, finished: bool) -> Run:
        nonlocal axes
        if axes is None or n_recorded < AXIS_TREES:
            axes = telling_axes(problem, model)
        return Run(
            problem, model, scorer.curves(model), *baseline, axes, time.perf_counter() - started, finished
        )

    n_recorded = 0
    with closing(fit_in_steps(problem.training, settings, cancel)) as models:
        for model in models:
            scorer.follow(model)
            if time.perf_counter() - reported > _PAUSE and settings.learner != "tree":
                yield record(model, False)
                reported, n_recorded = time.perf_counter(), len(model.trees)
    yield record(model, True)
