"""A few rules that imitate the model."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from forestviz.analysis.explain.rules import MOST_RULES, Rule, Rules, rules_of
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rowset import RowSet
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.parts.pane_job import Inputs, PaneJob, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.explain.rules_list import HEADINGS_HEIGHT, RuleHeadings, RuleLine, RuleList
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.text import caption, tip
from forestviz.text.descriptions.rules import answer_text, fidelity_text, rule_tip, share_text
from forestviz.text.descriptions.weak_spots import MOST_CATEGORIES_IN_FULL
from forestviz.text.language import tr
from forestviz.text.messages.rules import meeting_a_rule, term_texts
from forestviz.workers import Cancel

_MOST_CATEGORIES = 3
_LEAST_FIGURE_WIDTH = 380


class _Found(NamedTuple):
    dataset: Dataset
    rules: Rules
    n_asked: int
    row_sets: list[RowSet]  # By rule.


class RulesView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Rules"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.found: _Found | None = None
        self.list = RuleList()
        self.headings = RuleHeadings(self.list)
        self.caption = caption()
        self.fewer = flat_button(tr("Fewer"), tr("One rule fewer"))
        self.more = flat_button(tr("More"), tr("One more rule"))
        self.open_button = flat_button(
            tr("Open as a tree"),
            tr(
                "Make these rules a single tree that you can edit. Its leaves learn from the true values. To "
                "go back, choose Undo in the Edit menu."
            ),
        )
        for button in (self.fewer, self.more, self.open_button):
            button.setObjectName("link")
        self.caption.setToolTip(
            tip(
                tr(
                    "The rules are a small tree that learned the model's predictions (a surrogate tree). "
                    "This number is its fidelity: how well it agrees with the model."
                )
            )
        )
        self.job = PaneJob(self._store, self, _inputs, _find, self._take)
        footer = row(self.caption, self.fewer, self.more, spacing=0)
        footer.setStretch(0, 1)
        self.arrange((None, self.job, self.open_button), self.headings, self.list, footer)
        self.job.failed.connect(self.caption.set_text)
        self.list.chosen.connect(self._select)
        self.fewer.clicked.connect(lambda: self._step(-1))
        self.more.clicked.connect(lambda: self._step(1))
        self.open_button.clicked.connect(self._open)
        self._store.follow(self, self._refresh)

    def figure(self) -> Figure:
        """However far the list is scrolled."""
        width = max(self.width(), _LEAST_FIGURE_WIDTH)
        lines, below = self.list.lines[: self.most_lines], 8 + max(self.caption.heightForWidth(width - 5), 0)
        heights = self.list.heights_for(width)[: self.most_lines]
        spare = (self.height() - HEADINGS_HEIGHT - sum(heights) - below) // max(len(lines), 1)
        edges = list(
            accumulate((height + min(max(spare, 0), 18) for height in heights), initial=HEADINGS_HEIGHT)
        )

        def draw(painter: QPainter) -> None:
            self.list.draw_headings(painter, width)
            for line, (top, bottom) in zip(lines, pairwise(edges), strict=True):
                self.list.draw_line(painter, QRectF(0, top, width, bottom - top), line)
            self.caption.draw_in(painter, QRectF(5, edges[-1] + 8, width - 5, below))

        return Figure(QSize(width, edges[-1] + below), draw, reads_widgets=True)

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(tr("Rules that imitate the prediction of {target}", target=target))

    def count_lines(self) -> int:
        return len(self.list.lines)

    def has_picture(self) -> bool:
        return self.found is not None

    def _take(self, found: _Found | None) -> None:
        self.found = found
        if found is None:
            self.list.show_lines([], "")
            self.caption.set_text("")
        else:
            self.list.show_lines(_lines(found), tr("Predicts") if found.dataset.classes else tr("Mean"))
            self.caption.set_text(fidelity_text(found.rules, found.dataset))
        self.headings.update()
        self._refresh()

    def _refresh(self) -> None:
        state, found = self._store.state, self.found
        n_shown = 0 if found is None else len(found.rules.rules)
        self.fewer.setEnabled(n_shown > 1 and state.view.n_rules > 1)
        self.more.setEnabled(
            found is not None and found.n_asked == n_shown and state.view.n_rules < MOST_RULES
        )
        self.open_button.setEnabled(n_shown > 1)
        if self._watch("chosen", found, state.request.selected_rows, state.view.selection.row):
            self.list.show_count(n_shown, -1 if found is None else _selected_place(state, found))

    def _step(self, step: int) -> None:
        """Clicks add up, though the rules for the last one may not have come yet."""
        if (found := self.found) is not None:
            asked = self._store.state.view.n_rules
            start = len(found.rules.rules) if asked == found.n_asked else asked
            self._controller.view.choose_n_rules(min(max(start + step, 1), MOST_RULES))

    def _select(self, place: int) -> None:
        if self.found is not None and self.found.dataset is self._store.state.results.dataset:
            self._controller.selection.select_rows(self.found.row_sets[place])

    def _open(self) -> None:
        if self.found is not None and self.found.dataset is self._store.state.results.dataset:
            self._controller.settings.use_forced_tree(self.found.rules.edits)


def _inputs(state: State) -> Inputs | None:
    return None if (run := settled_run(state)) is None else (*run, state.view.n_rules)


def _find(run: Run, n_rules: int, cancel: Cancel) -> _Found:
    dataset, rules = run.dataset, rules_of(run, n_rules, cancel)
    row_sets = [
        RowSet(
            np.sort(dataset.table_rows[rule.rows]), meeting_a_rule(tuple(term.column for term in rule.terms))
        )
        for rule in rules.rules
    ]
    return _Found(dataset, rules, n_rules, row_sets)


def _selected_place(state: State, found: _Found) -> int:
    """The rule whose rows are the selected ones, or -1."""
    selected = state.request.selected_rows
    rows = np.array([state.view.selection.row]) if selected is None else selected.rows
    return next((place for place, each in enumerate(found.row_sets) if np.array_equal(each.rows, rows)), -1)


def _lines(found: _Found) -> list[RuleLine]:
    dataset, rules = found.dataset, found.rules.rules
    palette = Palette.of(dataset)
    low = min(dataset.target_range[0], *(rule.answer for rule in rules))
    span = max(rule.answer for rule in rules) - low

    def length(rule: Rule) -> float:
        return rule.agreement if dataset.classes else (rule.answer - low) / (span or 1)

    return [
        RuleLine(
            term_texts(rule.terms, MOST_CATEGORIES_IN_FULL if theme.is_for_figure() else _MOST_CATEGORIES),
            share_text(rule.share),
            answer_text(dataset, rule),
            length(rule),
            palette.colour(rule.answer),
            rule_tip(dataset, rule),
        )
        for rule in rules
    ]
