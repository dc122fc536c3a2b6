"""Spends a budget of time on trials, and leaves enough of it to fit the winner on all the training rows."""

import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from forestviz.analysis.evaluation.cross_validation import edits_notes
from forestviz.analysis.evaluation.folds import folds_of
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.tuning.budget import Budget, count_folds, round_seconds
from forestviz.analysis.tuning.choice import equals_of_best, simplest_of_best
from forestviz.analysis.tuning.proposals import Proposals, portfolio
from forestviz.analysis.tuning.trial import Clock, Trial, TrialRows, run_trial
from forestviz.errors import SettingError
from forestviz.learn.settings import Settings
from forestviz.text.facts import Fact
from forestviz.text.messages import tuning as messages
from forestviz.workers import Cancel, Cancelled, at_this_priority

_MOST_WIDER, _MOST_SLOWER = 60, 4  # Trials. More would mostly fit the noise of the folds.
_CELLS_PER_THREAD = 25_000  # With fewer, a tree grows so quickly that threads only take turns at the GIL.


@dataclass(frozen=True, eq=False)
class Search:
    """As far as it has come."""

    dataset: Dataset
    score: Score
    trials: tuple[Trial, ...]  # The first is of the current settings.
    best: Trial
    notes: tuple[Fact, ...]  # On the folds.
    cautions: tuple[Fact, ...]  # How the model that was judged differs from the current one.

    @property
    def current(self) -> Trial:
        return self.trials[0]


def search(
    dataset: Dataset,
    current: Settings,
    score: Score,
    seconds: float,
    cancel: Cancel,
    is_fitted: bool = True,
    clock: Clock = time.perf_counter,
) -> Generator[Search, None, None]:
    """`is_fitted` says that the current model is at hand, so that keeping it takes no time."""
    started = clock()
    folds = folds_of(dataset)
    notes = folds.notes
    cautions = edits_notes(current)
    current = replace(current, edits=())

    # The last folds are the ones that learn from most rows, where they follow dates.
    pilot = TrialRows.of(dataset, folds.folds[-1:])
    n_workers = _count_workers(current.n_jobs, pilot.learned[0].values.size)
    boosting_round, current_round = (
        round_seconds(pilot.learned[0], settings, seconds, clock, cancel)
        for settings in (replace(next(portfolio(current)), n_jobs=1), current)
    )
    n_current_rounds = 1 if current.traits.is_single else current.n_estimators
    n_folds = count_folds(
        seconds, n_workers, len(pilot.held[0]), boosting_round, current_round * n_current_rounds
    )
    rows = TrialRows.of(dataset, folds.folds[-n_folds:])
    if n_folds < len(folds.folds):
        notes += (messages.some_folds_used(n_folds),)
    budget = Budget(seconds, started, clock, dataset.n_training / rows.n_learned)

    allowance = budget.for_current(is_fitted)
    trials = [run_trial(rows, current, score, allowance, False, clock, cancel)]
    if is_fitted and trials[0].is_cut_short:
        cautions += (messages.current_model_cut_short(trials[0].settings.n_estimators),)

    def report() -> Search:
        return Search(dataset, score, tuple(trials), simplest_of_best(trials), notes, cautions)

    def reserved() -> float:
        to_fit = [each for each in equals_of_best(trials) if each is not trials[0] or not is_fitted]
        return max((each.seconds for each in to_fit), default=0.0)

    def run(batch: Sequence[Settings | None], allowance: float) -> bool:
        found = parallel(
            delayed(at_this_priority(_attempt))(rows, settings, score, allowance, clock, cancel)
            for settings in batch
            if settings
        )
        cancel.check()
        trials.extend(replace(each, settings=_like(current, each.settings)) for each in found if each)
        return any(batch)

    yield report()
    proposals = Proposals(current)
    with Parallel(n_workers, prefer="threads", batch_size=1) as parallel:
        affordable = budget.usual_allowance / (boosting_round * len(rows.learned))
        for _ in range(0, max(_MOST_WIDER, 3 * n_workers), n_workers):
            allowance = budget.for_wider(reserved(), is_first=len(trials) == 1)
            if not allowance:
                break
            if not run([proposals.wider(trials[1:], affordable) for _ in range(n_workers)], allowance):
                break
            yield report()
        for _ in range(0, max(_MOST_SLOWER, 2 * n_workers), n_workers):
            allowance = budget.for_slower(reserved())
            if not allowance:
                break
            if not run([proposals.slower(trials[1:], allowance) for _ in range(n_workers)], allowance):
                break
            yield report()


def _count_workers(n_jobs: int | None, n_cells: int) -> int:
    backend, _ = get_active_backend(prefer="threads")
    n_workers: int = backend.effective_n_jobs(-1 if n_jobs is None else n_jobs)
    shares_gil = getattr(backend, "uses_threads", False)
    return min(n_workers, 1 + n_cells // _CELLS_PER_THREAD) if shares_gil else n_workers


def _attempt(
    rows: TrialRows, settings: Settings, score: Score, seconds: float, clock: Clock, cancel: Cancel
) -> Trial | None:
    """On one thread, since the trials share the cores. Some learners refuse some tables."""
    with suppress(SettingError, Cancelled):
        stops_early = settings.traits.fits_residuals
        return run_trial(rows, replace(settings, n_jobs=1), score, seconds, stops_early, clock, cancel)
    return None


def _like(current: Settings, settings: Settings) -> Settings:
    """With the user's threads again."""
    return replace(settings, n_jobs=None if settings.traits.is_single else current.n_jobs)
