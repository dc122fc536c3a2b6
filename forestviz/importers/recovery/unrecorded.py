"""Infer the settings that a file lacks from the gains, covers and leaves that it has."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from forestviz.importers.provenance import Method
from forestviz.importers.recovery.checks import TalliedTree, stored_gains
from forestviz.importers.recovery.history import RecoveredHistory
from forestviz.importers.recovery.rules import SplitRules, regularisation_of
from forestviz.kernels.structs import CUT, LEAF, Array
from forestviz.learn.newton_score import HESSIAN, RESIDUAL, NewtonScore, Regularisation
from forestviz.model.tree import Tree

_SPARE_SPLITS = 3  # More than the unknowns, or any rows would fit.
_MOST_SPLITS, _MOST_TREES = 300, 30
_CLOSE = 3e-6  # Relative to the terms of a gain.
_MOST_DIGITS = 7

Misses = Callable[[Any], Array]  # From a list of the unknowns to each split's relative error.


def rules_from_gains(history: RecoveredHistory, trees: list[TalliedTree]) -> SplitRules:
    """For trees whose rows are known, so that only λ, α and the limit on a step are not."""
    method = history.provenance.method
    # LightGBM's categories have a λ of their own.
    splits = [
        each.splits[(each.tree.kind(each.splits) == CUT) | (method is Method.XGBOOST)] for each in trees
    ]
    branches = np.concatenate(list(map(TalliedTree.branches, trees, splits)))[:_MOST_SPLITS]
    gains = np.concatenate(list(map(stored_gains, (each.tree for each in trees), splits)))[:_MOST_SPLITS]
    l2, l1, max_step = assumed = _as_numbers(history.rules)

    def misses(unknowns: Any) -> Array:
        return _misses(regularisation_of(method, *unknowns), branches, gains)

    if not len(gains) or _fits(misses(assumed)):
        return _inferred(history, assumed)
    if (found := _solve(lambda two: misses([*two, max_step]), [[l2, l1], [30, 1]])) is not None:
        return _inferred(history, [*found, max_step])
    steps = np.quantile(np.abs(Regularisation(l2).steps(branches)), [0.5, 0.1, 0.9])
    return _inferred(history, _solve(misses, [[l2, l1, step] for step in steps]) or assumed)


def rules_from_leaves(history: RecoveredHistory) -> SplitRules:
    """For XGBoost's trees whose rows are unknown. Two leaves and their covers give the sums in their gain."""
    pairs = map(_leaf_pairs, history.model.trees[:_MOST_TREES])
    values, covers, gains = (np.concatenate(each)[:_MOST_SPLITS] for each in zip(*pairs, strict=True))
    l2, l1, max_step = _as_numbers(history.rules)

    def misses(unknowns: Any) -> Array:
        l2, l1, rate = unknowns
        branches = np.zeros((*values.shape, HESSIAN + 1))
        branches[..., RESIDUAL] = values * (covers + l2) / max(rate, 1e-12) + l1 * np.sign(values)
        branches[..., HESSIAN] = covers
        return _misses(regularisation_of(Method.XGBOOST, l2, l1, max_step), branches, gains)

    if _solve(lambda rate: misses([l2, l1, *rate]), [[0.1]]) is not None:
        return _inferred(history, [l2, l1, max_step])
    if (found := _solve(misses, [[l2, l1, 0.1], [10, 1, 0.3], [1, 1, 0.02]])) is not None:
        return _inferred(history, [*found[:2], max_step])
    return replace(_inferred(history, [l2, l1, max_step]), has_known_penalties=False)


def _leaf_pairs(tree: Tree) -> tuple[Array, Array, Array]:
    """The values and covers of sibling leaves, and their parent's gain. L1 hides the sum behind a 0."""
    splits, values = np.flatnonzero(tree.kind() != LEAF), tree.value()
    children = np.add.outer(tree.first_child(splits), [0, 1])
    is_pair = ((tree.kind()[children] == LEAF) & (values[children] != 0)).all(axis=1)
    return values[children[is_pair]], tree.weight(children[is_pair]), stored_gains(tree, splits[is_pair])


def _as_numbers(rules: SplitRules) -> list[float]:
    assumed = rules.regularisation
    assert assumed is not None
    return [assumed.l2, assumed.l1, 0.0 if assumed.max_step == math.inf else assumed.max_step]


def _inferred(history: RecoveredHistory, numbers: list[float]) -> SplitRules:
    """The leaf minimum is taken to be the library's default, unless the model has a smaller leaf."""
    method, least = history.provenance.method, history.least_cover * (1 - _CLOSE)
    rules = replace(history.rules, regularisation=regularisation_of(method, *numbers))
    if method is Method.XGBOOST:
        return replace(rules, min_leaf_weight=min(rules.min_leaf_weight, least))
    return replace(rules, min_leaf_rows=min(rules.min_leaf_rows, least))


def _misses(regularisation: Regularisation, branches: Array, gains: Array) -> Array:
    score = NewtonScore(of_branches=regularisation, of_node=regularisation)
    sizes = np.abs(gains) + 2 * np.abs(score.node_term(branches.sum(axis=1)))
    return np.asarray((score.drop(branches) - gains) / np.maximum(sizes, 1e-300))


def _n_close(misses: Array) -> int:
    return int(np.count_nonzero(np.abs(misses) < _CLOSE))


def _fits(misses: Array) -> bool:
    """A constraint may have changed some of the gains."""
    return _n_close(misses) > 0.6 * len(misses)


def _solve(misses: Misses, guesses: list[list[float]]) -> list[float] | None:
    """The unknowns that fit, in as few digits as will do."""
    from scipy.optimize import least_squares  # Slow to import, and not needed for default settings.

    if len(misses(guesses[0])) < len(guesses[0]) + _SPARE_SPLITS:
        return None
    for guess in guesses:
        found = np.maximum(guess, 1e-3)
        for scale in (1.0, 1e-2, 1e-5):  # Each pass gives less heed to the splits that do not fit.
            options = {"loss": "cauchy", "f_scale": scale, "x_scale": "jac", "gtol": None, "max_nfev": 40}
            with np.errstate(all="ignore"):
                found = least_squares(misses, found, bounds=(0, np.inf), **options).x
        if _fits(misses(found)):
            return _rounded(misses, found.tolist())
    return None


def _rounded(misses: Misses, found: list[float]) -> list[float]:
    n_close = _n_close(misses(found))
    for place, value in enumerate(found):
        for short in (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, _MOST_DIGITS))):
            trial = [*found[:place], short, *found[place + 1 :]]
            if _n_close(misses(trial)) >= 0.98 * n_close:
                found = trial
                break
    return found
