"""The words of a formula, and how a column's name is written among them."""

import re
import unicodedata
from typing import Literal, NamedTuple

from forestviz.table.formulas.tree import FormulaError, Span
from forestviz.text.messages import formulas as messages

MOST_CHARACTERS = 4000
_MOST_BRACKETS = 25
OPERATOR_WORDS = ("and", "or", "not", "in")
VALUE_WORDS = {"true": 1.0, "false": 0.0, "missing": None}

# Other spellings of Python's operators, as spreadsheets, SQL and keyboards have them.
_SPELLINGS = {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "^": "**", "×": "*", "÷": "/", "−": "-"}
_SPELLINGS |= {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "[": "(", "]": ")"}
_SYMBOLS = r"\-+*/%^<>=!&|()\[\],≠≤≥×÷−（），＜＞＝＋－＊／"
_LETTER = rf"[^\s`'\"“”{_SYMBOLS}]"
_TOKEN = re.compile(
    rf"""(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!{_LETTER}))
    |(?P<word>{_LETTER}+)
    |(?P<name>`(?:[^`]|``)*`)
    |(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”)
    |(?P<symbol>\*\*|[<>=!＜＞＝][=＝]|<>|&&|\|\||[{_SYMBOLS}])
    |(?P<unclosed>\S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: Literal["number", "word", "name", "text", "symbol"]  # A name is a column's, in backticks.
    text: str  # Without its quotes. A symbol is spelled as in Python.
    span: Span


def tokens_of(text: str) -> list[Token]:
    if len(text) > MOST_CHARACTERS:
        raise FormulaError(messages.formula_too_long(MOST_CHARACTERS), (MOST_CHARACTERS, len(text)))
    tokens = [_token(found) for found in _TOKEN.finditer(text)]
    if not tokens:
        raise FormulaError(messages.formula_is_empty())
    _check_brackets(tokens, text)
    return tokens


def _token(found: re.Match[str]) -> Token:
    text, span = found[0], found.span()
    match found.lastgroup:
        case "number":
            return Token("number", text, span)
        case "word" if text.lower() in OPERATOR_WORDS:
            return Token("symbol", text.lower(), span)
        case "word":
            return Token("word", text, span)
        case "name" | "text":
            inside = text[1:-1].replace(text[-1] * 2, text[-1])
            return Token("name" if found.lastgroup == "name" else "text", inside, span)
        case "symbol":
            symbol = unicodedata.normalize("NFKC", text)
            return Token("symbol", _SPELLINGS.get(symbol, symbol), span)
    raise FormulaError(messages.quote_not_closed(text), span)


def _check_brackets(tokens: list[Token], text: str) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token[:2] == ("symbol", "("):
            opened.append(token)
        elif token[:2] == ("symbol", ")"):
            if not opened:
                raise FormulaError(messages.out_of_place(text[slice(*token.span)]), token.span)
            opened.pop()
        if len(opened) > _MOST_BRACKETS:
            raise FormulaError(messages.formula_too_complex(), token.span)
    if opened:
        raise FormulaError(messages.bracket_not_closed(), opened[-1].span)


def written_name(name: str) -> str:
    """In backticks, unless it can stand alone."""
    found = _TOKEN.fullmatch(name)
    is_word = found is not None and found.lastgroup == "word"
    is_free = name.lower() not in (*OPERATOR_WORDS, *VALUE_WORDS)
    return name if is_word and is_free else "`" + name.replace("`", "``") + "`"


def with_name_changed(text: str, old: str, new: str) -> str:
    tokens = tokens_of(text)
    for token, following in reversed(list(zip(tokens, [*tokens[1:], None], strict=True))):
        is_function = following is not None and following[:2] == ("symbol", "(")
        if token.kind in ("word", "name") and token.text == old and not is_function:
            text = text[: token.span[0]] + written_name(new) + text[token.span[1] :]
    return text
