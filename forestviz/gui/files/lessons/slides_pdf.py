"""A lesson as PDF slides: a page for each step, and then the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter

from forestviz.analysis.lessons.format import Lesson
from forestviz.analysis.lessons.markup import Block, Text, Words, words
from forestviz.analysis.lessons.step_text import Asked
from forestviz.gui.files.lessons import panes_picture
from forestviz.gui.files.report_pdf import pdf_writer
from forestviz.gui.look import theme
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.rich_text import TextLayout
from forestviz.gui.widgets.text import draw_text
from forestviz.storage.lessons.slide import Slide, choice_letter, right_answers
from forestviz.text.language import tr
from forestviz.workers import Cancel

_INCHES = QSizeF(40 / 3, 7.5)  # As usual for slides of 16:9.
_PAGE = QRectF(0, 0, 1040, panes_picture.SIZE.height())
_PICTURE = QRectF(QPointF(_PAGE.width() - panes_picture.SIZE.width(), 0), QSizeF(panes_picture.SIZE))
_BESIDE = QRectF(22, 44, _PICTURE.left() - 42, _PAGE.height() - 86)  # For the text.
_ALONE = QRectF(22, 44, _PAGE.width() - 44, _BESIDE.height())
_SIZES = range(17, 11, -1)  # Of type. Text that fits in none goes on to another page.
_GAP, _PADDING = 0.55, 0.45  # In ems.


class _Part(NamedTuple):
    """It is never divided between pages."""

    text: Text
    style: Literal["title", "text", "bold", "prompt", "choice"] = "text"


class _Page(NamedTuple):
    place: str
    parts: Sequence["_Laid"]
    picture: bytes | None


class _Laid:
    def __init__(self, part: _Part, width: float, size: int, folder: Path) -> None:
        self._style, self._width = part.style, width
        self._padding = _PADDING * size if part.style in ("prompt", "choice") else 0
        pixels = {"title": size + 5, "prompt": size - 1, "choice": size - 1}.get(part.style, size)
        is_bold = part.style in ("title", "bold")
        self._layout = TextLayout(part.text, width - 3 * self._padding, pixels, folder, is_bold)
        self._inner_height = self._layout.height + 2 * self._padding
        self.height = self._inner_height + _GAP * size * (0.6 if part.style == "choice" else 1)

    def draw(self, painter: QPainter) -> None:
        box = QRectF(0, 0, self._width, self._inner_height)
        if self._style == "prompt":
            draw_box(painter, box, theme.ACCENT_WASH, theme.ACCENT_TINT, radius=7)
        elif self._style == "choice":
            draw_box(painter, box, theme.PAPER, theme.BORDER, radius=7)
        self._layout.draw(painter, QPointF(1.5 * self._padding, self._padding))


def slides_pdf(lesson: Lesson, slides: Sequence[Slide], cancel: Cancel) -> bytes:
    title = lesson.translated(lesson.title)
    writer, buffer = pdf_writer(title, QPageSize(_INCHES, QPageSize.Unit.Inch))
    with QPainter(writer) as painter:
        painter.setRenderHints(QPainter.RenderHint.LosslessImageRendering | QPainter.RenderHint.Antialiasing)
        painter.scale(scale := writer.width() / _PAGE.width(), scale)
        for number, page in enumerate(_pages(slides, lesson.path.parent)):
            cancel.check()
            if number:
                writer.newPage()
            _draw(painter, page, title)
    return bytes(buffer.data().data())


def _pages(slides: Sequence[Slide], folder: Path) -> Iterator[_Page]:
    numbered = list(enumerate(slides, start=1))
    for number, slide in numbered:
        place = tr("Step {number} of {n_steps}", number=number, n_steps=len(slides))
        yield from _fitted(place, list(_step_parts(slide)), slide.panes, folder)
    asked = [(number, slide.text.question) for number, slide in numbered if slide.text.question is not None]
    if answers := [_answer_part(*each) for each in asked]:
        yield from _fitted(tr("Answers"), answers, None, folder)
    for number, slide in numbered:
        if slide.solution is not None:
            parts = [_Part(words(tr("The algorithm's tree")), "title"), _Part(words(_step_name(number)))]
            yield from _fitted(tr("Answers"), parts, slide.solution, folder)


def _step_name(number: int) -> str:
    return tr("Step {number}", number=number)


def _step_parts(slide: Slide) -> Iterator[_Part]:
    yield _Part(words(slide.title), "title")
    yield from (_Part((block,)) for block in slide.text.text)
    if slide.text.action:
        yield _Part(slide.text.action, "prompt")
    if (asked := slide.text.question) is not None:
        yield _Part(asked.ask, "bold")
        for place, choice in enumerate(asked.choices):
            yield _Part(_marked(choice, choice_letter(place)), "choice")


def _answer_part(number: int, asked: Asked) -> _Part:
    heading = (Block((Words(_step_name(number), bold=True),)),)
    marks = [choice_letter(place) for place in sorted(asked.right_choices)] or ["✓"]
    right = (_marked(text, mark) for text, mark in zip(right_answers(asked), marks, strict=True))
    return _Part(sum(right, heading + asked.ask) + asked.because, "choice")


def _marked(text: Text, marker: str) -> Text:
    return tuple(replace(block, marker=marker) for block in text[:1]) + text[1:]


def _fitted(place: str, parts: list[_Part], picture: bytes | None, folder: Path) -> Iterator[_Page]:
    room = _ALONE if picture is None else _BESIDE
    for size in _SIZES[:1] if picture is None else _SIZES:
        laid = [_Laid(part, room.width(), size, folder) for part in parts]
        if _height(laid) <= room.height():
            break
    page: list[_Laid] = []
    for part in laid:
        if page and _height([*page, part]) > room.height():
            yield _Page(place, page, picture)
            page = []
        page.append(part)
    yield _Page(place, page, picture)


def _height(parts: Sequence[_Laid]) -> float:
    return sum(part.height for part in parts)


def _draw(painter: QPainter, page: _Page, title: str) -> None:
    if page.picture is not None:
        painter.drawImage(_PICTURE, QImage.fromData(page.picture))
    font, width = theme.font(13), _BESIDE.width()
    for text, top in ((page.place, 18), (title, _BESIDE.bottom() + 8)):
        draw_text(painter, QRectF(_BESIDE.left(), top, width, 20), text, font, theme.MUTED)
    painter.save()
    painter.translate(_BESIDE.topLeft())
    painter.scale(scale := min(1, _BESIDE.height() / _height(page.parts)), scale)  # One part may be too tall.
    for part in page.parts:
        part.draw(painter)
        painter.translate(0, part.height)
    painter.restore()
