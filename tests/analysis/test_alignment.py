"""A fitted model meets a table. The oracle is always the model's own library."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import forestviz as fv
from forestviz.analysis.fit.fitted_run import fitted_run
from forestviz.storage.fitted_models import align_with, read_fitted, run_on
from forestviz.workers import Cancel

NUMBERS = ["petal width", "height"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"petal width": rng.normal(size=240).round(2), "height": rng.integers(0, 4, 240)})
    frame["is_wild"] = rng.random(240) < 0.5
    frame["soil"] = pd.Categorical(rng.choice(["sand", "clay", "peat"], 240), ["sand", "clay", "peat"])
    frame["size"] = (
        frame["petal width"] + frame["is_wild"] + 2 * (frame["soil"] == "peat") + (frame["height"] == 0)
    )
    frame["rank"] = pd.qcut(frame["size"], 3, labels=["low", "medium", "high"]).astype(str)
    return frame


def in_table_order(run):
    return run.predictions(Cancel())[np.argsort(run.dataset.table_rows)]


def booster(X, y, **parameters):
    rows = xgboost.DMatrix(X, y, enable_categorical=True, nthread=1)
    return xgboost.train({"max_depth": 3, "nthread": 1} | parameters, rows, 5)


def test_columns_are_found_in_any_order_with_booleans_and_lightgbms_underscores(table):
    X = table[["soil", "is_wild", "petal width"]]
    model = lightgbm.LGBMRegressor(n_estimators=5, min_data_per_group=5, verbose=-1, n_jobs=1).fit(
        X, table["size"]
    )
    run = run_on(model, table, "size")
    assert run.model.schema.names == list(X) and run.dataset.task.ignored == {"height", "rank"}
    np.testing.assert_allclose(in_table_order(run)[:, 0], model.predict(X))
    assert "is_wild is True" in run.model.trees[0].to_text()


def test_columns_without_names_go_by_position(table):
    model = DecisionTreeClassifier(random_state=0).fit(table[NUMBERS].to_numpy(), table["rank"])
    run = run_on(model, table[["rank", *NUMBERS]], "rank")
    assert run.model.schema.names == NUMBERS and run.dataset.role == "training"
    np.testing.assert_allclose(in_table_order(run), model.predict_proba(table[NUMBERS].to_numpy()))
    with pytest.raises(fv.DataError, match="It needs 2, but “table” has 5 besides the target"):
        run_on(model, table, "rank")


@pytest.mark.parametrize(
    "order", [("high", "low", "medium"), ("low", "medium", "high"), ("medium", "high", "low")]
)
def test_numbered_classes_get_the_names_that_they_stood_for(table, order):
    X = table[[*NUMBERS, "soil"]]
    model = booster(X, table["rank"].map(order.index), objective="multi:softprob", num_class=3)
    run = run_on(model, table, "rank")
    assert run.dataset.classes == order and run.dataset.role == "training"
    assert any(str(each).startswith("The model knows its classes only") for each in run.dataset.notices)
    assert (np.array(order)[run.dataset.targets.astype(int)] == table["rank"]).all()


def test_a_number_that_stands_for_a_blank_is_one(table):
    model = xgboost.XGBRegressor(n_estimators=5, missing=0, n_jobs=1).fit(table[NUMBERS], table["size"])
    run = run_on(model, table, "size")
    np.testing.assert_allclose(in_table_order(run)[:, 0], model.predict(table[NUMBERS]), atol=1e-5)
    assert run.dataset.source.frame["height"].isna().sum() == (table["height"] == 0).sum()


def test_categories_that_the_table_lacks_stay_in_the_model(table):
    model = booster(table[["soil", *NUMBERS]], table["size"])
    run = run_on(model, table[table["soil"] != "peat"], "size")
    expected = model.predict(xgboost.DMatrix(table[["soil", *NUMBERS]], enable_categorical=True))
    np.testing.assert_allclose(run.model.predict(run.model.schema.encode(table))[:, 0], expected, atol=1e-5)


def test_a_pipeline_shows_its_output_columns(table):
    encoder = make_column_transformer((OneHotEncoder(), ["soil"]), ("passthrough", NUMBERS))
    model = make_pipeline(encoder, RandomForestRegressor(5, random_state=0))
    training, test = table[:200], table[200:]
    model.fit(training.drop(columns=["size", "rank"]), training["size"])
    run = run_on(model, training, "size", test=test)
    assert run.model.schema.names == list(encoder.get_feature_names_out())
    assert (run.dataset.role, run.dataset.n_test) == ("training", 40)
    np.testing.assert_allclose(in_table_order(run)[:, 0], model.predict(table))


def test_our_own_estimator_keeps_its_history_at_the_end_of_a_pipeline(table):
    encoder = make_column_transformer((OneHotEncoder(), ["soil"]), ("passthrough", NUMBERS))
    ranks = table["rank"].astype("category")  # Our trees then list them from low to high.
    model = make_pipeline(encoder, fv.RandomForestClassifier(5)).fit(table[["soil", *NUMBERS]], ranks)
    run = run_on(model, table, "rank")
    assert run.history is model[-1].history_ and run.model.schema.names == list(
        encoder.get_feature_names_out()
    )
    assert (fv.load_model(model).predict(table) == model.predict(table)).all()
    np.testing.assert_allclose(fv.load_model(model).predict_proba(table), model.predict_proba(table))


def test_a_forest_has_its_own_out_of_bag_rows(table):
    weights = 1 + np.arange(240) % 3
    model = RandomForestClassifier(30, oob_score=True, random_state=0).fit(
        table[NUMBERS], table["rank"], weights
    )
    run = run_on(model, table, "rank", sample_weight=weights)
    assert run.curves.roles == ("out of bag", "training")
    np.testing.assert_allclose(run.out_of_bag(Cancel()), model.oob_decision_function_)


@pytest.mark.parametrize("fit", [booster, lambda X, y: fv.RandomForestRegressor(5).fit(X, y)])
def test_only_the_rows_that_it_learned_from_are_training_rows(table, fit):
    model = fit(table[NUMBERS][:200], table["size"][:200])
    assert run_on(model, table[:200], "size").curves.roles[-1] == "training"
    for other in (table, table[200:], table[:200].assign(size=table["size"] * 2)):
        run = run_on(model, other, "size")
        assert run.curves.roles == ("table",) and run.history is None and run.recovered is None
    assert run_on(model, table[:100], "size", test=table[200:]).curves.roles == ("test", "table")


def test_rows_of_a_class_that_the_model_lacks_are_left_out_and_counted(table):
    known = table[table["rank"] != "high"]
    run = run_on(DecisionTreeClassifier().fit(known[NUMBERS], known["rank"]), table, "rank")
    assert run.dataset.n_training == 160
    assert "80 rows are left out, because the model does not know their classes." in map(
        str, run.dataset.notices
    )


def test_the_target_is_found_among_the_columns_that_the_model_does_not_read(table):
    for model, target in ((DecisionTreeClassifier(), "rank"), (RandomForestRegressor(2), "size")):
        fitted = read_fitted(model.fit(table[NUMBERS], table[target]))
        assert fitted_run(fitted, align_with(fitted, table, None), Cancel()).dataset.task.target == target


@pytest.mark.parametrize(
    ("change", "target", "cause"),
    [
        (
            lambda table: table.drop(columns="height"),
            "rank",
            "needs the column “height”, which “table” lacks",
        ),
        (lambda table: table.assign(height=table["soil"]), "rank", "reads numbers in the column “height”"),
        (lambda table: table, "height", "reads “height”, so that column cannot be its target"),
        (lambda table: table, "soil", "predicts the classes “high”, “low”, “medium”, but"),
        (lambda table: table, "absent", "absent"),
    ],
)
def test_a_table_that_does_not_fit_is_refused_with_the_cause(table, change, target, cause):
    model = DecisionTreeClassifier().fit(table[NUMBERS], table["rank"])
    with pytest.raises(fv.DataError, match=cause):
        run_on(model, change(table), target)


def test_test_rows_and_weights_that_do_not_fit_are_refused(table):
    model = DecisionTreeClassifier().fit(table[NUMBERS], table["rank"])
    with pytest.raises(fv.DataError, match="test rows lack columns of the table: “rank”"):
        run_on(model, table, "rank", test=table.drop(columns="rank"))
    with pytest.raises(fv.DataError, match="3 weights for 240 rows"):
        run_on(model, table, "rank", sample_weight=[1, 2, 3])
