"""Intents that move along the timeline."""

from dataclasses import replace

from forestviz.analysis.tree.timeline import END, split_order
from forestviz.gui.control.selection_changes import SelectionChanges
from forestviz.gui.store import Store


class TimelineSteps:
    def __init__(self, store: Store, selection: SelectionChanges) -> None:
        self._store = store
        self._selection = selection

    def go_to_step(self, step: int) -> None:
        """The newest tree is selected, or the node that splits next."""
        state = self._store.state
        run = state.results.full_run
        if run is None or state.shown.routed is None or (steps := state.steps) is None:
            return
        step = min(max(step, steps.first), steps.last)
        if state.steps_by_split:
            routed = state.shown.routed.whole
            waiting = split_order(routed)[step:]
            path = routed.path_to(int(waiting[0])) if len(waiting) else ()
            selection = replace(state.view.selection, path=path, focus="node")
            n_splits = step if len(waiting) else END
            self._store.update(view=replace(state.view.selecting(selection), n_splits=n_splits))
        else:
            width = run.model.trees_per_round
            newest = (step - 1) * width + state.tree_index % width
            self._selection.turn_to_tree(newest, step if step < steps.last else END)

    def step_by_split(self, wanted: bool) -> None:
        state = self._store.state
        self._store.update(
            view=replace(state.view, by_split=wanted, n_splits=None),
            status=replace(state.status, playing=False),
        )

    def leave(self) -> None:
        state = self._store.state
        self._store.update(
            view=replace(state.view, n_rounds=None, n_splits=None),
            status=replace(state.status, playing=False),
        )
