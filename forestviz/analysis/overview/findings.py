"""All that the report says of a model before it shows any figure."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.analysis.explain.direction import Direction, direction_of
from forestviz.analysis.explain.drivers import Drivers, drivers_of, explained_class
from forestviz.analysis.explain.intervals import intervals_of
from forestviz.analysis.explain.intervals_check import IntervalCheck, check_on_test_rows
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.overview.checks import Check
from forestviz.analysis.overview.overview import Overview, fit_checks, overview_of
from forestviz.analysis.scoring.choice import headline_score
from forestviz.analysis.scoring.rarity import class_weights
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.weak_spots.spots import FEW_ROWS, Spot, Spots, weak_spots
from forestviz.errors import DataError, SettingError
from forestviz.workers import Cancel

_MOST_DRIVERS, _MOST_OF_EACH_CLASS, _MOST_CLASSES = 5, 3, 4
_LEAST_SIZE = 0.05  # Of the first driver's.
_MOST_SPOTS, _CLEARLY_WORSE = 3, 1.25


class MainDrivers(NamedTuple):
    drivers: Drivers
    main: tuple[Direction, ...]


@dataclass(frozen=True, eq=False)
class Findings:
    run: Run
    score: Score  # The headline.
    overview: Overview
    checks: tuple[Check, ...]
    drivers: tuple[MainDrivers, ...]  # One for each explained class. The figures are of the first.
    spots: Spots | None  # None if there are no rows to search.
    ranges: IntervalCheck | None
    pinned: Run | None

    @property
    def clear_spots(self) -> list[Spot]:
        """Those that are still clearly worse than the other rows, where they were measured."""
        if self.spots is None:
            return []
        return [spot for spot in self.spots.spots if _is_confirmed(spot, self.spots.loss)][:_MOST_SPOTS]


def _is_confirmed(spot: Spot, overall: float) -> bool:
    if len(spot.rows) < FEW_ROWS or spot.share >= 1:
        return False
    elsewhere = (overall - spot.share * spot.loss) / (1 - spot.share)
    return spot.loss > _CLEARLY_WORSE * elsewhere


def findings_of(run: Run, key: str, class_name: str | None, pinned: Run | None, cancel: Cancel) -> Findings:
    """`key` names the headline score. This may train the model again, several times."""
    score = headline_score(run.dataset, key, run.decision)
    for each in filter(None, (run, pinned)):
        complete_curves(each, score, cancel)
    overview = overview_of(run, cancel)
    checks = overview.checks + deque(fit_checks(run.undecided, cancel), maxlen=1)[0]
    labels = _explained_classes(run.dataset, class_name)
    most = _MOST_DRIVERS if len(labels) == 1 else _MOST_OF_EACH_CLASS
    # The first comes last, since only the last class's contributions are kept for the figures.
    drivers = [_main_drivers(run, label, most, cancel) for label in reversed(labels)][::-1]
    return Findings(
        run, score, overview, checks, tuple(drivers), _spots(run, cancel), _ranges(run, cancel), pinned
    )


def _explained_classes(dataset: Dataset, name: str | None) -> list[int | None]:
    """What drives one of many classes says little about the others, so the commonest are added."""
    shown = explained_class(dataset, name)
    if len(dataset.classes) <= 2:
        return [shown]
    commonest = np.argsort(-class_weights(dataset), kind="stable").tolist()
    return list(dict.fromkeys([shown, *commonest]))[:_MOST_CLASSES]


def _main_drivers(run: Run, label: int | None, most: int, cancel: Cancel) -> MainDrivers:
    drivers = deque(drivers_of(run, label, cancel), maxlen=1)[0]
    least = _LEAST_SIZE * drivers.sizes.max()
    features = [feature for feature in drivers.ranking[:most].tolist() if drivers.sizes[feature] > least]
    return MainDrivers(drivers, tuple(direction_of(drivers, feature) for feature in features))


def _spots(run: Run, cancel: Cancel) -> Spots | None:
    try:
        return weak_spots(run, cancel)
    except (DataError, SettingError):
        return None


def _ranges(run: Run, cancel: Cancel) -> IntervalCheck | None:
    if run.model.classes or not run.dataset.n_test:
        return None
    try:
        return check_on_test_rows(run, intervals_of(run, cancel), cancel)
    except (DataError, SettingError):
        return None
