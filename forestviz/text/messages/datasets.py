"""A table made ready for a task: its target, the rows that it leaves out, and values worth cleaning."""

from forestviz.text.facts import fact
from forestviz.text.figures import number_text
from forestviz.text.language import tr, translatable, trn
from forestviz.text.phrases import list_text, quoted, quoted_list
from forestviz.text.spacing import run_together

_TEMPORAL_TARGET = {
    "date": translatable("“{name}” holds dates. A target must hold classes or numbers."),
    "time": translatable("“{name}” holds times. A target must hold classes or numbers."),
    "month": translatable("“{name}” holds months. A target must hold classes or numbers."),
}

# The target


def empty_target(name: str) -> str:
    return tr("“{name}” is empty, so there is nothing to predict.", name=name)


def temporal_target(name: str, kind: str) -> str:
    return tr(_TEMPORAL_TARGET[kind], name=name)


def text_target_as_number(name: str) -> str:
    return tr("“{name}” holds text, so it cannot be predicted as a number.", name=name)


def too_many_classes(name: str, count: int, most: int) -> str:
    return trn(
        "“{name}” has {count} value; the limit is {most:,} classes.",
        "“{name}” has {count} different values; the limit is {most:,} classes.",
        count,
        name=name,
        most=most,
    )


@fact
def target_guessed(name: str) -> str:
    return tr("“{name}” seems to be the column to predict. You can choose another under Predict.", name=name)


@fact
def target_has_one_class(name: str) -> str:
    return tr("Every row is “{name}”, so there is nothing to learn.", name=name)


@fact
def target_has_outliers(name: str, example: float, share: float) -> str:
    return tr(
        "A few extreme values of “{name}”, such as {example}, cause {share:.0%} of its spread. They have a "
        "large effect on the scores.",
        name=name,
        example=number_text(example),
        share=share,
    )


@fact
def target_leaked(columns: tuple[str, ...]) -> str:
    return tr(
        "{columns} alone predicts the target almost perfectly. Untick it if it is known only after the "
        "outcome.",
        columns=quoted_list(columns, 3),
    )


# Training rows and test rows


def bad_test_share(given: object) -> str:
    return tr("held_out must be at least 0 and below 1, not {given}.", given=repr(given))


def no_training_rows() -> str:
    return tr("No row is left to train on.")


def one_group_only(name: str) -> str:
    return tr("“{name}” has only one value, so rows cannot be held out by it.", name=name)


@fact
def rows_left_out_by_hand(n_rows: int) -> str:
    return trn("You left out {count} row.", "You left out {count} rows.", n_rows)


@fact
def rows_without_target(n_rows: int) -> str:
    return trn(
        "{count} row is left out, because the target is missing.",
        "{count} rows are left out, because the target is missing.",
        n_rows,
    )


@fact
def rows_without_weight(n_rows: int) -> str:
    return trn(
        "{count} row is left out, because the weight is 0.",
        "{count} rows are left out, because the weight is 0.",
        n_rows,
    )


@fact
def rows_are_copies(n_rows: int) -> str:
    return trn(
        "{count} training row is a copy of another row. A row and its copies are kept together, so that the "
        "scores are fair.",
        "{count} training rows are copies of other rows. A row and its copies are kept together, so that the "
        "scores are fair.",
        n_rows,
    )


@fact
def lone_classes_not_tested(classes: tuple[str, ...]) -> str:
    return tr("A class with only one row is not tested: {classes}.", classes=quoted_list(classes, 3))


@fact
def hold_out_date_not_used(name: str) -> str:
    return tr(
        "“{name}” is not used, because the test rows are later than any that the trees learn from.", name=name
    )


@fact
def hold_out_column_not_used(name: str) -> str:
    return tr(
        "“{name}” is not used, because it is higher in the test rows than in any that the trees learn from.",
        name=name,
    )


def categories_have_no_highest(name: str) -> str:
    return tr(
        "The values of “{name}” have no order, so none is the highest. Make it an ordered column.", name=name
    )


def highest_needs_column() -> str:
    return tr("{highest} needs a column in {held_by}.", highest="highest=True", held_by="held_by")


@fact
def rows_of_unknown_classes(n_rows: int) -> str:
    return trn(
        "{count} row is left out, because the model does not know its class.",
        "{count} rows are left out, because the model does not know their classes.",
        n_rows,
    )


@fact
def categories_unknown_to_model(n_rows: int, columns: tuple[str, ...]) -> str:
    return trn(
        "{count} row has a category that the model does not know, in {columns}.",
        "{count} rows have a category that the model does not know, in {columns}.",
        n_rows,
        columns=list_text(columns, 3),
    )


@fact
def new_categories_in_test_rows(n_rows: int, columns: tuple[str, ...]) -> str:
    return trn(
        "{count} test row has a category that no training row has, in {columns}. The model can still predict "
        "it.",
        "{count} test rows have categories that no training row has, in {columns}. The model can still "
        "predict them.",
        n_rows,
        columns=list_text(columns, 3),
    )


@fact
def infinities_are_missing(columns: tuple[str, ...]) -> str:
    return tr("Infinite values count as missing, in {columns}.", columns=list_text(columns, 3))


# Values worth cleaning. Each note is followed by the label of the change that it offers.


@fact
def sentinel_found(number: str, columns: tuple[str, ...]) -> str:
    return tr(
        "{number} lies far from the other values of {columns}. It may be a code for a missing value.",
        number=number,
        columns=quoted_list(columns, 3),
    )


@fact
def offer_to_blank_sentinel() -> str:
    return tr("Treat as missing")


@fact
def sentinels_are_missing(numbers: tuple[str, ...], columns: tuple[str, ...]) -> str:
    return trn(
        "{numbers} is treated as missing in {columns}.",
        "{numbers} are treated as missing in {columns}.",
        len(numbers),
        numbers=list_text(numbers, 3),
        columns=quoted_list(columns, 3),
    )


@fact
def offer_to_restore_sentinels() -> str:
    return tr("Use the numbers again")


@fact
def classes_differ_in_spelling(usual: str, rare: str) -> str:
    return tr(
        "Some classes differ only in spelling, such as {usual} and {rare}.",
        usual=quoted(usual),
        rare=quoted(rare),
    )


@fact
def values_differ_in_spelling(name: str, usual: str, rare: str) -> str:
    return tr(
        "In {name}, some values differ only in spelling, such as {usual} and {rare}.",
        name=quoted(name),
        usual=quoted(usual),
        rare=quoted(rare),
    )


@fact
def offer_to_merge_spellings() -> str:
    return tr("Merge them")


@fact
def spellings_merged(name: str, spellings: tuple[str, ...], has_others: bool) -> str:
    merged = tr(
        "In {name}, the spellings {spellings} are treated as one class.",
        name=quoted(name),
        spellings=quoted_list(spellings, 3),
    )
    return _with_other_spellings(merged, has_others)


@fact
def value_spellings_merged(name: str, spellings: tuple[str, ...], has_others: bool) -> str:
    merged = tr(
        "In {name}, the spellings {spellings} are treated as one value.",
        name=quoted(name),
        spellings=quoted_list(spellings, 3),
    )
    return _with_other_spellings(merged, has_others)


def _with_other_spellings(merged: str, has_others: bool) -> str:
    return run_together([merged, tr("Other spellings are merged too.")]) if has_others else merged


@fact
def offer_to_restore_spellings() -> str:
    return tr("Keep them apart")
