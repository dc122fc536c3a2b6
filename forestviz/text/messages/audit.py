"""Why a node has its split or has none, and what limits the audit's figures."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.phrases import list_text
from forestviz.text.spacing import run_together


def gain_name(impurity: str) -> str:
    return {
        "entropy": tr("Information gain"),
        "gini": tr("Gini gain"),
        "variance": tr("Variance reduction"),
        "newton": tr("Gain from the sums of gradients and hessians"),
    }[impurity]


def reality_sentence(reality: str) -> str:
    return {
        "likely real": tr("Likely real: it also has a gain on held-out rows."),
        "weak": tr("Weak: little of its gain remains on held-out rows."),
        "likely noise": tr("Likely noise: its gain disappears on held-out rows."),
        "cannot tell": tr("These rows do not show whether it is real or noise."),
        "too few rows": tr("There are too few rows to tell whether it is noise."),
    }[reality]


# Errors


def tree_out_of_range(last: int, given: object) -> str:
    return tr(
        "tree must be a whole number from 0 to {last}, not {given}.", last=f"{last:,}", given=repr(given)
    )


def not_a_node(given: object) -> str:
    return tr("node must be a node's id or a tuple of branch numbers, not {given}.", given=repr(given))


def no_such_node(tree: int, node: int) -> str:
    return tr("Tree {tree} has no node {node}.", tree=tree, node=node)


def edit_of_pruned_node() -> str:
    return tr("Pruning removed this node. Edit the leaf that replaced its branch.")


# Edits, saved trees and pruning


@fact
def leaf_was_forced() -> str:
    return tr("You made this node a leaf.")


@fact
def split_was_forced(best: str | None, is_best: bool = False) -> str:
    """`best` is the algorithm's own split, if it has one."""
    if best is None:
        return tr("You forced this split. The algorithm finds no valid one here.")
    if is_best:
        return tr("You forced this split. The algorithm would choose it too.")
    return tr("You forced this split. The algorithm would choose {split}.", split=best)


@fact
def saved_tree_is_outdated(best: str | None) -> str:
    sentences = [
        tr("This version of forestviz would not grow the saved tree in the same way."),
        tr("It finds no valid split.") if best is None else tr("Its best split is {split}.", split=best),
        tr("The numbers here come from this version. Press Train to grow new trees."),
    ]
    return run_together(sentences)


@fact
def split_was_raised(displaced: str) -> str:
    return tr(
        "Pruning moved this split up, to replace a split on {column}. These are the rows that it was chosen "
        "on.",
        column=displaced,
    )


@fact
def node_was_pruned() -> str:
    return tr("This node was pruned away.")


@fact
def split_was_pruned() -> str:
    return tr("Pruning removed its split and made it a leaf.")


@fact
def subtree_was_raised() -> str:
    return tr(
        "Pruning moved its subtree up, so more rows reach it now. These are the rows that it was grown on."
    )


# Why a column won. `is_drawn` says whether the node drew only some of the columns.


@fact
def won_a_tie(others: tuple[str, ...], is_drawn: bool) -> str:
    if is_drawn:
        return tr(
            "It is tied with {columns}. The column that was sampled first wins.", columns=list_text(others, 3)
        )
    return tr("It is tied with {columns}. The first column wins.", columns=list_text(others, 3))


@fact
def won_alone(is_drawn: bool) -> str:
    if is_drawn:
        return tr("This is the only column that was sampled for this node.")
    return tr("This is the only column that varies at this node.")


@fact
def won_as_first_valid(n_columns: int) -> str:
    return tr(
        "Columns were sampled until one gave a valid split. That took {number} columns.",
        number=f"{n_columns:,}",
    )


@fact
def won_by_ratio(n_columns: int, is_drawn: bool) -> str:
    if is_drawn:
        return trn(
            "It has the best gain ratio of the {count} column sampled for this node, among those with at "
            "least average gain.",
            "It has the best gain ratio of the {count} columns sampled for this node, among those with at "
            "least average gain.",
            n_columns,
        )
    return trn(
        "It has the best gain ratio of the {count} column that varies at this node, among those with at "
        "least average gain.",
        "It has the best gain ratio of the {count} columns that vary at this node, among those with at least "
        "average gain.",
        n_columns,
    )


