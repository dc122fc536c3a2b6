"""Small histograms of the columns that are in view, made in the background."""

from collections.abc import Callable, Iterator
from functools import partial

from forestviz.analysis.fit.problem import Problem
from forestviz.analysis.histogram import Histogram, profile
from forestviz.gui.store.jobs import Lane
from forestviz.learn.workers import Cancel


class Profiles:
    """An old picture stays until its successor is ready, unless its colours would mean something else."""

    def __init__(self, lane: Lane, redraw: Callable[[], None]) -> None:
        self._lane, self._redraw = lane, redraw
        self._problem: Problem | None = None
        self._fresh: set[str] = set()
        self.pictures: dict[str, Histogram] = {}

    def request(self, problem: Problem, names: list[str]) -> None:
        if (before := self._problem) is not problem:
            self._problem, self._fresh = problem, set()
            if before is None or (before.source, before.classes) != (problem.source, problem.classes):
                self.pictures = {}
        if wanted := [name for name in names if name not in self._fresh]:
            self._lane.submit(partial(_profiles, problem, wanted), self._take)

    def _take(self, result: tuple[str, Histogram]) -> None:
        self.pictures[result[0]] = result[1]
        self._fresh.add(result[0])
        self._redraw()


def _profiles(problem: Problem, names: list[str], cancel: Cancel) -> Iterator[tuple[str, Histogram]]:
    for name in names:
        cancel.check()
        yield name, profile(problem, name)
