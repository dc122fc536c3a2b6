"""The range around a predicted number. It may take several fits, so it comes after the reasons."""

from functools import partial

from PySide6.QtGui import QHideEvent

from forestviz.analysis.explain.intervals import intervals_of, is_calibrated
from forestviz.analysis.explain.reasons import Reasons
from forestviz.errors import SettingError
from forestviz.gui.look import theme
from forestviz.gui.store import Store
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.text import Line, tip
from forestviz.text.descriptions.reasons import range_text
from forestviz.text.language import tr
from forestviz.workers import Cancel


def _range_of(reasons: Reasons, cancel: Cancel) -> tuple[Reasons, str, str]:
    """With the range, or nothing, and then its source or the reason that there is none."""
    try:
        intervals = intervals_of(reasons.run, cancel)
    except SettingError as error:
        return reasons, "", str(error)
    low, high = intervals.around(reasons.values)[0]
    return reasons, range_text(reasons.run.dataset, intervals.coverage, low, high), str(intervals.note)


class RangeLine(Line):
    def __init__(self, store: Store) -> None:
        super().__init__(size=12, colour=theme.MUTED)
        self.found = ""  # The range in words, once it is known.
        self._store = store
        self._runner = store.new_runner("pane")
        self._watch = Watch()
        self._reasons: Reasons | None = None
        store.follow(self, self._refresh)

    def show_for(self, reasons: Reasons) -> None:
        self._reasons, self.found = reasons, ""
        self.setVisible(not reasons.run.model.classes)
        self._refresh()

    def _refresh(self) -> None:
        state, reasons = self._store.state, self._reasons
        if reasons is None or not self.isVisible():
            return
        is_settled = reasons.run is state.shown.run and not (state.status.activity or state.status.playing)
        if self._watch("run", reasons.run, is_settled):
            self._runner.cancel()
        if not self._watch("reasons", reasons, is_settled) or self.found:
            return
        if not is_calibrated(reasons.run):
            self.set_text(tr("Finding the range…") if is_settled else "")
            self.setToolTip("")
        if is_settled:
            self._runner.submit(partial(_range_of, reasons), self._take, patient=True)

    def _take(self, result: tuple[Reasons, str, str]) -> None:
        reasons, found, remark = result
        if reasons is self._reasons:
            self.found = found
            self.set_text(found or tr("No range"))
            self.setToolTip(tip(remark))

    def hideEvent(self, event: QHideEvent) -> None:
        self._runner.cancel()
        self._watch = Watch()
