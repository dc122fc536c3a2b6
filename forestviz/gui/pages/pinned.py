"""The pinned model, shown through the same views as the current one but from a store of its own."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from forestviz.analysis.fit.problem import Problem, prepare
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.gui.control.controller import Controller
from forestviz.gui.store import Store
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.tree.view import TreeView
from forestviz.learn.workers import Cancel

_SHARED = (
    "selection",
    "rows",
    "surface",
    "unfolding",
    "show_noise",
    "show_pruned",
    "n_rounds",
    "n_splits",
    "presenting",
    "panes",
)


class PinnedSide(QObject):
    def __init__(self, outer: Store, page: QObject) -> None:
        super().__init__(page)
        self._outer, self._inner, self._watch = outer, Store(outer), Watch()
        self._lane, controller = outer.new_lane(), Controller(self._inner)
        self.tree, self.surface = TreeView(controller, "Pinned: "), SurfaceView(controller, "Pinned")
        self.tree.is_pinned = self.surface.is_pinned = True
        self.destroyed.connect(self._inner.deleteLater)
        outer.changed.connect(self._copy_in)
        self._inner.changed.connect(self._copy_out)
        self._copy_in()

    def _shared(self, store: Store) -> dict[str, object]:
        return {name: getattr(store.state, name) for name in _SHARED}

    def _copy_in(self) -> None:
        state = self._outer.state
        if (pinned := state.pinned) is None or (problem := state.problem) is None:
            self._lane.cancel()
            return
        if (pinned.problem.question.target, pinned.problem.question.classify) != (
            problem.question.target,
            problem.question.classify,
        ):
            self._outer.update(
                pinned=None, show_inspector=True, news="Unpinned: that model predicts something else"
            )
            return
        if pinned.problem.source is not problem.source and self._watch("source", problem.source, pinned):
            self._lane.submit(partial(_refit, pinned, problem), self._take, patient=pinned.seconds < 1)
        shared = self._shared(self._outer)
        if self._watch("shared", *shared.values()) | self._watch("pinned", pinned):
            own = {
                "problem": pinned.problem,
                "question": pinned.problem.question,
                "settings": pinned.model.settings,
            }
            self._inner.update(whole=pinned, pinned=pinned, **own, **shared)

    def _take(self, run: Run) -> None:
        if self._outer.state.pinned is not None:
            self._outer.update(pinned=run)

    def _copy_out(self) -> None:
        shared = self._shared(self._inner)
        if self._watch("shared", *shared.values()):
            self._outer.update(**shared)
        if error := self._inner.state.error:
            self._inner.update(error="")
            self._outer.update(error=error)


def _refit(pinned: Run, problem: Problem, cancel: Cancel) -> Run:
    """On a painted or regenerated table, with the same rows held out and left out."""
    now = problem.question
    question = replace(pinned.problem.question, test_rows=now.test_rows, left_out=now.left_out)
    *_, run = run_fit(prepare(problem.source, question), pinned.model.settings, cancel)
    return run
