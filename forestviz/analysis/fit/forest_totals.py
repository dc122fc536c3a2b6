"""A forest's running totals on the training, out-of-bag and test rows."""

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.kernels.structs import NODE, Array, Outputs
from forestviz.kernels.votes import VoteTotals, count_tree
from forestviz.learn.arrays import likeliest
from forestviz.learn.bagging import Bags
from forestviz.learn.forest import Forest
from forestviz.learn.metrics import OUT_OF_BAG, TEST, TRAINING
from forestviz.learn.tree import Tree

_NONE = np.empty(0)


class ForestTotals:
    def __init__(self, dataset: Dataset, model: Forest) -> None:
        self._dataset, self._bags = dataset, Bags(dataset.training, model.settings)
        training, test = slice(dataset.n_training), slice(dataset.n_training, None)
        self._rows = {TRAINING: training, OUT_OF_BAG: training, TEST: test}
        self._ballots = {}
        for role, rows in self._rows.items():
            n = len(dataset.targets[rows])
            running = np.zeros((n, model.width)), np.zeros(n), np.zeros(n, np.uint32)
            self._ballots[role] = VoteTotals(dataset.targets[rows], dataset.weights[rows], *running)

    def take_in(self, model: Forest, index: int) -> Array:
        """The `loss_sums` of that tree alone, and those of the forest up to it."""
        tree, losses = model.trees[index], np.zeros((TEST + 1, 2, model.width, 3))
        nodes, outputs, at = _endings(tree, model.votes, self._dataset.values)
        for role, rows in self._rows.items():
            draws = self._bags[index].draws if role == OUT_OF_BAG else _NONE
            count_tree(
                nodes, outputs, at[rows], draws, bool(model.classes), self._ballots[role], losses[role]
            )
        return losses.swapaxes(0, 1)

    def totals(self) -> Array:
        """For each row of the problem."""
        return np.concatenate([self._ballots[TRAINING].totals, self._ballots[TEST].totals])

    def out_of_bag(self) -> Array:
        """As `Forest.predict_out_of_bag`, for the trees so far."""
        ballots = self._ballots[OUT_OF_BAG]
        return np.asarray(ballots.totals / np.where(ballots.counts > 0, ballots.counts, np.nan)[:, None])


def _endings(tree: Tree, vote: bool, values: Array) -> tuple[Array, Outputs, Array]:
    """Nodes, their outputs, and each row's node. Where C4.5 blends leaves, each row gets its own node."""
    landing = tree.route(values)
    if not len(landing.shares):
        return tree.nodes, tree.outputs(vote), landing.nodes
    blends, at = tree.blend(landing, len(values)), np.arange(len(values), dtype=np.uint32)
    nodes, width = np.zeros(len(values), NODE), len(tree.classes)
    nodes["label"], nodes["value_start"], nodes["value_count"] = likeliest(blends), at * width, width
    slots = np.tile(np.arange(width, dtype=np.uint16), 0 if vote else len(values))
    return nodes, tree.outputs(True) if vote else Outputs(slots, blends.ravel(), False), at
