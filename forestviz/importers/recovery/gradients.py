"""The residuals and hessians that each tree of a boosted model was fitted to."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from forestviz.importers.provenance import Method
from forestviz.importers.recovery.history import RecoveredHistory
from forestviz.importers.recovery.losses import Loss, loss_of, objective_of
from forestviz.importers.recovery.parameters import is_set, number
from forestviz.importers.recovery.rounds import Rounds
from forestviz.importers.recovery.starts import lightgbm_start
from forestviz.importers.recovery.subsamples import draw_rows
from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample
from forestviz.model.arrays import softmax
from forestviz.model.combiners import Sum
from forestviz.model.ensemble import Ensemble

_SCALED_BY_XGBOOST = ("binary:logistic", "binary:logitraw", "reg:logistic", "reg:squarederror", "reg:gamma")


@dataclass(frozen=True, eq=False)
class BoostingHistory(RecoveredHistory):
    given_weights: Array = field(
        kw_only=True
    )  # With `class_weight`, but without the objective's own factors.
    learning: Array | None = None  # The rows that early stopping left, if it set any aside.

    def sample(self, model: Ensemble, index: int) -> Sample:
        round_, output = divmod(index, self.model.n_totals)
        raw, targets = self.raw_before(round_), self._targets
        if self.model.n_totals > 1:
            raw, targets = softmax(raw), (targets == output).astype(raw.dtype)
        assert self.loss is not None
        with np.errstate(all="ignore"):  # Rows that are not the model's can lie outside its loss's range.
            residuals, hessians = self.loss(targets, raw[:, output])
        residuals, hessians = (
            np.nan_to_num(np.broadcast_to(each, targets.shape).astype(np.float64), posinf=0, neginf=0)
            for each in (residuals, hessians)
        )
        sample = Sample.each_once(self._weights * self._drawn(round_), residuals)
        return sample._replace(hessians=hessians) if self.rules.uses_hessians else sample

    def held_weights(self, sample: Sample) -> Array:
        return np.asarray(self._weights * self.is_validation)

    @cached_property
    def is_validation(self) -> Array:
        is_held = np.full(len(self._targets), self.learning is not None)
        is_held[self._learning] = False
        return is_held

    @cached_property
    def loss(self) -> Loss | None:
        return loss_of(self.provenance, self.model.n_totals, self._weights * ~self.is_validation)

    @cached_property
    def start(self) -> Array:
        if self.provenance.method is not Method.LIGHTGBM:
            return self._base
        weights = self.given_weights.astype(np.float32).astype(np.float64)
        with np.errstate(all="ignore"):
            return lightgbm_start(self.provenance, self._targets, weights, self.model.n_totals)

    @property
    def folded_start(self) -> Array:
        """The part of the start that the first round's leaves hold."""
        return np.asarray(self.start - self._base)

    def raw_before(self, round_: int) -> Array:
        """Of shape (rows, outputs). The trees of a boosted forest all start from the same scores."""
        if self.provenance.parameters.get("boosting") == "rf":
            round_ = 0
        round_ -= round_ % max(1, int(number(self.provenance, "num_parallel_tree", 1)))
        return self._raw.before(round_) if round_ else self._for_each_row(self.start)

    @property
    def _base(self) -> Array:
        assert isinstance(self.model.combiner, Sum)
        return np.array(self.model.combiner.base)

    def _for_each_row(self, scores: Array) -> Array:
        precision = np.float32 if self.provenance.method is Method.XGBOOST else np.float64
        return np.tile(scores.astype(precision), (len(self._targets), 1))

    @cached_property
    def _raw(self) -> Rounds:
        return Rounds(self._for_each_row(self._base), self._with_round)

    def _with_round(self, raw: Array, round_: int) -> Array:
        """In the library's order and precision, since the sign of a residual can hang on the last digit."""
        model, raw = self.model, raw.copy()
        for output in range(model.n_totals):
            index = round_ * model.n_totals + output
            added = model.tree_weights[index] * model.trees[index].answers(self.training.values)
            raw[:, output] += added.astype(raw.dtype)
        return raw

    @cached_property
    def _targets(self) -> Array:
        """XGBoost and LightGBM keep them as float32."""
        if self.provenance.method not in (Method.XGBOOST, Method.LIGHTGBM):
            return self.training.targets
        with np.errstate(over="ignore"):
            targets = self.training.targets.astype(np.float32)
        return targets if self.provenance.method is Method.XGBOOST else targets.astype(np.float64)

    @cached_property
    def _weights(self) -> Array:
        provenance, objective = self.provenance, objective_of(self.provenance)
        if objective not in ("binary", *_SCALED_BY_XGBOOST):
            return self.given_weights
        is_positive = self._targets == 1
        factors = np.where(is_positive, number(provenance, "scale_pos_weight", 1), 1.0)
        if is_set(provenance, "is_unbalance"):
            counts = np.bincount(is_positive)
            factors *= counts.max() / counts[is_positive.astype(np.intp)]
        return np.asarray(self.given_weights * factors)

    @property
    def _learning(self) -> Array | slice:
        return slice(None) if self.learning is None else self.learning

    def _drawn(self, round_: int) -> Array:
        drawn = ~self.is_validation
        if self.knows_samples:
            targets = self._targets[self._learning]
            drawn[self._learning] = draw_rows(self.provenance, targets, round_, self.model.n_totals)
        return drawn
