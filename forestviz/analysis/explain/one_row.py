"""The contributions of the selected row. Several views ask for them at once, and they are worked out once."""

from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

from forestviz.analysis.explain.contributions import Contributions, contributions_of
from forestviz.analysis.fit.run import Run
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel

_LOCK = Lock()
_LAST: WeakKeyDictionary[Run, tuple[bytes, dict[int | None, Contributions]]] = WeakKeyDictionary()


def row_contributions(run: Run, values: Array, label: int | None, cancel: Cancel) -> Contributions:
    """`values` has the shape (1, columns)."""
    if label == 0 and len(run.model.classes) == 2:  # What one class gains, the other loses.
        second = row_contributions(run, values, 1, cancel)
        return replace(second, values=0 - second.values, average=1 - second.average, label=0)
    with _LOCK:
        if run not in _LAST or _LAST[run][0] != values.tobytes():
            _LAST[run] = values.tobytes(), {}
        by_label = _LAST[run][1]
        if label not in by_label:
            by_label[label] = contributions_of(run.model, values, label, cancel, run.n_jobs)
        return by_label[label]
