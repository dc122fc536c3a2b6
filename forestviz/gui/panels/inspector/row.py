"""The selected row: what the model and each tree say about it, its path, and its values."""

from PySide6.QtWidgets import QWidget

from forestviz.analysis.ballot import Ballot
from forestviz.analysis.flow import Flow
from forestviz.gui.colours import Palette
from forestviz.gui.controller import Controller
from forestviz.gui.panels.inspector.items import Item, Items
from forestviz.gui.panels.inspector.node import path_items
from forestviz.gui.panels.inspector.votes import Votes
from forestviz.gui.phrases import (
    flow_palette,
    largest,
    model_noun,
    node_answer,
    row_name,
    signed,
    target_number,
    target_text,
    tree_name,
)
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.text import Line, Paragraph, heading
from forestviz.learn.tree import likeliest
from forestviz.table.schema import spell
from forestviz.table.wording import plural, value_text

_MOST_CLASSES = 6


class RowPage(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.title, self.gist = Line(size=16, bold=True), Paragraph("callout")
        self.chances, self.votes_heading, self.votes = Items(), heading(), Votes()
        self.path, self.values = Items(), Items()
        votes = column(self.votes_heading, self.votes, spacing=4)
        self.setLayout(column(self.title, self.gist, self.chances, votes, self.path, self.values, spacing=11))
        self.votes.tree_chosen.connect(controller.select_tree)
        self.path.node_chosen.connect(controller.select_node)

    def show_ballot(self, ballot: Ballot, selected_tree: int) -> None:
        problem, model, row, prediction = ballot.problem, ballot.model, ballot.row, ballot.prediction
        palette, actual = Palette.of(problem), problem.targets[row]
        said = likeliest(prediction[None])[0] if problem.classes else prediction[0]
        verdict = (
            ("rightly" if said == actual else "wrongly")
            if problem.classes
            else f"off by {signed(said - actual)}"
        )
        self.title.set_text(row_name(problem, row))
        truth, answer = target_text(problem, actual), target_number(problem, said)
        if problem.classes:
            truth, answer = f"“{truth}”", f"“{target_text(problem, said)}”"
        self.gist.set_text(f"The truth is {truth}. The {model_noun(model)} says {answer}, {verdict}.")
        labels = largest(prediction, _MOST_CLASSES) if problem.classes else []
        chances = [
            Item(problem.classes[label], f"{prediction[label]:.1%}", palette.shade(label), prediction[label])
            for label in labels
        ]
        self.chances.show_items(
            "Prediction", "Share of votes" if model.votes and model.is_mean else "Probability", chances
        )

        is_sum = model.settings.learner == "gradient"
        if is_sum:
            palette = Palette.around_zero(ballot.answers)
        texts = [signed(each) if is_sum else target_text(problem, each) for each in ballot.answers]
        answers = [
            (palette.shade(shade), f"{tree_name(model, index)}: {texts[index]}")
            for index, shade in enumerate(palette.shades(ballot.answers))
        ]
        self.votes.show_answers(answers, selected_tree)
        noun = "vote" if problem.classes else "answer"
        self.votes_heading.set_text("What each tree adds" if is_sum else f"Each tree's {noun}")
        for part in (self.votes, self.votes_heading):
            part.setVisible(len(answers) > 1)

        values = []
        for each, value in zip(problem.schema, problem.values[row].tolist(), strict=True):
            is_unseen = each.is_category and value < 0
            cell = problem.source.frame[each.name].iloc[problem.table_rows[row]] if is_unseen else None
            values.append(
                Item(each.name, f"{spell(cell)} (unseen)" if is_unseen else value_text(each, value))
            )
        self.values.show_items("Values", "", values)

    def show_path(self, flow: Flow, row: int) -> None:
        ends = flow.ends_of(row)
        (end, share), palette = ends[0], flow_palette(flow)
        colour = palette.colour(flow.colour_values(end))
        answer = Item(
            f"{'Adds' if flow.fits_residuals else 'Says'} {node_answer(flow, end)}",
            f"{share:.0%} of the row" * (len(ends) > 1),
            colour,
            node=end,
        )
        others = [Item(f"The rest goes to {plural(len(ends) - 1, 'other leaf', 'other leaves')}")] * (
            len(ends) > 1
        )
        name = "Path" if flow.settings.learner == "tree" else "Path in this tree"
        self.path.show_items(name, f"{flow.unit.capitalize()}s", [*path_items(flow, end), answer, *others])
