"""Finding the splits on a column, and those that look like noise."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import Array
from forestviz.model.nodes import Nodes, Path
from forestviz.text.language import tr


def splits_on(routed: RoutedTree, feature: int) -> Array:
    """The nodes that split on a column, from the top down."""
    nodes = routed.order[(routed.tree.feature(routed.order) == feature) & (routed.sizes[routed.order] > 1)]
    return np.asarray(nodes[np.argsort(routed.depths[nodes], kind="stable")])


def split_in_next_tree(trees: Sequence[Nodes], after: int, feature: int) -> tuple[int, Path] | None:
    """The next other tree that splits on a column, and its top split on it. The first follows the last."""
    for index in (*range(after + 1, len(trees)), *range(min(after, len(trees)))):
        tree = trees[index]
        structure = tree.structure()
        splits = structure.order[structure.sizes[structure.order] > 1]
        if len(found := splits[tree.feature(splits) == feature]):
            return index, tree.path_along(structure.lineage(found[structure.depths[found].argmin()]))
    return None


def noise_splits(routed: RoutedTree, shares: Array | None) -> Array:
    """Those that gain nothing on held-out rows, the largest first."""
    if shares is None:
        return np.empty(0, np.intp)
    nodes = np.flatnonzero((routed.sizes > 1) & ~routed.is_pruned & (shares <= 0))
    return np.asarray(nodes[np.argsort(-routed.tree.weight(nodes), kind="stable")])


class Finder(QLineEdit):
    def __init__(self) -> None:
        super().__init__(placeholderText=tr("Column name"))
        self._names: list[str] = []
        self._listed = QStringListModel(self)
        completer = QCompleter(self._listed, self, filterMode=Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        self.setObjectName("slim")
        self.setAccessibleName(tr("Column to find"))
        self.setFixedWidth(120)
        self.hide()

    def sought_among(self, names: list[str]) -> int | None:
        """The name that was typed, or else the first that contains it."""
        if names is not self._names:
            self._names = names
            self._listed.setStringList(names)
        text = self.text().casefold()
        matches = [feature for feature, name in enumerate(names) if text and text in name.casefold()]
        return min(matches, key=lambda feature: names[feature].casefold() != text, default=None)
