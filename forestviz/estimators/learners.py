"""An estimator for each learner and task."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, cast

import numpy as np
from sklearn.base import clone
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Bunch

from forestviz.errors import SettingError
from forestviz.estimators.fitting import Estimator
from forestviz.estimators.predicting import Classifier, Regressor
from forestviz.kernels.structs import Array
from forestviz.learn.out_of_bag import predict_out_of_bag
from forestviz.learn.pruning import pruning_path
from forestviz.learn.settings import Settings
from forestviz.learn.training import Training
from forestviz.learn.traits import TRAITS
from forestviz.text.messages.settings import bad_oob_score, oob_score_without_bootstrap
from forestviz.workers import Cancel


class _Single(Estimator):
    def _describe_fit(self, training: Training, kept: Array) -> None:
        self.ccp_alpha_ = self.history_.ccp_alpha

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """`ccp_alphas`, the costs at which the tree loses a branch, and its leaves' `impurities` after each.

        It grows a tree of its own, without edits, and leaves this estimator as it is.
        """
        unpruned = clone(self).set_params(ccp_alpha=0.0, edits=()).fit(X, y, sample_weight)
        alphas, impurities = pruning_path(unpruned.trees_[0])
        return Bunch(ccp_alphas=alphas, impurities=impurities)


class _Ensemble(Estimator):
    def _describe_fit(self, training: Training, kept: Array) -> None:
        self.n_estimators_ = self.model_.n_rounds
        self.stop_reason_ = None if self.history_.note is None else str(self.history_.note)


class _Forest(_Ensemble):
    _extras: ClassVar[dict[str, Any]] = {"oob_score": False}

    def to_settings(self, columns: Sequence[str] | None = None) -> Settings:
        if self.oob_score not in (True, False):
            raise SettingError(bad_oob_score(self.oob_score))
        if self.oob_score and not self.bootstrap:
            raise SettingError(oob_score_without_bootstrap())
        return super().to_settings(columns)

    def _describe_fit(self, training: Training, kept: Array) -> None:
        super()._describe_fit(training, kept)
        if not self.oob_score:
            return
        predictions = predict_out_of_bag(
            self.model_, self.history_.replay(training), training.values, Cancel()
        )
        by_row = np.full((len(kept), predictions.shape[1]), np.nan)
        by_row[kept] = predictions
        if training.classes:
            self.oob_decision_function_ = self.by_class(by_row)
            score, answers = accuracy_score, self.model_.answers_of(predictions)
        else:
            self.oob_prediction_, score, answers = by_row[:, 0], r2_score, predictions[:, 0]
        voted = ~np.isnan(predictions[:, 0])
        scored = (training.targets[voted], answers[voted])
        self.oob_score_ = score(*scored, sample_weight=training.weights[voted]) if voted.any() else np.nan


class _AdaBoost(_Ensemble):
    def _describe_fit(self, training: Training, kept: Array) -> None:
        super()._describe_fit(training, kept)
        self.estimator_weights_ = np.array(self.model_.tree_weights)
        self.estimator_errors_ = np.array(self.history_.round_errors)


class DecisionTreeClassifier(_Single, Classifier, learner="tree"):
    """One ID3, C4.5 or CART tree."""


class DecisionTreeRegressor(_Single, Regressor, learner="tree"):
    """One CART tree on squared error."""


class RandomForestClassifier(_Forest, Classifier, learner="forest"):
    """A vote of unpruned trees, each on a bootstrap sample, with columns drawn at every node."""


class RandomForestRegressor(_Forest, Regressor, learner="forest"):
    """The mean of unpruned trees, each on a bootstrap sample, with columns drawn at every node."""


class AdaBoostClassifier(_AdaBoost, Classifier, learner="adaboost"):
    """SAMME: a weighted vote of small trees, each stressing the last one's mistakes."""


class AdaBoostRegressor(_AdaBoost, Regressor, learner="adaboost"):
    """AdaBoost.R2: a weighted median of small trees."""


class GradientBoostingClassifier(_Ensemble, Classifier, learner="gradient"):
    """A sum of small trees that descends the log loss."""


class GradientBoostingRegressor(_Ensemble, Regressor, learner="gradient"):
    """A sum of small trees that descends the squared, absolute or Huber loss."""


@cache
def estimator_class(learner: str, classify: bool) -> type[Estimator]:
    """For any learner, even one that a program has registered, and that has no class of its own."""
    traits, task = TRAITS[learner], Classifier if classify else Regressor
    if traits.estimator:
        return cast(type[Estimator], globals()[traits.estimator + task.__name__])
    return type(learner.title() + task.__name__, (_Ensemble, task), {}, learner=learner)
