"""Turn a figure into a file's bytes, with no display, thread or event loop."""

from collections.abc import Callable
from contextlib import ExitStack

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from forestviz.gui.look import theme
from forestviz.gui.shell.base_window import ensure_drawing
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.plot import Plot

MakeFigure = Callable[[QWidget], Figure]  # Any widgets that it needs become children of the one given.
_LAYOUT_PASSES = 3


def render(make: MakeFigure, suffix: str) -> bytes:
    """No event loop runs meanwhile, so an open window never paints itself in the light look by mistake."""
    ensure_drawing()
    with ExitStack() as cleanup:
        cleanup.callback(theme.adopt, theme.is_dark())
        theme.adopt(dark=False)
        holder = QWidget()
        cleanup.callback(_delete, holder)
        holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        holder.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        theme.apply_theme(holder)
        return make(holder).encoded(suffix)


def place(pane: Pane, holder: QWidget, size: tuple[int, int]) -> None:
    pane.export_button.hide()
    pane.fill_button.hide()
    for plot in pane.findChildren(Plot):  # Nobody can hover to read the rest of a name.
        plot.y_axis.widest_name = size[0] // 3
    pane.setParent(holder)
    pane.resize(*size)
    holder.show()


def settle_layout(pane: QWidget) -> None:
    """An axis learns its width only as it is painted, and then asks for another layout."""
    for _ in range(_LAYOUT_PASSES):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        pane.grab()


def _delete(holder: QWidget) -> None:
    """Left to the garbage collector, a widget could be destroyed on any of a kernel's threads."""
    menus = [plot.getPlotItem().ctrlMenu for plot in holder.findChildren(Plot)]  # These have no parent.
    for widget in (*menus, holder):
        widget.deleteLater()
        QApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)
