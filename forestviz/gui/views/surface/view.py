"""The surface pane."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from forestviz.analysis.fit.run import Run
from forestviz.analysis.surface.scenes import Scene, SurfaceGrid, subject_for
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.surface.brush import Brush
from forestviz.gui.views.surface.curves import Curves
from forestviz.gui.views.surface.hover import describe, held_still, quantity_name
from forestviz.gui.views.surface.picture import Picture, advice_on, keeps_zoom, make_picture, title_of
from forestviz.gui.views.surface.region import Region
from forestviz.gui.views.surface.rows import RowLayer
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import MenuButton, Segments, flat_button, toggle_button
from forestviz.gui.widgets.lasso import Loop
from forestviz.gui.widgets.legend import Legend, ScaleBar
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.picker import AxisPicker
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import aside, caption, tip
from forestviz.text.descriptions.ensembles import ensemble_label
from forestviz.text.descriptions.models import learner_title
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, translatable
from forestviz.text.phrases import quoted_in_full

_MODES = {
    "typical": translatable("Slice: other columns at their medians or commonest values"),
    "row": translatable("Slice through the selected row"),
    "average": translatable("Average over the rows"),
}
_MOST_CELLS = 1400
_WIDE = 420  # Pixels from which the whole caption fits.
_MARGINS = 30
_QUICK_SECONDS = 0.1


class SurfaceView(Pane):
    """With `of_tree` it always shows the selected tree. One with a `name` has fewer controls."""

    def __init__(self, controller: Controller, name: str = "", of_tree: bool = False) -> None:
        super().__init__(name or tr("Surface"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self._name = name
        self._of_tree = of_tree
        self._picture: Picture | None = None
        self.subject = Segments({"tree": tr("Tree"), "model": tr("Forest"), "disagreement": tr("Disagree")})
        self.subject.buttons["disagreement"].setToolTip(
            tip(
                tr(
                    "Show where the trees disagree. This does not apply to gradient boosting, whose trees do "
                    "not vote."
                )
            )
        )
        self.mode = MenuButton(tr("What the other columns are set to"))
        self.scale = ScaleBar()
        self.quantity = aside()
        self.quantity.least_width = 100
        self.x_picker = AxisPicker(tr("Column across"), upright=False)
        self.y_picker = AxisPicker(tr("Column up"), upright=True)
        self.plot = Plot(tr("Prediction surface"), self._describe)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.plot.addItem(self.image)
        self.curves = Curves(self.plot)
        self.rows = RowLayer(self.plot)
        self.region = Region(self.plot)
        self.legend = Legend()
        self.caption = caption()
        self.points = self.rows.points
        self.brush = Brush(controller, self.plot)
        self.fit_button = flat_button(tr("Fit"), tr("Undo the zoom (or double-click the plot)"))
        self.paint = toggle_button(
            tr("Paint"), tr("Add, erase and move rows. The model follows as you draw.")
        )

        under = row(
            boxed(row(self.scale, None)), self.x_picker, self.rows.note, spacing=4, margins=(0, 0, 6, 0)
        )
        for place, stretch in enumerate((1, 5, 1)):
            under.setStretch(place, stretch)
        body = row(self.y_picker, self.plot, spacing=0)
        footer = self._footer = row(self.mode, self.legend, spacing=0)
        footer.setStretch(1, 1)
        self.legend.is_flush_right = True
        header = (self.quantity, None, self.fit_button, self.paint, self.subject)
        parts = column(self.brush, body, under, footer, self.caption, spacing=0)
        parts.setStretchFactor(body, 1)
        self.arrange(header, parts)
        self.header.tools = [self.paint, self.subject]

        self.subject.chosen.connect(lambda subject: controller.view.choose_surface(subject=subject))
        self.mode.chosen.connect(self._choose_mode)
        self.x_picker.chosen.connect(self._choose_x)
        self.y_picker.chosen.connect(self._choose_y)
        self.paint.clicked.connect(self._toggle_brush)
        self.plot.clicked.connect(self._click)
        self.plot.box.drags_loop = False
        self.plot.box.looped.connect(self._lasso)
        self.fit_button.clicked.connect(self._show_whole)
        self.fit_button.hide()
        self.plot.box.sigRangeChangedManually.connect(self.fit_button.show)
        self.plot.double_clicked.connect(self._show_whole)
        self.plot.box.sigRangeChangedManually.connect(self._refresh)
        # Nothing may be shown or hidden here. Qt would miss a resize of the plot during its own resize.
        self.plot.box.sigResized.connect(self._request_picture)
        self._store.follow(self, self._refresh)

    @property
    def surface_grid(self) -> SurfaceGrid | None:
        return None if self._picture is None else self._picture.surface_grid

    @property
    def run(self) -> Run | None:
        return None if self._picture is None else self._picture.run

    def copy(self, controller: Controller) -> Pane:
        return SurfaceView(controller, self._name, self._of_tree)

    def has_picture(self) -> bool:
        return self._picture is not None

    def figure_title(self, target: str) -> FigureTitle:
        picture = self._picture
        assert picture is not None
        grid, (x, y) = picture.surface_grid, self._axes()
        if y is None:
            title = tr("Predicted {target} by {x}", target=target, x=quoted_in_full(x))
        else:
            title = tr(
                "Predicted {target} by {x} and {y}", target=target, x=quoted_in_full(x), y=quoted_in_full(y)
            )
        subject = ""
        if grid.subject == "disagreement":
            subject = tr("The shading shows where the trees disagree.")
        elif grid.subject == "tree" and not picture.run.model.is_single_tree:
            subject = tr("{tree} alone.", tree=title_of(picture, self._store.state, self._name, of_tree=True))
        return FigureTitle(title, joined(subject, self.region.meaning))

    def key(self) -> Palette | None:
        if self._picture is None or (self._picture.inputs and self._picture.inputs.residuals is not None):
            return None
        palette = Palette.of(self._picture.run.dataset)
        return None if self.scale.isVisible() and self.scale.shown == palette else palette

    # Intents

    def _axes(self) -> tuple[str, str | None]:
        assert self.surface_grid is not None
        return self.surface_grid.scene.axes

    def _choose_mode(self, mode: str) -> None:
        """With its axes, or a first model that is still growing would choose again."""
        self._controller.view.choose_surface(mode=mode, axes=self._axes())

    def _toggle_brush(self, wanted: bool) -> None:
        """New rows lie on a slice, and would hardly change an average."""
        self._controller.layout.use_brush(wanted)
        if wanted and self._store.state.view.surface.mode == "average":
            self._controller.view.choose_surface(mode="typical")

    def _choose_x(self, name: str) -> None:
        x, y = self._axes()
        self._controller.view.choose_surface(axes=(name, x if name == y else y))

    def _choose_y(self, name: str | None) -> None:
        x, y = self._axes()
        self._controller.view.choose_surface(
            axes=(y, name) if name == x and y is not None else (x, None if name == x else name)
        )
        if name is not None and not self._store.state.request.settings.classify:
            self._controller.layout.use_brush(False)

    def _click(self, point: QPointF) -> None:
        if self.plot.box.paints:
            self.brush.dab(point)
        else:
            self._controller.selection.select_row(self.points.table_row_at(point))

    def _lasso(self, loop: Loop) -> None:
        self._controller.selection.select_rows(
            self.points.inside(loop, self._store.state.request.selected_rows)
        )

    def _show_whole(self) -> None:
        if self.surface_grid is not None:
            scene = self.surface_grid.scene
            x_range, y_range = scene.usual_ranges()
            self.plot.frame(
                x_range, self.curves.y_range if scene.y is None else y_range, scene.has_like_units
            )
            self.fit_button.hide()
            self._refresh()

    # Drawing

    def _subject(self, state: State, run: Run) -> str:
        wanted = (
            "model"
            if state.view.surface.subject == "tree" and not _may_show_tree(state)
            else state.view.surface.subject
        )
        return subject_for(run, "tree" if self._of_tree else wanted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        self._show_controls(self._store.state)
        if self._request_picture():
            self._show_selection()

    def _request_picture(self) -> bool:
        """False if there is nothing to draw yet."""
        state = self._store.state
        if (run := state.shown.run) is None or not self.isVisible():
            return False
        subject, selection = self._subject(state, run), state.view.selection
        scene = Scene.of(
            run, state.view.surface, selection.followed(run.dataset), selection.what_if, state.layout.brush_on
        )
        # Numbers are painted as a curve.
        if state.layout.brush_on and not run.dataset.classes and scene.y is not None:
            self._controller.view.choose_surface(axes=(scene.axes[0], None))
            return False
        routed = state.shown.routed if subject == "tree" else None
        if subject == "tree" and (
            routed is None
            or run.model.trees[routed.index : routed.index + 1] != (routed.whole.kept,)
            or routed.dataset is not run.dataset
        ):
            return False  # Its routed tree is on the way.
        same_axes = self.surface_grid is not None and keeps_zoom(self.surface_grid.scene, scene)
        x_range, y_range = map(tuple, self.plot.box.viewRange())
        ranges = (x_range, (0.0, 1.0) if scene.y is None else y_range) if same_axes else None
        box, ratio = self.plot.box, self.devicePixelRatio() * (1 + state.layout.presenting / 2)
        size = (min(int(box.width() * ratio), _MOST_CELLS), min(int(box.height() * ratio), _MOST_CELLS))
        if self._watch(
            "surface",
            routed or run,
            scene,
            subject,
            ranges,
            size,
            state.results.pinned is None,
            state.view.n_rounds is None,
        ):
            work = partial(make_picture, run, scene, subject, routed, ranges, size)
            self._runner.submit(
                work, self._show, patient=same_axes and run.seconds < 1 and self._runner.age < _QUICK_SECONDS
            )
        return True

    def _show_controls(self, state: State) -> None:
        run, is_main = state.shown.run, not self._name
        is_ensemble = run is not None and not run.model.is_single_tree and is_main
        self.mode.setVisible(self.surface_grid is not None and self.surface_grid.scene.mode != "whole")
        self.header.fold_tools(state.layout.is_plain)
        self.plot.getPlotItem().setVisible(self.surface_grid is not None)
        self.subject.setVisible(is_ensemble)
        self.paint.setVisible(run is not None and is_main)
        self.paint.setChecked(state.layout.brush_on)
        self.brush.setVisible(state.layout.brush_on and is_main)
        self.plot.box.paints = state.layout.brush_on and is_main
        self.plot.viewport().setCursor(
            Qt.CursorShape.CrossCursor if self.plot.box.paints else Qt.CursorShape.ArrowCursor
        )
        if run is not None and is_ensemble:
            self.subject.buttons["model"].setText(ensemble_label(run))
            self.subject.buttons["tree"].setEnabled(_may_show_tree(state))
            self.subject.buttons["disagreement"].setEnabled(run.model.trees_are_rivals)
            self.subject.show_value(self._subject(state, run))

    def _show(self, picture: Picture) -> None:
        before, self._picture = self.surface_grid, picture
        surface_grid, palette, scene = picture.surface_grid, picture.palette, picture.surface_grid.scene
        schema, quantity = scene.dataset.schema, quantity_name(picture.run, surface_grid)
        self.image.setVisible(scene.y is not None)
        self.image.setImage(picture.pixels, autoLevels=False)
        (x0, x1), (y0, y1) = surface_grid.x_range, surface_grid.y_range
        self.image.setRect(QRectF(x0, y0, x1 - x0, y1 - y0))
        is_new = before is None or not keeps_zoom(before.scene, scene)
        self.curves.show(
            surface_grid, palette, picture.inputs, reframe=is_new or not self._store.state.layout.brush_on
        )

        names = {name: name for name in schema.names}
        x, y = self._axes()
        self.x_picker.show_options(names, x)
        if picture.inputs is not None and picture.inputs.residuals is not None:
            curve_label = tr("residual")
        else:
            curve_label = quantity if y is None else tr("Nothing: show a curve")
        self.y_picker.show_options({None: curve_label, **names}, y)
        self.plot.x_axis.show_as(scene.bands[scene.x].shown)
        self.plot.y_axis.show_as(
            None if scene.y is None else scene.bands[scene.y].shown,
            percent=scene.y is None and surface_grid.shows_classes,
        )
        self.plot.box.setMouseEnabled(x=True, y=scene.y is not None)
        self.scale.show_palette(palette if scene.y is not None else None)
        is_compared = self._store.state.results.pinned is not None
        learner = learner_title(picture.run) if is_compared and not self._store.state.layout.is_plain else ""
        self.quantity.set_text(learner or (quantity if scene.y is not None and not palette.classes else ""))
        self.caption.set_text(advice_on(picture))
        self.title.set_text(title_of(picture, self._store.state, self._name, self._of_tree))
        if is_new:
            self._show_whole()
        self._refresh()

    def _show_selection(self) -> None:
        if (picture := self._picture) is None:
            return
        state, scene = self._store.state, picture.surface_grid.scene
        self.mode.show_options(
            {mode: tr(label) for mode, label in _MODES.items()},
            state.view.surface.mode,
            _mode_caption(state, picture.surface_grid, self.width() >= _WIDE),
        )
        if self._watch("held", scene):
            self.mode.setToolTip(tip("\n".join([self.mode.accessibleName(), *held_still(scene)])))
        self.rows.show(state, scene, self.curves.rug, picture.inputs)
        if state.layout.brush_on and self._watch("brush", scene):
            self.brush.show_scene(scene)
        # The selected node belongs to the tree's own pane while there is one.
        is_apart = (
            state.is_on_timeline and state.results.pinned is None and not picture.run.model.is_single_tree
        )
        has_routed = (
            state.shown.routed is not None
            and state.shown.routed.dataset is scene.dataset
            and not state.layout.brush_on
        )
        has_routed = has_routed and (not state.layout.panes or "tree" in state.layout.panes)
        routed = (
            state.shown.routed.whole
            if state.shown.routed is not None and has_routed and (self._of_tree or not is_apart)
            else None
        )
        if self._watch("region", scene, routed, state.node, str(self.plot.box.viewRange())):
            self.region.show(scene, routed, state.node)
        self.legend.show_keys([*self.curves.keys, *self.region.keys, *self.rows.keys])
        needed = self.mode.sizeHint().width() + self.legend.sizeHint().width() + _MARGINS
        is_crowded = not self.mode.isHidden() and needed > self.width()
        self._footer.setDirection(
            QBoxLayout.Direction.BottomToTop if is_crowded else QBoxLayout.Direction.LeftToRight
        )

    def _describe(self, point: QPointF) -> str:
        if (picture := self._picture) is None:
            return ""
        row = self.points.row_at(point)
        return describe(
            picture.surface_grid, quantity_name(picture.run, picture.surface_grid), point, row, picture.inputs
        )


def _mode_caption(state: State, surface_grid: SurfaceGrid, is_wide: bool) -> str:
    if theme.is_for_figure():
        return str(surface_grid.caption)
    if state.view.surface.mode == "row" and surface_grid.scene.row is None:
        return tr("Typical row, until you click a point") if is_wide else tr("Typical")
    if is_wide:
        return str(surface_grid.caption)
    return tr("Average") if surface_grid.scene.mode == "average" else tr("Slice")


def _may_show_tree(state: State) -> bool:
    """Not under the brush, nor while the tree has a pane of its own."""
    return not state.layout.brush_on and not (state.is_on_timeline and state.results.pinned is None)
