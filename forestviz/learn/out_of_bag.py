"""Predict each training row by the trees that did not draw it."""

from collections.abc import Iterator
from typing import Protocol

from forestviz.kernels.structs import Array
from forestviz.learn.sampling import Sample
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel


class Sampler(Protocol):
    """It knows what each tree saw: one of our learners, or what was recovered of another library's."""

    def sample(self, model: Ensemble, index: int) -> Sample: ...


def out_of_bag_masks(model: Ensemble, bags: Sampler) -> Iterator[Array]:
    """For each tree, the training rows that it did not draw."""
    return (bags.sample(model, index).draws == 0 for index in range(len(model.trees)))


def predict_out_of_bag(model: Ensemble, bags: Sampler, values: Array, cancel: Cancel) -> Array:
    """`values` are the training rows. NaN for a row that every tree drew."""
    return model.combiner.link(*model.partial_totals(values, out_of_bag_masks(model, bags), cancel))
