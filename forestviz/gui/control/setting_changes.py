"""Intents that change the learner, its settings or the edits to its trees."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.view import Expansion
from forestviz.gui.control.settings_memory import SettingsMemory
from forestviz.gui.control.training import Training
from forestviz.gui.store import Store
from forestviz.learn.edits import Edit
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task


class SettingChanges:
    def __init__(self, store: Store, memory: SettingsMemory, training: Training) -> None:
        self._store = store
        self._memory = memory
        self._training = training

    @property
    def _current(self) -> Settings:
        return self._store.state.request.settings

    def for_learner(self, task: Task, learner: str) -> Settings:
        """The settings that choosing that learner would bring back."""
        return self._memory.settings_for(task, learner)

    def choose_learner(self, learner: str) -> None:
        state = self._store.state
        if (task := state.request.task) is not None:
            self._store.update(view=replace(state.view, expansion=Expansion(state.view.expansion.levels)))
            self._use(self.for_learner(task, learner))

    def use_forced_tree(self, edits: tuple[Edit, ...]) -> None:
        """Go to a single tree that has just those edits, in one step for Undo."""
        state = self._store.state
        if (task := state.request.task) is not None:
            self._memory.settings_for(task)  # So that the learner which is left keeps its settings.
            selection = replace(state.view.selection, tree=0, path=(), focus="node")
            view = replace(state.view, page="model", selection=selection, expansion=Expansion())
            self._store.update(view=replace(view, n_rounds=None, n_splits=None))
            tree = Settings.defaults("tree", task.classify).with_directions(self._current.directions)
            self._use(replace(tree, edits=edits), at_once=True)

    def adopt(self, recipe: Recipe) -> None:
        """Go to the model that a search found, in one step for Undo."""
        self._memory.settings_for(recipe.task)  # So that the learner which is left keeps its settings.
        self._training.adopt(recipe)

    def change(self, name: str, value: Any, at_once: bool = False) -> None:
        self._use(replace(self._current, **{name: value}), at_once)

    def constrain(self, name: str, direction: int) -> None:
        """1 lets the prediction only rise with the column, -1 only fall, and 0 do either."""
        if direction != self._current.directions.get(name, 0):
            self._use(self._current.with_directions(self._current.directions | {name: direction}))

    def reset(self) -> None:
        self._use(self._current.reset())

    def add_edit(self, edit: Edit) -> None:
        self.change("edits", (*self._edits_without([edit]), edit), at_once=True)

    def remove_edits(self, unwanted: Iterable[Edit]) -> None:
        self.change("edits", self._edits_without(unwanted), at_once=True)

    def _edits_without(self, unwanted: Iterable[Edit]) -> tuple[Edit, ...]:
        nodes = {(each.tree, each.path) for each in unwanted}
        return tuple(each for each in self._current.edits if (each.tree, each.path) not in nodes)

    def _use(self, settings: Settings, at_once: bool = False) -> None:
        state = self._store.state
        self._store.update(
            request=replace(state.request, settings=settings), status=replace(state.status, error="")
        )
        if at_once or state.view.train_on_change:
            self._training.train()
