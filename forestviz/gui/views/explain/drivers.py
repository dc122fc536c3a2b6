"""The columns, ranked by how much the model relies on them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forestviz.analysis.ensemble import Importance, importance_of
from forestviz.analysis.explain.drivers import Drivers, drivers_of
from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.pane_job import Inputs, PaneJob, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.explain import row_dots
from forestviz.gui.views.explain.bars import Bars, by_impurity, by_permutation
from forestviz.gui.views.explain.contribution_swarms import RowDots, show_contributions
from forestviz.gui.views.explain.lines import Lines
from forestviz.gui.views.explain.swarms import Swarms
from forestviz.gui.widgets.boxes import boxed, column
from forestviz.gui.widgets.controls import MenuButton, Segments
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.legend import Legend
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import caption, tip
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.drivers import (
    amount_text,
    class_note,
    drivers_caption,
    importance_text,
    unit_scale,
)
from forestviz.text.descriptions.rows import row_name
from forestviz.text.language import tr
from forestviz.text.phrases import labelled
from forestviz.workers import Cancel


class _Ranked(NamedTuple):
    run: Run
    importance: Importance
    progress: float


class DriversView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Drivers"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.result: Drivers | _Ranked | None = None
        self._followed: row_dots.Followed | None = None
        self._leader: str | None = None  # The column shown only because it leads an unfinished ranking.
        self.swarms = Swarms(tr("Columns by contribution"), self._describe)
        self.bars = Bars()
        self.lines: Lines = self.swarms  # Whichever of the two is shown.
        self.method = Segments(
            {"contribution": tr("Contribution"), "permutation": tr("Shuffled"), "impurity": tr("Impurity")}
        )
        terms = tr("SHAP values"), tr("Permutation importance"), tr("Mean decrease in impurity")
        for button, term in zip(self.method.buttons.values(), terms, strict=True):
            button.setToolTip(tip(term))
        self.label = MenuButton(tr("The class whose probability is explained"), 90)
        self.legend = Legend()
        self.caption = caption()
        self.job = PaneJob(self._store, self, _inputs, _measure, self._take)
        row_dots.follow_row(self._store, self, self._take_followed)
        self.body = boxed(column(self.swarms, self.swarms.ruler, self.bars, spacing=0))
        self.body.setFocusProxy(self.swarms)
        self.bars.hide()
        self.arrange((None, self.job, self.method, self.label), self.body, self.legend, self.caption)
        self.body.setSizePolicy(self.swarms.sizePolicy())
        self.method.chosen.connect(controller.view.rank_by)
        self.label.chosen.connect(controller.view.choose_class)
        self.swarms.row_chosen.connect(self._select_row)
        for lines in (self.swarms, self.bars):
            lines.chosen.connect(self._choose_column)
        self._store.follow(self, self._refresh)

    def figure(self) -> Figure:
        return self.lines.figure(self.caption, self.size(), range(self.count_lines())[: self.most_lines])

    def figure_title(self, target: str) -> FigureTitle:
        drivers = self.result
        details = class_note(drivers.run.dataset, drivers.label) if isinstance(drivers, Drivers) else ""
        return FigureTitle(tr("What drives the prediction of {target}", target=target), details)

    @property
    def meaning(self) -> str:
        """Of the amounts beside the columns."""
        return importance_text(self.result) if isinstance(self.result, Drivers) else self.caption.text()

    def count_lines(self) -> int:
        return len(self.lines.names)

    def _choose_column(self, place: int) -> None:
        self._leader = None
        self._controller.view.choose_column(self.lines.names[place])

    def _select_row(self, row: int) -> None:
        if self.result is not None:
            self._controller.selection.select_row(int(self.result.run.dataset.table_rows[row]))

    def _take(self, result: Drivers | _Ranked | None) -> None:
        self.result = result
        if result is not None:
            names, chosen = result.run.dataset.schema.names, self._store.state.view.column
            if chosen not in names or chosen == self._leader:
                leader = names[(result if isinstance(result, Drivers) else result.importance).ranking[0]]
                self._leader = leader if result.progress < 1 else None
                self._controller.view.choose_column(leader)
        self._refresh()

    def _take_followed(self, followed: row_dots.Followed | None) -> None:
        self._followed = followed
        self._refresh()

    def _refresh(self) -> None:
        state, result, measure = self._store.state, self.result, self._store.state.view.importance
        if isinstance(result, Drivers):
            self.swarms.selected_row = result.run.dataset.row_of(state.view.selection.row)
            if self._watch("lines", result, self._followed, state.highlighted_rows):
                self._show_swarms(result, state)
        elif measure != "contribution" or result is None:
            if result is not None and result.importance.permutation is None:
                measure = "impurity"
            if self._watch("lines", result and result.importance, measure):
                self._show_bars(result, measure)
        self.method.show_value(measure)
        names = self.lines.names
        self.lines.show_count(
            len(names), names.index(state.view.column) if state.view.column in names else -1
        )

    def _switch_to(self, lines: Lines) -> None:
        had_focus, self.lines = self.lines.hasFocus(), lines
        lines.show()
        self.body.setFocusProxy(lines)
        if had_focus:
            lines.setFocus()
        self.bars.setVisible(lines is self.bars)
        for part in (self.swarms, self.swarms.ruler):
            part.setVisible(lines is self.swarms)

    def _show_bars(self, ranked: _Ranked | None, measure: str) -> None:
        describe = by_impurity if measure == "impurity" else by_permutation
        bars, meaning = ([], "") if ranked is None else describe(ranked.run, ranked.importance)
        self.bars.show_bars(bars)
        self.caption.set_text(meaning)
        self.legend.show_keys([])
        self.label.hide()
        self._switch_to(self.bars)

    def _show_swarms(self, drivers: Drivers, state: State) -> None:
        dataset, scale = drivers.run.dataset, unit_scale(drivers.label)
        is_faint = row_dots.faint_rows(dataset, drivers.rows, state.highlighted_rows)
        rings = np.full(len(dataset.schema), np.nan)
        if self._followed is not None and self._followed.belongs_to(drivers):
            rings = self._followed.contributions * scale
        dots = RowDots(drivers.rows, dataset.values[drivers.rows], drivers.contributions * scale, is_faint)
        show_contributions(self.swarms, dataset.schema, dots, drivers.ranking, drivers.sizes * scale, rings)
        self.legend.show_keys(self.swarms.keys)
        self.caption.set_text(drivers_caption(drivers))
        self.label.setVisible(drivers.label is not None)
        if drivers.label is not None:
            self.label.show_options({name: name for name in dataset.classes}, dataset.classes[drivers.label])
        self._switch_to(self.swarms)

    def _describe(self, place: int, row: int | None) -> str:
        if not isinstance(drivers := self.result, Drivers):
            return ""
        dataset, feature = drivers.run.dataset, int(drivers.ranking[place])
        each = dataset.schema[feature]
        if row is None:
            return "\n".join(
                [each.name, tr("Mean absolute contribution: {amount}", amount=self.swarms.texts[place])]
            )
        amount = float(drivers.contributions[drivers.rows == row, feature][0]) * unit_scale(drivers.label)
        return "\n".join(
            [
                row_name(dataset, row),
                labelled(each.name, value_text(each, dataset.values[row, feature], 7)),
                tr("Contribution: {amount}", amount=amount_text(amount, abs(amount), signed=True)),
            ]
        )


def _inputs(state: State) -> Inputs | None:
    """The run, then the class for contributions, or else the key of the score for the bars."""
    if state.view.importance == "contribution":
        return row_dots.run_and_class(state)
    return None if (run := settled_run(state)) is None else (*run, state.view.score)


def _measure(run: Run, choice: str | int | None, cancel: Cancel) -> Iterator[Drivers | _Ranked]:
    if isinstance(choice, str):
        return (_Ranked(run, each, each.progress) for each in importance_of(run, cancel, key=choice))
    return drivers_of(run, choice, cancel)
