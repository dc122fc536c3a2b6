"""Which tree gets which row wrong, and why the ensemble does better than they do."""

import math
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from forestviz.analysis.ensemble import Diversity, Mistakes, diversity_of, mistakes_of
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.scoring.text import amount_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import PaneJob, settled_run
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.stats import Stat, Stats
from forestviz.gui.widgets.text import caption
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.ensembles import ensemble_label, top_band_note, whole_model_label
from forestviz.text.descriptions.metrics import role_score, table_text
from forestviz.text.descriptions.models import tree_name
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.numbers import miss_text
from forestviz.text.descriptions.rows import row_name, target_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.phrases import labelled
from forestviz.workers import Cancel

_FIRST_ROWS = 60


class _Result(NamedTuple):
    run: Run
    mistakes: Mistakes
    diversity: Diversity | None


class MistakesView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Mistakes"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.result: _Result | None = None
        self.stats = Stats(16)
        self.plot = Plot(tr("Trees by rows"), self._describe)
        self.caption = caption()
        self.x_title = AxisTitle()
        self.y_title = AxisTitle(upright=True)
        self.job = PaneJob(self._store, self, settled_run, _result_of, self._take)
        body = column(row(self.y_title, self.plot, spacing=0), self.x_title, spacing=0)
        self.arrange((None, self.job), self.stats, body, self.caption)
        self.cells = pg.ImageItem(axisOrder="row-major")
        self.whole = pg.ImageItem(axisOrder="row-major")
        self.outline = PlotLine(line_pen(theme.ACCENT, 1.2))
        for item in (self.cells, self.whole, self.outline):
            self.plot.addItem(item)
        self.plot.box.invertY()
        for axis in (self.plot.x_axis, self.plot.y_axis):
            axis.show_as(whole=True)
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._frame)
        self._store.follow(self, self._refresh)

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(tr("Each tree's mistakes in predicting {target}", target=target))

    def key(self) -> Palette | None:
        return (
            None
            if self.result is None or not self.result.run.model.classes
            else Palette.of(self.result.run.dataset)
        )

    @property
    def _band(self) -> float:
        """The height of the ensemble's own line, above the trees'."""
        return 1.0 if self.result is None else max(len(self.result.mistakes.misses) * 0.06, 1)

    def _take(self, result: _Result | None) -> None:
        self.result = result
        self.plot.getPlotItem().setVisible(result is not None)
        if result is None:
            self.stats.show_stats([])
            return
        run, mistakes, _ = result
        n_trees, n_rows = mistakes.misses.shape
        for image, misses, top, height in (
            (self.cells, mistakes.misses, 0.5, n_trees),
            (self.whole, mistakes.ensemble[None], 0.5 - 1.4 * self._band, self._band),
        ):
            image.setImage(_pixels(result, misses), autoLevels=False)
            image.setRect(QRectF(0.5, top, n_rows, height))
        self.x_title.set_text(tr("{rows}, hardest first", rows=rows_of_role(mistakes.role)))
        self.y_title.set_text(tr("after round") if mistakes.by_round else tr("tree"))
        cells = (
            tr("A wrong prediction has the colour of the true class.")
            if run.model.classes
            else tr("Purple predictions are too low, and brown ones are too high.")
        )
        self.caption.set_text(joined(cells, top_band_note(run), *mistakes.notes))
        self._frame()
        self._refresh()

    def _frame(self) -> None:
        if self.result is not None:
            n_trees, n_rows = self.result.mistakes.misses.shape
            top = 0.5 - 1.4 * self._band
            self.plot.box.setLimits(
                xMin=0.5, xMax=n_rows + 0.5, yMin=top, yMax=n_trees + 0.5, minXRange=1, minYRange=1
            )
            # Well past the rows that the ensemble misses, so that the mistakes are seen to thin out.
            n_shown = max(_FIRST_ROWS, 3 * int(np.count_nonzero(self.result.mistakes.ensemble)))
            self.plot.box.setRange(
                xRange=(0.5, min(n_rows, n_shown) + 0.5), yRange=(top, n_trees + 0.5), padding=0
            )

    def _refresh(self) -> None:
        state = self._store.state
        if (result := self.result) is None:
            return
        if self._watch("stats", result, state.scoring):
            self.stats.show_stats(_stats(result, state.score_for(result.run)))
        if not self._watch("selection", result, state.tree_index, state.view.selection.row):
            return
        n_trees, n_rows = result.mistakes.misses.shape
        line = state.tree_index // result.run.model.trees_per_round + 1
        boxes = [(0.5, n_rows + 0.5, line - 0.5, line + 0.5)]
        for at in np.flatnonzero(result.mistakes.rows == result.run.dataset.row_of(state.view.selection.row)):
            boxes.append((at + 0.5, at + 1.5, 0.5 - 1.4 * self._band, n_trees + 0.5))
        corners = [
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0), (np.nan, np.nan)] for x0, x1, y0, y1 in boxes
        ]
        self.outline.setData(*np.reshape(corners, (-1, 2)).T)

    def _cell_at(self, point: QPointF) -> tuple[int | None, int]:
        """The line, or None for the ensemble's, and the position among the rows."""
        assert self.result is not None
        line, at = np.clip(
            [round(point.y()) - 1, round(point.x()) - 1], 0, np.subtract(self.result.mistakes.misses.shape, 1)
        )
        return None if point.y() < 0.5 else int(line), int(at)

    def _click(self, point: QPointF) -> None:
        if (result := self.result) is not None:
            line, at = self._cell_at(point)
            if line is not None:
                self._controller.selection.select_tree(line * result.run.model.trees_per_round)
            self._controller.selection.select_row(
                int(result.run.dataset.table_rows[result.mistakes.rows[at]])
            )

    def _describe(self, point: QPointF) -> str:
        if (result := self.result) is None:
            return ""
        line, at = self._cell_at(point)
        run, mistakes, _ = result
        miss = mistakes.ensemble[at] if line is None else mistakes.misses[line, at]
        truth = target_text(run.dataset, run.dataset.targets[mistakes.rows[at]])
        lines = [
            labelled(row_name(run.dataset, mistakes.rows[at]), truth),
            labelled(_line_name(run, mistakes, line), _miss_label(run, miss)),
        ]
        return "\n".join(lines)


