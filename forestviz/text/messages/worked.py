"""The words around a formula that is filled with the numbers of the selection."""

from forestviz.text.language import tr, trn
from forestviz.text.phrases import quoted


def title(formula: str) -> str:
    return {
        "entropy": tr("Entropy"),
        "gain": tr("Information gain"),
        "gain_ratio": tr("Gain ratio"),
        "gini": tr("Gini index"),
        "gini_gain": tr("Gini gain"),
        "variance": tr("Variance"),
        "variance_gain": tr("Variance gain"),
        "bootstrap": tr("Share of rows drawn"),
        "vote": tr("Vote of the trees"),
        "mean": tr("Mean of the trees"),
        "weighted_error": tr("Weighted error"),
        "tree_weight": tr("Tree's weight"),
        "reweighting": tr("Row's new weight"),
        "residual": tr("Residual"),
        "gradient_step": tr("Gradient step"),
    }[formula]


# What it is about


def the_root() -> str:
    return tr("The root")


def the_node(condition: str) -> str:
    return tr("The node where {condition}", condition=condition)


def split_of(node: str, split: str) -> str:
    return tr("Split: {split} · {node}", node=node, split=split)


def the_tree(number: int) -> str:
    return tr("Tree {number}", number=number)


def the_round(number: int, label: str) -> str:
    return tr("Round {number}, for {label}", number=number, label=quoted(label))


def the_row(number: int) -> str:
    return tr("Row {number}", number=number)


def changed_row(number: int) -> str:
    return tr("Row {number}, with your changes", number=number)


def typed_row() -> str:
    return tr("The row that you typed")


def row_in_tree(number: int, tree: str) -> str:
    return f"{the_row(number)} · {tree}"


# Labels of single terms and points


def row_label(number: int) -> str:
    return tr("row {number}", number=number)


def tree_label(number: int) -> str:
    return tr("tree {number}", number=number)


def root_label() -> str:
    return tr("root")


def bootstrap_labels() -> tuple[str, str, str]:
    return tr("expected"), tr("in a large table"), tr("this tree")


# The curve


def share_of(label: str) -> str:
    return tr("share of {label}", label=quoted(label))


def point_on_curve(name: str, share: float, impurity: float) -> str:
    return tr("{name}: share {share:.3f}, impurity {impurity:.3f}", name=name, share=share, impurity=impurity)


def why_a_band() -> str:
    return tr(
        "With more than two classes, a node lies in this band. "
        "It is at the top if the other classes are equally common, and at the bottom if there is only one."
    )


# Why there are no numbers


def has_no_formulas() -> str:
    return tr("None of these formulas applies to this model. Select a node to see its gain in the inspector.")


def does_not_apply(formula: str) -> str:
    if formula in ("weighted_error", "tree_weight", "reweighting"):
        return tr("This formula is for AdaBoost that was trained here.")
    if formula in ("residual", "gradient_step"):
        return tr("This formula is for gradient boosting that was trained here.")
    if formula in ("entropy", "gini"):
        return tr("This formula is for trees that predict classes.")
    if formula in ("variance", "variance_gain"):
        return tr("This formula is for trees that choose their splits by variance.")
    return {
        "gain": tr("This formula is for trees that choose their splits by entropy."),
        "gain_ratio": tr("This formula is for ID3 and C4.5."),
        "gini_gain": tr("This formula is for trees that choose their splits by the Gini index."),
        "bootstrap": tr("This formula is for a forest whose bootstrap samples are known."),
        "vote": tr("This formula is for a forest or AdaBoost that predicts classes."),
        "mean": tr("This formula is for a forest that predicts numbers."),
    }[formula]


def rows_are_not_known() -> str:
    return tr("The rows that this tree learned from are not known.")


def curve_needs_classes() -> str:
    return tr("This curve is for trees that predict classes.")


def node_is_empty() -> str:
    return tr("No training row reaches this node.")


def leaf_has_no_gain() -> str:
    return tr("This node is a leaf. Select a node that has a split.")


def node_is_almost_pure() -> str:
    return tr("One class has almost all the weight at this node, so the gain is too small to calculate.")


def node_is_pure() -> str:
    return tr("The rows of this node do not differ in their target, so no split can gain anything.")


def try_a_column() -> str:
    return tr("Try a column to fill in the numbers.")


def column_does_not_split(column: str) -> str:
    return tr("{column} does not split these rows, since it has only one value here.", column=quoted(column))


def is_test_row() -> str:
    return tr("This is a test row, so the trees do not learn from it. Select a training row.")


def stopped_as_perfect() -> str:
    return tr("This tree makes no mistake, so boosting stops here.")


def stopped_as_useless() -> str:
    return tr("This tree is no better than chance, so boosting stops here.")


def last_tree_weighs_one() -> str:
    return tr("It gets the weight 1.")


def too_large_to_write() -> str:
    return tr("At this learning rate, the numbers are too large to write out.")


# What changes the numbers


def on_logarithm() -> str:
    return tr("The trees learn the target's logarithm.")


def counted_by_draws() -> str:
    return tr("A row counts as often as it was drawn.")


def counted_by_weight() -> str:
    return tr("A row counts by its weight at this node.")


def cut_penalty() -> str:
    return tr("Release 8 of C4.5 subtracts a penalty for the cuts that it tried.")


def gain_is_net() -> str:
    return tr("The penalty for the cuts tried has been subtracted from the gain.")


def blanks_are_a_branch() -> str:
    return tr("Rows without a value count as one more branch, and add nothing to the gain.")


def rows_have_moved() -> str:
    return tr("Pruning has moved this split, so it was chosen on other rows than these.")


def copies_are_drawn_together() -> str:
    return tr("The copies of a row count as one row.")


def draws_are_uneven() -> str:
    return tr("This forest samples rows with more weight more often, but the formula assumes equal chances.")


def vote_result(label: str, share: float) -> str:
    return tr("The prediction is {label}, with {share:.0%} of the vote.", label=quoted(label), share=share)


def shares_are_averaged(label: str, n_votes: int, n_trees: int) -> str:
    return trn(
        "The forest averages its trees' class shares, and predicts {label}. Taken alone, {count} tree of "
        "{n_trees:,} would predict it too.",
        "The forest averages its trees' class shares, and predicts {label}. Taken alone, {count} trees of "
        "{n_trees:,} would predict it too.",
        n_votes,
        label=quoted(label),
        n_trees=n_trees,
    )


def vote_is_not_probability() -> str:
    return tr("AdaBoost's probabilities are calculated from these shares, and are less extreme.")


def threshold_decides() -> str:
    return tr("Your threshold decides the class.")


def textbooks_halve_it() -> str:
    return tr("Many textbooks halve this weight, which gives the same predictions.")


def weight_has_a_floor() -> str:
    return tr(
        "The row keeps a little more weight than this, because no weight may fall below 2⁻⁵² times its "
        "starting value."
    )


def only_the_sign() -> str:
    return tr("With the absolute loss, a tree learns only the sign of each error.")


def exact_hit() -> str:
    return tr("An error of exactly 0 counts as 1, or as 0 if there are many such rows.")


def leaf_is_a_median(is_huber: bool) -> str:
    if is_huber:
        return tr("For Huber's loss, this is estimated by one step from the median error in the leaf.")
    return tr("For the absolute loss, this is the median error in the leaf.")
