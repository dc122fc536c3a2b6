"""Intents that change the open table, or what is predicted from it."""

from dataclasses import replace
from functools import partial
from typing import Any

from forestviz.analysis.fit.cleaning import Offer
from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.errors import DataError
from forestviz.gui.control.history import History
from forestviz.gui.control.preparation import NO_NEW_NAMES, NewNames, Preparation, Then
from forestviz.gui.control.selection_changes import SelectionChanges
from forestviz.gui.control.training import Training
from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Work
from forestviz.storage.loading import load_with_kind
from forestviz.table.formulas.columns import Formula
from forestviz.table.roles import Task
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.table.task_changes import with_formula, with_target, without_formula
from forestviz.text.language import tr
from forestviz.workers import Cancel


class TableChanges:
    def __init__(
        self,
        store: Store,
        preparation: Preparation,
        training: Training,
        selection: SelectionChanges,
        history: History,
    ) -> None:
        self._store = store
        self._preparation = preparation
        self._training = training
        self._selection = selection
        self._history = history

    @property
    def latest(self) -> tuple[Source, Task] | None:
        """The last table and task that were asked for, even if they are not ready yet."""
        dataset, task = self._store.state.results.dataset, self._task
        return self._training.draft or (None if dataset is None or task is None else (dataset.source, task))

    @property
    def _task(self) -> Task | None:
        """Any change asks for a new model, so it starts without the signature of a fitted one."""
        dataset, task = self._store.state.results.dataset, self._store.state.request.task
        return None if dataset is None or task is None else dataset.source.task_for_new_model(task)

    def change_task(self, **changes: Any) -> None:
        """Change the target, the kind of task, the columns or the held-out rows."""
        if self.latest is None:
            return
        source, before = self.latest
        task = replace(before, **changes)
        if task.target not in source.traits:
            error = tr("{table} has no column “{name}”.", table=source.name, name=task.target)
            self._store.update(status=replace(self._store.state.status, error=error))
            return
        if "held_by" in changes:
            as_before = replace(task, held_by=before.held_by, highest=before.highest)
            task = source.holding_out(as_before, task.held_by, changes.get("highest", False))
        if task.target != before.target:
            task = with_target(source, replace(task, target=before.target), task.target)
        if changes.keys() & {"target", "held_out", "held_by"}:
            task = replace(task, test_rows=None)
        self._training.drop_draft()
        self._preparation.prepare(source, task, self._train_if_wanted)

    def change_target(self, name: str) -> None:
        self.change_task(target=name)

    def leave_out(self) -> None:
        """The selected rows, from training and testing alike."""
        if self.latest is not None and len(rows := self._store.state.chosen_rows):
            source, task = self.latest
            self._selection.clear()
            rows = rows[rows < len(source.frame)]
            self.change_task(left_out=tuple(sorted({*task.left_out, *rows.tolist()})))

    def begin_gesture(self) -> None:
        """The revisions from now until the next gesture are one step for Undo."""
        self._history.gesture = object()

    def revise(self, source: Source, task: Task) -> None:
        """Swap in other rows of the same columns, as painting does."""
        self._training.train_on_draft(source, task)

    def regenerate(self, **changes: Any) -> None:
        if self.latest is None:
            return
        before, task = self.latest
        if before.generated is not None:
            source = replace(Source.made(replace(before.generated, **changes)), family=before.family)
            try:
                self.revise(source.with_formulas(before.written_formulas), replace(task, left_out=()))
            except DataError as error:
                self._store.report(error)

    def change_role(self, name: str, role: str) -> None:
        """A weight column that another replaces is ignored."""
        if (task := self._task) is None:
            return
        if role == "target":
            self.change_target(name)
            return
        ignored = task.ignored | {name} if role == "ignored" else task.ignored - {name}
        if role == "weight":
            self.change_task(weight=name, ignored=ignored | ({task.weight} - {None}))
        else:
            self.change_task(weight=None if task.weight == name else task.weight, ignored=ignored)

    def change_kind(self, name: str, kind: Kind, levels: list[str] | None = None) -> None:
        """`levels` is the order of an ordered column."""
        dataset = self._store.state.results.dataset
        task = self._task
        if dataset is not None and task is not None:
            work = partial(load_with_kind, dataset.source, task, name, kind, levels)
            self._change_values(work, tr("Reading “{name}” again…", name=name))

    def take_offer(self, offer: Offer) -> None:
        if (task := self._task) is not None:
            self._change_values(lambda _: prepare(offer.revised(), task), tr("Changing the values…"))

    def set_formula(self, formula: Formula, replacing: str | None = None, as_target: bool = False) -> None:
        """Add a column, or change the formula column that is named by `replacing`."""
        if (latest := self.latest) is None:
            return

        def work(cancel: Cancel) -> Dataset:
            source, task = with_formula(*latest, formula, replacing)
            return prepare(source, with_target(source, task, formula.name) if as_target else task)

        self._training.drop_draft()
        new_names = NO_NEW_NAMES if replacing is None else {replacing: formula.name}
        self._change_values(work, tr("Calculating “{name}”…", name=formula.name), new_names)

    def remove_formula(self, name: str) -> None:
        if (latest := self.latest) is not None:
            self._training.drop_draft()
            self._change_values(
                lambda _: prepare(*without_formula(*latest, name)), tr("Preparing the table…")
            )

    def _change_values(self, work: Work, activity: str, new_names: NewNames = NO_NEW_NAMES) -> None:
        self._history.gesture = None
        self._preparation.load(work, activity, self._train_if_wanted, new_names)

    @property
    def _train_if_wanted(self) -> Then:
        return self._training.train if self._store.state.view.train_on_change else None
