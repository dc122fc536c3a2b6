"""The lesson that is being written: its changes, its file, and the copy that outlives a crash."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from forestviz.analysis.lessons.format import Lesson, Step
from forestviz.errors import DataError
from forestviz.gui.control.io_queue import IoQueue
from forestviz.gui.files.locations import state_folder
from forestviz.gui.files.recovery import Backup
from forestviz.storage.atomic import write_bytes
from forestviz.storage.lessons.capturing import Capturer
from forestviz.storage.lessons.copies import make_folder
from forestviz.storage.lessons.draft import Draft
from forestviz.workers import Cancel

_COPY, _COPY_MS = "draft.json", 1000


class Editing(QObject):
    changed = Signal()
    told = Signal(str, bool)  # A sentence for the author, and whether it is of a failure.

    def __init__(self, io_queue: IoQueue, backup: Backup | None = None) -> None:
        super().__init__()
        self.io_queue = io_queue
        self._backup = backup or Backup(_root() / uuid.uuid4().hex)
        make_folder(_root(), 0o700)
        self._backup.claim()
        self.folder = self._backup.folder / "files"
        make_folder(self.folder)
        self.capturer = Capturer(self.folder)
        self.draft = _copy_in(self._backup) or Draft()
        self.place = 0
        self.n_rearrangements = 0  # Changes that did not come from the selected step's own fields.
        self.before: tuple[Draft, int] | None = None  # What Undo brings back.
        self._saved = Draft()
        self._timer = QTimer(self, singleShot=True, interval=_COPY_MS)
        self._timer.timeout.connect(self._copy)

    @property
    def lesson(self) -> Lesson:
        return self.draft.lesson_in(self.folder)

    @property
    def step(self) -> Step | None:
        return self.draft.steps[self.place].step if self.draft.steps else None

    @property
    def is_unsaved(self) -> bool:
        return (self.draft.title, self.draft.steps) != (self._saved.title, self._saved.steps)

    def is_of(self, path: Path) -> bool:
        """Whether that is this lesson, as it was saved or as the window shows it."""
        return path.parent == self.folder or path.absolute() == Path(self.draft.file)

    def change(self, draft: Draft, place: int | None = None, can_undo: bool = False) -> None:
        """With `place`, the steps have been rearranged, and that one is selected."""
        self.before = (self.draft, self.place) if can_undo else None
        self.n_rearrangements += place is not None
        self.draft = draft
        if not self._timer.isActive():
            self._timer.start()
        self.select(self.place if place is None else place)

    def change_step(self, **changes: Any) -> None:
        if self.step is not None:
            self.change(self.draft.with_step(self.place, msgspec.structs.replace(self.step, **changes)))

    def select(self, place: int) -> None:
        self.place = max(0, min(place, len(self.draft.steps) - 1))
        self.changed.emit()

    def undo(self) -> None:
        if self.before is not None:
            draft, place = self.before
            self.change(msgspec.structs.replace(self.draft, steps=draft.steps), place)

    def note_file(self, saved: Draft) -> None:
        """What was typed while it was being saved stays, and is unsaved."""
        self._saved = saved
        self.change(msgspec.structs.replace(self.draft, file=saved.file, stamp=saved.stamp))

    def run(self, doing: str, work: Callable[[Cancel], Any], deliver: Callable[[Any], None]) -> None:
        """In turn with the window's saves. A failure is told in the editor, which may hide the window."""

        def tried(cancel: Cancel) -> Any:
            try:
                return work(cancel)
            except DataError as error:
                return error

        def take(result: Any) -> None:
            self.told.emit(str(result), True) if isinstance(result, DataError) else deliver(result)

        self.io_queue.run(doing, tried, take, may_cancel=False)

    def end(self, keeps_unsaved: bool) -> None:
        self._timer.stop()
        if keeps_unsaved and self.is_unsaved:
            self._copy()
        else:
            shutil.rmtree(self._backup.folder, ignore_errors=True)
        self._backup.release()

    def _copy(self) -> None:
        path = self._backup.folder / _COPY
        with suppress(DataError, OSError):  # A full disk must not interrupt the work with errors.
            write_bytes(path, msgspec.json.encode(self.draft)) if self.is_unsaved else path.unlink()


def left_behind() -> Backup | None:
    """Of an unsaved lesson whose window has gone. Folders that hold none are deleted on the way."""
    for backup in (Backup(each) for each in sorted(_root().glob("*")) if each.is_dir()):
        if not backup.claim():
            continue
        if (draft := _copy_in(backup)) is not None and draft.steps:
            return backup
        if draft is not None or not (backup.folder / _COPY).exists():
            shutil.rmtree(backup.folder, ignore_errors=True)
        backup.release()
    return None


def _root() -> Path:
    return state_folder() / "lessons"


def _copy_in(backup: Backup) -> Draft | None:
    try:
        return msgspec.json.decode((backup.folder / _COPY).read_bytes(), type=Draft)
    except (OSError, msgspec.DecodeError):
        return None
