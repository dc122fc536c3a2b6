"""The selected step's text as a student will read it, with the figures of the step's own model."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from forestviz.analysis.lessons.capture import recaptured
from forestviz.analysis.lessons.format import Lesson, Step
from forestviz.analysis.lessons.markup import Block, Text, Words
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.step_text import Asked, StepText, step_text
from forestviz.analysis.lessons.subject import Subject
from forestviz.errors import DataError
from forestviz.gui.files.lessons.editing import Editing
from forestviz.gui.files.lessons.faults import fault_in
from forestviz.gui.look import theme
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, scrolled
from forestviz.gui.widgets.rich_text import RichText
from forestviz.gui.widgets.text import Paragraph, aside
from forestviz.storage.lessons.steps import open_step
from forestviz.text.language import tr
from forestviz.workers import Cancel

WIDTH = 310


class _Ready(NamedTuple):
    setup: StepSetup
    subject: Subject
    pinned: Subject | None


class Preview(QFrame):
    trained = Signal()

    def __init__(self, editing: Editing, runner: JobRunner) -> None:
        super().__init__()
        self._editing = editing
        self._runner = runner
        self._watch = Watch()
        self._ready: _Ready | None = None
        self.place = aside()
        self.title = Paragraph(size=17, bold=True)
        self.text = RichText(14)
        self.action = RichText(14)
        self.ask = RichText(14, bold=True)
        self.choices = RichText(14)
        self.hint = RichText(13, colour=theme.WARNING)
        self.because = RichText(13, colour=theme.SUCCESS)
        self.problem = Paragraph("notice")
        self._prompt = boxed(column(self.action), "callout")
        self._texts = self.text, self.action, self.ask, self.choices, self.hint, self.because
        parts = (self.place, self.title, self.text, self._prompt, *self._texts[2:], None)
        self.setObjectName("reading")
        self.setFixedWidth(WIDTH)
        reading = scrolled(column(*parts, margins=(15, 12, 15, 8)))
        self.setLayout(column(reading, column(self.problem, margins=(12, 0, 12, 8)), margins=(1, 0, 0, 0)))

    @property
    def setup(self) -> StepSetup | None:
        return None if self._ready is None else self._ready.setup

    def refresh(self) -> None:
        """Typing trains nothing again."""
        lesson, step, place = self._editing.lesson, self._editing.step, self._editing.place
        if step is None:
            return
        self.place.set_text(
            tr("Preview of step {number} of {n_steps}", number=place + 1, n_steps=len(lesson.steps))
        )
        if self._watch("model", replace(recaptured(Step(""), step), panes=None, build=step.build)):
            self._ready = None
            self._show(lesson.path.parent, (StepText(tr("Training…"), (), (), None), ""))
            self._runner.submit(partial(_set_up, lesson, place), self._take)
        elif self._ready is not None and self._watch("text", step, lesson.title, self._ready):
            work = partial(_fill_in, lesson, step, self._ready)
            self._runner.submit(work, partial(self._show, lesson.path.parent), patient=True)

    def _take(self, ready: _Ready | str) -> None:
        if isinstance(ready, str):
            self._show(self._editing.folder, (StepText("", (), (), None), ready))
        else:
            self._ready = ready
            self.trained.emit()

    def _show(self, folder: Path, result: tuple[StepText, str]) -> None:
        text, problem = result
        asked = text.question
        of_question = ((),) * 4 if asked is None else (asked.ask, _listed(asked), asked.hint, asked.because)
        self.title.set_text(text.title or self._editing.draft.title)
        for widget, each in zip(self._texts, (text.text, text.action, *of_question), strict=True):
            widget.show_text(each, folder)
        self._prompt.setVisible(bool(text.action))
        self.problem.set_text(problem)


def _listed(asked: Asked) -> Text:
    """The choices, or else the answer, with a tick for what is right."""
    if not asked.choices:
        return (Block((Words(asked.answer.text),), "✓"),) if asked.answer.text else ()
    return tuple(
        Block(block.spans, "✓" if place in asked.right_choices else "○")
        for place, choice in enumerate(asked.choices)
        for block in choice
    )


def _set_up(lesson: Lesson, place: int, cancel: Cancel) -> _Ready | str:
    try:
        setup = open_step(lesson, place, cancel)
    except DataError as error:
        return str(error)
    pinned = None if setup.pinned is None else Subject.of(setup.pinned, setup.view, cancel)
    return _Ready(setup, Subject.of(setup.run, setup.view, cancel), pinned)


def _fill_in(lesson: Lesson, step: Step, ready: _Ready, cancel: Cancel) -> tuple[StepText, str]:
    """With what is wrong with it, if anything."""
    text = step_text(lesson, step, ready.subject, ready.pinned)
    return text, fault_in(lesson, step, text)
