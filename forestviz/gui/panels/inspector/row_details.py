"""Below a row's reasons: each tree's answer, its path, and the training rows most like it."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from forestviz.analysis.explain.reasons import Reasons
from forestviz.analysis.explain.similar_rows import SimilarRows, similar_rows
from forestviz.analysis.rows.votes import tree_answers, votes_for_row
from forestviz.analysis.rows.what_if import Case, WhatIf
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.control.controller import Controller
from forestviz.gui.look.colours import Palette
from forestviz.gui.panels.inspector.row_path import row_path_items
from forestviz.gui.panels.inspector.section import Section
from forestviz.gui.panels.inspector.votes import Votes
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column
from forestviz.gui.widgets.items import Item, Items
from forestviz.gui.widgets.text import Paragraph
from forestviz.kernels.structs import Array
from forestviz.model.arrays import largest
from forestviz.model.ensemble import Ensemble
from forestviz.text.descriptions.models import path_title, tree_name
from forestviz.text.descriptions.numbers import signed
from forestviz.text.descriptions.reasons import truth_of
from forestviz.text.descriptions.rows import target_text
from forestviz.text.descriptions.votes import row_gist
from forestviz.text.language import tr
from forestviz.text.messages.roles import role_rows, rows_of_role_title
from forestviz.text.phrases import labelled
from forestviz.text.spacing import run_together
from forestviz.workers import Cancel

_MOST_CLASSES = 6


class _Answers(NamedTuple):
    reasons: Reasons
    by_tree: Array
    gist: str


def _answers_for(reasons: Reasons, what_if: WhatIf, cancel: Cancel) -> _Answers:
    if isinstance(reasons.row, Case):
        return _Answers(reasons, tree_answers(reasons.run.model, reasons.values), "")
    tree_votes = votes_for_row(reasons.run, reasons.row, what_if, cancel)
    return _Answers(reasons, tree_votes.answers, row_gist(tree_votes))


class RowDetails(QWidget):
    """A section's work is done only while it is open."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self._voting = self._store.new_runner()
        self._searching = self._store.new_runner("detail")
        self._reasons: Reasons | None = None
        self._answers: _Answers | None = None
        self._routed: RoutedTree | None = None
        self.gist = Paragraph(muted=True)
        self.chances = Items()
        self.votes = Votes()
        self.path = Items()
        self.similar = Items()
        self.similar_note = Paragraph(size=11, muted=True)
        self.votes_section = Section(("data", "forest", "evaluate"), self.votes, self.gist, self.chances)
        self.path_section = Section(("model",), self.path)
        self.similar_section = Section((), self.similar, self.similar_note)
        sections = self.votes_section, self.path_section, self.similar_section
        self.setLayout(column(*sections, spacing=0))
        for section in sections:
            section.toggled.connect(self._refresh)
        self.votes.tree_chosen.connect(controller.selection.select_tree)
        self.path.node_chosen.connect(lambda node: controller.selection.select_node(node, self._routed))
        self.similar.row_chosen.connect(controller.selection.select_row)

    def show_reasons(self, reasons: Reasons) -> None:
        self._reasons = reasons
        self._refresh()

    def _refresh(self) -> None:
        state, reasons = self._store.state, self._reasons
        if reasons is None or (routed := state.shown.routed) is None:
            return
        run, page = reasons.run, state.view.page
        parts = state.layout.inspector_parts
        self.votes_section.follow_lesson(None if parts is None else "votes" in parts)
        self.path_section.follow_lesson(None if parts is None else "path" in parts)
        self.similar_section.follow_lesson(None if parts is None else False)
        self.votes_section.show_on(page, _votes_title(run.model))
        self.path_section.show_on(page, path_title(run.model, routed.index))
        self.similar_section.show_on(
            page, tr("{rows} most like it", rows=rows_of_role_title(run.dataset.role))
        )
        if self.votes_section.is_open:
            if self._watch("votes", reasons):
                work = partial(_answers_for, reasons, state.view.selection.what_if)
                self._voting.submit(work, self._take_answers, patient=True)
            self._show_answers()
        if self.path_section.is_open and routed.dataset is run.dataset:
            self._routed = routed
            steps = row_path_items(routed, reasons.values)
            if parts is None:
                self.path.show_items(tr("Step"), tr("Distance to the cut"), steps)
            else:
                steps = [
                    each._replace(value="", whole_name="") if each.whole_name else each for each in steps
                ]
                self.path.show_items(self.path_section.title, "", steps)
        if self._watch("similar", self.similar_section.is_open, run, reasons.row, reasons.values.tobytes()):
            self._search(reasons)

    def _take_answers(self, answers: _Answers) -> None:
        self._answers = answers
        self._show_answers()

    def _show_answers(self) -> None:
        if self._answers is None:
            return
        reasons, by_tree, gist = self._answers
        dataset, model, prediction = reasons.run.dataset, reasons.run.model, reasons.prediction
        palette = Palette.of(dataset)
        self.gist.set_text(gist if self._store.state.layout.inspector_parts is None else "")  # It has jargon.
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
        if model.is_additive:
            palette = Palette.around_zero(by_tree)
        texts = [signed(each) if model.is_additive else target_text(dataset, each) for each in by_tree]
        answers = [
            (palette.shade(shade), labelled(tree_name(model, index), texts[index]))
            for index, shade in enumerate(palette.shades(by_tree))
        ]
        self.votes.show_answers(answers, self._store.state.tree_index)
        self.votes.setVisible(len(answers) > 1 or not (gist or chances))

    def _search(self, reasons: Reasons) -> None:
        self._searching.cancel()
        if self.similar_section.is_open:
            own_row = None if isinstance(reasons.row, Case) else reasons.row
            self.similar.setEnabled(False)  # They are the last row's, and stay so that nothing jumps.
            self.similar_note.set_text(tr("Searching…"))
            self._searching.submit(
                partial(similar_rows, reasons.run, reasons.values, own_row), self._show_similar
            )

    def _show_similar(self, found: SimilarRows) -> None:
        dataset, palette = found.dataset, Palette.of(found.dataset)
        items = [
            Item(
                tr("Row {number:,}: {truth}", number=dataset.table_rows[at] + 1, truth=truth_of(dataset, at)),
                f"{share:.0%}" if share >= 0.01 else "<1%",
                palette.colour(dataset.targets[at]),
                row=int(dataset.table_rows[at]),
            )
            for at, share in zip(found.rows.tolist(), found.shares.tolist(), strict=True)
        ]
        self.similar.show_items(tr("Row and true value"), tr("Same leaf"), items)
        self.similar.setEnabled(True)
        notes = [
            tr("The share of the trees in which both rows reach the same leaf (proximity).")
            if items
            else tr("No other row shares a leaf with it.")
        ]
        if found.n_searched < dataset.n_training:
            notes.append(
                tr("A sample of {rows} was searched.", rows=role_rows(dataset.role, found.n_searched))
            )
        self.similar_note.set_text(run_together(notes))


def _votes_title(model: Ensemble) -> str:
    if model.is_single_tree:
        return tr("The tree's answer")
    return tr("What each tree adds") if model.is_additive else tr("Each tree's answer")
