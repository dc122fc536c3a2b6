"""The report's tables that set the model beside others."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from forestviz.analysis.fit.curves import ROLES, TEST
from forestviz.analysis.fit.recipe import PastRun
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tuning.search import Search
from forestviz.text.descriptions.changes import run_changes, table_changes
from forestviz.text.descriptions.metrics import role_score_title, table_text
from forestviz.text.descriptions.models import model_title
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.settings import settings_text
from forestviz.text.descriptions.tuning import search_summary
from forestviz.text.language import tr
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.phrases import list_text

_MOST_RUNS = 15


class Comparison(NamedTuple):
    heading: str
    titles: list[str]
    rows: list[list[str]]  # A name, and then scores.
    note: str


def pinned_table(run: Run, pinned: Run | None, score: Score) -> Comparison | None:
    """None if nothing is pinned, or if it is this very model."""
    if pinned is None or not (changes := run_changes(pinned, run)):
        return None
    roles = [role for role in reversed(ROLES) if role in run.curves.score and role in pinned.curves.score]
    names = (
        tr("This model: {model}", model=model_title(run)),
        tr("Pinned: {model}", model=model_title(pinned)),
    )
    rows = [
        [name, *(table_text(score, each.curves.score[role]) for role in roles)]
        for name, each in zip(names, (run, pinned), strict=True)
    ]
    note = tr("From the pinned model to this one: {changes}.", changes=changes)
    own, other = (each.dataset.table_rows[each.dataset.n_training :] for each in (run, pinned))
    if not np.array_equal(own, other):
        note = joined(note, tr("They were scored on different rows, so the comparison is not fair."))
    titles = [tr("Model"), *(role_score_title(role, score) for role in roles)]
    return Comparison(tr("The pinned model"), titles, rows, note)


def runs_table(run: Run, past_runs: Sequence[PastRun], score: Score) -> Comparison | None:
    """The latest runs that have the same target. None if there is nothing to compare."""
    task = run.dataset.task
    alike = [
        each
        for each in reversed(past_runs)
        if (each.recipe.task.target, each.recipe.task.classify) == (task.target, task.classify)
    ][:_MOST_RUNS]
    if all(each.recipe == run.recipe for each in alike):
        return None
    roles = list(dict.fromkeys(each.curves.fairest_role for each in alike))
    notes = []
    if run.decision.thresholds and not score.sees_probabilities:
        notes.append(tr("These scores do not use the threshold: each row gets its most likely class."))
    if any(np.isnan(score.of(each.curves.score[each.curves.fairest_role])) for each in alike):
        score = plain_score(task.classify)  # Every fit counts that one.
    rows = [
        [_run_name(run, each, alike[0]), *(_run_score(each, role, score) for role in roles)] for each in alike
    ]
    if TEST in roles:
        notes.append(tr("If the model was chosen by its test score, that score is a little too optimistic."))
    titles = [tr("Run"), *(role_score_title(role, score) for role in roles)]
    return Comparison(tr("Models that were trained"), titles, rows, joined(*notes))


def _run_name(run: Run, past_run: PastRun, latest: PastRun) -> str:
    parts = [
        settings_text(past_run.recipe.settings),
        *table_changes(run.recipe or latest.recipe, past_run.recipe),
    ]
    name = f"{past_run.number}. {list_text(parts, len(parts))}"
    return tr("{run} (this model)", run=name) if past_run.recipe == run.recipe else name


def _run_score(past_run: PastRun, role: str, score: Score) -> str:
    return table_text(score, past_run.curves.score[role]) if role in past_run.curves.score else "–"


def search_table(search: Search) -> Comparison:
    names = {tr("Starting settings"): search.current}
    if search.best is not search.current:
        names = {tr("Best found"): search.best} | names
    rows = [
        [
            tr("{name}. {settings}", name=name, settings=settings_text(trial.settings)),
            score_text(search.score, trial.value),
        ]
        for name, trial in names.items()
    ]
    used = tr("The search used the {rows}.", rows=rows_of_role(search.dataset.role))
    note = joined(used, search_summary(search, is_running=False), *search.notes)
    return Comparison(tr("The search for a better model"), [tr("Model"), search.score.name], rows, note)
