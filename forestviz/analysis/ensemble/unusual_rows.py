"""Rows that proximities single out: outliers, and rows whose label is likely to be wrong."""

import numpy as np

from forestviz.analysis.ensemble.embedding import Neighbours
from forestviz.kernels.structs import Array

_OUTLYING = 10  # Breiman's threshold.
_LEAST_RATIO = 3  # To the median, so that a class of nearly equal rows has no outliers.
_LEAST_SUM = 0.05  # Of squared proximities. It keeps the measure of a row without neighbours finite.
_VOTERS, _LEAST_VOTERS = 15, 4
_CLEAR_SHARE = 0.8
_LEAST_SHORTFALL = 0.5
_FAR = 5  # Standard deviations.
_MEDIAN_GAP, _NINTH_DECILE_GAP = 0.674, 1.645  # From the middle of a normal distribution.


def find_outliers(proximities: Array, groups: Array) -> Array:
    """A mask, by Breiman's measure: 1 over the sum of a row's squared proximities to its own group."""
    is_outlier = np.zeros(len(groups), np.bool_)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        sums = np.square(proximities[np.ix_(members, members)]).sum(axis=1) - 1
        measures = 1 / np.maximum(sums, _LEAST_SUM)
        median = np.median(measures)
        deviation = np.abs(measures - median).mean()
        is_outlier[members] = measures > max(median + _OUTLYING * deviation, _LEAST_RATIO * median)
    return is_outlier


def find_wrong_labels(neighbours: Neighbours, targets: Array, classify: bool) -> tuple[Array, Array]:
    """A mask, and the class or number that each row's neighbours have. That is NaN if they are too few."""
    voters = neighbours.nearest(min(_VOTERS, len(targets) // 3))
    differs, expected = (_other_class if classify else _far_number)(voters, targets)
    has_voters = np.count_nonzero(voters.proximities, axis=1) >= _LEAST_VOTERS
    return differs & has_voters, np.where(has_voters, expected, np.nan)


def _other_class(voters: Neighbours, targets: Array) -> tuple[Array, Array]:
    classes, labels = np.unique(targets, return_inverse=True)
    rows = np.arange(len(labels))
    votes = np.zeros((len(labels), len(classes)))
    np.add.at(votes, (rows[:, None], labels[voters.positions]), voters.shares)
    own = votes[rows, labels]
    # The rows of a rare class may all lie among other classes, and that does not make them wrong.
    usual = np.array([np.median(own[labels == label]) for label in range(len(classes))])
    differs = (votes.max(axis=1) >= _CLEAR_SHARE) & (usual[labels] - own >= _LEAST_SHORTFALL)
    return differs & (votes.argmax(axis=1) != labels), classes[votes.argmax(axis=1)]


def _far_number(voters: Neighbours, targets: Array) -> tuple[Array, Array]:
    theirs = targets[voters.positions]
    expected = _weighted_medians(theirs, voters.shares)
    gaps = np.abs(targets - expected)
    spread_nearby = _weighted_medians(np.abs(theirs - expected[:, None]), voters.shares) / _MEDIAN_GAP
    usual_spread = np.quantile(gaps, 0.9) / _NINTH_DECILE_GAP
    # Where the neighbours nearly always agree exactly, both spreads are 0.
    least = np.abs(targets - np.median(targets)).mean()
    return gaps > np.maximum(_FAR * np.maximum(spread_nearby, usual_spread), least), expected


def _weighted_medians(values: Array, shares: Array) -> Array:
    """Of each line."""
    order = values.argsort(axis=1)
    middle = (np.take_along_axis(shares, order, axis=1).cumsum(axis=1) >= 0.5).argmax(axis=1)
    lines = np.arange(len(values))
    return np.asarray(values[lines, order[lines, middle]])
