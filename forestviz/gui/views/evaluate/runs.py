"""Every fit so far, to restore or to overlay; and the learners side by side on the same folds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QWidget

from forestviz.analysis.fit.recipe import PastRun
from forestviz.analysis.scoring.choice import headline_score, plain_score
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.scoring.text import score_text
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import class_colours
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.evaluate.learners import LearnersView
from forestviz.gui.views.evaluate.past_runs import RESTORE, PastRunList
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.legend import Key, Legend
from forestviz.gui.widgets.lines import PlotLine, line_pen
from forestviz.gui.widgets.plot import Plot
from forestviz.gui.widgets.score_axis import score_range, show_score_on
from forestviz.gui.widgets.text import caption
from forestviz.text.descriptions.changes import table_changes
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.settings import setting_changes_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_name, role_title
from forestviz.text.phrases import list_text

_MOST_CURVES = 6
_PLOT_ROOM, _KEY_HEIGHT = 140, 19  # Short of room for a line each, runs are named by their numbers.


def _evaluation_key(past_run: PastRun) -> object:
    """It is equal for runs that are judged on the same rows, with the same weights."""
    return past_run.recipe.source, replace(past_run.recipe.task, ignored=frozenset())


def _run_name(past_run: PastRun, among: list[PastRun]) -> str:
    """Runs of one learner are told apart by their settings, and by their rows and columns from the latest."""
    settings = past_run.recipe.settings
    name = settings.traits.title
    if sum(each.recipe.settings.traits is settings.traits for each in among) > 1:
        name = setting_changes_text(settings) or tr("{learner}, defaults", learner=name)
    return list_text([*table_changes(among[0].recipe, past_run.recipe), name], 3)


def _roles_title(past_runs: Sequence[PastRun]) -> str:
    first, *others = dict.fromkeys(each.curves.fairest_role for each in past_runs)
    roles = role_title(first)
    for role in others:
        roles = tr("{roles} or {role}", roles=roles, role=role_name(role))
    return roles


def _list_caption(past_runs: Sequence[PastRun], score: Score) -> str:
    if not past_runs:
        return tr("The models that you train here will be listed.")
    return tr("{roles} {score}. Ticked runs get a curve.", roles=_roles_title(past_runs), score=score.noun)


def _curves_caption(past_runs: list[PastRun], score: Score, has_levels: bool) -> str:
    if not past_runs:
        return tr("Tick some runs in the list.")
    sentences = [tr("{roles} {score} by number of trees.", roles=_roles_title(past_runs), score=score.noun)]
    if len(set(map(_evaluation_key, past_runs))) > 1:
        sentences.append(tr("They were scored on different rows, so the comparison is not fair."))
    if has_levels:
        sentences.append(
            tr("Where a curve is not known, a flat line shows the final score. Restore that run to draw it.")
        )
    return joined(*sentences)


class RunsView(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.showing = MenuButton(tr("List the runs, overlay their curves, or compare the learners"), 170)
        self.showing.setObjectName("link")
        self.table = PastRunList()
        self.comparison = LearnersView(controller)
        self.plot = Plot(tr("The curves of several runs"), self._describe)
        self.legend = Legend()
        self.caption = caption()
        self.lines: dict[PastRun, PlotLine] = {}
        self._shades: dict[PastRun, int] = {}
        self._score = plain_score(True)
        self._parts = {
            "list": self.table,
            "curves": boxed(column(self.plot, self.legend, spacing=2)),
            "learners": self.comparison,
        }
        self.setLayout(column(row(self.showing, None), *self._parts.values(), self.caption, spacing=2))
        self.plot.x_axis.show_as(whole=True)
        self.showing.chosen.connect(self._turn_to)
        self.table.clicked.connect(self._click)
        self._store.follow(self, self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_keys()

    def _show_keys(self) -> None:
        drawn = list(self.lines)
        has_room = self.height() >= _PLOT_ROOM + _KEY_HEIGHT * len(drawn)
        keys = []
        for past_run, line in self.lines.items():
            number, pen = past_run.number, line.opts["pen"]
            name = (
                f"{number}. {_run_name(past_run, drawn)}" if has_room else tr("Run {number}", number=number)
            )
            keys.append(Key(name, pen.color(), pen))
        self.legend.show_keys(keys)

    def _turn_to(self, tab: str) -> None:
        self._controller.view.show_runs_tab(tab)
        if tab == "learners":
            self.comparison.ask()

    def _click(self, index: QModelIndex) -> None:
        past_run = self.table.past_runs[index.row()]
        if index.column() == RESTORE:
            self._controller.training.adopt(past_run.recipe)
        else:
            self.table.ticked = set(self._overlaid()) ^ {past_run}
            self._refresh()

    def _overlaid(self) -> list[PastRun]:
        """The latest few, until the user ticks some. Only runs with the same target compare."""
        past_runs, task = self.table.past_runs, self._store.state.request.task
        alike = [
            each
            for each in past_runs
            if task and (each.recipe.task.target, each.recipe.task.classify) == (task.target, task.classify)
        ]
        if self.table.ticked is None:
            return [each for each in alike if _evaluation_key(each) == _evaluation_key(alike[0])][:3]
        return [each for each in alike if each in self.table.ticked][:_MOST_CURVES]

    def _refresh(self) -> None:
        state = self._store.state
        options = {
            "list": tr("List of runs"),
            "curves": tr("Curves of runs"),
            "learners": tr("Learners compared"),
        }
        self.showing.show_options(options, state.view.runs_tab)
        for name, part in self._parts.items():
            part.setVisible(name == state.view.runs_tab)
        self.table.past_runs = state.results.past_runs[::-1]
        overlaid = self._overlaid()
        if state.results.dataset is not None:
            self._score = headline_score(state.results.dataset, state.view.score)
        shown = (
            state.results.past_runs,
            state.recipe,
            overlaid,
            self._score,
            state.results.curves_version,
            state.view.runs_tab,
        )
        if self._watch("list", *shown):
            self.table.show_records(overlaid, state.recipe, self._score)
            self._draw(overlaid, self._score)

    def _draw(self, past_runs: list[PastRun], score: Score) -> None:
        while self.lines:
            self.plot.removeItem(self.lines.popitem()[1])
        longest = max(
            [2, *(each.curves.steps[-1] for each in past_runs if not each.recipe.settings.traits.is_single)]
        )
        drawn = [np.empty(0)]
        has_levels = False
        self._shades = {each: shade for each, shade in self._shades.items() if each in past_runs}
        for past_run in past_runs:  # Each keeps its colour for as long as it is drawn.
            free = (shade for shade in range(_MOST_CURVES) if shade not in self._shades.values())
            shade = self._shades.setdefault(past_run, next(free, 0))
            curves, pen = past_run.curves, line_pen(QColor(*class_colours(_MOST_CURVES)[shade]), 1.8)
            xs, heights = curves.steps, score.of(curves.whole[curves.fairest_role])
            is_single = past_run.recipe.settings.traits.is_single or len(xs) == 1
            is_unknown = not is_single and np.isnan(heights[:-1]).all()
            if is_single or is_unknown:
                xs, heights = np.array([1, longest]), np.full(2, score.of(curves.score[curves.fairest_role]))
            has_levels |= bool(is_unknown)
            self.lines[past_run] = PlotLine(pen, xs, heights)
            self.plot.addItem(self.lines[past_run])
            drawn.append(heights)
        self._show_keys()
        show_score_on(self.plot.y_axis, score)
        self.plot.frame((1 - longest / 50, longest * 1.02), score_range(score, np.concatenate(drawn)))
        captions = {
            "list": _list_caption(self.table.past_runs, score),
            "curves": _curves_caption(past_runs, score, has_levels),
        }
        self.caption.set_text(captions.get(self._store.state.view.runs_tab, ""))

    def _describe(self, point: QPointF) -> str:
        lines = []
        for past_run, line in self.lines.items():
            value = score_text(self._score, np.interp(round(point.x()), *line.getData()))
            lines.append(tr("Run {number}: {value}", number=past_run.number, value=value))
        return "\n".join(lines)
