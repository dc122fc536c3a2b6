"""Where a dataset's rows end in each new tree. The builder knows that already for the rows that it drew."""

from functools import cached_property

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.kernels.routes import Outputs
from forestviz.kernels.structs import Array
from forestviz.learn.out_of_bag import Sampler
from forestviz.learn.sampling import Sample
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree, keys_for

_USUAL_TREES = 100


class RowEnds:
    """What it was told of a tree is given out once. Anything else is worked out from the model."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._nodes: dict[int, Array] = {}
        self._draws: dict[int, Array] = {}

    @cached_property
    def _keys(self) -> Array:
        return keys_for(self._dataset.schema, self._dataset.values, _USUAL_TREES)

    def observe(self, index: int, tree: Tree, sample: Sample, leaves: Array) -> None:
        nodes, n_training = np.empty(len(self._dataset.targets), np.uint32), len(leaves)
        nodes[:n_training] = leaves
        is_unrouted = np.ones(len(nodes), np.bool_)
        np.equal(sample.weights, 0, out=is_unrouted[:n_training])
        rows = np.flatnonzero(is_unrouted)
        nodes[rows] = tree.end_nodes(self._dataset.values, self._keys, rows.astype(np.uint32))
        self._nodes[index], self._draws[index] = nodes, sample.draws > 0

    def is_drawn(self, model: Ensemble, index: int, bags: Sampler) -> Array:
        """By training row. It must be asked for before `take`."""
        known = self._draws.get(index)
        return bags.sample(model, index).draws > 0 if known is None else known

    def take(self, model: Ensemble, index: int) -> tuple[Outputs, Array]:
        """As `Tree.ends`."""
        tree, votes, nodes = model.trees[index], model.combiner.votes, self._nodes.pop(index, None)
        self._draws.pop(index, None)
        return tree.ends(self._dataset.values, votes) if nodes is None else (tree.outputs(votes), nodes)
