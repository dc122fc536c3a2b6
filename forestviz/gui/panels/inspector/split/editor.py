"""One column at one node, where the user tries out splits."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from forestviz.analysis.audit import TreeReplay, Trial, try_split
from forestviz.analysis.audit.node_report import ColumnReport, NodeReport, report_column
from forestviz.analysis.tree.routed_tree import WeightUnit
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.panels.inspector.split.cut import (
    ThresholdPlot,
    gain_pen,
    held_out_key,
    held_pen,
    wrong_way_colour,
)
from forestviz.gui.panels.inspector.split.sides import MOST_VALUES, Sides
from forestviz.gui.store import Store
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.children import Children
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.legend import Key, Legend
from forestviz.gui.widgets.text import Paragraph, heading
from forestviz.kernels.structs import EACH, Array
from forestviz.learn.edits import Edit
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.numbers import gain_text
from forestviz.text.language import tr, trn
from forestviz.text.spacing import run_together
from forestviz.workers import Cancel

_MOST_SUMS = 4
_FEW_VALUES = 10


class SplitEditor(QWidget):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._studying = store.new_runner()
        self._trying = store.new_runner()
        self._report: NodeReport | None = None
        self._wanted: tuple[object, ...] = ()
        self._palette = Palette()
        self._unit = WeightUnit.ROW
        self.column: ColumnReport | None = None
        self.trial: Trial | None = None
        self._cut: float | None = None  # Both are None until the user moves something.
        self._categories: tuple[str, ...] | None = None
        self.title = heading()
        self.best = flat_button(tr("Best"), tr("Go back to this column's best split"))
        self.threshold_plot = ThresholdPlot()
        self.sides = Sides()
        self.legend = Legend(10)
        self.branches = Children()
        self.remark = Paragraph(size=11, muted=True)
        self.working = [Paragraph(size=11, muted=line % 2 == 0) for line in range(2 * _MOST_SUMS)]
        self._sums = boxed(column(*self.working, spacing=2, margins=(8, 7, 6, 7)), "well")
        self.best.setFixedHeight(20)
        parts = (
            row(self.title, None, self.best),
            self.threshold_plot,
            self.legend,
            self.sides,
            self.branches,
        )
        self._column = column(*parts, self._sums, self.remark, spacing=5)
        self.setLayout(self._column)
        self.threshold_plot.moved.connect(lambda cut: self._try(cut, None))
        self.sides.moved.connect(lambda categories: self._try(None, categories))
        self.best.clicked.connect(lambda: self._try(None, None))

    def show_column(
        self, report: NodeReport, feature: int | None, palette: Palette, unit: WeightUnit
    ) -> None:
        """It starts from the node's own split if that is on this column, and otherwise from the best."""
        is_same, self._wanted = self._wanted == (report.rows, feature), (report.rows, feature)
        self._report, self._palette, self._unit = report, palette, unit
        if is_same:
            if self._is_up_to_date:
                self._draw()
        elif feature is None:
            self._studying.cancel()
            self._trying.cancel()
            self._take((None, None, None, None))
        else:
            self._trying.cancel()
            self._studying.submit(partial(_report, report, feature), self._take)

    @property
    def _is_up_to_date(self) -> bool:
        return self.column is not None and (self.column.rows, self.column.feature) == self._wanted

    @property
    def edit(self) -> Edit | None:
        """What would put the split on show into the tree. None if it is there already, or cannot be."""
        if self.column is None or self.trial is None or self.trial.flaw or not self._is_up_to_date:
            return None
        replay, node = self.column.rows.replay, self.column.rows.node
        if not isinstance(replay, TreeReplay):
            return None
        if not replay.is_kept(node) or (
            not replay.tree.is_leaf(node) and replay.tree.split(node) == self.trial.split
        ):
            return None
        return replay.edit(node, self.column.feature, self._cut, self._categories)

    def _take(
        self, result: tuple[ColumnReport | None, Trial | None, float | None, tuple[str, ...] | None]
    ) -> None:
        self.column, self.trial, self._cut, self._categories = result
        self._draw()

    def _try(self, cut: float | None, categories: tuple[str, ...] | None) -> None:
        if (shown := self.column) is not None and self._is_up_to_date:
            self._trying.submit(
                lambda _: (shown, try_split(shown.rows, shown.feature, cut, categories), cut, categories),
                self._take,
                patient=True,
            )

    def _draw(self) -> None:
        shown, trial, report = self.column, self.trial, self._report
        self.setVisible(shown is not None)
        self.changed.emit()
        if shown is None or trial is None or trial.split is None or report is None:
            return
        layout = self._store.state.layout
        is_drawn, has_held_out = layout.inspects("gain_curve"), layout.inspects("held_out")
        categories = shown.curve.categories if is_drawn else None
        has_curve = is_drawn and shown.histogram is not None
        self.title.set_text(
            tr("Drag the cut")
            if has_curve
            else tr("Click a value to move it")
            if categories
            else tr("The split")
        )
        self.title.setVisible(has_curve or categories is not None or layout.inspects("arithmetic"))
        self.best.setVisible(trial.split != shown.curve.best)
        self.threshold_plot.setVisible(has_curve)
        self.sides.setVisible(categories is not None)
        resamples = report.resamples if layout.inspects("wins") and is_drawn else None
        cuts = np.empty(0) if resamples is None else resamples.cuts.get(shown.feature, np.empty(0))
        if has_curve:
            self.threshold_plot.show_column(shown, self._palette, trial, cuts, has_held_out)
        elif categories is not None:
            self.sides.show_split(categories, self._palette, trial.split)
            # A long list of values must not push the arithmetic out of sight.
            below = self.remark if len(categories.names) > _FEW_VALUES else self.branches
            self._column.removeWidget(self.sides)
            self._column.insertWidget(self._column.indexOf(below), self.sides)
        self.legend.show_keys(_keys(shown, trial, has_held_out) if is_drawn else [])
        self.branches.setVisible(is_drawn and trial.split.kind != EACH)
        self._sums.setVisible(layout.inspects("arithmetic"))
        self.branches.show_branches(trial.branches, self._palette, self._unit)
        sums = chain(*zip(trial.formula.splitlines(), trial.arithmetic.splitlines(), strict=True))
        for label in self.working:
            label.set_text(next(sums, ""))
        can_edit = isinstance(shown.rows.replay, TreeReplay)
        self.remark.set_text(
            run_together(_remarks(trial, cuts, 0 if categories is None else len(categories.names), can_edit))
        )


