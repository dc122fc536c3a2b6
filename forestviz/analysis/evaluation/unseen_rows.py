"""Predictions for rows that the predicting trees did not learn from, without touching the test rows.

Whatever is chosen or searched for after a fit uses these. They are worked out once for each model.
"""

from dataclasses import dataclass, field
from threading import Lock
from weakref import WeakKeyDictionary

from forestviz.analysis.evaluation.cross_validation import cross_validate
from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows, evaluate
from forestviz.analysis.fit.curves import OUT_OF_BAG, Curves
from forestviz.analysis.fit.dataset import TABLE
from forestviz.analysis.fit.run import Run
from forestviz.errors import DataError
from forestviz.text.messages.evaluation import no_unseen_rows
from forestviz.workers import Cancel


@dataclass(eq=False)
class _Kept:
    rows: EvaluatedRows | None = None
    lock: Lock = field(default_factory=Lock)


_kept: WeakKeyDictionary[Curves, _Kept] = WeakKeyDictionary()
_kept_lock = Lock()


def unseen_rows(run: Run, cancel: Cancel) -> EvaluatedRows:
    """Out of bag, or else cross-validated. For an imported model, a table that it did not learn from."""
    with _kept_lock:
        kept = _kept.setdefault(run.undecided.curves, _Kept())
    with kept.lock:
        cancel.check()
        if kept.rows is None:
            kept.rows = _predict(run, cancel)
    return kept.rows.deciding(run.decision)


def unseen_rows_need_refits(run: Run) -> bool:
    """Whether `unseen_rows` would train the model again, several times."""
    kept = _kept.get(run.undecided.curves)
    is_kept = kept is not None and kept.rows is not None
    return not is_kept and not run.is_imported and not _uses_bags(run)


def _uses_bags(run: Run) -> bool:
    """A row that is out of bag may still have its group, or later dates, in the bag."""
    return OUT_OF_BAG in run.curves.roles and run.dataset.task.held_by is None


def _predict(run: Run, cancel: Cancel) -> EvaluatedRows:
    if _uses_bags(run):
        return evaluate(run, OUT_OF_BAG, cancel)
    if run.dataset.role == TABLE:
        return evaluate(run, TABLE, cancel)
    if (recipe := run.as_made) is None:
        raise DataError(no_unseen_rows())
    *_, folds = cross_validate(run.dataset, recipe.settings, cancel)
    assert folds.evaluated is not None
    return folds.evaluated
