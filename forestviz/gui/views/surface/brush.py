"""The tools that paint rows onto a surface."""

import string
from itertools import count, product

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from forestviz.analysis.surface.scenes import Scene
from forestviz.analysis.surface.sketch import Sketch
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import Dropdown, Segments
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import hint
from forestviz.kernels.structs import Array
from forestviz.table.schema import Kind
from forestviz.text.language import tr

_SPACING, _SPRAY, _ERASER, _REACH = 7, 6, 13, 10  # Pixels.


class Brush(QWidget):
    def __init__(self, controller: Controller, plot: Plot) -> None:
        super().__init__()
        self._controller = controller
        self._plot = plot
        self._watch = Watch()
        self._random = np.random.default_rng(0)
        self._scene: Scene | None = None
        self._sketch: Sketch | None = None
        self._tool = "brush"
        self._label = ""
        self._last: Array = np.zeros(2)  # Where the stroke last left a mark.
        self._held: int | None = None  # The row being moved.
        self.tools = Segments({"brush": tr("Brush"), "erase": tr("Erase"), "move": tr("Move")})
        self.classes = Dropdown(tr("Class to paint"))
        self.classes.setObjectName("slim")
        self.classes.setFixedWidth(120)
        self.tools.show_value(self._tool)
        self.setLayout(
            row(self.tools, self.classes, hint(tr("Click or drag on the plot")), None, margins=(0, 0, 0, 2))
        )
        self.tools.chosen.connect(self._choose_tool)
        self.classes.chosen.connect(self._choose_class)
        plot.box.stroked.connect(self._stroke)

    def show_scene(self, scene: Scene) -> None:
        dataset, self._scene = scene.dataset, scene
        if not self._watch("classes", dataset.classes, dataset.source.traits[dataset.task.target].kind):
            return
        self.classes.setVisible(bool(dataset.classes))
        options = {name: name for name in dataset.classes}
        if dataset.classes and dataset.source.traits[dataset.task.target].kind is Kind.CATEGORY:
            letters = (
                "".join(each) for size in count(1) for each in product(string.ascii_uppercase, repeat=size)
            )
            options[next(name for name in letters if name not in options)] = tr("New class")
        self._label = self._label if self._label in options else next(iter(options), "")
        self.classes.show_options(options, self._label)
        palette = Palette.of(dataset)
        for label in range(min(len(dataset.classes), 40)):
            dot = QPixmap(24, 24)
            dot.fill(Qt.GlobalColor.transparent)
            with QPainter(dot) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(palette.shade(label))
                painter.drawEllipse(4, 4, 16, 16)
            self.classes.setItemIcon(label, QIcon(dot))

    def _choose_tool(self, tool: str) -> None:
        self._tool = tool

    def _choose_class(self, label: str) -> None:
        self._label, self._tool = label, "brush"
        self.tools.show_value(self._tool)

    def dab(self, point: QPointF) -> None:
        """A click."""
        self._stroke(point, True)

    def _stroke(self, point: QPointF, starts: bool) -> None:
        (x0, x1), (y0, y1) = self._plot.box.viewRange()
        pixel = np.array([(x1 - x0) / self._plot.box.width(), (y1 - y0) / self._plot.box.height()])
        here = np.clip([point.x(), point.y()], [x0, y0], [x1, y1])
        if starts:
            self._begin(here, pixel)
        if (before := self._sketch) is None:
            return
        n_marks = 1 if starts else int(np.hypot(*(here - self._last) / pixel) / _SPACING)
        trail = np.linspace(self._last, here, n_marks + 1)[1:]
        if self._tool == "move":
            self._sketch = (
                before if self._held is None or starts else before.move(self._held, _rounded(here, pixel))
            )
        elif n_marks and self._tool == "erase":
            places = before.places()
            self._sketch = before.erase(
                np.any([_gaps(places, each, pixel) <= _ERASER for each in trail], axis=0)
            )
        elif n_marks:
            spray = self._random.normal(0, 0 if starts else _SPRAY, trail.shape) * pixel
            self._sketch = before.add(_rounded(trail + spray, pixel), self._label or None)
        self._last = here if n_marks else self._last
        if self._sketch is not before and self._sketch is not None:
            self._controller.table.revise(self._sketch.source, self._sketch.task)

    def _begin(self, here: Array, pixel: Array) -> None:
        controller, self._sketch, self._last = self._controller, None, here
        if self._scene is None or (table := controller.table.latest) is None:
            return
        shown = self._scene.dataset
        if (table[0].family, table[1].target, table[1].classify) != (
            shown.source.family,
            shown.task.target,
            shown.task.classify,
        ):
            return
        try:
            self._sketch = Sketch.over(self._scene, *table)
        except DataError as error:
            controller.status.report(error)
            return
        controller.table.begin_gesture()
        if (
            controller.store.state.request.selected_rows
            or controller.store.state.view.selection.row is not None
        ):
            controller.selection.clear()  # Erasing renumbers the rows.
        if self._tool == "move":
            gaps = _gaps(self._sketch.places(), here, pixel)
            self._held = int(gaps.argmin()) if gaps.min() <= _REACH else None


def _gaps(places: Array, point: Array, pixel: Array) -> Array:
    """In pixels."""
    n_axes = places.shape[1]
    return np.nan_to_num(np.linalg.norm((places - point[:n_axes]) / pixel[:n_axes], axis=1), nan=np.inf)


def _rounded(places: Array, pixel: Array) -> Array:
    """To as many decimals as a pixel tells apart."""
    return np.stack(
        [places[..., axis].round(-int(np.floor(np.log10(pixel[axis])))) for axis in (0, 1)], axis=-1
    )
