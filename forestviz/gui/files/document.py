"""The open work as a document: where it is saved, and whether it has changed since."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.locations import (
    ask_to_open,
    ask_to_save,
    name_filter,
    recent_files,
    set_recent,
    state_folder,
)
from forestviz.gui.files.questions import Button, Choices, ask_to_overwrite, question_box
from forestviz.gui.files.unsaved import Baseline, project_of
from forestviz.resources import DATA
from forestviz.storage.atomic import stamp_of
from forestviz.storage.project import SUFFIX, save_project, save_without_table
from forestviz.table.reading import Pasted
from forestviz.table.source import Source
from forestviz.text.language import tr, trn
from forestviz.workers import Cancel

TABLES = "*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet *.arff"
TABLES += " *.tab *.data *.dat *.sav *.zsav *.dta *.sas7bdat *.xpt"
_MODELS = "*.json *.ubj *.model *.lgb *.skops"


class Document(QObject):
    changed = Signal()
    opened = Signal(object)  # The project's file, or None for a table.

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller = controller
        self._store = controller.store
        self._window = window
        self.path: Path | None = None
        self.stamp = ""  # Of that file, when this window last read or wrote it.
        self._baseline: Baseline | None = None  # None if what was opened is in no file.
        self._n_opened = 0
        controller.opening.opened.connect(self._note_opening)

    def take_over(self, other: "Document") -> None:
        self.path, self.stamp, self._baseline = other.path, other.stamp, other._baseline
        self.changed.emit()

    @property
    def stem(self) -> str:
        dataset = self._store.state.results.dataset
        name = self.path.name if self.path else dataset.source.name if dataset else "forestviz"
        return Path(name.removesuffix(".gz")).stem

    @property
    def is_unsaved(self) -> bool:
        """The title's mark, the questions and the recovery copy all follow this."""
        project = project_of(self._store.state)
        return project is not None and (self._baseline is None or self._baseline.lacks_work_in(project))

    def file_with(self, source: Source) -> Path | None:
        """The saved project, if it holds that table."""
        holds = (
            self.path is not None and self._baseline is not None and self._baseline.recipe.source is source
        )
        return self.path if holds and self.path is not None and self.path.is_file() else None

    def choose(self) -> None:
        kinds = name_filter(tr("Tables, projects and models"), f"*{SUFFIX} {TABLES} {_MODELS}")
        ask_to_open(self._window, tr("Open a table, a project or a model"), kinds, self.open)

    def open(self, table: Path | Pasted | Source) -> None:
        self.before_leaving(partial(self._controller.opening.open, table))

    def _note_opening(self, path: Path | None, stamp: str) -> None:
        project = project_of(self._store.state)
        assert project is not None
        origin = project.recipe.source.origin
        self._n_opened += 1
        is_recovered = path is not None and path.is_relative_to(state_folder())
        is_pasted = path is None and origin is not None and isinstance(origin.file, Pasted)
        self.path = None if is_recovered or path is None else path.absolute()
        self.stamp = stamp
        self._baseline = None if is_recovered or is_pasted else Baseline.of(project)
        file = self.path or (origin.file if origin is not None and path is None else None)
        if isinstance(file, Path) and file.parent != DATA and not self._store.state.layout.lesson:
            set_recent([file, *recent_files()])
        self.changed.emit()
        self.opened.emit(path)

    def save(self, then: Callable[[], None] = lambda: None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Callable[[], None] = lambda: None) -> None:
        kinds = {SUFFIX: tr("forestviz project")}
        ask_to_save(
            self._window, tr("Save the project"), self.stem, kinds, lambda path: self.save_to(path, then)
        )

    def save_without_table(self) -> None:
        """A copy of the model, to share. The document keeps its own file and its unsaved changes."""
        if (run := self._store.state.results.full_run) is None:
            return
        title, stem = tr("Save the model without its table"), tr("{name} model", name=self.stem)
        kinds = {SUFFIX: tr("forestviz project without its table")}
        ask_to_save(self._window, title, stem, kinds, partial(self._write_without_table, run))

    def _write_without_table(self, run: Run, path: Path) -> None:
        status = self._controller.status
        if self._is_own(path):
            status.show_error(
                tr(
                    "“{name}” is the open project, and would lose its table. Choose another name.",
                    name=path.name,
                )
            )
            return
        self._controller.io_queue.run(
            tr("Saving {name}…", name=path.name),
            lambda _: save_without_table(path, run),
            lambda _: status.announce(tr("Saved the model without its table: {path}", path=path)),
            may_cancel=False,
        )

    def save_to(self, path: Path, then: Callable[[], None] = lambda: None, overwrite: bool = False) -> None:
        """Without `overwrite`, it asks before it replaces what another window has saved to this project."""
        if (project := project_of(self._store.state)) is None:
            return
        opening = self._n_opened

        def write(cancel: Cancel) -> str | None:
            # Checked only now, since an earlier save from this window may have been waiting too.
            if not overwrite and self._was_saved_elsewhere(path):
                return None
            save_project(path, project)
            return stamp_of(path)

        def note(stamp: str | None) -> None:
            if stamp is None:
                overwriting = partial(self.save_to, path, then, overwrite=True)
                ask_to_overwrite(self._window, path, partial(self.save_as, then), overwriting)
                return
            if opening == self._n_opened:  # Otherwise other work has been opened meanwhile.
                self.path, self.stamp, self._baseline = path.absolute(), stamp, Baseline.of(project)
                if not self.is_unsaved:
                    self._controller.lesson.note_saving()
            set_recent([path.absolute(), *recent_files()])
            self._controller.status.announce(tr("Saved {path}", path=path))
            self.changed.emit()
            self._controller.io_queue.afterwards(then)

        self._controller.io_queue.run(tr("Saving {name}…", name=path.name), write, note, may_cancel=False)

    def _is_own(self, path: Path) -> bool:
        return self.path is not None and self.path.resolve() == path.resolve()

    def _was_saved_elsewhere(self, path: Path) -> bool:
        return self._is_own(path) and stamp_of(path) not in (self.stamp, "")

    def before_leaving(self, leave: Callable[[], None]) -> None:
        """Let saves and exports finish, and offer to save what has changed."""

        def ask() -> None:
            self._offer_to_save(leave, leave).open() if self.is_unsaved else leave()

        self._controller.io_queue.afterwards(partial(self._before_losing_steps, ask))

    def close_lesson(self) -> None:
        self._before_losing_steps(self._controller.lesson.close)

    def _before_losing_steps(self, leave: Callable[[], None]) -> None:
        """A project holds one step, so the others can be saved only by going back to them."""
        lesson = self._controller.lesson
        if not (steps := lesson.unsaved_steps):
            leave()
            return
        text = trn(
            "You changed the model or the table in {count} other step. If you leave, that work is lost.",
            "You changed the model or the table in {count} other steps. If you leave, that work is lost.",
            len(steps),
        )
        choices: Choices = {
            Button.Save: (
                tr("Go to step {number}", number=steps[0][1] + 1),
                partial(lesson.turn_to, *steps[0]),
            ),
            Button.Discard: (tr("Leave"), leave),
        }
        question_box(self._window, text, choices).open()

    def _offer_to_save(self, after_saving: Callable[[], None], discard: Callable[[], None]) -> QMessageBox:
        text = (
            tr("Save your work on “{name}” as a project?", name=self.stem)
            if self.path is None
            else tr("Save the changes to “{name}”?", name=self.path.name)
        )
        choices: Choices = {
            Button.Save: (tr("Save"), partial(self.save, after_saving)),
            Button.Discard: (tr("Don't save"), discard),
        }
        return question_box(self._window, text, choices)
