"""Every learner's export, in each real engine, against `predict`."""

import json
import subprocess
import sys
from functools import cache

import numpy as np
import onnx
import pandas as pd
import pytest
from sklearn.base import clone

import forestviz as fv
from tests.exporters.engines import assert_same, every_engine
from tests.tables import LEARNERS, mixed_table

pytestmark = pytest.mark.filterwarnings("ignore::forestviz.DataWarning")

EDITS = [
    fv.Edit(0, (), "town", categories=("town01", "town07")),
    fv.Edit(0, (0,), "length", cut=0),
    fv.Edit(0, (1,), "count", cut=3),
    fv.Edit(0, (1, 0)),
]
# Each is (learner, number of classes).
CASES = {name: (each, 3 if hasattr(each, "predict_proba") else 0) for name, each in LEARNERS.items()} | {
    "two-forest": (fv.RandomForestClassifier(4), 2),  # An even number of trees gives ties.
    "two-threshold": (fv.RandomForestClassifier(4, threshold={"a": 0.25}), 2),
    "two-gradient": (fv.GradientBoostingClassifier(5, threshold=0.3), 2),
    "two-adaboost-c45": (fv.AdaBoostClassifier(4, algorithm="c45", max_depth=3), 2),
    "thresholds": (fv.RandomForestClassifier(4, threshold={"a": 0.5, "b": 0.25, "c": 0.25}), 3),
    "logarithm": (fv.GradientBoostingRegressor(5, log_target=True), 0),
    "logarithm-median": (fv.AdaBoostRegressor(4, log_target=True), 0),
    **{
        f"edited-{name}": (fv.DecisionTreeClassifier(algorithm=name, max_depth=4, edits=EDITS), 3)
        for name in ("cart", "id3", "c45")
    },
    "one-leaf": (fv.DecisionTreeClassifier(edits=[fv.Edit(0, ())]), 3),
    "one-leaf-number": (fv.DecisionTreeRegressor(edits=[fv.Edit(0, ())]), 0),
}


def table_of_every_kind(seed, n_classes, n_rows=150):
    random, table = np.random.default_rng(seed), mixed_table(seed, n_classes > 0, n_rows)
    order = (table["y"].to_numpy().argsort(kind="stable").argsort() + 1) / n_rows
    noisy = order + random.normal(0, 0.5, (4, n_rows))
    sizes = pd.cut(noisy[0], 4, labels=["S", "M", "L", "XL"])
    start = pd.Timestamp("1969-10-01")
    others = pd.DataFrame(
        {
            "size": sizes,
            "when": start + pd.to_timedelta((noisy[1] * 1e13).round(), "us"),
            "month": (start + pd.to_timedelta(noisy[2] * 600, "D")).to_period("M"),
            "at": (start + pd.to_timedelta((noisy[3] * 3e4).round(), "s")).time,
        }
    )
    others["when"] = others["when"].dt.as_unit("us")
    table = pd.concat([others.mask(random.random(others.shape) < 0.08), table], axis="columns")
    if n_classes == 2:
        return table.assign(y=table["y"].replace("c", "b"))
    return table if n_classes else table.assign(y=table["y"].clip(lower=0))


def hard_rows(model, X, seed, n_rows=120):
    """Values on cuts and one float to either side, blanks, infinities and categories that are new."""
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {name: cells.sample(n_rows, replace=True, random_state=random).array for name, cells in X.items()}
    )
    for position, column in enumerate(model.model_.schema):
        is_changed = random.random(n_rows) < 0.5
        cuts = np.concatenate([tree.threshold()[tree.feature() == position] for tree in model.trees_])
        cuts = cuts[np.abs(cuts) < 1e300]
        if column.has_levels:
            cells = rows[column.name].astype(object)
            rows[column.name] = cells.mask(random.random(n_rows) < 0.15, "new").astype("str")
        elif column.kind == "number" and len(cuts):
            near = [cuts, cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf), [np.inf, 0.0]]
            rows[column.name] = rows[column.name].mask(
                is_changed, random.choice(np.concatenate(near), n_rows)
            )
        elif column.kind == "date" and len(cuts):
            micros = (random.choice(cuts, n_rows) * 1e6).round() + random.integers(-1, 2, n_rows)
            rows[column.name] = rows[column.name].mask(is_changed, micros.astype("datetime64[us]"))
    return rows.mask(np.arange(n_rows)[:, None] == np.zeros(rows.shape))  # The first row is all blank.


@cache
def fitted(name):
    (learner, n_classes), seed = CASES[name], list(CASES).index(name)
    X = table_of_every_kind(seed, n_classes)
    y = X.pop("y")
    model = clone(learner).set_params(random_state=seed).fit(X, y)
    return model, hard_rows(model, X, seed)


@every_engine
@pytest.mark.parametrize("name", CASES)
def test_an_export_predicts_as_the_model_does(name, engine):
    assert_same(engine, *fitted(name))


def test_the_cases_reach_every_kind_of_column():
    trees = [tree for name in CASES for tree in fitted(name)[0].trees_]
    kinds = {tree.schema[feature].kind for tree in trees for feature in tree.feature()[tree.kind() > 0]}
    assert kinds == {"number", "category", "ordered", "date", "time", "month"}


def test_the_module_runs_in_a_python_without_packages(tmp_path):
    model, rows = fitted("forest-c45")
    (tmp_path / "scoring.py").write_text(fv.to_python(model), encoding="utf-8")
    records = [
        {name: None if pd.isna(cell) else str(cell) for name, cell in row.items()}
        for row in rows.to_dict("records")
    ]
    program = "import json, scoring; print(json.dumps([scoring.predict(row) for row in json.loads(input())]))"
    done = subprocess.run(
        [sys.executable, "-S", "-E", "-c", program],
        input=json.dumps(records),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout) == model.predict(rows).tolist()


@pytest.mark.parametrize("name", ["forest-cart", "tree-c45", "adaboost-number"])
def test_onnx_accepts_its_own_file(name):
    model = onnx.load_from_string(fv.to_onnx(fitted(name)[0]))
    onnx.checker.check_model(model, full_check=True)
    assert [each.name for each in model.graph.input] == list(fitted(name)[1])
