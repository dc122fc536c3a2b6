"""Intents of a lesson: turn its steps, answer its questions, and keep the student's work meanwhile."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.format import Lesson, Step
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.step_text import Asked
from forestviz.analysis.lessons.work import Answer, Attempt, KeptModel
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.view import View
from forestviz.gui.control.history import RunCache
from forestviz.gui.control.layout_choices import without_lesson
from forestviz.gui.control.opening import Opener
from forestviz.gui.control.training import Training
from forestviz.gui.store import Store
from forestviz.gui.store.state import Layout, State
from forestviz.storage.lessons.steps import open_step
from forestviz.table.source import Origin
from forestviz.text.language import tr
from forestviz.workers import Cancel

_MOST_ANSWERS = 20
_QUICK_SECONDS = 1.0


class _Models(NamedTuple):
    """The part of the work that a project can hold."""

    current: KeptModel | None
    pinned: KeptModel | None
    decision: DecisionChoice


@dataclass(frozen=True, eq=False)
class _Work:
    step: Step
    origin: Origin | None  # If the lesson or its table has been rewritten, the work no longer fits.
    models: _Models
    is_quick: bool  # Otherwise the step opens first, and the model is then trained in sight.
    is_unsaved: bool
    rows: RowSet | None
    view: View
    layout: Layout


_Kept = dict[tuple[Path, int], _Work]


class Lessons:
    def __init__(self, store: Store, opener: Opener, training: Training, runs: RunCache) -> None:
        self._store = store
        self._opener = opener
        self._training = training
        self._runs = runs
        self._kept: _Kept = {}  # Of the steps that are not on show.
        self._saved: _Models | None = None
        opener.opened.connect(self._forget)

    @property
    def has_work(self) -> bool:
        """In the step on show."""
        state = self._store.state
        setup = state.layout.lesson
        return setup is not None and (
            state.layout.attempt != Attempt() or _models(setup, state) != _own_models(setup)
        )

    @property
    def unsaved_steps(self) -> list[tuple[Path, int]]:
        """The other steps with more work in them than answers, and the controls that the step offers."""
        return sorted(place for place, work in self._kept.items() if work.is_unsaved)

    def turn_to(self, lesson: Lesson | Path, number: int) -> None:
        work = partial(_resume, lesson, number, dict(self._kept))
        self._opener.load(tr("Reading the lesson…"), work, self._turn)

    def take_over(self, other: "Lessons") -> None:
        self._kept, self._saved = other._kept, other._saved

    def start_again(self) -> None:
        if (setup := self._store.state.layout.lesson) is not None:
            self._show(setup, self._kept)

    def close(self) -> None:
        """The model on show stays."""
        self._forget()
        self._store.update(layout=without_lesson(self._store.state))

    def note_saving(self) -> None:
        """Of the step on show, as a project."""
        state = self._store.state
        self._saved = None if state.layout.lesson is None else _models(state.layout.lesson, state)

    def answer(self, asked: Asked, given: int | str) -> None:
        attempt = self._store.state.layout.attempt
        answer = Answer(given, asked.answer.text, asked.is_right(given))
        self._note(replace(attempt, answers=(*attempt.answers, answer)[-_MOST_ANSWERS:]))

    def show_hint(self) -> None:
        self._note(replace(self._store.state.layout.attempt, wants_hint=True))

    def _note(self, attempt: Attempt) -> None:
        self._store.update(layout=replace(self._store.state.layout, attempt=attempt))

    def _forget(self) -> None:
        self._kept, self._saved = {}, None

    def _turn(self, resumed: tuple[StepSetup, _Work | None, Run, Run | None]) -> None:
        setup, work, run, pinned = resumed
        state, kept = self._store.state, dict(self._kept)
        kept.pop(_place(setup), None)
        if (left := state.layout.lesson) is not None and self.has_work:
            kept[_place(left)] = self._work_in(left, state)
        self._show(setup, kept)
        if work is not None:
            self._restore(setup, work, run, pinned)

    def _show(self, setup: StepSetup, kept: _Kept) -> None:
        self._opener.take_step(setup)
        self._kept = kept

    def _work_in(self, setup: StepSetup, state: State) -> _Work:
        models = _models(setup, state)
        is_unsaved = models != self._saved and not _used_only_controls(setup, models)
        run = state.results.full_run
        is_quick = run is not None and run.finished and not state.is_stale and run.seconds < _QUICK_SECONDS
        layout = replace(state.layout, lesson=None)  # Which would hold on to its models.
        origin = setup.run.dataset.source.origin
        return _Work(
            setup.setup, origin, models, is_quick, is_unsaved, state.request.selected_rows, state.view, layout
        )

    def _restore(self, setup: StepSetup, work: _Work, run: Run, pinned: Run | None) -> None:
        """On top of the step as it starts, so that Undo goes back to that."""
        self._runs.add(run)
        if (kept := work.models.current) is not None and kept.settings is not None:
            self._training.adopt(Recipe(kept.source or setup.run.dataset.source, kept.task, kept.settings))
        state, was = self._store.state, work.layout
        self._saved = None if work.is_unsaved else work.models
        self._store.update(
            request=replace(state.request, selected_rows=work.rows, decision=work.models.decision),
            results=replace(state.results, pinned=pinned),
            view=work.view,
            layout=replace(
                state.layout,
                attempt=was.attempt,
                panes=was.panes,
                controls=was.controls,
                brush_on=was.brush_on,
                show_inspector=was.show_inspector,
            ),
        )


def _place(setup: StepSetup) -> tuple[Path, int]:
    return setup.lesson.path, setup.number


def _models(setup: StepSetup, state: State) -> _Models:
    if state.imported_run is not None or state.recipe is None:
        current = KeptModel.of_run(setup, state.imported_run)
    else:
        current = KeptModel.of(setup, *state.recipe)
    return _Models(current, KeptModel.of_run(setup, state.results.pinned), state.request.decision)


def _own_models(setup: StepSetup) -> _Models:
    current, pinned = (KeptModel.of_run(setup, run) for run in (setup.run, setup.pinned))
    return _Models(current, pinned, DecisionChoice.of(setup.run))


def _used_only_controls(setup: StepSetup, models: _Models) -> bool:
    own, controls = _own_models(setup), setup.setup.controls or ()
    return models.decision == own.decision and all(
        kept == its or (kept is not None and its is not None and kept.differs_only_in(controls, its))
        for kept, its in ((models.current, own.current), (models.pinned, own.pinned))
    )


def _resume(
    lesson: Lesson | Path, number: int, kept: _Kept, cancel: Cancel
) -> tuple[StepSetup, _Work | None, Run, Run | None]:
    setup = open_step(lesson, number, cancel)
    work = kept.get(_place(setup))
    if work is None or (work.step, work.origin) != (setup.setup, setup.run.dataset.source.origin):
        return setup, None, setup.run, setup.pinned
    current, pinned, _ = work.models
    run = current.trained(setup, setup.run, cancel) if current is not None and work.is_quick else setup.run
    return setup, work, run, None if pinned is None else pinned.trained(setup, run, cancel)
