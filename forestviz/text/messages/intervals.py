"""Where the range of a predicted number comes from, or why there is none."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn


@fact
def calibrated_out_of_bag(n_rows: int) -> str:
    return trn(
        "The ranges come from the errors on {count} training row, by the trees that did not learn from it.",
        "The ranges come from the errors on {count} training rows, each predicted by the trees that did not "
        "learn from it.",
        n_rows,
    )


@fact
def calibrated_on_folds(n_rows: int) -> str:
    return trn(
        "The ranges come from the errors on {count} training row, by a model trained without it.",
        "The ranges come from the errors on {count} training rows, each predicted by a model trained without "
        "it.",
        n_rows,
    )


def range_needs_numbers() -> str:
    return tr("Only a predicted number has a range. This model predicts classes.")


def range_needs_history() -> str:
    return tr("There is no range, because this model was not trained here and cannot be trained again.")


def range_needs_whole_tree() -> str:
    return tr("There is no range while a tree is partly grown. Move the timeline to its end.")


def range_needs_folds(column: str) -> str:
    return tr("There is no range, because the training rows cannot be divided by “{column}”.", column=column)


def too_few_rows_for_range(n_needed: int, n_rows: int) -> str:
    return trn(
        "A range needs the errors of at least {n_needed:,} different training rows, and there is {count}.",
        "A range needs the errors of at least {n_needed:,} different training rows, and there are {count}.",
        n_rows,
        n_needed=n_needed,
    )


def bad_coverage(given: str) -> str:
    return tr("coverage must be a number between 0 and 1, such as 0.9, not {given}.", given=given)
