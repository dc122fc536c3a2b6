"""Works a window with the mouse and the keyboard."""

import time
from contextlib import contextmanager, nullcontext
from operator import attrgetter

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from forestviz.gui.widgets.searching import SearchMenu

LEFT = Qt.MouseButton.LeftButton


def to_pixel(plot, x, y):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def answer(app, text):
    app.click(next(each for each in app.shown(QMessageBox).buttons() if text in each.text()))


def press_the_close_button(app):
    app.window.windowHandle().close()
    app.settle()


def menu_entries(holders, way=()):
    """Each command in these bars or menus, with the menus that lead to it, as they are when opened."""
    for holder in holders:
        for action in holder.actions():
            if (menu := action.menu()) is not None:
                menu.aboutToShow.emit()
                yield from menu_entries([menu], (*way, menu))
            elif not action.isSeparator():
                yield way, action


class _FrameFilter(QObject):
    def eventFilter(self, watched, event):
        return event.type() == QEvent.Type.UpdateRequest


@contextmanager
def frames_skipped(window):
    """All that changes meanwhile is painted in one frame at the end."""
    window.installEventFilter(frames := _FrameFilter())
    try:
        yield
    finally:
        window.removeEventFilter(frames)
    QApplication.postEvent(window, QEvent(QEvent.Type.UpdateRequest))


class Driver:
    paints_every_frame = False  # Opening a table alone makes twenty, at which no test can look.

    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.inspector = window, qtbot, window.inspector

    page = property(lambda self: self.window.pages["model"])  # It is built again when the look changes.
    tree, strip, surface, error, canvas = (
        property(attrgetter(f"page.{name}")) for name in ("tree", "strip", "surface", "error", "tree.canvas")
    )

    @property
    def state(self):
        return self.window.store.state

    def settle(self):
        """Wait until the window is idle and painted."""
        n_calm = 0
        while n_calm < 2:  # Showing a result can resize a view, which then asks for another.
            with nullcontext() if self.paints_every_frame else frames_skipped(self.window):
                self._wait_until_idle()
            QApplication.processEvents()
            n_calm += self.window.idle
        for _ in range(4):  # A change of size moves up by one layout at a time.
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        return self

    def _wait_until_idle(self):
        deadline = time.monotonic() + 60
        QApplication.processEvents()
        while not self.window.idle:
            assert time.monotonic() < deadline, "The window is still busy."
            loop, timer = QEventLoop(), QTimer(interval=10)
            timer.timeout.connect(loop.quit)
            self.window.store.rested.connect(loop.quit)
            timer.start()
            loop.exec()
            QApplication.processEvents()

    def click(self, widget, point=None, double=False):
        point = widget.rect().center() if point is None else QPointF(point).toPoint()
        (self.qtbot.mouseDClick if double else self.qtbot.mouseClick)(widget, LEFT, pos=point)
        self.settle()

    def press(self, widget, *keys):
        for key in keys:
            self.qtbot.keyClick(widget, key)
            self.settle()

    def drag(self, widget, start, end):
        self.qtbot.mousePress(widget, LEFT, pos=start)
        self.qtbot.mouseMove(widget, end)
        self.qtbot.mouseRelease(widget, LEFT, pos=end)
        self.settle()

    def scroll(self, widget, point, notches):
        point, plain = QPointF(point), Qt.KeyboardModifier.NoModifier
        turn = (
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            plain,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, QWheelEvent(point, widget.mapToGlobal(point), *turn))
        self.settle()

    def pick(self, dropdown, text):
        self.qtbot.mouseClick(dropdown, LEFT)
        if (menu := self.shown(SearchMenu)) is not None:
            menu.search.setText(text)
            self.press(menu.search, Qt.Key.Key_Return)
            return
        dropdown.view().setCurrentIndex(dropdown.model().index(dropdown.findText(text), 0))
        self.press(dropdown.view(), Qt.Key.Key_Return)

    def choose(self, menu, text):
        menu.popup(QPoint())
        self.click(
            menu,
            menu.actionGeometry(
                next(each for each in menu.actions() if each.text().startswith(text))
            ).center(),
        )

    def type_into(self, slider, text, wait=True):
        slider.field.selectAll()
        self.qtbot.keyClicks(slider.field, text)
        self.qtbot.keyClick(slider.field, Qt.Key.Key_Return)
        if wait:
            self.settle()

    def set(self, name, text, wait=True):
        self.type_into(self.window.model.controls[name], text, wait)

    def card(self, path):
        frame = self.canvas.projection
        box = frame.detailed[frame.layout.positions[frame.layout.routed.node_at(path)]][1]
        return QTransform.fromScale(*[self.canvas.magnification] * 2).mapRect(box)

    def click_plot(self, plot, x, y):
        self.click(plot.viewport(), to_pixel(plot, x, y))

    def trace(self, plot, corners, keys=Qt.KeyboardModifier.NoModifier):
        """Drag through these places on a plot."""
        first, *others = [to_pixel(plot, x, y) for x, y in corners]
        view = plot.viewport()
        self.qtbot.mouseMove(view, first)
        self.qtbot.mousePress(view, LEFT, keys, first)
        for point in others:
            self.qtbot.wait(15)  # pyqtgraph drops moves that come faster.
            place = QPointF(point), QPointF(view.mapToGlobal(point))
            QApplication.sendEvent(
                view, QMouseEvent(QEvent.Type.MouseMove, *place, Qt.MouseButton.NoButton, LEFT, keys)
            )
        self.qtbot.mouseRelease(view, LEFT, keys, others[-1])
        self.settle()

    def turn_to(self, page):
        self.click(self.window.menus.tabs.buttons[page])
        return self.window.pages[page]

    def improve(self, tab):
        """The view under that tab of the Improve pane."""
        pane = self.turn_to("evaluate").improve
        self.click(pane.tabs.buttons[tab])
        return getattr(pane, tab)

    def shown(self, kind):
        """The dialog or menu of that kind that is open, if any."""
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    def name_file(self, path):
        field = self.shown(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        self.press(field, Qt.Key.Key_Return)

    def click_cell(self, grid, row, column, keys=Qt.KeyboardModifier.NoModifier):
        grid.scrollTo(index := grid.model().index(row, column))
        self.qtbot.mouseClick(grid.viewport(), LEFT, keys, grid.visualRect(index).center())
        self.settle()

    def picture(self, widget):
        return widget.grab().toImage()
