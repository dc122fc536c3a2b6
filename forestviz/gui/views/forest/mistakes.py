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
from forestviz.gui.widgets.lines import Trace, line_pen
from forestviz.gui.widgets.pane import Pane
from forestviz.gui.widgets.picker import AxisTitle
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.stats import Stat, Stats
from forestviz.gui.widgets.text import caption
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.descriptions.models import model_noun, tree_name
from forestviz.text.descriptions.numbers import miss_text
from forestviz.text.descriptions.rows import row_name, target_text
from forestviz.workers import Cancel

_FIRST_ROWS = 60


class _Study(NamedTuple):
    run: Run
    mistakes: Mistakes
    diversity: Diversity | None


class MistakesView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Mistakes")
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.study: _Study | None = None
        self.stats = Stats(16)
        self.plot = Plot("Trees by rows", self._describe)
        self.caption = caption()
        self.x_title = AxisTitle()
        self.y_title = AxisTitle(upright=True)
        self.job = PaneJob(self._store, self, settled_run, _study, self._take)
        body = column(row(self.y_title, self.plot, spacing=0), self.x_title, spacing=0)
        self.arrange((None, self.job), self.stats, body, self.caption)
        self.cells = pg.ImageItem(axisOrder="row-major")
        self.whole = pg.ImageItem(axisOrder="row-major")
        self.outline = Trace(line_pen(theme.ACCENT, 1.2))
        for item in (self.cells, self.whole, self.outline):
            self.plot.addItem(item)
        self.plot.box.invertY()
        for axis in (self.plot.x_axis, self.plot.y_axis):
            axis.show_as(whole=True)
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._frame)
        self._store.follow(self, self._refresh)

    def key(self) -> Palette | None:
        return (
            None
            if self.study is None or not self.study.run.model.classes
            else Palette.of(self.study.run.dataset)
        )

    @property
    def _band(self) -> float:
        """The height of the ensemble's own line, above the trees'."""
        return 1.0 if self.study is None else max(len(self.study.mistakes.misses) * 0.06, 1)

    def _take(self, study: _Study | None) -> None:
        self.study = study
        self.plot.getPlotItem().setVisible(study is not None)
        if study is None:
            self.stats.show_stats([])
            return
        run, mistakes, _ = study
        n_trees, n_rows = mistakes.misses.shape
        for image, misses, top, height in (
            (self.cells, mistakes.misses, 0.5, n_trees),
            (self.whole, mistakes.ensemble[None], 0.5 - 1.4 * self._band, self._band),
        ):
            image.setImage(_pixels(study, misses), autoLevels=False)
            image.setRect(QRectF(0.5, top, n_rows, height))
        self.x_title.set_text(f"{mistakes.role} rows, hardest first")
        self.y_title.set_text("after round" if mistakes.by_round else "tree")
        cells = (
            "A wrong answer has the colour of the true class"
            if run.model.classes
            else "Purple is too low and brown too high"
        )
        self.caption.set_text(f"{cells}. The top band is the {model_noun(run)}. {mistakes.note}".strip())
        self._frame()
        self._refresh()

    def _frame(self) -> None:
        if self.study is not None:
            n_trees, n_rows = self.study.mistakes.misses.shape
            top = 0.5 - 1.4 * self._band
            self.plot.box.setLimits(
                xMin=0.5, xMax=n_rows + 0.5, yMin=top, yMax=n_trees + 0.5, minXRange=1, minYRange=1
            )
            # Well past the rows that the ensemble misses, so that the mistakes are seen to thin out.
            n_shown = max(_FIRST_ROWS, 3 * int(np.count_nonzero(self.study.mistakes.ensemble)))
            self.plot.box.setRange(
                xRange=(0.5, min(n_rows, n_shown) + 0.5), yRange=(top, n_trees + 0.5), padding=0
            )

    def _refresh(self) -> None:
        state = self._store.state
        if (study := self.study) is None:
            return
        if self._watch("stats", study, state.scoring):
            self.stats.show_stats(_stats(study, state.score_for(study.run)))
        if not self._watch("selection", study, state.tree_index, state.view.selection.row):
            return
        n_trees, n_rows = study.mistakes.misses.shape
        line = state.tree_index // study.run.model.trees_per_round + 1
        boxes = [(0.5, n_rows + 0.5, line - 0.5, line + 0.5)]
        for at in np.flatnonzero(study.mistakes.rows == study.run.dataset.row_of(state.view.selection.row)):
            boxes.append((at + 0.5, at + 1.5, 0.5 - 1.4 * self._band, n_trees + 0.5))
        corners = [
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0), (np.nan, np.nan)] for x0, x1, y0, y1 in boxes
        ]
        self.outline.setData(*np.reshape(corners, (-1, 2)).T)

    def _cell_at(self, point: QPointF) -> tuple[int | None, int]:
        """The line, or None for the ensemble's, and the position among the rows."""
        assert self.study is not None
        line, at = np.clip(
            [round(point.y()) - 1, round(point.x()) - 1], 0, np.subtract(self.study.mistakes.misses.shape, 1)
        )
        return None if point.y() < 0.5 else int(line), int(at)

    def _click(self, point: QPointF) -> None:
        if (study := self.study) is not None:
            line, at = self._cell_at(point)
            if line is not None:
                self._controller.selection.select_tree(line * study.run.model.trees_per_round)
            self._controller.selection.select_row(int(study.run.dataset.table_rows[study.mistakes.rows[at]]))

    def _describe(self, point: QPointF) -> str:
        if (study := self.study) is None:
            return ""
        (line, at), (run, mistakes, _) = self._cell_at(point), study
        miss = mistakes.ensemble[at] if line is None else mistakes.misses[line, at]
        who = (
            f"The {model_noun(run)}"
            if line is None
            else f"After round {line + 1}"
            if mistakes.by_round
            else tree_name(run.model, line)
        )
        verdict = (
            "learned from it"
            if np.isnan(miss)
            else ("right", "wrong")[int(miss)]
            if run.model.classes
            else miss_text(miss)
        )
        truth = target_text(run.dataset, run.dataset.targets[mistakes.rows[at]])
        return f"{row_name(run.dataset, mistakes.rows[at])}: {truth}\n{who}: {verdict}"


