"""A model with its rows and its scores. A fit gives a stream of these."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from forestviz.analysis.fit.axes import AXIS_TREES, first_surface
from forestviz.analysis.fit.curves import OUT_OF_BAG, Curves, Scorer
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.recipe import Recipe
from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery import RecoveredHistory
from forestviz.kernels.structs import Array
from forestviz.learn.edits import DormantEdit
from forestviz.learn.fit import Fitted, fit_in_steps
from forestviz.learn.history import History
from forestviz.learn.learner import learner_for
from forestviz.learn.out_of_bag import Sampler, predict_out_of_bag
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.model.decision import Decision
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

_STRETCH = 3_000_000  # Rows × trees between looks at the cancel flag.
_PAUSE = 0.4  # Seconds between runs. A quicker fit gives only its last.
_SOON = 0.6  # Seconds. Drawing a run so near the end would mostly delay the last one.


@dataclass(frozen=True, eq=False)
class Run:
    dataset: Dataset
    model: Ensemble
    history: History | None  # None for an imported model.
    curves: Curves
    guess: Array  # What to predict with no columns to go on: class shares, or the mean.
    guess_score: dict[str, Array]
    axes: tuple[str, str | None]  # The two columns that show the most.
    seconds: float
    finished: bool
    is_prefix: bool = False  # Whether it is only the first rounds of a longer run.
    _predictions: list[Array] = field(default_factory=list)
    _out_of_bag: list[Array] = field(default_factory=list)
    provenance: Provenance | None = None  # Of a model that was fitted outside the window.
    recovered: RecoveredHistory | None = None  # Of an imported model, if it learned from the dataset's rows.
    _undecided: "Run | None" = None
    surface_mode: str = "typical"  # The one that suits `axes`. A project saves the view's mode instead.

    @property
    def decision(self) -> Decision:
        return self.model.decision

    @property
    def undecided(self) -> "Run":
        """The fit as it was before any decision, which stays the same object while the decision changes."""
        return self._undecided or self

    @property
    def has_predictions(self) -> bool:
        """Whether `predictions` and `out_of_bag` would return at once."""
        return bool(self._predictions) and (bool(self._out_of_bag) or OUT_OF_BAG not in self.curves.roles)

    def predictions(self, cancel: Cancel) -> Array:
        """For each row of the dataset. A finished fit has them already."""
        if not self._predictions:
            self._predictions.append(
                predict_in_stretches(self.model, self.dataset.values, cancel, self.n_jobs)
            )
        return self._predictions[0]

    def out_of_bag(self, cancel: Cancel) -> Array | None:
        """For each training row, by the trees that did not draw it, or NaN. None without a bootstrap."""
        if OUT_OF_BAG not in self.curves.roles:
            return None
        if not self._out_of_bag:
            bags = self.bags()
            assert bags is not None
            values = self.dataset.training.values
            self._out_of_bag.append(predict_out_of_bag(self.model, bags, values, cancel))
        return self._out_of_bag[0]

    def bags(self) -> Sampler | None:
        """What tells the rows that each tree drew. None without a bootstrap."""
        return bags_of(self.dataset, self.settings, self.recovered)

    @property
    def is_imported(self) -> bool:
        """Whether it cannot be trained again."""
        return self.history is None

    @property
    def settings(self) -> Settings | None:
        return None if self.history is None else self.history.settings

    @property
    def n_jobs(self) -> int | None:
        return None if self.history is None else self.history.settings.n_jobs

    @property
    def fitted(self) -> Fitted | None:
        return None if self.history is None else Fitted(self.model, self.history)

    @property
    def recipe(self) -> Recipe | None:
        return (
            None if self.settings is None else Recipe(self.dataset.source, self.dataset.task, self.settings)
        )

    @property
    def as_made(self) -> Recipe | None:
        """The recipe for just the trees that there are, which differs if the fit was cut short."""
        recipe = self.recipe
        if recipe is None or (self.finished and not self.is_prefix):
            return recipe
        return recipe._replace(settings=replace(recipe.settings, n_estimators=self.n_rounds))

    @property
    def n_rounds(self) -> int:
        return self.model.n_rounds

    @property
    def is_partly_split(self) -> bool:
        """Whether it is a single tree that the timeline has cut short, which no settings would give."""
        tree = self.model.trees[0]
        return self.model.is_single_tree and tree.grown is None and tree.n_nodes < tree.n_ids

    @property
    def is_boosted(self) -> bool:
        """Whether each round is known to depend on those before it."""
        if self.settings is not None:
            return self.settings.is_boosted
        return self.model.is_additive or self._method is Method.ADABOOST

    @property
    def is_forest(self) -> bool:
        if self.settings is not None:
            return self.settings.traits.draws_columns
        return self._method in (Method.RANDOM_FOREST, Method.EXTRA_TREES)

    @property
    def _method(self) -> Method | None:
        return None if self.provenance is None else self.provenance.method

    @property
    def round_errors(self) -> tuple[float, ...]:
        """AdaBoost's weighted errors; empty for any other model."""
        return () if self.history is None else self.history.round_errors

    @property
    def note(self) -> str:
        return "" if self.history is None or self.history.note is None else str(self.history.note)

    @property
    def dormant_edits(self) -> tuple[DormantEdit, ...]:
        return () if self.history is None else self.history.dormant_edits(self.model)


