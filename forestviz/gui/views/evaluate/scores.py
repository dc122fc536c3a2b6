"""The headline scores, and the choice of the rows that the whole page is judged on."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtWidgets import QFrame

from forestviz.analysis.evaluation import EvaluatedRows, Scores, cross_validate, evaluate, scores_of
from forestviz.analysis.explain.intervals import intervals_of, needs_refits
from forestviz.analysis.explain.intervals_check import IntervalCheck, check_on_test_rows
from forestviz.analysis.fit.curves import TEST, TRAINING
from forestviz.analysis.fit.dataset import TABLE
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.text import amount_text
from forestviz.errors import SettingError
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.hold_out_menu import HoldOutMenu
from forestviz.gui.parts.pane_job import Inputs, PaneJob, fits_slowly, settled_run
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import MenuButton
from forestviz.gui.widgets.stats import Stat, Stats
from forestviz.gui.widgets.text import Paragraph, heading, tip
from forestviz.text.descriptions.history import no_refit
from forestviz.text.descriptions.metrics import on_rows_title, score_lines, scores_note
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows, rows_of_role_title
from forestviz.workers import Cancel

_FOLDS = {"5 folds": 5, "10 folds": 10}  # Projects store these keys.


class _Evaluation(NamedTuple):
    evaluated: EvaluatedRows | None
    progress: float


class ScoresView(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setObjectName("pane")
        self._controller = controller
        self._store = controller.store
        self.rows = MenuButton(tr("The rows that the scores on this page are measured on"))
        self.stats = Stats(20)
        self.note = Paragraph(size=11, muted=True)
        self.rows.setObjectName("link")
        self.job = PaneJob(self._store, self, _inputs, _evaluate, self._take)
        self._scoring = PaneJob(self._store, self, _score_inputs, _score, self._take_scores)
        self.range_job = PaneJob(
            self._store, self, _range_inputs, _check_ranges, self._take_check, _ranges_wait
        )
        self.range_job.run.setText(tr("Check ranges"))
        self.range_job.run.setToolTip(
            tip(
                tr(
                    "See how often the 90% ranges contain the true value on test rows. This trains the model "
                    "several times."
                )
            )
        )
        self._scores: Scores | None = None
        self._check: IntervalCheck | None = None
        self._why_no_range = ""
        self._watch = Watch()
        left = column(
            row(heading(tr("Scores")), self.job, self._scoring, None),
            row(self.rows, None),
            row(HoldOutMenu(controller), None),
            spacing=0,
        )
        body = row(left, self.stats, self.range_job, spacing=12)
        body.setStretch(0, 1)
        body.setStretch(1, 5)
        self.setLayout(column(body, self.note, spacing=2, margins=(14, 6, 8, 6)))
        self.rows.chosen.connect(controller.view.judge_on)
        self.job.failed.connect(self.note.set_text)
        self.range_job.failed.connect(self._explain_no_range)
        self._store.follow(self, self._refresh)

    def _take(self, evaluation: _Evaluation | None) -> None:
        evaluated = None if evaluation is None else evaluation.evaluated
        if evaluated is None:
            self._take_scores(None)
        self._controller.view.show_evaluation(evaluated)

    def _take_scores(self, scores: Scores | None) -> None:
        self._scores = scores
        self._show_scores()

    def _take_check(self, check: IntervalCheck | None) -> None:
        self._check = check
        self._explain_no_range("")

    def _explain_no_range(self, reason: str) -> None:
        self._why_no_range = reason
        if self._scores is not None:
            self._show_scores()

    def _show_scores(self) -> None:
        if (scores := self._scores) is None:
            self.stats.show_stats([])
            self.note.set_text("")
            return
        lines = score_lines(scores, self._store.state.view.score)
        interval = tr(
            "The 95% interval shows how much the score could change with another random sample of rows."
        )
        stats = [Stat(*line[:3], joined(line.meaning, interval)) for line in lines]
        self.stats.show_stats(stats if self._check is None else stats + _range_stats(self._check))
        note = joined(scores_note(scores, lines), self._why_no_range)
        if scores.evaluated.role == TRAINING:
            note = joined(tr("The model learned from these rows, so these scores are too optimistic."), note)
        elif scores.evaluated.role == TABLE:
            doubt = tr("If the model learned from some of these rows, these scores are too optimistic.")
            note = joined(doubt, note)
        self.note.set_text(note)

    def _refresh(self) -> None:
        if self._watch("ranges", inputs := _range_inputs(self._store.state)) and inputs is None:
            self._take_check(None)
        if self._watch("score", self._store.state.view.score) and self._scores is not None:
            self._show_scores()
        if (run := self._store.state.shown.run) is not None:
            evaluated = self._store.state.results.evaluated
            n_rows = 0 if evaluated is None else len(evaluated.rows)
            options = {key: _option_label(key) for key in _choices(run)}
            chosen = _chosen(self._store.state, run)
            self.rows.show_options(options, chosen, _chosen_label(chosen, n_rows))


def _range_stats(check: IntervalCheck) -> list[Stat]:
    rows, method = role_rows(TEST, check.n_rows), check.intervals.note
    held = tr("The share of test rows whose true value lies within the range around their prediction.")
    width = tr("The mean distance from the low end of a 90% range to its high end.")
    term = tr("This is conformal prediction.")
    return [
        Stat(
            tr("Within 90% range"),
            f"{check.share_held:.1%}",
            tr("of {rows}", rows=rows),
            joined(held, method, term),
        ),
        Stat(tr("Range width"), amount_text(check.mean_width), tr("mean on test rows"), width),
    ]


def _range_inputs(state: State) -> Inputs | None:
    inputs = settled_run(state)
    return inputs if inputs and inputs[0].dataset.n_test and not inputs[0].dataset.classes else None


def _ranges_wait(state: State) -> bool:
    return fits_slowly(state) and state.shown.run is not None and needs_refits(state.shown.run)


def _check_ranges(run: Run, cancel: Cancel) -> IntervalCheck:
    return check_on_test_rows(run, intervals_of(run, cancel), cancel)


def _option_label(key: str) -> str:
    if key not in _FOLDS:
        return rows_of_role_title(key)
    return trn(
        "Cross-validation of the training rows, in {count} fold",
        "Cross-validation of the training rows, in {count} folds",
        _FOLDS[key],
    )


def _chosen_label(key: str, n_rows: int) -> str:
    """`n_rows` is 0 until there are scores."""
    if key not in _FOLDS:
        return tr("On {rows}", rows=role_rows(key, n_rows)) if n_rows else on_rows_title(key)
    folds = trn("{count} fold", "{count} folds", _FOLDS[key])
    if not n_rows:
        return tr("On {folds}", folds=folds)
    return trn("On {count} row, {folds}", "On {count} rows, {folds}", n_rows, folds=folds)


def _choices(run: Run) -> tuple[str, ...]:
    return run.curves.roles if run.dataset.role == TABLE else (*run.curves.roles, *_FOLDS)


def _chosen(state: State, run: Run) -> str:
    return state.view.judged_on if state.view.judged_on in _choices(run) else run.curves.fairest_role


def _inputs(state: State) -> Inputs | None:
    """Another decision needs no new predictions."""
    return None if (run := settled_run(state)) is None else (run[0].undecided, _chosen(state, run[0]))


def _score_inputs(state: State) -> Inputs | None:
    if (evaluated := state.results.evaluated) is None:
        return None
    return evaluated, state.view.label if evaluated.decision.thresholds else None


def _score(evaluated: EvaluatedRows, class_name: str | None, cancel: Cancel) -> Scores:
    return scores_of(evaluated, class_name)


def _evaluate(run: Run, rows: str, cancel: Cancel) -> Iterator[_Evaluation]:
    if rows not in _FOLDS:
        yield _Evaluation(evaluate(run, rows, cancel), 1)
        return
    if (recipe := run.as_made) is None:
        raise SettingError(no_refit())
    for result in cross_validate(run.dataset, recipe.settings, cancel, _FOLDS[rows]):
        yield _Evaluation(result.evaluated if result.progress == 1 else None, result.progress)
