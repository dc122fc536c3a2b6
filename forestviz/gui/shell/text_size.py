"""How large a presentation's text is: the choice, its menu, and the bar that sets it while presenting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QActionGroup, QEnterEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QWidget

from forestviz.gui.files.locations import remembered
from forestviz.gui.look import theme
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.keys import with_keys
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.text import CENTRE, PaintedWidget
from forestviz.text.language import tr

PERCENTS, USUAL = (70, 85, 100, 115, 130, 150), 100
_SETTING = "presenting/text_size"
_SHOWN_MS = 1500


class TextSize(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        kept = str(remembered().value(_SETTING))
        self.percent = next((each for each in PERCENTS if str(each) == kept), USUAL)

    def choose(self, percent: int) -> None:
        self.percent = percent
        remembered().setValue(_SETTING, percent)
        self.changed.emit()

    def step(self, steps: int) -> None:
        place = PERCENTS.index(self.percent) + steps
        self.choose(PERCENTS[min(max(place, 0), len(PERCENTS) - 1)])


class TextSizeMenu(QMenu):
    def __init__(self, size: TextSize, parent: QWidget) -> None:
        super().__init__(tr("&Text size when presenting"), parent)
        self._size = size
        group = QActionGroup(self)
        for percent in PERCENTS:
            group.addAction(self.addAction(f"{percent}%", partial(size.choose, percent))).setCheckable(True)
        self.aboutToShow.connect(self._tick)

    def _tick(self) -> None:
        self.actions()[PERCENTS.index(self._size.percent)].setChecked(True)


class TextSizeBar(QFrame):
    """It drops from `handle`, at the top of the screen. It is not magnified, so its buttons stay in place."""

    def __init__(self, size: TextSize, leave: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._size = size
        self.setObjectName("textSize")
        self.handle = _Handle(self.drop, parent)
        self.smaller = flat_button("−", with_keys(tr("Smaller text"), "Ctrl+-"))
        self.larger = flat_button("+", with_keys(tr("Larger text"), "Ctrl++"))
        self.percent = QLabel(alignment=CENTRE)
        self.leave = flat_button(tr("Stop presenting"))
        sizes = row(self.smaller, self.percent, self.larger, spacing=0)
        self.setLayout(row(QLabel(tr("Text size")), sizes, 12, self.leave, margins=(16, 6, 8, 6)))
        self._timer = QTimer(self, interval=_SHOWN_MS)
        self._timer.timeout.connect(self._withdraw)
        self.smaller.clicked.connect(partial(size.step, -1))
        self.larger.clicked.connect(partial(size.step, 1))
        self.leave.clicked.connect(lambda: leave())
        size.changed.connect(self.drop)
        parent.installEventFilter(self)
        self.hide()

    def drop(self) -> None:
        if self.handle.isVisible():
            self.percent.setText(f"{self._size.percent}%")
            self.smaller.setEnabled(self._size.percent > PERCENTS[0])
            self.larger.setEnabled(self._size.percent < PERCENTS[-1])
            self.show()
            self.raise_()
            self._centre()
            self._timer.start()

    def _withdraw(self) -> None:
        if not self.underMouse():
            self._timer.stop()
            self.hide()

    def _centre(self) -> None:
        self.percent.setFixedWidth(self.percent.fontMetrics().horizontalAdvance(" 000% "))
        self.adjustSize()
        for part in (self, self.handle):
            part.move((self.window().width() - part.width()) // 2, 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._centre()
        elif event.type() == QEvent.Type.Hide:
            self.hide()
        return False


class _Handle(PaintedWidget):
    """Low enough to lie in the page's margin."""

    def __init__(self, pull: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._pull = pull
        self.setAccessibleName(tr("Text size"))
        self.setFixedSize(72, 12)

    def draw(self, painter: QPainter) -> None:
        draw_box(painter, QRectF(self.rect()).adjusted(0.5, -6, -0.5, -0.5), theme.PAPER, theme.BORDER)
        painter.setPen(QPen(theme.MUTED, 1.6, c=Qt.PenCapStyle.RoundCap))
        middle = self.width() / 2
        painter.drawPolyline([QPointF(middle - 6, 3), QPointF(middle, 8), QPointF(middle + 6, 3)])

    def enterEvent(self, event: QEnterEvent) -> None:
        self._pull()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pull()
