"""Trees as indented rules, or as Graphviz's DOT."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import SUBSET
from forestviz.model.describe import branch_texts, prediction_text, tree_text, wrong_weight
from forestviz.storage.atomic import replacing
from forestviz.text.figures import count_text
from forestviz.text.phrases import plural
from forestviz.workers import Cancel

DOT_SUFFIXES = (".dot", ".gv")


class TreeRules:
    """One tree, with its branches named as in the window, and its rows counted apart from their weight."""

    def __init__(self, run: Run, index: int, cancel: Cancel) -> None:
        self._routed, self._cancel = RoutedTree(run, index, False, cancel), cancel
        self.tree = self._routed.tree
        learned = run.dataset.table_rows[np.flatnonzero(self._routed.sample.weights)]
        self._n_rows = self._routed.count(RowSet(learned, ""))

    def branches(self, node: int) -> list[str]:
        self._cancel.check()
        here = self._routed.dataset.values[self._routed.rows_at(node)[0], self.tree.feature(node)]
        texts = branch_texts(self.tree, node, here=here)
        if self.tree.kind(node) == SUBSET and texts[side := self.tree.missing(node) & 1] != "any other":
            texts[side] += " (or any other)"
        return texts

    def size(self, node: int) -> str:
        weight, unit = self.tree.weight(node), self._routed.unit
        weights = {"row": [], "draw": [plural(weight, "draw")]}.get(unit, [f"weight {count_text(weight)}"])
        parts = [plural(self._n_rows[node], "row"), *weights]
        if wrong := wrong_weight(self.tree, node):
            parts[-1] += f", of which {count_text(wrong)} wrong"
        return ", ".join(parts)

    def text(self) -> str:
        return tree_text(self.tree, branches_of=self.branches, size_of=self.size)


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
        for child, text in zip(tree.children(node), rules.branches(node), strict=True):
            yield f"  {node} -> {child} [label={_quoted(text)}]"
    yield "}"


def _quoted(*lines: str) -> str:
    """In a label, Graphviz reads both backslashes and HTML entities."""
    text = "\n".join(lines).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + "\\n".join(text.splitlines()) + '"'
