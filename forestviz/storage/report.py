"""One HTML file that needs no others, runs nothing and fetches nothing."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import Template

from forestviz.resources import ASSETS


class Report:
    """Every piece of text is escaped on its way in."""

    def __init__(self, title: str, subtitle: str) -> None:
        self._title = escape(title)
        self._parts = [f"<h1>{self._title}</h1>", f'<p class="lead">{escape(subtitle)}</p>']

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def notices(self, texts: Iterable[str]) -> None:
        self._parts += [f'<p class="notice">{escape(text)}</p>' for text in texts]

    def table(self, titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        def line(tag: str, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        self._parts += ["<table>", line("th", titles), *(line("td", cells) for cells in rows), "</table>"]

    def picture(self, name: str, png: bytes, width: int) -> None:
        data = base64.b64encode(png).decode()
        size = f'width="{width}" style="min-width: {width * 2 // 3}px"'  # Past that, it scrolls.
        self._parts.append(
            f'<figure><img alt="{escape(name)}" {size} src="data:image/png;base64,{data}"></figure>'
        )

    def folded(self, summary: str, text: str) -> None:
        self._parts.append(
            f"<details><summary>{escape(summary)}</summary><pre>{escape(text)}</pre></details>"
        )

    def html(self, colours: Mapping[str, str]) -> bytes:
        """`colours` are those that the pictures were drawn in, by their names in the template."""
        page = Template((ASSETS / "report.html").read_text(encoding="utf-8"))
        return page.substitute(colours, title=self._title, body="\n".join(self._parts)).encode(
            errors="replace"
        )
