"""Whether trees that each saw an unknown subsample could have drawn it from just the rows at hand.

They must pass every test, since covers cannot tell a subsample of a table from a fixed part of it.
"""

import numpy as np

from forestviz.importers.provenance import Method
from forestviz.importers.recovery.checks import TalliedTree, first_trees
from forestviz.importers.recovery.gradients import BoostingHistory
from forestviz.importers.recovery.losses import objective_of
from forestviz.importers.recovery.parameters import number
from forestviz.importers.recovery.subsamples import drawn_share, validation_share
from forestviz.kernels.structs import Array
from forestviz.learn.split_scores import SUMS, WEIGHT
from forestviz.workers import Cancel

_N_TREES = 24
_LEAST_TREES = 8  # To tell a fixed part of the rows from fresh draws.
_STANDARD_ERRORS = 6.0  # Wide, since a split is chosen for the luck of its draw.
_LEAST_ROWS = 30  # In a node whose cover is compared with chance.
_N_FLIPS = 2000
_AVERAGED = (
    "reg:squarederror",
    "squared_error",
    "binary:logistic",
    "reg:logistic",
    "log_loss",
    "count:poisson",
    "reg:gamma",
    "reg:tweedie",
    "multi:softprob",
    "multi:softmax",
)


def fits_a_subsample(history: BoostingHistory, cancel: Cancel) -> bool:
    provenance = history.provenance
    share = drawn_share(provenance)
    set_aside = validation_share(provenance)
    most = history.model.n_totals if history.drops_trees else _N_TREES
    trees = []
    for tallied in first_trees(history, cancel, most):
        if (tallied.tree.weight(tallied.order) > tallied.covers[tallied.order] * (1 + 1e-4) + 1e-9).any():
            return False
        trees.append(tallied)
    if not (trees := [each for each in trees if len(each.splits) and each.covers[0] > 0]):
        return False

    has_start = _starts_at_the_mean(history, set_aside)
    if share is not None:
        share *= 1 - set_aside
    elif len(trees) >= _LEAST_TREES or (has_start and not history.model.classes):
        share = float(np.mean([each.tree.weight(0) / each.covers[0] for each in trees]))
    if has_start is False or share is None or not 0 < share < 1 - 1e-3:
        return False
    if provenance.method is Method.GRADIENT_BOOSTING and not _has_exact_count(history, trees[0]):
        return False
    deviations = [_deviations(each, share) for each in trees]
    if any(each is None for each in deviations):
        return False
    is_fresh = bool(set_aside) or _are_independent(np.array(deviations))
    return is_fresh and _follow_the_targets(history, trees, share)


def _starts_at_the_mean(history: BoostingHistory, set_aside: float) -> bool | None:
    """Then the first residuals of the rows not set aside sum to 0. None if the library starts elsewhere."""
    provenance, model = history.provenance, history.model
    is_averaged = objective_of(provenance) in _AVERAGED and number(provenance, "scale_pos_weight", 1) == 1
    if (
        not is_averaged
        or not number(provenance, "boost_from_average", 1)
        or provenance.parameters.get("init")
    ):
        return None
    for index in range(model.n_totals):
        sample = history.sample(model, index)
        size = np.average(np.abs(sample.targets), weights=sample.weights) + abs(history.start[index])
        shares = sample.weights / sample.weights.sum()
        error = np.sqrt(np.square(shares * sample.targets).sum() * set_aside / max(1 - set_aside, 1e-9))
        if abs(shares @ sample.targets) > 1e-6 * size + _STANDARD_ERRORS * error:
            return False
    return True


def _has_exact_count(history: BoostingHistory, first: TalliedTree) -> bool:
    """scikit-learn draws a fixed number of rows, which a cover shows unless they have weights."""
    n_rows = len(history.training.targets)
    n_learning = n_rows - np.ceil(validation_share(history.provenance) * n_rows)
    n_drawn = max(1, int(n_learning * number(history.provenance, "subsample", 1)))
    return bool((first.weights != 1).any() or first.tree.weight(0) == n_drawn)


def _deviations(tallied: TalliedTree, share: float) -> Array | None:
    """By row, its part of how many standard errors its branch of the root is from the expected cover.

    None if any large node is further off than chance allows.
    """
    tree, n_rows = tallied.tree, len(tallied.rows)
    by_row = tallied.score.tally(np.arange(n_rows), n_rows, tallied.targets, tallied.weights)
    row_covers = tallied.history.covers(tallied.score, by_row)
    squares = tallied.summed_upwards(np.bincount(tallied.ends, row_covers**2, tree.n_ids))
    is_large = tallied.covers**2 > _LEAST_ROWS * squares
    errors = np.sqrt(np.where(is_large, squares, np.inf) * share * (1 - share))
    sigmas = (tree.weight() - share * tallied.covers) / errors
    if np.abs(sigmas).max() > _STANDARD_ERRORS:
        return None
    tops = np.arange(tree.n_ids)
    while (is_deep := tallied.depths[tops] > 2).any():
        tops[is_deep] = tallied.parents[tops[is_deep]]
    deviations = np.zeros(len(tallied.sample.weights), np.float32)
    deviations[tallied.rows] = row_covers * (sigmas / errors)[tops[tallied.ends]]
    return deviations


def _are_independent(deviations: Array) -> bool:
    """If some rows could never be drawn, the trees deviate together, more than with any random signs."""
    if len(deviations) < _LEAST_TREES:
        return True
    products = (deviations @ deviations.T).astype(np.float64)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_N_FLIPS, len(products)))
    by_chance = ((signs @ products) * signs).sum(axis=1)
    return bool(products.sum() * (1 + 1e-9) < by_chance.max() or not products.any())


def _follow_the_targets(history: BoostingHistory, trees: list[TalliedTree], share: float) -> bool:
    """Each root must gain about what it stored, and nearly every tree must lower the loss."""
    n_helpful = 0
    for each in trees:
        spread = each.score.impurities(np.zeros(len(each.rows), np.intp), 1, each.targets, each.weights)[0]
        spread *= each.weights @ each.weights / each.weights.sum()
        branches = each.branches(0)
        gain = float(each.score_at(0).drop(branches * share))
        if abs(np.sqrt(max(gain, 0)) - np.sqrt(max(each.stored_gain(0), 0))) > _STANDARD_ERRORS * np.sqrt(
            spread
        ):
            return False
        leaves = each.tallies[each.leaves]
        values = each.tree.value(each.leaves)
        values = values - np.average(values, weights=leaves[:, WEIGHT])
        n_helpful += values @ leaves[:, SUMS][:, 0] > 0
    return n_helpful >= 0.9 * len(trees)
