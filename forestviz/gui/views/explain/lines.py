"""A scrolling list in which each line has a name, a small picture and a figure."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from forestviz.gui.look import theme
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import RIGHT, Caption, draw_text, text_width
from forestviz.gui.widgets.tiles import Tiles

MOST_IN_FIGURE = 60
_FIGURE_PICTURES, _WIDEST_FIGURE_NAME = 400, 700


class Lines(Tiles):
    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, height)
        self.names: list[str] = []
        self.texts: list[str] = []
        self._figure_line = height
        self._name_width = self._text_width = 0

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
        most = _WIDEST_FIGURE_NAME if whole_name else box.width() * 0.45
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

    def figure(self, caption: Caption) -> Figure:
        """With whole names, and however far the list is scrolled."""
        count, line = min(len(self.names), MOST_IN_FIGURE), self._figure_line
        width = min(self._name_width, _WIDEST_FIGURE_NAME) + _FIGURE_PICTURES
        top = count * line + self.footer_height() + 8
        caption_height = max(caption.heightForWidth(width), 0)

        def draw(painter: QPainter) -> None:
            for place in range(count):
                box = QRectF(0, place * line, width, line)
                self._draw_line(painter, box, self.picture_box(box, whole_name=True), place, True)
            self.draw_footer(painter, QRectF(0, count * line, width, self.footer_height()))
            caption.draw_in(painter, QRectF(0, top, width, caption_height + 20))

        return Figure(QSize(width, top + caption_height), draw, reads_widgets=True)


def _widest(texts: list[str], size: int) -> int:
    return max((text_width(text, theme.font(size)) for text in sorted(texts, key=len)[-20:]), default=0)
