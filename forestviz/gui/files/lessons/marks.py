"""The buttons that put emphasis, a formula, a picture or a live figure into the text that is being typed."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget

from forestviz.analysis.lessons.markup import Figure
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.gui.files.lessons.editing import Editing
from forestviz.gui.files.lessons.fields import TextField
from forestviz.gui.files.locations import ask_to_open, name_filter
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import literal
from forestviz.storage.lessons.draft import add_picture
from forestviz.storage.lessons.texts import figure_source
from forestviz.text.descriptions.lesson_parts import OF_CLASS, OF_COLUMN, figure_names
from forestviz.text.language import tr

_MOST_LISTED = 40


class MarkButtons(QWidget):
    """`field` is the one that had the focus last. `setup` gives the selected step's, once there is one."""

    def __init__(self, editing: Editing, field: TextField, setup: Callable[[], StepSetup | None]) -> None:
        super().__init__()
        self._editing = editing
        self._setup = setup
        self.field = field
        self.bold = flat_button(tr("Bold"))
        self.italic = flat_button(tr("Italic"))
        self.formula = flat_button(
            tr("Formula"), tr("Write it in LaTeX. A formula between $$ and $$ gets its own line.")
        )
        self.picture = flat_button(tr("Picture…"))
        self.figure = flat_button(
            tr("Live figure") + " ▾", tr("Insert a number or a name that changes when the model changes")
        )
        self.figure.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.figure.setMenu(QMenu(self.figure))
        self.setLayout(row(self.bold, self.italic, self.formula, self.picture, self.figure, None, spacing=2))
        # A button's own shortcut acts only after a moment, by which time more has been typed.
        QShortcut(QKeySequence.StandardKey.Bold, self, self.bold.click)
        QShortcut(QKeySequence.StandardKey.Italic, self, self.italic.click)
        self.bold.clicked.connect(lambda: self.field.surround("**", "**", tr("words")))
        self.italic.clicked.connect(lambda: self.field.surround("*", "*", tr("words")))
        self.formula.clicked.connect(self._add_formula)
        self.picture.clicked.connect(self._ask_for_picture)
        self.figure.menu().aboutToShow.connect(self._list_figures)

    def write_in(self, field: TextField) -> None:
        self.field = field

    def _add_formula(self) -> None:
        mark = "$" if self.field.textCursor().block().text().strip() else "$$"
        self.field.surround(mark, mark, r"H = -\sum_k p_k \log_2 p_k")

    def _ask_for_picture(self) -> None:
        def add(file: Path) -> None:
            work = partial(add_picture, file, self._editing.folder)
            self._editing.run(tr("Reading {name}…", name=file.name), lambda _: work(), put)

        def put(name: str) -> None:
            self.field.surround("![", f"]({name})", tr("What the picture shows"))

        ask_to_open(self, tr("Add a picture"), name_filter(tr("Pictures"), "*.png *.jpg *.jpeg *.gif"), add)

    def _list_figures(self) -> None:
        menu, setup, groups = self.figure.menu(), self._setup(), figure_names()
        menu.clear()
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        for title, labels in groups.items():
            self._fill(menu.addMenu(title), labels, setup, False)
        if setup is not None and setup.pinned is not None:
            pinned = menu.addMenu(tr("The pinned model"))
            for title, labels in groups.items():
                self._fill(pinned.addMenu(title), labels, setup, True)

    def _fill(self, menu: QMenu, labels: Mapping[str, str], setup: StepSetup | None, of_pinned: bool) -> None:
        def offer(menu: QMenu, label: str, name: str, argument: str = "") -> None:
            menu.addAction(literal(label), partial(self._add_figure, Figure(name, argument, of_pinned)))

        columns = () if setup is None else setup.run.dataset.schema.names
        classes = () if setup is None else setup.run.model.classes
        for name, label in labels.items():
            if name not in OF_COLUMN | OF_CLASS:
                offer(menu, label, name)
            elif arguments := [*filter(_can_be_named, columns if name in OF_COLUMN else classes)]:
                inner = menu.addMenu(label)
                for each in arguments[:_MOST_LISTED]:
                    offer(inner, each, name, each)

    def _add_figure(self, figure: Figure) -> None:
        """The answer to a question can be a figure too, though it has no other markup."""
        if isinstance(answer := self.window().focusWidget(), QComboBox):
            answer.setEditText(figure_source(figure))
        else:
            self.field.insertPlainText(figure_source(figure))
            self.field.setFocus()


def _can_be_named(argument: str) -> bool:
    return not {"{", "}"} & set(argument)
