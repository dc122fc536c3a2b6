"""Similar rows and exported reasons, against plain loops and the SHAP values."""

import re
from dataclasses import replace

import numpy as np
import pytest

from forestviz.analysis.explain import similar_rows as similar
from forestviz.analysis.explain.contributions import scaled_shap
from forestviz.analysis.explain.reasons import reasons_for
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows import top_reasons
from forestviz.analysis.rows.scored_table import own_scored_table
from forestviz.learn.settings import Settings
from forestviz.learn.traits import TRAITS
from forestviz.storage.project import Project
from forestviz.table.source import Source
from forestviz.text.descriptions.reasons import reasons_text
from forestviz.workers import Cancel, Cancelled
from tests.tables import mixed_table


def fitted(classify, learner="forest"):
    source = Source.of("table", mixed_table(0, classify))
    dataset = prepare(source, source.usual_task("y"))
    settings = replace(Settings.defaults(learner, classify), n_estimators=6)
    *_, run = run_fit(dataset, settings, Cancel())
    return run


@pytest.mark.parametrize("learner", TRAITS)
def test_the_steps_end_at_the_prediction(learner):
    run = fitted(True, learner)
    reasons = reasons_for(run, 0, (("length", ""),), None, Cancel())
    last = reasons.steps([1])[-1]
    assert last.start + last.amount == pytest.approx(run.model.predict(reasons.values).max(), abs=1e-9)
    assert "length = missing" in reasons_text(reasons, reasons.worth_listing(), "")


def test_similar_rows_share_the_most_leaves(monkeypatch):
    run = fitted(False)
    training = run.dataset.training.values
    leaves = np.array([[tree.route(row[None]).nodes[0] for tree in run.model.trees] for row in training])
    shares = (leaves == leaves[7]).mean(axis=1)
    shares[7] = 0
    found = similar.similar_rows(run, training[[7]], 7, Cancel())
    np.testing.assert_allclose(found.shares, np.sort(shares[shares > 0])[::-1][:8])
    np.testing.assert_allclose(found.shares, shares[found.rows])
    monkeypatch.setattr(similar, "_MOST_VISITS", 1)
    monkeypatch.setattr(similar, "_LEAST_SEARCHED", 100)
    found = similar.similar_rows(run, training[[7]], 7, Cancel())
    assert found.n_searched == 100
    np.testing.assert_allclose(found.shares, shares[found.rows])


@pytest.mark.parametrize("classify", [False, True])
def test_a_project_gives_each_row_its_largest_contributions(classify, monkeypatch):
    monkeypatch.setattr(top_reasons, "_PIECE", 7)
    run, table = fitted(classify), mixed_table(1, classify).iloc[40:10:-1]
    project = Project(run.recipe, run)
    scored, names = project.predict(table, reasons=2), run.model.schema.names
    assert list(scored) == [*project.predict(table), "reason 1", "reason 2"]
    encoded = run.model.schema.encode(table)
    values = scaled_shap(run.model, encoded, Cancel()).values
    for place, (_, row) in enumerate(scored.iterrows()):
        own = values[place, :, run.model.classes.index(row["prediction"]) if classify else 0]
        for rank, feature in enumerate(np.argsort(-np.abs(own))[:2], start=1):
            name, amount = re.fullmatch(r"(.+) = .+ \((.+)\)", row[f"reason {rank}"]).groups()
            assert (name, float(amount)) == (names[feature], pytest.approx(own[feature], rel=0.006))
    with pytest.raises(ValueError, match="0 or more"):
        project.predict(table, reasons=-1)


def test_reasons_for_an_export_can_be_cancelled():
    run, cancel = fitted(False), Cancel()
    pieces = top_reasons.TopReasons(run, own_scored_table(run.dataset, run, cancel), None, 3).compute(cancel)
    assert next(pieces) == 0
    cancel.set()
    with pytest.raises(Cancelled):
        next(pieces)
