"""The Lessons menu: those that come with the program, and the commands for writing one."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from forestviz.analysis.lessons.format import LESSON_SUFFIX, read_lesson
from forestviz.gui.files.document import Document
from forestviz.gui.files.lessons.authoring import Authoring
from forestviz.gui.files.locations import ask_to_open, name_filter
from forestviz.gui.shell.commands import Commands, Menu, has_model
from forestviz.gui.store.state import State
from forestviz.gui.widgets.text import literal
from forestviz.resources import shipped_lessons
from forestviz.text.language import tr


class LessonMenu(Menu):
    """It is never empty, since macOS hides an empty menu."""

    def __init__(self, commands: Commands, document: Document, authoring: Authoring, window: QWidget) -> None:
        super().__init__(tr("&Lessons"), window)
        self._window = window
        self._document = document
        self._shipped: list[QAction] = []
        self._after_shipped = self.addSeparator()
        add = partial(commands.add, self)
        add(tr("&Open a lesson…"), self._choose)
        self.addSeparator()
        add(tr("&Add this view as a step"), authoring.add_view, "Ctrl+L", has_model)
        add(tr("&New lesson…"), authoring.new_lesson)
        add(tr("&Edit the open lesson…"), authoring.edit_open_lesson, listed=_has_lesson)
        add(tr("S&how the editor"), authoring.show_editor, listed=lambda _: authoring.editing)
        add(
            tr("&Save the lesson"),
            authoring.save,
            listed=lambda _: authoring.editing and authoring.editing.step,
        )
        self.addSeparator()
        for text, suffix in ((tr("Export as &PDF slides…"), ".pdf"), (tr("Export as a &web page…"), ".html")):
            add(text, partial(authoring.export_open_lesson, suffix), when=_has_lesson)
        self.aboutToShow.connect(self._list_shipped)
        self.aboutToShow.connect(commands.refresh)

    def _choose(self) -> None:
        kinds = name_filter(tr("Lessons"), f"*{LESSON_SUFFIX}")
        ask_to_open(self._window, tr("Open a lesson"), kinds, self._document.open)

    def _list_shipped(self) -> None:
        """Not at launch, since reading them takes time."""
        if self._shipped:
            return
        for number, path in enumerate(shipped_lessons()):
            lesson = read_lesson(path)
            action = QAction(f"&{number}. {literal(lesson.translated(lesson.title))}", self)
            action.triggered.connect(lambda _=False, path=path: self._document.open(path))
            self._shipped.append(action)
        self.insertActions(self._after_shipped, self._shipped)


def _has_lesson(state: State) -> bool:
    return state.layout.lesson is not None
