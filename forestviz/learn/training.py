"""The rows that a model learns from."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from forestviz.errors import DataError, SettingError
from forestviz.kernels.structs import Array, BinnedColumns
from forestviz.kernels.subsets import FEW_CATEGORIES
from forestviz.learn.binning import bin_columns
from forestviz.learn.copies import Copies, find_copies
from forestviz.learn.sampling import hold_out, key_for
from forestviz.learn.settings import Settings
from forestviz.model.logarithm import Logarithm
from forestviz.table.schema import Schema
from forestviz.text.messages import training as messages
from forestviz.workers import Cancel

MAX_CLASSES = 65_535
_STRETCH = 1 << 16
_MAX_WEIGHT = 1e250  # Leaves room for any sum of weights.


def check_weights(weights: Any, name: str) -> Array:
    """Row weights as floats, or a DataError that names the first bad one."""
    try:
        checked = np.array(weights, np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(messages.weights_not_numbers(name, str(error))) from error
    if checked.ndim != 1:
        raise DataError(messages.weights_not_one_per_row(name))
    for is_bad, message in (
        (~np.isfinite(checked), messages.weight_not_finite),
        (checked < 0, messages.weight_negative),
    ):
        if is_bad.any():
            raise DataError(message(name, int(is_bad.argmax()) + 1))
    if (checked > _MAX_WEIGHT).any():
        raise DataError(messages.weight_too_large(name, int(checked.argmax()) + 1))
    if not checked.any():
        raise DataError(messages.weights_all_zero(name))
    return checked


@dataclass(frozen=True, eq=False)
class Training:
    schema: Schema
    rows: Array | Callable[[], Array]  # The `values`, or a function that encodes them whenever it is called.
    targets: Array  # float64: a position in `classes`, or the value to predict
    weights: Array  # All positive.
    classes: tuple[str, ...]  # Empty for regression.
    _binned: dict[int | None, BinnedColumns] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if len(self.classes) > MAX_CLASSES:
            raise DataError(messages.over_class_limit(len(self.classes), MAX_CLASSES))

    @cached_property
    def values(self) -> Array:
        """Of shape (rows, columns), encoded by the schema."""
        return self.rows() if callable(self.rows) else self.rows

    def release_values(self) -> None:
        """For work that needs only the codes. The values are encoded again if they are asked for."""
        self.checksum  # noqa: B018
        vars(self).pop("values", None)

    @cached_property
    def checksum(self) -> int:
        """Of the rows in their order, to tell whether a model was fitted on them."""
        checksum = 0
        for array in (self.values.ravel(), self.targets, self.weights):
            for start in range(0, len(array), _STRETCH):
                # NaN has many bit patterns, and -inf just one.
                checksum = zlib.crc32(np.fmax(array[start : start + _STRETCH], -np.inf).data, checksum)
        return checksum

    def as_learned(self, settings: Settings) -> "Training":
        """With the targets on the scale on which the trees are grown."""
        return self._logarithmic if settings.log_target and not self.classes else self

    def check_logarithm(self) -> None:
        if n_negative := int(np.count_nonzero(self.targets < 0)):
            raise SettingError(messages.negative_targets_have_no_logarithm(n_negative, self.targets.min()))

    @cached_property
    def logarithm(self) -> Logarithm:
        self.check_logarithm()
        return Logarithm.suiting(self.targets)

    @cached_property
    def _logarithmic(self) -> "Training":
        return replace(self, targets=self.logarithm.of(self.targets))

    def binned(self, settings: Settings, cancel: Cancel) -> BinnedColumns:
        """The columns as codes. The latest are kept for the next fit.

        Threads that ask at once may each bin the columns, but none can lose the codes that it was given.
        """
        bins = settings.max_bins if settings.traits.fits_residuals else None
        binned = self._binned.get(bins)
        if binned is None:
            self._binned.clear()
            binned = bin_columns(self.schema, self.values, self.weights, bins, settings.n_jobs, cancel)
            binned = self._binned[bins] = binned._replace(multiples=self._multiples())
        return binned

    @cached_property
    def has_many_values(self) -> bool:
        return any(each.is_category and len(each.categories) > FEW_CATEGORIES for each in self.schema)

    def _multiples(self) -> Array:
        """Only the correction for columns with many values reads them."""
        if not self.has_many_values or not self.copies.n_repeats:
            return np.empty(0)
        return np.asarray(self.copies.for_rows(np.bincount(self.copies.sets, self.weights)) / self.weights)

    @cached_property
    def copies(self) -> Copies:
        return find_copies(self.values, self.targets)

    def copies_for(self, settings: Settings) -> Copies:
        return self.copies if settings.group_copies else Copies.none(len(self.targets))

    def validation_mask(self, settings: Settings | None) -> Array:
        if settings is None or not settings.validates:
            return np.zeros(len(self.targets), np.bool_)
        strata = self.targets if self.classes else np.zeros(len(self.targets))
        key = key_for(settings.random_state, "validation")
        held = hold_out(key, strata, self.copies_for(settings), settings.validation_fraction)
        if not held.any():
            raise SettingError(messages.no_validation_rows())
        return held

    def split_weights(self, settings: Settings) -> tuple[Array, Array]:
        """Each row's weight, class weight included: for learning, and for validation. One of the two is 0."""
        weights = self.weights
        if ((factors := self._factors(settings)) != 1).any():
            weights = weights * factors[self.targets.astype(np.intp)]
        held = self.validation_mask(settings)
        if not weights[~held].any():
            raise SettingError(messages.class_weights_all_zero())
        return weights * ~held, weights * held

    def least_row_weights(self, settings: Settings) -> Array:
        """By class: what the lightest row would weigh in that class."""
        return np.asarray(self._factors(settings) * self.weights.min())

    def _factors(self, settings: Settings) -> Array:
        """By class, what its rows' weights are multiplied by."""
        factors = self._class_weights(settings)
        if settings.algorithm != "c45" or not factors.any():
            return factors
        # C4.5 reads weights as counts of rows. Neither a small unit nor class weights may change that count.
        total = (self.weights * factors[self.targets.astype(np.intp)]).sum()
        return np.asarray(factors * (max(self.weights.sum(), len(self.weights)) / (total or 1)))

    def _class_weights(self, settings: Settings) -> Array:
        if settings.class_weight is None:
            return np.ones(len(self.classes))
        if isinstance(settings.class_weight, tuple):
            given = dict(settings.class_weight)
            unknown = set(given) - set(self.classes)
            # A fold may lack a class; a typo leaves one out.
            if unknown and not set(self.classes) <= set(given):
                raise SettingError(messages.weight_for_unknown_class(min(unknown)))
            return np.array([given.get(name, 1.0) for name in self.classes])
        totals = np.bincount(self.targets.astype(np.intp), self.weights, len(self.classes))
        return np.asarray(totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1))
