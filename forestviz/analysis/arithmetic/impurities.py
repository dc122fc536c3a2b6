"""How mixed a node is: entropy, the Gini index and variance."""

from collections.abc import Sequence

import numpy as np

from forestviz.analysis.arithmetic.digits import ROUNDING
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.terms import ONE, Term, applied, less, number, terms_of, total
from forestviz.analysis.arithmetic.worked import Equation, Worked, equation
from forestviz.analysis.tree.routed_tree import WeightUnit
from forestviz.kernels.structs import Array
from forestviz.learn.split_scores import entropy as entropy_of
from forestviz.text.messages import worked as messages
from forestviz.text.messages.symbols import symbols

ENTROPY = ("H(D)", r"-\sum_k p_k \log_2 p_k")
GINI = (r"\mathrm{Gini}(D)", r"1 - \sum_k p_k^2")
VARIANCE = r"\mathrm{Var}(D)"


def gini_of(shares: Array) -> Array:
    return np.asarray((shares * (1 - shares)).sum(axis=-1))


def entropy_term(weights: Array, labels: Sequence[str]) -> Term:
    """Of groups that have those weights, none of them 0."""
    whole = weights.sum()

    def term_at(place: int) -> Term:
        share = number(weights[place]) / number(whole)
        return applied(r"#1 \log_2 #1", lambda p: p * np.log2(p), share).labelled(labels[place])

    first, *others = terms_of(weights / whole * np.log2(weights / whole), term_at)
    return less(-first, others)


def entropy(focus: Focus) -> Worked:
    weights, labels = _classes(focus)
    if not len(weights):
        return _of_empty_node(focus, *ENTROPY)
    worked = equation(*ENTROPY, [entropy_term(weights, labels)], float(entropy_of(weights / weights.sum())))
    return Worked.of(focus.node_name, [worked], symbols("node", "class_share"), counting_notes(focus))


def gini(focus: Focus) -> Worked:
    weights, labels = _classes(focus)
    if not len(weights):
        return _of_empty_node(focus, *GINI)
    whole = weights.sum()
    squares = terms_of(
        np.square(weights / whole),
        lambda place: (number(weights[place]) / number(whole)).squared().labelled(labels[place]),
    )
    worked = equation(*GINI, [less(ONE, squares)], float(gini_of(weights / whole)))
    return Worked.of(focus.node_name, [worked], symbols("node", "class_share"), counting_notes(focus))


def variance(focus: Focus) -> Worked:
    rows, is_of_residuals = focus.rows, focus.routed.fits_residuals
    weights, targets, is_weighted = rows.weights, rows.targets, bool((rows.weights != 1).any())
    letter = "r" if is_of_residuals else "y"
    general = rf"\frac{{1}}{{|D|}} \sum_i {'w_i' * is_weighted} ({letter}_i - \bar{{{letter}}})^2"
    if not len(weights):
        return _of_empty_node(focus, VARIANCE, general)
    mean = rows.context.origin * rows.context.target_unit
    mean = 0.0 if abs(mean) < ROUNDING * np.abs(targets).max() else mean  # Residuals sum to 0.
    squares = weights * np.square(targets - mean)

    def term_at(place: int) -> Term:
        square = (number(targets[place]) - number(mean)).squared()
        term = number(weights[place]) * square if is_weighted else square
        return term.labelled(messages.row_label(focus.row_number(rows.rows[place])))

    whole = number(weights.sum())
    stages = [ONE / whole * total(terms_of(squares, term_at)).bracketed("[]"), number(squares.sum()) / whole]
    worked = equation(VARIANCE, general, stages, rows.context.impurity * rows.context.gain_unit)
    named = ["size", *(("residuals", "mean_residual") if is_of_residuals else ("targets", "mean_target"))]
    named += ["weights"] * is_weighted
    return Worked.of(focus.node_name, [worked], symbols(*named), counting_notes(focus))


def counting_notes(focus: Focus) -> list[str]:
    """Why the numbers at a node are not plain counts of its rows, or not in the target's units."""
    notes = [messages.on_logarithm()] if focus.routed.logarithm is not None else []
    if not (focus.rows.weights != 1).any():
        return notes
    is_whole = bool((focus.rows.weights % 1 == 0).all())
    by_draws = focus.routed.weight_unit is WeightUnit.DRAW and is_whole
    return [*notes, messages.counted_by_draws() if by_draws else messages.counted_by_weight()]


def class_weights(focus: Focus) -> Array:
    rows = focus.rows
    return np.bincount(rows.targets.astype(np.intp), rows.weights, len(focus.run.model.classes))


def _classes(focus: Focus) -> tuple[Array, list[str]]:
    """Those that the node has, the largest first."""
    weights = class_weights(focus)
    present = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > ROUNDING * weights.sum())]
    return weights[present], [focus.run.model.classes[each] for each in present]


def _of_empty_node(focus: Focus, name: str, general: str) -> Worked:
    return Worked.of(focus.node_name, [Equation(name, general)], (), [messages.node_is_empty()])
