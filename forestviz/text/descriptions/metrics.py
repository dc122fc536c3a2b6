"""Scores in words."""

import math
from typing import NamedTuple

from forestviz.analysis.evaluation import Estimate, Scores
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import headline_score
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.analysis.scoring.scores import AUC, BALANCED_ERROR, ERROR_RATE, LOG_LOSS, Score, scores_for
from forestviz.analysis.scoring.text import score_text
from forestviz.kernels.structs import Array
from forestviz.text.phrases import plural, quoted


class ScoreLine(NamedTuple):
    name: str
    value: str
    interval: str
    meaning: str


def table_text(score: Score, table: Array) -> str:
    """That score, from one line of a score table."""
    return score_text(score, score.of(table))


def first_upper(text: str) -> str:
    """Unlike `capitalize`, it leaves "AUC" as it is."""
    return text[:1].upper() + text[1:]


def guess_name(run: Run, score: Score) -> str:
    """What the model is compared with."""
    classes = run.dataset.classes
    if score.sees_probabilities:
        return "Class shares"
    return f"Always “{classes[run.guess.argmax()]}”" if classes else "Always the mean"


def rarity_note(dataset: Dataset) -> str:
    """Why the error rate is not the headline, if it is not."""
    label, is_rare = rarest_class(dataset)
    if not is_rare:
        return ""
    return (
        f"{quoted(dataset.classes[label])} is rare, so a model can miss all its rows and still be accurate."
    )


def score_lines(scores: Scores, key: str) -> list[ScoreLine]:
    """The headline score and the few that belong beside it. With a rare class, its recall is always there."""
    dataset = scores.evaluated.dataset
    label, is_rare = rarest_class(dataset)
    if not dataset.classes:
        others = scores_for(False)[:3]
    else:
        others = [BALANCED_ERROR, AUC, ERROR_RATE] if is_rare else [ERROR_RATE, AUC, LOG_LOSS]
    shown = dict.fromkeys([headline_score(dataset, key), *others])
    lines = [_score_line(score, scores.estimates[score]) for score in shown]
    if is_rare:
        name = quoted(dataset.classes[label])
        meaning = f"The share of the {name} rows that the model finds."
        lines.append(_line(f"Recall of {name}", meaning, ERROR_RATE, scores.recall))
    return lines


def scores_note(scores: Scores, lines: list[ScoreLine]) -> str:
    notes = [scores.evaluated.note, rarity_note(scores.evaluated.dataset)]
    if scores.n_sure_misses and any(line.name == LOG_LOSS.name for line in lines):
        rows = plural(scores.n_sure_misses, "row")
        notes.append(f"The true class got no chance at all on {rows}, which inflates log loss.")
    return " ".join(filter(None, notes))


def _score_line(score: Score, estimate: Estimate) -> ScoreLine:
    if score is ERROR_RATE:
        return _line("Accuracy", "The share of rows that get the right class.", score, estimate.complement())
    return _line(score.name, score.meaning, score, estimate)


def _line(name: str, meaning: str, printed_as: Score, estimate: Estimate) -> ScoreLine:
    value, low, high = (score_text(printed_as, each) for each in estimate)
    return ScoreLine(name, value, "" if math.isnan(estimate.low) else f"{low} to {high}", meaning)
