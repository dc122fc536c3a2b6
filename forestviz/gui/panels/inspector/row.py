"""The selected row: what the model and each tree say about it, its path, and its values."""

from PySide6.QtWidgets import QWidget

from forestviz.analysis.rows.votes import TreeVotes
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.panels.inspector.items import Item, Items
from forestviz.gui.panels.inspector.node import path_items
from forestviz.gui.panels.inspector.votes import Votes
from forestviz.gui.panels.inspector.what_if import WhatIfEditor
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.text import Line, Paragraph, heading
from forestviz.model.arrays import largest
from forestviz.table.kinds import cell_text
from forestviz.table.schema import Kind, spell
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.models import node_answer, path_title, tree_name
from forestviz.text.descriptions.numbers import signed
from forestviz.text.descriptions.rows import row_name, target_text
from forestviz.text.descriptions.votes import row_gist
from forestviz.text.figures import number_text
from forestviz.text.language import tr, trn

_MOST_CLASSES = 6
_CLOSE = 0.05  # The share of a node's rows that lie nearer to its cut.


class RowPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.title = Line(size=16, bold=True)
        self.gist = Paragraph("callout")
        self.chances = Items()
        self.votes_heading = heading()
        self.votes = Votes()
        self.path = Items()
        self.values = Items()
        votes = column(self.votes_heading, self.votes, spacing=4)
        self.setLayout(column(self.title, self.gist, self.chances, votes, self.path, self.values, spacing=11))
        self.votes.tree_chosen.connect(controller.selection.select_tree)
        self.path.node_chosen.connect(controller.selection.select_node)
        self.footer = WhatIfEditor(controller)
        self._tree_votes: TreeVotes | None = None
        self._column = ""
        for chosen in (self.values.column_chosen, self.footer.name.chosen):
            chosen.connect(self._offer_to_change)

    def _offer_to_change(self, name: str) -> None:
        if self._tree_votes is not None:
            self._column = name
            self.footer.show_value(self._tree_votes, name)

    def show_tree_votes(self, tree_votes: TreeVotes, selected_tree: int) -> None:
        dataset, model, row, prediction = (
            tree_votes.run.dataset,
            tree_votes.run.model,
            tree_votes.row,
            tree_votes.prediction,
        )
        palette = Palette.of(dataset)
        self._tree_votes = tree_votes
        self.title.set_text(row_name(dataset, row))
        self.gist.set_text(row_gist(tree_votes))
        labels = largest(prediction, _MOST_CLASSES) if dataset.classes else []
        chances = [
            Item(dataset.classes[label], f"{prediction[label]:.1%}", palette.shade(label), prediction[label])
            for label in labels
        ]
        self.chances.show_items(
            tr("Prediction"),
            tr("Share of votes") if model.combiner.votes and model.combiner.is_mean else tr("Probability"),
            chances,
        )

        is_sum = model.is_additive
        if is_sum:
            palette = Palette.around_zero(tree_votes.answers)
        texts = [signed(each) if is_sum else target_text(dataset, each) for each in tree_votes.answers]
        answers = [
            (palette.shade(shade), f"{tree_name(model, index)}: {texts[index]}")
            for index, shade in enumerate(palette.shades(tree_votes.answers))
        ]
        self.votes.show_answers(answers, selected_tree)
        each_answer = tr("Each tree's vote") if dataset.classes else tr("Each tree's answer")
        self.votes_heading.set_text(tr("What each tree adds") if is_sum else each_answer)
        for part in (self.votes, self.votes_heading):
            part.setVisible(len(answers) > 1)

        frame, at = dataset.source.frame, dataset.table_rows[row]
        keys = [name for name, trait in dataset.source.traits.items() if trait.flaw == "identifier"]
        values = [
            Item(name, cell_text(frame[name].iloc[at]), ink=theme.MUTED)
            for name in keys
            if name not in dataset.schema.names
        ]
        for each, value in zip(dataset.schema, tree_votes.values[0].tolist(), strict=True):
            is_unseen = each.is_category and value < 0
            cell = frame[each.name].iloc[at] if is_unseen else None
            text = tr("{value} (unseen)", value=spell(cell)) if is_unseen else value_text(each, value)
            ink = theme.ACCENT if each.name in tree_votes.changed else theme.INK
            values.append(Item(each.name, text, column=each.name, ink=ink))
        self.values.show_items(tr("Values"), tr("Click one to change it"), values)

    def show_path(self, routed: RoutedTree, tree_votes: TreeVotes) -> None:
        ends = routed.ends_of(tree_votes.values)
        (end, share), palette = ends[0], tree_palette(routed)
        colour = palette.colour(routed.colour_values(end))
        answer = node_answer(routed, end)
        says = (
            tr("Adds {amount}", amount=answer)
            if routed.fits_residuals
            else tr("Says {answer}", answer=answer)
        )
        steps = [_with_margin(routed, item, tree_votes) for item in path_items(routed, end)]
        if n_others := len(ends) - 1:
            rest = trn(
                "The rest goes to {count} other leaf", "The rest goes to {count} other leaves", n_others
            )
            steps += [
                Item(says, tr("{share} of the row", share=f"{share:.0%}"), colour, node=end),
                Item(rest),
            ]
        else:
            steps.append(Item(says, colour=colour, node=end))
        self.path.show_items(path_title(tree_votes.run.model, routed.index), tr("Distance to the cut"), steps)
        first = routed.dataset.schema.names[0] if routed.kept.is_leaf(0) else routed.column_name(0)
        self._offer_to_change(self._column if self._column in routed.dataset.schema.names else first)


def _with_margin(routed: RoutedTree, step: Item, tree_votes: TreeVotes) -> Item:
    parent = int(routed.parents[step.node])
    if not step.whole_name or (margin := routed.margin(parent, tree_votes.values)) is None:
        return step._replace(value="")
    gap, nearer = margin
    distance = _distance_text(abs(gap), routed.dataset.schema[routed.tree.feature(parent)].kind)
    remark = tr("{share} of the rows at this split lie nearer to the cut.", share=f"{nearer:.0%}")
    return step._replace(
        value=tr("only {distance}", distance=distance) if nearer < _CLOSE else distance,
        ink=theme.DANGER if nearer < _CLOSE else theme.INK,
        whole_name=f"{step.whole_name}\n{remark}",
    )


def _distance_text(gap: float, kind: Kind) -> str:
    """Dates and times are encoded in seconds."""
    count = gap / {Kind.DATE: 86_400, Kind.TIME: 60}.get(kind, 1)
    amount = number_text(count, 3)
    return {
        Kind.DATE: trn("{amount} day", "{amount} days", count, amount=amount),
        Kind.TIME: trn("{amount} minute", "{amount} minutes", count, amount=amount),
        Kind.MONTH: trn("{amount} month", "{amount} months", count, amount=amount),
    }.get(kind, amount)
