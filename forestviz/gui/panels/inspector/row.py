"""The selected row: what the model and each tree say about it, its path, and its values."""

from PySide6.QtWidgets import QWidget

from forestviz.analysis.fit.dataset import Dataset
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
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest, likeliest
from forestviz.table.kinds import cell_text
from forestviz.table.schema import Kind, spell
from forestviz.table.value_text import value_text
from forestviz.text.descriptions.models import model_noun, node_answer, tree_name
from forestviz.text.descriptions.numbers import miss_text, signed, target_number
from forestviz.text.descriptions.rows import row_name, target_text
from forestviz.text.figures import number_text
from forestviz.text.phrases import list_text, plural

_MOST_CLASSES = 6
_DISTANCE_UNITS = {Kind.DATE: (86_400, "days"), Kind.TIME: (60, "minutes"), Kind.MONTH: (1, "months")}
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
        palette, actual = Palette.of(dataset), dataset.targets[row]
        self._tree_votes = tree_votes
        said = _answer(dataset, tree_votes.as_it_is)
        verdict = (
            ("rightly" if said == actual else "wrongly")
            if dataset.classes
            else f"which is {miss_text(said - actual)}"
        )
        self.title.set_text(row_name(dataset, row))
        truth = f"“{target_text(dataset, actual)}”" if dataset.classes else target_text(dataset, actual)
        answer, other = (_answer_text(dataset, each) for each in (tree_votes.as_it_is, prediction))
        gist = f"The truth is {truth}. The {model_noun(tree_votes.run)} says {answer}, {verdict}."
        if tree_votes.out_of_bag is not None:
            answer = _answer_text(dataset, tree_votes.out_of_bag)
            gist += f" The trees that did not learn from this row say {answer}."
        changes = f" With {list_text(list(tree_votes.changed), 3)} changed, it says {other}."
        self.gist.set_text(gist + changes * bool(tree_votes.changed))
        labels = largest(prediction, _MOST_CLASSES) if dataset.classes else []
        chances = [
            Item(dataset.classes[label], f"{prediction[label]:.1%}", palette.shade(label), prediction[label])
            for label in labels
        ]
        self.chances.show_items(
            "Prediction",
            "Share of votes" if model.combiner.votes and model.combiner.is_mean else "Probability",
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
        noun = "vote" if dataset.classes else "answer"
        self.votes_heading.set_text("What each tree adds" if is_sum else f"Each tree's {noun}")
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
            text = f"{spell(cell)} (unseen)" if is_unseen else value_text(each, value)
            ink = theme.ACCENT if each.name in tree_votes.changed else theme.INK
            values.append(Item(each.name, text, column=each.name, ink=ink))
        self.values.show_items("Values", "Click one to change it", values)

    def show_path(self, routed: RoutedTree, tree_votes: TreeVotes) -> None:
        ends = routed.ends_of(tree_votes.values)
        (end, share), palette = ends[0], tree_palette(routed)
        colour = palette.colour(routed.colour_values(end))
        answer = Item(
            f"{'Adds' if routed.fits_residuals else 'Says'} {node_answer(routed, end)}",
            f"{share:.0%} of the row" * (len(ends) > 1),
            colour,
            node=end,
        )
        others = [Item(f"The rest goes to {plural(len(ends) - 1, 'other leaf', 'other leaves')}")]
        steps = [_with_margin(routed, item, tree_votes) for item in path_items(routed, end)]
        name = tree_name(tree_votes.run.model, routed.index)
        name = "Path" if tree_votes.run.model.is_single_tree else f"Path in {name[0].lower()}{name[1:]}"
        self.path.show_items(name, "Distance to the cut", [*steps, answer, *others * (len(ends) > 1)])
        first = routed.dataset.schema.names[0] if routed.kept.is_leaf(0) else routed.column_name(0)
        self._offer_to_change(self._column if self._column in routed.dataset.schema.names else first)


def _answer(dataset: Dataset, prediction: Array) -> float:
    return float(likeliest(prediction[None])[0] if dataset.classes else prediction[0])


def _answer_text(dataset: Dataset, prediction: Array) -> str:
    answer = _answer(dataset, prediction)
    return f"“{target_text(dataset, answer)}”" if dataset.classes else target_number(dataset, answer)


def _with_margin(routed: RoutedTree, step: Item, tree_votes: TreeVotes) -> Item:
    parent = int(routed.parents[step.node])
    if not step.whole_name or (margin := routed.margin(parent, tree_votes.values)) is None:
        return step._replace(value="")
    (gap, nearer), kind = margin, routed.dataset.schema[routed.tree.feature(parent)].kind
    size, unit = _DISTANCE_UNITS.get(kind, (1, ""))
    distance = f"{number_text(abs(gap) / size, 3)} {unit}".strip()
    return step._replace(
        value="only " * (nearer < _CLOSE) + distance,
        ink=theme.DANGER if nearer < _CLOSE else theme.INK,
        whole_name=f"{step.whole_name}\n{nearer:.0%} of the rows at this split lie nearer to the cut.",
    )
