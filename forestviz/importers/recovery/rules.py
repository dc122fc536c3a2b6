"""How a library scores splits and when it stops, in the same terms for all of them."""

import math
from dataclasses import dataclass, replace
from functools import partial

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.parameters import is_set, number
from forestviz.learn.builder import count_columns_tried
from forestviz.learn.newton_score import NewtonScore, Regularisation
from forestviz.learn.split_scores import Score
from forestviz.model.ensemble import Ensemble

_REPLAYED_CRITERIA = ("gini", "entropy", "log_loss", "squared_error", "friedman_mse")
_SINGLE_ROUNDING, _DOUBLE_ROUNDING = 1e-6, 1e-13
_XGBOOST_LEAST_GAIN = 1e-6
_LIGHTGBM_UNREPLAYED = (
    "monotone_constraints",
    "interaction_constraints",
    "path_smooth",
    "feature_contri",
    "forcedsplits_filename",
    "cegb_penalty_split",
    "cegb_penalty_feature_lazy",
    "cegb_penalty_feature_coupled",
    "use_quantized_grad",
)


@dataclass(frozen=True)
class SplitRules:
    """Weights are sums of hessians where the gain uses those, and gains are totals over a node."""

    regularisation: Regularisation | None = None  # None for scikit-learn's impurities.
    by_entropy: bool = False
    category_l2: float = 0.0  # What LightGBM adds to λ in a split into two sets of categories.
    keeps_root_term: bool = False  # Histogram boosting takes nothing off the gain at the root.
    max_depth: float = math.inf
    max_leaves: float = math.inf
    min_split_rows: float = 2
    min_leaf_rows: float = 1
    min_leaf_weight: float = 0.0
    min_gain: float = 0.0
    # scikit-learn gives the last two as shares of the tree's weight. See `for_weight`.
    min_leaf_share: float = 0.0
    min_gain_share: float = 0.0
    counts_draws: bool = False  # Whether a row that was drawn twice counts as two towards the minimums.
    counts_by_hessian: bool = False  # LightGBM estimates the rows of a bin from its share of the hessians.
    is_recorded: bool = True  # XGBoost's files and LightGBM's JSON lack these settings. See `unrecorded`.
    has_known_penalties: bool = True  # Whether `regularisation` is recorded, or implied by the gains.
    is_pruned: bool = False
    draws_columns: bool = False
    has_random_cuts: bool = False
    other_criterion: str | None = None  # One that is not replayed. Variance stands in for it.
    unreplayed: tuple[str, ...] = ()  # The parameters that can bar a split or change its gain.

    @property
    def uses_hessians(self) -> bool:
        """Then the library reports a gain as a total, and otherwise per unit of the node's weight."""
        return self.regularisation is not None

    @property
    def rounding(self) -> float:
        """Of the library's gains, relative to `Score.magnitude`."""
        return _SINGLE_ROUNDING if self.uses_hessians else _DOUBLE_ROUNDING

    def for_weight(self, tree_weight: float) -> "SplitRules":
        return replace(
            self,
            min_leaf_weight=max(self.min_leaf_weight, self.min_leaf_share * tree_weight),
            min_gain=max(self.min_gain, self.min_gain_share * tree_weight),
        )

    def score(self, n_classes: int, is_root: bool, of_sets: bool = False, origin: float = 0.0) -> Score:
        if (plain := self.regularisation) is None:
            return Score(n_classes, self.by_entropy, origin)
        return NewtonScore(
            of_branches=replace(plain, l2=plain.l2 + self.category_l2 * of_sets),
            of_node=None if is_root and self.keeps_root_term else plain,
        )


def rules_of(model: Ensemble, provenance: Provenance, n_rows: int) -> SplitRules:
    if provenance.method is Method.XGBOOST:
        return _xgboost(provenance)
    if provenance.method is Method.LIGHTGBM:
        return _lightgbm(provenance)
    if provenance.method is Method.HISTOGRAM_BOOSTING:
        return _histogram_boosting(provenance)
    return _scikit_learn(provenance, n_rows, len(model.schema))


def regularisation_of(method: Method, l2: float, l1: float, max_delta_step: float) -> Regularisation:
    if max_delta_step <= 0:
        return Regularisation(l2, l1)
    return Regularisation(l2, l1, max_delta_step, charges_l1=method is not Method.XGBOOST)


def _limit(provenance: Provenance, name: str) -> float:
    """None, 0 and -1 all mean that there is none."""
    return limit if (limit := number(provenance, name, 0)) > 0 else math.inf