@fact
def won_by_gain(n_columns: int, is_drawn: bool) -> str:
    if is_drawn:
        return trn(
            "This is the best of the {count} column sampled at random for this node.",
            "This is the best of the {count} columns sampled at random for this node.",
            n_columns,
        )
    return trn(
        "This is the best of the {count} column that varies at this node.",
        "This is the best of the {count} columns that vary at this node.",
        n_columns,
    )


@fact
def won_without_gain() -> str:
    return tr("It gains nothing itself, but splits below it may.")


# Why a column with a higher score lost


@fact
def rival_gains_by_chance(column: str) -> str:
    return tr(
        "{column} gains more, but only by chance, as any column with so many values would.", column=column
    )


@fact
def rival_was_smoothed(column: str) -> str:
    return tr(
        "{column} gains more, but much of that is chance, because its values have few rows each.",
        column=column,
    )


@fact
def rival_was_not_drawn(column: str, by_ratio: bool) -> str:
    if by_ratio:
        return tr("{column} has a higher ratio, but was not sampled.", column=column)
    return tr("{column} gains more, but was not sampled.", column=column)


@fact
def rival_leaves_small_leaf(column: str, by_ratio: bool) -> str:
    if by_ratio:
        return tr("{column} has a higher ratio, but would leave too small a leaf.", column=column)
    return tr("{column} gains more, but would leave too small a leaf.", column=column)


@fact
def rival_is_below_average(column: str) -> str:
    return tr("{column} has a higher ratio, but its gain is below average.", column=column)


# Why growth stopped


@fact
def branch_is_empty() -> str:
    return tr("No training row took this branch, so it predicts the same as its parent node.")


@fact
def stopped_at_depth(depth: int) -> str:
    return tr("Growth stopped here: it is at the maximum depth of {depth}.", depth=depth)


@fact
def stopped_at_leaf_limit(max_leaves: int) -> str:
    return trn(
        "Growth stopped here: the maximum of {count} leaf left no room for this node's best split.",
        "Growth stopped here: the maximum of {count} leaves left no room for this node's best split.",
        max_leaves,
    )


@fact
def stopped_for_few_rows(n_rows: int, needed: int) -> str:
    return trn(
        "Growth stopped here: it has {count} row, and a split needs {needed}.",
        "Growth stopped here: it has {count} rows, and a split needs {needed}.",
        n_rows,
        needed=f"{needed:,}",
    )


@fact
def growth_stopped(cause: str) -> str:
    return {
        "single_row": tr("Growth stopped here: it holds a single row."),
        "same_class": tr("Growth stopped here: it is pure, as all its rows have the same class."),
        "same_residual": tr("Growth stopped here: it is pure, as all its rows have the same residual."),
        "same_value": tr("Growth stopped here: it is pure, as all its rows have the same value."),
        "rows_alike": tr("Growth stopped here: its rows have the same values in every column."),
        "small_leaf": tr("Growth stopped here: every split would leave too small a leaf."),
        "many_values": tr(
            "Growth stopped here: the only columns with a gain have too many values, so C4.5 does not use "
            "them."
        ),
        "chance": tr("Growth stopped here: none of the columns tried gains clearly more than chance would."),
        "no_gain": tr("Growth stopped here: no valid split gains anything."),
        "penalty": tr("Growth stopped here: no valid split gains anything after the penalty for cuts."),
        "small_gain": tr(
            "Growth stopped here: the best gain, multiplied by the node's share of the weight, is below the "
            "minimum."
        ),
        "rounding": tr("Growth stopped here: its residuals differ only by rounding."),
    }[cause]


# Trials and resamples


@fact
def trial_column_is_constant(column: str) -> str:
    return tr("“{name}” does not vary among the node's rows.", name=column)


@fact
def resamples_limit_columns(n_competing: int, n_columns: int) -> str:
    return trn(
        "Only the {best} best of the {count} column are compared.",
        "Only the {best} best of the {count} columns are compared.",
        n_columns,
        best=n_competing,
    )


@fact
def resamples_limit_rows(n_draws: int, n_rows: int) -> str:
    return trn(
        "Each resample has only {draws} of the {count} row, so the results vary more than they should.",
        "Each resample has only {draws} of the {count} rows, so the results vary more than they should.",
        n_rows,
        draws=f"{n_draws:,}",
    )


@fact
def gains_on_logarithm() -> str:
    return tr("Gains are measured on the target's logarithm.")
