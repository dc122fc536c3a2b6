"""A program as an ONNX model. Every value is a column of 64-bit floats, of shape (rows, 1)."""

import math
from collections.abc import Sequence
from functools import reduce
from importlib.metadata import version
from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, load_from_string, numpy_helper

from forestviz.errors import DataError
from forestviz.exporters.binary_trees import Fork, Node, as_expression, forks_of
from forestviz.exporters.expressions import (
    INFINITIES,
    Expression,
    Folding,
    Input,
    Lookup,
    combine,
    expanded,
    in_order,
)
from forestviz.exporters.lowering.program import Portable, Program, TooLarge, lower
from forestviz.text.messages import exports as messages
from forestviz.workers import Cancel

MOST_SPLITS = 5_000_000
MOST_SHARING_SPLITS = 20_000  # Each takes a dozen operators, which a runtime loads slowly.
_ML = "ai.onnx.ml"
_OPSETS, _IR_VERSION = {"": 21, _ML: 5}, 10
_UP_TO, _MEMBER = 0, 6  # Modes of a TreeEnsemble's node.
_OPERATORS = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "power": "Pow",
    "least": "Min",
    "greatest": "Max",
    "<": "Less",
    "<=": "LessOrEqual",
    "=": "Equal",
    ">": "Greater",
    ">=": "GreaterOrEqual",
    "and": "And",
    "or": "Or",
    "missing": "IsNaN",
    "ln": "Log",
    **{name: name.title() for name in ("floor", "abs", "sqrt", "exp", "sin", "cos")},
}
_MEANINGS = {
    "number": "A number. NaN is missing.",
    "text": "A text. An empty one is missing.",
    "date": "Seconds since 1970-01-01 00:00 UTC. NaN is missing.",
    "time": "Seconds since midnight. NaN is missing.",
}


def write_onnx(portable: Portable, cancel: Cancel) -> bytes:
    too_large = messages.too_large("ONNX", MOST_SPLITS)
    program = lower(portable, MOST_SPLITS, too_large, cancel)
    names = [each.name for each in program.inputs]
    if "" in names:
        raise DataError(messages.name_is_empty("ONNX"))
    sums = [each.detail for each in in_order(program.results) if each.operation == "trees"]
    if sum(tree.size for trees in sums for tree in trees if _shares_rows(tree)) > MOST_SHARING_SPLITS:
        raise TooLarge(messages.too_large_for_onnx(MOST_SHARING_SPLITS))
    graph, results = _Graph(program.inputs), expanded(program.results, _without_sharing)
    for expression in in_order(results):
        cancel.check()
        graph.add(expression)
    outputs = graph.outputs(program, results)
    model = helper.make_model(
        helper.make_graph(
            graph.nodes, "model", list(map(_declared, program.inputs)), outputs, graph.constants
        ),
        opset_imports=[helper.make_opsetid(*each) for each in _OPSETS.items()],
        ir_version=_IR_VERSION,
        producer_name="forestviz",
        producer_version=version("forestviz"),
    )
    helper.set_model_props(model, {f"class {place}": name for place, name in enumerate(program.classes)})
    return bytes(model.SerializeToString())


def signature_of(data: bytes) -> str:
    """The inputs and the outputs of an ONNX file, in its own notation."""
    graph = load_from_string(data).graph

    def listed(values: Sequence[Any]) -> str:
        types = (helper.printable_type(each.type).replace("rowsx", "rows × ") for each in values)
        return "".join(f"  {each.name}: {text}\n" for each, text in zip(values, types, strict=True))

    return f"input\n{listed(graph.input)}output\n{listed(graph.output)}"


def _declared(column: Input) -> Any:
    kind = TensorProto.STRING if column.type == "text" else TensorProto.DOUBLE
    return helper.make_tensor_value_info(column.name, kind, ["rows", 1], _MEANINGS[column.type])


def _shares_rows(tree: Fork) -> bool:
    return any(fork.shares_rows for fork in forks_of(tree))


