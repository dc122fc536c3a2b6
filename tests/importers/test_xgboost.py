import json

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from xgboost import XGBClassifier, XGBRegressor, XGBRFClassifier

from forestviz.analysis.explain.contributions import scaled_shap
from forestviz.errors import DataError
from forestviz.importers.reading import read_model
from forestviz.workers import Cancel
from tests.importers.peers import (
    CODES,
    GAPPY,
    MIXED,
    TARGETS,
    assert_predicts,
    encoded,
    hard_rows,
    outputs_of,
    stored_gains,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*deprecated")  # Later versions, of dart and others.

SMALL = {"n_estimators": 6, "max_depth": 4, "n_jobs": 1, "enable_categorical": True}
ROUNDING = 5e-6
CASES = {
    "squares": (XGBRegressor, "number", {}),
    "absolute": (XGBRegressor, "number", {"objective": "reg:absoluteerror"}),
    "quantile": (XGBRegressor, "number", {"objective": "reg:quantileerror", "quantile_alpha": 0.3}),
    "huber": (XGBRegressor, "number", {"objective": "reg:pseudohubererror", "huber_slope": 5}),
    "squared log": (XGBRegressor, "positive", {"objective": "reg:squaredlogerror"}),
    "poisson": (XGBRegressor, "positive", {"objective": "count:poisson"}),
    "gamma": (XGBRegressor, "positive", {"objective": "reg:gamma"}),
    "tweedie": (XGBRegressor, "positive", {"objective": "reg:tweedie"}),
    "share": (XGBRegressor, "share", {"objective": "reg:logistic"}),
    "share by log loss": (XGBRegressor, "share", {"objective": "binary:logistic"}),
    "two classes": (XGBClassifier, "two", {"scale_pos_weight": 2, "max_cat_to_onehot": 1}),
    "three classes": (XGBClassifier, "three", {}),
    "softmax": (XGBClassifier, "three", {"objective": "multi:softmax"}),
    "softmax of two": (XGBClassifier, "two", {"objective": "multi:softmax", "num_class": 2}),
    "dart": (XGBClassifier, "three", {"booster": "dart", "rate_drop": 0.5}),
    "forest": (XGBRFClassifier, "three", {}),
    "boosted forests": (XGBClassifier, "three", {"num_parallel_tree": 2, "subsample": 0.6}),
    "best first": (XGBRegressor, "number", {"grow_policy": "lossguide", "max_depth": 0, "max_leaves": 12}),
}


def fitted(kind=XGBRegressor, target="number", table=MIXED, **settings):
    return kind(**SMALL | settings).fit(table, TARGETS[target])


def saved(model, path):
    model.save_model(path)
    return path


@pytest.mark.parametrize("case", CASES)
def test_predictions_equal_xgboosts(case, tmp_path):
    kind, target, settings = CASES[case]
    model = fitted(kind, target, **settings)
    imported = read_model(model)
    rows = hard_rows(imported.model, MIXED)
    expected = outputs_of(model, rows)
    assert_predicts(imported, rows, expected, ROUNDING)
    for name in ("model.json", "model.ubj"):
        from_file = read_model(saved(model, tmp_path / name))
        assert_predicts(from_file, rows, expected, ROUNDING)
        assert from_file.model.classes == imported.model.classes and from_file.provenance.name == name
        json.dumps(from_file.provenance.parameters | imported.provenance.parameters, allow_nan=False)


@pytest.mark.parametrize("case", ["squares", "poisson", "two classes", "boosted forests", "dart"])
def test_shap_values_equal_xgboosts(case):
    kind, target, settings = CASES[case]
    booster = fitted(kind, target, **settings).get_booster()
    imported = read_model(booster)
    rows = hard_rows(imported.model, MIXED)[:200]
    theirs = booster.predict(xgb.DMatrix(rows, enable_categorical=True), pred_contribs=True)
    theirs = theirs.reshape(len(rows), -1, rows.shape[1] + 1).transpose(0, 2, 1)
    values, base = scaled_shap(imported.model, encoded(imported, rows), Cancel())
    np.testing.assert_allclose(values, theirs[:, :-1], atol=1e-5)
    np.testing.assert_allclose(base, theirs[0, -1], atol=1e-5)


def test_names_labels_covers_and_gains_are_kept():
    model = fitted()
    imported = read_model(model)
    schema = imported.model.schema
    assert schema.names == list(MIXED) and imported.has_names and not imported.coded_columns
    assert schema[1].categories == ("red", "green", "blue") and schema[3].categories[:2] == ("5", "15")
    theirs = model.get_booster().trees_to_dataframe().query("Tree == 2")
    tree = imported.model.trees[2]
    np.testing.assert_allclose(tree.weight(), theirs["Cover"])
    np.testing.assert_allclose(stored_gains(tree), theirs.query("Feature != 'Leaf'")["Gain"], rtol=1e-6)


def test_nodes_that_pruning_deleted_are_left_out():
    model = fitted(table=GAPPY, tree_method="exact", gamma=30, max_depth=6, enable_categorical=False)
    assert b'"num_deleted":"0"' not in model.get_booster()[0].save_raw("json")
    imported = read_model(model)
    rows = hard_rows(imported.model, GAPPY)
    assert_predicts(imported, rows, model.predict(rows), ROUNDING)


def test_unseen_codes_go_left_wherever_blanks_go():
    model = fitted(table=CODES.to_numpy(), feature_types=list("qcqcqq"))
    imported = read_model(model)
    assert not imported.has_names and imported.coded_columns == {"x1", "x3"}
    rows = hard_rows(imported.model, CODES)
    rows.loc[::3, "colour"] = 7
    rows.loc[::5, "shop"] = 500
    rows.loc[::7, "shop"] = -1
    assert_predicts(imported, rows, model.predict(rows.to_numpy()), ROUNDING)


def test_labels_that_xgboost_garbled_are_not_trusted():
    table = MIXED.assign(colour=MIXED["colour"].cat.rename_categories(["北京市", "上海市", "天津市"]))
    column = (imported := read_model(fitted(table=table))).model.schema[1]
    if tuple(map(int, xgb.__version__.split(".")[:2])) < (3, 4):
        assert "colour" in imported.coded_columns and column.categories[:-1] == ("0", "1", "2")
    else:
        assert column.categories == ("北京市", "上海市", "天津市")


def test_a_number_that_means_missing():
    model = fitted(table=GAPPY.fillna(-999), missing=-999)
    imported = read_model(model)
    rows = hard_rows(imported.model, GAPPY).fillna(-999)
    assert_predicts(imported, rows, model.predict(rows), ROUNDING)


def test_the_best_iteration_counts_where_xgboost_counts_it(tmp_path):
    y = TARGETS["three"]
    model = XGBClassifier(**SMALL | {"n_estimators": 50}, learning_rate=1.5, early_stopping_rounds=3)
    model.set_params(num_parallel_tree=2).fit(
        GAPPY[:200], y[:200], eval_set=[(GAPPY[200:], y[200:])], verbose=0
    )
    booster = model.get_booster()
    assert booster.num_boosted_rounds() == model.best_iteration + 4
    for source in (model, saved(booster, tmp_path / "model.ubj")):
        assert_predicts(read_model(source), GAPPY, model.predict_proba(GAPPY), ROUNDING)
    assert_predicts(read_model(booster), GAPPY, booster.inplace_predict(GAPPY), ROUNDING)


def test_raw_logits_become_probabilities():
    booster = xgb.train({"objective": "binary:logitraw", "nthread": 1}, xgb.DMatrix(GAPPY, TARGETS["two"]), 3)
    assert_predicts(read_model(booster), GAPPY, 1 / (1 + np.exp(-booster.inplace_predict(GAPPY))), ROUNDING)


def test_parameters_are_only_those_it_was_trained_with(tmp_path):
    model = fitted(XGBClassifier, "two", reg_lambda=3, scale_pos_weight=2)
    of_object = read_model(model).provenance.parameters
    assert (of_object["lambda"], of_object["max_depth"], of_object["scale_pos_weight"]) == (3, 4, 2)
    path = saved(model, tmp_path / "model.json")
    for source in (path, xgb.Booster(model_file=path)):
        parameters = read_model(source).provenance.parameters
        assert "lambda" not in parameters and "eta" not in parameters
        assert (parameters["objective"], parameters["scale_pos_weight"]) == ("binary:logistic", 2)


def test_a_custom_objective_is_not_passed_off_as_the_default():
    model = fitted(objective=lambda y, raw: (np.tanh(raw - y), np.ones(len(y))))
    imported = read_model(model)
    assert imported.provenance.parameters["objective"] == "custom"
    assert_predicts(imported, MIXED, model.predict(MIXED), ROUNDING)


@pytest.mark.parametrize(
    ("settings", "target", "words"),
    [
        ({"objective": "rank:pairwise"}, TARGETS["two"], "Ranking"),
        ({"objective": "survival:cox"}, TARGETS["positive"], "Survival"),
        ({"objective": "binary:hinge"}, TARGETS["two"], "binary:hinge"),
        ({"booster": "gblinear"}, TARGETS["number"], "gblinear"),
        ({}, pd.DataFrame(TARGETS), "several targets"),
        (
            {"objective": "multi:softprob", "num_class": 3, "multi_strategy": "multi_output_tree"},
            TARGETS["three"],
            "several outputs in one leaf",
        ),
    ],
)
def test_what_is_unsupported_is_named(settings, target, words):
    with pytest.raises(DataError, match=words):
        read_model(xgb.train(settings | {"nthread": 1}, xgb.DMatrix(GAPPY, target), 1))


@pytest.mark.parametrize("unfitted", [XGBRegressor, XGBClassifier, xgb.Booster])
def test_an_unfitted_model_is_refused(unfitted):
    with pytest.raises(DataError, match="not fitted"):
        read_model(unfitted())
