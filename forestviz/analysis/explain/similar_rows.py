"""The training rows that most often share a leaf with one row (Breiman's proximity)."""

from dataclasses import dataclass

import numpy as np

from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import Array
from forestviz.model.tree import Tree
from forestviz.workers import Cancel

_MOST_LISTED = 8
_MOST_VISITS = 5_000_000  # Rows × trees.
_MOST_CELLS = 5_000_000  # Rows × columns.
_LEAST_SEARCHED = 1000


@dataclass(frozen=True, eq=False)
class SimilarRows:
    dataset: Dataset
    rows: Array  # In the dataset. The most similar comes first.
    shares: Array  # Of the trees in which each shares the row's leaf.
    n_searched: int


def similar_rows(run: Run, values: Array, own_row: int | None, cancel: Cancel) -> SimilarRows:
    """`values` is one encoded row. Of rows that share equally many leaves, those with nearer values lead."""
    dataset, trees = run.dataset, run.model.trees
    most = min(_MOST_VISITS // len(trees), _MOST_CELLS // len(dataset.schema))
    rows = some_rows(dataset.n_training, max(most, _LEAST_SEARCHED))
    searched = dataset.values[rows]
    shares = np.zeros(len(rows))
    for tree in trees:
        cancel.check()
        shares += _in_same_leaf(tree, values, searched)
    shares[rows == own_row] = 0
    least = np.sort(shares)[-_MOST_LISTED:][0]
    found = np.flatnonzero((shares >= least) & (shares > 0))
    distances = _distances(dataset, values, searched[found])
    best = found[np.lexsort((distances, -shares[found]))[:_MOST_LISTED]]
    return SimilarRows(dataset, rows[best], shares[best] / len(trees), len(rows))


def _in_same_leaf(tree: Tree, values: Array, others: Array) -> Array:
    """By other row. One that C4.5 shares out among leaves counts by the product of the two rows' shares."""
    own, theirs = (tree.route(each, stops_at_wide=True) for each in (values, others))
    by_node = np.bincount(own.nodes, own.shares if len(own.shares) else None, tree.n_ids)
    shared = by_node[theirs.nodes] * (theirs.shares if len(theirs.shares) else 1.0)
    return np.bincount(theirs.rows, shared, len(others))


def _distances(dataset: Dataset, values: Array, others: Array) -> Array:
    """Each column adds at most 1: for another category, a blank on one side, or the widest gap there is."""
    gaps = np.abs(others / 2 - values / 2)  # Halves cannot overflow.
    widest = np.fmax.reduce(gaps, axis=0, initial=np.finfo(float).tiny)
    gaps = np.where(dataset.schema.is_category, np.sign(gaps), gaps / widest)
    return np.asarray(np.where(np.isnan(gaps), np.isnan(others) != np.isnan(values), gaps).sum(axis=1))
