"""Choose the size of exported figures, beside a picture of the result."""

from functools import partial
from typing import Any

import shiboken6
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QSizePolicy, QSpinBox, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.files import figure_size
from forestviz.gui.files.figure_size import CUSTOM, FigureSize
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.gui.files.pane_figure import PaneFigure, export_figure, nothing_to_draw, size_remark
from forestviz.gui.look import theme
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import Dropdown, Segments, dialog_buttons
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.marks import draw_box
from forestviz.gui.widgets.pane import MOST_LINES, Pane
from forestviz.gui.widgets.text import PaintedWidget, aside
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr

_TYPING_MS = 250


class FigureDialog(QDialog):
    """The choice is remembered once the user saves or copies with it."""

    save_asked = Signal()
    copy_asked = Signal()

    def __init__(self, controller: Controller, pane: Pane, parent: QWidget) -> None:
        super().__init__(parent)
        self._controller = controller
        self._pane = pane
        self._renderer: OffscreenRenderer | None = None
        self._runner = controller.store.new_runner()
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self.chosen = figure_size.remembered_size()
        self.setWindowTitle(tr("Size of the figure"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.presets = Segments(figure_size.preset_names())
        self.lines = Dropdown(tr("How much of the list to show"))
        self.lines.setMinimumContentsLength(8)
        self.across = self._side_field(0, tr("Width in pixels"))
        self.down = self._side_field(1, tr("Height in pixels"))
        self.preview = _Preview()
        self.remark = aside()
        self._sides = boxed(row(self.across, aside("×"), self.down, spacing=4))
        buttons, self.save = dialog_buttons(self, tr("Save…"), lambda: self._finish(self.save_asked))
        self.copy = buttons.addButton(tr("Copy"), QDialogButtonBox.ButtonRole.ActionRole)
        choices = row(self.presets, self._sides, None, self.lines)
        self.setLayout(column(choices, self.preview, self.remark, buttons, margins=(16, 16, 16, 16)))
        self.resize(800, 590)
        self.copy.clicked.connect(lambda: self._finish(self.copy_asked))
        self.presets.chosen.connect(lambda preset: self._choose(preset=preset))
        self.lines.chosen.connect(lambda count: self._choose(most_lines=count))
        self._timer.timeout.connect(self._choose)
        self.finished.connect(self._stop)
        pane.destroyed.connect(self.reject)  # A change of look builds the pages again.
        self._choose()

    def _side_field(self, side: int, name: str) -> QSpinBox:
        field = QSpinBox(minimum=figure_size.LEAST_PIXELS[side], maximum=figure_size.MOST_PIXELS[side])
        field.setAccessibleName(name)
        field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        field.setValue(self.chosen.custom[side])
        field.valueChanged.connect(lambda: self._timer.start())
        return field

    def _read_fields(self) -> FigureSize:
        return self.chosen._replace(custom=(self.across.value(), self.down.value()))

    def _choose(self, **changes: Any) -> None:
        self._stop()
        size = self.chosen = self._read_fields()._replace(**changes)
        self.presets.show_value(size.preset)
        self._sides.setVisible(size.preset == CUSTOM)
        self.lines.setVisible(self._pane.count_lines() > min(figure_size.LINE_COUNTS))
        self.lines.show_options(self._line_options(), size.most_lines)
        self._renderer = export_figure(self._controller, self._pane, size, self._take)

    def _line_options(self) -> dict[int, str]:
        options = {count: tr("Top {count}", count=count) for count in figure_size.LINE_COUNTS}
        return options | {MOST_LINES: tr("All")} if self._pane.count_lines() <= MOST_LINES else options

    def _take(self, made: PaneFigure | None) -> None:
        if made is None:
            self.remark.set_text(nothing_to_draw())
            return
        draw = made.figure.later(Figure.image)
        self._runner.submit(lambda cancel: draw(), partial(self._show, size_remark(made)))

    def _show(self, remark: str, image: QImage) -> None:
        self.preview.show_image(image)
        pixels = tr("{width:,} × {height:,} pixels.", width=image.width(), height=image.height())
        self.remark.set_text(joined(pixels, remark))

    def _stop(self) -> None:
        self._timer.stop()
        self._runner.cancel()
        if self._renderer is not None and shiboken6.isValid(self._renderer):
            self._renderer.stop()

    def _finish(self, asked: SignalInstance) -> None:
        figure_size.remember_size(self._read_fields())
        self.accept()
        asked.emit()


class _Preview(PaintedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(320, 180)

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def draw(self, painter: QPainter) -> None:
        draw_box(painter, QRectF(self.rect()), theme.WELL)
        if self.image.isNull():
            return
        room = (self.size() - QSize(20, 20)) * self.devicePixelRatio()
        shown = self.image.scaled(
            room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        box = QRectF(QPointF(), QSizeF(shown.size()) / self.devicePixelRatio())
        box.moveCenter(QRectF(self.rect()).center())
        painter.drawImage(box.toRect(), shown)
