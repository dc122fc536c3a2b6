"""A lesson's text as blocks of words, live figures, formulas and pictures.

The window and the exports all draw this one form, so none of them reads markup, and a figure's value or a
column's name is never taken for any.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_FIGURE = re.compile(r"\{(pinned\.)?(\w+)(?: ([^{}]+))?\}")
_SPACES = re.compile(r"[ \t\r\n]+")
BULLET = "•"


@dataclass(frozen=True)
class Words:
    text: str
    bold: bool = False
    italic: bool = False
    is_figure: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Figure:
    """Such as `{pinned.gain outlook}`."""

    name: str
    argument: str = ""
    of_pinned: bool = False


@dataclass(frozen=True)
class Formula:
    latex: str
    display: bool = False  # If so, it is alone in its block.


@dataclass(frozen=True)
class Picture:
    """It is alone in its block. `pictures.picture_path` finds its file."""

    file: str
    words: str = ""


Span = Words | Figure | Formula | Picture


@dataclass(frozen=True)
class Block:
    spans: tuple[Span, ...]
    marker: str = ""  # The bullet or the number of an item of a list.


Text = tuple[Block, ...]


def parse(source: str, markdown: bool) -> Text:
    """Without `markdown`, only figures and blank lines mean anything."""
    return tuple(_marked_blocks(source) if markdown else _plain_blocks(source))


def words(*paragraphs: str) -> Text:
    """Text in which nothing is markup."""
    return tuple(Block((Words(each),)) for each in paragraphs if each)


def lone_figure(source: str) -> Figure | None:
    found = _FIGURE.fullmatch(source.strip())
    return None if found is None else _figure(found)


def spans_of(text: Text) -> Iterator[Span]:
    return (span for block in text for span in block.spans)


def filled(text: Text, value_of: Callable[[Figure], str], bold: bool = True) -> Text:
    """The text with words in place of each figure."""

    def fill(span: Span) -> Span:
        return Words(value_of(span), bold, is_figure=True) if isinstance(span, Figure) else span

    return tuple(replace(block, spans=tuple(map(fill, block.spans))) for block in text)


def plain(text: Text) -> str:
    """The words of a filled text, with a formula's source and a picture's description."""
    return "\n\n".join(f"{block.marker} {''.join(map(_plain_span, block.spans))}".strip() for block in text)


def _plain_span(span: Span) -> str:
    match span:
        case Words(text=text) | Formula(latex=text) | Picture(words=text):
            return text
    return ""


def _figure(found: re.Match[str]) -> Figure:
    return Figure(found[2], found[3] or "", bool(found[1]))


def _plain_blocks(source: str) -> Iterator[Block]:
    for paragraph in filter(None, (each.strip() for each in source.split("\n\n"))):
        spans: list[Span] = []
        done = 0
        for found in _FIGURE.finditer(paragraph):
            spans += [Words(_SPACES.sub(" ", paragraph[done : found.start()])), _figure(found)]
            done = found.end()
        spans.append(Words(_SPACES.sub(" ", paragraph[done:])))
        yield Block(tuple(span for span in spans if span != Words("")))


def _marked_blocks(source: str) -> Iterator[Block]:
    marker = ""
    for token in _parser().parse(source):
        if token.type == "list_item_open":
            marker = f"{token.info}." if token.info else BULLET
        elif token.type == "math_block":
            yield Block((Formula(token.content.strip(), display=True),))
        elif token.type == "inline":
            for spans in _set_apart(list(_spans(token.children or []))):
                yield Block(spans, marker)
                marker = ""


def _spans(tokens: list[Token]) -> Iterator[Span]:
    depth = {"strong": 0, "em": 0}
    for place, token in enumerate(tokens):
        text = ""
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif token.type == "figure":
            yield token.meta["figure"]
        elif token.tag == "math":
            yield Formula(token.content.strip(), display=token.markup == "$$")
        elif token.type == "image":
            yield Picture(str(token.attrs["src"]), token.content)
        elif token.type == "hardbreak":
            text = "\n"
        elif token.type == "softbreak":
            text = "" if _is_between_wide_letters(tokens, place) else " "
        else:
            text = _SPACES.sub(" ", token.content)
        if text:
            yield Words(text, depth["strong"] > 0, depth["em"] > 0)


def _is_between_wide_letters(tokens: list[Token], place: int) -> bool:
    """Chinese has no spaces, so the end of a line in the file must not make one."""
    before = next((token.content[-1] for token in reversed(tokens[:place]) if token.content), " ")
    after = next((token.content[0] for token in tokens[place:] if token.content), " ")
    return all(east_asian_width(letter) in "WF" for letter in (before, after))


def _set_apart(spans: list[Span]) -> Iterator[tuple[Span, ...]]:
    """A picture or a displayed formula breaks its paragraph."""
    line: list[Span] = []
    for span in spans:
        if isinstance(span, Picture) or (isinstance(span, Formula) and span.display):
            yield from _trimmed(line)
            yield (span,)
            line = []
        else:
            line.append(span)
    yield from _trimmed(line)


def _trimmed(spans: list[Span]) -> Iterator[tuple[Span, ...]]:
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while spans and isinstance(span := spans[end], Words):
            if text := strip(span.text):
                spans[end] = replace(span, text=text)
                break
            del spans[end]
    if spans:
        yield tuple(spans)


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """A picture is named by its file, not by an address."""
        return url


@cache
def _parser() -> MarkdownIt:
    """What is not enabled here, such as HTML and links, stays as it was typed."""
    parser = _Parser("zero").enable(["emphasis", "escape", "newline", "image", "list"])
    # Without spaces and digits beside the signs, "from $5 to $10" is no formula.
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.inline.ruler.at("emphasis", _read_stars)
    parser.inline.ruler.push("figure", _read_figure)
    return parser


def _read_stars(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside stars that touch punctuation, and Chinese has none.

    Underscores mark nothing, since columns and settings have them in their names.
    """
    start, first = state.pos, len(state.delimiters)
    if state.src[start] != "*" or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.posMax][:1]
    for star in state.delimiters[first:]:
        star.open, star.close = bool(after.strip()), bool(before.strip())
    return True


def _read_figure(state: StateInline, silent: bool) -> bool:
    if (found := _FIGURE.match(state.src, state.pos, state.posMax)) is None:
        return False
    if not silent:
        token = state.push("figure", "", 0)
        token.content, token.meta = found[0], {"figure": _figure(found)}
    state.pos = found.end()
    return True
