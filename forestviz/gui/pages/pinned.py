"""The pinned model, shown through the same views as the current one but from a store of its own."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from forestviz.analysis.fit.dataset import Dataset, prepare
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
    "expansion",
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
        self._runner, controller = outer.new_runner(), Controller(self._inner)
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
        if (pinned := state.pinned) is None or (dataset := state.dataset) is None:
            self._runner.cancel()
            return
        if (pinned.dataset.task.target, pinned.dataset.task.classify) != (
            dataset.task.target,
            dataset.task.classify,
        ):
            self._outer.update(
                pinned=None, show_inspector=True, news="Unpinned: that model predicts something else"
            )
            return
        if pinned.dataset.source is not dataset.source and self._watch("source", dataset.source, pinned):
            self._runner.submit(partial(_refit, pinned, dataset), self._take, patient=pinned.seconds < 1)
        shared = self._shared(self._outer)
        if self._watch("shared", *shared.values()) | self._watch("pinned", pinned):
            own = {
                "dataset": pinned.dataset,
                "task": pinned.dataset.task,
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


def _refit(pinned: Run, dataset: Dataset, cancel: Cancel) -> Run:
    """On a painted or regenerated table, with the same rows held out and left out."""
    now = dataset.task
    task = replace(pinned.dataset.task, test_rows=now.test_rows, left_out=now.left_out)
    *_, run = run_fit(prepare(dataset.source, task), pinned.model.settings, cancel)
    return run
