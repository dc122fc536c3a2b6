"""Which rows a round of boosting drew, where a recorded seed decides that."""

import math
from functools import partial

import numpy as np

from forestviz.importers.provenance import Method, Provenance
from forestviz.importers.recovery.parameters import is_set, number, seed
from forestviz.kernels.structs import Array
from forestviz.learn.training import Training

_BLOCK = 1024  # LightGBM has a generator for each stretch of this many rows.
_MULTIPLIER, _INCREMENT = 214013, 2531011


def drawn_share(provenance: Provenance) -> float | None:
    """Of the rows, by each round. None if that is not recorded, or is not the same for all rows."""
    get = partial(number, provenance)
    if provenance.method is Method.XGBOOST:
        return get("subsample", 0) or None
    if provenance.method is Method.LIGHTGBM:
        if "bagging_freq" not in provenance.parameters or uses_goss(provenance) or _class_shares(provenance):
            return None
        return get("bagging_fraction", 1) if get("bagging_freq", 0) > 0 else 1.0
    return get("subsample", 1)


def has_unknown_draws(provenance: Provenance) -> bool:
    """Whether rows may have been left out in a way that no seed replays."""
    share = drawn_share(provenance)
    if provenance.method is Method.XGBOOST:
        return share != 1
    is_unseeded = provenance.method is Method.GRADIENT_BOOSTING and seed(provenance, "random_state") is None
    return is_unseeded and (share != 1 or validation_share(provenance) > 0)


def uses_goss(provenance: Provenance) -> bool:
    """Whether LightGBM drew rows by the size of their gradients."""
    return "goss" in (provenance.parameters.get(name) for name in ("boosting", "data_sample_strategy"))


def validation_share(provenance: Provenance) -> float:
    """Of the rows that scikit-learn was given, those that it set aside for early stopping."""
    if provenance.method not in (Method.GRADIENT_BOOSTING, Method.HISTOGRAM_BOOSTING):
        return 0.0
    switch = "n_iter_no_change" if provenance.method is Method.GRADIENT_BOOSTING else "do_early_stopping_"
    return number(provenance, "validation_fraction", 0) if is_set(provenance, switch) else 0.0


def learning_rows(provenance: Provenance, training: Training) -> Array | None:
    """Those that were not set aside, in the order that scikit-learn left them. None if that is unknown."""
    from sklearn.model_selection import train_test_split  # Slow to import, and seldom needed.

    is_histogram = provenance.method is Method.HISTOGRAM_BOOSTING
    if (state := seed(provenance, "_random_seed" if is_histogram else "random_state")) is None:
        return None
    try:
        rows, _ = train_test_split(
            np.arange(len(training.targets)),
            test_size=provenance.parameters["validation_fraction"],
            stratify=training.targets if training.classes else None,
            random_state=state,
        )
    except ValueError:  # It could not have split these rows.
        return None
    return np.asarray(rows)


def draw_rows(provenance: Provenance, targets: Array, round_: int, trees_per_round: int) -> Array | None:
    """A mask of the rows that have those targets. None if the draw cannot be replayed."""
    share = drawn_share(provenance)
    shares = _class_shares(provenance)
    if provenance.method is Method.LIGHTGBM and (shares or share not in (1, None)):
        chances = share if shares is None else np.where(targets > 0, *shares)
        n_earlier = round_ // int(max(number(provenance, "bagging_freq", 1), 1))
        return np.asarray(
            _lightgbm_lots(int(number(provenance, "bagging_seed", 3)), len(targets), n_earlier) < chances
        )
    if provenance.method is Method.GRADIENT_BOOSTING and share is not None and share < 1:
        state = seed(provenance, "random_state")
        return (
            None if state is None else _scikit_learn_mask(state, len(targets), share, round_, trees_per_round)
        )
    return np.ones(len(targets), np.bool_) if share in (1, None) else None


def _class_shares(provenance: Provenance) -> tuple[float, float] | None:
    positive, negative = (number(provenance, f"{side}_bagging_fraction", 1) for side in ("pos", "neg"))
    is_in_use = provenance.parameters.get("objective") == "binary" and is_set(provenance, "bagging_freq")
    return (positive, negative) if is_in_use and min(positive, negative) < 1 else None


def _lightgbm_lots(state: int, n_rows: int, n_earlier: int) -> Array:
    """Each row's number from 0 to 1, after that many draws of all rows. The generator is congruential."""
    blocks, places = np.divmod(np.arange(n_rows), _BLOCK)
    n_steps = n_earlier * np.minimum(n_rows - blocks * _BLOCK, _BLOCK) + places + 1
    states = ((state % 2**32 + blocks) % 2**32).astype(np.uint32)
    multiplier, increment = _MULTIPLIER, _INCREMENT
    for bit in range(int(n_steps.max()).bit_length()):  # Each pass takes twice as many steps at once.
        states = np.where(n_steps >> bit & 1, states * np.uint32(multiplier) + np.uint32(increment), states)
        multiplier, increment = multiplier**2 % 2**32, increment * (multiplier + 1) % 2**32
    return np.asarray((states >> 16 & 0x7FFF) / 0x8000)


def _scikit_learn_mask(state: int, n_rows: int, share: float, round_: int, trees_per_round: int) -> Array:
    """Knuth's selection sampling. Each tree also takes one number from the generator."""
    rng = np.random.RandomState(state)
    for _ in range(round_):
        rng.random_sample(n_rows)
        rng.randint(0, 2**31 - 1, trees_per_round)
    lots = rng.random_sample(n_rows) * np.arange(n_rows, 0, -1)
    mask, n_wanted = [], max(1, math.floor(share * n_rows))
    for lot in lots.tolist():
        mask.append(lot < n_wanted)
        n_wanted -= mask[-1]
    return np.array(mask)
