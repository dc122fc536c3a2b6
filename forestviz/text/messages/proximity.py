"""The notes and errors of the proximity of rows."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn


def proximity_needs_trees() -> str:
    return tr(
        "Proximity is how often two rows share a leaf, so it needs several trees. "
        "Choose a forest or boosting to see it."
    )


def proximity_needs_rows(least: int) -> str:
    return trn(
        "Proximity needs at least {count} training row.",
        "Proximity needs at least {count} training rows.",
        least,
    )


@fact
def proximity_rows(n_taken: int, n_rows: int, is_out_of_bag: bool) -> str:
    if n_taken < n_rows and is_out_of_bag:
        return trn(
            "{taken:,} of {count} training row, out of bag.",
            "{taken:,} of {count} training rows, out of bag.",
            n_rows,
            taken=n_taken,
        )
    if n_taken < n_rows:
        return trn(
            "{taken:,} of {count} training row, not out of bag.",
            "{taken:,} of {count} training rows, not out of bag.",
            n_rows,
            taken=n_taken,
        )
    if is_out_of_bag:
        return trn("{count} training row, out of bag.", "{count} training rows, out of bag.", n_rows)
    return trn("{count} training row, not out of bag.", "{count} training rows, not out of bag.", n_rows)


@fact
def proximity_of_first_trees(n_trees: int) -> str:
    return trn("Only the first {count} tree counts.", "Only the first {count} trees count.", n_trees)


@fact
def proximity_outliers() -> str:
    return tr("outliers by proximity")


@fact
def likely_wrong_labels(classify: bool) -> str:
    return tr("likely wrong labels") if classify else tr("likely wrong values")
