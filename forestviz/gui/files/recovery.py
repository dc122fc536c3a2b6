"""Keep a copy of unsaved work, and offer it after a crash. Only a pinned model keeps its trees."""

import os
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QTimer
from PySide6.QtWidgets import QFrame, QPushButton

from forestviz.gui.control.controller import Controller
from forestviz.gui.files.document import Document
from forestviz.gui.files.locations import state_folder
from forestviz.gui.files.unsaved import project_of
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Paragraph
from forestviz.storage.project import SUFFIX, save_project
from forestviz.text.language import tr
from forestviz.text.messages.calendar import month_name
from forestviz.workers import Cancel

_LEAST_WAIT_MS = 1000
_REST = 20  # Times as long as the last copy took.


class Backup:
    """A folder for one window's copy. Its lock dies with the process, which is how a crash shows."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(str(folder.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def copies(self) -> list[Path]:
        return list(self.folder.glob(f"*{SUFFIX}"))

    @property
    def home(self) -> Path:
        """A note of the saved project that the copy continues, if there is one."""
        return self.folder / "home"

    @property
    def stamp(self) -> Path:
        """A note of that project's stamp, which shows whether it has been saved again since."""
        return self.folder / "stamp"

    def release(self) -> None:
        self._lock.unlock()

    def empty(self, but: Path | None = None) -> None:
        with suppress(OSError):
            for each in set(self.folder.iterdir()) - {but}:
                each.unlink()
            if but is None:
                self.folder.rmdir()
                self.release()


class Recovery(QFrame):
    """It shows only while there is something to offer."""

    def __init__(self, controller: Controller, document: Document) -> None:
        super().__init__()
        self._controller = controller
        self._document = document
        self._watch = Watch()
        self._root = state_folder() / "recovery"
        self._runner = controller.store.new_runner("detail")
        self._own = Backup(self._root / uuid.uuid4().hex)
        self._offered: Backup | None = None
        self._is_wanted = True
        self._timer = QTimer(self, singleShot=True, interval=_LEAST_WAIT_MS)
        self.setObjectName("offer")
        self.message = Paragraph(size=13)
        self.restore = QPushButton(tr("Restore"))
        self.discard = flat_button(tr("Discard"), tr("Delete the recovered work"))
        self.later = flat_button(tr("Later"))
        box = row(self.message, self.restore, self.discard, self.later, margins=(12, 6, 8, 6))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.hide()
        self.restore.clicked.connect(self._restore)
        self.discard.clicked.connect(self._discard)
        self.later.clicked.connect(self._withdraw)
        self._timer.timeout.connect(self._copy)
        document.opened.connect(self._adopt)
        controller.store.changed.connect(self._schedule)
        document.changed.connect(self._schedule)

    def offer(self) -> None:
        """Show the latest work that a window left behind, if any did."""
        self._withdraw()
        folders = [each for each in self._root.glob("*") if each.is_dir() and each != self._own.folder]
        for backup in map(Backup, sorted(folders, key=lambda each: -each.stat().st_mtime)):
            if not backup.claim():
                continue
            for copy in backup.copies():
                moment = datetime.fromtimestamp(copy.stat().st_mtime)
                self.message.set_text(
                    tr(
                        "Unsaved work on “{name}” was recovered from {moment:%d} {month}, {moment:%H:%M}.",
                        name=copy.stem,
                        moment=moment,
                        month=month_name(moment),
                    )
                )
                self._offered = backup
                self.show()
                return
            backup.empty()

    def take_over(self, other: "Recovery") -> None:
        was_offering = other._offered is not None
        other._timer.stop()
        other._withdraw()
        self._own = other._own
        if was_offering:
            self.offer()

    def forget(self) -> None:
        self._is_wanted = False

    def finish(self) -> None:
        """The window is closing in good order."""
        self._timer.stop()
        self._withdraw()
        if not (self._is_wanted and self._document.is_unsaved):
            self._own.empty()
        self._own.release()

    def _withdraw(self) -> None:
        if self._offered is not None:
            self._offered.release()
        self._offered = None
        self.hide()

    def _restore(self) -> None:
        for copy in self._offered.copies()[:1] if self._offered else ():
            self._document.open(copy)

    def _discard(self) -> None:
        if self._offered is not None:
            self._offered.empty()
        self.offer()

    def _adopt(self, path: Path | None) -> None:
        """Restored work keeps its copy, which is now this window's."""
        if path is not None and self._offered is not None and path.parent == self._offered.folder:
            self._own.empty()
            self._own, self._offered = self._offered, None
            with suppress(OSError):
                self._document.path = Path(os.fsdecode(self._own.home.read_bytes()))
                self._document.changed.emit()
                self._document.stamp = self._own.stamp.read_text(encoding="ascii")
            self.hide()

    def _schedule(self) -> None:
        state, document = self._controller.store.state, self._document
        is_new = self._watch(
            "work",
            state.recipe,
            state.request.decision,
            state.results.pinned,
            state.results.past_runs,
            document.stamp,
            document.is_unsaved,
        )
        if is_new and not self._timer.isActive():
            self._timer.start()

    def _copy(self) -> None:
        backup = self._own
        path = backup.folder / f"{self._document.stem[:60]}{SUFFIX}"
        home, stamp = self._document.path, self._document.stamp
        project = project_of(self._controller.store.state) if self._document.is_unsaved else None
        if self._runner.busy:
            self._timer.start()
        elif project is None:
            backup.empty()
        else:

            def write(cancel: Cancel) -> float:
                started = time.perf_counter()
                with suppress(OSError, ValueError):  # A full disk must not interrupt the work with errors.
                    self._root.mkdir(0o700, parents=True, exist_ok=True)
                    backup.claim()
                    backup.folder.mkdir(exist_ok=True)
                    save_project(path, replace(project, run=None))  # Its trees grow again.
                    backup.empty(but=path)
                    if home is not None:
                        backup.stamp.write_text(stamp, encoding="ascii")
                        backup.home.write_bytes(bytes(home))
                return time.perf_counter() - started

            self._runner.submit(write, self._rest)

    def _rest(self, seconds: float) -> None:
        self._timer.setInterval(max(_LEAST_WAIT_MS, int(seconds * 1000 * _REST)))
