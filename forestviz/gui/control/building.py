"""Intents that build a lesson's tree by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from forestviz.analysis.fit.comparison import first_parting
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.building import (
    Place,
    Progress,
    after_split,
    last_split,
    with_edits,
    without_split,
)
from forestviz.gui.control.history import RunCache
from forestviz.gui.control.training import Training
from forestviz.gui.store import Store
from forestviz.learn.edits import Edit
from forestviz.model.nodes import Path
from forestviz.workers import Cancel


class Building:
    def __init__(self, store: Store, training: Training, runs: RunCache) -> None:
        self._store = store
        self._training = training
        self._runs = runs
        self._runner = store.new_runner("model")

    def try_column(self, place: Place, column: str, cut: float | None) -> None:
        state = self._store.state
        self._store.update(
            view=state.view.trying(column, cut),
            layout=replace(state.layout, attempt=state.layout.attempt.trying(place, column, cut)),
        )

    def use_column(self, progress: Progress, column: str) -> None:
        self._submit(lambda run, cancel: after_split(run, progress, column, cancel), self._take_tree)

    def undo(self) -> None:
        edits = self._store.state.request.settings.edits
        if (split := last_split(edits)) is not None:
            self._submit(partial(_undone, edits, split), self._take_tree)

    def go_to(self, path: Path) -> None:
        view = self._store.state.view
        selection = replace(view.selection, path=path, focus="node")
        self._store.update(view=replace(view.trying(None), selection=selection, n_splits=None))

    def compare(self) -> None:
        """Only now is the algorithm's tree shown. The node where the two first differ is selected."""
        self._submit(_algorithms_tree, self._take_comparison)

    def go_on_building(self) -> None:
        if (setup := self._store.state.layout.lesson) is not None:
            self._pin(None, setup.setup.panes or ())

    def _submit(self, work: Callable[[Run, Cancel], Any], take: Callable[[Run, Path], None]) -> None:
        def deliver(result: tuple[Run, Path]) -> None:
            state = self._store.state
            if state.results.full_run is run and state.layout.lesson is not None:
                take(*result)

        if (run := self._store.state.results.full_run) is not None:
            self._runner.submit(partial(work, run), deliver)

    def _take_tree(self, run: Run, path: Path) -> None:
        assert run.recipe is not None
        self._runs.add(run)
        self.go_to(path)
        self._training.adopt(run.recipe)

    def _take_comparison(self, run: Run, path: Path) -> None:
        self.go_to(path)
        self._pin(run, ("dots" if "dots" in self._store.state.layout.panes else "tree",))

    def _pin(self, run: Run | None, panes: tuple[str, ...]) -> None:
        state = self._store.state
        self._store.update(
            results=replace(state.results, pinned=run), layout=replace(state.layout, panes=panes)
        )


def _undone(edits: tuple[Edit, ...], split: Edit, run: Run, cancel: Cancel) -> tuple[Run, Path]:
    return with_edits(run, without_split(edits, split), cancel), split.path


def _algorithms_tree(run: Run, cancel: Cancel) -> tuple[Run, Path]:
    unedited = with_edits(run, (), cancel)
    parting = first_parting(unedited, run, 0, cancel)
    return unedited, () if parting is None else parting.path
