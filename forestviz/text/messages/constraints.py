"""Monotonic constraints: why one cannot hold, and what it did to a node."""

from forestviz.text.facts import fact
from forestviz.text.figures import grouped_number
from forestviz.text.language import tr, translatable, trn

# By whether it would fall, and whether it is a probability.
_WRONG_WAY = {
    (True, False): translatable(
        "{name} gains more, but its split would make the prediction fall as the column rises."
    ),
    (False, False): translatable(
        "{name} gains more, but its split would make the prediction rise as the column rises."
    ),
    (True, True): translatable(
        "{name} gains more, but its split would make the probability of “{label}” fall as the column rises."
    ),
    (False, True): translatable(
        "{name} gains more, but its split would make the probability of “{label}” rise as the column rises."
    ),
}

# Errors


def directions_by_column() -> str:
    return tr(
        "a dict that gives columns 1 (only rises), -1 (only falls) or 0, or a list of one for each column"
    )


def not_one_per_column(n_given: int, n_columns: int) -> str:
    return trn(
        "monotonic_cst is a list of length {n_given}, but the model has {count} column.",
        "monotonic_cst is a list of length {n_given}, but the model has {count} columns.",
        n_columns,
        n_given=n_given,
    )


def list_needs_columns() -> str:
    return tr("Here monotonic_cst must be a dict that names its columns, not a list.")


def needs_two_classes(n_classes: int) -> str:
    return tr(
        "A constraint needs a target that is a number or has two classes. This one has {count:,} classes.",
        count=n_classes,
    )


def needs_cart() -> str:
    return tr("ID3 and C4.5 do not support constraints. Choose CART, or remove the constraints.")


def not_a_feature(name: str) -> str:
    return tr("“{name}” cannot have a constraint, because the model does not learn from it.", name=name)


def has_no_order(name: str) -> str:
    return tr("“{name}” cannot have a constraint, because its categories have no order.", name=name)


@fact
def edit_goes_wrong_way(name: str) -> str:
    return tr("This split would move the prediction against the constraint on “{name}”.", name=name)


# The audit


@fact
def rival_goes_wrong_way(name: str, would_fall: bool, label: str | None) -> str:
    """`label` is the class whose probability is constrained."""
    return tr(_WRONG_WAY[would_fall, label is not None], name=name, label=label)


@fact
def better_cut_goes_wrong_way(name: str) -> str:
    return tr("Another cut of {name} gains more, but it goes against the constraint.", name=name)


@fact
def rival_is_bounded(name: str) -> str:
    return tr(
        "{name} would gain more, but a constraint on a split above limits the predictions here.", name=name
    )


@fact
def stopped_by_direction(name: str) -> str:
    return tr(
        "Growth stopped: a cut of {name} would gain, but it goes against the constraint.",
        name=name,
    )


@fact
def stopped_by_bounds() -> str:
    return tr("Growth stopped: because of a constraint on a split above, no split here has a gain.")


@fact
def value_was_clipped(own: float, kept: float, label: str | None) -> str:
    if label is None:
        return tr(
            "Its rows alone would give {own}. To obey a constraint, it gives {kept}.",
            own=grouped_number(own),
            kept=grouped_number(kept),
        )
    return tr(
        "Its rows alone would give “{label}” a probability of {own:.1%}. To obey a constraint, it gives "
        "{kept:.1%}.",
        label=label,
        own=own,
        kept=kept,
    )
