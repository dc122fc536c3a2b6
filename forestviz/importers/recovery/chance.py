"""Whether trees that each saw an unknown subsample could have drawn it from just the rows at hand.

They must pass every test, since covers cannot tell a subsample of a table from a fixed part of it.
"""

import math

import numpy as np

from forestviz.importers.provenance import Method
from forestviz.importers.recovery.checks import TalliedTree, first_trees
from forestviz.importers.recovery.gradients import BoostingHistory
from forestviz.importers.recovery.losses import objective_of
from forestviz.importers.recovery.parameters import number
from forestviz.importers.recovery.subsamples import drawn_share, validation_share
from forestviz.kernels.structs import Array
from forestviz.learn.split_scores import SUMS, WEIGHT, ratio
from forestviz.workers import Cancel

_FEWEST_TREES, _MOST_TREES = 10, 30
_MOST_CELLS = 3_000_000  # Rows × trees. A long table tells as much from fewer trees.
_STANDARD_ERRORS = 6.0  # Wide, since a split is chosen for the luck of its draw.
_LEAST_ROWS = 30  # In a node whose cover is compared with chance.
_MOST_ROWS = 100_000  # On which the trees' deviations are compared.
_USUAL_PART = 0.8  # Of a table, that a model learns from.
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
    set_aside = validation_share(provenance)
    has_start = _starts_at_the_mean(history, set_aside)
    if has_start is False:
        return False
    n_trees = min(max(_MOST_CELLS // len(history.training.targets), _FEWEST_TREES), _MOST_TREES)
    trees = []
    for tallied in first_trees(history, cancel, history.model.n_totals if history.drops_trees else n_trees):
        if (tallied.tree.weight() > tallied.covers * (1 + 1e-4) + 1e-9).any():
            return False
        if len(tallied.splits) and tallied.covers[0] > 0:
            trees.append(tallied)
    if not trees:
        return False

    recorded = drawn_share(provenance)
    shares = [each.tree.weight(0) / each.covers[0] for each in trees]
    share = float(np.mean(shares)) if recorded is None else recorded * (1 - set_aside)
    if not 0 < share < 1 - 1e-3 or not _covers_are_likely(trees, share, are_fresh=not set_aside):
        return False
    if provenance.method is Method.GRADIENT_BOOSTING:
        is_whole = _has_exact_count(history, trees[0])
    else:
        part = None if recorded is not None else _part_with_same_start(history, share, bool(has_start))
        is_whole = _draws_are_fresh(trees, share, part)
    return is_whole and _follow_the_targets(history, trees, share)


def _starts_at_the_mean(history: BoostingHistory, set_aside: float) -> bool | None:
    """Then the first residuals of the rows not set aside sum to 0. None if the library starts elsewhere."""
    provenance, model = history.provenance, history.model
    is_averaged = objective_of(provenance) in _AVERAGED and number(provenance, "scale_pos_weight", 1) == 1
    is_given = not number(provenance, "boost_from_average", 1) or provenance.parameters.get("init")
    if is_given or not is_averaged:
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


def _row_covers(tallied: TalliedTree) -> Array:
    hessians = tallied.sample.hessians
    return np.asarray(tallied.weights * (1 if hessians is None else hessians[tallied.rows]))


def _covers_are_likely(trees: list[TalliedTree], share: float, are_fresh: bool) -> bool:
    """Each large node's must be, and if each tree drew afresh, so must the mean of the roots'."""
    at_roots = []
    for each in trees:
        squares = each.summed_upwards(np.bincount(each.ends, _row_covers(each) ** 2, each.tree.n_ids))
        is_large = each.covers**2 > _LEAST_ROWS * squares
        errors = np.sqrt(np.where(is_large, squares, np.inf) * share * (1 - share))
        deviations = (each.tree.weight() - share * each.covers) / errors
        if np.abs(deviations).max() > _STANDARD_ERRORS:
            return False
        at_roots.append(deviations[0])
    return not are_fresh or abs(sum(at_roots)) <= _STANDARD_ERRORS * math.sqrt(len(trees))


def _part_with_same_start(history: BoostingHistory, share: float, has_start: bool) -> float | None:
    """The size of a part of the rows that the start could not tell from the whole, if there can be one.

    A split that is stratified can keep the shares of the classes exactly.
    """
    training, largest = history.training, 1.0
    if has_start:
        counts = np.unique(training.targets, return_counts=True)[1]
        largest = 1 - 1 / np.gcd.reduce(counts) if (training.weights == 1).all() else 0
    return None if largest < 0.98 * share else max(share, min(largest, _USUAL_PART))


def _draws_are_fresh(trees: list[TalliedTree], share: float, part: float | None) -> bool:
    """If some rows could never be drawn, the covers of all trees' leaves fall short around the same rows.

    There must be enough trees for that to show, if nothing else rules out a `part` of that size.
    """
    deviations = np.zeros((len(trees), min(len(trees[0].rows), _MOST_ROWS)), np.float32)
    for by_row, each in zip(deviations, trees, strict=True):
        covers = _row_covers(each)
        squares = np.bincount(each.ends, covers**2, each.tree.n_ids) * math.sqrt(share * (1 - share))
        excess = each.tree.weight() - each.covers * (each.tree.weight(0) / each.covers[0])
        by_row[:] = (covers * ratio(excess, squares)[each.ends])[: len(by_row)]
    training = trees[0].history.training
    targets = training.targets[trees[0].rows[:_MOST_ROWS]]
    for label in range(len(training.classes)):  # A stratified part falls short equally in every class.
        if (is_of_class := targets == label).any():
            deviations[:, is_of_class] -= deviations[:, is_of_class].mean(axis=1, keepdims=True)
    products = np.triu(deviations @ deviations.T, 1) * (len(trees[0].rows) / deviations.shape[1])
    error = float(np.linalg.norm(products))
    if part is None:
        return bool(products.sum() <= _STANDARD_ERRORS * error)
    correlation = (share / part - share) / (1 - share)  # Between two trees' draws from such a part.
    # In standard errors. The error is measured on the same products, so their number limits this.
    expected = min(correlation * error, math.sqrt(math.comb(len(trees), 2)))
    return expected > 5 and bool(products.sum() < min(expected / 2, 4) * error)


def _follow_the_targets(history: BoostingHistory, trees: list[TalliedTree], share: float) -> bool:
    """Each root must gain about what it stored, and nearly every tree must lower the loss."""
    n_helpful = 0
    for each in trees:
        spread = each.score.impurities(np.zeros(len(each.rows), np.intp), 1, each.targets, each.weights)[0]
        spread *= each.weights @ each.weights / each.weights.sum()
        gains = float(each.score_at(0).drop(each.branches(0) * share)), each.stored_gain(0)
        # The square root of a gain varies about as much as one residual does.
        if np.ptp(np.sqrt(np.maximum(gains, 0))) > _STANDARD_ERRORS * math.sqrt(spread):
            return False
        leaves = each.tallies[each.leaves]
        values = each.tree.value(each.leaves)
        values = values - np.average(values, weights=leaves[:, WEIGHT])
        n_helpful += values @ leaves[:, SUMS][:, 0] > 0
    return n_helpful >= 0.9 * len(trees)
