"""Scores in words."""

import math
from typing import NamedTuple

from forestviz.analysis.evaluation import Estimate, Scores
from forestviz.analysis.fit.dataset import TABLE, Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import headline_score
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.analysis.scoring.scores import (
    AUC,
    BALANCED_ERROR,
    COST,
    ERROR_RATE,
    LOG_LOSS,
    Score,
    scores_for,
)
from forestviz.analysis.scoring.text import score_text
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.notes import joined
from forestviz.text.facts import Fact
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_name, role_title, rows_of_role
from forestviz.text.phrases import quoted

_MOST_LINES = 5


class ScoreLine(NamedTuple):
    name: str
    value: str
    interval: str
    meaning: str
    score: Score | None = None  # None for a line that is derived from the scores, such as accuracy.


def table_text(score: Score, table: Array) -> str:
    """That score, from one line of a score table."""
    return score_text(score, score.of(table))


def role_score(role: str, score: Score) -> str:
    """Such as "test error"."""
    if role == TABLE:
        return tr("{score} in the table", score=score.noun)
    # Translators: a score on the rows of one role, such as "test error".
    return tr("{role} {score}", role=role_name(role), score=score.noun)


def role_score_title(role: str, score: Score) -> str:
    if role == TABLE:
        return tr("{score} in the table", score=score.name)
    # Translators: a heading for a score on the rows of one role, such as "Test error".
    return tr("{role_title} {score}", role_title=role_title(role), score=score.noun)


def on_rows_title(role: str) -> str:
    return tr("On {rows}", rows=rows_of_role(role))


def guess_name(run: Run, score: Score) -> str:
    """What the model is compared with."""
    classes = run.dataset.classes
    if score.sees_probabilities:
        return tr("Class shares")
    if not classes:
        return tr("Always the mean")
    return _always(classes[int(run.decision.for_guess.classes_of(run.guess))])


def rarity_note(dataset: Dataset) -> str:
    """Why the error rate is not the headline, if it is not."""
    label, is_rare = rarest_class(dataset)
    if not is_rare:
        return ""
    name = quoted(dataset.classes[label])
    return tr(
        "{label} is rare, so a model can get all its rows wrong and still have a high accuracy.", label=name
    )


def score_lines(scores: Scores, key: str) -> list[ScoreLine]:
    """The headline score and the few that belong beside it. With a rare class, its recall is always there."""
    dataset, decision = scores.evaluated.dataset, scores.evaluated.decision
    headline, is_rare = headline_score(dataset, key, decision), rarest_class(dataset).is_rare
    if decision.thresholds:
        return _decision_lines(scores, headline)
    if not dataset.classes:
        others = scores_for(False)[:3]
    else:
        others = [BALANCED_ERROR, AUC, ERROR_RATE] if is_rare else [ERROR_RATE, AUC, LOG_LOSS]
    lines = [_score_line(score, scores) for score in dict.fromkeys([headline, *others])]
    return [*lines, _recall_line(scores)] if is_rare else lines


def _decision_lines(scores: Scores, headline: Score) -> list[ScoreLine]:
    evaluated = scores.evaluated
    first = dict.fromkeys([headline, COST] if evaluated.decision.costs else [headline])
    lines = [_score_line(score, scores) for score in first]
    if evaluated.decision.costs:
        meaning = tr("The cost per row of always predicting the one class that costs least.")
        lines.append(_line(_always(evaluated.classes[scores.constant]), meaning, COST, scores.constant_cost))
    name = quoted(evaluated.classes[scores.label])
    meaning = tr("The share of the rows predicted as {label} that really are {label}.", label=name)
    lines += [_recall_line(scores), _line(tr("Precision"), meaning, ERROR_RATE, scores.precision)]
    lines += [_score_line(score, scores) for score in (AUC, ERROR_RATE) if score not in first]
    return lines[:_MOST_LINES]


def _recall_line(scores: Scores) -> ScoreLine:
    name = quoted(scores.evaluated.classes[scores.label])
    meaning = tr("The share of the {label} rows that the model finds.", label=name)
    return _line(tr("Recall of {label}", label=name), meaning, ERROR_RATE, scores.recall)


def _always(label: str) -> str:
    return tr("Always “{label}”", label=label)


def scores_note(scores: Scores, lines: list[ScoreLine]) -> str:
    evaluated = scores.evaluated
    notes: list[str | Fact] = [
        *evaluated.notes,
        "" if evaluated.decision.costs else rarity_note(evaluated.dataset),
    ]
    if scores.n_sure_misses and any(line.score is LOG_LOSS for line in lines):
        notes.append(
            trn(
                "The true class got a probability of 0 in {count} row, which makes the log loss very large.",
                "The true class got a probability of 0 in {count} rows, which makes the log loss very large.",
                scores.n_sure_misses,
            )
        )
    return joined(*notes)


def _score_line(score: Score, scores: Scores) -> ScoreLine:
    estimate = scores.estimates[score]
    if score is ERROR_RATE:
        meaning = tr("The share of rows that get the right class.")
        return _line(tr("Accuracy"), meaning, score, estimate.complement())
    return _line(score.name, score.meaning, score, estimate)._replace(score=score)


def _line(name: str, meaning: str, printed_as: Score, estimate: Estimate) -> ScoreLine:
    value, low, high = (score_text(printed_as, each) for each in estimate)
    interval = "" if math.isnan(estimate.low) else tr("{low} to {high}", low=low, high=high)
    return ScoreLine(name, value, interval, meaning)
