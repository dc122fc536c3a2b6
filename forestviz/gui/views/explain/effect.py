"""One column: its contributions, or how the prediction depends on it and where the trees cut it."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, Qt

from forestviz.analysis.ensemble import cuts_of, dependence_on
from forestviz.analysis.explain.effect import Effect, effects_of
from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.constraint_menu import why_unavailable
from forestviz.gui.parts.pane_job import Inputs, PaneJob
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.explain import row_dots
from forestviz.gui.views.explain.cuts import CutsPlot
from forestviz.gui.views.explain.effect_pictures import (
    ContributionPicture,
    DependencePicture,
    Marks,
    PartialDependence,
)
from forestviz.gui.views.explain.swarms import Swarms
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import MenuButton, Segments
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.legend import Legend
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.picker import AxisPicker, AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.text import caption, tip
from forestviz.text.descriptions.constraints import direction_choices, direction_label
from forestviz.text.descriptions.drivers import class_note
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr
from forestviz.text.phrases import quoted_in_full
from forestviz.workers import Cancel


class EffectView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Effect"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.result: Effect | PartialDependence | None = None
        self._picture: ContributionPicture | DependencePicture | None = None
        self._followed: row_dots.Followed | None = None
        self.method = Segments({"contribution": tr("Contribution"), "dependence": tr("Dependence")})
        terms = tr("SHAP values"), tr("Partial dependence")
        for button, term in zip(self.method.buttons.values(), terms, strict=True):
            button.setToolTip(tip(term))
        self.label = MenuButton(tr("The class whose probability is drawn"), 90)
        self.constraint = MenuButton(tr("Let the prediction only rise, or only fall, as this column rises"))
        self.constraint.chosen.connect(self._constrain)
        self.plot = Plot(tr("Effect of the column"), self._describe_point)
        self.marks = Marks(self.plot)
        self.swarms = Swarms(tr("Categories by effect"), self._describe_line)
        self.cuts = CutsPlot(controller)
        self.picker, self.side_picker = AxisPicker(tr("Column"), False), AxisPicker(tr("Column"), True)
        self.quantity = AxisTitle(upright=True)
        self.tree_title = AxisTitle(tr("the trees that split on it"))
        self.legend = Legend()
        self.caption = caption()
        self.job = PaneJob(self._store, self, _inputs, _effect_of, self._take)
        row_dots.follow_row(self._store, self, self._take_followed)
        self._plot_box = boxed(row(self.quantity, self.plot, spacing=0))
        self._list_box = boxed(
            row(self.side_picker, column(self.swarms, self.swarms.ruler, spacing=0), spacing=0)
        )
        self._cuts_box = boxed(row(AxisTitle(tr("depth"), True), self.cuts, spacing=0))
        body = column(self._plot_box, self._list_box, self._cuts_box, self.tree_title, self.picker, spacing=0)
        for place, stretch in enumerate((3, 3, 2)):
            body.setStretch(place, stretch)
        keys = row(self.legend, self.constraint, spacing=0)
        keys.setStretch(0, 1)
        keys.setAlignment(self.constraint, Qt.AlignmentFlag.AlignRight)
        self.arrange((None, self.job, self.method, self.label), body, keys, self.caption)
        for plot in (self.plot, self.cuts):
            plot.box.setMouseEnabled(y=False)
            plot.y_axis.least_width = 40
            plot.double_clicked.connect(self._frame)
        self.method.chosen.connect(controller.view.show_effect_as)
        self.label.chosen.connect(controller.view.choose_class)
        for picker in (self.picker, self.side_picker):
            picker.chosen.connect(controller.view.choose_column)
        self.plot.clicked.connect(self._click)
        self.swarms.row_chosen.connect(self._select_row)
        self.swarms.chosen.connect(self._move_to)
        self.fill_button.toggled.connect(self._refresh)
        self._show_parts(False, False)
        self._store.follow(self, self._refresh)

    def copy(self, controller: Controller) -> Pane:
        made = EffectView(controller)
        made.fill_button.setChecked(self.fill_button.isChecked())  # It decides whether the cuts are drawn.
        return made

    def figure(self) -> Figure:
        if not self.count_lines():
            return super().figure()
        places = list(range(self.count_lines()))
        if len(places) > self.most_lines:  # The list is sorted by effect, so both of its ends matter.
            del places[(self.most_lines + 1) // 2 : -(self.most_lines // 2)]
        return self.swarms.figure(self.caption, self.size(), places)

    def figure_title(self, target: str) -> FigureTitle:
        picture = self._picture
        assert picture is not None
        column = quoted_in_full(picture.column.name)
        title = tr("How {column} moves the prediction of {target}", column=column, target=target)
        ends = (
            tr("Only the categories with the highest and the lowest means are shown.")
            if self.count_lines() > self.most_lines
            else ""
        )
        return FigureTitle(title, joined(class_note(picture.run.dataset, picture.label), ends))

    def count_lines(self) -> int:
        is_list = self._picture is not None and self._picture.column.is_category and self._cuts_box.isHidden()
        return len(self.swarms.names) if is_list else 0

    def has_picture(self) -> bool:
        return self._picture is not None

    def _take(self, result: Effect | PartialDependence | None) -> None:
        self.result = result
        self._refresh()

    def _take_followed(self, followed: row_dots.Followed | None) -> None:
        self._followed = followed
        self._refresh()

    def _refresh(self) -> None:
        state, result = self._store.state, self.result
        self.method.show_value(state.view.effect)
        with_cuts = isinstance(result, PartialDependence) and self.fill_button.isChecked()
        if is_new := self._watch("picture", result, state.view.label, with_cuts):
            if isinstance(result, PartialDependence):
                self._picture = DependencePicture(result, state.view.label)
            else:
                self._picture = None if result is None else ContributionPicture(result)
            self._show_picture(with_cuts)
        self._show_constraint(state)
        if (picture := self._picture) is None:
            return
        selection = state.view.selection
        if self._watch("marks", picture, self._followed, selection, state.highlighted_rows):
            self.marks.clear()
            if picture.column.is_category:
                self.swarms.selected_row = picture.run.dataset.row_of(selection.row)
                picture.draw_list(self.swarms, state, self._followed)
            else:
                picture.draw_plot(self.plot, self.marks, state, self._followed)
        if is_new:
            self._frame()
        self.cuts.mark(state.tree_index, state.node)

    def _show_constraint(self, state: State) -> None:
        picture, dataset = self._picture, state.results.dataset
        if picture is None or dataset is None or why_unavailable(state, picture.column.name):
            self.constraint.hide()
            return
        direction = state.request.settings.directions.get(picture.column.name, 0)
        self.constraint.show_options(
            direction_choices(dataset.classes), direction, direction_label(direction)
        )
        if not direction:
            self.constraint.caption = ""  # An exported figure need not say so.
        self.constraint.show()

    def _constrain(self, direction: int) -> None:
        if self._picture is not None:
            # The ranking may change with the model, and the column must stay on show.
            self._controller.view.choose_column(name := self._picture.column.name)
            self._controller.settings.constrain(name, direction)
            self._show_constraint(self._store.state)

    def _show_picture(self, with_cuts: bool) -> None:
        picture = self._picture
        self.plot.getPlotItem().setVisible(picture is not None)
        self.label.setVisible(picture is not None and picture.label is not None)
        self._show_parts(picture is not None and picture.column.is_category, with_cuts)
        self.swarms.keys = [] if picture is None else picture.keys
        self.legend.show_keys(self.swarms.keys)
        self.caption.set_text("" if picture is None else picture.caption(with_cuts))
        self.quantity.set_text("" if picture is None else picture.quantity)
        if picture is None:
            return
        dataset = picture.run.dataset
        if picture.label is not None:
            self.label.show_options({name: name for name in dataset.classes}, dataset.classes[picture.label])
        for picker in (self.picker, self.side_picker):
            picker.show_options({name: name for name in dataset.schema.names}, picture.column.name)
        self.plot.x_axis.show_as(picture.column)
        if self._watch("column", picture.column.name):
            self.swarms.show_count(0)

    def _show_parts(self, is_category: bool, with_cuts: bool) -> None:
        shares_axis = with_cuts and not is_category
        self._plot_box.setVisible(not is_category)
        self.picker.setVisible(not is_category)
        self._list_box.setVisible(is_category)
        self._cuts_box.setVisible(with_cuts)
        self.tree_title.setVisible(with_cuts and is_category)
        self.cuts.box.setXLink(self.plot.box if shares_axis else None)
        self.plot.getPlotItem().showAxis("bottom", not shares_axis)

    def _frame(self) -> None:
        if self._picture is not None:
            if isinstance(self.result, PartialDependence):
                self.cuts.show_cuts(self.result.run, self.result.cuts, self._picture.ranges[0])
            self.plot.frame(*self._picture.ranges)

    def _move_to(self, place: int) -> None:
        self.swarms.show_count(len(self.swarms.names), place)

    def _click(self, point: QPointF) -> None:
        if self._picture is not None:
            self._select_row(self._picture.row_at(self.plot, point))

    def _select_row(self, at: int | None) -> None:
        if self._picture is not None:
            table_rows = self._picture.run.dataset.table_rows
            self._controller.selection.select_row(None if at is None else int(table_rows[at]))

    def _describe_point(self, point: QPointF) -> str:
        return "" if self._picture is None else self._picture.describe_point(self.plot, point)

    def _describe_line(self, place: int, at: int | None) -> str:
        if self._picture is not None and at is not None:
            return self._picture.describe_row(at)
        return "\n".join([self.swarms.names[place], tr("Mean: {value}", value=self.swarms.texts[place])])


def _inputs(state: State) -> Inputs | None:
    """Until the ranking names a column, which it cannot while it is hidden, the surface's first will do."""
    if (found := row_dots.run_and_class(state)) is None:
        return None
    run, label = found
    name = state.view.column if state.view.column in run.dataset.schema.names else run.axes[0]
    return run, name, state.view.effect, label if state.view.effect == "contribution" else None


def _effect_of(
    run: Run, name: str, kind: str, label: int | None, cancel: Cancel
) -> Iterator[Effect] | PartialDependence:
    feature = run.dataset.schema.position(name)
    if kind == "contribution":
        return effects_of(run, feature, label, cancel)
    if not run.dataset.schema[feature].is_category:
        run.dataset.known(feature)  # Sorting it now spares the window's thread.
    return PartialDependence(run, dependence_on(run, feature, cancel), cuts_of(run, feature, cancel))
