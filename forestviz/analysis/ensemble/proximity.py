"""Breiman's proximity: the share of the trees in which two rows end in the same leaf."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from forestviz.analysis.ensemble.embedding import N_STEPS, Neighbours, classical_scaling, spread_out
from forestviz.analysis.ensemble.unusual_rows import find_outliers, find_wrong_labels
from forestviz.analysis.fit.curves import OUT_OF_BAG
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.throttle import Throttle
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.learn.out_of_bag import out_of_bag_masks
from forestviz.model.tree import Tree
from forestviz.text.facts import Fact
from forestviz.text.messages import proximity as messages
from forestviz.workers import Cancel

MOST_ROWS, _LEAST_ROWS = 1500, 5
_MOST_TREES = 500
_LEAST_SHARED_TREES = 5  # That leave out both rows of a pair, on average.
_NEIGHBOURS, _FEW_NEIGHBOURS = 30, 10
_ROWS_PER_NODE = 15  # Of the sample, where nodes stand in for leaves.
_MOST_OWN_SHARE = 0.25  # Out of bag, for the class of a likely wrong label.
_TREES_AT_ONCE = 20
_DENSE = 0.02  # From this share of filled cells on, a dense product is the quicker.


@dataclass(frozen=True, eq=False)
class Proximity:
    """The arrays are by row of the sample."""

    run: Run
    rows: Array  # Of the dataset, in order.
    places: Array  # (rows, 2)
    is_outlier: Array  # A likely wrong label is not counted as an outlier too.
    is_wrong: Array
    expected: Array  # The class or number of the row's neighbours; NaN if it has too few.
    notes: tuple[Fact, ...]
    progress: float = 0.0

    def places_of(self, rows: Array) -> tuple[Array, Array]:
        """NaN for the dataset's rows that are not in the sample."""
        at = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        xs, ys = np.where(self.rows[at] == rows, self.places[at].T, np.nan)
        return xs, ys

    def among(self, rows: RowSet | None) -> RowSet | None:
        """Those of the rows that are in the sample."""
        sample = self.run.dataset.table_rows[self.rows]
        return None if rows is None else RowSet(sample[np.isin(sample, rows.rows)], rows.name)

    @property
    def outliers(self) -> RowSet:
        return RowSet(self.run.dataset.table_rows[self.rows[self.is_outlier]], messages.proximity_outliers())

    @property
    def wrong_labels(self) -> RowSet:
        name = messages.likely_wrong_labels(bool(self.run.model.classes))
        return RowSet(self.run.dataset.table_rows[self.rows[self.is_wrong]], name)


