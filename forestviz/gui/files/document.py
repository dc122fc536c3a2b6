"""The open work as a document: where it is saved, and whether it has changed since."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from forestviz.analysis.fit.recipe import Recipe
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.places import ask_to_open, ask_to_save, recent_files, set_recent, state_folder
from forestviz.gui.store.state import State
from forestviz.learn.workers import Cancel
from forestviz.resources import DATA
from forestviz.storage.project import SUFFIX, Project, save_project
from forestviz.table.reading import Pasted
from forestviz.table.source import Source

TABLES = "*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet *.arff"
TABLES += " *.tab *.data *.dat *.sav *.zsav *.dta *.sas7bdat *.xpt"
_Button = QMessageBox.StandardButton


def project_of(state: State, with_trees: bool = True) -> Project | None:
    """A fit that is still running is left out, and starts again when the project is opened."""
    if (recipe := state.recipe) is None:
        return None
    run, pinned = (
        each if with_trees and each and each.problem.source is recipe.source else None
        for each in (state.whole, state.pinned)
    )
    run = None if run and state.activity and not run.finished else run
    records = tuple(each for each in state.records if each.recipe.source is recipe.source)
    return Project(recipe, run, state.view, state.rows, pinned, records)


class Document(QObject):
    changed = Signal()

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._store, self._window = controller, controller.store, window
        self.path: Path | None = None
        self._kept: Recipe | None = None  # As it was opened or last saved. None if that is in no file.
        self._n_opened = 0
        controller.opened.connect(self._note_opening)

    @property
    def stem(self) -> str:
        problem = self._store.state.problem
        name = self.path.name if self.path else problem.source.name if problem else "forestviz"
        return Path(name.removesuffix(".gz")).stem

    @property
    def is_unsaved(self) -> bool:
        """Trying settings on a sample or in a lesson is not work that anyone would want to be asked about."""
        recipe = self._store.state.recipe
        if recipe is None or recipe == self._kept or (self._store.state.lesson and self.path is None):
            return False
        return self.path is not None or bool(recipe.settings.edits) or not _is_sample(recipe.source)

    def file_with(self, source: Source) -> Path | None:
        """The saved project, if it holds that table."""
        holds = self.path is not None and self._kept is not None and self._kept.source is source
        return self.path if holds and self.path is not None and self.path.is_file() else None

    def choose(self) -> None:
        kinds = f"Tables and projects (*{SUFFIX} {TABLES})"
        ask_to_open(self._window, "Open a table or a project", kinds, self.open)

    def open(self, table: Path | Pasted | Source) -> None:
        self.before_leaving(partial(self._controller.open, table))

    def _note_opening(self, path: Path | None) -> None:
        recipe = self._store.state.recipe
        assert recipe is not None
        origin, self._n_opened = recipe.source.origin, self._n_opened + 1
        is_recovered = path is not None and path.is_relative_to(state_folder())
        is_pasted = path is None and origin is not None and isinstance(origin.file, Pasted)
        self.path = None if is_recovered or path is None else path.absolute()
        self._kept = None if is_recovered or is_pasted else recipe
        file = self.path or (origin.file if origin is not None and path is None else None)
        if isinstance(file, Path) and file.parent != DATA and not self._store.state.lesson:
            set_recent([file, *recent_files()])
        self.changed.emit()

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        kinds = {SUFFIX: "forestviz project"}
        ask_to_save(self._window, "Save the project", self.stem, kinds, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Callable[[], None] = lambda: None) -> None:
        if (project := project_of(self._store.state)) is None:
            return
        opening = self._n_opened

        def write(cancel: Cancel) -> None:
            save_project(path, project)

        def note(_: None) -> None:
            if opening == self._n_opened:  # Otherwise other work has been opened meanwhile.
                self.path, self._kept = path.absolute(), project.recipe
            set_recent([path.absolute(), *recent_files()])
            self._store.update(news=f"Saved {path}")
            self.changed.emit()

        self._controller.errands.run(f"Saving {path.name}…", write, note, may_cancel=False)
        self._controller.errands.afterwards(then)

    def before_leaving(self, leave: Callable[[], None]) -> None:
        """Let saves and exports finish, and offer to save what has changed."""
        self._controller.errands.afterwards(lambda: self._ask(leave) if self.is_unsaved else leave())

    def _ask(self, leave: Callable[[], None]) -> None:
        def answer() -> None:
            if (choice := box.standardButton(box.clickedButton())) == _Button.Save:
                self.save(leave)
            elif choice == _Button.Discard:
                leave()

        box = QMessageBox(self._window)
        box.setWindowTitle("forestviz")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"Save your work on “{self.stem}” as a project?"
            if self.path is None
            else f"Save the changes to “{self.path.name}”?"
        )
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.button(_Button.Discard).setText("Don't save")
        box.setDefaultButton(_Button.Save)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.finished.connect(answer)
        box.open()


def _is_sample(source: Source) -> bool:
    file = source.origin.file if source.origin else None
    return source.generated is not None or (isinstance(file, Path) and file.parent == DATA)
