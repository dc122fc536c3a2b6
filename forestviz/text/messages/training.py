"""A fit: why it cannot be made, and what it found out."""

from forestviz.text.facts import fact
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn

# Row weights. `name` is that of their column or their argument, and rows count from 1.


def weights_not_numbers(name: str, reason: str) -> str:
    return tr("{name} must hold numbers: {reason}", name=name, reason=reason)


def weights_not_one_per_row(name: str) -> str:
    return tr("{name} must hold one number per row.", name=name)


def weight_not_finite(name: str, row: int) -> str:
    return tr(
        "{name} is missing or infinite in row {row}. A weight must be zero or more.",
        name=name,
        row=f"{row:,}",
    )


def weight_negative(name: str, row: int) -> str:
    return tr("{name} is negative in row {row}. A weight must be zero or more.", name=name, row=f"{row:,}")


def weight_too_large(name: str, row: int) -> str:
    return tr("{name} is too large to add up in row {row}. Scale it down.", name=name, row=f"{row:,}")


def weights_all_zero(name: str) -> str:
    return tr("{name} is zero in every row, so there is nothing to learn from.", name=name)


# Other errors


def over_class_limit(count: int, most: int) -> str:
    return trn(
        "The target has {count} class; the limit is {most}.",
        "The target has {count} classes; the limit is {most}.",
        count,
        most=f"{most:,}",
    )


def no_validation_rows() -> str:
    return tr("No row is left for validation. Keep a larger share for it (validation_fraction).")


def class_weights_all_zero() -> str:
    return tr("The class weights leave no row with any weight.")


def weight_for_unknown_class(name: str) -> str:
    return tr("class_weight names “{name}”, which is not one of the classes.", name=name)


def predictions_run_away(learning_rate: float) -> str:
    return tr(
        "At a learning rate of {rate}, the predictions grow without limit. Lower the learning rate.",
        rate=f"{learning_rate:g}",
    )


@fact
def model_needs_more_memory(needed_bytes: float, free_bytes: float) -> str:
    return tr(
        "This model needs about {needed} GB more memory, and {free} GB is free. "
        "Grow fewer trees, limit their depth, or leave out columns with very many categories.",
        needed=f"{needed_bytes / 1e9:,.1f}",
        free=f"{free_bytes / 1e9:,.1f}",
    )


# Notes on a fit


@fact
def cost_per_leaf_chosen(cost: float) -> str:
    return tr("A pruning strength of {cost} was chosen on the validation rows.", cost=number_text(cost, 3))


@fact
def stopped_before_chance_tree(last_round: int) -> str:
    return tr(
        "Training stopped after round {round}: the next tree was no better than chance.", round=last_round
    )


@fact
def stopped_before_high_loss(last_round: int) -> str:
    return tr(
        "Training stopped after round {round}: the next tree had an average loss of 0.5 or more.",
        round=last_round,
    )


@fact
def stopped_at_weak_tree(last_round: int) -> str:
    return tr("Training stopped after round {round}: its tree is too weak to boost.", round=last_round)


@fact
def stopped_at_perfect_tree(last_round: int) -> str:
    return tr("Training stopped after round {round}: its tree makes no mistakes.", round=last_round)


@fact
def stopped_after_idle_rounds(last_round: int, n_idle: int) -> str:
    return trn(
        "Training stopped after round {round}: the loss on the validation rows did not fall for {count} "
        "round.",
        "Training stopped after round {round}: the loss on the validation rows did not fall for {count} "
        "rounds.",
        n_idle,
        round=last_round,
    )


def negative_targets_have_no_logarithm(n_rows: int, lowest: float) -> str:
    return trn(
        "The target's logarithm cannot be learned, because it is negative ({lowest:g}) in {count} row.",
        "The target's logarithm cannot be learned, because it is negative in {count} rows, "
        "down to {lowest:g}.",
        n_rows,
        lowest=lowest,
    )


def compiling_builder() -> str:
    return tr("Compiling the tree builder. This happens once, and takes about ten seconds…")


def compiling_the_rest() -> str:
    return tr("Compiling the other parts of the program. This happens once, and some panes wait for it…")
