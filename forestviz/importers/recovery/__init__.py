"""Work out what each tree of an imported model was grown on, and whether that was the rows at hand."""

from collections.abc import Iterator

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.adaboost import recover_adaboost
from forestviz.importers.recovery.boosting import recover_boosting
from forestviz.importers.recovery.forests import recover_forest
from forestviz.importers.recovery.history import RecoveredHistory
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

__all__ = ["RecoveredHistory", "recover_history"]


def recover_history(
    model: Ensemble, provenance: Provenance, training: Training, cancel: Cancel
) -> RecoveredHistory | None:
    """None unless the first trees show that the model learned from just these rows."""
    if provenance.method is Method.FORESTVIZ or not model.trees or not len(training.targets):
        return None
    if model.classes != training.classes or (model.classes and training.targets.min() < 0):
        return None
    histories: Iterator[RecoveredHistory]
    if model.is_additive:
        histories = recover_boosting(model, provenance, training, cancel)
    elif provenance.method is Method.ADABOOST:
        histories = recover_adaboost(model, provenance, training, cancel)
    else:
        histories = recover_forest(model, provenance, training, cancel)
    return next(histories, None)
