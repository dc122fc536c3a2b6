"""A score against the value of one setting. A click adopts a value."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from forestviz.analysis.evaluation import Sweep, sweep, sweepable
from forestviz.analysis.evaluation.sweep_values import current_value
from forestviz.analysis.fit.curves import TRAINING
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.scoring.choice import ranking_score
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import Inputs, PaneJob, fits_slowly
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.dots import Dots, DotStyle
from forestviz.gui.widgets.legend import Key, Legend
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.score_axis import score_range, show_score_on
from forestviz.gui.widgets.text import CENTRE, Paragraph, caption, tip
from forestviz.learn.builder import count_columns_tried
from forestviz.learn.settings import DECLARED, Settings
from forestviz.table.schema import Column, Kind
from forestviz.text.descriptions.metrics import role_score_title
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.setting_input import slider_position
from forestviz.text.descriptions.settings import label_of, setting_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_name, role_title
from forestviz.text.phrases import labelled

_ROOM_FOR_LEGEND = 175


class SweepView(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.sweep: Sweep | None = None
        self._base: Inputs = ()
        self._failure = ""
        self.setting = MenuButton(tr("The setting whose values are tried"), 150)
        self.plot = Plot(tr("Sweep"), self._describe)
        self.setting.setObjectName("link")
        self.legend = Legend()
        self.caption = caption()
        self.hint = Paragraph(muted=True)
        self.hint.setAlignment(CENTRE)
        self.plot.setLayout(column(self.hint, margins=(16, 0, 16, 0)))
        self.job = PaneJob(
            self._store, self, self._inputs, sweep, self._take, fits_slowly, keeps_partial=True
        )
        self.setLayout(
            column(row(self.setting, None, self.job), self.plot, self.legend, self.caption, spacing=2)
        )
        self.bars = PlotLine(line_pen(theme.faded(theme.ACCENT, 90), 3))
        self.training = PlotLine(line_pen(theme.FAINT, 1.4))
        self.validation = PlotLine(line_pen(theme.ACCENT, 2))
        self.dots = Dots(DotStyle(6, theme.ACCENT.rgba()))
        self.current = Dots(DotStyle(13, 0, theme.INK.rgba(), 1.6))
        for item in (self.bars, self.training, self.validation, self.dots, self.current):
            self.plot.addItem(item)
        self.plot.box.setMouseEnabled(False, False)
        self.setting.chosen.connect(self._choose)
        self.plot.clicked.connect(self._adopt)
        self.job.failed.connect(self._show_failure)
        self._store.follow(self, self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.legend.setVisible(self.height() >= _ROOM_FOR_LEGEND)

    def _inputs(self, state: State) -> Inputs | None:
        """Adopting one of the values changes nothing that the sweep depends on."""
        dataset, name = state.results.dataset, state.view.swept
        if dataset is None or name not in _choices(dataset, state.request.settings):
            return None
        settings = replace(state.request.settings, edits=())
        if (
            self._base[::2] != (dataset, name)
            or replace(settings, **{name: getattr(self._base[1], name)}) != self._base[1]
        ):
            self._base = dataset, settings, name
        return self._base

    def _choose(self, name: str) -> None:
        self._controller.view.sweep(name)
        self._take(None)
        self.job.start()

    def _take(self, result: Sweep | None) -> None:
        self.sweep = result
        self._show_failure("")
        self._refresh()

    def _show_failure(self, text: str) -> None:
        self._failure = text
        self.hint.set_text(text)

    def _texts(self, result: Sweep) -> list[str]:
        dataset = self._store.state.results.dataset
        assert dataset is not None
        variants = [replace(result.settings, **{result.name: value}) for value in result.values]
        if DECLARED[result.name].stops or result.name == "max_features":
            return [
                slider_position(result.name, each, *dataset.training.values.shape)[2] for each in variants
            ]
        return [setting_text(each, result.name) for each in variants]

    def _refresh(self) -> None:
        state = self._store.state
        if state.results.dataset is None or not self._watch(
            "all",
            self.sweep,
            state.results.dataset,
            state.request.settings,
            state.view.swept,
            state.view.score,
        ):
            return
        options = {
            name: label_of(name, state.request.settings)
            for name in _choices(state.results.dataset, state.request.settings)
        }
        is_chosen = state.view.swept in options
        if not is_chosen:
            self._failure = ""
        self.setting.show_options(options, state.view.swept, "" if is_chosen else tr("Setting"))
        result = self.sweep = self.sweep if is_chosen else None
        self.plot.getPlotItem().setVisible(result is not None)
        self.hint.set_text(self._failure if is_chosen else _hint(state))
        if result is None:
            self.legend.show_keys([])
            self.caption.set_text("")
            return
        score, texts, xs = self._score(result), self._texts(result), np.arange(len(result.values))
        curve = result.curves[score]
        self.plot.x_axis.show_as(Column("", Kind.CATEGORY, _tick_labels(result, texts)))
        show_score_on(self.plot.y_axis, score)
        self.training.setData(xs, curve.training)
        self.validation.setData(xs, curve.validation)
        self.dots.place(xs, curve.validation)
        ends = np.column_stack(
            [curve.validation - curve.spread, curve.validation + curve.spread, xs * np.nan]
        )
        self.bars.setData(np.repeat(xs, 3), ends.ravel())
        now = current_value(state.request.settings, result.name)
        is_now = np.array([repr(value) == repr(now) for value in result.values])
        self.current.place(xs[is_now], curve.validation[is_now])
        heights = np.concatenate([ends.ravel(), curve.validation, curve.training])
        self.plot.frame((-0.5, len(xs) - 0.5), score_range(score, heights))
        pens = {
            role_name(result.role): self.validation.opts["pen"],
            role_name(TRAINING): self.training.opts["pen"],
        }
        self.legend.show_keys(
            [
                *(Key(text, pen.color(), pen) for text, pen in pens.items()),
                Key(tr("in use"), theme.INK, "ring"),
            ]
        )
        self.caption.setToolTip(tip(joined(*result.notes)))
        if curve.best is None:
            self.caption.set_text("")
            return
        figure = score_text(score, curve.validation[curve.best])
        details = {"score": score.noun, "value": texts[curve.best], "figure": figure}
        if result.progress < 1:
            best = tr("Best {score} so far at {value}: {figure}.", **details)
        else:
            best = tr("Best {score} at {value}: {figure}.", **details)
        self.caption.set_text(best, tr("Click a value to use it."))

    def _score(self, result: Sweep) -> Score:
        return ranking_score(result.dataset, self._store.state.view.score)

    def _place_at(self, point: QPointF) -> int:
        assert self.sweep is not None
        return min(max(round(point.x()), 0), len(self.sweep.values) - 1)

    def _adopt(self, point: QPointF) -> None:
        if (result := self.sweep) is not None and not result.faults[at := self._place_at(point)]:
            self._controller.settings.change(result.name, result.values[at], at_once=True)

    def _describe(self, point: QPointF) -> str:
        if (result := self.sweep) is None:
            return ""
        at, score = self._place_at(point), self._score(result)
        curve = result.curves[score]
        validation, spread, training = (
            score_text(score, each[at]) for each in (curve.validation, curve.spread, curve.training)
        )
        scores = [
            labelled(role_score_title(result.role, score), f"{validation} ± {spread}"),
            labelled(role_title(TRAINING), training),
        ]
        setting = labelled(label_of(result.name, result.settings), self._texts(result)[at])
        return "\n".join([setting, result.faults[at]] if result.faults[at] else [setting, *scores])


def _hint(state: State) -> str:
    sentences = [tr("Choose a setting above, to see the score at each of its values.")]
    if state.imported_run is not None:
        learner = state.request.settings.traits.title
        sentences.append(
            tr("This tries forestviz's own learner ({learner}), not the imported model.", learner=learner)
        )
    if state.results.dataset is not None and state.results.dataset.n_test:
        sentences.append(tr("Test rows are not used."))
    return joined(*sentences)


def _tick_labels(result: Sweep, texts: list[str]) -> tuple[str, ...]:
    """The values' texts, shortened for an axis."""
    if result.name == "max_features":
        return tuple(str(count_columns_tried(value, len(result.dataset.schema))) for value in result.values)
    return tuple(
        "∞" if value is None and result.name in ("max_depth", "max_leaf_nodes") else text
        for value, text in zip(result.values, texts, strict=True)
    )


@lru_cache(1)
def _sweepable(settings: Settings, n_columns: int) -> tuple[str, ...]:
    return tuple(sweepable(settings, n_columns))


def _choices(dataset: Dataset, settings: Settings) -> tuple[str, ...]:
    return _sweepable(settings, len(dataset.schema))