def _without_sharing(expression: Expression) -> Expression:
    """A TreeEnsemble sends a row down one branch, so C4.5's trees are spelled out."""
    if expression.operation != "trees":
        return expression
    sharing = [tree for tree in expression.detail if _shares_rows(tree)]
    parts = [as_expression(tree, expression.operands) for tree in sharing]
    if plain := tuple(tree for tree in expression.detail if tree not in sharing):
        parts.append(Expression("trees", expression.operands, plain))
    return combine("+", parts)


def _tensor(values: Any, dtype: Any = np.float64, name: str | None = None) -> Any:
    return numpy_helper.from_array(np.array(values, dtype), name)


class _Graph:
    def __init__(self, inputs: Sequence[Input]) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._taken = {each.name for each in inputs}
        self._free_names = (name for number in count() if (name := f"v{number}") not in self._taken)
        self._names: dict[Expression, str] = {}
        self._numbers: dict[str, str] = {}
        self._matrices: dict[tuple[Expression, ...], str] = {}
        self._shape = self._node("Shape", inputs[0].name)

    def _node(
        self, operator: str, *inputs: str, domain: str = "", output: str = "", **attributes: Any
    ) -> str:
        output = output or next(self._free_names)
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def _constant(self, values: Any, dtype: Any = np.float64) -> str:
        self.constants.append(_tensor(values, dtype, next(self._free_names)))
        return str(self.constants[-1].name)

    def _number(self, number: float) -> str:
        if repr(number) not in self._numbers:
            name = self._constant(number)
            # onnxruntime drops an addition of 0 or a product with 1, and judges those in float32.
            if 0 < abs(number) < 1e-30 or 0 < abs(number - 1) < 1e-6:
                name = self._node("Expand", name, self._shape)
            self._numbers[repr(number)] = name
        return self._numbers[repr(number)]

    def _side_by_side(self, columns: tuple[Expression, ...]) -> str:
        """A constant is repeated for each row."""
        if columns not in self._matrices:
            whole = [self._node("Expand", self._names[each], self._shape) for each in columns]
            self._matrices[columns] = self._node("Concat", *whole, axis=1)
        return self._matrices[columns]

    def add(self, expression: Expression) -> None:
        self._names[expression] = self._value_of(
            expression, [self._names[each] for each in expression.operands]
        )

    def _value_of(self, expression: Expression, operands: list[str]) -> str:
        detail = expression.detail
        match expression.operation:
            case "constant":
                return self._number(detail)
            case "cell":
                return str(detail.name)
            case "number" if INFINITIES[0] in detail:
                return self._node("Where", self._node("IsInf", *operands), self._number(math.nan), *operands)
            case "number" | "text" | "iso" | "seconds":
                return operands[0]
            case "known":
                return self._node("Equal", operands[0], operands[0])
            case "lookup":
                return self._lookup(operands[0], detail, expression.operands[0].operation == "text")
            case "in" | "not in" as operation:
                flags = self._lookup(operands[0], Lookup(dict.fromkeys(detail, 1.0), 0.0), is_text=False)
                return self._node("Equal", flags, self._number(float(operation == "in")))
            case "case":
                value = operands[-1]
                for place in range(len(operands) - 3, -1, -2):
                    value = self._node("Where", operands[place], operands[place + 1], value)
                return value
            case "trees":
                features = self._side_by_side(expression.operands)
                return self._node("TreeEnsemble", features, domain=_ML, **_tree_attributes(detail))
            case "median":
                return self._median(self._side_by_side(expression.operands), *detail)
        operator = _OPERATORS[expression.operation]
        if len(operands) == 1:
            return self._node(operator, *operands)
        return reduce(lambda left, right: self._node(operator, left, right), operands)

    def _lookup(self, key: str, lookup: Lookup, is_text: bool) -> str:
        codes = _with_variants(lookup) if is_text else lookup.codes | {math.nan: math.nan}
        keys = {"keys_strings": list(codes)} if is_text else {"keys_tensor": _tensor(list(codes))}
        values = {"values_tensor": _tensor(list(codes.values())), "default_tensor": _tensor([lookup.other])}
        return self._node("LabelEncoder", key, domain=_ML, **keys, **values)

    def _median(self, values: str, weights: Sequence[float], half: float) -> str:
        ordered, owners = next(self._free_names), next(self._free_names)
        n_trees = self._constant([len(weights)], np.int64)
        self.nodes.append(helper.make_node("TopK", [values, n_trees], [ordered, owners], axis=1, largest=0))
        in_turn = self._node("Gather", self._constant(weights), owners)
        below = self._node("CumSum", in_turn, self._constant(1, np.int64))
        has_half = self._node("GreaterOrEqual", below, self._number(half))
        candidates = self._node("Where", has_half, ordered, self._number(math.inf))
        return self._node("ReduceMin", candidates, self._constant([1], np.int64))

    def outputs(self, program: Program, results: list[Expression]) -> list[Any]:
        def output(name: str, value: str, kind: int, shape: list[str | int]) -> Any:
            while name in self._taken:
                name = f"model {name}"
            return helper.make_tensor_value_info(self._node("Identity", value, output=name), kind, shape)

        answer = self._node("Squeeze", self._side_by_side((results[0],)), self._constant([1], np.int64))
        if not program.classes:
            return [output("prediction", answer, TensorProto.DOUBLE, ["rows"])]
        labels = self._constant(program.labels, object if isinstance(program.labels[0], str) else None)
        kind = self.constants[-1].data_type
        label = self._node("Gather", labels, self._node("Cast", answer, to=TensorProto.INT64))
        probabilities = self._side_by_side(tuple(results[1:]))
        return [
            output("prediction", label, kind, ["rows"]),
            output("probabilities", probabilities, TensorProto.DOUBLE, ["rows", len(program.classes)]),
        ]


