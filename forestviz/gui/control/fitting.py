"""Requests that change the model, and the training that they set off."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.view import Expansion
from forestviz.gui.control.history import History, RunCache, recorded
from forestviz.gui.control.loading import prepare_for_new_target
from forestviz.gui.control.selecting import Selecting
from forestviz.gui.store import Store
from forestviz.learn.edits import Edit
from forestviz.learn.model import Model
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.text.phrases import plural

_QUICK_SECONDS = 3.0
_INSTANT_SECONDS = 0.3  # Such a fit is allowed to finish, so that the picture follows a drag.


class Fitting(Selecting):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._loading, self._training = store.new_runner("model"), store.new_runner("model")
        self._remembered: dict[tuple[str, bool], Settings] = {}
        self._user_chose_when = False
        self._last_finished: Run | None = None
        self._draft: tuple[Source, Task] | None = None  # A revised table that is yet to be trained on.
        self.history, self.runs = History(store), RunCache()
        self._loading.rested.connect(self._loaded)
        self._training.rested.connect(self._trained)
        self._training.failed.connect(self._restore_model)

    # The table

    @property
    def table(self) -> tuple[Source, Task] | None:
        """The latest that has been asked for."""
        dataset, task = self.store.state.dataset, self.store.state.task
        return self._draft or (None if dataset is None or task is None else (dataset.source, task))

    def revise(self, source: Source, task: Task) -> None:
        """Swap in other rows of the same columns, as painting does."""
        self._loading.cancel()
        self._draft = source, task
        self.train()

    def _prepare(self, source: Source, task: Task, then_train: bool) -> None:
        self._draft = None
        before = self.store.state.dataset
        is_same_target = before is not None and before.task.target == task.target
        work = prepare if is_same_target else prepare_for_new_target
        self._loading.submit(lambda _: work(source, task), partial(self._take_dataset, then_train))
        self.store.update(task=task, activity="Preparing the table…", progress=None, error="")

    def _take_dataset(self, then_train: bool, dataset: Dataset) -> None:
        settings = self.store.state.settings
        if self._leave_target_for(dataset):
            settings = _for_any_target(settings)
        if settings.classify != dataset.task.classify:
            settings = self.settings_for(dataset.task)
        self._training.cancel()
        self.store.update(dataset=dataset, task=dataset.task, settings=settings)
        if then_train:
            self.train()

    def _leave_target_for(self, dataset: Dataset) -> bool:
        """Whether it has another. Then the selection ends, such as a cell of the confusion matrix."""
        before = self.store.state.dataset
        if is_other := before is not None and before.task.target != dataset.task.target:
            self.choose_surface(axes=None)
            self.clear_selection()
        return is_other

    def _loaded(self) -> None:
        """If the request failed or was cancelled, the controls go back to what is open."""
        if (dataset := self.store.state.dataset) is not None:
            self.store.update(task=dataset.task)
        self._rest()

    # Settings

    def settings_for(self, task: Task, learner: str = "") -> Settings:
        """Each learner keeps its own settings for each task. The edits go wherever the user does."""
        current = self.store.state.settings
        self._remembered[current.learner, current.classify] = _for_any_target(current)
        key = (learner or current.learner, task.classify)
        return replace(self._remembered.get(key) or Settings.defaults(*key), edits=current.edits)

    def choose_learner(self, learner: str) -> None:
        if (task := self.store.state.task) is not None:
            self.store.update(expansion=Expansion(self.store.state.expansion.levels))
            self._use(self.settings_for(task, learner))

    def change_setting(self, name: str, value: Any, at_once: bool = False) -> None:
        self._use(replace(self.store.state.settings, **{name: value}), at_once)

    def reset_settings(self) -> None:
        self._use(self.store.state.settings.reset())

    def add_edit(self, edit: Edit) -> None:
        edits = self.store.state.settings.edits
        kept = [each for each in edits if (each.tree, each.path) != (edit.tree, edit.path)]
        self._use(replace(self.store.state.settings, edits=(*kept, edit)), at_once=True)

    def remove_edits(self, unwanted: Iterable[Edit]) -> None:
        settings, nodes = self.store.state.settings, {(each.tree, each.path) for each in unwanted}
        kept = tuple(each for each in settings.edits if (each.tree, each.path) not in nodes)
        self._use(replace(settings, edits=kept), at_once=True)

    def _use(self, settings: Settings, at_once: bool = False) -> None:
        self.store.update(settings=settings, error="")
        if at_once or self.store.state.train_on_change:
            self.train()

    def train_on_change(self, wanted: bool) -> None:
        self._user_chose_when = True
        self.store.update(train_on_change=wanted)
        if wanted and self.store.state.is_stale:
            self.train()

    # History

    def travel(self, steps: int) -> None:
        """Undo (-1) or redo (1)."""
        if (recipe := self.history.step(steps)) is not None:
            self.adopt(recipe)

    def adopt(self, recipe: Recipe) -> None:
        def take(dataset: Dataset) -> None:
            self._leave_target_for(dataset)
            self.store.update(dataset=dataset, task=dataset.task, settings=recipe.settings, error="")
            if (run := self.runs.find(recipe)) is None:
                self.train()
            else:
                self._training.cancel()
                self._take_run(run)

        self._draft = None
        known = [each.dataset for each in (self.runs.find(recipe), self.store.state) if each is not None]
        for dataset in filter(None, known):
            if (dataset.source, dataset.task) == recipe[:2]:
                self._loading.cancel()
                take(dataset)
                return
        self._loading.submit(lambda _: prepare(recipe.source, recipe.task), take)
        self.store.update(activity="Preparing the table…", progress=None)

    # Training

    def train(self) -> None:
        state, last = self.store.state, self._last_finished
        if state.dataset is None or state.task is None:
            return
        if self._draft is None and state.dataset.task != state.task:  # It is still being prepared.
            self._prepare(state.dataset.source, state.task, then_train=True)
            return
        # Training again with nothing changed is the one case in which no tree is reused.
        reusing = last.model if last is not None and last.model.settings != state.settings else None
        work = partial(_fit, self._draft or state.dataset, state.settings, reusing)
        is_instant = last is not None and last is state.whole and last.seconds < _INSTANT_SECONDS
        self._training.submit(
            work, self._take_run, patient=is_instant and self._training.age < _INSTANT_SECONDS
        )
        self.store.update(activity="Training…", progress=None, error="", news="")

    def _take_run(self, run: Run) -> None:
        state, total = self.store.state, run.model.settings.n_estimators
        shown: dict[str, Any] = {"whole": run}
        if self._draft is not None:
            shown |= {"dataset": run.dataset, "task": run.dataset.task}
            self._draft = None if run.dataset.source is self._draft[0] else self._draft
        if not run.finished:
            noun = "tree" if run.model.trees_per_round == 1 else "round"
            done = f"{run.n_rounds:,} of {plural(total, noun)}"
            self.store.update(**shown, activity=f"Training: {done}", progress=run.n_rounds / total)
            return
        self._last_finished = run
        self.runs.add(run)
        shown["past_runs"] = recorded(state.past_runs, run)
        on_change = state.train_on_change if self._user_chose_when else run.seconds < _QUICK_SECONDS
        # The first model chooses the surface's columns. Later ones keep them, so that they can be compared.
        axes = state.surface.axes or (None if run.axes[1] is None else run.axes)
        self.store.update(**shown, train_on_change=on_change, surface=replace(state.surface, axes=axes))

    def _restore_model(self) -> None:
        self.store.update(whole=self._last_finished or self.store.state.whole)

    def _trained(self) -> None:
        self._draft = None
        self._rest()

    def _rest(self) -> None:
        if not (self._loading.busy or self._training.busy):
            self.store.update(activity="", progress=None)


def _fit(
    rows: Dataset | tuple[Source, Task], settings: Settings, reusing: Model | None, cancel: Cancel
) -> Iterator[Run]:
    return run_fit(rows if isinstance(rows, Dataset) else prepare(*rows), settings, cancel, reusing)


def _for_any_target(settings: Settings) -> Settings:
    """Weights for named classes, which only Python can set, belong to one target."""
    return replace(settings, class_weight=None) if isinstance(settings.class_weight, tuple) else settings
