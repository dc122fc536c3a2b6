"""Seeded tables and small helpers that the tests of the learners share."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier

import forestviz as fv
from forestviz.learn.training import Training
from forestviz.model.tree import Tree
from forestviz.resources import DATA
from tests.tables import ALGORITHMS

_FEW = {"n_estimators": 8, "random_state": 0}
MAKERS = {
    **{f"tree-{name}": partial(fv.DecisionTreeClassifier, algorithm=name) for name in ALGORITHMS},
    **{f"forest-{name}": partial(fv.RandomForestClassifier, algorithm=name, **_FEW) for name in ALGORITHMS},
    **{f"samme-{name}": partial(fv.AdaBoostClassifier, algorithm=name, **_FEW) for name in ALGORITHMS},
    "gradient-log_loss": partial(fv.GradientBoostingClassifier, **_FEW),
    "tree-numbers": fv.DecisionTreeRegressor,
    "forest-numbers": partial(fv.RandomForestRegressor, **_FEW),
    "r2": partial(fv.AdaBoostRegressor, **_FEW),
    **{
        f"gradient-{loss}": partial(fv.GradientBoostingRegressor, loss=loss, **_FEW)
        for loss in ("squared_error", "absolute_error", "huber")
    },
}
CLASSIFIERS = [name for name, make in MAKERS.items() if is_classifier(make())]
REGRESSORS = [name for name in MAKERS if name not in CLASSIFIERS]


def for_each(names):
    """Run a test once per learner, with `make` to construct it."""
    return pytest.mark.parametrize("make", [MAKERS[name] for name in names], ids=list(names))


def sample_table(name):
    table = fv.read_table(DATA / f"{name}.csv")
    return table.iloc[:, :-1], table.iloc[:, -1]


def mixed_rows(seed, n_rows=120, n_classes=3, categories=(2, 5), missing=0.1):
    """Continuous, rounded and category columns, all noisily related to y. No classes means regression."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "fine": rng.normal(size=n_rows),
            "coarse": rng.normal(size=n_rows).round(1),
            "steps": rng.integers(4, size=n_rows).astype(float),
        }
    )
    signal = X["fine"] * (X["steps"] - 1) + X["coarse"] + rng.normal(size=n_rows)
    for place, size in enumerate(categories):
        codes = rng.integers(size, size=n_rows)
        X[f"kind{place}"] = [f"k{code:03}" for code in codes]
        signal += rng.normal(size=size)[codes]
    y = pd.qcut(signal, n_classes, labels=False) if n_classes else signal
    return X.mask(rng.random(X.shape) < missing), y.to_numpy()


_made_once = cache(mixed_rows)


def table_for(model, seed, **options):
    X, y = _made_once(seed, n_classes=2 + seed % 2 if is_classifier(model) else 0, **options)
    return X.copy(), y.copy()


def training_of(model, X, y, weights=None):
    """What a fitted estimator learned from, for replaying its draws."""
    targets = np.searchsorted(model.classes_, y) if is_classifier(model) else y
    weights = np.ones(len(y)) if weights is None else weights
    fitted = model.model_
    return Training(fitted.schema, model.encode(X), np.array(targets, float), weights, fitted.classes)


def outputs(model, X):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


def shapes(model):
    """Each tree's columns and branches, without anything that has units."""
    fields = Tree.kind, Tree.feature, Tree.n_children, Tree.missing
    orders = [tree.structure().order for tree in model.trees_]
    return [
        [field(tree, order).tolist() for field in fields]
        for tree, order in zip(model.trees_, orders, strict=True)
    ]
