"""Small operations on arrays that several modules need."""

import numpy as np

from forestviz.kernels.losses import pick_classes
from forestviz.kernels.structs import Array


def likeliest(probabilities: Array) -> Array:
    """Each row's most probable class; the first of equals."""
    labels = np.empty(len(probabilities), np.intp)
    pick_classes(probabilities, labels)
    return labels


def ranges(starts: Array, counts: Array) -> Array:
    """`range(start, start + count)` for each pair, end to end."""
    counts = counts.astype(np.intp)
    return np.asarray(np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts))


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - _across(np.maximum, scores))
    return np.asarray(powers / _across(np.add, powers))


def logistic(scores: Array) -> Array:
    """`softmax` of 0 and each score, where the last axis has length 1. Short axes are slow in numpy."""
    scores, probabilities = scores[..., 0], np.empty((*scores.shape[:-1], 2))
    first, second = np.exp(np.minimum(-scores, 0)), np.exp(np.minimum(scores, 0))
    total = first + second
    probabilities[..., 0], probabilities[..., 1] = first / total, second / total
    return probabilities


def _across(combine: np.ufunc, scores: Array) -> Array:
    """Reduce the last axis. numpy is slow at a short one, so go a slice at a time."""
    result = scores[..., :1].copy()
    for index in range(1, scores.shape[-1]):
        combine(result, scores[..., index : index + 1], out=result)
    return result


def root_mean_square(values: Array, weights: Array) -> float:
    """The values are scaled first, since their squares may be too large for a float. NaN without weight."""
    size, total = np.abs(values).max(initial=0) or 1.0, weights.sum()
    return float(size * np.sqrt(weights @ np.square(values / size) / total)) if total else np.nan


def largest(amounts: Array, most: int) -> list[int]:
    """The positions that have most, from the first down, without those that have nothing."""
    return [int(label) for label in np.argsort(-amounts, kind="stable")[:most] if amounts[label] > 0]
