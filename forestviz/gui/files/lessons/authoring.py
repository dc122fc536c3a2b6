"""What joins the editor to the window: capturing its view, showing a step in it, saving and closing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from forestviz.analysis.lessons.capture import recaptured
from forestviz.analysis.lessons.format import LESSON_SUFFIX, Step
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.document import Document
from forestviz.gui.files.lessons.editing import Editing, left_behind
from forestviz.gui.files.lessons.editor import Editor, EditorTargets
from forestviz.gui.files.lessons.export import ask_for_lesson_export, export_lesson
from forestviz.gui.files.lessons.screen import can_capture, capture_screen
from forestviz.gui.files.locations import ask_to_save
from forestviz.gui.files.questions import Button, Choices, ask_to_overwrite, question_box
from forestviz.gui.files.recovery import Backup
from forestviz.gui.look import theme
from forestviz.gui.store.watch import Watch
from forestviz.resources import shipped_lessons
from forestviz.storage.atomic import stamp_of
from forestviz.storage.lessons.draft import Draft, file_of, open_draft, save_draft
from forestviz.text.language import tr
from forestviz.workers import Cancel

_Then = Callable[[], None]


class Authoring(QObject):
    """A window has at most one lesson in its editor."""

    def __init__(self, controller: Controller, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._controller = controller
        self._store = controller.store
        self._document = document
        self._window = window
        self._watch = Watch()
        self._runner = self._store.new_runner("pane")
        self.editing: Editing | None = None
        self.editor: Editor | None = None
        self._store.changed.connect(self._follow_look)

    @property
    def is_unsaved(self) -> bool:
        return self.editing is not None and self.editing.is_unsaved

    @property
    def _open_file(self) -> Path | None:
        """Of the lesson in the window."""
        return None if (setup := self._store.state.layout.lesson) is None else setup.lesson.path

    def new_lesson(self) -> None:
        self.before_closing(lambda: self.show_editor() if self._start() else None)

    def save(self) -> None:
        if self.editing is not None:
            self.show_editor()
            self._save(self.editing)

    def add_view(self) -> None:
        """To the lesson in the editor, or else the user's own lesson in the window, or else a new one."""
        file = self._open_file
        if self.editing is None and file is not None and not _is_shipped(file):
            self.edit_open_lesson(then=self.add_view)
        elif editing := self.editing or self._start():
            self._capture(editing, partial(self._add, editing))

    def edit_open_lesson(self, then: _Then = lambda: None) -> None:
        if (setup := self._store.state.layout.lesson) is None:
            return
        path, editing = setup.lesson.path, self.editing
        if editing is not None and editing.is_of(path):
            editing.select(setup.number)
            self.show_editor()
        else:
            self.before_closing(partial(self._open, path, setup.number, then))

    def recover(self) -> None:
        """A lesson that an earlier window left unsaved, if there is one."""
        if (
            self.editing is None
            and (backup := left_behind()) is not None
            and (editing := self._start(backup))
        ):
            editing.told.emit(tr("This lesson was not saved when forestviz last ended."), False)

    def export_open_lesson(self, suffix: str) -> None:
        if (setup := self._store.state.layout.lesson) is not None:
            start = partial(export_lesson, self._controller, setup.lesson)
            ask_for_lesson_export(self._window, setup.lesson, suffix, start)

    def take_over(self, other: "Authoring") -> None:
        """When the window is built again, so is the editor."""
        if (editing := other.editing) is not None:
            editing.told.disconnect()
            other._drop_editor()
            editing.io_queue = self._controller.io_queue
            self._edit(editing)
            self.show_editor()

    def _start(self, backup: Backup | None = None) -> Editing | None:
        try:
            self._edit(Editing(self._controller.io_queue, backup))
        except DataError as error:
            self._controller.status.report(error)
        return self.editing

    def _edit(self, editing: Editing) -> None:
        self.editing = editing
        editing.setParent(self)
        targets = EditorTargets(
            add_view=self.add_view,
            replace_view=lambda: self._capture(editing, partial(self._replace, editing, editing.step)),
            show_step=partial(self._show_step, editing),
            export=partial(self._export, editing),
            save=partial(self._save, editing),
            save_as=partial(self._save_as, editing),
            close=self.before_closing,
        )
        self.editor = Editor(editing, self._runner, targets)
        self.editor.setWindowIcon(self._window.windowIcon())
        editing.told.connect(self.show_editor)

    def _open(self, path: Path, place: int, then: _Then) -> None:
        def take(editing: Editing, draft: Draft) -> None:
            editing.change(draft, place)
            editing.note_file(draft)
            self.show_editor()
            then()

        if (editing := self._start()) is not None:
            editing.run(
                tr("Reading the lesson…"), lambda _: open_draft(path, editing.folder), partial(take, editing)
            )

    def show_editor(self) -> None:
        if self.editor is not None:
            _bring_forward(self.editor)

    def _follow_look(self) -> None:
        if self._watch("look", self._store.state.layout.is_dark) and self.editor is not None:
            theme.apply_theme(self.editor)

    # Steps

    def _capture(self, editing: Editing, take: Callable[[Step], None]) -> None:
        def deliver(step: Step) -> None:
            take(step)
            editing.told.emit(_remark(step), False)

        if can_capture(state := self._store.state):
            editing.run(tr("Adding the view…"), partial(capture_screen, state, editing.capturer), deliver)
        else:
            editing.told.emit(tr("The window has no finished model yet."), True)

    def _add(self, editing: Editing, step: Step) -> None:
        place = editing.place + 1 if editing.draft.steps else 0
        editing.change(editing.draft.with_step_added(place, step), place)
        if self.editor is not None:
            self.editor.turn_to(0)
            (self.editor.words.title if editing.draft.title else self.editor.title).setFocus()

    def _replace(self, editing: Editing, old: Step | None, captured: Step) -> None:
        """The steps may have been rearranged meanwhile."""
        place = next((n for n, each in enumerate(editing.draft.steps) if each.step is old), editing.place)
        if editing.draft.steps:
            step = recaptured(editing.draft.steps[place].step, captured)
            editing.change(editing.draft.with_step(place, step), place, can_undo=True)

    def _show_step(self, editing: Editing) -> None:
        _bring_forward(self._window)
        show = partial(self._controller.opening.open_lesson, editing.lesson, editing.place)
        self._document.before_leaving(show)

    def _export(self, editing: Editing) -> None:
        def start(path: Path) -> None:
            _bring_forward(self._window)  # Its status bar has the progress, and Cancel.
            export_lesson(self._controller, editing.lesson, path)

        assert self.editor is not None
        ask_for_lesson_export(self.editor, editing.lesson, ".pdf", start)

    # Saving

    def _save(self, editing: Editing, then: _Then = lambda: None) -> None:
        assert self.editor is not None
        path = Path(editing.draft.file)
        if not editing.draft.file or _is_shipped(path):
            self._save_as(editing, then)
        elif stamp_of(path) in (editing.draft.stamp, ""):
            self._write(editing, then, path)
        else:
            save_as = partial(self._save_as, editing, then)
            ask_to_overwrite(self.editor, path, save_as, partial(self._write, editing, then, path))

    def _save_as(self, editing: Editing, then: _Then = lambda: None) -> None:
        assert self.editor is not None
        stem, kinds = editing.draft.title or tr("New lesson"), {LESSON_SUFFIX: tr("forestviz lesson")}
        ask_to_save(self.editor, tr("Save the lesson"), stem, kinds, partial(self._write, editing, then))

    def _write(self, editing: Editing, then: _Then, path: Path) -> None:
        if not editing.draft.title.strip():
            editing.change(replace(editing.draft, title=path.stem))
        draft = editing.draft

        def write(cancel: Cancel) -> Draft:
            if _is_shipped(path):
                raise DataError(tr("“{name}” comes with forestviz. Choose another folder.", name=path.name))
            return save_draft(draft, path, editing.folder)

        def note(saved: Draft) -> None:
            editing.note_file(saved)
            editing.told.emit(tr("Saved {path}", path=path), False)
            then()

        editing.run(tr("Saving {name}…", name=path.name), write, note)

    def before_closing(self, then: _Then = lambda: None) -> None:
        """Offer to save the lesson, and close the editor."""

        def close() -> None:
            self.close(keeps_unsaved=False)
            then()

        def ask() -> None:
            editing, editor = self.editing, self.editor
            if editing is None or editor is None or not (editing.is_unsaved and editing.draft.steps):
                close()
                return
            text = tr("Save the lesson “{title}”?", title=editing.draft.title or tr("New lesson"))
            choices: Choices = {
                Button.Save: (tr("Save"), partial(self._save, editing, partial(self.before_closing, then))),
                Button.Discard: (tr("Don't save"), partial(self._controller.io_queue.afterwards, close)),
            }
            self.show_editor()
            question_box(editor, text, choices).open()

        ask() if self.editing is None else self._controller.io_queue.afterwards(ask)

    def close(self, keeps_unsaved: bool = True) -> None:
        """It asks nothing, but the next launch will open what is kept."""
        if self.editing is None or self.editor is None:
            return
        if self._open_file is not None and self._open_file.parent == self.editing.folder:
            self._controller.lesson.close()  # Its files are about to go.
        self.editing.end(keeps_unsaved)
        self.editing.deleteLater()
        self._drop_editor()

    def _drop_editor(self) -> None:
        assert self.editor is not None
        self._runner.cancel()
        self.editor.hide()
        self.editor.deleteLater()
        self.editing = self.editor = None


def _is_shipped(path: Path) -> bool:
    return path.resolve().parent == shipped_lessons()[0].resolve().parent


def _bring_forward(window: QWidget) -> None:
    window.showNormal() if window.isMinimized() else window.show()
    window.raise_()
    window.activateWindow()


def _remark(step: Step) -> str:
    if (file := file_of(step)) is None:
        return ""
    if step.project is None:
        return tr("Saving will put a copy of {name} beside the lesson.", name=Path(file).name)
    return tr(
        "A lesson file cannot describe this table and model. "
        "Saving will put them beside the lesson, as the project {name}.",
        name=Path(file).name,
    )
