"""Sets up the store of an export, which draws pages of its own out of sight."""

from dataclasses import replace

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.run import Run
from forestviz.analysis.selection import Selection
from forestviz.analysis.view import Expansion, View
from forestviz.gui.store import Store
from forestviz.gui.store.state import Layout, Request, Results, State

_LONG_NAME = 20


def copy_for_export(state: State, store: Store) -> None:
    store.update(
        request=state.request,
        results=state.results,
        shown=state.shown,
        view=state.view,
        layout=replace(state.layout, presenting=False, brush_on=False, dividers={}),
        status=replace(state.status, playing=False),
    )


def _request_for(run: Run, state: State) -> Request:
    return Request(run.dataset.task, run.settings or state.request.settings, decision=DecisionChoice.of(run))


def set_up_figure(store: Store, run: Run, view: View) -> None:
    """For a run that no window shows."""
    request = _request_for(run, store.state)
    layout = Layout(panes=("surface", "error"))  # Without the tree's pane, a surface marks no node.
    store.update(request=request, results=Results(run.dataset, run), view=view, layout=layout)


def set_up_animation(store: Store) -> None:
    state = store.state
    store.update(request=replace(state.request, selected_rows=None), view=replace(state.view, page="model"))


def set_up_report(store: Store, run: Run) -> None:
    """The whole model as it was trained, with nothing selected but a tree."""
    state = store.state
    has_long_names = max(map(len, run.dataset.schema.names)) > _LONG_NAME
    view = replace(
        state.view,
        selection=Selection(state.tree_index),
        expansion=Expansion(3 if has_long_names else 4),
        n_rounds=None,
        n_splits=None,
        improve_tab="search",
        judged_on="",
        column=None,
    )
    store.update(
        request=_request_for(run, state),
        results=replace(state.results, dataset=run.dataset, pinned=None),
        view=view,
        layout=replace(state.layout, panes=()),
    )
