import threading
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier

import forestviz as fv
from forestviz.analysis.tuning import search
from forestviz.analysis.tuning.proposals import portfolio
from forestviz.api import tuning
from tests.clocks import ticking
from tests.tables import mixed_table


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(tuning, "time", SimpleNamespace(perf_counter=ticking()))


def parts(classify, n_rows=120):
    table = mixed_table(0, classify, n_rows)
    return table.drop(columns="y"), table["y"]


@pytest.mark.parametrize("classify", [True, False])
def test_the_result_is_an_ordinary_fitted_estimator(classify):
    X, y = parts(classify)
    best = fv.tune(X, y, seconds=200)
    assert is_classifier(best) == classify
    np.testing.assert_array_equal(best.predict(X), clone(best).fit(X, y).predict(X))
    scores = best.trials_["brier" if classify else "rmse"]
    assert scores[best.trials_["chosen"]].item() <= scores[0]


def test_arrays_and_labels_come_back_as_they_were_given():
    X = np.random.default_rng(0).normal(size=(30, 3))
    y = np.where(X[:, 0] > 0, 7, 3)
    assert fv.tune(X, y, seconds=60).predict(X).dtype == y.dtype
    assert not is_classifier(fv.tune(X, y, seconds=60, classify=False))
    with pytest.raises(fv.DataError, match="fractions"):
        fv.tune(X, y / 2, classify=True)


@pytest.mark.parametrize("y", [[1.5] * 6, ["a"] * 6, ["a", "a", "a", "a", "b", None], list("abcdef")])
def test_a_target_with_little_to_learn_still_gives_a_model(y):
    X = pd.DataFrame({"y": range(6)})
    assert len(fv.tune(X, y, seconds=40).predict(X)) == 6


def test_the_weights_and_threshold_of_the_given_model_are_kept():
    X, y = parts(False)
    weights = np.arange(len(y)) % 3
    model = fv.DecisionTreeClassifier(max_depth=1, class_weight={True: 3}, threshold=0.3)
    best = fv.tune(
        X, y > 2, 150, model=model, score="auc", sample_weight=weights, held_by=np.arange(len(y)) // 5
    )
    assert (best.class_weight, best.threshold, best.n_rows_left_out_) == ({True: 3}, 0.3, 40)
    assert best.trials_["auc"][best.trials_["chosen"]].item() > best.trials_["auc"][0]


@pytest.mark.parametrize("labels", [(0, 1), ("10", "9")])
def test_constraints_hold_in_the_trials_and_in_the_result(labels):
    X = np.random.default_rng(0).normal(size=(150, 2))
    y = np.array(labels)[(X[:, 0] > 0).astype(int)]
    along, against = (
        fv.tune(X, y, 100, model=fv.DecisionTreeClassifier(monotonic_cst=[direction, 0]))
        for direction in (1, -1)
    )
    assert along.score(X, y) > 0.95 and along.trials_["brier"].min() < 0.05
    assert against.trials_["brier"].min() > 0.15
    grid = np.column_stack([np.linspace(-2, 2, 30), np.zeros(30)])
    assert (np.diff(against.predict_proba(grid)[:, 1]) <= 1e-12).all()


def test_every_learner_can_keep_the_constraints_and_the_logarithm():
    current = fv.RandomForestRegressor(monotonic_cst={"x": 1}, log_target=True).to_settings()
    assert {(each.monotonic_cst, each.log_target) for each in portfolio(current)} == {((("x", 1),), True)}


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"seconds": 0}, fv.SettingError, "above 0"),
        ({"seconds": float("nan")}, fv.SettingError, "above 0"),
        ({"score": "rmse"}, fv.SettingError, "brier"),
        ({"model": "forest"}, fv.SettingError, "not str"),
        ({"model": fv.RandomForestRegressor(), "classify": True}, fv.SettingError, "does not agree"),
        ({"held_by": "shop"}, fv.DataError, "shop"),
        ({"held_by": [1, 2]}, fv.DataError, "120, not 2"),
    ],
)
def test_bad_arguments_are_named(options, error, words):
    with pytest.raises(error, match=words):
        fv.tune(*parts(True), **options)


def test_the_trials_of_a_larger_table_share_the_threads(monkeypatch):
    attempt, threads = search._attempt, set()

    def logged(*arguments):
        threads.add(threading.current_thread())
        return attempt(*arguments)

    monkeypatch.setattr(search, "_attempt", logged)
    X = np.random.default_rng(0).normal(size=(800, 40))
    fv.tune(X, X[:, 0], seconds=100, model=fv.RandomForestRegressor(2, n_jobs=2))
    assert threads and threading.main_thread() not in threads


def test_the_trials_run_on_the_workers_of_a_dask_cluster(monkeypatch):
    distributed = pytest.importorskip("distributed")
    attempt = search._attempt

    def logged(*arguments):
        trial = attempt(*arguments)
        worker = distributed.get_worker()  # It raises anywhere but in a worker's task.
        worker.log_event("trials", (worker.name, trial.value))
        return trial

    monkeypatch.setattr(search, "_attempt", logged)
    # Otherwise Dask may look for the machine's own address by opening a socket towards a public one.
    monkeypatch.setattr("distributed.utils._get_ip", lambda *_, **__: "127.0.0.1")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        best = fv.tune(*parts(False), seconds=200)
        names, values = zip(*(event for _, event in client.get_events("trials")), strict=True)
    assert set(names) == {0, 1}
    assert sorted(values) == sorted(best.trials_["rmse"][1:])
