"""Draw an impurity curve with its points, each named where there is room."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from forestviz.analysis.arithmetic.impurity_curve import SHARES, ImpurityCurve, Point
from forestviz.gui.look import theme
from forestviz.gui.views.arithmetic.layout import WORDS
from forestviz.gui.widgets.text import CENTRE, RIGHT, PaintedWidget, draw_text, text_width
from forestviz.kernels.structs import Array
from forestviz.text.language import tr
from forestviz.text.messages import worked as messages

_LINE = WORDS + 3
_RADIUS, _REACH = 5, 9
_WIDEST_NAME = 130
_TALLEST = 0.85  # For its width.
Sides = Sequence[tuple[float, float]]  # Where a name may stand, the best first: outwards, and down.
_ANY_SIDE = ((1, -0.6), (0, -1), (1, 0), (-1, -0.8), (-1, 0), (0, 1), (-1, 1), (1, 1))
_BELOW = ((0, 0.8), (-1, 0.6))


class CurveChart(PaintedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.curve: ImpurityCurve | str = ""  # Or why there is none.
        self.setMinimumHeight(80)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_curve(self, curve: ImpurityCurve | str) -> None:
        self.curve = curve
        said = curve if isinstance(curve, str) else "\n".join(map(_describe, curve.points))
        self.setAccessibleDescription(said)
        self.update()

    def plot(self) -> "_Plot | None":
        return None if isinstance(self.curve, str) else _Plot(self.curve, QRectF(self.rect()))

    def draw(self, painter: QPainter) -> None:
        if (plot := self.plot()) is not None:
            plot.draw(painter)
            return
        painter.setFont(theme.font(WORDS))
        painter.setPen(theme.MUTED)
        painter.drawText(QRectF(self.rect()), CENTRE | Qt.TextFlag.TextWordWrap, str(self.curve))

    def tip_at(self, point: QPoint) -> str:
        if (plot := self.plot()) is None:
            return ""
        near = [each for each in plot.curve.points if _around(plot.place_of(each)).contains(QPointF(point))]
        if near or plot.curve.n_classes == 2:
            return "\n".join(map(_describe, near))
        return messages.why_a_band()


class _Plot:
    def __init__(self, curve: ImpurityCurve, room: QRectF) -> None:
        self.curve, self._room, self._font = curve, room, theme.font(WORDS)
        self._top = float(curve.highest.max())
        self._top_text = f"{self._top:.2g}"
        left = text_width(self._top_text, self._font) + _REACH
        self._box = room.adjusted(left, _LINE + _RADIUS, -_REACH, -_LINE - _RADIUS - 1)
        spare = max(self._box.height() - _TALLEST * self._box.width(), 0) / 2
        self._box.adjust(0, spare, 0, -spare)

    def at(self, share: float, impurity: float) -> QPointF:
        box = self._box
        return QPointF(box.left() + share * box.width(), box.bottom() - impurity / self._top * box.height())

    def place_of(self, point: Point) -> QPointF:
        return self.at(point.share, point.impurity)

    def _line(self, impurities: Array) -> list[QPointF]:
        return list(map(self.at, SHARES.tolist(), impurities.tolist()))

    def draw(self, painter: QPainter) -> None:
        self._draw_axes(painter)
        self._draw_curve(painter)
        self._draw_gain(painter)
        self._draw_points(painter)
        for box, name, colour in self.names():
            painter.fillRect(box.adjusted(0, 2, 0, -1), theme.faded(theme.PAPER, 200))
            draw_text(painter, box, name, self._font, colour, CENTRE)

    def _draw_axes(self, painter: QPainter) -> None:
        box = self._box
        painter.setPen(QPen(theme.BORDER, 1))
        painter.drawPolyline([box.topLeft(), box.bottomLeft(), box.bottomRight()])
        beside = QRectF(0, box.top() - _LINE / 2, box.left() - _RADIUS, _LINE)
        draw_text(painter, beside, self._top_text, self._font, theme.MUTED, RIGHT)
        below = QRectF(box.left(), box.bottom() + _RADIUS + 1, box.width(), _LINE)
        for x, text in ((box.left(), "0"), (box.right(), "1")):
            draw_text(painter, QRectF(x - 8, below.top(), 16, _LINE), text, self._font, theme.MUTED, CENTRE)
        title = messages.share_of(self.curve.label)
        draw_text(painter, below.adjusted(_REACH, 0, -_REACH, 0), title, self._font, theme.MUTED, CENTRE)

    def _draw_curve(self, painter: QPainter) -> None:
        lowest, highest = self._line(self.curve.lowest), self._line(self.curve.highest)
        if self.curve.n_classes > 2:
            painter.setPen(QPen(theme.ACCENT_BAR, 1))
            painter.setBrush(theme.ACCENT_WASH)
            painter.drawPolygon(QPolygonF(highest + lowest[::-1]))
        painter.setPen(QPen(theme.ACCENT, 2))
        painter.drawPolyline(highest)

    def _draw_gain(self, painter: QPainter) -> None:
        """The branches' weighted mean lies straight below the node, and the drop to it is the gain."""
        if (drop := self._drop()) is None:
            return
        painter.setPen(QPen(theme.FAINT, 1, Qt.PenStyle.DashLine))
        for branch in self.curve.branches:
            painter.drawLine(drop[1], self.place_of(branch))
        painter.setPen(QPen(theme.SUCCESS, 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(*drop)

    def _drop(self) -> tuple[QPointF, QPointF] | None:
        node, after = self.curve.node, self.curve.after
        return None if node is None or after is None else (self.place_of(node), self.at(node.share, after))

    def _draw_points(self, painter: QPainter) -> None:
        painter.setPen(QPen(theme.PAPER, 1))
        for point in reversed(self.curve.points):
            painter.setBrush(self._colour_of(point))
            painter.drawEllipse(self.place_of(point), _RADIUS, _RADIUS)

    def _colour_of(self, point: Point) -> QColor:
        return theme.ACCENT if point is self.curve.node else theme.INK

    def names(self) -> Iterator[tuple[QRectF, str, QColor]]:
        """One that would cover another, or a point, is left to the tooltip."""
        taken = [_around(self.place_of(each), _RADIUS - 1) for each in self.curve.points]
        room = QRectF(self._box.left(), 0, self._room.right() - self._box.left(), self._box.bottom())
        for place, name, colour, sides in self._named_places():
            size = QSizeF(min(text_width(name, self._font), _WIDEST_NAME), _LINE)
            boxes = _boxes_around(place, size, place.x() > self._box.center().x(), room, sides)
            if box := next((box for box in boxes if not any(map(box.intersects, taken))), None):
                taken.append(box)
                yield box, name, colour

    def _named_places(self) -> Iterator[tuple[QPointF, str, QColor, Sides]]:
        def place(point: Point) -> tuple[float, float]:
            return round(point.share, 6), round(point.impurity, 6)

        if (node := self.curve.node) is not None:
            yield self.place_of(node), node.label, theme.ACCENT, _ANY_SIDE
        for where, points in groupby(sorted(self.curve.branches, key=place), place):
            yield self.at(*where), ", ".join(each.label for each in points), theme.INK, _ANY_SIDE
        if (drop := self._drop()) is not None:
            yield drop[1], tr("gain"), theme.SUCCESS, _BELOW


def _boxes_around(
    place: QPointF, size: QSizeF, is_on_right: bool, room: QRectF, sides: Sides
) -> Iterator[QRectF]:
    out = 1 if is_on_right else -1
    across, down = size.width() / 2 + _REACH - 2, size.height() / 2 + _RADIUS
    for x, y in sides:
        box = QRectF(QPointF(), size)
        box.moveCenter(place + QPointF(out * x * across, y * down))
        if not x:
            box.moveLeft(max(room.left(), min(box.left(), room.right() - box.width())))
        if room.contains(box):
            yield box


def _around(place: QPointF, reach: float = _REACH) -> QRectF:
    return QRectF(place.x() - reach, place.y() - reach, 2 * reach, 2 * reach)


def _describe(point: Point) -> str:
    return messages.point_on_curve(point.label, point.share, point.impurity)