def _with_variants(lookup: Lookup) -> dict[str, float]:
    """ONNX has no portable way to trim a text or to change its capitals, so the usual variants are listed."""
    codes = {"": math.nan} | lookup.codes
    variants: dict[str, float] = {}
    for text, code in lookup.codes.items() if lookup.folding else ():
        cased = [text]
        if lookup.folding is Folding.SPACES_AND_CAPITALS and text.isascii():
            cased += text.lower(), text.upper(), text.title()
        variants |= {variant: code for each in cased for variant in (each, f" {each}", f"{each} ")}
    return variants | codes


def _tree_attributes(trees: Sequence[Fork]) -> dict[str, Any]:
    forks = [fork for tree in trees for fork in forks_of(tree)]
    places = {fork: place for place, fork in enumerate(forks)}
    leaves: list[float] = []

    def place_of(node: Node) -> int:
        if isinstance(node, Fork):
            return places[node]
        leaves.append(node)
        return len(leaves) - 1

    attributes = {
        "n_targets": 1,
        "tree_roots": [places[tree] for tree in trees],
        "nodes_featureids": [fork.feature for fork in forks],
        "nodes_modes": _tensor(
            [_MEMBER if isinstance(fork.test, tuple) else _UP_TO for fork in forks], np.uint8
        ),
        "nodes_splits": _tensor([0 if isinstance(fork.test, tuple) else fork.test for fork in forks]),
        "nodes_missing_value_tracks_true": [int(fork.missing_share) for fork in forks],
        "nodes_truenodeids": [place_of(fork.left) for fork in forks],
        "nodes_trueleafs": [int(not isinstance(fork.left, Fork)) for fork in forks],
        "nodes_falsenodeids": [place_of(fork.right) for fork in forks],
        "nodes_falseleafs": [int(not isinstance(fork.right, Fork)) for fork in forks],
        "leaf_targetids": [0] * len(leaves),
        "leaf_weights": _tensor(leaves),
    }
    if members := [code for fork in forks if isinstance(fork.test, tuple) for code in (*fork.test, math.nan)]:
        attributes["membership_values"] = _tensor(members)
    return attributes
