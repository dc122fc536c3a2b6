"""Models of other libraries, and the rules that imitate a model, in each engine."""

from functools import cache

import numpy as np
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import AdaBoostRegressor, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier, XGBRegressor

import forestviz as fv
from tests.exporters.engines import ENGINES, assert_same, every_engine
from tests.importers.peers import CODES, GAPPY, MIXED, NUMBERS, TARGETS, hard_rows, outputs_of
from tests.tables import mixed_table

_SMALL = {"n_estimators": 4, "max_depth": 4, "random_state": 0}
PEERS = {
    "forest": (RandomForestClassifier(**_SMALL), GAPPY, np.array(["z", "a", "m"])[TARGETS["three"]]),
    "adaboost": (AdaBoostRegressor(n_estimators=4, random_state=0), NUMBERS, TARGETS["number"]),
    "histogram": (HistGradientBoostingClassifier(max_iter=4), MIXED, TARGETS["two"] > 0),
    "xgboost": (XGBClassifier(**_SMALL, enable_categorical=True), MIXED, TARGETS["three"]),
    "xgboost-zero": (XGBRegressor(**_SMALL, missing=0.0, objective="reg:logistic"), GAPPY, TARGETS["share"]),
    "xgboost-codes": (
        XGBRegressor(**_SMALL, enable_categorical=True, feature_types=list("qcqcqq")),
        CODES,
        TARGETS["number"],
    ),
    "lightgbm": (LGBMClassifier(**_SMALL, verbose=-1), MIXED, TARGETS["two"] + 3.0),
    "lightgbm-poisson": (
        LGBMRegressor(**_SMALL, verbose=-1, objective="poisson"),
        GAPPY,
        TARGETS["positive"],
    ),
}


@cache
def fitted(name):
    peer, X, y = PEERS[name]
    model = fv.load_model(peer.fit(X, y))
    rows = hard_rows(model.model_, X, blanks=X is not NUMBERS).iloc[:150]
    return peer, model, rows


@every_engine
@pytest.mark.parametrize("name", PEERS)
def test_a_model_of_another_library_is_exported(name, engine):
    assert_same(engine, *fitted(name)[1:])


@pytest.mark.parametrize("name", PEERS)
def test_an_export_agrees_with_the_library_itself(name):
    peer, _, rows = fitted(name)
    predictions, probabilities = ENGINES["python"](peer, rows)
    outputs = probabilities if probabilities.size else predictions.astype(float)
    np.testing.assert_allclose(outputs, outputs_of(peer, rows), rtol=1e-5)


@every_engine
def test_infinity_stays_a_number_for_other_libraries(engine):
    _, model, rows = fitted("lightgbm-poisson")
    assert_same(engine, model, rows.assign(smooth=np.resize([np.inf, -np.inf, np.nan], len(rows))))


def test_the_steps_of_a_pipeline_are_refused():
    pipeline = make_pipeline(SimpleImputer(), RandomForestClassifier(2)).fit(GAPPY, TARGETS["two"])
    with pytest.raises(fv.DataError, match=r"model\[-1\]"):
        fv.to_python(pipeline)


@cache
def rules_of(classify):
    X = mixed_table(0, classify)
    y = X.pop("y")
    model = (fv.RandomForestClassifier if classify else fv.RandomForestRegressor)(5, random_state=0).fit(X, y)
    return fv.rules(model, X, y, 6), fv.rules_model(model, X, y, 6), X


@every_engine
@pytest.mark.parametrize("classify", [True, False])
def test_exported_rules_give_each_listed_prediction_to_its_share_of_rows(classify, engine):
    listed, rules, X = rules_of(classify)
    predictions = ENGINES[engine](rules, X)[0]
    values, counts = np.unique(predictions, return_counts=True)
    shares = listed.groupby("prediction")["share"].sum()
    assert values.tolist() == shares.index.tolist()
    np.testing.assert_allclose(counts / len(X), shares)
    assert_same(engine, rules, X)
