"""From a formula's text to its tree.

Python's parser only finds the grouping. It is given a placeholder for each name and value, so it never sees
the user's text, and any of its nodes that is not listed here is refused.
"""

import ast
import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from itertools import accumulate, islice, pairwise

import pandas as pd

from forestviz.table.formulas.checking import Checker, Piece
from forestviz.table.formulas.functions import NAMED
from forestviz.table.formulas.tokens import VALUE_WORDS, Token, tokens_of, written_name
from forestviz.table.formulas.tree import Call, FormulaError, Node, Reference, Span, Type, Value, nodes_of
from forestviz.table.schema import Column, Kind
from forestviz.text.messages import formulas as messages

_DEEPEST = 100
_MOST_NODES = 3000
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.Pow: "^",
    ast.Eq: "=",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.And: "and",
    ast.Or: "or",
}
_TYPES = {Kind.NUMBER: Type.NUMBER, Kind.DATE: Type.DATE, Kind.MONTH: Type.DATE, Kind.TIME: Type.TIME}


def parse(text: str, frame: pd.DataFrame) -> Node:
    """`frame` has the columns that it may use. Any text gives either a tree or a `FormulaError`."""
    return _Parser(text, frame).tree()


class _Parser:
    def __init__(self, text: str, frame: pd.DataFrame) -> None:
        self._text = text
        self._names = list(map(str, frame.columns))
        self._column_named: Callable[[str], Column] = cache(lambda name: Column.of(frame[str(name)]))
        self._checker = Checker(self._column_named)
        self._tokens = tokens_of(text)
        self._words = [token.text if token.kind == "symbol" else "x" for token in self._tokens]
        self._starts = [0, *accumulate(len(word) + 1 for word in self._words)][:-1]

    def tree(self) -> Node:
        self._check_neighbours()
        try:
            expression = ast.parse(" ".join(self._words), mode="eval").body
        except SyntaxError as error:
            token = self._tokens[bisect_right(self._starts, (error.offset or 1) - 1) - 1]
            raise self._out_of_place(token.span) from None
        except (RecursionError, MemoryError):  # The parser's own limits on depth.
            raise FormulaError(messages.formula_too_complex()) from None
        return self._piece(expression, 0).node

    def _check_neighbours(self) -> None:
        for before, after in pairwise(self._tokens):
            if "symbol" not in (before.kind, after.kind):
                span = before.span[0], after.span[1]
                if spaced := [
                    name for name in self._names if self._text.startswith(name, span[0]) and " " in name
                ]:
                    name = max(spaced, key=len)
                    raise FormulaError(
                        messages.write_name_as(written_name(name)), (span[0], span[0] + len(name))
                    )
                raise FormulaError(messages.operator_needed(self._text[slice(*span)]), span)
        if self._words[-1] not in ("x", ")"):
            raise FormulaError(messages.formula_ends_too_soon(), self._tokens[-1].span)

    def _out_of_place(self, span: Span) -> FormulaError:
        return FormulaError(messages.out_of_place(self._text[slice(*span)]), span)

    def _first_token(self, expression: ast.expr) -> Token:
        return self._tokens[bisect_left(self._starts, expression.col_offset)]

    def _piece(self, expression: ast.expr, depth: int) -> Piece:
        last = self._tokens[bisect_left(self._starts, expression.end_col_offset or 0) - 1]
        span = self._first_token(expression).span[0], last.span[1]
        node = None if depth > _DEEPEST else self._node(expression, span, depth + 1)
        # A chain of comparisons uses its middle twice, so a tree can be far larger than its text.
        if node is None or any(islice(nodes_of(node), _MOST_NODES, None)):
            raise FormulaError(messages.formula_too_complex(), span)
        return Piece(node, self._text[slice(*span)], span)

    def _node(self, expression: ast.expr, span: Span, depth: int) -> Node:
        def call(name: str, *arguments: ast.expr) -> Node:
            return self._checker.call(name, [self._piece(each, depth) for each in arguments], span)

        match expression:
            case ast.Name():
                return self._leaf(self._first_token(expression))
            case ast.UnaryOp(ast.Not(), operand):
                return call("not", operand)
            case ast.UnaryOp(ast.USub(), operand):
                return self._checker.negative(self._piece(operand, depth))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return call(_OPERATORS[type(operator)], left, right)
            case ast.BoolOp(operator, values):
                return call(_OPERATORS[type(operator)], *values)
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [listed]):
                among = call("in", left, *(listed.elts if isinstance(listed, ast.Tuple) else [listed]))
                return among if isinstance(operator, ast.In) else Call(Type.TRUTH, "not", (among,))
            case ast.Compare(left, operators, others) if all(type(each) in _OPERATORS for each in operators):
                pairs = pairwise([self._piece(each, depth) for each in (left, *others)])
                tests = tuple(
                    self._checker.call(_OPERATORS[type(operator)], pair, span)
                    for operator, pair in zip(operators, pairs, strict=True)
                )
                return tests[0] if len(tests) == 1 else Call(Type.TRUTH, "and", tests)
            case ast.Call(ast.Name() as name, arguments, []):
                return call(self._function(self._first_token(name)), *arguments)
            case ast.Tuple([_, _, *_]):
                raise FormulaError(messages.comma_out_of_place(), span)
        raise self._out_of_place(span)

    def _function(self, token: Token) -> str:
        if (name := token.text.lower()) not in NAMED:
            nearest = get_close_matches(name, NAMED, 1)
            raise FormulaError(messages.no_such_function(token.text, "".join(nearest)), token.span)
        return name

    def _leaf(self, token: Token) -> Node:
        if token.kind == "text":
            return Value(Type.TEXT, token.text)
        if token.kind == "number":
            if math.isinf(number := float(token.text)):
                raise FormulaError(messages.number_too_large(token.text), token.span)
            return Value(Type.NUMBER, number)
        if token.kind == "word" and token.text.lower() in VALUE_WORDS:
            value = VALUE_WORDS[token.text.lower()]
            return Value(Type.MISSING if value is None else Type.TRUTH, value)
        if token.text not in self._names:
            by_fold = {name.casefold(): name for name in self._names}
            nearest = [
                written_name(by_fold[each]) for each in get_close_matches(token.text.casefold(), by_fold, 1)
            ]
            raise FormulaError(messages.no_such_column(token.text, "".join(nearest)), token.span)
        return Reference(_TYPES.get(self._column_named(token.text).kind, Type.TEXT), token.text)
