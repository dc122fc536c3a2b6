"""Works out, from the full run and the timeline, the run and the tree that every view shows."""

from dataclasses import replace
from functools import partial

from forestviz.analysis.fit.run import Run
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import after_rounds, after_splits, with_tree
from forestviz.gui.store import Store
from forestviz.gui.store.state import Shown, State
from forestviz.gui.store.watch import Watch
from forestviz.workers import Cancel

_QUICK_SECONDS = 0.2


class ShownDeriver:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._watch = Watch()
        self._runner = store.new_runner()
        self._routed: tuple[tuple[object, ...], RoutedTree] | None = None

    def derive(self, state: State) -> State:
        """The run is derived at once. Routing rows takes time, so the last tree stays until that is done."""
        if (full_run := state.results.full_run) is None:
            return state
        view = state.view
        before = state.shown.run
        # A single tree that is partly grown is itself the model, and arrives together with its routed rows.
        is_part = full_run.model.is_single_tree and view.n_splits is not None
        can_wait = is_part and before is not None and before.model.is_single_tree
        if self._watch("run", full_run, view.n_rounds, is_part) and not can_wait:
            state = replace(state, shown=replace(state.shown, run=after_rounds(full_run, view.n_rounds)))
        index = 0 if is_part else state.tree_index
        tree = full_run.model.trees[index]
        show_pruned = view.show_pruned and tree.grown is not None and view.n_splits is None
        key = (tree, show_pruned, full_run.dataset, full_run.settings)
        if self._watch("tree", key, view.n_splits, full_run if is_part else None):
            known = self._routed[1] if self._routed is not None and self._routed[0] == key else None
            self._runner.submit(
                partial(_route, full_run, index, show_pruned, view.n_splits, known),
                partial(self._take, key, full_run),
                patient=self._runner.age < _QUICK_SECONDS and full_run.seconds < 1,
            )
        return state

    def _take(self, key: tuple[object, ...], full_run: Run, result: tuple[RoutedTree, Run | None]) -> None:
        routed, run = result
        self._routed = key, routed.whole
        state = self._store.state
        is_wanted = run is not None and state.results.full_run is full_run and state.view.n_splits is not None
        self._store.update(shown=Shown(run if is_wanted else state.shown.run, routed))


def _route(
    full_run: Run,
    index: int,
    show_pruned: bool,
    n_splits: int | None,
    known: RoutedTree | None,
    cancel: Cancel,
) -> tuple[RoutedTree, Run | None]:
    routed = after_splits(known or RoutedTree(full_run, index, show_pruned, cancel), n_splits)
    if not full_run.model.is_single_tree or n_splits is None:
        return routed, None
    return routed, full_run if routed.whole is routed else with_tree(full_run, 0, routed.kept)
