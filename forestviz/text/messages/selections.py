"""What a set of selected rows has in common."""

from forestviz.text.facts import fact
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_name
from forestviz.text.phrases import list_text


@fact
def chosen_in_table() -> str:
    return tr("chosen in the table")


@fact
def chosen_with_lasso() -> str:
    return tr("chosen in a plot")


@fact
def listed_rows(showing: str, condition: str, classify: bool) -> str:
    kinds = {
        "training": tr("training rows"),
        "test": tr("test rows"),
        "wrong": tr("wrongly predicted") if classify else tr("worst 10% of predictions"),
    }
    parts = list(filter(None, [kinds.get(showing), condition]))
    return list_text(parts, len(parts))


@fact
def confusion_cell(label: str, predicted: str, role: str) -> str:
    if label == predicted:
        return tr("{label} predicted correctly ({role})", label=label, role=role_name(role))
    return tr(
        "{label} predicted as {predicted} ({role})", label=label, predicted=predicted, role=role_name(role)
    )


@fact
def probability_between(low: float, high: float, label: str) -> str:
    return tr("{low:.0%} to {high:.0%} likely to be {label}", low=low, high=high, label=label)


@fact
def probability_from(threshold: float, label: str) -> str:
    return tr("at least {threshold:.1%} likely to be {label}", threshold=threshold, label=label)
