"""A scrolling list in which each line has a name, a small picture and a figure."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.figure import Figure, line_height
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, Caption, draw_text, text_width, wrapped
from forestviz.gui.widgets.tiles import Tiles

_LEAST_FIGURE_PICTURE, _WIDEST_FIGURE_NAME, _LEAST_FIGURE_LINE = 140, 460, 20


class Lines(Tiles):
    tallest_figure_line = 44

    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, height)
        self.names: list[str] = []
        self.texts: list[str] = []
        self._name_width = self._text_width = self._figure_name_width = 0

    def show_lines(self, names: list[str], texts: list[str]) -> None:
        self.names, self.texts = names, texts
        self._name_width, self._text_width = _widest(names, 12) + 14, _widest(texts, 11) + 16
        self.show_count(len(names), min(self.current, len(names) - 1))

    def draw_picture(self, painter: QPainter, box: QRectF, place: int, in_figure: bool) -> None:
        raise NotImplementedError

    def draw_footer(self, painter: QPainter, box: QRectF) -> None:
        """What stands under the lines in a figure."""

    def footer_height(self) -> int:
        return 0

    def picture_box(self, box: QRectF, whole_name: bool = False) -> QRectF:
        most = self._figure_name_width if whole_name else box.width() * 0.45
        return box.adjusted(min(self._name_width, most), 0, -self._text_width, 0)

    def draw_item(self, painter: QPainter, box: QRectF, place: int) -> None:
        if place == self.current:
            draw_box(painter, box.adjusted(0, 1, 0, -1), theme.ACCENT_WASH, radius=5)
        self._draw_line(painter, box, self.picture_box(box), place, False)

    def draw(self, painter: QPainter) -> None:
        """For a figure of the pane as it stands."""
        painter.setClipRect(self.rect())
        for place in self.in_view():
            self._draw_line(painter, self.box(place), self.picture_box(self.box(place)), place, True)

    def _draw_line(
        self, painter: QPainter, box: QRectF, picture: QRectF, place: int, in_figure: bool
    ) -> None:
        draw_text(
            painter, QRectF(5, box.top(), picture.left() - 9, box.height()), self.names[place], theme.font(12)
        )
        draw_text(painter, box.adjusted(0, 0, -4, 0), self.texts[place], theme.font(11), theme.MUTED, RIGHT)
        self.draw_picture(painter, picture, place, in_figure)

    def figure(self, caption: Caption, room: QSize, places: Sequence[int]) -> Figure:
        """Of those lines, with whole names. It outgrows `room` only if it must."""
        names = [self.names[place] for place in places]
        for widest in (room.width() // 2, _WIDEST_FIGURE_NAME):  # Names are wrapped if the height allows.
            name_width = self._figure_name_width = min(self._name_width, widest)
            width = max(room.width(), name_width + _LEAST_FIGURE_PICTURE + self._text_width)
            below = self.footer_height() + 8 + max(caption.heightForWidth(width - 5), 0)
            n_wrapped = max((len(wrapped(name, theme.font(12), name_width - 9)) for name in names), default=1)
            least = max(_LEAST_FIGURE_LINE, 14 * n_wrapped + 4)
            if least * len(names) + below <= room.height():
                break
        line = line_height(len(names), room.height() - below, least, self.tallest_figure_line)
        bottom = len(names) * line

        def draw(painter: QPainter) -> None:
            for at, place in enumerate(places):
                box = QRectF(0, at * line, width, line)
                self._draw_line(painter, box, self.picture_box(box, whole_name=True), place, True)
            self.draw_footer(painter, QRectF(0, bottom, width, self.footer_height()))
            caption.draw_in(painter, QRectF(5, bottom + self.footer_height() + 8, width - 5, below))

        return Figure(QSize(width, bottom + below), draw, reads_widgets=True)


def _widest(texts: list[str], size: int) -> int:
    return max((text_width(text, theme.font(size)) for text in sorted(texts, key=len)[-20:]), default=0)
