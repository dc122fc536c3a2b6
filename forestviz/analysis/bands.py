"""Where a column's values lie on an axis: categories in a telling order, and the rare ones in one band."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import Array
from forestviz.table.ordering import known_order
from forestviz.table.schema import UNSEEN, Column
from forestviz.text.facts import Fact
from forestviz.text.language import tr, translatable
from forestviz.text.messages import surfaces as messages

OTHER = translatable("(other)")
MOST_BANDS = 50
_NAMED = 15  # Few enough for each name to be read.
_SAMPLED = 32


def commonest(codes: Array, most: int) -> Array:
    """The codes of the categories that occur most often, in the column's order."""
    counts = np.bincount(codes[codes >= 0].astype(np.intp))
    found = np.argsort(-counts, kind="stable")[:most]
    return np.sort(found[counts[found] > 0])


@dataclass(frozen=True, eq=False)
class Bands:
    """Unless categories are pooled or sorted, a value's place is its encoded value."""

    column: Column
    named: Array  # Otherwise, the codes that have a band of their own, in the order of the bands.
    sampled: Array  # The codes in a sample of the other rows. A prediction for the last band is their mean.

    @classmethod
    def of(cls, column: Column, values: Array) -> "Bands":
        """`values` are those of the training rows."""
        if not column.is_category or len(column.categories) <= MOST_BANDS:
            return cls(column, np.empty(0), np.empty(0))
        named = commonest(values, _NAMED)
        others = values[(values >= 0) & ~np.isin(values, named)]
        if not len(others):  # The other categories occur only outside the training rows.
            others = np.setdiff1d(np.arange(len(column.categories)), named)
        return cls(column, named, others[some_rows(len(others), _SAMPLED)])

    def sorted_by(self, values: Array, targets: Array, are_classes: bool) -> "Bands":
        """By the mean of the rows' targets, after their commonest class. Months or sizes keep their order."""
        column = self.column
        codes = self.named if self.is_pooled else np.arange(len(column.categories))
        if not column.is_category or len(codes) <= 2 or known_order([column.categories[at] for at in codes]):
            return self
        is_named = np.isin(values, codes)
        at, targets = np.searchsorted(codes, values[is_named]), targets[is_named]
        sizes = np.bincount(at, minlength=len(codes))
        keys = [np.bincount(at, targets / sizes[at], len(codes))]
        if are_classes:
            counts = np.zeros((len(codes), int(targets.max(initial=0)) + 1))
            np.add.at(counts, (at, targets.astype(np.intp)), 1)
            keys.append(counts.argmax(axis=1))
        return replace(self, named=codes[np.lexsort([*keys, sizes == 0])])

    @property
    def is_pooled(self) -> bool:
        return len(self.sampled) > 0

    @property
    def is_rearranged(self) -> bool:
        return self.is_pooled or len(self.named) > 0

    @cached_property
    def shown(self) -> Column:
        """The column as its axis names it."""
        if not self.is_rearranged:
            return self.column
        names = tuple(self.column.categories[code] for code in self.named)
        return replace(self.column, categories=(*names, tr(OTHER)) if self.is_pooled else names)

    @property
    def notes(self) -> tuple[Fact, ...]:
        if not self.is_pooled:
            return ()
        n_values = len(self.column.categories)
        return (messages.rare_values_share_band(self.column.name, n_values, len(self.named), OTHER),)

    def place(self, values: Array) -> Array:
        """From encoded values to places. A category that training did not see is one of the others."""
        if not self.is_rearranged:
            return values
        places = np.full(len(self.column.categories) + 1, len(self.named) if self.is_pooled else UNSEEN)
        places[self.named.astype(np.intp)] = np.arange(len(self.named))
        return np.where(np.isnan(values), np.nan, places[np.nan_to_num(values).astype(np.intp)])

    def value_at(self, places: Array) -> Array:
        """One encoded value for each place."""
        if not self.is_rearranged:
            return places
        codes = np.append(self.named, self.sampled[:1])
        return np.asarray(codes[np.clip(places.round(), 0, len(codes) - 1).astype(np.intp)], np.float64)

    def values_to_predict(self, places: Array) -> Array:
        """For rising places. `pool` turns the predictions at these values into one for each place."""
        values = self.value_at(places)
        return np.append(values[:-1], self.sampled) if self._ends_in_other(places) else values

    def pool(self, predictions: Array, places: Array, axis: int) -> Array:
        if not self._ends_in_other(places):
            return predictions
        named, others = np.split(predictions, [len(places) - 1], axis)
        return np.concatenate([named, others.mean(axis, keepdims=True)], axis)

    def _ends_in_other(self, places: Array) -> bool:
        return self.is_pooled and len(self.named) in places[-1:]
