"""Predict each training row by the trees that did not draw it."""

from collections.abc import Iterator

from forestviz.kernels.structs import Array
from forestviz.learn.history import History
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel


def out_of_bag_masks(model: Ensemble, history: History, training: Training) -> Iterator[Array]:
    """For each tree, the training rows that it did not draw."""
    learner = history.replay(training)
    return (learner.sample(model, index).draws == 0 for index in range(len(model.trees)))


def predict_out_of_bag(model: Ensemble, history: History, training: Training, cancel: Cancel) -> Array:
    """NaN for a row that every tree drew."""
    masks = out_of_bag_masks(model, history, training)
    return model.combiner.link(*model.partial_totals(training.values, masks, cancel))
