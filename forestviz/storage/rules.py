"""Trees as indented rules, or as Graphviz's DOT."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import SUBSET
from forestviz.model.conditions import default_branch, node_conditions
from forestviz.model.describe import prediction_text, tree_text, wrong_weight
from forestviz.storage.atomic import replacing
from forestviz.text.messages.branches import Condition, branch_label, default_branch_label, with_column
from forestviz.text.messages.tree_rows import node_size
from forestviz.workers import Cancel

DOT_SUFFIXES = (".dot", ".gv")


class TreeRules:
    """One tree, with its branches named as in the window, and its rows counted apart from their weight."""

    def __init__(self, run: Run, index: int, cancel: Cancel) -> None:
        self._routed, self._cancel = RoutedTree(run, index, False, cancel), cancel
        self.tree = run.model.tree_in_units(self._routed.tree)
        learned = run.dataset.table_rows[np.flatnonzero(self._routed.sample.weights)]
        self._n_rows = self._routed.count(RowSet(learned))

    def branches(self, node: int) -> list[tuple[Condition, str]]:
        """Each branch's condition, with its label."""
        self._cancel.check()
        split = self.tree.split(node)
        here = self._routed.dataset.values[self._routed.rows_at(node)[0], split.feature]
        default = default_branch(split) if split.kind == SUBSET else None
        return [
            (condition, default_branch_label(condition) if branch == default else branch_label(condition))
            for branch, condition in enumerate(node_conditions(self.tree, node, here=here))
        ]

    def size(self, node: int) -> str:
        weight, wrong = self.tree.weight(node), wrong_weight(self.tree, node)
        return node_size(self._n_rows[node], self._routed.weight_unit, weight, wrong)

    def text(self) -> str:
        return tree_text(self.tree, conditions_of=self._condition_texts, size_of=self.size)

    def _condition_texts(self, node: int) -> list[str]:
        return [with_column(condition, label) for condition, label in self.branches(node)]


def write_trees(path: Path, run: Run, names: Mapping[int, str], cancel: Cancel) -> None:
    """The named trees, one after another. The suffix picks the format."""
    with replacing(path) as stream:
        for index, name in names.items():
            rules = TreeRules(run, index, cancel)
            is_dot = path.suffix.lower() in DOT_SUFFIXES
            lines = dot_lines(name, rules) if is_dot else (name, rules.text(), "")
            stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def dot_lines(name: str, rules: TreeRules) -> Iterator[str]:
    tree = rules.tree
    yield f"digraph {_quoted(name)} {{"
    yield f"  label={_quoted(name)}; labelloc=t; ordering=out; fontname=Helvetica"
    yield '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica]'
    yield "  edge [fontname=Helvetica, fontsize=11]"
    for node in tree.structure().order.tolist():
        size = rules.size(node)
        if tree.is_leaf(node):
            yield f"  {node} [label={_quoted(prediction_text(tree, node), size)}, fillcolor=gray92]"
            continue
        yield f"  {node} [label={_quoted(tree.schema[tree.feature(node)].name, size)}]"
        for child, (_, label) in zip(tree.children(node), rules.branches(node), strict=True):
            yield f"  {node} -> {child} [label={_quoted(label)}]"
    yield "}"


def _quoted(*lines: str) -> str:
    """In a label, Graphviz reads both backslashes and HTML entities."""
    text = "\n".join(lines).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + "\\n".join(text.splitlines()) + '"'
