"""The notes and errors of the proximity of rows."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows


def proximity_needs_trees() -> str:
    return tr(
        "Proximity is how often two rows share a leaf, so it needs several trees. "
        "Choose a forest or boosting to see it."
    )


def proximity_needs_rows(least: int) -> str:
    return trn(
        "Proximity needs at least {count} row.",
        "Proximity needs at least {count} rows.",
        least,
    )


@fact
def proximity_rows(role: str, n_taken: int, n_rows: int, is_out_of_bag: bool) -> str:
    rows = role_rows(role, n_rows)
    if n_taken < n_rows:
        rows = tr("{taken:,} of {rows}", taken=n_taken, rows=rows)
    return tr("{rows}, out of bag.", rows=rows) if is_out_of_bag else tr("{rows}, not out of bag.", rows=rows)


@fact
def proximity_of_first_trees(n_trees: int) -> str:
    return trn("Only the first {count} tree is used.", "Only the first {count} trees are used.", n_trees)


@fact
def proximity_by_nodes(share: float) -> str:
    return tr("The leaves are tiny, so nodes with {share:.0%} of the rows take their place.", share=share)


@fact
def proximity_outliers() -> str:
    return tr("outliers by proximity")


@fact
def likely_wrong_labels(classify: bool) -> str:
    return tr("likely wrong labels") if classify else tr("likely wrong values")
