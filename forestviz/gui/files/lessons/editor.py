"""The editor's window: the list of steps, the forms of the selected one, and its preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QListWidget, QPushButton, QStackedWidget

from forestviz.analysis.lessons.format import Step
from forestviz.analysis.lessons.markup import filled, parse, plain
from forestviz.gui.files.lessons.editing import Editing
from forestviz.gui.files.lessons.fields import LineField, TextField, labelled
from forestviz.gui.files.lessons.forms import QuestionForm, TextForm, WindowForm
from forestviz.gui.files.lessons.marks import MarkButtons
from forestviz.gui.files.lessons.preview import Preview
from forestviz.gui.look import theme
from forestviz.gui.store.jobs import JobRunner
from forestviz.gui.widgets.boxes import boxed, column, row, rule
from forestviz.gui.widgets.controls import Segments, flat_button
from forestviz.gui.widgets.text import Paragraph
from forestviz.text.language import tr

_SIZE, _LIST_WIDTH, _MOST_LETTERS = (1040, 600), 250, 80


class EditorTargets(NamedTuple):
    """What the buttons that reach beyond the editor do."""

    add_view: Callable[[], None]
    replace_view: Callable[[], None]
    show_step: Callable[[], None]
    export: Callable[[], None]
    save: Callable[[], None]
    save_as: Callable[[], None]
    close: Callable[[], None]


class Editor(QFrame):
    """It has no parent, so that the main window can come in front of it on a small screen."""

    def __init__(self, editing: Editing, runner: JobRunner, targets: EditorTargets) -> None:
        super().__init__()
        self._editing = editing
        self._targets = targets
        self._shown: tuple[int, int] | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setObjectName("panel")
        self.preview = Preview(editing, runner)
        self._middle = self._make_forms()
        top = row(self._make_list(), self._middle, self.preview, spacing=0)
        top.setStretch(1, 1)
        self.setLayout(column(top, rule(), self._make_footer(), spacing=0))
        theme.apply_theme(self)
        self.resize(*_SIZE)
        editing.changed.connect(self._refresh)
        editing.told.connect(self._tell)
        self.preview.trained.connect(self._show_step)
        self._refresh()

    def _make_list(self) -> QFrame:
        editing, targets = self._editing, self._targets
        self.title = LineField()
        self.steps = QListWidget()
        self.steps.setObjectName("levels")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up = flat_button("↑", tr("Move the step up"))
        self.down = flat_button("↓", tr("Move the step down"))
        self.delete = flat_button(tr("Delete"), tr("Delete the step"))
        self.add = _button(tr("Add the current view"), targets.add_view)
        self.replace = _button(tr("Replace with the current view"), targets.replace_view)
        self.show_button = _button(tr("Show in the window"), targets.show_step)
        self.title.textEdited.connect(lambda text: editing.change(replace(editing.draft, title=text)))
        self.steps.currentRowChanged.connect(editing.select)
        self.steps.itemDoubleClicked.connect(lambda _: targets.show_step())
        self.up.clicked.connect(partial(self._move, -1))
        self.down.clicked.connect(partial(self._move, 1))
        self.delete.clicked.connect(self._delete)
        box = column(
            labelled(tr("Title of the lesson"), self.title),
            labelled(tr("Steps"), self.steps),
            row(self.up, self.down, None, self.delete, spacing=2),
            self.add,
            self.replace,
            self.show_button,
            spacing=6,
            margins=(15, 12, 15, 12),
        )
        side = boxed(box, "page")
        side.setFixedWidth(_LIST_WIDTH)
        return side

    def _make_forms(self) -> QFrame:
        self.words = TextForm(self._editing)
        self.parts = WindowForm(self._editing)
        self.question = QuestionForm(self._editing)
        self.tabs = Segments({0: tr("Text"), 1: tr("Window"), 2: tr("Question")})
        self.marks = MarkButtons(self._editing, self.words.text, lambda: self.preview.setup)
        self._forms = QStackedWidget()
        for form in (self.words, self.parts, self.question):
            self._forms.addWidget(form)
        for field in self._forms.findChildren(TextField):
            field.entered.connect(self.marks.write_in)
        self.tabs.chosen.connect(self.turn_to)
        middle = boxed(column(row(self.tabs, None), self.marks, self._forms, margins=(16, 12, 16, 12)))
        self.turn_to(0)
        return middle

    def _make_footer(self) -> QFrame:
        targets = self._targets
        self.message = Paragraph(muted=True)
        self.problem = Paragraph("problem")
        self.undo = _button(tr("Undo"), self._editing.undo)
        self.export = _button(tr("Export…"), targets.export)
        self.save_as = _button(tr("Save as…"), targets.save_as)
        self.save = _button(tr("Save"), targets.save)
        self.save.setObjectName("primary")
        self.save.setShortcut(QKeySequence.StandardKey.Save)
        sentences = boxed(column(self.message, self.problem))
        box = row(self.undo, sentences, self.export, self.save_as, self.save, margins=(15, 8, 15, 8))
        box.setStretch(1, 1)
        return boxed(box)

    def turn_to(self, form: int) -> None:
        self.tabs.show_value(form)
        self._forms.setCurrentIndex(form)
        field = {0: self.words.text, 2: self.question.ask}.get(form)
        self.marks.setVisible(field is not None)
        if field is not None:
            self.marks.write_in(field)

    def _move(self, by: int) -> None:
        place = self._editing.place
        self._editing.change(self._editing.draft.with_step_moved(place, place + by), place + by)

    def _delete(self) -> None:
        place = self._editing.place
        self._editing.change(self._editing.draft.without_step(place), place, can_undo=True)
        self._tell(tr("Step {number} was deleted.", number=place + 1), False)

    def _tell(self, sentence: str, is_failure: bool) -> None:
        self.message.set_text("" if is_failure else sentence)
        self.problem.set_text(sentence if is_failure else "")

    def _refresh(self) -> None:
        editing, draft = self._editing, self._editing.draft
        name = Path(draft.file).name or tr("New lesson")
        self.setWindowTitle(f"{name} • – forestviz" if editing.is_unsaved else f"{name} – forestviz")
        self._tell("", False)
        self.title.show_text(draft.title)
        self._list_steps()
        self.undo.setVisible(editing.before is not None)
        self.up.setEnabled(editing.place > 0)
        self.down.setEnabled(editing.place < len(draft.steps) - 1)
        for part in (self.delete, self.replace, self.show_button, self.export, self.save_as, self.save):
            part.setEnabled(editing.step is not None)
        self._middle.setEnabled(editing.step is not None)
        self.preview.setVisible(editing.step is not None)
        if self._shown != (editing.place, editing.n_rearrangements):  # Filling a field would move its cursor.
            self._shown = editing.place, editing.n_rearrangements
            self.words.show_step(editing.step or Step(""))
            self.question.show_step(editing.step or Step(""))
        self._show_step()

    def _show_step(self) -> None:
        self.preview.refresh()
        setup = self.preview.setup
        self.parts.show_step(self._editing.step or Step(""), None if setup is None else setup.run.settings)

    def _list_steps(self) -> None:
        labels = [_label(number, each.step) for number, each in enumerate(self._editing.draft.steps, start=1)]
        with QSignalBlocker(self.steps):
            if len(labels) != self.steps.count():
                self.steps.clear()
                self.steps.addItems(labels)
            for place, label in enumerate(labels):
                self.steps.item(place).setText(label)
            self.steps.setCurrentRow(self._editing.place)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._targets.close()


def _button(text: str, act: Callable[[], None]) -> QPushButton:
    button = QPushButton(text)
    button.clicked.connect(lambda: act())
    return button


def _label(number: int, step: Step) -> str:
    start = parse((step.title or step.text)[:_MOST_LETTERS], markdown=not step.title)
    words = " ".join(plain(filled(start, lambda figure: "…")).split())
    return f"{number}. {words or tr('No text yet')}"
