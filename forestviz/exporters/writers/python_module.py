"""A program as a Python module. The trees are data in it, which loads many times faster than code would."""

import json
import math
from string import Template
from typing import Any

from forestviz.exporters.binary_trees import Fork, Node, forks_of
from forestviz.exporters.expressions import Expression, Folding
from forestviz.exporters.lowering.program import Portable, lower
from forestviz.exporters.writers.printing import ARITHMETIC, COMPARISONS, Printer
from forestviz.resources import ASSETS
from forestviz.text.messages import exports as messages
from forestviz.workers import Cancel

MOST_SPLITS = 5_000_000
_DEEPEST = 200


def write_python(portable: Portable, cancel: Cancel) -> str:
    program = lower(portable, MOST_SPLITS, messages.too_large("Python", MOST_SPLITS), cancel)
    printer = _PythonPrinter()
    answer, *probabilities = printer.print(program.results)
    lines = [
        f"{step.name} = {step.text}" + (f"  # {step.about!r}" if step.about else "") for step in printer.steps
    ]
    if program.classes:
        lines.append(f"return CLASSES[int({answer})], [{', '.join(probabilities)}]")
    else:
        lines.append(f"return {answer}, []")
    return Template((ASSETS / "exported_model.txt").read_text(encoding="utf-8")).substitute(
        columns=_literal({each.name: each.type for each in program.inputs}),
        classes=_literal(list(program.labels)),
        lookups="".join(f"    {_literal(codes)},\n" for codes in printer.lookups),
        steps="\n    ".join(lines),
        trees=",\n".join("[" + ",\n".join(map(_as_json, trees)) + "]" for trees in printer.sums),
    )


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"{'-' if value < 0 else ''}math.{abs(value)}"
    return repr(value)


def _as_json(tree: Fork) -> str:
    """The forks, and a child as either its leaf's float or its fork's position."""
    places = {fork: place for place, fork in enumerate(forks_of(tree))}

    def child(node: Node) -> float:
        return places[node] if isinstance(node, Fork) else float(node)

    forks = [
        (each.feature, each.test, each.missing_share, child(each.left), child(each.right)) for each in places
    ]
    return json.dumps(forks, separators=(",", ":"))


class _PythonPrinter(Printer):
    joiners = ARITHMETIC | {"and": " and ", "or": " or "}
    templates = COMPARISONS | {
        "=": "{0} == {1}",
        "missing": "math.isnan({0})",
        "known": "not math.isnan({0})",
        "floor": "({0} // 1)",
        "abs": "abs({0})",
        "ln": "math.log({0})",
        "power": "math.pow({all})",
        "least": "min({all})",
        "greatest": "max({all})",
        "seconds": "{0}",
        **{name: f"math.{name}({{0}})" for name in ("sqrt", "exp", "sin", "cos")},
    }

    def __init__(self) -> None:
        super().__init__(_DEEPEST)
        self.lookups: list[dict[Any, float]] = []
        self.sums: list[tuple[Fork, ...]] = []

    def step_name(self, number: int, about: str) -> str:
        return f"x{number}"

    def text_of(self, expression: Expression, operands: list[str]) -> str:
        detail = expression.detail
        match expression.operation:
            case "constant":
                return _literal(detail)
            case "cell":
                return f"row, {detail.name!r}"
            case "text":
                is_folded = detail is Folding.SPACES_AND_CAPITALS
                return f"_text({operands[0]}, trim={bool(detail)}, lower={is_folded})"
            case "number" | "iso":
                return f"_parse({operands[0]}, {_literal(detail)})"
            case "lookup":
                self.lookups.append(detail.folded)
                return f"_look_up(_LOOKUPS[{len(self.lookups) - 1}], {operands[0]}, {_literal(detail.other)})"
            case "case":
                pairs = zip(operands[::2], operands[1::2], strict=False)
                branches = "".join(f"{value} if {condition} else " for condition, value in pairs)
                return f"({branches}{operands[-1]})"
            case "in":
                return f"{operands[0]} in {_literal(detail)}"
            case "not in":
                return f"_is_other({operands[0]}, {_literal(detail)})"
            case "trees":
                self.sums.append(detail)
                return f"_sum(_TREES[{len(self.sums) - 1}], [{', '.join(operands)}])"
            case "median":
                return f"_median([{', '.join(operands)}], {_literal(detail[0])}, {detail[1]!r})"
        return super().text_of(expression, operands)
