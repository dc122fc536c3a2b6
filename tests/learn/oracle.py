"""A brute-force judge of trees, in plain Python. It routes the rows itself and tries every split.

Ties are common, so it compares gains, and then checks the tie rules separately.
"""

import math
from collections import defaultdict
from functools import cache, partial
from itertools import accumulate, combinations
from operator import mul
from typing import NamedTuple

from forestviz.kernels.structs import CUT, EACH, LEAF, SPREAD, STOP, SUBSET

MISSING = -math.inf
CLOSE = 1e-9


class Row(NamedTuple):
    values: list
    target: float
    weight: float


class Split(NamedTuple):
    gain: float  # Times the node's weight.
    split_info: float = 0.0  # Likewise.
    last_left: float | None = None  # The largest value to the left of a cut.


def make_rows(values, targets, weights):
    return [
        Row([MISSING if math.isnan(value) else value for value in row], target, weight)
        for row, target, weight in zip(values.tolist(), targets.tolist(), weights.tolist(), strict=True)
        if weight > 0
    ]


def weight_of(rows):
    return sum(row.weight for row in rows)


def information(weights):
    total = sum(weights)
    return sum([weight * math.log2(total / weight) for weight in weights if weight > 0])


def add(*tallies):
    return list(map(sum, zip(*tallies, strict=True)))