def bags_of(
    dataset: Dataset, settings: Settings | None, recovered: RecoveredHistory | None = None
) -> Sampler | None:
    if settings is not None:
        return learner_for(dataset.training, settings) if settings.has_out_of_bag else None
    return recovered if recovered is not None and recovered.has_out_of_bag else None


def predict_in_stretches(model: Ensemble, values: Array, cancel: Cancel, n_jobs: int | None = None) -> Array:
    predictions = []
    step = 1000 + _STRETCH // len(model.trees)
    for start in range(0, len(values) or 1, step):
        cancel.check()
        predictions.append(model.predict(values[start : start + step], n_jobs))
    return np.concatenate(predictions)


def fit_model(training: Training, settings: Settings, cancel: Cancel) -> Ensemble:
    """A model alone, without scores or steps."""
    return deque(fit_in_steps(training, settings, cancel), maxlen=1)[0].model


def run_fit(
    dataset: Dataset, settings: Settings, cancel: Cancel, reusing: Run | None = None
) -> Iterator[Run]:
    scorer = Scorer(dataset, settings.checked(), cancel, bags_of(dataset, settings))
    # A single tree is scored as it is pruned, and a median of trees does not follow each row's leaves.
    is_followed = not settings.traits.is_single and (settings.classify or not settings.traits.reweighs_rows)
    earlier, observer = reusing.fitted if reusing else None, scorer.ends.observe if is_followed else None
    with closing(fit_in_steps(dataset.training, settings, cancel, earlier, observer)) as fits:
        yield from _scored(dataset, scorer, fits, settings.n_estimators, cancel)


def run_of(
    dataset: Dataset,
    model: Ensemble,
    cancel: Cancel,
    history: History | None = None,
    recovered: RecoveredHistory | None = None,
) -> Run:
    """Score a model that was made elsewhere, and whose schema and classes are the dataset's."""
    settings = None if history is None else history.settings
    scorer = Scorer(dataset, settings, cancel, bags_of(dataset, settings, recovered))
    *_, run = _scored(dataset, scorer, [(model, history)], model.n_rounds, cancel)
    return replace(run, recovered=recovered)


def _scored(
    dataset: Dataset,
    scorer: Scorer,
    fits: Iterable[tuple[Ensemble, History | None]],
    n_rounds: int,
    cancel: Cancel,
) -> Iterator[Run]:
    started = reported = time.perf_counter()
    baseline = scorer.baseline()

    def run_so_far(model: Ensemble, history: History | None, earlier: Run | None, finished: bool) -> Run:
        if earlier is not None and len(earlier.model.trees) >= AXIS_TREES:
            axes, mode = earlier.axes, earlier.surface_mode
        else:
            axes, mode = first_surface(dataset, model)
        curves = scorer.curves(model)
        known = [scorer.predictions(model)] if finished else []
        if finished and not model.is_single_tree:  # A single tree's score is complete already.
            scorer.complete(curves.score, known[0])
        out_of_bag = [scorer.out_of_bag()] if finished and OUT_OF_BAG in curves.roles else []
        seconds = time.perf_counter() - started
        run = Run(
            dataset, model, history, curves, *baseline, axes, seconds, finished, False, known, out_of_bag
        )
        return replace(run, surface_mode=mode)

    latest = None
    for model, history in fits:
        cancel.check()  # Quick trees are grown long before they are scored.
        scorer.follow(model)
        now = time.perf_counter()
        seconds_left = (now - started) * (n_rounds / model.n_rounds - 1)
        if now - reported > _PAUSE and seconds_left > _SOON and not model.is_single_tree:
            yield (latest := run_so_far(model, history, latest, False))
            reported = time.perf_counter()
    yield run_so_far(model, history, latest, True)
