"""The scikit-learn face of `learn` and `importers`. Older pickles look for their classes here."""

from forestviz.estimators.from_run import estimator_of
from forestviz.estimators.imported import ImportedClassifier, ImportedModel, ImportedRegressor, load_model
from forestviz.estimators.learners import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    estimator_class,
)

__all__ = [
    "AdaBoostClassifier",
    "AdaBoostRegressor",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "ImportedClassifier",
    "ImportedModel",
    "ImportedRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "estimator_class",
    "estimator_of",
    "load_model",
]
