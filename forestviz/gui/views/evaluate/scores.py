"""The headline scores, and the choice of the rows that the whole page is judged on."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from forestviz.analysis.evaluation import Judged, Scores, cross_validate, judge, scores_of
from forestviz.analysis.fit.run import Run
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.holding import HoldChooser
from forestviz.gui.parts.task import Inputs, Task, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import Chooser
from forestviz.gui.widgets.stats import Stat, Stats
from forestviz.gui.widgets.text import Paragraph, heading
from forestviz.gui.wording.metrics import score_texts
from forestviz.learn.workers import Cancel
from forestviz.table.wording import plural

_FOLDS = {"5 folds": 5, "10 folds": 10}
_INTERVAL = "The 95% interval covers the chance in which rows were judged."


class _Verdict(NamedTuple):
    judged: Judged | None
    scores: Scores | None
    progress: float


class ScoresView(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("pane")
        self._store = controller.store
        self.rows, self.stats, self.note = (
            Chooser("The rows that this page is judged on"),
            Stats(20),
            Paragraph(size=11, muted=True),
        )
        self.rows.setObjectName("link")
        self.task = Task(self._store, self, _inputs, _judge, self._take)
        self._count = 0
        left = column(
            row(heading("Scores"), self.task, None),
            row(self.rows, None),
            row(HoldChooser(controller), None),
            spacing=0,
        )
        body = row(left, self.stats, spacing=12)
        body.setStretch(0, 1)
        body.setStretch(1, 2)
        self.setLayout(column(body, self.note, spacing=2, margins=(14, 6, 8, 6)))
        self.rows.chosen.connect(lambda rows: self._store.update(judged_on=rows))
        self.task.failed.connect(self.note.set_text)
        self._store.follow(self, self._refresh)

    def _take(self, verdict: _Verdict | None) -> None:
        judged, scores = (None, None) if verdict is None else verdict[:2]
        self._count = 0 if scores is None else scores.n_rows
        self.stats.show_stats(
            [] if scores is None else [Stat(*texts, _INTERVAL) for texts in score_texts(scores)]
        )
        flattering = "The model learned from these rows, so their scores flatter it. " * (
            judged is not None and judged.role == "training"
        )
        self.note.set_text("" if scores is None else flattering + scores.note)
        self._store.update(judged=judged)

    def _refresh(self) -> None:
        if (run := self._store.state.run) is not None:
            options = {role: f"{role.capitalize()} rows" for role in run.curves.roles}
            options |= {name: f"Cross-validation of the training rows, in {name}" for name in _FOLDS}
            chosen = _chosen(self._store.state, run)
            rows = (
                f"{plural(self._count, 'row')}, {chosen}"
                if chosen in _FOLDS
                else plural(self._count, f"{chosen} row")
            )
            self.rows.show_options(
                options, chosen, f"On {rows if self._count else chosen + ' rows' * (chosen not in _FOLDS)}"
            )


def _chosen(state: State, run: Run) -> str:
    return state.judged_on if state.judged_on in (*run.curves.roles, *_FOLDS) else run.curves.fairest_role


def _inputs(state: State) -> Inputs | None:
    return None if (run := settled_run(state)) is None else (*run, _chosen(state, run[0]))


def _judge(run: Run, rows: str, cancel: Cancel) -> Iterator[_Verdict]:
    if rows not in _FOLDS:
        yield _Verdict(judged := judge(run, rows, cancel), scores_of(judged), 1)
        return
    for result in cross_validate(run.problem, run.as_made.settings, cancel, _FOLDS[rows]):
        done = result.judged if result.progress == 1 else None
        yield _Verdict(done, None if done is None else scores_of(done), result.progress)
