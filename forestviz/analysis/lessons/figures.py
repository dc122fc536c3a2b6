"""The figures that a lesson's text can ask for, such as `{test_error}` or `{gain outlook}`."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from forestviz.analysis.audit import Audit, audit_node
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.tree_inputs import inputs_of
from forestviz.kernels.structs import Array
from forestviz.text.figures import count_text, number_text
from forestviz.workers import Cancel

_FIGURE = re.compile(r"\{(pinned\.)?(\w+)(?: ([^{}]+))?\}")


class Subject:
    """A model, with the tree and the node that are selected in it."""

    def __init__(self, run: Run, routed: RoutedTree, node: int, cancel: Cancel) -> None:
        self.run = run
        self.routed = routed
        self.node = node
        self._cancel = cancel

    @cached_property
    def audit(self) -> Audit:
        return audit_node(self.routed.replay(), self.node, self._cancel)

    def error(self, table: Array) -> str:
        """The error rate or the RMSE, whatever score is chosen, since the lesson's words are about that."""
        score = plain_score(bool(self.run.model.classes))
        return score_text(score, score.of(table))

    def score(self, column: str, name: str) -> str:
        feature = self.run.dataset.schema.position(column)
        candidate = next(each for each in self.audit.candidates if each.feature == feature)
        return f"{getattr(candidate, name):.3f}".replace("-", "−")

    def commonest_root(self) -> str:
        roots = [tree.feature(0) for tree in self.run.model.trees]
        return f"{np.bincount(roots).max() / len(roots):.0%}"

    def best_column(self) -> str:
        return self.run.dataset.schema[(self.audit.used or self.audit.candidates[0]).feature].name


FIGURES: dict[str, Callable[[Subject, str], str]] = {
    "training_error": lambda s, _: s.error(s.run.curves.score[TRAINING]),
    "test_error": lambda s, _: s.error(s.run.curves.score[TEST]),
    "out_of_bag_error": lambda s, _: s.error(s.run.curves.score[OUT_OF_BAG]),
    "guess_error": lambda s, _: s.error(s.run.guess_score[s.run.curves.fairest_role]),
    "mean_tree_error": lambda s, _: s.error(s.run.curves.mean_tree(s.run.curves.fairest_role)),
    "training_rows": lambda s, _: count_text(s.run.dataset.n_training),
    "test_rows": lambda s, _: count_text(s.run.dataset.n_test),
    "trees": lambda s, _: count_text(s.run.n_rounds),
    "commonest_root": lambda s, _: s.commonest_root(),
    "tree": lambda s, _: count_text(s.routed.index // s.run.model.trees_per_round + 1),
    "leaves": lambda s, _: count_text(s.routed.kept.n_leaves),
    "depth": lambda s, _: count_text(s.routed.kept.depth),
    "undrawn": lambda s, _: f"{np.mean(s.routed.sample.draws == 0):.0%}",
    "heaviest": lambda s, _: number_text(float(inputs_of(s.routed).amounts.max()), 2),
    "residual": lambda s, _: number_text(float(np.abs(s.routed.sample.targets).mean()), 2),
    "rows": lambda s, _: count_text(s.routed.summary(s.node).n_rows),
    "impurity": lambda s, _: f"{s.routed.tree.impurity(s.node):.3f}",
    "column": lambda s, _: s.best_column(),
    "gain": lambda s, column: s.score(column, "gain"),
    "ratio": lambda s, column: s.score(column, "gain_ratio"),
}


def unknown_figures(text: str) -> list[str]:
    return [name for _, name, _ in _FIGURE.findall(text) if name not in FIGURES]


def fill_in(text: str, subject: Subject, pinned: Subject | None) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a figure. One that the model lacks is a dash."""
    pieces, done = [], 0
    for found in _FIGURE.finditer(text):
        about = pinned if found[1] else subject
        try:
            figure = "–" if about is None else FIGURES[found[2]](about, found[3] or "")
        except (KeyError, ValueError):
            figure = "–"
        pieces += [
            (text[done : found.start()], False),
            ("–" if "nan" in figure and found[2] != "column" else figure, True),
        ]
        done = found.end()
    return [*pieces, (text[done:], False)]
