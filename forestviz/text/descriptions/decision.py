"""Costs and thresholds in words."""

import math
import re

from forestviz.analysis.evaluation.decision_choice import LEAST_COST, MOST_COST
from forestviz.analysis.fit.run import Run
from forestviz.errors import SettingError
from forestviz.model.decision import GIVEN, IMPLIED, PENDING, Decision
from forestviz.text.descriptions.notes import joined
from forestviz.text.figures import number_text
from forestviz.text.language import tr
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.phrases import list_text, quoted

_MOST_CLASSES = 30


def threshold_text(threshold: float) -> str:
    return f"{number_text(round(100 * threshold, 10), 3 if threshold < 0.9 else 6)}%"


def cost_text(cost: float) -> str:
    return number_text(cost, 12)


def parse_cost(text: str) -> float:
    """A comma may group thousands, or stand for the decimal point."""
    digits = text.strip()
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits)
    try:
        cost = float(digits.replace(",", "" if is_grouped else "."))
    except ValueError:
        cost = math.nan
    if not LEAST_COST <= cost <= MOST_COST:
        limits = {"least": f"{LEAST_COST:f}", "most": f"{MOST_COST:,.0f}"}
        raise SettingError(
            tr("A cost must be a number from {least} to {most}, not {text}.", text=quoted(text), **limits)
        )
    return cost


def basis_text(decision: Decision) -> str:
    """Where the thresholds come from."""
    if not decision.thresholds:
        return tr("Each row gets its most likely class.")
    if decision.basis == GIVEN:
        return tr("You set this threshold.")
    if decision.basis == PENDING:
        return tr("Choosing the threshold with the lowest cost…")
    if decision.basis == IMPLIED:
        return tr(
            "It was calculated from the costs alone, because there are no held-out rows to choose it on."
        )
    return tr("It was chosen on {rows}.", rows=rows_of_role(decision.basis))


def rule_text(decision: Decision, classes: tuple[str, ...]) -> str:
    """Empty without thresholds."""
    if decision.positive is not None:
        return tr(
            "The model predicts {label} when its probability is at least {threshold}.",
            label=quoted(classes[decision.positive]),
            threshold=threshold_text(decision.thresholds[decision.positive]),
        )
    if not decision.thresholds:
        return ""
    return tr("The model predicts the class whose probability, divided by its threshold, is largest.")


def decision_text(run: Run) -> str:
    """All of it, for the report. Empty without a decision."""
    decision, classes = run.decision, run.model.classes
    if not decision.thresholds:
        return ""
    sentences = [_costs_text(decision, classes), rule_text(decision, classes)]
    if decision.positive is None:
        thresholds = _by_class(classes, list(map(threshold_text, decision.thresholds)))
        sentences.append(tr("The thresholds are: {thresholds}.", thresholds=thresholds))
    return joined(*sentences, _origin_text(decision))


def _costs_text(decision: Decision, classes: tuple[str, ...]) -> str:
    costs = list(map(cost_text, decision.costs))
    if not costs:
        return ""
    if (label := decision.positive) is None:
        return tr("Missing a row of each class costs: {costs}.", costs=_by_class(classes, costs))
    return tr(
        "A missed {label} costs {miss}, and a false alarm costs {alarm}.",
        label=quoted(classes[label]),
        miss=costs[label],
        alarm=costs[1 - label],
    )


def _origin_text(decision: Decision) -> str:
    """As `basis_text`, in whole sentences."""
    if decision.basis == GIVEN:
        return tr("This was set by hand.")
    if decision.basis in (PENDING, IMPLIED):
        return tr("This was calculated from the costs alone.")
    return tr("This was chosen on {rows}, to keep the cost low.", rows=rows_of_role(decision.basis))


def _by_class(classes: tuple[str, ...], values: list[str]) -> str:
    pairs = zip(classes, values, strict=True)
    return list_text(
        [tr("{label} {value}", label=quoted(name), value=value) for name, value in pairs], _MOST_CLASSES
    )
