"""A model as it was part of the way through learning. Nothing here trains."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from forestviz.analysis.fit.curves import Scorer
from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import LEAF, Array
from forestviz.learn.gradient import with_steps
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel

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
    return replace(run, model=model, curves=curves, is_prefix=True, _predictions=[], _out_of_bag=[])


def split_order(routed: RoutedTree) -> Array:
    """The splits level by level. A node's split does not depend on the order in which they are made."""
    splits = routed.order[(routed.sizes[routed.order] > 1) & ~routed.is_pruned[routed.order]]
    return np.asarray(splits[np.argsort(routed.depths[splits], kind="stable")])


def after_splits(routed: RoutedTree, n_splits: int | None) -> RoutedTree:
    if n_splits is None or n_splits >= routed.n_splits:
        return routed
    nodes = routed.kept.nodes.copy()
    nodes["kind"][split_order(routed)[n_splits:]] = LEAF
    tree = replace(routed.kept, nodes=nodes, grown=None)
    if routed.sample.steps is not None:
        tree, _ = with_steps(tree, routed.sample.steps, tree.route(routed.dataset.training.values).nodes)
    return routed.partly_grown(tree)


def with_tree(run: Run, index: int, tree: Tree) -> Run:
    """For painting. Only a single tree is scored afresh."""
    model = replace(run.model, trees=(*run.model.trees[:index], tree, *run.model.trees[index + 1 :]))
    curves = run.curves
    if model.settings.learner == "tree":
        curves = replace(curves, score=Scorer(run.dataset, model.settings, Cancel()).score(model))
    return replace(run, model=model, curves=curves, _predictions=[], _out_of_bag=[])
