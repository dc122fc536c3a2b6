"""Small histograms of the columns that are in view, made in the background."""

from collections.abc import Callable, Iterator
from functools import partial

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.histogram import Histogram, profile
from forestviz.gui.store.jobs import JobRunner
from forestviz.workers import Cancel


class Profiles:
    """An old picture stays until its successor is ready, unless its colours would mean something else."""

    def __init__(self, runner: JobRunner, redraw: Callable[[], None]) -> None:
        self._runner = runner
        self._redraw = redraw
        self._dataset: Dataset | None = None
        self._fresh: set[str] = set()
        self.pictures: dict[str, Histogram] = {}

    def request(self, dataset: Dataset, names: list[str]) -> None:
        if (before := self._dataset) is not dataset:
            self._dataset, self._fresh = dataset, set()
            if before is None or (before.source, before.classes) != (dataset.source, dataset.classes):
                self.pictures = {}
        if wanted := [name for name in names if name not in self._fresh]:
            self._runner.submit(partial(_profiles, dataset, wanted), self._take)

    def _take(self, result: tuple[str, Histogram]) -> None:
        self.pictures[result[0]] = result[1]
        self._fresh.add(result[0])
        self._redraw()


def _profiles(dataset: Dataset, names: list[str], cancel: Cancel) -> Iterator[tuple[str, Histogram]]:
    for name in names:
        cancel.check()
        yield name, profile(dataset, name)
