"""The surface pane."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from forestviz.analysis.run import Run
from forestviz.analysis.scenes import Painting, Range, Scene, paint_scene, subject_for
from forestviz.analysis.subjects import trees_are_rivals
from forestviz.gui import theme
from forestviz.gui.colours import Palette
from forestviz.gui.controller import Controller
from forestviz.gui.phrases import model_noun, painting_palette, points_note
from forestviz.gui.store import Watch
from forestviz.gui.views.surface.curves import Curves
from forestviz.gui.views.surface.hover import describe, quantity_name
from forestviz.gui.views.surface.region import Region
from forestviz.gui.widgets.boxes import Pane, boxed, column, row
from forestviz.gui.widgets.controls import Chooser, Segments, flat_button
from forestviz.gui.widgets.lasso import Loop
from forestviz.gui.widgets.legend import Legend, ScaleBar, role_keys
from forestviz.gui.widgets.picker import AxisPicker
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import Points, in_bands, jitter
from forestviz.gui.widgets.text import CENTRE, RIGHT, Line, aside, tip
from forestviz.kernels.records import Array
from forestviz.learn.workers import Cancel

_MODES = {
    "typical": "Slice: other columns at their medians or commonest values",
    "row": "Slice through the selected row",
    "average": "Average over the training rows",
}
_MOST_CELLS, _MOST_POINTS = 1400, 1000


class SurfaceView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Surface")
        self._controller, self._store, self._watch = controller, controller.store, Watch()
        self._lane = self._store.new_lane()
        self.painting: Painting | None = None
        self._quantity = ""
        self.subject = Segments({"tree": "Tree", "model": "Forest", "disagreement": "Disagree"})
        self.subject.buttons["disagreement"].setToolTip(
            tip("Where the trees disagree. Gradient boosting has no vote to split.")
        )
        self.mode = Chooser("What the other columns are set to")
        self.legend, self.scale = Legend(), ScaleBar()
        self.x_picker = AxisPicker("Column across", upright=False)
        self.y_picker = AxisPicker("Column up", upright=True)
        self.plot = Plot("Prediction surface", self._describe)
        self.legend.wraps = False
        self.quantity, self.note = aside(), Line(size=11, colour=theme.MUTED, align=RIGHT)
        under = row(boxed(row(self.scale, None)), self.x_picker, self.note, spacing=4, margins=(0, 0, 6, 0))
        for place, stretch in enumerate((3, 4, 3)):
            under.setStretch(place, stretch)
        body, footer = row(self.y_picker, self.plot, spacing=0), row(self.mode, None, self.legend, spacing=0)
        footer.setAlignment(self.legend, CENTRE)
        self.fit_button = flat_button("Fit", "Undo the zoom (or double-click the plot)")
        self.arrange(
            (self.quantity, None, self.fit_button, self.subject), column(body, under, footer, spacing=0)
        )
        self.image = pg.ImageItem(axisOrder="row-major")
        self.plot.addItem(self.image)
        self.curves, self.points, self.region = (
            Curves(self.plot),
            Points(self.plot, _MOST_POINTS),
            Region(self.plot),
        )

        self.subject.chosen.connect(self._choose_subject)
        self.mode.chosen.connect(self._choose_mode)
        self.x_picker.chosen.connect(self._choose_x)
        self.y_picker.chosen.connect(self._choose_y)
        self.plot.clicked.connect(self._click)
        self.plot.box.drags_loop = False
        self.plot.box.looped.connect(self._lasso)
        self.fit_button.clicked.connect(self._show_whole)
        self.fit_button.hide()
        self.plot.box.sigRangeChangedManually.connect(self.fit_button.show)
        self.plot.double_clicked.connect(self._show_whole)
        self.plot.box.sigRangeChangedManually.connect(self._refresh)
        self.plot.box.sigResized.connect(self._refresh)
        self._store.follow(self, self._refresh)
        self._refresh()

    def key(self) -> Palette | None:
        palette = None if self.painting is None else Palette.of(self.painting.scene.problem)
        return None if self.scale.isVisible() and self.scale.shown == palette else palette

    # Intents

    def _choose_subject(self, subject: str) -> None:
        self._controller.choose_surface(subject=subject)

    def _choose_mode(self, mode: str) -> None:
        self._controller.choose_surface(mode=mode)

    def _axes(self) -> tuple[str, str | None]:
        assert self.painting is not None
        return self.painting.scene.axes

    def _choose_x(self, name: str) -> None:
        x, y = self._axes()
        self._controller.choose_surface(axes=(name, x if name == y else y))

    def _choose_y(self, name: str | None) -> None:
        x, y = self._axes()
        self._controller.choose_surface(
            axes=(y, name) if name == x and y is not None else (x, None if name == x else name)
        )

    def _click(self, point: QPointF) -> None:
        self._controller.select_row(self.points.table_row_at(point))

    def _lasso(self, loop: Loop) -> None:
        self._controller.select_rows(self.points.inside(loop, self._store.state.rows))

    def _show_whole(self) -> None:
        if self.painting is not None:
            x_range, y_range = self.painting.scene.usual_ranges()
            y_range = self.curves.y_range if self.painting.scene.y is None else y_range
            self.plot.frame(x_range, y_range)
            self.fit_button.hide()
            self._refresh()

    # Painting

    def _refresh(self) -> None:
        state = self._store.state
        self.mode.setVisible(self.painting is not None)
        self.plot.getPlotItem().setVisible(self.painting is not None)
        self.subject.setVisible(state.run is not None and state.run.model.settings.learner != "tree")
        if (run := state.run) is None:
            return
        subject = subject_for(run, state.surface.subject)
        scene = Scene.of(run, state.surface, state.selection.row, state.selection.supposed)
        self.subject.show_value(subject)
        self.subject.buttons["model"].setText(model_noun(run.model).capitalize())
        self.subject.buttons["disagreement"].setEnabled(trees_are_rivals(run.model))

        same_axes = self.painting is not None and _axes_of(self.painting.scene) == _axes_of(scene)
        x_range, y_range = map(tuple, self.plot.box.viewRange())
        ranges = (x_range, (0.0, 1.0) if scene.y is None else y_range) if same_axes else None
        box, ratio = self.plot.box, self.devicePixelRatio()
        size = (min(int(box.width() * ratio), _MOST_CELLS), min(int(box.height() * ratio), _MOST_CELLS))
        tree = state.tree_index if subject == "tree" else 0
        if self._watch("painting", run, scene, subject, tree, ranges, size):
            self._lane.submit(
                partial(_paint, run, scene, subject, tree, ranges, size), partial(self._show, run)
            )
        self._show_selection()

    def _show(self, run: Run, result: tuple[Painting, Palette, Array]) -> None:
        before, (painting, palette, pixels) = self.painting, result
        self.painting, scene, schema = painting, painting.scene, painting.scene.problem.schema
        self._quantity = quantity_name(run, painting)
        self.image.setVisible(scene.y is not None)
        self.image.setImage(pixels, autoLevels=False)
        (x0, x1), (y0, y1) = painting.x_range, painting.y_range
        self.image.setRect(QRectF(x0, y0, x1 - x0, y1 - y0))
        self.curves.show(painting, palette)

        names = {name: name for name in schema.names}
        x, y = self._axes()
        self.x_picker.show_options(names, x)
        self.y_picker.show_options({None: f"{self._quantity} (a curve)", **names}, y)
        self.plot.x_axis.show_as(schema[scene.x])
        self.plot.y_axis.show_as(
            None if scene.y is None else schema[scene.y], percent=scene.y is None and painting.shows_classes
        )
        self.plot.box.setMouseEnabled(x=True, y=scene.y is not None)
        self.scale.show_palette(palette if scene.y is not None else None)
        self.quantity.set_text(self._quantity * (scene.y is not None and not palette.classes))
        self._show_legend(scene)
        if before is None or _axes_of(before.scene) != _axes_of(scene):
            self._show_whole()
        self._refresh()

    def _show_legend(self, scene: Scene) -> None:
        problem = scene.problem
        self.legend.show_keys(role_keys(problem))
        if self._watch("note", _axes_of(scene), problem):
            n_rows, features = len(problem.targets), [each for each in (scene.x, scene.y) if each is not None]
            n_missing = int((~(problem.values[:, features] > -np.inf)).any(axis=1).sum())
            note, reasons = points_note(n_rows, _MOST_POINTS, n_missing)
            self.note.set_text(note)
            self.note.setToolTip(tip(reasons))

    def _show_selection(self) -> None:
        if self.painting is None:
            return
        state, scene = self._store.state, self.painting.scene
        awaits_row = state.surface.mode == "row" and state.selection.row is None
        caption = "Typical row, until you click a point" if awaits_row else self.painting.caption
        self.mode.show_options(_MODES, state.surface.mode, caption)
        flow = state.flow if state.flow is not None and state.flow.problem is scene.problem else None
        node = state.node if flow is not None else 0
        rug = self.curves.rug
        if self._watch("points", scene.problem, scene.x, scene.y, rug, state.lit):
            self.points.show(scene.problem, partial(_place, scene, rug), state.lit)
        if self._watch("ring", scene, rug, state.selection.row, state.selection.supposed):
            probe = state.probe(scene.problem) if state.selection.supposed else None
            self.points.ring_row(
                state.selection.row, None if probe is None else partial(_place, scene, rug, probe=probe)
            )
        if self._watch("region", scene, flow, node, str(self.plot.box.viewRange())):
            self.region.show(scene, flow, node)

    def _describe(self, point: QPointF) -> str:
        if self.painting is None:
            return ""
        return describe(self.painting, self._quantity, point, self.points.row_at(point))


def _place(scene: Scene, rug: Range | None, rows: Array, probe: Array | None = None) -> tuple[Array, Array]:
    """`rug` is the band for points under a curve that is not of their target. `probe` replaces the values."""

    def along(feature: int, axis: int) -> Array:
        values = scene.problem.values[rows, feature] if probe is None else probe[:, feature]
        return in_bands(values, rows, axis) if scene.problem.schema[feature].is_category else values

    if scene.y is not None:
        return along(scene.x, 0), along(scene.y, 1)
    heights = scene.problem.targets[rows] if rug is None else rug[0] + jitter(rows, 1) * (rug[1] - rug[0])
    return along(scene.x, 0), heights


def _axes_of(scene: Scene) -> tuple[object, ...]:
    """While this stays the same, so does the zoom."""
    schema = scene.problem.schema
    return scene.problem.source, schema[scene.x], None if scene.y is None else schema[scene.y]


def _paint(
    run: Run,
    scene: Scene,
    subject: str,
    tree: int,
    ranges: tuple[Range, Range] | None,
    size: tuple[int, int],
    cancel: Cancel,
) -> tuple[Painting, Palette, Array]:
    painting = paint_scene(run, scene, subject, tree, ranges or scene.usual_ranges(), size, cancel)
    palette = painting_palette(run, painting)
    return painting, palette, palette.render(painting.values, 0.32)
