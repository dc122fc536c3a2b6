"""What a lesson's figures are about: a model, and the tree, the node and the row that are selected in it."""

from functools import cached_property

import numpy as np

from forestviz.analysis.audit import Audit, Candidate, audit_node, held_out_gains
from forestviz.analysis.audit.trial import weigh_split
from forestviz.analysis.explain.reasons import Reasons, reasons_for
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.votes import tree_answers
from forestviz.analysis.rows.what_if import what_if_values
from forestviz.analysis.selection import Selection
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_rounds, after_splits, with_tree
from forestviz.analysis.view import View
from forestviz.kernels.structs import Array
from forestviz.workers import Cancel


class Subject:
    """Asking for something that the model or the selection lacks raises a LookupError or a ValueError."""

    def __init__(self, run: Run, routed: RoutedTree, selection: Selection, cancel: Cancel) -> None:
        self.run = run
        self.routed = routed
        self.dataset = run.dataset
        self.model = run.model
        self.selection = selection
        self.node = routed.node_at(selection.path)
        self._cancel = cancel

    @classmethod
    def of(cls, full_run: Run, view: View, cancel: Cancel) -> "Subject":
        """The model as far as the view's timeline has come."""
        run = after_rounds(full_run, view.n_rounds)
        whole = RoutedTree(run, min(view.selection.tree, len(run.model.trees) - 1), False, cancel)
        routed = after_splits(whole, view.n_splits)
        if run.model.is_single_tree and routed is not whole:
            run = with_tree(run, 0, routed.kept)
        return cls(run, routed, view.selection, cancel)

    # The selected node

    @cached_property
    def audit(self) -> Audit:
        _require(self.routed.can_replay)
        return audit_node(self.routed.replay(), self.node, self._cancel)

    @property
    def chosen(self) -> Candidate:
        return self.audit.used or self.audit.candidates[0]

    def candidate(self, column: str) -> Candidate:
        """Without a name, the chosen column's."""
        return {each.column: each for each in self.audit.candidates}[column] if column else self.chosen

    def held_out_gain(self, column: str) -> float:
        return self._held_out_gains[self.candidate(column).feature]

    @cached_property
    def _held_out_gains(self) -> dict[int, float]:
        audit = self.audit
        _require(len(audit.rows.rows) > 1)
        gains = held_out_gains(audit.rows, audit, self._cancel).tolist()
        return {each.feature: gain for each, gain in zip(audit.candidates, gains, strict=True)}

    def split_information(self, column: str) -> float:
        split = self.candidate(column).split
        return 0.0 if split is None else weigh_split(self.audit.rows, split).split_information

    def class_weight(self, label: str) -> float:
        return float(self.routed.summary(self.node).class_weights[self.model.classes.index(label)])

    # The selected tree

    def n_mistakes(self) -> int:
        _require(bool(self.routed.kept.classes))
        training = self.dataset.training
        return int(np.count_nonzero(self.routed.kept.answers(training.values) != training.targets))

    def round_error(self) -> float:
        _require(self.run.history is not None)
        return self.run.round_errors[self.routed.index]

    def tree_weight(self) -> float:
        _require(self.routed.reweighs_rows)
        return self.model.tree_weights[self.routed.index]

    def base_prediction(self) -> Array:
        """Before any tree."""
        _require(self.model.is_additive)
        return self.model.combiner.link(np.zeros(self.model.n_totals), 0)

    # The selected row

    @property
    def row(self) -> int:
        """In the dataset. The arrays of a tree's sample end before the test rows."""
        if (row := self.dataset.row_of(self.selection.row)) is None:
            raise LookupError
        return row

    @cached_property
    def values(self) -> Array:
        """With any that were typed over the row's own."""
        return what_if_values(self.dataset, self.selection.case or self.row, self.selection.what_if)

    @cached_property
    def prediction(self) -> Array:
        return np.asarray(self.model.predict(self.values)[0])

    @cached_property
    def tree_answers(self) -> Array:
        return tree_answers(self.model, self.values)

    @cached_property
    def reasons(self) -> Reasons:
        chosen = self.selection
        row = chosen.case or self.row
        return reasons_for(self.run, row, chosen.what_if, chosen.explained_class, self._cancel)

    def label(self, name: str) -> int:
        """The class of that name, or else the one predicted for the row."""
        _require(bool(self.model.classes))
        return self.model.classes.index(name) if name else int(self.model.answers_of(self.prediction))

    def n_votes(self, name: str) -> int:
        _require(not self.model.is_additive)
        return int(np.count_nonzero(self.tree_answers == self.label(name)))

    def weight_share(self, rounds_later: int) -> float:
        """The row's part of all the weight in AdaBoost's selected round, or in a later one."""
        history = self.run.history
        if history is None or not (self.routed.reweighs_rows and self.model.classes):
            raise LookupError
        learner = history.replay(self.dataset.training)
        weights = learner.sample(self.model, self.routed.index + rounds_later).weights
        return float(weights[self.row] / weights.sum())

    def residual(self) -> float:
        _require(self.routed.fits_residuals)
        return float(self.routed.sample.targets[self.row])


def _require(is_there: bool) -> None:
    if not is_there:
        raise LookupError
