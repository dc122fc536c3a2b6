"""A model that was fitted outside the window, as a run on a table."""

from dataclasses import replace
from typing import NamedTuple

from forestviz.analysis.fit.alignment import Alignment
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.run import Run, run_of
from forestviz.importers.imported import Imported
from forestviz.importers.recovery import recover_history
from forestviz.learn.history import History
from forestviz.model.decision import NO_DECISION
from forestviz.table.form import Form
from forestviz.workers import Cancel


class FittedModel(NamedTuple):
    imported: Imported
    history: History | None = None  # Of one of our own estimators.
    form: Form | None = None  # Of its columns, if it is ours or came from the window.
    target_form: Form | None = None  # If it came from the window.


def fitted_run(fitted: FittedModel, alignment: Alignment, cancel: Cancel) -> Run:
    """The rows count as its training rows only if the model itself shows that it learned from them."""
    model, source, task = alignment
    provenance = fitted.imported.provenance
    dataset = prepare(source, task)
    history = recovered = None
    if fitted.history is None:
        recovered = recover_history(model, provenance, dataset.training, cancel)
    elif fitted.history.is_of(model, dataset.training):
        history = fitted.history
    if history is not None or recovered is not None:
        assert task.signature is not None
        signature = replace(task.signature, has_learned_rows=True)
        dataset = replace(dataset, task=replace(task, signature=signature))
    run = run_of(dataset, replace(model, decision=NO_DECISION), cancel, history, recovered)
    return decided(replace(run, provenance=provenance), model.decision, cancel)
