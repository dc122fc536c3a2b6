"""Background work. Each runner runs one job at a time, and its latest request wins."""

import time
from collections.abc import Callable, Generator
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal, Slot

from forestviz.gui.store.interpreter import TUNING
from forestviz.workers import Cancel, Cancelled, lower_priority

Work = Callable[[Cancel], Any]  # Returns a result, or is a generator of them.
Deliver = Callable[[Any], None]

_GIVE_WAY_MS, _LONGEST_WAIT = 20, 0.25
_STACK_BYTES = 16 << 20  # macOS gives a thread 512 KB, which is too little for the compiler.


class Job(QThread):
    produced = Signal(object)

    def __init__(self, work: Work, deliver: Deliver) -> None:
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        self.work = work
        self.deliver = deliver
        self.cancel = Cancel()
        self.error: Exception | None = None

    def begin(self) -> None:
        TUNING.acquire()
        self.begun = time.monotonic()
        self.start()

    def end(self) -> None:
        self.wait()
        TUNING.release()

    def run(self) -> None:
        lower_priority()
        try:
            results = self.work(self.cancel)
            for result in results if isinstance(results, Generator) else [results]:
                self.produced.emit([result])  # In a list, so that Qt does not convert a tuple or text.
        except Cancelled:
            pass
        except Exception as error:
            self.error = error


class JobRunner(QObject):
    failed = Signal(object)
    rested = Signal()  # Nothing is running or waiting any more.

    def __init__(self, parent: QObject, gives_way: Callable[[], bool] | None = None) -> None:
        """Work on details waits a moment while `gives_way` holds, since all Python shares one lock."""
        super().__init__(parent)
        self.gives_way = gives_way
        self._timer = QTimer(self, singleShot=True, interval=_GIVE_WAY_MS)
        self._timer.timeout.connect(self._try_to_start)
        self._asked = 0.0
        self._gives_way_now = False
        self._job: Job | None = None
        self._waiting: Job | None = None
        self._is_closed = False

    @property
    def busy(self) -> bool:
        return self._job is not None or self._timer.isActive()

    @property
    def age(self) -> float:
        """For how many seconds the running job has run."""
        return 0.0 if self._job is None else time.monotonic() - self._job.begun

    def submit(self, work: Work, deliver: Deliver, patient: bool = False) -> None:
        """`deliver` gets each result on the window's thread, unless a later request has come by then.

        A patient request lets the running one finish, or a drag would show nothing until it stopped.
        """
        if self._is_closed:
            return
        if not patient:
            self.cancel()
        self._waiting = Job(work, deliver)
        if self._job is None:
            self._start_soon()

    def cancel(self) -> None:
        self._waiting = None
        if self._job is not None:
            self._job.cancel.set()

    def close(self) -> None:
        self.cancel()
        self._is_closed = True
        self._timer.stop()
        if self._job is not None:
            self._job.end()
            self._job = None

    def _start_soon(self) -> None:
        if self.gives_way is None or self._waiting is None:
            self._start_next()
        elif not self._timer.isActive():
            self._asked, self._gives_way_now = time.monotonic(), self.gives_way()
            self._timer.start()

    def _try_to_start(self) -> None:
        """Once the way is clear it waits one more turn, in which the others' results get painted."""
        gave_way, self._gives_way_now = self._gives_way_now, self.gives_way is not None and self.gives_way()
        if (gave_way or self._gives_way_now) and time.monotonic() - self._asked < _LONGEST_WAIT:
            self._timer.start()
        else:
            self._start_next()

    def _start_next(self) -> None:
        self._job, self._waiting = self._waiting, None
        if self._job is None:
            self.rested.emit()
            return
        self._job.produced.connect(self._deliver)
        self._job.finished.connect(self._finish)
        self._job.begin()

    @Slot(object)
    def _deliver(self, results: list[Any]) -> None:
        if self._job is not None and not self._job.cancel.flag[0]:
            self._job.deliver(results[0])

    @Slot()
    def _finish(self) -> None:
        if (job := self._job) is None:
            return
        job.end()
        error = None if job.cancel.flag[0] else job.error
        self._job = None
        if error is not None:
            self.failed.emit(error)
        if self._job is None:  # Unless hearing of the failure led to a new request.
            self._start_soon()
