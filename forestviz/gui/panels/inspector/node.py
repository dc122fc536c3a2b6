"""The selected node: its split, its rule and its counts."""

import numpy as np
from PySide6.QtWidgets import QWidget

from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.panels.inspector.items import Item, Items, class_items
from forestviz.gui.panels.inspector.split.debugger import Debugger
from forestviz.gui.widgets.boxes import column, row, rule
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Line, Paragraph
from forestviz.kernels.structs import CUT, SPREAD
from forestviz.model.ensemble import Ensemble
from forestviz.text.descriptions.models import node_answer, raw_score_name, without_missing
from forestviz.text.descriptions.numbers import signed, target_number
from forestviz.text.figures import count_text, number_text
from forestviz.text.phrases import plural

_MOST_STEPS = 60


class NodePage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.title = Line(size=16, bold=True)
        self.debugger = Debugger(controller)
        self.gist = Paragraph()
        self.list_button = flat_button("", "List these rows on the Data page")
        self.list_button.setObjectName("link")
        self.list_button.clicked.connect(lambda: controller.view.list_rows(showing="selected", filter=""))
        self.footer = self.debugger.buttons
        self.branches = Items()
        self.rule = Items()
        self.targets = Items()
        self.rows = Items()
        self.setLayout(
            column(
                self.title,
                self.debugger,
                rule(),
                self.gist,
                self.branches,
                self.rule,
                self.targets,
                self.rows,
                row(self.list_button, None),
                spacing=9,
            )
        )
        self.branches.node_chosen.connect(controller.selection.select_node)
        self.rule.node_chosen.connect(controller.selection.select_node)

    def show_node(self, routed: RoutedTree, model: Ensemble, node: int) -> None:
        tree, summary, palette = routed.tree, routed.summary(node), tree_palette(routed)
        children, units = tree.children(node), f"{routed.unit.capitalize()}s"
        if not children or (routed.kept.is_leaf(node) and not routed.is_pruned[node]):
            self.title.set_text(node_answer(routed, node))
        else:
            self.title.set_text(
                without_missing(routed.condition(children[0]))
                if tree.kind(node) == CUT
                else routed.column_name(node)
            )
        self.gist.set_text(_gist(routed, model, node))
        self.debugger.show_node(routed, node)
        self.list_button.setText(f"List {plural(summary.n_rows + summary.n_unused + summary.n_test, 'row')}")
        self.branches.show_items(
            "Branches",
            units,
            [
                step_item(routed, child, summary.branches[branch])
                for branch, child in enumerate(children[:_MOST_STEPS])
            ],
        )
        self.rule.show_items("Rule", units, path_items(routed, node))

        if tree.classes:
            self.targets.show_items("Classes", units, class_items(summary.class_weights, palette))
        else:
            mean = (
                signed(summary.mean) if routed.fits_residuals else target_number(routed.dataset, summary.mean)
            )
            items = [
                Item("Mean", mean, palette.colour(summary.mean)),
                Item("Standard deviation", number_text(summary.deviation)),
            ]
            self.targets.show_items("Residuals" if routed.fits_residuals else "Target", units, items)

        counts = [Item("Draws", count_text(summary.draws))] * routed.draws_rows
        counts.append(
            Item("Distinct training rows" if routed.draws_rows else "Training rows", f"{summary.n_rows:,}")
        )
        if routed.summary(0).n_unused:
            counts.append(Item(routed.unused_name.capitalize(), f"{summary.n_unused:,}"))
        if routed.dataset.n_test:
            counts.append(Item("Test rows", f"{summary.n_test:,}"))
        if not np.isnan(summary.test_error):
            score = plain_score(bool(tree.classes))
            name = f"Test {score.noun} as a leaf" if children else f"Test {score.noun}"
            counts.append(Item(name, score_text(score, summary.test_error)))
        self.rows.show_items("Rows here", "", counts)


def step_item(routed: RoutedTree, node: int, text: str = "") -> Item:
    weight = count_text(routed.summary(node).weight)
    return Item(
        text or routed.condition(node), weight, node=node, whole_name=routed.condition(node, in_full=True)
    )


def path_items(routed: RoutedTree, node: int) -> list[Item]:
    steps = routed.lineage(node)[1:]
    earlier = (
        [Item(plural(len(steps) - _MOST_STEPS, "earlier step"), node=steps[-_MOST_STEPS - 1])]
        if len(steps) > _MOST_STEPS
        else []
    )
    return earlier + [step_item(routed, step) for step in steps[-_MOST_STEPS:]]


def _gist(routed: RoutedTree, model: Ensemble, node: int) -> str:
    tree, summary = routed.tree, routed.summary(node)
    amount = plural(summary.weight, routed.unit)
    if routed.is_pruned[node]:
        return f"Pruned away: this node is not part of the model. It held {amount}."
    if not summary.weight:
        return "No training row takes this branch, so it predicts as its parent does."
    if not routed.kept.is_leaf(node):
        gist = (
            f"Divides {amount} between {len(tree.children(node)):,} branches by {routed.column_name(node)}."
        )
        if tree.missing(node) == SPREAD and summary.n_missing:
            gist += f" The branches share the {plural(summary.n_missing, 'row')} without a value."
        return gist
    if routed.fits_residuals:
        score = raw_score_name(model, routed.index)
        return f"A leaf of {amount}. It adds {node_answer(routed, node)} to {score}."
    if not tree.classes:
        return f"A leaf. It predicts the mean of its {amount}."
    share = summary.class_weights[tree.label(node)] / summary.weight
    return f"A leaf. It predicts {node_answer(routed, node)}, the class of {share:.0%} of its {amount}."
