"""The selected node: its split, its rule and its counts."""

from typing import get_args

import numpy as np
from PySide6.QtWidgets import QWidget

from forestviz.analysis.lessons.format import NodePart
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.panels.inspector.split.debugger import Debugger
from forestviz.gui.widgets.boxes import boxed, column, row, rule
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.items import Item, Items, class_items
from forestviz.gui.widgets.text import Line, Paragraph
from forestviz.model.ensemble import Ensemble
from forestviz.text.descriptions.nodes import full_condition, node_gist, node_title
from forestviz.text.descriptions.numbers import signed, target_number
from forestviz.text.figures import count_text, grouped_number
from forestviz.text.language import tr, trn
from forestviz.text.messages.branches import branch_label, condition_text
from forestviz.text.messages.roles import rows_of_role_title
from forestviz.text.messages.tree_rows import unit_title, unused_title

_MOST_STEPS = 60
_MOST_LISTED = 3


class NodePage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self.title = Line(size=16, bold=True)
        self.debugger = Debugger(controller)
        self.gist = Paragraph()
        self.list_button = flat_button("", tr("List these rows on the Data page"))
        self.list_button.setObjectName("link")
        self.list_button.clicked.connect(lambda: controller.view.list_rows(showing="selected", filter=""))
        self.footer = self.debugger.buttons
        self.branches = Items()
        self.rule = Items()
        self.targets = Items()
        self.rows = Items()
        self._summary = boxed(column(rule(), self.gist, self.branches, self.rule, self.targets, spacing=9))
        self._counts = boxed(column(self.rows, row(self.list_button, None), spacing=9))
        self.setLayout(column(self.title, self.debugger, self._summary, self._counts, spacing=9))
        self._routed: RoutedTree | None = None
        for items in (self.branches, self.rule):
            items.node_chosen.connect(lambda node: controller.selection.select_node(node, self._routed))

    def show_node(self, routed: RoutedTree, model: Ensemble, node: int) -> None:
        self._routed = routed
        tree, summary, palette = routed.tree, routed.summary(node), tree_palette(routed)
        children = tree.children(node)
        units = unit_title(routed.weight_unit)
        layout = self._store.state.layout
        self._summary.setVisible(layout.inspects("summary"))
        self._counts.setVisible(layout.inspector_parts is None)
        self.debugger.setVisible(layout.inspects(*set(get_args(NodePart)) - {"summary"}))
        self.title.set_text(node_title(routed, node))
        self.gist.set_text(node_gist(routed, model, node))
        self.debugger.show_node(routed, node)
        n_rows = summary.n_rows + summary.n_unused + summary.n_test
        self.list_button.setText(trn("List {count} row", "List {count} rows", n_rows))
        branches = [
            _step_item(routed, child, branch_label(routed.condition(child), _MOST_LISTED))
            for child in children[:_MOST_STEPS]
        ]
        self.branches.show_items(tr("Branches"), units, branches)
        self.rule.show_items(tr("Rule"), units, path_items(routed, node))

        if tree.classes:
            self.targets.show_items(tr("Classes"), units, class_items(summary.class_weights, palette))
        else:
            mean = (
                signed(summary.mean) if routed.fits_residuals else target_number(routed.dataset, summary.mean)
            )
            is_typical = routed.logarithm is not None and not routed.fits_residuals
            items = [
                Item(tr("Typical value") if is_typical else tr("Mean"), mean, palette.colour(summary.mean)),
                Item(
                    tr("RMSE") if is_typical else tr("Standard deviation"), grouped_number(summary.deviation)
                ),
            ]
            residuals = tr("Residuals") if routed.logarithm is None else tr("Residuals of the logarithm")
            self.targets.show_items(residuals if routed.fits_residuals else tr("Target"), units, items)

        if routed.draws_rows:
            counts = [
                Item(tr("Sampled rows, with repeats"), count_text(summary.draws)),
                Item(tr("Distinct training rows"), f"{summary.n_rows:,}"),
            ]
        else:
            counts = [Item(rows_of_role_title(routed.dataset.role), f"{summary.n_rows:,}")]
        if routed.summary(0).n_unused:
            counts.append(Item(unused_title(routed.unused_role), f"{summary.n_unused:,}"))
        if routed.dataset.n_test:
            counts.append(Item(tr("Test rows"), f"{summary.n_test:,}"))
        if not np.isnan(summary.test_error):
            score = plain_score(bool(tree.classes))
            name = (
                tr("Test {score} as a leaf", score=score.noun)
                if children
                else tr("Test {score}", score=score.noun)
            )
            counts.append(Item(name, score_text(score, summary.test_error)))
        self.rows.show_items(tr("Rows here"), "", counts)


def _step_item(routed: RoutedTree, node: int, text: str) -> Item:
    weight = count_text(routed.summary(node).weight)
    return Item(text, weight, node=node, whole_name=full_condition(routed, node))


def path_items(routed: RoutedTree, node: int) -> list[Item]:
    steps = routed.lineage(node)[1:]
    items = [
        _step_item(routed, step, condition_text(routed.condition(step), _MOST_LISTED))
        for step in steps[-_MOST_STEPS:]
    ]
    if (n_earlier := len(steps) - _MOST_STEPS) > 0:
        earlier = trn("{count} earlier step", "{count} earlier steps", n_earlier)
        items.insert(0, Item(earlier, node=steps[n_earlier - 1]))
    return items
