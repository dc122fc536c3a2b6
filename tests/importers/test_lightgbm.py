import json

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor

from forestviz.analysis.explain.contributions import scaled_shap
from forestviz.errors import DataError
from forestviz.importers.reading import read_model
from forestviz.table.schema import Kind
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

QUIET = {"n_jobs": 1, "verbose": -1}
SMALL = QUIET | {"n_estimators": 6, "num_leaves": 12, "min_child_samples": 3, "learning_rate": 0.4}
SMALL |= {"min_data_per_group": 3, "cat_smooth": 1}
BAGGED = {"boosting_type": "rf", "subsample": 0.6, "subsample_freq": 1}
CASES = {
    **{name: (LGBMRegressor, "number", {"objective": name}) for name in ("l2", "l1", "quantile", "fair")},
    **{name: (LGBMRegressor, "positive", {"objective": name}) for name in ("poisson", "gamma", "tweedie")},
    "share": (LGBMRegressor, "share", {"objective": "cross_entropy"}),
    "two classes": (LGBMClassifier, "two", {}),
    "steep": (LGBMClassifier, "two", {"sigmoid": 2.5}),
    "three classes": (LGBMClassifier, "three", {}),
    "dart": (LGBMRegressor, "number", {"boosting_type": "dart", "drop_rate": 0.5, "skip_drop": 0}),
    "forest": (LGBMRegressor, "number", BAGGED),
    "forest of classes": (LGBMClassifier, "three", BAGGED),
    "no missing values": (LGBMRegressor, "number", {"use_missing": False}),
    "zero is missing": (LGBMRegressor, "number", {"zero_as_missing": True}),
}


def fitted(kind=LGBMRegressor, target="number", table=MIXED, **settings):
    return kind(**SMALL | settings).fit(table, TARGETS[target])


@pytest.mark.parametrize("case", CASES)
def test_predictions_equal_lightgbms(case, tmp_path):
    kind, target, settings = CASES[case]
    model = fitted(kind, target, **settings)
    rows = hard_rows(read_model(model).model, MIXED)
    rows["colour"] = rows["colour"].cat.add_categories("new").mask(rows.index % 9 == 0, "new")
    if case == "zero is missing":  # Only 0 itself stands for a blank, and not LightGBM's 1e-35 around it.
        rows[list(GAPPY)] = rows[list(GAPPY)].mask(rows[list(GAPPY)].abs() < 1e-30, 0)
    expected = outputs_of(model, rows)
    model.booster_.save_model(tmp_path / "model.txt")
    (tmp_path / "model.json").write_text(json.dumps(model.booster_.dump_model()))
    for source in (model, tmp_path / "model.txt", tmp_path / "model.json"):
        imported = read_model(source)
        assert_predicts(imported, rows, expected)
        json.dumps(imported.provenance.parameters, allow_nan=False)


@pytest.mark.parametrize("case", ["l2", "poisson", "two classes", "three classes", "dart"])
def test_shap_values_equal_lightgbms(case):
    kind, target, settings = CASES[case]
    model = fitted(kind, target, **settings)
    imported = read_model(model.booster_)
    rows = hard_rows(imported.model, MIXED)[:200]
    theirs = (
        model.predict(rows, pred_contrib=True).reshape(len(rows), -1, rows.shape[1] + 1).transpose(0, 2, 1)
    )
    values, base = scaled_shap(imported.model, encoded(imported, rows), Cancel())
    np.testing.assert_allclose(values, theirs[:, :-1], atol=1e-10)
    np.testing.assert_allclose(base, theirs[0, -1], atol=1e-10)


def test_names_labels_parameters_and_gains_are_kept():
    model = LGBMClassifier(**SMALL, reg_lambda=2.5, class_weight={"yes": 3})
    imported = read_model(model.fit(MIXED, np.where(TARGETS["two"], "yes", "no")))
    schema, parameters = imported.model.schema, imported.provenance.parameters
    assert schema.names == list(MIXED) and schema[1].categories == ("red", "green", "blue")
    assert imported.labels == imported.model.classes == ("no", "yes")
    assert (parameters["objective"], parameters["lambda_l2"], parameters["class_weight"]) == (
        "binary",
        2.5,
        (1, 3),
    )
    theirs = model.booster_.trees_to_dataframe().query("tree_index == 2")["split_gain"].dropna()
    np.testing.assert_allclose(np.sort(stored_gains(imported.model.trees[2])), np.sort(theirs), rtol=1e-5)


