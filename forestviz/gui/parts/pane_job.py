"""A pane's background work: it starts when the pane is seen, shows its progress, and can be cancelled."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from forestviz.analysis.fit.run import Run
from forestviz.errors import DataError, SettingError
from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Deliver, Work
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button
from forestviz.text.language import tr
from forestviz.workers import Cancel

Inputs = tuple[Any, ...]
_BLINK_MS, _QUICK_SECONDS = 250, 0.4


def settled_run(state: State) -> Inputs | None:
    """The usual inputs: the run, once it has stopped growing."""
    run: Run | None = state.shown.run
    return None if run is None or (state.status.activity and not run.finished) else (run,)


def evaluated_rows(state: State) -> Inputs | None:
    return None if state.results.evaluated is None else (state.results.evaluated,)


def fits_slowly(state: State) -> bool:
    """Whether work that takes many fits should wait to be asked for."""
    return state.results.full_run is None or state.results.full_run.seconds > _QUICK_SECONDS


class PaneJob(QWidget):
    """It calls `work(*inputs(state), cancel)` whenever those differ, unless they are None."""

    failed = Signal(str)  # Why the work cannot be done on this table or with these settings.

    def __init__(
        self,
        store: Store,
        owner: QWidget,
        inputs: Callable[[State], Inputs | None],
        work: Callable[..., Any],
        deliver: Deliver,
        waits: Callable[[State], bool] = lambda state: False,
        keeps_partial: bool = False,
    ) -> None:
        """While `waits` holds, new inputs only offer the button. `keeps_partial` is about Cancel."""
        super().__init__(owner)
        self._store = store
        self._inputs = inputs
        self._work = work
        self._deliver = deliver
        self._waits = waits
        self._keeps_partial = keeps_partial
        self._runner = store.new_runner("pane")
        self._watch = Watch()
        self._is_due = False
        self.repeats = False  # Whether it gives the result of another pane's job.
        self._last: list[Any] = []  # The latest result for the current inputs, if one has come.
        self._timer = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self.bar = QProgressBar(textVisible=False)
        self.cancel = flat_button(tr("Cancel"))
        self.run = flat_button(tr("Run"))
        self.bar.setFixedWidth(30)
        self.cancel.setFixedWidth(58)
        self.run.setObjectName("link")
        self.setLayout(row(self.bar, self.cancel, self.run, spacing=2))
        self._show(False, False)
        self._timer.timeout.connect(partial(self._show, True, False))
        self._runner.rested.connect(self._rest)
        self.cancel.clicked.connect(self._stop)
        self.run.clicked.connect(self.start)
        store.changed.connect(self._notice)
        store.follow(owner, self._start_if_due)

    def repeat(self, original: "PaneJob") -> None:
        """Give what the same job of another pane has given, since working it out again may take minutes."""
        if original._runner.busy:
            self.never_wait()
        elif last := original._last:
            self._work = lambda *inputs: last[0]
            self.repeats = True
            self.never_wait()

    @property
    def is_offered(self) -> bool:
        """Whether it waits for its button."""
        return not self.run.isHidden()

    def never_wait(self) -> None:
        self._waits = lambda state: False

    def _notice(self) -> None:
        """Even out of sight, work that is out of date must stop."""
        if self._watch("inputs", inputs := self._inputs(self._store.state)):
            self._runner.cancel()
            self._last = []
            self._is_due = inputs is not None
            self._show(False, False)

    def _start_if_due(self) -> None:
        self._notice()
        if self._is_due and self._waits(self._store.state):
            self._is_due = False
            self._show(False, True)
            self._deliver(None)
        elif self._is_due:
            self.start()

    def start(self) -> None:
        self._notice()
        if (inputs := self._inputs(self._store.state)) is not None:
            self._is_due = False
            self.bar.setMaximum(0)
            self._show(False, False)
            self._timer.start()
            self._runner.submit(partial(results_or_fault, partial(self._work, *inputs)), self._take)

    def _take(self, result: Any) -> None:
        self._last = [result]
        if isinstance(result, DataError | SettingError):
            self._deliver(None)
            self.failed.emit(str(result))
            return
        if (progress := getattr(result, "progress", None)) is not None:
            self.bar.setMaximum(100)
            self.bar.setValue(round(100 * progress))
        self._deliver(result)

    def _stop(self) -> None:
        """What it showed may be of an earlier model, or only half done."""
        self._runner.cancel()
        self._show(False, True)
        if not self._keeps_partial:
            self._last = []
            self._deliver(None)

    def _rest(self) -> None:
        self._timer.stop()
        self._show(False, self.is_offered)

    def _show(self, is_running: bool, is_offered: bool) -> None:
        self.bar.setVisible(is_running)
        self.cancel.setVisible(is_running)
        self.run.setVisible(is_offered)


def results_or_fault(work: Work, cancel: Cancel) -> Iterator[Any]:
    try:
        results = work(cancel)
        yield from results if isinstance(results, Generator) else [results]
    except (DataError, SettingError) as error:
        yield error
