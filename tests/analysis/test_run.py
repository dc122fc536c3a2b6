import pytest

from forestviz.analysis.fit import run
from forestviz.learn.fit import fit_in_steps
from forestviz.workers import Cancel, Cancelled
from tests.tables import LEARNERS, mixed_table, run_on


def test_cancel_does_not_wait_for_grown_trees_to_be_scored(monkeypatch):
    whole, cancel = run_on(mixed_table(0, True), LEARNERS["forest-cart"]), Cancel()
    grown = list(fit_in_steps(whole.dataset.training, whole.settings, Cancel()))
    monkeypatch.setattr(run, "fit_in_steps", lambda *_: (model for model in grown))
    cancel.set()
    with pytest.raises(Cancelled):
        list(run.run_fit(whole.dataset, whole.settings, cancel))
