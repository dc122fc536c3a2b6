"""Intents that pin a model beside the current one, and what keeps the two comparable."""

from dataclasses import replace
from functools import partial

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.gui.control.history import RunCache
from forestviz.gui.control.training import Training
from forestviz.gui.store import Store
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.learn.settings import Settings
from forestviz.text.descriptions.history import no_refit
from forestviz.text.language import tr
from forestviz.workers import Cancel


class Pinning:
    def __init__(self, store: Store, training: Training, runs: RunCache) -> None:
        self._store = store
        self._training = training
        self._runs = runs
        self._watch = Watch()
        self._runner = store.new_runner()
        self._last_run: Run | None = None

    def pin(self) -> None:
        if (run := self._store.state.results.full_run) is not None and run.finished:
            self.compare_with(run)

    def compare_with(self, run: Run) -> None:
        state = _with_pinned(self._store.state, run)
        self._store.update(results=state.results, view=state.view, layout=state.layout)

    def unpin(self) -> None:
        state = _unpinned(self._store.state)
        self._store.update(results=state.results, layout=state.layout)

    def swap(self) -> None:
        """Go back to the pinned model, and pin the current one."""
        results = self._store.state.results
        if results.pinned is None or results.full_run is None or not results.full_run.finished:
            return
        pinned = results.pinned
        recipe = pinned.recipe or Recipe(
            pinned.dataset.source, pinned.dataset.task, self._store.state.request.settings
        )
        self._runs.add(pinned)
        if self._runs.find(recipe) is None:
            self._store.update(status=replace(self._store.state.status, announcement=no_refit()))
            return
        self._replace_pinned(results.full_run)
        self._training.adopt(recipe)

    def derive(self, state: State) -> State:
        """A pinned model must predict the same as the current one, and is trained again on revised rows."""
        state = self._keeping_imported(state)
        if (pinned := state.results.pinned) is None or (dataset := state.results.dataset) is None:
            self._runner.cancel()
            return state
        own_task = pinned.dataset.task
        if (own_task.target, own_task.classify) != (dataset.task.target, dataset.task.classify):
            self._runner.cancel()
            status = replace(
                state.status,
                announcement=tr("The pinned model was removed, because it predicts something else"),
            )
            return replace(_unpinned(state), status=status)
        if pinned.dataset.source is dataset.source:
            return state
        if pinned.settings is None:
            return replace(_unpinned(state), status=replace(state.status, announcement=no_refit()))
        if self._watch("source", dataset.source, pinned.undecided):
            work = partial(_refit, pinned, pinned.settings, dataset)
            self._runner.submit(work, self._replace_pinned, patient=pinned.seconds < 1)
        return state

    def _keeping_imported(self, state: State) -> State:
        """An imported model is pinned when one of ours takes its place, and unpinned when it comes back."""
        before, shown, pinned = self._last_run, state.results.full_run, state.results.pinned
        run = None if shown is None else shown.undecided
        self._last_run = run
        if before is None or run is None or run is before:
            return state
        if run.is_imported and pinned is not None and pinned.undecided is run:
            return _unpinned(state)
        is_replaced = (
            before.is_imported and not run.is_imported and before.dataset.source is run.dataset.source
        )
        is_free = pinned is None or not pinned.is_imported
        return _with_pinned(state, before) if is_replaced and is_free else state

    def _replace_pinned(self, run: Run) -> None:
        results = self._store.state.results
        if results.pinned is not None:
            self._store.update(results=replace(results, pinned=run))


def _with_pinned(state: State, run: Run) -> State:
    """Two models side by side need the inspector's room."""
    return replace(
        state,
        results=replace(state.results, pinned=run),
        view=replace(state.view, page="model"),
        layout=replace(state.layout, show_inspector=False, panes=()),
    )


def _unpinned(state: State) -> State:
    return replace(
        state, results=replace(state.results, pinned=None), layout=replace(state.layout, show_inspector=True)
    )


def _refit(pinned: Run, settings: Settings, dataset: Dataset, cancel: Cancel) -> Run:
    """On a painted or regenerated table, with the same rows held out and left out."""
    now = dataset.task
    task = replace(pinned.dataset.task, signature=None, test_rows=now.test_rows, left_out=now.left_out)
    *_, run = run_fit(prepare(dataset.source, task), settings, cancel)
    return run
