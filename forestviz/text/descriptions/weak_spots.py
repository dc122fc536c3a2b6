"""Weak spots in words."""

from forestviz.analysis.evaluation.evaluated_rows import EvaluatedRows
from forestviz.analysis.fit.curves import TRAINING
from forestviz.analysis.scoring.scores import COST, ERROR_RATE, MAE, Score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.weak_spots.spots import FEW_ROWS, Spot, Spots
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_rows, rows_of_role
from forestviz.text.messages.rules import rule_text

MOST_CATEGORIES_IN_FULL = 20


def loss_score(measured: EvaluatedRows) -> Score:
    if measured.decision.costs:
        return COST
    return ERROR_RATE if measured.classes else MAE


def spots_caption(spots: Spots) -> str:
    measured = spots.measured
    rows = role_rows(measured.role, len(measured.rows))
    if spots.found_on is None:
        is_flattered = measured.role == TRAINING
        return joined(
            tr("Measured on {rows}.", rows=rows), tr("The model learned from them.") if is_flattered else ""
        )
    if not spots.spots:
        return tr("The {rows} were searched.", rows=rows_of_role(spots.found_on))
    if not measured.dataset.n_test:
        return tr(
            "The groups were both found and measured on {rows}, so the differences may look too large.",
            rows=rows,
        )
    if spots.found_on == measured.role:
        return tr("The groups were found on half of the test rows, and measured on the other half.")
    return tr(
        "The groups were found on {searched}, and measured on {rows}.",
        searched=rows_of_role(spots.found_on),
        rows=rows,
    )


def spot_tip(spots: Spots, spot: Spot) -> str:
    score = loss_score(spots.measured)
    lines = [
        rule_text(spot.terms, MOST_CATEGORIES_IN_FULL),
        role_rows(spots.measured.role, len(spot.rows)),
        tr(
            "{score}: {here} here, and {overall} on all rows",
            score=score.name,
            here=score_text(score, spot.loss),
            overall=score_text(score, spots.loss),
        ),
    ]
    if has_few_rows(spot):
        lines.append(tr("These are too few rows for a reliable figure."))
    return "\n".join(lines)


def has_few_rows(spot: Spot) -> bool:
    return len(spot.rows) < FEW_ROWS
