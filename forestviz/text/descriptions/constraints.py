"""Monotonic constraints in words."""

from collections.abc import Sequence

from forestviz.learn.directions import constrained_class
from forestviz.text.language import tr, trn
from forestviz.text.phrases import list_text, quoted

_MARKS = {1: "↗", -1: "↘"}


def direction_choices(classes: Sequence[str]) -> dict[int, str]:
    """For a menu that belongs to one column."""
    if len(classes) == 2:
        label = classes[constrained_class(classes)]
        rises = tr("The probability of “{label}” only rises with it", label=label)
        falls = tr("The probability of “{label}” only falls with it", label=label)
    else:
        rises, falls = tr("The prediction only rises with it"), tr("The prediction only falls with it")
    return {0: tr("No constraint"), 1: rises, -1: falls}


def direction_label(direction: int) -> str:
    return marked({0: tr("No constraint"), 1: tr("Only rises"), -1: tr("Only falls")}[direction], direction)


def constraint_text(name: str, direction: int, classes: Sequence[str] = ()) -> str:
    """In a list of settings."""
    if len(classes) == 2:
        names = {"label": classes[constrained_class(classes)], "name": name}
        if direction > 0:
            return tr("“{label}” only rises with {name}", **names)
        return tr("“{label}” only falls with {name}", **names)
    return (
        tr("only rises with {name}", name=name) if direction > 0 else tr("only falls with {name}", name=name)
    )


def marked(name: str, direction: int) -> str:
    """The mark comes first, so that a long name does not push it out of sight."""
    return f"{_MARKS[direction]} {name}" if direction else name


def dropped_text(names: Sequence[str]) -> str:
    return trn(
        "The constraint on {names} no longer applies, and was removed.",
        "The constraints on {names} no longer apply, and were removed.",
        len(names),
        names=list_text(list(map(quoted, names)), 3),
    )
