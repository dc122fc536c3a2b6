"""What the lesson editor calls the parts of a step, and the live figures."""

from forestviz.text.language import tr

WHOLE = "whole"  # The inspector with all its parts.
# The figures that must name a column, and those that must name a class.
OF_COLUMN = frozenset({"gain", "ratio", "split_information", "held_out_gain", "cut", "value", "contribution"})
OF_CLASS = frozenset({"count", "share", "probability", "votes"})


def pane_names() -> dict[str, str]:
    return {
        "tree": tr("Tree"),
        "dots": tr("Tree with its rows as dots"),
        "table": tr("Table"),
        "formula": tr("Formula"),
        "curve": tr("Curve of entropy or Gini"),
        "strip": tr("Strip of trees"),
        "surface": tr("Surface"),
        "error": tr("Error"),
    }


def inspector_part_names() -> dict[str, str]:
    return {
        WHOLE: tr("The whole inspector"),
        "summary": tr("Node: its rows"),
        "reason": tr("Node: why it split"),
        "candidates": tr("Node: each column's gain"),
        "ratio": tr("Node: each column's gain ratio"),
        "held_out": tr("Node: each column's held-out gain"),
        "wins": tr("Node: each column's wins"),
        "gain_curve": tr("Node: the gain at each cut"),
        "arithmetic": tr("Node: the arithmetic"),
        "edit": tr("Node: changing the split"),
        "prediction": tr("Row: its prediction"),
        "path": tr("Row: its path"),
        "votes": tr("Row: the votes of the trees"),
        "contributions": tr("Row: each column's contribution"),
        "what_if": tr("Row: changing its values"),
    }


def extra_names() -> dict[str, str]:
    return {
        "score": tr("The model's score"),
        "edits": tr("The list of edits"),
        "comparison": tr("The comparison with the pinned model"),
        "timeline": tr("The timeline"),
    }


def generator_control_names() -> dict[str, str]:
    return {
        "size": tr("Made-up table: rows"),
        "noise": tr("Made-up table: noise"),
        "flipped": tr("Made-up table: flipped labels"),
        "seed": tr("Made-up table: seed"),
    }


def figure_names() -> dict[str, dict[str, str]]:
    """By what they are about."""
    return {
        tr("The model"): _of_model(),
        tr("The selected tree"): _of_tree(),
        tr("The selected node"): _of_node(),
        tr("The selected row"): _of_row(),
    }


def _of_model() -> dict[str, str]:
    return {
        "training_error": tr("Training error"),
        "test_error": tr("Test error"),
        "out_of_bag_error": tr("Out-of-bag error"),
        "guess_error": tr("Error of always guessing"),
        "mean_tree_error": tr("Mean error of single trees"),
        "training_rows": tr("Number of training rows"),
        "test_rows": tr("Number of test rows"),
        "trees": tr("Number of trees"),
        "commonest_root": tr("Share of trees with the most common first column"),
        "base_prediction": tr("Prediction before any tree"),
    }


def _of_tree() -> dict[str, str]:
    return {
        "tree": tr("Its number"),
        "leaves": tr("Number of leaves"),
        "depth": tr("Depth"),
        "mistakes": tr("Number of mistakes on training rows"),
        "drawn": tr("Share of rows drawn"),
        "drawn_rows": tr("Number of rows drawn"),
        "undrawn": tr("Share of rows not drawn"),
        "undrawn_rows": tr("Number of rows not drawn"),
        "heaviest": tr("Weight of the heaviest row"),
        "residual": tr("Mean size of the residuals"),
        "weighted_error": tr("Weighted error"),
        "tree_weight": tr("Weight of its vote"),
    }


def _of_node() -> dict[str, str]:
    return {
        "rows": tr("Number of rows"),
        "count": tr("Number of rows of a class"),
        "share": tr("Share of a class"),
        "impurity": tr("Entropy, Gini or variance"),
        "node_prediction": tr("Its prediction"),
        "column": tr("The column that it splits on"),
        "split": tr("Its split"),
        "cut": tr("Best cut of a column"),
        "gain": tr("Gain of a column"),
        "ratio": tr("Gain ratio of a column"),
        "split_information": tr("Split information of a column"),
        "held_out_gain": tr("Held-out gain of a column"),
    }


def _of_row() -> dict[str, str]:
    return {
        "row": tr("Its number"),
        "value": tr("Value of a column"),
        "actual": tr("Its actual target"),
        "prediction": tr("The model's prediction"),
        "probability": tr("Probability of a class"),
        "tree_prediction": tr("The selected tree's prediction"),
        "votes": tr("Votes for a class"),
        "draws": tr("Times drawn"),
        "weight_before": tr("Weight before this round"),
        "weight_after": tr("Weight after this round"),
        "row_residual": tr("Residual"),
        "average_prediction": tr("Average prediction"),
        "contribution": tr("Contribution of a column"),
        "main_reason": tr("The column that contributes most"),
    }
