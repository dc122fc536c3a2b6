"""What to try next: a portfolio, then small changes to the leaders, then lower learning rates."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forestviz.analysis.tuning.trial import Trial
from forestviz.learn.settings import Settings
from forestviz.learn.traits import Traits

# These say what the user wants of a model, so no score may overrule them.
KEPT = ("class_weight", "monotonic_cst", "log_target", "group_copies")

_MOST_ROUNDS = 3000
_RATES = (0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5)
_USUAL_RATE = 0.1
_USUAL_PATH = 25  # Rounds times the learning rate, by which most boosting has levelled off.
_SPARE_TIME = 1.5  # A lower rate peaks later than in proportion, and must run on to show that it has.
_LEAST_RATE_SHARE = 0.2  # Of the rate so far, in one step.
_MOST_DRAWS = 200


def _boosting(
    depth: int, leaf: int, columns: float | None, damping: float, rows: float = 1.0
) -> dict[str, Any]:
    return {
        "max_depth": depth,
        "min_samples_leaf": leaf,
        "max_features": columns,
        "l2_regularization": damping,
        "subsample": rows,
    }


_PORTFOLIO: tuple[tuple[str, dict[str, Any]], ...] = (
    ("gradient", _boosting(6, 10, 0.5, 3.0)),
    ("gradient", _boosting(3, 2, 0.5, 1.0)),
    ("gradient", _boosting(10, 20, 0.3, 10.0)),
    ("forest", {"n_estimators": 200, "min_samples_leaf": 3, "max_features": 0.3}),
    ("tree", {"max_depth": 3}),
    ("tree", {"max_depth": 6, "min_samples_leaf": 5}),
    ("gradient", _boosting(2, 5, 0.3, 3.0, 0.7)),
    ("gradient", _boosting(5, 1, 0.2, 10.0, 0.7)),
    ("forest", {"n_estimators": 200, "max_features": 0.5}),
    ("adaboost", {"n_estimators": 100, "max_depth": 4}),
)
_LEAF_SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200)
_COLUMN_SHARES = (0.1, 0.2, 0.3, 0.5, 0.7, None)
_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12)
_Steps = dict[str, tuple[Any, ...]]  # By setting, the values that are tried, in order.
_BOOSTING_STEPS: _Steps = {
    "max_depth": _DEPTHS,
    "min_samples_leaf": _LEAF_SIZES,
    "max_features": _COLUMN_SHARES,
    "l2_regularization": (0.0, 1.0, 3.0, 10.0, 30.0, 100.0),
    "subsample": (0.5, 0.7, 1.0),
    "max_bins": (32, 255, 1024),
    "loss": ("squared_error", "huber", "absolute_error"),
}
_FOREST_STEPS: _Steps = {"min_samples_leaf": _LEAF_SIZES, "max_features": _COLUMN_SHARES}
_TREE_STEPS: _Steps = {"max_depth": _DEPTHS, "min_samples_leaf": _LEAF_SIZES}


class Proposals:
    """It never proposes the same settings twice."""

    def __init__(self, current: Settings) -> None:
        self._random = np.random.default_rng(current.random_state)
        self._seen: set[Settings] = set()
        self._portfolio = list(portfolio(current))

    def wider(self, trials: Sequence[Trial], affordable_rounds: float) -> Settings | None:
        """Other settings, at a rate with which boosting can level off in that many rounds."""
        rate = _rate_from(max(_USUAL_RATE, _USUAL_PATH / affordable_rounds))
        ranked = [trial.settings for trial in _ranked(trials)] or self._portfolio
        neighbours = (self._neighbour(ranked) for _ in range(_MOST_DRAWS))
        return self._first_new(
            _at_rate(settings, rate) for source in (self._portfolio, neighbours) for settings in source
        )

    def slower(self, trials: Sequence[Trial], seconds: float) -> Settings | None:
        """The best boosting that would gain from a trial of that length."""
        boosted = [trial for trial in _ranked(trials) if trial.settings.traits.fits_residuals]
        return self._first_new(filter(None, (_prolonged(trial, seconds) for trial in boosted)))

    def _first_new(self, candidates: Iterable[Settings]) -> Settings | None:
        found = next((settings for settings in candidates if settings not in self._seen), None)
        if found is not None:
            self._seen.add(found)
        return found

    def _neighbour(self, ranked: Sequence[Settings]) -> Settings:
        """One of the first few, with two settings moved by a step or two."""
        settings = ranked[min(self._random.geometric(0.6), len(ranked)) - 1]
        steps = _steps_for(settings.traits)
        names = [name for name in steps if getattr(settings, name) in steps[name]]
        for name in self._random.permutation(names)[:2]:
            values = steps[name]
            place = values.index(getattr(settings, name)) + self._random.choice([-2, -1, -1, 1, 1, 2])
            settings = replace(settings, **{name: values[np.clip(place, 0, len(values) - 1)]})
        return settings


def _steps_for(traits: Traits) -> _Steps:
    if traits.fits_residuals:
        return _BOOSTING_STEPS
    if traits.draws_columns:
        return _FOREST_STEPS
    return _TREE_STEPS if traits.is_single else {}


def portfolio(current: Settings) -> Iterator[Settings]:
    for learner, changes in _PORTFOLIO:
        settings = Settings.defaults(learner, current.classify)
        kept = {name: getattr(current, name) for name in KEPT if name in settings.offered()}
        yield replace(settings, **changes, **kept, random_state=current.random_state)


def _prolonged(trial: Trial, seconds: float) -> Settings | None:
    """At the lowest rate that the time allows, or else with the rounds that it had no time for."""
    settings = trial.settings
    share = max(trial.seconds / seconds, settings.n_estimators / _MOST_ROUNDS)
    needed = share * _SPARE_TIME * (2 if trial.is_cut_short else 1)
    rate = _rate_from(settings.learning_rate * max(needed, _LEAST_RATE_SHARE))
    if rate < settings.learning_rate:
        return _at_rate(settings, rate)
    if trial.is_cut_short and share * _SPARE_TIME < 1:
        return replace(settings, n_estimators=int(settings.n_estimators / share))
    return None


def _ranked(trials: Sequence[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: trial.loss)


def _rate_from(least: float) -> float:
    return next((rate for rate in _RATES if rate >= least), _RATES[-1])


def _at_rate(settings: Settings, rate: float) -> Settings:
    if not settings.traits.fits_residuals:
        return settings
    return replace(settings, learning_rate=rate, n_estimators=_MOST_ROUNDS)