class Oracle:
    """A tally of rows is [count, weight, *sums]: the weight of each class, or Σwy and Σwy²."""

    def __init__(self, tree, training, weights, algorithm="cart", criterion="gini", **limits):
        self.tree, self.node_table, self.algorithm = tree, tree.table(), algorithm
        self.table = make_rows(training.values, training.targets, training.weights)
        self.rows = rows = make_rows(training.values, training.targets, weights)
        self.n_classes = len(tree.classes)
        self.entropy = algorithm != "cart" or criterion == "entropy"
        self.max_depth = limits.pop("max_depth", math.inf)
        self.min_split = limits.pop("min_samples_split", 2)
        self.min_gain = limits.pop("min_impurity_decrease", 0) * weight_of(rows)
        self.min_weight = limits.pop("min_weight_fraction_leaf", 0) * weight_of(rows)
        self.min_rows = limits.pop("min_samples_leaf", 2 if algorithm == "c45" else 1)
        self.draws_columns = limits.pop("max_features", None) is not None
        assert not limits
        if algorithm == "c45":
            self.min_rows, self.min_weight = 1, max(self.min_rows, self.min_weight)

    def tally(self, rows):
        sums = [0.0] * (self.n_classes or 2)
        for _, target, weight in rows:
            if self.n_classes:
                sums[int(target)] += weight
            else:
                sums = [sums[0] + weight * target, sums[1] + weight * target**2]
        return [len(rows), weight_of(rows), *sums]

    def impurity(self, tally):
        """Times the weight."""
        count, weight, *sums = tally
        if count == 0:
            return 0.0
        if not self.n_classes:
            return sums[1] - sums[0] ** 2 / weight
        return information(sums) if self.entropy else weight - sum(map(mul, sums, sums)) / weight

    def gain(self, branches, whole=None):
        """`whole` is the impurity of all the branches together, if that is known."""
        whole = self.impurity(add(*branches)) if whole is None else whole
        return whole - sum(map(self.impurity, branches))

    def is_large(self, tally, min_weight=0):
        return tally[0] >= self.min_rows and tally[1] >= max(self.min_weight, min_weight) * (1 - CLOSE)

    def best_split(self, rows, feature):
        """The column's best valid split, the lowest of equals, or None."""
        by_value = defaultdict(list)
        for row in rows:
            by_value[row.values[feature]].append(row)
        if len(by_value) < 2:
            return None
        groups = {value: self.tally(by_value[value]) for value in sorted(by_value)}
        is_category = self.tree.schema[feature].is_category
        whole = self.impurity(add(*groups.values()))
        if self.algorithm == "c45":
            splits = self._c45_splits(groups, is_category)
        else:
            splits = [
                Split(self.gain(branches, whole), last_left=last_left)
                for last_left, branches in self._partitions(groups, is_category)
                if all(map(self.is_large, branches))
            ]
        return self._first_best(splits, whole, lambda split: split.gain)

    def _first_best(self, options, impurity, score):
        enough = max(map(score, options), default=0) - CLOSE * impurity - 1e-13
        return next((option for option in options if score(option) >= enough), None)

    def _partitions(self, groups, is_category):
        if is_category:
            tallies = list(groups.values())
            for branches in self._subsets(tallies) if self.algorithm == "cart" else [tallies]:
                yield None, branches
            return
        missing = groups.pop(MISSING, None)
        for value, left, right in _cuts(list(groups), list(groups.values())):
            if missing is None:
                yield value, [left, right]
            elif self.algorithm == "id3":
                yield value, [left, right, missing]
            else:
                yield value, [left, add(right, missing)]
                yield value, [add(left, missing), right]
        if missing and (self.algorithm == "cart" or len(groups) == 1):
            yield max(groups), [add(*groups.values()), missing]

    def _subsets(self, tallies):
        """Every subset of ten categories. Of more, the cuts of their order by mean or by a class's share."""
        places = range(len(tallies))
        if len(tallies) <= 10:
            for size in range(1, len(tallies) // 2 + 1):
                for left in combinations(places, size):
                    yield [add(*(tallies[i] for i in places if (i in left) == side)) for side in (0, 1)]
            return
        for slot in range(2, 2 + (self.n_classes or 1)):
            if any(tally[slot] for tally in tallies):
                ordered = sorted(tallies, key=lambda tally: round(tally[slot] / tally[1], 9))
                yield from (sides for _, *sides in _cuts(places, ordered))

    def _c45_splits(self, groups, is_category):
        unknown = groups.pop(MISSING, [0, 0.0])[1]
        tallies = list(groups.values())

        def split(branches, penalty=0.0, last_left=None):
            sizes = [unknown, *(branch[1] for branch in branches)]
            return Split(self.gain(branches) - penalty, information(sizes), last_left)

        if is_category:
            return [split(tallies)] if sum(map(self.is_large, tallies)) >= 2 else []
        least = min(0.1 * add(*tallies)[1] / self.n_classes, 25)
        cuts = [
            (value, sides)
            for value, *sides in _cuts(list(groups), tallies)
            if all(self.is_large(side, least) for side in sides)
        ]
        splits = [split(sides, math.log2(len(cuts)), value) for value, sides in cuts]
        return [each for each in splits if each.gain > CLOSE]

    def winner(self, rows, depth):
        """The column that should split these rows, or None."""
        if depth >= self.max_depth or len(rows) < self.min_split or len({row.target for row in rows}) < 2:
            return None
        features = range(len(self.tree.schema))
        splits = {feature: split for feature in features if (split := self.best_split(rows, feature))}
        if self.algorithm == "c45":
            best = self._best_ratio(splits, weight_of(rows))
        else:
            best = self._first_best(splits, self.impurity(self.tally(rows)), lambda each: splits[each].gain)
        return best if best is not None and splits[best].gain >= self.min_gain - CLOSE else None

    def _best_ratio(self, splits, weight):
        many = [len(column.categories) >= 0.3 * weight_of(self.table) for column in self.tree.schema]
        gains = [split.gain for feature, split in splits.items() if all(many) or not many[feature]]
        floor = max(sum(gains) / len(gains) - 1e-3 * weight, CLOSE) if gains else math.inf
        ratios = {feature: gain / info for feature, (gain, info, _) in splits.items() if gain >= floor}
        return next((each for each in ratios if ratios[each] >= max(ratios.values()) - CLOSE), None)

    def branch(self, node, value):
        """Read the node's record as `kernels.structs` describes it."""
        kind, threshold, missing = node["kind"], float(node["threshold"]), int(node["missing"])
        if value == MISSING:
            assert missing != STOP
            return SPREAD if missing == SPREAD else missing * (int(node["n_children"]) - 1)
        if kind != SUBSET:
            return int(value > threshold if kind == CUT else value)
        if threshold >= 0:
            return (missing & 1) ^ (int(threshold) >> int(value) & 1)
        count, *listed = self.node_table.listed[int(-1 - threshold) :].tolist()
        return (missing & 1) ^ (value in listed[:count])

    def deal(self, node, rows):
        """Each branch's whole rows, and then its rows with their share of the spread ones."""
        branches, feature = [[] for _ in range(node["n_children"] + 1)], int(node["feature"])
        branch_of = cache(partial(self.branch, dict(zip(node.dtype.names, node.item(), strict=True))))
        for row in rows:
            branches[branch_of(row.values[feature])].append(row)
        spread = branches.pop()
        if not spread:
            return branches, branches
        weights = list(map(weight_of, branches))
        known = sum(weights)
        return branches, [
            whole + [row._replace(weight=row.weight * weight / known) for row in spread if whole]
            for whole, weight in zip(branches, weights, strict=True)
        ]

    def walk(self):
        """Every node with its rows, depth and parent."""
        waiting = [(0, self.rows, 0, None)]
        while waiting:
            index, rows, depth, _ = visit = waiting.pop()
            yield visit
            node = self.node_table.nodes[index]
            if node["kind"] != LEAF:
                for branch, theirs in enumerate(self.deal(node, rows)[1]):
                    waiting.append((int(node["first_child"]) + branch, theirs, depth + 1, index))

    def check_tree(self):
        self.check_outputs()
        self.check_splits()

    def check_outputs(self):
        for index, rows, _, parent in self.walk():
            self._check_output(index, rows, parent)

    def check_splits(self):
        for index, rows, depth, _ in self.walk():
            node, winner = self.node_table.nodes[index], self.winner(rows, depth)
            if node["kind"] == LEAF:
                assert winner is None, f"leaf {index} could split on column {winner}"
            else:
                assert self.draws_columns or node["feature"] == winner, f"node {index} should use {winner}"
                self._check_split(node, rows)

    def _check_output(self, index, rows, parent):
        node, output, tally = self.node_table.nodes[index], self.tree.output(index).tolist(), self.tally(rows)
        assert math.isclose(node["weight"], tally[1])
        if not rows:
            assert output == self.tree.output(parent).tolist()
            assert node["label"] == self.tree.label(parent)
            return
        means = [each / tally[1] for each in tally[2 : 2 + (self.n_classes or 1)]]
        assert all(math.isclose(*pair, abs_tol=CLOSE) for pair in zip(output, means, strict=True))
        assert math.isclose(node["impurity"], self.impurity(tally) / tally[1], abs_tol=CLOSE)
        assert node["label"] == next(i for i, mean in enumerate(means) if mean >= max(means) - CLOSE)

    def _check_split(self, node, rows):
        feature = int(node["feature"])
        best, branches = self.best_split(rows, feature), self.deal(node, rows)[0]
        tallies = [self.tally(branch) for branch in branches if branch]
        if self.algorithm != "c45":  # Its cut or column, checked below and above, is all there is to choose.
            assert math.isclose(self.gain(tallies), best.gain, abs_tol=CLOSE * weight_of(rows))
            assert all(map(self.is_large, tallies))
        if self.algorithm == "cart" and all(row.values[feature] != MISSING for row in rows):
            assert node["missing"] == (tallies[1][1] > tallies[0][1] * (1 + CLOSE))
        if best.last_left is None:
            assert node["kind"] == (SUBSET if self.algorithm == "cart" else EACH)
            return
        above = [row.values[feature] for row in rows if row.values[feature] > best.last_left]
        expected = (best.last_left + min(above, default=math.inf)) / 2
        if self.algorithm == "c45":
            column = [row.values[feature] for row in self.table]
            expected = max(value for value in column if value <= expected + CLOSE)
        assert math.isclose(node["threshold"], expected, abs_tol=CLOSE)


def _cuts(values, tallies):
    """Each value but the last, with the tallies up to it and after it."""
    lefts, rights = list(accumulate(tallies, add)), list(accumulate(reversed(tallies), add))[::-1]
    return zip(values, lefts, rights[1:], strict=False)
