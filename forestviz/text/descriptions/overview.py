"""What a model achieves, in a few sentences."""

import numpy as np

from forestviz.analysis.evaluation import EvaluatedRows
from forestviz.analysis.overview.overview import Overview
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.analysis.scoring.scores import MAE, Score
from forestviz.analysis.scoring.text import score_text
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.rules import share_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_rows
from forestviz.text.phrases import quoted


def achievement(overview: Overview, headline: Score) -> str:
    evaluated, estimates = overview.scores.evaluated, overview.scores.estimates
    rows = role_rows(evaluated.role, len(evaluated.rows))
    guessing = overview.run.guess_score[evaluated.role]
    if not evaluated.classes:
        return tr(
            "On {rows}, its prediction of {target} is off by {miss} on average. Always guessing the mean is "
            "off by {guess}.",
            rows=rows,
            target=quoted(evaluated.dataset.task.target),
            miss=score_text(MAE, estimates[MAE].value),
            guess=table_text(MAE, guessing),
        )
    comparison = tr(
        "Its {score} is {own}, where guessing gives {guess}.",
        score=headline.noun,
        own=score_text(headline, estimates[headline].value),
        guess=table_text(headline, guessing),
    )
    of_classes = _of_two_classes if len(evaluated.classes) == 2 else _of_many_classes
    return joined(of_classes(evaluated, rows), comparison)


def _of_two_classes(evaluated: EvaluatedRows, rows: str) -> str:
    positive = evaluated.decision.positive
    label = rarest_class(evaluated.dataset).label if positive is None else positive
    name = quoted(evaluated.classes[label])
    is_true, is_said = evaluated.targets == label, evaluated.answers == label
    if not is_true.any():
        return tr("None of the {rows} is {name}.", rows=rows, name=name)
    if not is_said.any():
        return tr("On {rows}, it never predicts {name}.", rows=rows, name=name)
    return tr(
        "On {rows}, it finds {recall} of the {name} rows. When it predicts {name}, it is right {precision} "
        "of the time.",
        rows=rows,
        name=name,
        recall=_share(evaluated, is_said, among=is_true),
        precision=_share(evaluated, is_true, among=is_said),
    )


def _of_many_classes(evaluated: EvaluatedRows, rows: str) -> str:
    is_right = evaluated.misses == 0
    share = _share(evaluated, is_right, among=np.ones(len(is_right), np.bool_))
    overall = tr("On {rows}, it gives the right class {share} of the time.", rows=rows, share=share)
    if is_right.all():
        return overall
    totals, missed = (np.bincount(evaluated.targets, evaluated.weights * each) for each in (1, ~is_right))
    worst = int(np.argmax(missed / np.where(totals > 0, totals, 1)))
    recall = _share(evaluated, is_right, among=evaluated.targets == worst)
    name = quoted(evaluated.classes[worst])
    return joined(
        overall, tr("It does worst on {name}, and finds {recall} of those rows.", name=name, recall=recall)
    )


def _share(evaluated: EvaluatedRows, mask: np.ndarray, among: np.ndarray) -> str:
    return share_text(float(np.average(mask[among], weights=evaluated.weights[among])))
