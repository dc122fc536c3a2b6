"""The words on a tree of dots, and in the table beside it."""

import math

from forestviz.analysis.tree.dot_tree import MOST_ROWS, Dot, DotTree, Group
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.text.descriptions.models import node_answer
from forestviz.text.descriptions.numbers import gain_text, number_within, signed
from forestviz.text.figures import count_text, grouped_number
from forestviz.text.language import tr, trn
from forestviz.text.messages.branches import condition_text
from forestviz.text.messages.roles import role_rows
from forestviz.text.messages.tree_rows import weight_in_unit


def too_many_rows(routed: RoutedTree) -> str:
    return tr(
        "This table is too large for dots. It has {rows}, and at most {most} can be drawn.",
        most=MOST_ROWS,
        rows=role_rows(routed.dataset.role, routed.dataset.n_training),
    )


def question(column: str) -> str:
    # Translators: what a node of a tree asks about a row, such as “outlook?”.
    return tr("{column}?", column=column)


def impurity_text(tree: DotTree, group: Group, brief: bool = False) -> str:
    if group.impurity is None:
        return ""
    value = grouped_number(group.impurity) if tree.impurity == "variance" else gain_text(group.impurity)
    if brief and not group.impurity:
        value = "0"
    if tree.impurity == "variance":
        return tr("variance {value}", value=value)
    return f"H = {value}" if tree.impurity == "entropy" else tr("Gini = {value}", value=value)


def answer_text(tree: DotTree, group: Group, brief: bool = False) -> str:
    """What a leaf predicts. A trial has no leaves yet, but the mean of numbers cannot be seen in dots."""
    routed = tree.routed
    if group.node is None:
        has_mean = group.dots and not routed.tree.classes
        return tr("mean {value}", value=value_text(routed, group.mean)) if has_mean else ""
    answer = node_answer(routed, group.node)
    if brief or routed.tree.classes or (routed.fits_residuals and routed.logarithm is not None):
        return answer
    return tr("adds {value}", value=answer) if routed.fits_residuals else tr("predicts {value}", value=answer)


def value_text(routed: RoutedTree, value: float) -> str:
    if routed.tree.classes:
        return routed.tree.classes[int(value)]
    return signed(value) if routed.fits_residuals else number_within(routed.value_range, value)


def levels_above(count: int) -> str:
    return trn("‹ {count} level above", "‹ {count} levels above", count)


def group_lines(tree: DotTree, group: Group) -> list[str]:
    size = sum(dot.share for dot in group.dots)
    lines = [
        tr("All rows") if group.condition is None else condition_text(group.condition),
        weight_in_unit("draw" if tree.repeats_rows else "row", size),
        impurity_text(tree, group),
    ]
    if group.is_tried or group.node is None:
        lines.append(tr("This split is only a trial."))
    elif group.column is not None:
        lines.append(tr("Splits on {column}", column=group.column))
    else:
        lines.append(tr("Leaf: {answer}", answer=answer_text(tree, group, brief=True)))
    return [line for line in lines if line]


def dot_lines(tree: DotTree, dot: Dot) -> list[str]:
    routed = tree.routed
    name = tr("residual") if routed.fits_residuals else routed.dataset.task.target
    lines = [
        tr("Row {number}", number=f"{dot.row + 1:,}"),
        tr("{column} is {values}", column=name, values=value_text(routed, dot.value)),
    ]
    if dot in tree.unused:
        return [*lines, tr("This tree did not learn from it.")]
    if routed.draws_rows:
        draws = routed.sample.draws[routed.dataset.positions[dot.row]]
        lines.append(trn("Drawn {count} time", "Drawn {count} times", draws))
    if (weight := count_text(dot.weight)) != "1":
        lines.append(tr("It weighs {factor} times the average.", factor=weight))
    if (share := f"{dot.share:.0%}") != "100%":
        lines.append(tr("Its value is missing, so only {share} of the row took this branch.", share=share))
    return lines


def why_untried(tree: DotTree) -> str:
    if not tree.routed.can_replay:
        return tr("A split can be tried only on the rows that the model learned from.")
    return tr("{column} cannot split these rows.", column=tree.untried)


def column_title(routed: RoutedTree, meaning: str) -> str:
    """Of one of `tree_columns`."""
    model = routed.model
    if meaning == "so_far" and model.classes:
        return tr("p({label}) so far", label=model.classes[model.class_of(routed.index)])
    if meaning == "residual" and routed.logarithm is not None:
        return tr("residual of the log")
    return {
        "draws": tr("times drawn"),
        "weight": tr("weight before"),
        "wrong": tr("this tree"),
        "next_weight": tr("weight after"),
        "so_far": tr("prediction so far"),
        "residual": tr("residual"),
    }[meaning]


def column_cell(routed: RoutedTree, meaning: str, value: float) -> str:
    match meaning:
        case "draws":
            return count_text(value)
        case "wrong":
            return tr("wrong") if value else tr("right")
        case "weight" | "next_weight":
            return f"{value:.{round(math.log10(routed.dataset.n_training)) + 3}f}"
        case "residual":
            return signed(value)
        case "so_far" if not routed.model.classes:
            return number_within(routed.dataset.target_range, value)
    return gain_text(value)
