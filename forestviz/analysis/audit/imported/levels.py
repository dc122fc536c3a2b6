"""A column's values at one node, sorted once into the groups that a library can tell apart."""

from typing import NamedTuple

import numpy as np

from forestviz.importers.recovery.bins import Bins
from forestviz.kernels.structs import Array

_ZERO = 1e-30  # LightGBM's edges on either side of 0 are nearer to it than this.


class Levels(NamedTuple):
    """The other arrays are by code, and empty for a category column."""

    codes: Array  # By row. 0 is a missing value.
    n_codes: int
    lows: Array = np.empty(0)
    highs: Array = np.empty(0)
    edges: Array = np.empty(0)  # The upper edge of its bin, where that is known.

    @classmethod
    def of_categories(cls, values: Array, n_categories: int) -> "Levels":
        return cls(np.fmax(values + 1, 0).astype(np.min_scalar_type(n_categories)), n_categories + 1)

    @classmethod
    def of_numbers(cls, values: Array, bins: Bins, feature: int) -> "Levels":
        is_known = ~np.isnan(values)
        distinct, places = np.unique(values[is_known], return_inverse=True)
        starts = np.ones(len(distinct), np.bool_)
        upper_edges = np.zeros(len(distinct))
        if (edges := bins.cuts(feature).edges) is None:
            starts[1:] = bins.can_part(distinct[:-1], distinct[1:])
        else:
            upper_edges = np.append(edges, np.inf)[np.searchsorted(edges, distinct)]
            starts[1:] = upper_edges[1:] > upper_edges[:-1]
        codes = np.zeros(len(values), np.min_scalar_type(len(distinct)))
        codes[is_known] = np.cumsum(starts)[places]
        by_code = distinct[starts], distinct[np.roll(starts, -1)], upper_edges[starts]
        return cls(codes, int(starts.sum()) + 1, *(np.append(np.nan, each) for each in by_code))

    def cut_between(self, left_code: int, right_code: int) -> float:
        if abs(edge := float(self.edges[left_code])) > _ZERO:
            return edge
        low, high = float(self.highs[left_code]), float(self.lows[right_code])
        return middle if low <= (middle := low / 2 + high / 2) < high else low

    def holds_an_edge(self, codes: Array, edges: Array) -> Array:
        """For each gap between those codes, whether one of the edges lies in it."""
        return np.asarray(
            np.searchsorted(edges, self.highs[codes[:-1]]) < np.searchsorted(edges, self.lows[codes[1:]])
        )
