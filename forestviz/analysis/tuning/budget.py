"""How a search divides its time."""

import math
from contextlib import closing
from dataclasses import dataclass, replace

from forestviz.analysis.tuning.trial import Clock
from forestviz.learn.fit import Fitted, fit_in_steps
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.workers import Cancel

SECONDS = 30
# Shares of the whole budget.
_PILOT = 0.01
_CURRENT = 0.4
_WIDER = 0.6  # By then, the search turns to lower learning rates.
_TRIAL = 0.12
_LEAST_TRIAL = 0.02
_FINAL_FIT = 0.45

_PILOT_ROUNDS = 10
_ENOUGH_ROWS = 12_000  # Held rows. Beyond these, more trials tell more than more folds.
_FEW_ROWS = 2000
_FEW_ROWS_FAVOUR = 10
_WANTED_ROUNDS = 1500  # On each fold, over all the trials.
_GROWTH = 1.1  # A fit's time grows with this power of its rows, as they outgrow the caches.
_TICK = 1e-6  # A coarse clock can show no time at all.


@dataclass(frozen=True)
class Budget:
    """Its methods give the seconds that the next trials may take, or 0 if there is no time for them."""

    seconds: float
    started: float
    clock: Clock
    row_ratio: float  # The rows of the final fit, over those that a trial learns from in all its folds.

    @property
    def usual_allowance(self) -> float:
        return self.seconds * min(_TRIAL, _FINAL_FIT / self._final_ratio)

    def for_current(self, is_fitted: bool) -> float:
        return self.seconds * (_CURRENT if is_fitted else min(_CURRENT, _FINAL_FIT / self._final_ratio))

    def for_wider(self, reserved: float, is_first: bool) -> float:
        """`reserved` is how long the trial took whose settings may have to be fitted at the end."""
        if self._spent > self.seconds * _WIDER and not is_first:
            return 0.0
        return min(self.usual_allowance, self.for_slower(reserved))

    def for_slower(self, reserved: float) -> float:
        left = self.seconds - self._spent
        allowance = min(left / (1 + self._final_ratio), left - reserved * self._final_ratio)
        return allowance if allowance > self.usual_allowance * _LEAST_TRIAL / _TRIAL else 0.0

    @property
    def _spent(self) -> float:
        return self.clock() - self.started

    @property
    def _final_ratio(self) -> float:
        return float(max(self.row_ratio, self.row_ratio**_GROWTH))


def count_folds(
    seconds: float, n_workers: int, n_held: int, boosting_round: float, current_fit: float
) -> int:
    """How many are worth their time, given the rows that one holds and the seconds that those take on it."""
    for_trials = seconds * _WIDER * n_workers / (boosting_round * _WANTED_ROUNDS)
    for_current = seconds * _CURRENT / current_fit
    # On a few hundred rows the winner would be luck, so more folds come before more trials.
    needed = min(math.ceil(_FEW_ROWS / n_held), for_trials * _FEW_ROWS_FAVOUR, for_current)
    affordable = min(for_trials, for_current / 2)
    return max(1, int(min(max(affordable, needed), math.ceil(_ENOUGH_ROWS / n_held))))


def round_seconds(
    training: Training, settings: Settings, seconds: float, clock: Clock, cancel: Cancel
) -> float:
    """From a few rounds. The first also bins the columns, so it counts only if there is no other."""
    times = [clock()]
    n_rounds = [0]
    with closing(fit_in_steps(training, settings, cancel)) as steps:
        for fitted in steps:
            times.append(clock())
            n_rounds.append(fitted.model.n_rounds)
            if len(times) > 2 and (len(times) > _PILOT_ROUNDS or times[-1] - times[0] > seconds * _PILOT):
                break
    first = int(n_rounds[-1] > n_rounds[1])
    return max((times[-1] - times[first]) / (n_rounds[-1] - n_rounds[first]), _TICK)


def fit_until(deadline: float, clock: Clock, training: Training, settings: Settings) -> Fitted:
    """Should the time run out, the model keeps the rounds that it has, and its settings say so."""
    with closing(fit_in_steps(training, settings, Cancel())) as steps:
        for model, history in steps:
            if clock() >= deadline and model.n_rounds < settings.n_estimators and not model.is_single_tree:
                shorter = replace(settings, n_estimators=model.n_rounds)
                return Fitted(model, replace(history, settings=shorter))
    return Fitted(model, history)
