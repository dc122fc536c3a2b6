"""Training rows, placed by how often they share a leaf."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QToolButton

from forestviz.analysis.ensemble.proximity import MOST_ROWS, Proximity, proximity_of
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import PaneJob, settled_run
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.lasso import Loop
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.points import Points
from forestviz.gui.widgets.text import Paragraph, caption, draw_text, hint, literal, tip
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.rows import describe_row, target_text
from forestviz.text.language import tr, trn

_RING, _ICON = 10.5, 14
_MARGIN = 0.04


class ProximityView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Proximity"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.result: Proximity | None = None
        self.plot = Plot(tr("Rows by proximity"), self._describe)
        self.plot.box.drags_loop = True
        for side in ("left", "bottom"):  # Only nearness has a meaning.
            self.plot.getPlotItem().hideAxis(side)
        self.points = Points(self.plot, MOST_ROWS)
        self.wrong = _Mark(self.plot, theme.DANGER)
        self.outliers = _Mark(self.plot, theme.MUTED)
        self.reason = Paragraph(muted=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption = caption()
        self.caption.setToolTip(
            tip(
                tr(
                    "This is Breiman's proximity, drawn with t-SNE. “Out of bag” means that a tree counts "
                    "only for the rows that it did not learn from."
                )
            )
        )
        self.how = hint(tr("Drag to select"))
        self.job = PaneJob(self._store, self, settled_run, proximity_of, self._take)
        keys = row(self.wrong, self.outliers, None, spacing=4)
        self.arrange((self.how, None, self.job), self.plot, self.reason, keys, self.caption)
        self.job.failed.connect(self._show_reason)
        self.wrong.clicked.connect(self._select_wrong)
        self.outliers.clicked.connect(self._select_outliers)
        self.plot.clicked.connect(self._click)
        self.plot.double_clicked.connect(self._show_whole)
        self.plot.box.looped.connect(self._lasso)
        self._store.follow(self, self._refresh)
        self._take(None)

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(tr("Rows that the trees keep together, coloured by {target}", target=target))

    def key(self) -> Palette | None:
        return None if self.result is None else Palette.of(self.result.run.dataset)

    def has_picture(self) -> bool:
        return self.result is not None

    def _show_reason(self, reason: str) -> None:
        self.reason.set_text(reason)
        self.reason.setSizePolicy(self.plot.sizePolicy())
        self.plot.setVisible(not reason)

    def _take(self, result: Proximity | None) -> None:
        self.result = result
        self._show_reason("")
        for part in (self.plot.getPlotItem(), self.wrong, self.outliers, self.how):
            part.setVisible(result is not None)
        if result is None:
            self.caption.set_text("")
            return
        self.wrong.show_rows(result.places[result.is_wrong], *_wrong_texts(result))
        self.outliers.show_rows(result.places[result.is_outlier], *_outlier_texts(result))
        self.caption.set_text(
            joined(tr("Rows are close together if they often reach the same leaf."), *result.notes)
        )
        self._show_whole()
        self._refresh()

    def _show_whole(self) -> None:
        if self.result is not None:
            low, high = self.result.places.min(axis=0), self.result.places.max(axis=0)
            margin = _MARGIN * (high - low) + 1e-3
            self.plot.frame(*np.column_stack([low - margin, high + margin]).tolist())

    def _refresh(self) -> None:
        state = self._store.state
        if (result := self.result) is None:
            return
        if self._watch("points", result, state.highlighted_rows):
            self.points.show(
                result.run.dataset, result.places_of, result.among(state.highlighted_rows), result.rows
            )
        if self._watch("ring", result, state.view.selection.row):
            self.points.ring_row(state.view.selection.row)

    def _select_wrong(self) -> None:
        if self.result is not None:
            self._controller.selection.select_rows(self.result.wrong_labels)

    def _select_outliers(self) -> None:
        if self.result is not None:
            self._controller.selection.select_rows(self.result.outliers)

    def _click(self, point: QPointF) -> None:
        if self.result is not None:
            if (table_row := self.points.table_row_at(point)) is None:
                self._controller.selection.select_rows(None)
            else:
                self._controller.selection.select_row(table_row)

    def _lasso(self, loop: Loop) -> None:
        if self.result is not None:
            before = self._store.state.request.selected_rows
            self._controller.selection.select_rows(self.points.inside(loop, before))

    def _describe(self, point: QPointF) -> str:
        if (result := self.result) is None or (found := self.points.row_at(point)) is None:
            return ""
        dataset, at = result.run.dataset, np.searchsorted(result.rows, found)
        lines = [describe_row(dataset, found, {})]
        if not np.isnan(result.expected[at]):
            lines.append(
                tr(
                    "The most similar rows suggest: {target}",
                    target=target_text(dataset, result.expected[at]),
                )
            )
        if result.is_outlier[at]:
            lines.append(tr("An outlier"))
        if result.is_wrong[at]:
            lines.append(tr("Likely a wrong label") if dataset.classes else tr("Likely a wrong value"))
        return "\n".join(lines)


def _wrong_texts(result: Proximity) -> tuple[str, str]:
    """A key, and its explanation."""
    count = int(result.is_wrong.sum())
    if result.run.model.classes:
        return (
            trn("{count} likely wrong label", "{count} likely wrong labels", count),
            tr(
                "Select the rows whose most similar rows clearly have another class. Some of them may be "
                "correct but unusual."
            ),
        )
    return (
        trn("{count} likely wrong value", "{count} likely wrong values", count),
        tr(
            "Select the rows whose most similar rows have a very different value. Some of them may be "
            "correct but unusual."
        ),
    )


def _outlier_texts(result: Proximity) -> tuple[str, str]:
    key = trn("{count} outlier", "{count} outliers", int(result.is_outlier.sum()))
    if result.run.model.classes:
        return key, tr(
            "Select the rows that rarely share a leaf with rows of their own class (Breiman's measure)."
        )
    return key, tr("Select the rows that rarely share a leaf with any other row.")


class _Mark(QToolButton):
    """Rings around some rows. The button is their key."""

    def __init__(self, plot: Plot, colour: QColor) -> None:
        super().__init__()
        self._style = DotStyle(_RING, 0, colour.rgba(), 1.5)
        self._key = ""
        self.rings = Dots(self._style)
        self.rings.setZValue(11.5)  # Over the points, and under the selected row's ring.
        plot.addItem(self.rings)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setMinimumWidth(60)
        icon = QPixmap(2 * _ICON, 2 * _ICON)
        icon.setDevicePixelRatio(2)
        icon.fill(theme.NONE)
        with QPainter(icon) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._style.draw(painter, QPointF(_ICON / 2, _ICON / 2))
        self.setIcon(QIcon(icon))

    def show_rows(self, places: Array, key: str, explanation: str) -> None:
        self._key = key
        self.rings.place(*places.T)
        self.setText(literal(key))
        self.setToolTip(tip(explanation))
        self.setEnabled(len(places) > 0)

    def draw(self, painter: QPainter) -> None:
        """For a figure."""
        self._style.draw(painter, QPointF(_ICON / 2, self.height() / 2))
        draw_text(
            painter, QRectF(self.rect()).adjusted(_ICON + 4, 0, 0, 0), self._key, theme.font(12), theme.MUTED
        )