def _keys(shown: ColumnReport, trial: Trial, has_held_out: bool) -> list[Key]:
    """Without a curve to explain, the keys give the figures."""
    held_out = held_out_key(shown.rows)
    if shown.histogram is not None:
        barred = (
            [Key(tr("breaks the constraint"), wrong_way_colour(), "bar")]
            if shown.curve.is_wrong_way.any()
            else []
        )
        held = [Key(held_out, theme.MUTED, held_pen())] if has_held_out else []
        return [Key(tr("gain"), theme.ACCENT, gain_pen()), *held, *barred]
    keys = [Key(tr("gain {gain}", gain=gain_text(trial.gain)), theme.ACCENT, "none")]
    if has_held_out and len(shown.rows.held_rows):
        text = tr("{role} {gain}", role=held_out, gain=gain_text(trial.held_out_gain))
        keys.append(Key(text, theme.MUTED, "none"))
    return keys


def _remarks(trial: Trial, resampled_cuts: Array, n_values: int, can_edit: bool) -> Iterator[str]:
    if trial.flaw is not None:
        yield str(trial.flaw)
    elif not trial.is_allowed and can_edit:
        yield tr("A leaf would be smaller than the minimum size. You can still use this split.")
    elif not trial.is_allowed:
        yield tr("A leaf would be below the minimum size.")
    if trial.split is not None and len(resampled_cuts) >= 10:
        ends = np.percentile(resampled_cuts, [5, 95], method="nearest")
        low, high = (value_text(trial.split.column, float(end), 4) for end in ends)
        if low == high:
            yield tr("Small marks show the best cut in each resample. 90% of them are at {cut}.", cut=low)
        else:
            yield tr(
                "Small marks show the best cut in each resample. 90% of them are between {low} and {high}.",
                low=low,
                high=high,
            )
    if n_values > MOST_VALUES:
        yield trn(
            "These are the {shown} most common of {count} value.",
            "These are the {shown} most common of {count} values.",
            n_values,
            shown=MOST_VALUES,
        )


def _report(
    report: NodeReport, feature: int, cancel: Cancel
) -> tuple[ColumnReport, Trial, float | None, tuple[str, ...] | None]:
    shown, used = report_column(report.rows, feature, cancel), report.audit.used
    own = (
        used.split
        if used is not None and used.feature == feature and used.split != shown.curve.best
        else None
    )
    cut, categories = (None, None) if own is None else (own.cut, own.categories)
    return shown, try_split(report.rows, feature, cut, categories), cut, categories
