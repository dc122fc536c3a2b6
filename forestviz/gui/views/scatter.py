"""The rows over any two columns, to be chosen with a lasso."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from forestviz.analysis.ranges import some_rows
from forestviz.analysis.rows.scatter import Scatter, scatter
from forestviz.analysis.units import have_like_units
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.keys import control_name
from forestviz.gui.widgets.lasso import Loop
from forestviz.gui.widgets.legend import Legend, role_keys
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.picker import AxisPicker
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import Points, in_bands
from forestviz.gui.widgets.text import Line, hint, tip
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.column_labels import column_label, labelled_column
from forestviz.text.descriptions.rows import describe_row, points_note
from forestviz.text.language import tr
from forestviz.text.phrases import quoted_in_full

_MOST_POINTS = 2500


class ScatterView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Scatter"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner()
        self.shown: Scatter | None = None
        self.plot = Plot(tr("Scatter plot"), self._describe)
        self.plot.box.drags_loop = True
        self.points = Points(self.plot, _MOST_POINTS)
        self.x_picker = AxisPicker(tr("Column across"), False)
        self.y_picker = AxisPicker(tr("Column up"), True)
        self.legend = Legend()
        self.note = Line(size=11, colour=theme.MUTED)
        self.legend.wraps = False
        how = hint(tr("Drag to select"))
        how.setToolTip(
            tip(
                tr(
                    "{key} adds to the selection. Shift pans, the wheel zooms, and a double-click fits.",
                    key=control_name(),
                )
            )
        )
        body = row(self.y_picker, self.plot, spacing=0)
        self.arrange((how, None), column(body, self.x_picker, row(self.note, None, self.legend), spacing=0))
        self.x_picker.chosen.connect(partial(self._choose, 0))
        self.y_picker.chosen.connect(partial(self._choose, 1))
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._show_whole)
        self.plot.box.looped.connect(self._lasso)
        self._store.follow(self, self._refresh)

    def figure_title(self, target: str) -> FigureTitle:
        across, up = (quoted_in_full(each.currentText()) for each in (self.x_picker, self.y_picker))
        return FigureTitle(tr("{up} against {across}", up=up, across=across))

    def key(self) -> Palette | None:
        return None if self.shown is None else Palette.of(self.shown.dataset)

    def _choose(self, axis: int, name: str) -> None:
        if self.shown is not None:
            names = [each.name for each in self.shown.columns]
            names = names[::-1] if names[1 - axis] == name else names
            names[axis] = name
            self._controller.view.plot_columns(*names)

    def _click(self, point: QPointF) -> None:
        if (table_row := self.points.table_row_at(point)) is None:
            self._controller.selection.select_rows(None)
        else:
            self._controller.selection.select_row(table_row)

    def _lasso(self, loop: Loop) -> None:
        self._controller.selection.select_rows(
            self.points.inside(loop, self._store.state.request.selected_rows)
        )

    def _show_whole(self) -> None:
        if self.shown is not None:
            self.plot.frame(*self.shown.ranges, have_like_units(self.shown.columns, self.shown.ranges))

    def _refresh(self) -> None:
        state = self._store.state
        self.plot.getPlotItem().setVisible(self.shown is not None)
        if state.results.dataset is None:
            return
        run = state.fresh_run if state.fresh_run is not None and state.fresh_run.finished else None
        wanted = (
            *(state.view.scatter or ()),
            *filter(None, state.view.surface.axes or (run.axes if run else ())),
        )
        if self._watch("scatter", state.results.dataset, run, wanted):
            self._runner.submit(partial(scatter, state.results.dataset, run, wanted), self._show)
        if self.shown is not None and self._watch("points", self.shown, state.highlighted_rows):
            drawn = np.union1d(some_rows(len(self.shown.dataset.targets), _MOST_POINTS), self.shown.outliers)
            self.points.show(self.shown.dataset, partial(_place, self.shown), state.highlighted_rows, drawn)
        if self._watch("ring", self.shown, state.view.selection.row):
            self.points.ring_row(state.view.selection.row)

    def _show(self, shown: Scatter) -> None:
        self.shown = shown
        names = {name: column_label(name, shown.added) for name in shown.choices}
        sides = zip(
            (self.x_picker, self.y_picker), (self.plot.x_axis, self.plot.y_axis), shown.bands, strict=True
        )
        for picker, axis, bands in sides:
            picker.show_options(names, bands.column.name)
            axis.show_as(labelled_column(bands.shown, shown.added))
        self.legend.show_keys(role_keys(shown.dataset))
        note, reasons = points_note(len(shown.dataset.targets), _MOST_POINTS, shown.n_blank)
        self.note.set_text(note)
        self.note.setToolTip(tip(reasons))
        if self._watch("axes", shown.columns, shown.ranges):
            self._show_whole()
        self._refresh()

    def _describe(self, point: QPointF) -> str:
        if self.shown is None or (at := self.points.row_at(point)) is None:
            return ""
        values = {
            labelled_column(each, self.shown.added): values[at]
            for each, values in zip(self.shown.columns, self.shown.values, strict=True)
        }
        return describe_row(self.shown.dataset, at, values)


def _place(shown: Scatter, rows: Array) -> tuple[Array, Array]:
    xs, ys = (
        in_bands(bands.place(values[rows]), rows, axis) if bands.column.has_levels else values[rows]
        for axis, (bands, values) in enumerate(zip(shown.bands, shown.values, strict=True))
    )
    return xs, ys
