"""The values that a setting may take, and the errors for those that it may not."""

import math
from collections.abc import Sequence

from forestviz.text.language import tr, translatable
from forestviz.text.phrases import list_text, quoted

# By whether the lower and the upper end are left out.
_NUMBERS_BETWEEN = {
    (False, False): translatable("a number from {low} up to {high}"),
    (False, True): translatable("a number from {low} and below {high}"),
    (True, False): translatable("a number above {low} up to {high}"),
    (True, True): translatable("a number above {low} and below {high}"),
}
_SHARES_BETWEEN = {
    (False, False): translatable("a share from {low} up to {high}"),
    (False, True): translatable("a share from {low} and below {high}"),
    (True, False): translatable("a share above {low} up to {high}"),
    (True, True): translatable("a share above {low} and below {high}"),
}

# Allowed values. Each is one of the alternatives that `bad_value` and `bad_typed_value` list.


def whole_numbers(low: float, high: float) -> str:
    if high == math.inf:
        return tr("a whole number from {low}", low=f"{low:,}")
    return tr("a whole number from {low} up to {high}", low=f"{low:,}", high=f"{high:,}")


def counts_of_rows(low: float, high: float) -> str:
    # Translators: the quoted word must be the one in “{count} rows”.
    return tr("a whole number from {low} up to {high} followed by “rows”", low=f"{low:,}", high=f"{high:,}")


def numbers(low: float, high: float, open_low: bool, open_high: bool) -> str:
    if high < math.inf:
        return tr(_NUMBERS_BETWEEN[open_low, open_high], low=f"{low:,}", high=f"{high:,}")
    if open_low:
        return tr("a number above {low}", low=f"{low:,}")
    return tr("a number from {low}", low=f"{low:,}")


def shares(low: float, high: float, open_low: bool, open_high: bool) -> str:
    return tr(_SHARES_BETWEEN[open_low, open_high], low=f"{low:.0%}", high=f"{high:.0%}")


def weights_by_class() -> str:
    return tr("a dict of weights by class, none negative")


def _alternatives(allowed: Sequence[str]) -> str:
    # Translators: this stands between the values that a setting may take.
    return tr(" or ").join(allowed)


# Errors


def bad_value(label: str, name: str, allowed: Sequence[str], given: object) -> str:
    """`name` is the setting's name in Python."""
    return tr(
        "{label} ({name}) must be {allowed}, not {given}.",
        label=label,
        name=name,
        allowed=_alternatives(allowed),
        given=repr(given),
    )


def bad_typed_value(label: str, allowed: Sequence[str], text: str) -> str:
    return tr(
        "{label} must be {allowed}, not “{text}”.", label=label, allowed=_alternatives(allowed), text=text
    )


def bad_edits(given: object) -> str:
    return tr("edits must be a list of Edit objects, not {given}.", given=repr(given))


def bad_oob_score(given: object) -> str:
    return tr("oob_score must be True or False, not {given}.", given=repr(given))


def oob_score_without_bootstrap() -> str:
    return tr("oob_score needs bootstrap=True: without it, no row is out of bag.")


def bad_threshold(value: object, classes: tuple[str, ...]) -> str:
    names = {"value": repr(value), "classes": list_text(list(map(quoted, classes)), 6)}
    if len(classes) == 2:
        return tr(
            "threshold must be a number from 0 to 1, or a dict that gives one to either class ({classes}), "
            "not {value}.",
            **names,
        )
    return tr(
        "threshold must be a dict that gives every class ({classes}) a number from 0 to 1, not {value}.",
        **names,
    )
