"""A column in a few bins, and the conditions that can be made of those."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.table.schema import Column, Kind
from forestviz.table.value_text import cut_text
from forestviz.text.messages.rules import Term

_CUT_STEPS = 20  # A cut is rounded to about one such part of the column's spread.


@dataclass(frozen=True, eq=False)
class Bins:
    """Bin b holds the values above cut b - 1 and up to cut b, or one category. Missing values come last."""

    column: Column
    cuts: Array  # Empty for categories.
    categories: Array  # The codes that have a bin. The other categories share the bin after theirs.

    @classmethod
    def of(cls, column: Column, values: Array, most: int) -> "Bins":
        known = values[values >= 0 if column.is_category else ~np.isnan(values)]
        if not column.is_category:
            return cls(column, _cuts(column, known, most), np.empty(0, np.intp))
        counts = np.bincount(known.astype(np.intp))
        commonest = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
        return cls(column, np.empty(0), np.sort(commonest))

    @property
    def missing(self) -> int:
        """The bin of missing values."""
        return len(self.cuts) + len(self.categories) + 1

    def codes(self, values: Array) -> Array:
        """Each encoded value's bin."""
        if self.column.is_category:
            by_category = np.full(len(self.column.categories) + 1, len(self.categories))
            by_category[self.categories] = np.arange(len(self.categories))
            codes = by_category[np.nan_to_num(values, nan=-1).astype(np.intp)]
        else:
            codes = np.searchsorted(self.cuts, values)
        return np.where(np.isnan(values), self.missing, codes).astype(np.uint8)

    @cached_property
    def spans(self) -> tuple[Array, Array]:
        """Where each condition starts and stops among the bins: one category, any range, or missing."""
        if self.column.is_category:
            starts = np.arange(len(self.categories))
            stops = starts + 1
        else:
            starts, stops = np.triu_indices(self.missing + 1, 1)
        return np.append(starts, self.missing), np.append(stops, self.missing + 1)


class Span(NamedTuple):
    """The condition that a value's bin lies from `start` up to `stop`."""

    bins: Bins
    start: int
    stop: int

    def holds(self, codes: Array) -> Array:
        return np.asarray((codes >= self.start) & (codes < self.stop))

    def term(self) -> Term:
        column, cuts, categories = self.bins.column, self.bins.cuts, self.bins.categories
        if self.start == self.bins.missing:
            return Term(column.name, takes_known=False)
        if column.is_category:
            is_rest = self.start == len(categories)
            codes = categories if is_rest else categories[self.start : self.stop]
            names = tuple(column.categories[code] for code in codes)
            return Term(column.name, categories=names, is_negated=is_rest)
        above = cut_text(column, cuts[self.start - 1]) if self.start else ""
        up_to = cut_text(column, cuts[self.stop - 1]) if self.stop <= len(cuts) else ""
        return Term(column.name, above, up_to)


def _cuts(column: Column, known: Array, most: int) -> Array:
    """Round numbers near the quantiles. Where one value fills most rows, the others get cuts too."""
    distinct = np.unique(known)
    if len(distinct) <= most:
        return distinct[:-1]
    shares = np.arange(1, most) / most
    cuts = np.unique(np.quantile(known, shares, method="lower"))
    if 2 * len(cuts) < most:
        cuts = np.union1d(cuts, np.quantile(distinct, shares[1::2], method="lower"))
    if column.kind is Kind.NUMBER:
        spread = np.ptp(np.quantile(distinct, [0.25, 0.75], method="lower"))
        digits = -int(np.floor(np.log10(spread / _CUT_STEPS)))
        cuts = np.array([round(cut, digits) for cut in cuts.tolist()])
    cuts = np.unique(cuts)
    return np.asarray(cuts[(cuts >= distinct[0]) & (cuts < distinct[-1])])
