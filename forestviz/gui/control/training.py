"""Trains the model that has been asked for, and takes in its trees as they grow."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.gui.control.history import RunCache, recorded
from forestviz.gui.control.model_jobs import ModelJobs
from forestviz.gui.control.preparation import Preparation
from forestviz.gui.store import Store
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

_QUICK_SECONDS = 3.0
_INSTANT_SECONDS = 0.3  # Such a fit is allowed to finish, so that the picture follows a drag.


class Training:
    def __init__(self, store: Store, jobs: ModelJobs, preparation: Preparation, runs: RunCache) -> None:
        self._store = store
        self._jobs = jobs
        self._preparation = preparation
        self._runs = runs
        self._user_chose_when = False
        self._waited_for_compiling = False  # The time of such a fit says nothing about the next one.
        self._last_finished: Run | None = None
        self.draft: tuple[Source, Task] | None = None  # A revised table that is yet to be trained on.
        jobs.training.rested.connect(self.drop_draft)
        jobs.training.failed.connect(self._restore_model)
        store.changed.connect(self._note_compiling)

    def take_over(self, other: "Training") -> None:
        self._user_chose_when, self._last_finished = other._user_chose_when, other._last_finished

    def train(self) -> None:
        state = self._store.state
        request = state.request
        if (dataset := state.results.dataset) is None or request.task is None:
            return
        if self.draft is None and request.task.signature is not None and self._runs.is_imported(dataset):
            task = dataset.source.task_for_new_model(request.task)
            self._preparation.prepare(dataset.source, task, then=self.train)
            return
        if self.draft is None and dataset.task != request.task:  # It is still being prepared.
            self._preparation.prepare(dataset.source, request.task, then=self.train)
            return
        last = self._last_finished
        # Training again with nothing changed is the one case in which no tree is reused.
        reusing = last if last is not None and last.settings != request.settings else None
        work = partial(_fit, self.draft or dataset, request.settings, reusing)
        shown = state.results.full_run
        is_instant = shown is not None and last is shown.undecided and last.seconds < _INSTANT_SECONDS
        self._waited_for_compiling = False
        runner = self._jobs.training
        runner.submit(work, self._take_run, patient=is_instant and runner.age < _INSTANT_SECONDS)
        self._store.update(
            status=replace(state.status, activity=tr("Training…"), progress=None, error="", announcement="")
        )

    def train_on_draft(self, source: Source, task: Task) -> None:
        """The table and its model then arrive together."""
        self._jobs.loading.cancel()
        self.draft = source, task
        self.train()

    def drop_draft(self) -> None:
        self.draft = None

    def train_on_change(self, wanted: bool) -> None:
        self._user_chose_when = True
        self._store.update(view=replace(self._store.state.view, train_on_change=wanted))
        if wanted and self._store.state.is_stale:
            self.train()

    def adopt(self, recipe: Recipe) -> None:
        """Go back to an earlier model. It is trained again only if its trees were not kept."""

        def show() -> None:
            if (run := self._runs.find(recipe)) is None:
                self.train()
            else:
                self._jobs.training.cancel()
                self._take_run(run)

        self.drop_draft()
        kept = self._runs.find(recipe)
        known = [None if kept is None else kept.dataset, self._store.state.results.dataset]
        self._preparation.restore(recipe, known, then=show)

    def start_afresh(self, run: Run | None) -> None:
        """Forget the work on the previous table. `run` came with the new one."""
        self._jobs.training.cancel()
        self.drop_draft()
        self._last_finished = self._last_finished if run is None else run.undecided
        self._runs.clear()
        if run is not None and run.finished:
            self._runs.add(run)

    def _take_run(self, run: Run) -> None:
        state = self._store.state
        request = state.request
        results = replace(state.results, full_run=run)
        view = replace(state.view, marked_trees=())  # They were of the last model.
        if view.surface.axes is None and view.surface.mode != "row" and not state.layout.brush_on:
            view = replace(view, surface=replace(view.surface, mode=run.surface_mode))
        if self.draft is not None:
            request = replace(request, task=run.dataset.task)
            results = replace(results, dataset=run.dataset)
            if run.dataset.source is self.draft[0]:
                self.drop_draft()
        if not run.finished and run.settings is not None:
            total = run.settings.n_estimators
            status = replace(state.status, activity=_progress_text(run, total), progress=run.n_rounds / total)
            self._store.update(request=request, results=results, view=view, status=status)
            return
        self._last_finished = run
        self._runs.add(run)
        keeps_choice = self._user_chose_when or self._waited_for_compiling
        on_change = view.train_on_change if keeps_choice else run.seconds < _QUICK_SECONDS
        # The first model chooses the surface. Later ones keep it, so that they can be compared.
        axes = view.surface.axes or (None if run.axes[1] is None else run.axes)
        self._store.update(
            request=request,
            results=replace(results, past_runs=recorded(results.past_runs, run)),
            view=replace(view, train_on_change=on_change, surface=replace(view.surface, axes=axes)),
        )

    def _note_compiling(self) -> None:
        status = self._store.state.status
        if status.activity and status.compiled_share is not None:
            self._waited_for_compiling = True

    def _restore_model(self) -> None:
        results = self._store.state.results
        self._store.update(results=replace(results, full_run=self._last_finished or results.full_run))


def _progress_text(run: Run, total: int) -> str:
    done = run.n_rounds
    if run.model.trees_per_round == 1:
        return trn(
            "Training: {done:,} of {count} tree", "Training: {done:,} of {count} trees", total, done=done
        )
    return trn(
        "Training: {done:,} of {count} round", "Training: {done:,} of {count} rounds", total, done=done
    )


def _fit(
    rows: Dataset | tuple[Source, Task], settings: Settings, reusing: Run | None, cancel: Cancel
) -> Iterator[Run]:
    return run_fit(rows if isinstance(rows, Dataset) else prepare(*rows), settings, cancel, reusing)
