"""The report's markup: one HTML file that needs no others, runs nothing and fetches nothing.

It keeps to the part of HTML that Qt can lay out too, so the PDF is made from the same body.
"""

import base64
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from string import Template
from typing import NamedTuple

from forestviz.resources import ASSETS
from forestviz.text.catalogue import LANGUAGES, current_language

PAGE_WIDTH = 660  # Of the text on paper, in CSS pixels.
LONG_TABLE = 12  # Rows. A shorter table stays on one page.
_LONG_WORD = re.compile(r"\S{25}")  # A browser may break such a word, or it would widen its table.
_TALLEST = 820  # A picture must fit on one page, under a heading.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufdd0\ufdd1\ufffc]")


class Picture(NamedTuple):
    title: str
    png: Callable[[], bytes]
    width: int
    height: int


def escaped(text: str) -> str:
    """A control character in a name could reverse or end the text around it."""
    return escape(_CONTROL.sub("\ufffd", text))


class Report:
    """Every piece of text is escaped on its way in."""

    def __init__(self, title: str, *leads: str) -> None:
        self.title = title
        self._parts = [f"<h1>{escaped(title)}</h1>"]
        for lead in leads:
            self.paragraph(lead, "lead")

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{escaped(text)}</h{level}>")

    def paragraph(self, text: str, style: str = "text") -> None:
        if text:
            self._parts.append(f'<p class="{style}">{escaped(text)}</p>')

    def note(self, text: str) -> None:
        """In small print, about what stands above it."""
        self.callout(text, "note")

    def callout(self, text: str, style: str = "callout") -> None:
        """As a table, which Qt can pad, and which stays on the page of what comes before it."""
        if text:
            self._table("attached", [_line("td", [text], [style])])

    def headlines(self, scores: Iterable[Sequence[str]]) -> None:
        """Side by side. Each has a name, a value and a remark."""
        lines = zip(("name", "value", "remark"), zip(*scores, strict=True), strict=True)
        self._table("headlines", [_line("td", cells, [style] * len(cells)) for style, cells in lines])

    def checklist(self, checks: Iterable[tuple[bool, str]]) -> None:
        marks = {True: '<td class="passed" width="22">✓</td>', False: '<td class="failed" width="22">!</td>'}
        self._table(
            "checks", [f"<tr>{marks[is_passed]}<td>{escaped(text)}</td></tr>" for is_passed, text in checks]
        )

    def table(
        self, titles: Sequence[str], rows: Iterable[Sequence[str]], numbers: Sequence[int] = ()
    ) -> None:
        """The columns at the positions in `numbers` are set to the right."""
        styles = ["number" if place in numbers else "words" for place in range(len(titles))]
        head = f"<thead>{_line('th', titles, styles)}</thead>"
        lines = [_line("td", cells, styles) for cells in rows]
        self._table("long" if len(lines) + 1 >= LONG_TABLE else "short", [head, *lines])

    def _table(self, style: str, lines: list[str]) -> None:
        self._parts += [f'<table class="{style}" width="100%" cellspacing="0">', *lines, "</table>"]

    def picture(self, picture: Picture) -> None:
        factor = min(1, PAGE_WIDTH / picture.width, _TALLEST / picture.height)
        size = f'width="{int(picture.width * factor)}" height="{int(picture.height * factor)}"'
        source = f"data:image/png;base64,{base64.b64encode(picture.png()).decode()}"
        self._parts.append(
            f'<p class="figure"><img alt="{escaped(picture.title)}" {size} src="{source}"></p>'
        )

    def listing(self, text: str) -> None:
        self._parts.append(f"<pre>{escaped(text)}</pre>")

    def body(self) -> str:
        return "\n".join(self._parts)

    def html(self, colours: Mapping[str, str]) -> bytes:
        """`colours` are those that the pictures were drawn in, by their names in the template."""
        page = Template((ASSETS / "report.html").read_text(encoding="utf-8"))
        language = LANGUAGES[current_language()].tag
        return page.substitute(
            colours, language=language, title=escaped(self.title), body=self.body()
        ).encode()


def _line(tag: str, cells: Sequence[str], styles: Sequence[str]) -> str:
    marked = []
    for cell, style in zip(cells, styles, strict=True):
        breaks = " breaks" if _LONG_WORD.search(cell) else ""
        marked.append(f'<{tag} class="{style}{breaks}">{escaped(cell)}</{tag}>')
    return f"<tr>{''.join(marked)}</tr>"
