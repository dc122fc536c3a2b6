"""Why a node has its split or has none, and what limits the audit's figures."""

from forestviz.text.facts import fact
from forestviz.text.language import tr, trn
from forestviz.text.phrases import list_text
from forestviz.text.spacing import run_together


def gain_name(impurity: str) -> str:
    return {
        "entropy": tr("Information gain"),
        "gini": tr("Gini gain"),
        "variance": tr("Variance drop"),
        "newton": tr("Gain from the sums of gradients and hessians"),
    }[impurity]


def reality_sentence(reality: str) -> str:
    return {
        "likely real": tr("Likely real: it gains on held-out rows too."),
        "weak": tr("Weak: little of its gain holds up."),
        "likely noise": tr("Likely noise: its gain does not hold up."),
        "cannot tell": tr("These rows cannot tell if it is noise."),
        "too few rows": tr("Too few rows to tell if it is noise."),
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
    return tr("This node was pruned away. Edit the leaf that it was pruned into.")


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
        return tr("You forced this split. The algorithm would take it too.")
    return tr("You forced this split. The algorithm would take {split}.", split=best)


@fact
def saved_tree_is_outdated(best: str | None) -> str:
    sentences = [
        tr("Today's builder would not grow this saved tree again."),
        tr("It finds no valid split.") if best is None else tr("Its best split is {split}.", split=best),
        tr("The figures here are today's. Press Train to grow new trees."),
    ]
    return run_together(sentences)


@fact
def split_was_raised(displaced: str) -> str:
    return tr(
        "Pruning raised this split in place of one on {column}; these are the rows it was grown on.",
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
    return tr("Pruning raised its subtree, so more rows reach it now; these are the rows it was grown on.")


# Why a column won. `is_drawn` says whether the node drew only some of the columns.


@fact
def won_a_tie(others: tuple[str, ...], is_drawn: bool) -> str:
    if is_drawn:
        return tr("Tied with {columns}; the first column drawn wins.", columns=list_text(others, 3))
    return tr("Tied with {columns}; the first column wins.", columns=list_text(others, 3))


@fact
def won_alone(is_drawn: bool) -> str:
    if is_drawn:
        return tr("The only column drawn at this node.")
    return tr("The only column that varies at this node.")


@fact
def won_as_first_valid(n_columns: int) -> str:
    return tr(
        "Columns were drawn until one gave a valid split, which took {number}.", number=f"{n_columns:,}"
    )


@fact
def won_by_ratio(n_columns: int, is_drawn: bool) -> str:
    if is_drawn:
        return trn(
            "Best gain ratio of the {count} column drawn at this node, among those of at least average gain.",
            "Best gain ratio of the {count} columns drawn at this node, "
            "among those of at least average gain.",
            n_columns,
        )
    return trn(
        "Best gain ratio of the {count} column that varies at this node, "
        "among those of at least average gain.",
        "Best gain ratio of the {count} columns that vary at this node, "
        "among those of at least average gain.",
        n_columns,
    )


@fact
def won_by_gain(n_columns: int, is_drawn: bool) -> str:
    if is_drawn:
        return trn(
            "Best of the {count} column drawn at this node.",
            "Best of the {count} columns drawn at this node.",
            n_columns,
        )
    return trn(
        "Best of the {count} column that varies at this node.",
        "Best of the {count} columns that vary at this node.",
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
        return tr("{column} has a higher ratio, but was not drawn.", column=column)
    return tr("{column} gains more, but was not drawn.", column=column)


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
    return tr("An empty branch: no training row took it, so it predicts as its parent does.")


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
        "rows_alike": tr("Growth stopped here: its rows are alike in every column."),
        "small_leaf": tr("Growth stopped here: every split would leave too small a leaf."),
        "many_values": tr(
            "Growth stopped here: the only columns that gain have too many values for C4.5 to trust."
        ),
        "chance": tr("Growth stopped here: none of the columns tried gains clearly more than chance would."),
        "no_gain": tr("Growth stopped here: no valid split gains anything."),
        "penalty": tr("Growth stopped here: no valid split gains anything after the penalty for cuts."),
        "small_gain": tr(
            "Growth stopped here: the best gain, times the node's share of the weight, is below the minimum."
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
        "Only the {best} best of the {count} column compete.",
        "Only the {best} best of the {count} columns compete.",
        n_columns,
        best=n_competing,
    )


@fact
def resamples_limit_rows(n_draws: int, n_rows: int) -> str:
    return trn(
        "Each resample draws {draws} of the {count} row, which overstates the spread.",
        "Each resample draws {draws} of the {count} rows, which overstates the spread.",
        n_rows,
        draws=f"{n_draws:,}",
    )


@fact
def gains_on_logarithm() -> str:
    return tr("Gains are measured on the target's logarithm.")