def _those_set(provenance: Provenance, *names: str) -> tuple[str, ...]:
    return tuple(name for name in names if is_set(provenance, name))


def _scikit_learn(provenance: Provenance, n_rows: int, n_columns: int) -> SplitRules:
    parameters, get = provenance.parameters, partial(number, provenance)

    def count(name: str, default: int) -> float:
        is_share = isinstance(parameters.get(name), float)
        return math.ceil(get(name, default) * (n_rows if is_share else 1))

    criterion = str(parameters.get("criterion", "squared_error"))
    is_replayed = criterion in _REPLAYED_CRITERIA or provenance.method is Method.GRADIENT_BOOSTING
    max_features = parameters.get("max_features")
    n_tried = n_columns if isinstance(max_features, tuple) else count_columns_tried(max_features, n_columns)
    least_gain = get("min_impurity_decrease", 0)
    is_friedman = criterion == "friedman_mse"  # The same gain, but never divided by the tree's weight.
    return SplitRules(
        by_entropy=criterion in ("entropy", "log_loss"),
        max_depth=_limit(provenance, "max_depth"),
        max_leaves=_limit(provenance, "max_leaf_nodes"),
        min_split_rows=count("min_samples_split", 2),
        min_leaf_rows=count("min_samples_leaf", 1),
        min_gain=least_gain if is_friedman else 0.0,
        min_leaf_share=get("min_weight_fraction_leaf", 0),
        min_gain_share=0.0 if is_friedman else least_gain,
        is_pruned=is_set(provenance, "ccp_alpha"),
        draws_columns=n_tried < n_columns,
        has_random_cuts=provenance.method is Method.EXTRA_TREES or parameters.get("splitter") == "random",
        other_criterion=None if is_replayed else criterion,
        unreplayed=_those_set(provenance, "monotonic_cst"),
    )


def _histogram_boosting(provenance: Provenance) -> SplitRules:
    get = partial(number, provenance)
    return SplitRules(
        Regularisation(get("l2_regularization", 0)),
        keeps_root_term=True,
        max_depth=_limit(provenance, "max_depth"),
        max_leaves=_limit(provenance, "max_leaf_nodes"),
        min_leaf_rows=get("min_samples_leaf", 20),
        min_leaf_weight=1e-3,
        draws_columns=get("max_features", 1) < 1,
        unreplayed=_those_set(provenance, "monotonic_cst", "interaction_cst"),
    )


def _xgboost(provenance: Provenance) -> SplitRules:
    get = partial(number, provenance)
    regularisation = regularisation_of(
        Method.XGBOOST, get("lambda", 1), get("alpha", 0), get("max_delta_step", 0)
    )
    if is_set(provenance, "monotone_constraints"):
        regularisation = replace(regularisation, charges_l1=False)
    return SplitRules(
        regularisation,
        max_depth=_limit(provenance, "max_depth"),
        max_leaves=_limit(provenance, "max_leaves"),
        min_leaf_weight=get("min_child_weight", 1),
        min_gain=max(get("gamma", 0), _XGBOOST_LEAST_GAIN),
        is_recorded="min_child_weight" in provenance.parameters,
        draws_columns=any(get(f"colsample_by{each}", 1) < 1 for each in ("tree", "level", "node")),
        unreplayed=_those_set(provenance, "monotone_constraints", "interaction_constraints"),
    )


def _lightgbm(provenance: Provenance) -> SplitRules:
    get = partial(number, provenance)
    ignores_missing = ("use_missing",) if not get("use_missing", 1) else ()
    return SplitRules(
        regularisation_of(
            Method.LIGHTGBM, get("lambda_l2", 0), get("lambda_l1", 0), get("max_delta_step", 0)
        ),
        category_l2=get("cat_l2", 10),
        max_depth=_limit(provenance, "max_depth"),
        max_leaves=_limit(provenance, "num_leaves"),
        min_leaf_rows=get("min_data_in_leaf", 20),
        min_leaf_weight=get("min_sum_hessian_in_leaf", 1e-3),
        min_gain=get("min_gain_to_split", 0),
        draws_columns=min(get("feature_fraction", 1), get("feature_fraction_bynode", 1)) < 1,
        counts_by_hessian=True,
        is_recorded="num_leaves" in provenance.parameters,
        has_random_cuts=is_set(provenance, "extra_trees"),
        unreplayed=_those_set(provenance, *_LIGHTGBM_UNREPLAYED) + ignores_missing,
    )
