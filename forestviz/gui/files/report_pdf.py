"""The report as PDF pages. Qt lays out the web page's own markup, so the text can be selected."""

from collections.abc import Iterator
from string import Template
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTextBlock, QTextCursor, QTextDocument, QTextTable

from forestviz.gui.look import theme
from forestviz.gui.widgets.text import RIGHT, draw_text
from forestviz.resources import ASSETS
from forestviz.storage.report import LONG_TABLE, PAGE_WIDTH, Report
from forestviz.text.language import tr
from forestviz.workers import Cancel

_DOTS_PER_INCH = 96
_TOP, _BOTTOM = 56, 68
_CELL_PADDING = 3


class _Break(NamedTuple):
    """A place in the long document where a page may begin."""

    top: float
    titles: QRectF = QRectF()  # Within a table: its first row, which the page repeats.


def pdf_of(report: Report, cancel: Cancel) -> bytes:
    writer, buffer = pdf_writer(report.title, _paper())
    document = document_of(report)
    height = writer.height() - _TOP - _BOTTOM
    pages = list(pages_of(document, height))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate((writer.width() - PAGE_WIDTH) / 2, _TOP)
        for number, parts in enumerate(pages, start=1):
            cancel.check()
            if number > 1:
                writer.newPage()
            _draw_parts(painter, document, parts)
            count = tr("Page {number} of {count}", number=number, count=len(pages))
            draw_text(
                painter, QRectF(0, height + 20, PAGE_WIDTH, 16), count, theme.font(10), theme.MUTED, RIGHT
            )
    return bytes(buffer.data().data())


def _paper() -> QPageSize:
    uses_letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4)


def pdf_writer(title: str, size: QPageSize) -> tuple[QPdfWriter, QBuffer]:
    """With the buffer that it writes to."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("forestviz")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    return writer, buffer


def document_of(report: Report) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(theme.font(13))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    sheet = Template((ASSETS / "report_pdf.css").read_text(encoding="utf-8"))
    document.setDefaultStyleSheet(sheet.substitute(theme.codes()))
    document.setHtml(f"<body>{report.body()}</body>")
    document.setTextWidth(PAGE_WIDTH)
    return document


def pages_of(document: QTextDocument, height: float) -> Iterator[list[QRectF]]:
    """The parts of the document on each page. Qt's own pages would split rows and strand headings."""
    end = _Break(document.size().height())
    breaks, start = [*_breaks(document), end], _Break(0)
    while start is not end:
        limit = start.top + height - start.titles.height()
        stop = next((each for each in reversed(breaks) if start.top < each.top <= limit), _Break(limit))
        yield [start.titles, QRectF(0, start.top, PAGE_WIDTH, stop.top - start.top)]
        start = stop


def _breaks(document: QTextDocument) -> Iterator[_Break]:
    """Before a paragraph that follows no heading, and between the rows of a long table."""
    block = document.begin().next()
    while block.isValid():
        if (table := QTextCursor(block).currentTable()) is not None:
            yield from _row_breaks(document, table)
            block = table.lastCursorPosition().block()
        elif block.length() > 1 and not block.previous().blockFormat().headingLevel():
            yield _Break(_top(document, block))
        block = block.next()


def _row_breaks(document: QTextDocument, table: QTextTable) -> list[_Break]:
    if table.rows() < LONG_TABLE:
        return []
    tops = [_top(document, table.cellAt(row, 0).firstCursorPosition().block()) for row in range(table.rows())]
    return [_Break(top, QRectF(0, tops[0], PAGE_WIDTH, tops[1] - tops[0])) for top in tops[3:-1]]


def _top(document: QTextDocument, block: QTextBlock) -> float:
    padding = 0 if QTextCursor(block).currentTable() is None else _CELL_PADDING
    return document.documentLayout().blockBoundingRect(block).top() - padding


def _draw_parts(painter: QPainter, document: QTextDocument, parts: list[QRectF]) -> None:
    top = 0.0
    for part in (each for each in parts if not each.isEmpty()):
        painter.save()
        painter.translate(0, top - part.top())
        # A line that only touches the edge would be written too, unseen, and found by a search.
        document.drawContents(painter, part.adjusted(0, 0, 0, -0.25))
        painter.restore()
        top += part.height()
