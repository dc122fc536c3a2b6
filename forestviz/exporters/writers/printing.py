"""Print expressions as a list of named steps, for the targets that are text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from forestviz.exporters.expressions import Expression, in_order

_ATOMS = ("constant", "cell")
_REPEATING = ("lookup", "median")  # A target may write their operands many times.
_NESTING = {"case": 6, "+": 3, "-": 3, "*": 3, "/": 3}  # Entries on a parser's stack. Any other takes 4.


class Step(NamedTuple):
    name: str
    text: str
    stage: int  # It uses only the steps of earlier stages.
    about: str


class _Printed(NamedTuple):
    text: str
    nesting: int
    stage: int


class Printer:
    """An expression becomes a step if it has a name, is used twice, or is too deep for the parser."""

    templates: ClassVar[Mapping[str, str]]  # By operation. {all} is its operands with commas between them.
    joiners: ClassVar[Mapping[str, str]]  # For the operations that stand between their operands.

    def __init__(self, deepest: int) -> None:
        self._deepest = deepest
        self.steps: list[Step] = []

    def print(self, results: Sequence[Expression]) -> list[str]:
        expressions = in_order(results)
        uses = Counter(results)
        for each in expressions:
            uses.update(each.operands * (2 if each.operation in _REPEATING else 1))
        printed: dict[Expression, _Printed] = {}
        for each in expressions:
            operands = [printed[operand] for operand in each.operands]
            text = self.text_of(each, [operand.text for operand in operands])
            nesting = max((part.nesting + _NESTING.get(each.operation, 4) for part in operands), default=0)
            stage = max((operand.stage for operand in operands), default=0)
            if each.operation not in _ATOMS and (each.name or uses[each] > 1 or nesting > self._deepest):
                self.steps.append(
                    Step(self.step_name(len(self.steps) + 1, each.name), text, stage, each.name)
                )
                text, nesting, stage = self.steps[-1].name, 0, stage + 1
            printed[each] = _Printed(text, nesting, stage)
        return [printed[each].text for each in results]

    def text_of(self, expression: Expression, operands: list[str]) -> str:
        if (joiner := self.joiners.get(expression.operation)) is not None:
            return f"({joiner.join(operands)})"
        return self.templates[expression.operation].format(*operands, all=", ".join(operands))

    def step_name(self, number: int, about: str) -> str:
        raise NotImplementedError


ARITHMETIC = {sign: f" {sign} " for sign in "+-*/"}
COMPARISONS = {sign: f"{{0}} {sign} {{1}}" for sign in ("<", "<=", ">", ">=")}
