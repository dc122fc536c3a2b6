"""Shorthands that the tests of the audit share."""

from forestviz.analysis.audit import TreeReplay, audit_node
from forestviz.workers import Cancel


def replay_of(estimator, X, y, weights=None, index=-1):
    model = estimator.fit(X, y, weights).model_
    training = estimator.training_rows(X, y, weights)
    return TreeReplay(training, model, estimator.history_, index % len(model.trees), Cancel())


def audit_at(replay, node):
    return audit_node(replay, node, Cancel())
