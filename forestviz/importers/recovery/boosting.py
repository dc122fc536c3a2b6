"""Decide whether a boosted model learned from the rows at hand, and under which settings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.chance import fits_a_subsample
from forestviz.importers.recovery.checks import N_CHECKED, TalliedTree, first_trees
from forestviz.importers.recovery.gradients import BoostingHistory
from forestviz.importers.recovery.history import RecoveredHistory
from forestviz.importers.recovery.losses import squared
from forestviz.importers.recovery.parameters import balancing_factors, class_factors, number
from forestviz.importers.recovery.rules import rules_of
from forestviz.importers.recovery.subsamples import (
    draw_rows,
    has_unknown_draws,
    learning_rows,
    uses_goss,
    validation_share,
)
from forestviz.importers.recovery.unrecorded import rules_from_gains, rules_from_leaves
from forestviz.kernels.structs import Array
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel

_MOST_CHECKED_SPLITS = 200  # Of a tree.
_BLURRING = frozenset({"path_smooth", "use_quantized_grad", "feature_contri"})


def recover_boosting(
    model: Ensemble, provenance: Provenance, training: Training, cancel: Cancel
) -> Iterator[RecoveredHistory]:
    histories = [each for each in _possibilities(model, provenance, training) if each.loss is not None]
    can_draw = draw_rows(provenance, training.targets, 0, model.n_totals) is not None
    for history in histories if can_draw else ():
        if (exact := _replayed_exactly(history, cancel)) is not None:
            yield replace(exact, knows_samples=not uses_goss(provenance))
    for history in histories if has_unknown_draws(provenance) else ():
        history = replace(history, knows_samples=False)
        if not history.rules.is_recorded:
            history = replace(history, rules=rules_from_leaves(history))
        if fits_a_subsample(history, cancel):
            yield history


def _possibilities(model: Ensemble, provenance: Provenance, training: Training) -> Iterator[BoostingHistory]:
    """Nothing records whether validation rows were passed in, and a LightGBM file lacks `class_weight`."""

    def history(factors: Array, learning: Array | None = None) -> BoostingHistory:
        rules = rules_of(model, provenance, len(training.targets if learning is None else learning))
        weights = training.weights * factors
        return BoostingHistory(model, provenance, training, rules, given_weights=weights, learning=learning)

    factors = class_factors(provenance, training)
    if validation_share(provenance) and (learning := learning_rows(provenance, training)) is not None:
        yield history(factors, learning)
    yield history(factors)
    if provenance.method is Method.LIGHTGBM and model.classes and "class_weight" not in provenance.parameters:
        yield history(balancing_factors(training))


def _replayed_exactly(history: BoostingHistory, cancel: Cancel) -> BoostingHistory | None:
    """The history, with any settings that the gains imply, if it gives the stored covers and gains."""
    trees = []
    for tallied in first_trees(history, cancel, _n_replayable(history)):
        if not tallied.has_stored_covers():
            return None
        trees.append(tallied)
    if not history.rules.is_recorded:
        history = replace(history, rules=rules_from_gains(history, trees))
        trees = list(first_trees(history, cancel, len(trees)))
    return history if _has_stored_gains(history, trees) and _has_stored_level(history, trees[0]) else None


def _n_replayable(history: BoostingHistory) -> int:
    """How many trees to check. DART drops no tree in its first round, and GOSS starts with every row."""
    n_rounds = N_CHECKED
    if history.drops_trees:
        n_rounds = 1
    elif uses_goss(history.provenance):
        n_rounds = int(1 / max(number(history.provenance, "learning_rate", 0.1), 1e-3))
    return min(N_CHECKED, max(n_rounds, 1) * history.model.n_totals)


def _has_stored_gains(history: BoostingHistory, trees: list[TalliedTree]) -> bool:
    """A constraint changes some gains, though seldom the root's. Some files do not say if there is one."""
    rules = history.rules
    matches = [[each.gain_matches(node) for node in each.splits[:_MOST_CHECKED_SPLITS]] for each in trees]
    matches = [of_tree for of_tree in matches if of_tree]
    if not matches:  # A model without splits stores too little to tell.
        return False
    if all(map(all, matches)):
        return True
    if rules.unreplayed:
        return all(_is_near_stored_gain(each) for each in trees if len(each.splits))
    return not rules.is_recorded and all(of_tree[0] for of_tree in matches)


def _is_near_stored_gain(tallied: TalliedTree) -> bool:
    """Smoothing and rounded gradients change even the root's gain, but not by much."""
    if _BLURRING.isdisjoint(tallied.history.rules.unreplayed):
        return tallied.gain_matches(0)
    return bool(0.5 < tallied.score_at(0).drop(tallied.branches(0)) / tallied.stored_gain(0) < 2)


def _has_stored_level(history: BoostingHistory, first: TalliedTree) -> bool:
    """Swapped classes or a shifted target may change no gain, but the leaves would not follow them."""
    added = first.tree.value(first.leaves) - history.folded_start[0]
    steps = np.array([first.step(leaf) for leaf in first.leaves])
    if history.model.classes:
        return bool(added @ (steps - steps.mean()) >= 0)
    if history.loss is not squared or history.drops_trees:
        return True
    if not all(map(first.gain_matches, first.splits[:_MOST_CHECKED_SPLITS])):
        return True  # What changed a gain may have clipped the leaves too.
    slack = 1e-4 * np.abs(added).max() + 1e-6 * abs(history.start[0])
    return bool(np.allclose(added * (steps @ steps), steps * (added @ steps), 0, slack * (steps @ steps)))
