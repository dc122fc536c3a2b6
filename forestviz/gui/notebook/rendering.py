"""Turn a figure into a file's bytes, with no display, thread or event loop."""

from collections.abc import Callable
from contextlib import ExitStack
from warnings import warn

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QWidget

from forestviz.gui.look import theme
from forestviz.gui.look.application import ensure_drawing
from forestviz.gui.look.chinese_font import font_advice, lacks_font_for
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.plot import Plot, delete_with_plots
from forestviz.text.language import tr
from forestviz.text.spacing import run_together

MakeFigure = Callable[[QWidget], Figure]  # Any widgets that it needs become children of the one given.
_LAYOUT_PASSES = 3


def render(make: MakeFigure, suffix: str) -> bytes:
    ensure_drawing()
    with theme.for_figure(), ExitStack() as cleanup:
        holder = QWidget()
        cleanup.callback(delete_with_plots, holder)
        holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        holder.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        theme.apply_theme(holder)
        data = make(holder).encoded(suffix)
    if suffix == ".svg" and lacks_font_for([data.decode()]):  # Every plot is first drawn as SVG.
        warn(run_together([tr("The plot's Chinese text cannot be drawn."), font_advice()]), stacklevel=2)
    return data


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
