"""One node of a tree, in words."""

from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import CUT, SPREAD
from forestviz.model.combiners import Sum
from forestviz.model.ensemble import Ensemble
from forestviz.text.descriptions.models import node_answer
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn
from forestviz.text.messages.branches import condition_text
from forestviz.text.messages.roles import rows_of_role
from forestviz.text.messages.tree_rows import weight_in_unit
from forestviz.text.spacing import run_together

_MOST_IN_FULL = 100


def node_title(routed: RoutedTree, node: int) -> str:
    children = routed.tree.children(node)
    if not children or (routed.kept.is_leaf(node) and not routed.is_pruned[node]):
        return node_answer(routed, node)
    if routed.tree.kind(node) == CUT:
        return condition_text(routed.condition(children[0]).without_missing())
    return routed.column_name(node)


def full_condition(routed: RoutedTree, node: int) -> str:
    """What sends a row from the node's parent to it, with as many categories as a tooltip can list."""
    return condition_text(routed.condition(node), _MOST_IN_FULL)


def node_gist(routed: RoutedTree, model: Ensemble, node: int) -> str:
    summary = routed.summary(node)
    rows = weight_in_unit(routed.weight_unit, summary.weight)
    if routed.is_pruned[node]:
        return tr("Pruned away: this node is not part of the model. It held {rows}.", rows=rows)
    if not summary.weight and routed.tree.weight(node):  # Of an imported tree.
        return tr("None of the {rows} reaches this node.", rows=rows_of_role(routed.dataset.role))
    if not summary.weight:
        return tr("No training row takes this branch, so it predicts the same as its parent node.")
    if not routed.kept.is_leaf(node):
        return _split_gist(routed, node, rows)
    answer = node_answer(routed, node)
    if routed.fits_residuals:
        return run_together(
            [tr("This leaf has {rows}.", rows=rows), _what_leaf_adds(model, routed.index, answer)]
        )
    # A constraint may have clipped the mean.
    if not routed.tree.classes and (routed.history is None or routed.history.settings.monotonic_cst):
        return tr("This leaf has {rows}. It predicts {answer}.", rows=rows, answer=answer)
    if routed.logarithm is not None:
        return tr("This leaf predicts the typical value (geometric mean) of its {rows}.", rows=rows)
    if not routed.tree.classes:
        return tr("This leaf predicts the mean of its {rows}.", rows=rows)
    share = summary.class_weights[routed.tree.label(node)] / summary.weight
    gist = tr(
        "This leaf predicts {label}, the class of {share} of its {rows}.",
        label=answer,
        share=f"{share:.0%}",
        rows=rows,
    )
    if not model.decision.thresholds:
        return gist
    return joined(gist, tr("That is the leaf's own vote. The threshold may give its rows another class."))


def _split_gist(routed: RoutedTree, node: int, rows: str) -> str:
    division = trn(
        "This node divides {rows} into {count} branch by {column}.",
        "This node divides {rows} into {count} branches by {column}.",
        len(routed.tree.children(node)),
        rows=rows,
        column=routed.column_name(node),
    )
    n_missing = routed.summary(node).n_missing
    if routed.tree.missing(node) != SPREAD or not n_missing:
        return division
    sharing = trn(
        "The {count} row with a missing value is shared among the branches.",
        "The {count} rows with a missing value are shared among the branches.",
        n_missing,
    )
    return run_together([division, sharing])


def _what_leaf_adds(model: Ensemble, index: int, amount: str) -> str:
    if (logarithm := model.combiner.logarithm) is not None:
        if logarithm.shift:
            return tr(
                "It changes the sum of the prediction and {shift:g} by {amount}.",
                shift=logarithm.shift,
                amount=amount,
            )
        return tr("It changes the prediction by {amount}.", amount=amount)
    if isinstance(model.combiner, Sum) and not model.classes and model.combiner.inverse_link != "identity":
        if model.combiner.inverse_link == "exp":
            return tr("It adds {amount} to the logarithm of the prediction.", amount=amount)
        return tr("It adds {amount} to the log odds of the prediction.", amount=amount)
    if not model.classes:
        return tr("It adds {amount} to the prediction.", amount=amount)
    label = model.classes[model.class_of(index)]
    if model.n_totals == 1:
        return tr("It adds {amount} to the log odds of {label}.", amount=amount, label=label)
    return tr("It adds {amount} to the score of {label}.", amount=amount, label=label)
