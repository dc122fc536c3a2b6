"""A model as it was part of the way through learning. Nothing here trains."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.fit.curves import Curves, Scorer
from forestviz.analysis.fit.decided_run import count_mistakes
from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import Array
from forestviz.learn.monotonic import clip_steps
from forestviz.model.decision import NO_DECISION
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.workers import Cancel

END = 2**31  # The last step, however many there come to be.


class Steps(NamedTuple):
    first: int
    last: int
    at: int

    @classmethod
    def of(cls, first: int, last: int, wanted: int | None) -> "Steps":
        return cls(first, last, last if wanted is None else min(wanted, last))

    def later(self, step: int) -> int:
        """Playback starts step by step and then quickens, since late steps change little."""
        return min(step + max(1, step // 10), self.last)


def after_rounds(run: Run, n_rounds: int | None) -> Run:
    if n_rounds is None or n_rounds >= run.n_rounds:
        return run
    model, curves = run.model.first(n_rounds), run.curves.first(n_rounds)
    history = None if run.history is None else run.history.first(n_rounds)
    return replace(_with_model(run, model, curves), history=history, is_prefix=True)


def _with_model(run: Run, model: Ensemble, curves: Curves) -> Run:
    return replace(run, model=model, curves=curves, _predictions=[], _out_of_bag=[], _undecided=None)


def split_order(routed: RoutedTree) -> Array:
    """The splits level by level. A node's split does not depend on the order in which they are made."""
    splits = routed.order[(routed.sizes[routed.order] > 1) & ~routed.is_pruned[routed.order]]
    return np.asarray(splits[np.argsort(routed.depths[splits], kind="stable")])


def after_splits(routed: RoutedTree, n_splits: int | None) -> RoutedTree:
    if n_splits is None or n_splits >= routed.n_splits:
        return routed
    is_leaf = np.zeros(routed.kept.n_ids, np.bool_)
    is_leaf[split_order(routed)[n_splits:]] = True
    tree = replace(routed.kept.with_leaves(is_leaf), grown=None)
    if routed.sample.steps is not None:
        leaves = tree.route(routed.dataset.training.values).nodes.astype(np.intp)
        steps = clip_steps(tree, routed.sample.steps(leaves, tree.n_ids), routed.sample.directions)
        tree = tree.with_values(steps, routed.output_index)
    return routed.partly_grown(tree)


def with_tree(run: Run, index: int, tree: Tree) -> Run:
    """For a surface. Only a single tree is scored afresh."""
    model = replace(run.model, trees=(*run.model.trees[:index], tree, *run.model.trees[index + 1 :]))
    curves = run.curves
    if model.is_single_tree:
        curves = replace(curves, score=Scorer(run.dataset, run.settings, Cancel()).score(model))
    run = _with_model(run, model, curves)
    if model.is_single_tree and run.decision != NO_DECISION:
        count_mistakes(run, Cancel())
    return run
