"""Trees as indented rules, or as Graphviz's DOT."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from forestviz.learn.describe import branch_texts, prediction_text
from forestviz.learn.tree import Tree
from forestviz.learn.workers import Cancel
from forestviz.storage.atomic import replacing
from forestviz.table.wording import count_text

DOT_SUFFIXES = (".dot", ".gv")


def write_trees(path: Path, trees: Iterable[tuple[str, Tree]], cancel: Cancel) -> None:
    """Named trees, one after another. The suffix picks the format."""
    with replacing(path) as stream:
        for name, tree in trees:
            cancel.check()
            is_dot = path.suffix.lower() in DOT_SUFFIXES
            lines = dot_lines(name, tree) if is_dot else (name, tree.to_text(), "")
            stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def dot_lines(name: str, tree: Tree) -> Iterator[str]:
    yield f"digraph {_quoted(name)} {{"
    yield f"  label={_quoted(name)}; labelloc=t; ordering=out; fontname=Helvetica"
    yield '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica]'
    yield "  edge [fontname=Helvetica, fontsize=11]"
    for node in tree.structure().order.tolist():
        weight = count_text(tree.nodes["weight"][node])
        if tree.is_leaf(node):
            yield f"  {node} [label={_quoted(prediction_text(tree, node), weight)}, fillcolor=gray92]"
            continue
        yield f"  {node} [label={_quoted(tree.schema[tree.nodes['feature'][node]].name, weight)}]"
        for child, text in zip(tree.children(node), branch_texts(tree, node), strict=True):
            yield f"  {node} -> {child} [label={_quoted(text)}]"
    yield "}"


def _quoted(*lines: str) -> str:
    """In a label, Graphviz reads both backslashes and HTML entities."""
    text = "\n".join(lines).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + "\\n".join(text.splitlines()) + '"'
