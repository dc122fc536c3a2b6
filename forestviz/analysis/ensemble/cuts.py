"""Where, and how deep, the trees split one column."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel

_FOUND = np.dtype([("tree", "i8"), ("node", "i8"), ("threshold", "f8"), ("depth", "i8"), ("gain", "f8")])


@dataclass(frozen=True, eq=False)
class Cuts:
    """The first five arrays are by cut, largest gain first."""

    trees: Array
    nodes: Array
    thresholds: Array  # NaN for a split of categories, or of known from missing values.
    depths: Array
    gains: Array  # The drop in impurity, times the node's share of its tree's weight.
    feature: int
    n_cuts: int  # With those left out.


def cuts_of(run: Run, feature: int, cancel: Cancel, most: int = 3000) -> Cuts:
    kept, n_cuts = np.empty(0, _FOUND), 0
    for index, tree in enumerate(run.model.trees):
        cancel.check()
        structure = tree.structure()
        ids = np.flatnonzero((structure.sizes > 1) & (tree.feature() == feature))
        if not len(ids):
            continue
        n_cuts += len(ids)
        found = np.empty(len(ids), _FOUND)
        found["tree"], found["node"], found["depth"] = index, ids, structure.depths[ids]
        thresholds = tree.threshold(ids)
        found["threshold"] = np.where(np.isfinite(thresholds), thresholds, np.nan)
        found["gain"] = tree.gains(structure)[ids]
        kept = np.concatenate([kept, found])
        kept = kept[np.argsort(-kept["gain"], kind="stable")[:most]]
    trees, nodes, thresholds, depths, gains = (kept[name].copy() for name in _FOUND.names or ())
    return Cuts(trees, nodes, thresholds, depths, gains, feature, n_cuts)
