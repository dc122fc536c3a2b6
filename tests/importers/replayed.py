"""Small models of each library, fitted once, with the rows that they learned from."""

import tempfile
import warnings
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import ensemble, tree
from xgboost import XGBClassifier, XGBRegressor

from forestviz.estimators import load_model
from forestviz.importers.recovery import recover_history
from forestviz.workers import Cancel

ONE_THREAD = {"n_estimators": 4, "n_jobs": 1, "random_state": 0}
xgb_classifier = partial(XGBClassifier, **ONE_THREAD, max_depth=3, enable_categorical=True)
xgb_regressor = partial(XGBRegressor, **ONE_THREAD, max_depth=3, enable_categorical=True)
LIGHT = {**ONE_THREAD, "num_leaves": 7, "verbose": -1, "min_data_per_group": 20}
lgb_classifier = partial(LGBMClassifier, **LIGHT)
lgb_regressor = partial(LGBMRegressor, **LIGHT)
HISTOGRAM = {"max_iter": 4, "max_leaf_nodes": 7, "random_state": 0}
histogram_classifier = partial(ensemble.HistGradientBoostingClassifier, **HISTOGRAM)
histogram_regressor = partial(ensemble.HistGradientBoostingRegressor, **HISTOGRAM)
SMALL = {"n_estimators": 4, "max_depth": 3, "random_state": 0}
gradient_classifier = partial(ensemble.GradientBoostingClassifier, **SMALL)
gradient_regressor = partial(ensemble.GradientBoostingRegressor, **SMALL)
forest_classifier = partial(ensemble.RandomForestClassifier, **SMALL)
forest_regressor = partial(ensemble.RandomForestRegressor, **SMALL)
tree_classifier = partial(tree.DecisionTreeClassifier, max_depth=4, random_state=0)
tree_regressor = partial(tree.DecisionTreeRegressor, max_depth=4, random_state=0)


