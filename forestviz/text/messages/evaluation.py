"""Notes on how a model was evaluated, and why it could not be."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import rows_of_role


def no_rows_in_role(role: str) -> str:
    return tr("This model has no {rows}.", rows=rows_of_role(role))


def too_few_folds(n_folds: int) -> str:
    return tr("Cross-validation takes at least 2 folds, not {n_folds}.", n_folds=n_folds)


def too_few_rows_for_folds() -> str:
    return tr("One training row cannot be divided into folds.")


def no_unseen_rows() -> str:
    return tr(
        "This model learned from all of the training rows, and it cannot be trained again without some."
    )


def cannot_be_swept(name: str) -> str:
    return tr("The values of {name} cannot be compared with these settings.", name=name)


@fact
def evaluated_on_sample(n_taken: int, n_rows: int) -> str:
    return trn(
        "From a random sample of {n_taken:,} of the {count} row.",
        "From a random sample of {n_taken:,} of the {count} rows.",
        n_rows,
        n_taken=n_taken,
    )


@fact
def large_models_sampled() -> str:
    return tr("Large models are scored on a sample of the rows.")


@fact
def refitted_without_edits() -> str:
    return tr("Your edits are not applied here, because new trees are trained.")


@fact
def random_folds(role: str, n_folds: int) -> str:
    return trn(
        "{count} fold of the {rows}, chosen at random.",
        "{count} folds of the {rows}, chosen at random.",
        n_folds,
        rows=rows_of_role(role),
    )


@fact
def stratified_folds(role: str, n_folds: int) -> str:
    return trn(
        "{count} fold of the {rows}, chosen at random within each class.",
        "{count} folds of the {rows}, chosen at random within each class.",
        n_folds,
        rows=rows_of_role(role),
    )


@fact
def folds_in_time(n_folds: int, column: str) -> str:
    return trn(
        "{count} fold of the training rows, each trained on earlier rows by “{column}”.",
        "{count} folds of the training rows, each trained on earlier rows by “{column}”.",
        n_folds,
        column=column,
    )


@fact
def folds_in_order(n_folds: int, column: str) -> str:
    return trn(
        "{count} fold of the training rows, each trained on rows with a lower “{column}”.",
        "{count} folds of the training rows, each trained on rows with a lower “{column}”.",
        n_folds,
        column=column,
    )


@fact
def folds_of_groups(n_folds: int, column: str) -> str:
    return trn(
        "{count} fold of the training rows, with all rows of each “{column}” in the same fold.",
        "{count} folds of the training rows, with all rows of each “{column}” in the same fold.",
        n_folds,
        column=column,
    )


@fact
def correlation_among_sample(n_trees: int) -> str:
    return trn(
        "The correlation is among {count} tree chosen at random.",
        "The correlation is among {count} trees chosen at random.",
        n_trees,
    )


@fact
def only_hardest_rows(n_shown: int, n_rows: int) -> str:
    return trn(
        "The hardest {n_shown:,} of {count} row.",
        "The hardest {n_shown:,} of {count} rows.",
        n_rows,
        n_shown=n_shown,
    )


@fact
def no_rows_to_shuffle() -> str:
    return tr(
        "The model learned from every row, so the effect of shuffling cannot be measured. Hold out some rows "
        "for testing."
    )


@fact
def score_undefined_on_rows(role: str, noun_message: str) -> str:
    return tr(
        "The {score} cannot be calculated on the {rows}. Choose another score.",
        rows=rows_of_role(role),
        score=tr(noun_message),
    )
