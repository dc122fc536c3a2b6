"""A model that learns the target's logarithm reports in the target's own units."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import forestviz as fv
from forestviz.analysis.explain.contributions import contributions_of
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.rows.votes import tree_answers
from forestviz.analysis.surface.grid_prediction import NO_AXIS, Axis, predict_grid
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.storage.project import Project, save_project
from forestviz.storage.rules import TreeRules
from forestviz.storage.script import write_script
from forestviz.table.source import Source
from forestviz.workers import Cancel

MODELS = {
    "tree": fv.DecisionTreeRegressor(max_depth=3, random_state=0),
    "forest": fv.RandomForestRegressor(8, random_state=0, oob_score=True),
    "adaboost": fv.AdaBoostRegressor(5, random_state=0),
    "gradient": fv.GradientBoostingRegressor(8, random_state=0),
}


@pytest.fixture(scope="module")
def houses():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"area": rng.uniform(20, 200, 200), "age": rng.integers(0, 80, 200)})
    return table.assign(price=np.exp(9 + table.area / 50 - table.age / 60 + rng.normal(0, 0.3, 200)))


def logarithmic(name):
    return type(MODELS[name])(**MODELS[name].get_params() | {"log_target": True})


def run_on(table, name):
    source = Source.of("houses", table)
    settings = replace(logarithmic(name).to_settings(), n_jobs=None)
    return list(run_fit(prepare(source, source.usual_task("price")), settings, Cancel()))[-1]


@pytest.mark.parametrize("name", MODELS)
def test_it_is_the_exponential_of_a_model_of_logarithms(houses, name):
    X, y = houses[["area", "age"]], houses.price
    expected = np.exp(MODELS[name].fit(X, np.log(y)).predict(X))
    assert logarithmic(name).fit(X, y).predict(X) == pytest.approx(expected)


@pytest.mark.parametrize("name", MODELS)
def test_scores_surfaces_reasons_projects_and_scripts_are_in_units(houses, name, tmp_path):
    run = run_on(houses, name)
    dataset, model = run.dataset, run.model
    predictions, test = model.predict(dataset.values)[:, 0], slice(dataset.n_training, None)
    assert 0.7 < np.median(predictions / dataset.targets) < 1.4
    error = np.mean((predictions - dataset.targets)[test] ** 2)
    assert run.curves.score[TEST][0] == pytest.approx(error)
    assert run.curves.whole[TEST][-1, 0] == pytest.approx(error)

    rows = dataset.values[:5].copy()
    found = contributions_of(model, rows, None, Cancel())
    assert found.is_nearest_sum or found.average + found.values.sum(axis=1) == pytest.approx(predictions[:5])
    grid = predict_grid(model, rows, Axis(0, np.array([90.0])), NO_AXIS, Cancel())
    rows[:, 0] = 90
    assert grid.item() == pytest.approx(model.predict(rows).mean())

    save_project(path := tmp_path / "log.forestviz", Project(run.recipe, run))
    expected = predictions[dataset.positions]
    assert fv.open_project(path).estimator.predict(houses) == pytest.approx(expected)
    exec(write_script(run.recipe, path), names := {})
    assert names["predictions"] == pytest.approx(expected)


def test_a_forests_trees_and_out_of_bag_scores_are_in_units(houses):
    run = run_on(houses, "forest")
    training = run.dataset.training
    answers = tree_answers(run.model, training.values[:1])
    assert np.exp(np.log(answers).mean()) == pytest.approx(run.model.predict(training.values[:1]).item())
    misses = run.out_of_bag(Cancel())[:, 0] - training.targets
    assert run.curves.score[OUT_OF_BAG][0] == pytest.approx(np.nanmean(misses**2))
    is_out = run.bags().sample(run.model, 0).draws == 0
    own = np.exp(run.model.trees[0].answers(training.values)) - training.targets
    assert run.curves.own[OUT_OF_BAG][0, 0] == pytest.approx(np.mean(own[is_out] ** 2))


def test_a_node_shows_the_geometric_mean_of_its_rows(houses):
    run = run_on(houses, "tree")
    routed = RoutedTree(run, 0, False, Cancel())
    typical = np.exp(np.log(run.dataset.training.targets).mean())
    assert [routed.summary(0).mean, routed.means[0]] == pytest.approx([typical, typical])
    assert TreeRules(run, 0, Cancel()).tree.value(0) == pytest.approx(typical)
    X, y = houses[["area", "age"]], houses.price
    audits = (
        fv.audit(logarithmic("tree").fit(X, y), X, y),
        fv.audit(MODELS["tree"].fit(X, np.log(y)), X, np.log(y)),
    )
    assert audits[0]["gain"].tolist() == pytest.approx(audits[1]["gain"].tolist())


def test_zeros_are_learned_in_any_unit_and_negatives_are_refused(houses):
    X, y = houses[["area", "age"]], houses.price.where(houses.area > 60, 0)
    predictions = logarithmic("tree").fit(X, y).predict(X)
    assert (predictions[y == 0] == 0).all()
    assert logarithmic("tree").fit(X, y / 1e9).predict(X) * 1e9 == pytest.approx(predictions)
    assert logarithmic("gradient").set_params(learning_rate=1.5).fit(X, y).predict(X).min() == 0
    with pytest.raises(fv.SettingError, match=r"negative \(-3\) in 1 row"):
        logarithmic("tree").fit(X, y.where(y.index != 4, -3))
