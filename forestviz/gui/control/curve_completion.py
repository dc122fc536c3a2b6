"""Fills in the curves of a score that a fit does not count, once the user has chosen that score."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from forestviz.analysis.fit.curve_completion import fill_curves
from forestviz.analysis.fit.curves import Curves
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import Score
from forestviz.gui.control.controller import Controller
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.workers import Cancel

_Gap = tuple[Run, Curves, Score]


class CurveCompleter(QObject):
    """The curves are written in place, so `curves_version` is what tells the views to draw them again."""

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._store = controller.store
        self._runs = controller.runs
        self._watch = Watch()
        self._runner = self._store.new_runner("pane")
        self._runner.rested.connect(self._announce)
        self._store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._store.state
        shows_runs = state.view.page == "evaluate" and state.view.improve_tab == "runs"
        tab = state.view.runs_tab if shows_runs else ""
        if not self._watch(
            "runs",
            state.results.full_run,
            state.results.pinned,
            state.view.score,
            bool(state.status.activity),
            tab,
        ):
            return
        gaps = [(run, curves, state.score_for(run)) for run, curves in self._shown(state, tab)]
        gaps = [(run, curves, score) for run, curves, score in gaps if curves.lacks(score)]
        if gaps:
            self._runner.submit(partial(_fill, gaps), lambda _: self._announce())
        else:
            self._runner.cancel()

    def _shown(self, state: State, tab: str) -> Iterator[tuple[Run, Curves]]:
        """Nothing while a model trains, which comes first. A listed run counts while its trees are kept."""
        if state.status.activity:
            return
        for run in filter(None, (state.results.full_run, state.results.pinned)):
            yield run, run.curves
        for past_run in reversed(state.results.past_runs if tab else ()):
            kept, curves = self._runs.find(past_run.recipe), past_run.curves
            if kept is not None and kept.curves.matches(curves):
                is_listed = not np.isnan(state.score_for(kept).of(curves.score[curves.fairest_role]))
                if tab == "curves" or not is_listed:
                    yield kept, curves

    def _announce(self) -> None:
        results = self._store.state.results
        self._store.update(results=replace(results, curves_version=results.curves_version + 1))


def _fill(gaps: list[_Gap], cancel: Cancel) -> Iterator[None]:
    for gap in gaps:
        yield from fill_curves(*gap, cancel)