def _line_name(run: Run, mistakes: Mistakes, line: int | None) -> str:
    if line is None:
        return whole_model_label(run)
    return tr("After round {number}", number=line + 1) if mistakes.by_round else tree_name(run.model, line)


def _miss_label(run: Run, miss: float) -> str:
    if np.isnan(miss):
        return tr("the tree learned from this row")
    if not run.model.classes:
        return miss_text(miss)
    return tr("wrong") if miss else tr("right")


def _result_of(run: Run, cancel: Cancel) -> _Result:
    return _Result(run, mistakes_of(run, cancel), diversity_of(run, cancel))


def _pixels(result: _Result, misses: Array) -> Array:
    dataset, known = result.run.dataset, np.nan_to_num(misses)
    if dataset.classes:
        colours = Palette.of(dataset).table[dataset.targets[result.mistakes.rows].astype(np.intp)]
        pixels = np.where(known[..., None] > 0, colours, theme.rgb(theme.WELL))
    else:
        palette = Palette.around_zero(np.percentile(np.abs(np.nan_to_num(result.mistakes.misses)), [98]))
        pixels = palette.table[palette.shades(known)]
    return np.where(np.isnan(misses)[..., None], theme.rgb(theme.PAPER), pixels).astype(np.uint8)


def _stats(result: _Result, score: Score) -> list[Stat]:
    if (diversity := result.diversity) is None:
        return []
    curves = result.run.curves
    measure = role_score(diversity.role, score)
    alone = table_text(score, curves.mean_tree(diversity.role))
    together = table_text(score, curves.score[diversity.role])
    why = ""
    if diversity.spread is not None and np.isfinite(diversity.spread):
        why = tr(
            "Their MSE is the average tree's MSE ({error}) minus the variance between the trees ({spread}).",
            error=amount_text(diversity.tree_error),
            spread=amount_text(diversity.spread),
        )
    return [
        Stat(
            tr("Average tree"),
            alone,
            measure,
            tr("The average score of the trees, when each predicts alone."),
        ),
        Stat(
            ensemble_label(result.run),
            together,
            measure,
            joined(tr("The score of all the trees together."), why),
        ),
        Stat(
            tr("Correlation"),
            "–" if math.isnan(diversity.correlation) else f"{diversity.correlation:z.2f}".replace("-", "−"),
            tr("of their errors"),
            tr("At 1 the trees make the same mistakes, so combining them gains nothing. Lower is better."),
        ),
    ]