def proximity_of(run: Run, cancel: Cancel) -> Iterator[Proximity]:
    """Only the places differ from one result to the next."""
    dataset, classify = run.dataset, bool(run.model.classes)
    if len(run.model.trees) < 2:
        raise DataError(messages.proximity_needs_trees())
    if dataset.n_training < _LEAST_ROWS:
        raise DataError(messages.proximity_needs_rows(_LEAST_ROWS))
    rows = some_rows(dataset.n_training, MOST_ROWS)
    trees = run.model.trees[:_MOST_TREES]
    counted = _out_of_bag(run, rows, len(trees), cancel)
    proximities = proximities_in(trees, dataset.values[rows], counted, cancel)

    notes = [messages.proximity_rows(dataset.role, len(rows), dataset.n_training, counted is not None)]
    if len(trees) < len(run.model.trees):
        notes.append(messages.proximity_of_first_trees(len(trees)))
    targets = dataset.targets[rows]
    neighbours = Neighbours.of(proximities, _NEIGHBOURS)
    is_wrong, expected = find_wrong_labels(neighbours, targets, classify)
    if classify and counted is not None and (shares := run.out_of_bag(cancel)) is not None:
        # A large leaf gives a row many neighbours, so they can be surer than the trees are.
        is_wrong &= shares[rows, targets.astype(np.intp)] <= _MOST_OWN_SHARE
    is_outlier = find_outliers(proximities, targets if classify else np.zeros(len(rows))) & ~is_wrong
    if len(rows) < dataset.n_training and np.median(np.count_nonzero(proximities, axis=1)) <= _FEW_NEIGHBOURS:
        # Leaves that were grown on many more rows hold one sampled row each, which would give no picture.
        least_share = _ROWS_PER_NODE / len(rows)
        proximities = proximities_in(trees, dataset.values[rows], counted, cancel, least_share)
        neighbours = Neighbours.of(proximities, _NEIGHBOURS)
        notes.append(messages.proximity_by_nodes(least_share))
    start = classical_scaling(proximities)
    result = Proximity(run, rows, start, is_outlier, is_wrong, expected, tuple(notes))

    throttle = Throttle()
    nearest = neighbours.nearest(max(4, len(rows) // 12))
    for step, places in enumerate(spread_out(start, nearest), start=1):
        cancel.check()
        if step == N_STEPS or throttle.is_due():
            yield replace(result, places=places.astype(np.float64), progress=step / N_STEPS)


def _out_of_bag(run: Run, rows: Array, n_trees: int, cancel: Cancel) -> Array | None:
    """A mask of shape (trees, rows), or None if too few trees leave out both rows of a pair.

    A tree that drew a wrongly labelled row gives it a leaf of its own, away from its true neighbours.
    """
    if (bags := run.bags()) is None or OUT_OF_BAG not in run.curves.roles:
        return None
    counted = np.empty((n_trees, len(rows)), np.bool_)
    masks = out_of_bag_masks(run.model, bags)
    for index, mask in enumerate(islice(masks, n_trees)):
        cancel.check()
        counted[index] = mask[rows]
    return counted if np.square(counted.mean(axis=1)).sum() >= _LEAST_SHARED_TREES else None


def proximities_in(
    trees: Sequence[Tree], values: Array, counted: Array | None, cancel: Cancel, least_share: float = 0.0
) -> Array:
    """For each pair of encoded rows. `counted` says which trees count for which rows; None is all for all.

    A row stops at the last node that has `least_share` of its tree's weight.
    """
    counted = np.ones((len(trees), len(values)), np.bool_) if counted is None else counted
    together = np.zeros((len(values), len(values)), np.float32)
    for first in range(0, len(trees), _TREES_AT_ONCE):
        cancel.check()
        some = slice(first, first + _TREES_AT_ONCE)
        together += _times_together(trees[some], values, counted[some], least_share)
    as_numbers = counted.astype(np.float32)
    together /= np.maximum(as_numbers.T @ as_numbers, 1)
    np.fill_diagonal(together, 1)
    return together


def _times_together(trees: Sequence[Tree], values: Array, counted: Array, least_share: float) -> Array:
    """Where C4.5 shares two rows among leaves, each leaf counts the product of their shares."""
    from scipy import sparse  # Slow to load, so not on the window's thread.

    blocks = []
    for tree, mask in zip(trees, counted, strict=True):
        rows, nodes, shares = tree.route(values, stops_at_wide=True)
        if least_share:
            nodes = _large_ancestors(tree, nodes, least_share)
        weights = (mask[rows] * (shares if len(shares) else 1)).astype(np.float32)
        leaves, places = np.unique(nodes, return_inverse=True)
        blocks.append(sparse.coo_array((weights, (rows, places)), (len(values), len(leaves))))
    in_leaf = sparse.hstack(blocks, "csr")
    in_leaf.eliminate_zeros()
    if in_leaf.nnz < _DENSE * np.prod(in_leaf.shape):
        return np.asarray((in_leaf @ in_leaf.T).toarray())
    dense = in_leaf.toarray()
    return np.asarray(dense @ dense.T)


def _large_ancestors(tree: Tree, nodes: Array, least_share: float) -> Array:
    parents, least = tree.structure().parents, least_share * tree.weight(0)
    while (is_small := tree.weight(nodes) < least).any():
        nodes = np.where(is_small, parents[nodes], nodes)
    return nodes
