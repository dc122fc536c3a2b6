"""Words for the rules that imitate a model."""

import math

from forestviz.analysis.explain.rules import Rule, Rules
from forestviz.analysis.fit.dataset import Dataset
from forestviz.text.descriptions.numbers import extra_digits
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows, rows_of_role
from forestviz.text.messages.rules import rule_text

_MOST_CATEGORIES = 30


def share_text(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def answer_text(dataset: Dataset, rule: Rule) -> str:
    if dataset.classes:
        return dataset.classes[int(rule.answer)]
    digits = min(3 + extra_digits(dataset.target_range), 17)
    text = number_text(rule.answer, digits)
    if "e" not in text:  # Keep the zeros at the end, so that the numbers line up.
        n_before = math.floor(math.log10(abs(float(text)) or 1)) + 1
        text = f"{rule.answer:z,.{max(digits - n_before, 0)}f}"
    return text.replace("-", "−", rule.answer < 0)


def rule_tip(dataset: Dataset, rule: Rule) -> str:
    share, answer = share_text(rule.share), answer_text(dataset, rule)
    if dataset.classes:
        facts = tr(
            "{share} of the {rows}. The model predicts “{label}” for {agreement} of them.",
            rows=rows_of_role(dataset.role),
            share=share,
            label=answer,
            agreement=share_text(rule.agreement),
        )
    else:
        facts = tr(
            "{share} of the {rows}. The model's mean prediction for them is {mean}.",
            rows=rows_of_role(dataset.role),
            share=share,
            mean=answer,
        )
    return "\n".join([rule_text(rule.terms, _MOST_CATEGORIES), facts])


def fidelity_text(rules: Rules, dataset: Dataset) -> str:
    if math.isnan(rules.fidelity):
        return tr("There are no other rows to check these rules on.")
    share, n_rules = share_text(max(rules.fidelity, 0)), len(rules.rules)
    if rules.is_on_test_rows:
        rows = role_rows("test", rules.n_judged)
    else:
        rows = tr("{rows} kept aside", rows=role_rows(dataset.role, rules.n_judged))
    if dataset.classes:
        return trn(
            "{count} rule agrees with the model on {share} of {rows}.",
            "{count} rules agree with the model on {share} of {rows}.",
            n_rules,
            share=share,
            rows=rows,
        )
    return trn(
        "{count} rule explains {share} of the variance of the model's predictions on {rows}.",
        "{count} rules explain {share} of the variance of the model's predictions on {rows}.",
        n_rules,
        share=share,
        rows=rows,
    )
