"""What the columns looked like in training, and where new rows are too different for that to be chance."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forestviz.kernels.matrix import matrix_of
from forestviz.kernels.sizes import mark_odd_columns
from forestviz.table.schema import Kind, Schema
from forestviz.text.facts import Fact
from forestviz.text.messages import new_rows as messages

Floats = NDArray[np.float64]

_SAMPLE_ROWS, _LEAST_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 100, 200_000
_LEAST_ROWS = 3  # Anything can happen in one or two rows.
_MANY_LEVELS = 1000
_CHANCE = 1e-4
_TAIL = 0.05
_OTHER_SCALE = 30  # A factor of 100, with room for the sample's error.
_MARGIN = 0.25  # Of the training range, on either side of it.


@dataclass(frozen=True, eq=False)
class Profile:
    """Each array has an entry per column. A size is the absolute value of a number other than 0."""

    schema: Schema
    n_rows: int  # In the sample behind all but `new_shares`.
    blank_shares: Floats
    new_shares: Floats  # The share of unseen values to expect among more rows of the same table.
    lowest: Floats
    highest: Floats
    small: Floats  # Only a tail of the sizes lies below this one.
    typical: Floats
    large: Floats

    @classmethod
    def of(cls, schema: Schema, values: Floats) -> "Profile":
        new_shares = np.zeros(len(schema))
        for position, column in enumerate(schema):
            if column.has_levels:
                new_shares[position] = _share_seen_once(values[:, position])
        sample = _sample(values)
        is_number = np.array([column.kind is Kind.NUMBER for column in schema])
        sizes = np.where(is_number, _size_quantiles(sample, [_TAIL, 0.5, 1 - _TAIL]), np.nan)
        ends = np.fmin.reduce(sample), np.fmax.reduce(sample)
        return cls(schema, len(sample), np.isnan(sample).mean(axis=0), new_shares, *ends, *sizes)

    def doubts(self, values: Floats, n_unseen: NDArray[np.intp]) -> Iterator[Fact]:
        """A fact on each column of the encoded rows that cannot be what the model expects."""
        rows = _sample_rows(*values.shape)
        return self._doubts(values, rows, len(values), lambda at: np.isnan(values[:, at]).sum(), n_unseen)

    def tallied_doubts(self, tally: "Tally") -> Iterator[Fact]:
        """As `doubts`, for a table that came in pieces."""
        rows = np.arange(len(tally.sample))
        return self._doubts(tally.sample, rows, tally.n_rows, tally.n_missing.item, tally.n_unseen)

    def _doubts(
        self,
        values: Floats,
        sampled: NDArray[np.intp],
        n_rows: int,
        count_missing: Callable[[int], Any],
        n_unseen: NDArray[np.intp],
    ) -> Iterator[Fact]:
        if n_rows < _LEAST_ROWS:
            return
        is_suspect = np.empty(len(self.schema), np.bool_)
        mark_odd_columns(matrix_of(values), sampled, np.array(self.small), np.array(self.large), is_suspect)
        is_suspect |= n_unseen > 0
        for position in np.flatnonzero(is_suspect).tolist():
            column = self.schema[position]
            # An ordered column encodes its unseen values as missing.
            n_blank = int(count_missing(position) - (0 if column.is_category else n_unseen[position]))
            doubt = (
                self._blank_doubt(position, n_blank, n_rows)
                or self._unseen_doubt(position, int(n_unseen[position]), n_rows - n_blank)
                or self._scale_doubt(position, values[sampled, position])
            )
            if doubt:
                yield doubt

    def _blank_doubt(self, position: int, n_blank: int, n_rows: int) -> Fact | None:
        share = self.blank_shares[position]
        if not self._is_too_many(n_blank, n_rows, share):
            return None
        return messages.mostly_blank(self.schema[position].name, n_blank, n_rows, float(share))

    def _unseen_doubt(self, position: int, n_unseen: int, n_filled: int) -> Fact | None:
        share, levels = self.new_shares[position], self.schema[position].categories
        if not levels or self.is_mostly_new(position) or not self._is_too_many(n_unseen, n_filled, share):
            return None
        return messages.mostly_unseen(self.schema[position].name, n_unseen, n_filled, levels[:2])

    def _scale_doubt(self, position: int, numbers: Floats) -> Fact | None:
        sizes, usual = np.abs(numbers[np.abs(numbers) > 0]), float(self.typical[position])
        typical = _typical_size(numbers)
        if typical / _OTHER_SCALE > usual:
            n_beyond = np.count_nonzero(sizes > self.large[position])
        elif typical < usual / _OTHER_SCALE:
            n_beyond = np.count_nonzero(sizes < self.small[position])
        else:
            return None
        if not self._is_too_many(int(n_beyond), len(sizes), _TAIL):
            return None
        return messages.on_another_scale(self.schema[position].name, typical, usual)

    def _is_too_many(self, count: int, n_rows: int, usual_share: float) -> bool:
        """Whether the share is nearer to 1 than to the usual share, and too far from that for chance."""
        usual = (usual_share * self.n_rows + 0.5) / (self.n_rows + 1)
        if n_rows < _LEAST_ROWS or (share := count / n_rows) <= (1 + usual) / 2:
            return False
        # Chernoff's bound on a binomial tail. The usual share is only an estimate, so both samples count.
        divergence = share * math.log(share / usual)
        if share < 1:
            divergence += (1 - share) * math.log((1 - share) / (1 - usual))
        return math.exp(-divergence / (1 / n_rows + 1 / self.n_rows)) < _CHANCE

    def is_mostly_new(self, position: int) -> bool:
        return bool(self.new_shares[position] > 0.5)

    def holds_names(self, position: int) -> bool:
        return self.is_mostly_new(position) and len(self.schema[position].categories) > _MANY_LEVELS

    def fits(self, position: int, numbers: Floats) -> bool:
        """Whether nearly all of the numbers lie in or near the column's training range."""
        lowest, highest = float(self.lowest[position]), float(self.highest[position])
        margin = _MARGIN * (highest - lowest)
        n_outside = np.count_nonzero((numbers < lowest - margin) | (numbers > highest + margin))
        return bool(n_outside <= _TAIL * np.count_nonzero(~np.isnan(numbers)))

    def misfit(self, position: int, numbers: Floats) -> tuple[bool, float]:
        """Of two readings of one column, the one that is more like the training rows has less of it."""
        distance = abs(math.log(_typical_size(numbers)) - math.log(self.typical[position]))
        return not self.fits(position, numbers), distance


