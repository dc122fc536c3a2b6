"""SHAP values of an ensemble's totals. `kernels.tree_shap` has the method."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from forestviz.kernels.structs import Array
from forestviz.kernels.tree_shap import LEVEL, SHAP_NODE, ShapSpace, add_shap, describe_nodes
from forestviz.model.ensemble import Ensemble
from forestviz.workers import Cancel, in_order

_BLOCK_ROWS = 128
_BLOCKS_AT_ONCE = 8  # Between looks at the cancel flag.
_TREE_GROUPS = 4  # A fixed number, so that the order of the sums does not depend on the threads.


class Shap(NamedTuple):
    """With the base, a row's values sum to its totals, but blended leaves give a blend of votes."""

    values: Array  # (rows, columns, outputs)
    base: Array  # (outputs,)


def shap_of(
    model: Ensemble,
    values: Array,
    cancel: Cancel,
    outputs: Sequence[int] | None = None,
    n_jobs: int | None = None,
) -> Shap:
    """For encoded rows, and for some of the totals or all."""
    if outputs is None and len(model.classes) == 2 and not model.is_additive:
        # What one class gains, the other loses.
        second, base = _Explainer(model, [1], cancel).run(values, n_jobs)
        return Shap(
            np.concatenate([-second, second], axis=2), np.append(sum(model.tree_weights) - base, base)
        )
    return _Explainer(model, range(model.n_totals) if outputs is None else outputs, cancel).run(
        values, n_jobs
    )


class Interactions:
    """SHAP interaction values of some rows (Lundberg, Erion and Lee, 2018), one column's at a time.

    A leaf gives a pair ½ v (sᵢ - pᵢ)(sⱼ - pⱼ) ∫ ∏ fₖ dt over the other columns. Averaging column i out
    changes the integrand of column j's SHAP value by t times that, so the points' weights are divided by t.
    """

    def __init__(
        self,
        model: Ensemble,
        values: Array,
        outputs: Sequence[int],
        cancel: Cancel,
        n_jobs: int | None = None,
    ) -> None:
        self._explainer = _Explainer(model, outputs, cancel, divides_by_t=True)
        self._values = values
        self._n_jobs = n_jobs
        self._knowing_all = self._explainer.run(values, n_jobs).values

    def of(self, column: int) -> Array:
        """(rows, columns, outputs), with 0 for the column itself."""
        pairs = (self._knowing_all - self._explainer.run(self._values, self._n_jobs, column).values) / 2
        pairs[:, column] = 0
        return np.asarray(pairs)


@cache
def gauss_legendre(n_points: int) -> tuple[Array, Array]:
    """Points and weights for an integral from 0 to 1."""
    points, weights = np.polynomial.legendre.leggauss(n_points)
    return (points + 1) / 2, weights / 2


class _Explainer:
    def __init__(
        self, model: Ensemble, outputs: Sequence[int], cancel: Cancel, divides_by_t: bool = False
    ) -> None:
        self._model = model
        self._outputs = list(outputs)
        self._cancel = cancel
        self._divides_by_t = divides_by_t

    def run(self, values: Array, n_jobs: int | None, unknown: int = -1) -> Shap:
        """Threads share out the rows or, if those are few, the trees."""
        trees = np.arange(len(self._model.trees))
        step = _BLOCK_ROWS * _BLOCKS_AT_ONCE
        if len(values) <= 2 * step:
            groups = [trees[start::_TREE_GROUPS] for start in range(min(_TREE_GROUPS, len(trees)))]
            parts = list(in_order(lambda group: self._sum(group, values, unknown), groups, n_jobs))
            return Shap(*(np.sum(each, axis=0) for each in zip(*parts, strict=True)))
        chunks = np.array_split(values, -(-len(values) // (2 * step)) * 2)
        parts = list(in_order(lambda chunk: self._sum(trees, chunk, unknown), chunks, n_jobs))
        return Shap(np.concatenate([part.values for part in parts]), parts[0].base)

    def _sum(self, trees: Array, values: Array, unknown: int) -> Shap:
        model, (n_rows, n_columns) = self._model, values.shape
        blocks = _in_blocks(values)
        shap = np.zeros((len(self._outputs), *blocks.shape))
        base = np.zeros(len(self._outputs))
        space = _space(1, 1, blocks)
        for index in trees.tolist():
            tree, tree_weight = model.trees[index], model.tree_weights[index]
            routes, listed = tree.routing
            described = routes, tree.weight(), tree.outputs(model.combiner.votes), tree.stops_rows
            for place, output in enumerate(self._outputs):
                if model.is_additive and output != index % model.n_totals:
                    continue
                self._cancel.check()
                nodes = np.zeros(tree.n_ids, SHAP_NODE)
                n_levels, most_columns = describe_nodes(*described, output, nodes)
                base[place] += tree_weight * nodes[0]["mean"]
                points, weights = gauss_legendre(-(-min(most_columns, n_columns) // 2))
                weights = weights * tree_weight / (points if self._divides_by_t else 1)
                if n_levels > len(space.levels) or len(points) > space.inverses.shape[1]:
                    space = _space(
                        max(n_levels, len(space.levels)), max(len(points), space.inverses.shape[1]), blocks
                    )
                add_shap(routes, listed, nodes, points, weights, unknown, blocks, space, shap[place])
        by_row = shap.transpose(1, 3, 2, 0).reshape(-1, n_columns, len(self._outputs))
        return Shap(by_row[:n_rows], base)


def _in_blocks(values: Array) -> Array:
    """(blocks, columns, rows), with the last block filled up."""
    n_blocks = max(1, -(-len(values) // _BLOCK_ROWS))
    size = -(-len(values) // n_blocks)
    size = size if size < 4 else -(-size // 16) * 16  # A whole number of vector steps.
    padded = np.pad(values, ((0, n_blocks * size - len(values)), (0, 0)))
    return np.ascontiguousarray(
        padded.reshape(n_blocks, size, values.shape[1]).transpose(0, 2, 1), np.float64
    )


def _space(n_levels: int, n_points: int, blocks: Array) -> ShapSpace:
    _, n_columns, n_rows = blocks.shape
    return ShapSpace(
        levels=np.zeros(n_levels, LEVEL),
        latest=np.zeros(n_columns, np.int64),
        branches=np.empty((n_levels, n_rows)),
        follows=np.empty((n_levels, n_rows)),
        turns_off=np.empty((n_levels, n_rows)),
        products=np.empty((n_levels, n_points, n_rows)),
        sums=np.zeros((n_levels, n_points, n_rows)),
        inverses=np.empty((n_levels, n_points)),
    )
