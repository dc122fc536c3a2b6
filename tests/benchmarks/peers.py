"""Every library's learners, with settings as nearly equal as they allow. Each is used if it is installed.

A contender takes the training rows and a seed, fits, and returns a function from rows to predictions.
"""

import os
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np

import forestviz as fv

THREADS, TREES, DEPTH = os.cpu_count(), 100, 6


def _name(learner, rows):
    return learner + ("Classifier" if rows.classify else "Regressor")


def _share(rows):
    """Of the columns, to try at each node."""
    n_columns = rows.codes.shape[1]
    return max(int(n_columns**0.5) if rows.classify else n_columns // 3, 1)


def ours(learner, rows, seed, **settings):
    if learner == "RandomForest":
        settings["max_features"] = _share(rows)
    model = getattr(fv, _name(learner, rows))(TREES, random_state=seed, **settings)
    model.fit(rows.frame, rows.target)
    return lambda other: model.predict(other.frame)


def _encoded(module, learner, rows, seed, **settings):
    kind = getattr(import_module(module), _name(learner, rows))
    model = kind(n_estimators=TREES, random_state=seed, **settings).fit(rows.codes, rows.labels)
    return lambda other: model.predict(other.codes)


def _forest(module, rows, seed):
    return _encoded(module, "RandomForest", rows, seed, max_features=_share(rows), n_jobs=THREADS)


def _ydf_forest(rows, seed):
    import ydf

    def columns(part):
        return {f"x{place}": column for place, column in enumerate(part.codes.T)}

    ydf.verbose(0)
    model = ydf.RandomForestLearner(
        label="y",
        task=ydf.Task.CLASSIFICATION if rows.classify else ydf.Task.REGRESSION,
        num_trees=TREES,
        max_depth=-1,
        min_examples=1,
        num_candidate_attributes=_share(rows),
        compute_oob_performances=False,
        random_seed=seed,
        num_threads=THREADS,
    ).train(columns(rows) | {"y": rows.labels.astype(int if rows.classify else np.float32)})
    predict = model.predict_class if rows.classify else model.predict
    return lambda other: predict(columns(other)).astype(float)


def _sklearn_adaboost(rows, seed):
    return _encoded("sklearn.ensemble", "AdaBoost", rows, seed)


_BOOSTING = {"max_depth": DEPTH, "learning_rate": 0.1}
_CONTENDERS = {
    "forest": {
        "forestviz": partial(ours, "RandomForest"),
        "sklearn": partial(_forest, "sklearn.ensemble"),
        "sklearnex": partial(_forest, "sklearnex.ensemble"),
        "ydf": _ydf_forest,
    },
    "gradient": {
        "forestviz": partial(ours, "GradientBoosting", **_BOOSTING),
        "lightgbm": partial(
            _encoded, "lightgbm", "LGBM", num_leaves=2**DEPTH, min_child_samples=1, verbose=-1, **_BOOSTING
        ),
        "xgboost": partial(_encoded, "xgboost", "XGB", min_child_weight=1e-3, reg_lambda=0, **_BOOSTING),
    },
    "adaboost": {"forestviz": partial(ours, "AdaBoost"), "sklearn": _sklearn_adaboost},
    **{
        algorithm: {
            "forestviz": partial(ours, "RandomForest", algorithm=algorithm),
            "forestviz.CART": partial(ours, "RandomForest"),
        }
        for algorithm in ("id3", "c45")
    },
}
WORKS = tuple(_CONTENDERS)


def names(work):
    return set(_CONTENDERS[work])


def contenders(work, rows, without=()):
    """Ours is first. There are none where it cannot do the work, or no peer can."""
    if (work in ("id3", "c45") and not rows.classify) or (work == "adaboost" and np.isnan(rows.codes).any()):
        return {}
    found = (name for name in _CONTENDERS[work] if find_spec(name.split(".")[0]) and name not in without)
    return {name: _CONTENDERS[work][name] for name in found}
