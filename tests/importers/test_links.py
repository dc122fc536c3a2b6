"""Models whose raw score is turned into a number."""

import numpy as np
import pytest
from lightgbm import LGBMRegressor

from forestviz.analysis.ensemble.dependence import dependence_on
from forestviz.analysis.explain.contributions import contributions_of
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, predict_grid
from forestviz.importers.reading import read_model
from forestviz.storage.fitted_models import run_on
from forestviz.text.messages.explanations import shared_out_in_units
from forestviz.workers import Cancel
from tests.importers.peers import GAPPY, TARGETS, encoded


@pytest.fixture(scope="module", params=[("poisson", "positive"), ("cross_entropy", "share")], ids=str)
def peer(request):
    objective, target = request.param
    return LGBMRegressor(objective=objective, n_estimators=8, n_jobs=1, verbose=-1).fit(
        GAPPY, TARGETS[target]
    )


def test_contributions_sum_to_the_prediction_in_the_shares_of_the_raw_score(peer):
    imported = read_model(peer)
    found = contributions_of(imported.model, encoded(imported, GAPPY), None, Cancel())
    np.testing.assert_allclose(found.average + found.values.sum(axis=1), peer.predict(GAPPY))
    raw = peer.predict(GAPPY, pred_contrib=True)[:, :-1]
    slopes = found.values[:, :1] / raw[:, :1]
    np.testing.assert_allclose(found.values, raw * slopes, atol=1e-9)
    assert (slopes > 0).all() and found.notes == (shared_out_in_units(),)


def test_a_curve_averages_predictions_and_not_raw_scores(peer):
    imported, cells = read_model(peer), np.linspace(-2, 2, 5)
    curve = predict_grid(imported.model, encoded(imported, GAPPY[:20]), Axis(0, cells), NO_AXIS, Cancel())
    expected = [peer.predict(GAPPY[:20].assign(smooth=cell)).mean() for cell in cells]
    np.testing.assert_allclose(curve.ravel(), expected)


def test_partial_dependence_is_in_the_targets_units(peer):
    table = GAPPY[:50]
    run = run_on(peer, table.assign(y=TARGETS["share"][:50]), "y")
    found = dependence_on(run, 1, Cancel())
    expected = [peer.predict(table.assign(count=value)).mean() for value in found.grid]
    np.testing.assert_allclose(found.mean.ravel(), expected)
