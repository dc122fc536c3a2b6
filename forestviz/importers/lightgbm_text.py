"""LightGBM's two files, its model text and the JSON of `dump_model`, brought into one form."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from forestviz.errors import DataError
from forestviz.importers.damage import require
from forestviz.importers.documents import decode_json
from forestviz.text.messages import model_files as messages

# The bits of a split's `decision_type`.
IS_SUBSET, MISSING_GOES_LEFT, ZERO_IS_MISSING, NAN_IS_MISSING = 1, 2, 4, 8
_MISSING_TYPES = {"None": 0, "Zero": ZERO_IS_MISSING, "NaN": NAN_IS_MISSING}


@dataclass(frozen=True, eq=False)
class ColumnRecord:
    name: str
    limits: tuple[float, float] | None = None  # Of a column that is cut.
    codes: tuple[int, ...] = ()  # Of a category column. A column that was of no use has neither.


@dataclass(frozen=True, eq=False)
class Document:
    objective: str  # Its name, and then its parameters.
    n_totals: int
    is_average: bool
    columns: list[ColumnRecord]
    # Lists of numbers, or of their spellings, under the text's names. A child below 0 is the leaf ~child.
    trees: list[dict[str, Any]]
    parameters: dict[str, str]
    label_lists: list[list[Any]]  # One for each of the DataFrame's categorical columns, without its name.


def parse_text(text: str) -> Document:
    body, tail = text.replace("\r\n", "\n").split("\nend of trees\n")
    head, *trees = map(_fields, body.split("\nTree="))
    require(
        "tree_sizes" not in head or len(head["tree_sizes"].split()) == len(trees), messages.counts_disagree
    )
    names, infos = head["feature_names"].split(" "), head["feature_infos"].split(" ")
    require(len(names) == len(infos) == int(head["max_feature_idx"]) + 1, messages.counts_disagree)
    _, has_labels, labels = tail.rpartition("\npandas_categorical:")
    # A file that was cut short after its trees would silently lose its labels.
    require(
        has_labels or tail.rstrip().endswith(("end of parameters", "end of parser")), messages.unreadable_part
    )
    return Document(
        objective=head.get("objective", "custom"),
        n_totals=int(head["num_tree_per_iteration"]),
        is_average="average_output" in head,
        columns=list(map(_column, names, infos)),
        trees=[{key: value.split() for key, value in tree.items()} for tree in trees],
        parameters=dict(re.findall(r"^\[(\w+): (.*)\]$", tail, re.MULTILINE)),
        label_lists=(decode_json(labels) if has_labels else None) or [],
    )


def _fields(block: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in block.split("\n"))


def _column(name: str, info: str) -> ColumnRecord:
    if info == "none":
        return ColumnRecord(name)
    if not info.startswith("["):
        return ColumnRecord(name, codes=tuple(map(int, info.split(":"))))
    low, high = map(float, info.strip("[]").split(":"))
    return ColumnRecord(name, (low, high))


def parse_dump(dump: Any) -> Document:
    return Document(
        objective=dump.get("objective", "custom"),
        n_totals=int(dump["num_tree_per_iteration"]),
        is_average=bool(dump["average_output"]),
        columns=[_dumped_column(name, dump["feature_infos"].get(name)) for name in dump["feature_names"]],
        trees=[_flattened(tree["tree_structure"]) for tree in dump["tree_info"]],
        parameters={},
        label_lists=dump.get("pandas_categorical") or [],
    )


def _dumped_column(name: str, info: Any) -> ColumnRecord:
    if info is None:
        return ColumnRecord(name)
    if info["values"]:
        return ColumnRecord(name, codes=tuple(map(int, info["values"])))
    return ColumnRecord(name, (float(info["min_value"]), float(info["max_value"])))


def _flattened(root: dict[str, Any]) -> dict[str, Any]:
    """A subset's codes go under "subsets", by node, where the text has bit sets."""
    tree: dict[str, Any] = defaultdict(list, subsets={})
    splits: list[dict[str, Any]] = []

    def number(node: dict[str, Any]) -> int:
        if "split_feature" in node:
            splits.append(node)
            return len(splits) - 1
        if "leaf_const" in node:
            raise DataError(messages.linear_leaves())
        tree["leaf_value"].append(node["leaf_value"])
        tree["leaf_count"].append(node.get("leaf_count", 0))
        return -len(tree["leaf_value"])

    number(root)
    for index, node in enumerate(splits):
        for key in ("split_feature", "split_gain", "internal_count", "internal_value"):
            tree[key].append(node[key])
        for key in ("left_child", "right_child"):
            tree[key].append(number(node[key]))
        is_subset = node["decision_type"] == "=="
        if is_subset:
            tree["subsets"][index] = node["threshold"].split("||")
        tree["threshold"].append(0 if is_subset else node["threshold"])
        flags = IS_SUBSET * is_subset | MISSING_GOES_LEFT * bool(node["default_left"])
        tree["decision_type"].append(flags | _MISSING_TYPES[node["missing_type"]])
    return tree
