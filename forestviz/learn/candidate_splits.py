"""Every column's best split of some rows, from the builder's own search."""

import numpy as np

from forestviz.kernels.structs import CANDIDATE, CUT, GAINLESS, SUBSET, WINNER, Array
from forestviz.learn.builder import Plan
from forestviz.learn.node_samples import NodeSamples
from forestviz.model.split import Split
from forestviz.workers import Cancel


class CandidateSplits:
    """Arrays are by column. Gains are per unit of the rows' weight, and NaN where there is no split.

    A column that the leaf minimum or a constraint bars is searched again without them, and keeps its first
    standing. Given `features`, only those are searched, and all of them count as drawn.
    """

    def __init__(
        self, plan: Plan, samples: NodeSamples, cancel: Cancel, features: Array | None = None
    ) -> None:
        self.plan, n_columns = plan, len(plan.builder.training.schema)
        self._found = np.zeros(n_columns, CANDIDATE)
        self._found["merit"] = -np.inf
        self._sides: dict[int, Array] = {}
        params = plan.params if features is None else plan.params._replace(max_features=n_columns)
        features = np.arange(n_columns) if features is None else features
        targets = plan.targets[samples.rows]
        self.is_pure = bool((targets == targets[:1]).all())
        if not self.is_pure:
            self._search(plan._replace(params=params), samples, features, cancel)
        self.standings = self._found["standing"].copy()
        self.is_allowed = self._found["merit"] > -np.inf

        if self.is_pure:  # The search needs a difference to work on. Any will do, since no split gains.
            plan = plan._replace(targets=np.zeros(len(plan.targets)))
            plan.targets[samples.rows[len(targets) // 2 :]] = 1
        if len(barred := features[~self.is_allowed[features]]) and len(targets) > 1:
            free = params._replace(min_leaf_rows=1, min_leaf_weight=0.0)
            self._search(plan._replace(params=free), samples._replace(constraints=None), barred, cancel)

        self.has_split = self._found["merit"] > -np.inf
        if self.is_pure:
            self._found[["merit", "penalty", "smoothing"]] = (0, 0, 0)
            self.standings[self.has_split] = GAINLESS
        weight = samples.weights.sum() or 1.0
        self.gains = np.where(self.has_split, self._found["merit"], np.nan)
        self.penalties, self.split_infos = self._found["penalty"] / weight, self._found["split_info"] / weight
        self.smoothings = self._found["smoothing"]

    def _search(self, plan: Plan, samples: NodeSamples, features: Array, cancel: Cancel) -> None:
        found, sides = plan.builder.search(plan, samples, features, cancel)
        self._found[found["feature"]] = found
        self._sides |= sides

    @property
    def winner(self) -> int | None:
        """The column that the builder takes, unless a stopping rule comes first."""
        return next(iter(np.flatnonzero(self.standings == WINNER).tolist()), None)

    def cut(self, feature: int) -> float | None:
        found = self._found[feature]
        if not self.has_split[feature] or found["kind"] != CUT:
            return None
        return self.plan.cut_between(feature, int(found["left_code"]), int(found["right_code"]))

    def split(self, feature: int) -> Split | None:
        if not self.has_split[feature]:
            return None
        found = self._found[feature]
        kind, missing, n_children = int(found["kind"]), int(found["missing"]), int(found["n_children"])
        listed = []
        if kind == SUBSET:
            sides = self._sides[feature]
            listed = ((sides[(sides & 1) ^ found["flip"] != missing] >> 1) - 1).tolist()
        column = self.plan.builder.training.schema[feature]
        return Split(feature, column, kind, missing, n_children, self.cut(feature), tuple(listed))