@cache
def table(n_rows=600, seed=0):
    """The columns, and a target of each kind. Only `smooth` has more values than a library has bins."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "smooth": rng.normal(size=n_rows),
            "steps": rng.integers(-5, 15, n_rows).astype(float),
            "rare": rng.geometric(0.4, n_rows).astype(float),
            "noise": rng.normal(size=n_rows).round(1),
            "gappy": rng.normal(size=n_rows).round(1),
            "town": pd.Categorical(rng.choice(list("abcdefghijkl"), n_rows, p=np.arange(1, 13) / 78)),
            "size": pd.Categorical(rng.choice(["s", "m", "l"], n_rows)),
        }
    )
    signal = frame.smooth + frame.steps / 6 + frame.gappy / 2 + frame.town.cat.codes % 3 / 2
    signal += (frame["size"] == "m") + rng.normal(size=n_rows)
    frame.loc[rng.random(n_rows) < 0.1 + 0.2 * (signal > 2), "gappy"] = np.nan
    frame.loc[rng.random(n_rows) < 0.05, "town"] = np.nan
    targets = {
        "number": signal,
        "positive": np.exp(signal / 3),
        "count": pd.Series(rng.poisson(np.exp(signal / 3))),
        "two": (signal > 2.3).astype(int),
        "three": pd.Series(np.digitize(signal, [0.5, 2.5])),
    }
    return frame, targets, rng.uniform(0.5, 3, n_rows)


@dataclass(frozen=True, eq=False)
class Fitted:
    estimator: object
    X: pd.DataFrame
    y: pd.Series
    weights: np.ndarray | None = None
    suffix: str | None = None  # Of the file that it is read from.

    @classmethod
    def of(cls, estimator, target, weighted=False, n_rows=600, seed=0, without=()):
        frame, targets, weights = table(n_rows, seed)
        name = type(estimator).__name__
        if not name.startswith(("XGB", "LGBM", "Hist")) or getattr(estimator, "tree_method", None) == "exact":
            frame = frame.select_dtypes("number")
        if (
            name.startswith(("Gradient", "AdaBoost"))
            or getattr(estimator, "criterion", "") == "absolute_error"
        ):
            frame = frame.fillna(0)
        return cls.on(
            estimator, frame.drop(columns=list(without)), targets[target], weights if weighted else None
        )

    @classmethod
    def on(cls, estimator, X, y, weights=None):
        with warnings.catch_warnings(action="ignore"):
            return cls(estimator.fit(X, y, sample_weight=weights), X, y, weights)

    def from_file(self):
        return replace(self, suffix=".ubj" if hasattr(self.estimator, "get_booster") else ".txt")

    @cached_property
    def loaded(self):
        if self.suffix is None:
            return load_model(self.estimator)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"model{self.suffix}"
            getattr(self.estimator, "booster_", self.estimator).save_model(path)
            return load_model(path)

    def recover(self, X, y, weights=None):
        training = self.loaded.training_rows(X, y, weights)
        return recover_history(self.loaded.model_, self.loaded.imported_.provenance, training, Cancel())

    @cached_property
    def history(self):
        return self.recover(self.X, self.y, self.weights)


def _adaboost(kind, **settings):
    member = tree_classifier if kind is ensemble.AdaBoostClassifier else tree_regressor
    return kind(member(max_depth=3, min_samples_leaf=9), **{"n_estimators": 4, "random_state": 0} | settings)


# By name: the estimator, its target, and whether the rows have weights. Each can be replayed exactly.
EXACT = {
    "tree gini": (tree_classifier(class_weight={0: 1, 1: 3}, min_samples_leaf=0.02), "two", True),
    "tree entropy": (tree_classifier(criterion="entropy", class_weight="balanced"), "three", True),
    "tree variance": (tree_regressor(min_weight_fraction_leaf=0.05), "number", True),
    "forest": (forest_regressor(max_samples=0.6), "number", False),
    "forest balanced": (forest_classifier(class_weight="balanced", max_features=None), "three", True),
    "forest each bag": (
        forest_classifier(class_weight="balanced_subsample", max_features=None),
        "two",
        False,
    ),
    "adaboost": (_adaboost(ensemble.AdaBoostClassifier, learning_rate=0.7), "three", True),
    "adaboost regressor": (_adaboost(ensemble.AdaBoostRegressor, loss="square"), "number", True),
    "gradient": (gradient_regressor(), "number", True),
    "gradient absolute": (gradient_regressor(loss="absolute_error"), "count", False),
    "gradient huber": (gradient_regressor(loss="huber", subsample=0.7, n_iter_no_change=9), "number", True),
    "gradient quantile": (gradient_regressor(loss="quantile", alpha=0.7), "number", False),
    "gradient exponential": (gradient_classifier(loss="exponential"), "two", False),
    "gradient log loss": (gradient_classifier(n_iter_no_change=9), "two", True),
    "gradient classes": (gradient_classifier(subsample=0.5), "three", False),
    "histogram": (histogram_regressor(max_bins=30, early_stopping=True), "number", False),
    "histogram absolute": (histogram_regressor(loss="absolute_error"), "count", False),
    "histogram quantile": (histogram_regressor(loss="quantile", quantile=0.3), "number", True),
    "histogram poisson": (histogram_regressor(loss="poisson"), "count", False),
    "histogram gamma": (histogram_regressor(loss="gamma", l2_regularization=4), "positive", False),
    "histogram log loss": (histogram_classifier(class_weight="balanced", early_stopping=True), "two", True),
    "histogram classes": (histogram_classifier(), "three", False),
    "xgboost": (xgb_regressor(), "number", True),
    "xgboost exact": (xgb_regressor(tree_method="exact", gamma=9, enable_categorical=False), "number", False),
    "xgboost penalties": (xgb_regressor(reg_lambda=7.5, reg_alpha=2), "number", False),
    "xgboost step": (xgb_classifier(max_delta_step=1, reg_alpha=0.3), "two", False),
    "xgboost logistic": (xgb_classifier(scale_pos_weight=2.5), "two", True),
    "xgboost classes": (xgb_classifier(reg_lambda=0), "three", True),
    "xgboost parallel": (xgb_classifier(n_estimators=2, num_parallel_tree=2), "three", False),
    "xgboost poisson": (xgb_regressor(objective="count:poisson"), "count", False),
    "xgboost gamma": (xgb_regressor(objective="reg:gamma"), "positive", False),
    "xgboost tweedie": (xgb_regressor(objective="reg:tweedie", tweedie_variance_power=1.3), "count", False),
    "xgboost absolute": (xgb_regressor(objective="reg:absoluteerror"), "count", False),
    "xgboost quantile": (xgb_regressor(objective="reg:quantileerror", quantile_alpha=0.8), "number", False),
    "xgboost huber": (xgb_regressor(objective="reg:pseudohubererror", huber_slope=2), "number", False),
    "xgboost log error": (xgb_regressor(objective="reg:squaredlogerror"), "positive", False),
    "lightgbm": (lgb_regressor(), "number", False),
    "lightgbm penalties": (
        lgb_regressor(reg_lambda=3, reg_alpha=2, max_delta_step=1, max_bin=15),
        "number",
        True,
    ),
    "lightgbm bagging": (lgb_regressor(subsample=0.6, subsample_freq=2), "number", False),
    "lightgbm forest": (lgb_classifier(boosting_type="rf", subsample=0.6, subsample_freq=1), "two", False),
    "lightgbm sigmoid": (lgb_classifier(sigmoid=0.7, is_unbalance=True), "two", True),
    "lightgbm positives": (lgb_classifier(scale_pos_weight=3, boost_from_average=False), "two", False),
    "lightgbm class bagging": (lgb_classifier(neg_bagging_fraction=0.5, subsample_freq=1), "two", False),
    "lightgbm classes": (lgb_classifier(class_weight="balanced"), "three", False),
    "lightgbm poisson": (lgb_regressor(objective="poisson"), "count", False),
    "lightgbm gamma": (lgb_regressor(objective="gamma"), "positive", True),
    "lightgbm tweedie": (lgb_regressor(objective="tweedie", tweedie_variance_power=1.2), "count", False),
    "lightgbm absolute": (lgb_regressor(objective="l1"), "count", False),
    "lightgbm quantile": (lgb_regressor(objective="quantile", alpha=0.3), "number", True),
    "lightgbm huber": (lgb_regressor(objective="huber", alpha=1.5), "number", False),
    "lightgbm fair": (lgb_regressor(objective="fair", fair_c=2), "number", False),
    "lightgbm percentage": (lgb_regressor(objective="mape"), "positive", False),
    "lightgbm cross entropy": (lgb_regressor(objective="cross_entropy"), "two", False),
}
WITH_FILES = [name for name in EXACT if name.startswith(("xgboost", "lightgbm"))]


@cache
def exact(name):
    return Fitted.of(*EXACT[name])