def _study(run: Run, cancel: Cancel) -> _Study:
    return _Study(run, mistakes_of(run, cancel), diversity_of(run, cancel))


def _pixels(study: _Study, misses: Array) -> Array:
    dataset, known = study.run.dataset, np.nan_to_num(misses)
    if dataset.classes:
        colours = Palette.of(dataset).table[dataset.targets[study.mistakes.rows].astype(np.intp)]
        pixels = np.where(known[..., None] > 0, colours, theme.rgb(theme.WELL))
    else:
        palette = Palette.around_zero(np.percentile(np.abs(np.nan_to_num(study.mistakes.misses)), [98]))
        pixels = palette.table[palette.shades(known)]
    return np.where(np.isnan(misses)[..., None], theme.rgb(theme.PAPER), pixels).astype(np.uint8)


def _stats(study: _Study, score: Score) -> list[Stat]:
    if (team := study.diversity) is None:
        return []
    curves, noun, rows = study.run.curves, model_noun(study.run), f"{team.role} {score.noun}"
    alone = table_text(score, curves.mean_tree(team.role))
    together = table_text(score, curves.score[team.role])
    why = ""
    if team.spread is not None and np.isfinite(team.spread):
        why = (
            f" Their MSE is the mean tree's {amount_text(team.tree_error)} "
            f"less {amount_text(team.spread)}, the trees' spread."
        )
    return [
        Stat("Mean tree", alone, rows, "Each tree on its own"),
        Stat(noun.capitalize(), together, rows, f"All of them together.{why}"),
        Stat(
            "Correlation",
            "–" if math.isnan(team.correlation) else f"{team.correlation:z.2f}".replace("-", "−"),
            "of their errors",
            "At 1 the trees make the same mistakes, so combining them gains nothing. Lower is better.",
        ),
    ]