class Tally:
    """What the doubts need of a table's encoded rows, gathered piece by piece."""

    def __init__(self, n_rows: int, n_columns: int) -> None:
        self.n_rows = n_rows
        self.n_counted = 0
        self.n_missing, self.n_unseen = np.zeros((2, n_columns), np.intp)
        self._sample_rows = _sample_rows(n_rows, n_columns)
        self.sample = np.empty((len(self._sample_rows), n_columns))

    def add(self, rows: range, values: Floats, n_unseen: NDArray[np.intp]) -> None:
        """Rows that were counted before are passed over. `values` may go on below the rows."""
        if rows.start < self.n_counted:
            return
        is_here = (self._sample_rows >= rows.start) & (self._sample_rows < rows.stop)
        self.sample[is_here] = values[self._sample_rows[is_here] - rows.start]
        self.n_missing += np.count_nonzero(np.isnan(values[: len(rows)]), axis=0)
        self.n_unseen += n_unseen
        self.n_counted = rows.stop


def _sample(values: Floats) -> Floats:
    rows = _sample_rows(*values.shape)
    return values if len(rows) == len(values) else values[rows]


@lru_cache(maxsize=8)
def _sample_rows(n_rows: int, n_columns: int) -> NDArray[np.intp]:
    """They are drawn, since every tenth row of a table may be of one sort."""
    size = min(max(_SAMPLE_CELLS // n_columns, _LEAST_SAMPLE_ROWS), _SAMPLE_ROWS)
    return np.arange(n_rows) if n_rows <= size else np.random.default_rng(0).integers(n_rows, size=size)


def _share_seen_once(codes: Floats) -> float:
    """Good and Turing's estimate of the chance that the next value is new."""
    counts = np.bincount(codes[codes >= 0].astype(np.intp))
    return float(np.count_nonzero(counts == 1) / max(counts.sum(), 1))


def _size_quantiles(values: Floats, shares: list[float]) -> Floats:
    """A row for each share. NaN in a column that holds only zeros and blanks."""
    sizes = np.sort(np.where(values == 0, np.nan, np.abs(values)), axis=0)
    last = np.maximum(np.count_nonzero(sizes > 0, axis=0) - 1, 0)
    return np.take_along_axis(sizes, np.rint(np.outer(shares, last)).astype(np.intp), axis=0)


def _typical_size(numbers: Floats) -> float:
    return float(_size_quantiles(numbers[:, None], [0.5])[0, 0])
