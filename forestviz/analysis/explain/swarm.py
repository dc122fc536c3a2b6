"""Where the dots of a beeswarm lie, and where their values stand among the others."""

import numpy as np

from forestviz.kernels.structs import Array


def swarm_offsets(places: Array, step: float, reach: float) -> Array:
    """Dots within a `step` of one another stack outwards from their line, but no further than `reach`."""
    _, stacks, counts = np.unique(np.floor(places / step), return_inverse=True, return_counts=True)
    heights = np.empty(len(places), np.intp)
    heights[np.argsort(stacks, kind="stable")] = np.arange(len(places)) - np.repeat(
        np.cumsum(counts) - counts, counts
    )
    offsets = (heights + 1) // 2 * np.where(heights % 2, 1, -1)
    # The root lets a small stack be seen beside one that holds most rows.
    squeeze = np.minimum(step / 2, reach / np.sqrt(counts * counts.max(initial=1) / 4))
    return np.asarray(offsets * squeeze[stacks])


def rank_shares(values: Array) -> Array:
    """From 0 for the lowest value to 1 for the highest, by rank. A blank stays NaN."""
    shares, is_known = np.full(len(values), np.nan), ~np.isnan(values)
    _, places, counts = np.unique(values[is_known], return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - counts / 2
    shares[is_known] = ((ranks - ranks[0]) / np.ptp(ranks))[places] if len(ranks) > 1 else 0.5
    return shares
