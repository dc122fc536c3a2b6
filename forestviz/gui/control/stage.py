"""Works out, from the whole model and the timeline, the run and the tree that every view shows."""

from functools import partial

from PySide6.QtCore import QObject

from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_rounds, after_splits, with_tree
from forestviz.gui.store import Store
from forestviz.gui.store.watch import Watch
from forestviz.learn.workers import Cancel

_QUICK_SECONDS = 0.2


class Stage(QObject):
    """It must hear of a change before the views do."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self._watch, self._runner = store, Watch(), store.new_runner()
        self._routed: tuple[tuple[object, ...], RoutedTree] | None = None
        store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._store.state
        if (whole := state.whole) is None:
            return
        # A single tree that is partly grown is itself the model, and arrives together with its flow.
        is_part = whole.model.settings.learner == "tree" and state.n_splits is not None
        can_wait = is_part and state.run is not None and state.run.model.settings.learner == "tree"
        if self._watch("run", whole, state.n_rounds, is_part) and not can_wait:
            self._store.update(run=after_rounds(whole, state.n_rounds))
        index = 0 if is_part else self._store.state.tree_index
        tree = whole.model.trees[index]
        show_pruned = state.show_pruned and tree.grown is not None and state.n_splits is None
        key = (tree, show_pruned, whole.dataset, whole.model.settings)
        if self._watch("tree", key, state.n_splits, whole if is_part else None):
            known = self._routed[1] if self._routed is not None and self._routed[0] == key else None
            work = partial(_route, whole, index, show_pruned, state.n_splits, known)
            self._runner.submit(
                work,
                partial(self._take, key, whole),
                patient=self._runner.age < _QUICK_SECONDS and whole.seconds < 1,
            )

    def _take(self, key: tuple[object, ...], whole: Run, result: tuple[RoutedTree, Run | None]) -> None:
        routed, run = result
        self._routed, state = (key, routed.whole), self._store.state
        is_wanted = run is not None and state.whole is whole and state.n_splits is not None
        self._store.update(routed=routed, run=run if is_wanted else state.run)


def _route(
    whole: Run, index: int, show_pruned: bool, n_splits: int | None, known: RoutedTree | None, cancel: Cancel
) -> tuple[RoutedTree, Run | None]:
    routed = after_splits(
        known or RoutedTree(whole.dataset, whole.model, index, show_pruned, cancel), n_splits
    )
    if whole.model.settings.learner != "tree" or n_splits is None:
        return routed, None
    return routed, whole if routed.whole is routed else with_tree(whole, 0, routed.kept)
