"""Requests that open a table or set the question. `fitting` and `selecting` have the others."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from forestviz.analysis.fit.cleaning import Offer
from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.recipe import PastRun
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.format import LESSON_SUFFIX, Lesson
from forestviz.analysis.lessons.step_setup import StepSetup, set_up_step
from forestviz.analysis.surface.scenes import SurfaceChoice
from forestviz.analysis.view import PageName, View
from forestviz.analysis.warmup import is_warm, warm_up
from forestviz.gui.control.fitting import Fitting
from forestviz.gui.control.history import recorded
from forestviz.gui.control.io_queue import IoQueue
from forestviz.gui.control.loading import load, load_project, load_with_kind
from forestviz.gui.control.player import Player
from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Deliver, Work
from forestviz.learn.settings import Settings
from forestviz.storage.atomic import stamp_of
from forestviz.storage.project import SUFFIX, Project
from forestviz.table.generators import BLANKS
from forestviz.table.reading import Pasted
from forestviz.table.schema import Kind
from forestviz.table.source import Origin, Source


class Controller(Fitting):
    # The Origin of a file that needs a decision, and how to open the result.
    unclear = Signal(object, object)
    opened = Signal(object, str)  # The project's file and its stamp, or None for a table.

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._is_compiled = is_warm()
        self.first_page: PageName | None = None  # Asked for at launch, so it outranks a project's own.
        self.io_queue, self.player = IoQueue(store), Player(self)

    def open(
        self, table: Path | Pasted | Source, target: str | None = None, settings: Settings | None = None
    ) -> None:
        """The open table stays until the new one has proved usable."""
        if isinstance(table, Path) and table.suffix.lower() == SUFFIX:
            # The stamp comes first, so that a save by another window during the reading is noticed too.
            take = partial(self._take_project, table, stamp_of(table), target)
            self._load(table.name, partial(load_project, table), take)
        elif isinstance(table, Path) and table.suffix.lower() == LESSON_SUFFIX:
            self.open_lesson(table)
        else:
            work = partial(load, table, target, settings)
            self._load(table.name, work, partial(self._take_table, target, settings))

    def open_lesson(self, lesson: Path | Lesson, step: int = 0) -> None:
        self._load("the lesson", partial(set_up_step, lesson, step), self._take_step)

    def _load(self, name: str, work: Work, deliver: Deliver) -> None:
        def compiled(_: None) -> None:
            self._is_compiled = True
            self._load(*self._after_compiling)

        if self._is_compiled:
            self._loading.submit(work, deliver)
            self.store.update(activity=f"Reading {name}…", progress=None, error="")
            return
        self._after_compiling = name, work, deliver
        self._loading.submit(lambda cancel: None if is_warm() else warm_up(cancel), compiled, patient=True)
        self.store.update(activity="Compiling the tree builder. This happens once, and takes under a minute…")

    def _take_table(self, target: str | None, settings: Settings | None, dataset: Dataset | Origin) -> None:
        if isinstance(dataset, Origin):
            self.unclear.emit(dataset, partial(self.open, target=target, settings=settings))
            return
        state, generated = self.store.state, dataset.source.generated
        settings = settings or replace(self.settings_for(dataset.task), edits=())
        is_blank = generated is not None and generated.shape in BLANKS
        view = View(page="model" if is_blank else state.page, train_on_change=state.train_on_change)
        if generated is not None and dataset.schema.names == ["x", "y"]:
            view = replace(view, surface=SurfaceChoice(axes=("x", "y")))
        self._start_afresh(dataset, settings, view, None, surface_grid=is_blank)
        self.opened.emit(None, "")

    def _take_project(
        self, path: Path, stamp: str, target: str | None, loaded: tuple[Project, Dataset]
    ) -> None:
        project, dataset = loaded
        view = replace(project.view, page=self.first_page or project.view.page)
        kept: dict[str, Any] = {"rows": project.rows, "past_runs": project.past_runs}
        if project.pinned is not None:
            kept |= {"pinned": project.pinned, "show_inspector": False}
        self._start_afresh(dataset, project.recipe.settings, view, project.run, **kept)
        self.opened.emit(path, stamp)
        if target is not None:
            self.ask(target=target)

    def _take_step(self, staged: StepSetup) -> None:
        run, setup = staged.run, staged.setup
        self._start_afresh(
            run.dataset,
            run.model.settings,
            staged.view,
            run,
            lesson=staged,
            pinned=staged.pinned,
            panes=setup.panes or (),
            controls=setup.controls or (),
            brush_on=bool(setup.paint),
            show_settings=True,
            show_inspector=bool(setup.inspector),
        )
        self.opened.emit(None, "")

    def close_lesson(self) -> None:
        self.store.update(**self._without_lesson())

    def _without_lesson(self) -> dict[str, Any]:
        state = self.store.state
        was_folded = state.lesson is not None or state.pinned is not None
        return {
            "lesson": None,
            "panes": (),
            "controls": None,
            "show_inspector": state.show_inspector or was_folded,
        }

    def _start_afresh(
        self,
        dataset: Dataset,
        settings: Settings,
        view: View,
        run: Run | None,
        past_runs: tuple[PastRun, ...] = (),
        **more: Any,
    ) -> None:
        self._training.cancel()
        self.runs.clear()
        self.first_page, self._draft, self._last_finished = None, None, run or self._last_finished
        shown = {"dataset": dataset, "task": dataset.task, "whole": run or self.store.state.whole}
        cleared = {
            "past_runs": recorded(past_runs, run) if run else past_runs,
            "evaluated": None,
            "rows": None,
            "pinned": None,
            "brush_on": False,
            "playing": False,
            "news": "",
        }
        self.store.update(settings=settings, **shown, **vars(view), **cleared | self._without_lesson() | more)
        self.history.clear()
        if run is None:
            self.train()
        elif run.finished:
            self.runs.add(run)

    def ask(self, **changes: Any) -> None:
        """Change the target, task, columns or held-out rows."""
        if self.table is None:
            return
        source, before = self.table
        task = replace(before, **changes)
        if task.target not in source.traits:
            self.store.update(error=f"{source.name} has no column “{task.target}”.")
            return
        if task.held_by != before.held_by:
            task = source.holding_out(replace(task, held_by=before.held_by), task.held_by)
        if task.target != before.target:
            weight, held_by = (None if each == task.target else each for each in (task.weight, task.held_by))
            classify = source.traits[task.target].is_classes
            task = replace(task, classify=classify, weight=weight, held_by=held_by)
        if changes.keys() & {"target", "held_out", "held_by"}:
            task = replace(task, test_rows=None)
        self._prepare(source, task, then_train=self.store.state.train_on_change)

    def leave_out(self) -> None:
        """The selected rows, from training and testing alike."""
        if self.table is not None and len(rows := self.store.state.picked):
            n_rows, before = len(self.table[0].frame), self.table[1].left_out
            self.clear_selection()
            self.ask(left_out=tuple(sorted({*before, *rows[rows < n_rows].tolist()})))

    def regenerate(self, **changes: Any) -> None:
        if self.table is not None and (generated := self.table[0].generated) is not None:
            source = replace(Source.made(replace(generated, **changes)), family=self.table[0].family)
            self.revise(source, replace(self.table[1], left_out=()))

    def change_role(self, name: str, role: str) -> None:
        """A weight column that another replaces is ignored."""
        if (task := self.store.state.task) is None:
            return
        if role == "target":
            self.ask(target=name)
            return
        ignored = task.ignored | {name} if role == "ignored" else task.ignored - {name}
        if role == "weight":
            self.ask(weight=name, ignored=ignored | ({task.weight} - {None}))
        else:
            self.ask(weight=None if task.weight == name else task.weight, ignored=ignored)

    def change_kind(self, name: str, kind: Kind, levels: list[str] | None = None) -> None:
        """`levels` is the order of an ordered column."""
        state = self.store.state
        if state.dataset is not None and state.task is not None:
            work = partial(load_with_kind, state.dataset.source, state.task, name, kind, levels)
            self._change_table(work, f"Reading “{name}” again…")

    def take_offer(self, offer: Offer) -> None:
        if (task := self.store.state.task) is not None:
            self._change_table(lambda _: prepare(offer.revised(), task), "Changing the values…")

    def _change_table(self, work: Work, activity: str) -> None:
        self._loading.submit(work, partial(self._take_dataset, self.store.state.train_on_change))
        self.history.gesture = None
        self.store.update(activity=activity, progress=None, error="")

    def cancel(self) -> None:
        """The trees grown so far stay on show."""
        self._loading.cancel()
        self._training.cancel()
        self.io_queue.cancel()
