"""Checks of a model and its rows. One that fails comes with what would mend it."""

from typing import Any, Literal, NamedTuple

import numpy as np

from forestviz.analysis.evaluation.scores import Scores
from forestviz.analysis.fit.curves import TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.fit.train_test_split import copies_in
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.analysis.scoring.scores import AUC, COST, ERROR_RATE, R2
from forestviz.text.facts import Fact
from forestviz.text.messages import checks as messages

_USUAL_HELD_OUT = 0.25
_MANY_COPIES = 0.01  # Of the test rows.
_LEAST_RECALL = 0.5


class Fix(NamedTuple):
    """Either it changes fields of the task or of the settings, or it opens a pane."""

    label: Fact
    kind: Literal["task", "settings", "search", "decision"]
    changes: tuple[tuple[str, Any], ...] = ()


class Check(NamedTuple):
    finding: Fact
    is_passed: bool = True
    fix: Fix | None = None


def score_checks(run: Run, scores: Scores) -> tuple[Check, ...]:
    """`scores` are on the fairest rows."""
    return tuple(filter(None, [_beats_guessing(run, scores), _finds_rare_class(run, scores)]))


def row_checks(run: Run) -> tuple[Check, ...]:
    return tuple(filter(None, [_has_no_leak(run), _keeps_copies(run)]))


def _beats_guessing(run: Run, scores: Scores) -> Check:
    """The whole 95% interval must lie above what guessing gives."""
    if scores.evaluated.role == TRAINING:
        changes = (("held_out", _USUAL_HELD_OUT),)
        fix = None if run.is_imported else Fix(messages.hold_rows_out(), "task", changes)
        return Check(messages.scored_on_learned_rows(), False, fix)
    score, by_guessing = (AUC, 0.5) if run.dataset.classes else (R2, 0.0)
    estimate = scores.estimates[score]
    if (estimate.value if np.isnan(estimate.low) else estimate.low) > by_guessing:
        only_ranks = bool(run.dataset.classes) and _answers_may_be_guesses(run, scores)
        return Check(messages.ranks_better_than_guessing() if only_ranks else messages.better_than_guessing())
    return Check(messages.no_better_than_guessing(), False, Fix(messages.search_for_better_model(), "search"))


def _answers_may_be_guesses(run: Run, scores: Scores) -> bool:
    """A good AUC does not show that the predicted classes are better than a guess."""
    if rarest_class(run.dataset)[1]:
        return True
    if COST in scores.estimates:
        return scores.estimates[COST].high >= scores.constant_cost.value
    is_missed = scores.evaluated.targets != np.argmax(run.guess)
    return scores.estimates[ERROR_RATE].high >= float(np.average(is_missed, weights=scores.evaluated.weights))


def _finds_rare_class(run: Run, scores: Scores) -> Check | None:
    """Once the user has made a decision, the share that is found is their choice."""
    label, is_rare = rarest_class(run.dataset)
    if not is_rare or run.decision.thresholds or np.isnan(recall := scores.recall.value):
        return None
    name = run.dataset.classes[label]
    if recall >= _LEAST_RECALL:
        return Check(messages.finds_rare_class(name))
    return Check(messages.misses_rare_class(name, recall), False, Fix(messages.set_the_costs(), "decision"))


def _has_no_leak(run: Run) -> Check:
    leaks, task = run.dataset.leaks, run.dataset.task
    if not leaks:
        return Check(messages.no_leak())
    has_others = len(leaks) < len(run.dataset.schema)
    fix = Fix(messages.train_without(leaks), "task", (("ignored", task.ignored.union(leaks)),))
    return Check(messages.leak_found(leaks), False, fix if has_others else None)


def _keeps_copies(run: Run) -> Check | None:
    dataset, task = run.dataset, run.dataset.task
    if not dataset.n_test or dataset.role != TRAINING:
        return None
    sets = copies_in(
        dataset.source.frame.drop(columns=task.target).take(dataset.table_rows), dataset.targets
    ).sets
    n_copies = int(np.isin(sets[dataset.n_training :], sets[: dataset.n_training]).sum())
    if n_copies <= _MANY_COPIES * dataset.n_test:
        return Check(messages.copies_kept_apart(n_copies))
    fix = Fix(messages.hold_out_afresh(), "task", (("held_by", None), ("test_rows", None)))
    is_random = task.held_by is None and task.test_rows is None
    return Check(
        messages.copies_on_both_sides(n_copies), False, None if run.is_imported or is_random else fix
    )