def test_codes_without_labels_or_names():
    model = LGBMRegressor(**SMALL).fit(CODES.to_numpy(), TARGETS["number"], categorical_feature=[1, 3])
    imported = read_model(model)
    assert not imported.has_names and imported.coded_columns == {"x1", "x3"}
    rows = hard_rows(imported.model, CODES)
    rows.loc[::3, "colour"] = 7
    rows.loc[::5, "shop"] = -1
    assert_predicts(imported, rows, model.booster_.predict(rows.to_numpy()))


def test_labels_find_their_columns_among_ordered_constant_and_coded_ones():
    size = pd.cut(TARGETS["number"], 4, labels=["S", "M", "L", "XL"])
    table = MIXED.assign(shop=CODES["shop"], same=pd.Categorical(["one"] * len(MIXED)), size=size)
    model = LGBMRegressor(**SMALL).fit(
        table, TARGETS["number"], categorical_feature=["colour", "shop", "same"]
    )
    imported = read_model(model)
    schema = imported.model.schema
    assert imported.coded_columns == {"shop"} and schema[6].categories == ("one",)
    assert (schema[7].kind, schema[7].categories) == (Kind.ORDERED, ("S", "M", "L", "XL"))
    rows = hard_rows(imported.model, table)
    assert_predicts(imported, rows, model.predict(rows))


def test_labels_that_two_columns_could_own_go_to_neither():
    size = pd.cut(TARGETS["number"], 3, labels=[1, 2, 3])
    table = pd.DataFrame({"level": TARGETS["three"], "size": size})
    model = fitted(table=table)
    imported = read_model(model)
    assert imported.coded_columns == {"level", "size"}
    table.loc[::4, "level"] = 9
    assert_predicts(imported, table.assign(size=size.codes), model.predict(table))


def test_the_best_iteration_counts():
    y = TARGETS["number"]
    rows, held = lgb.Dataset(GAPPY[:200], y[:200]), lgb.Dataset(GAPPY[200:], y[200:])
    settings = QUIET | {"learning_rate": 1.2, "early_stopping_round": 3, "min_data_in_leaf": 3}
    booster = lgb.train(settings, rows, 50, valid_sets=[held], keep_training_booster=True)
    assert booster.best_iteration < booster.num_trees()
    assert_predicts(read_model(booster), GAPPY, booster.predict(GAPPY))


def test_a_model_that_found_no_split(tmp_path):
    model = fitted(min_child_samples=1000)
    (tmp_path / "model.json").write_text(json.dumps(model.booster_.dump_model()))
    for source in (model, tmp_path / "model.json"):
        imported = read_model(source)
        np.testing.assert_allclose(
            imported.model.predict(encoded(imported, CODES))[:, 0], model.predict(MIXED)
        )


def test_a_file_with_windows_line_ends(tmp_path):
    model = fitted()
    (tmp_path / "model").write_text(model.booster_.model_to_string(), newline="\r\n")
    assert_predicts(read_model(tmp_path / "model"), MIXED, model.predict(MIXED))


def test_a_regressor_with_a_custom_objective_predicts_its_raw_score():
    model = fitted(objective=lambda y, raw: (np.tanh(raw - y), np.ones(len(y))))
    assert_predicts(read_model(model), MIXED, model.predict(MIXED))
    with pytest.raises(DataError, match="custom objective"):
        read_model(model.booster_)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"objective": "lambdarank"}, "Ranking"),
        ({"linear_tree": True}, "linear leaves"),
        ({"objective": "multiclassova", "num_class": 2}, "One-against-all"),
        ({"reg_sqrt": True}, "regression sqrt"),
        ({"objective": "cross_entropy_lambda"}, "cross_entropy_lambda"),
    ],
)
def test_what_is_unsupported_is_named(settings, words, tmp_path):
    booster = lgb.train(QUIET | settings, lgb.Dataset(GAPPY, TARGETS["two"], group=[200, 200]), 2)
    (tmp_path / "model.json").write_text(json.dumps(booster.dump_model()))
    for source in (booster, tmp_path / "model.json"):
        with pytest.raises(DataError, match=words):
            read_model(source)


def test_an_unfitted_model_is_refused():
    with pytest.raises(DataError, match="not fitted"):
        read_model(LGBMClassifier())
