"""Sets up the store of an export, which draws pages of its own out of sight."""

from dataclasses import replace

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.run import Run
from forestviz.analysis.selection import Selection
from forestviz.analysis.view import Expansion, View
from forestviz.gui.store import Store
from forestviz.gui.store.state import Layout, Request, Results, State, Status
from forestviz.storage.project import Project

_WITHOUT_TREE = ("surface", "error")  # Without the tree's pane, a surface marks no node.


def copy_for_export(state: State, store: Store) -> None:
    store.update(
        request=state.request,
        results=state.results,
        shown=state.shown,
        view=state.view,
        layout=replace(state.layout, is_dark=False, presenting=False, brush_on=False, dividers={}),
        status=Status(),
    )


def show_pinned(store: Store) -> None:
    """In place of the current model."""
    state = store.state
    if (run := state.results.pinned) is not None:
        request = replace(_request_for(run, state), selected_rows=state.request.selected_rows)
        store.update(request=request, results=replace(state.results, dataset=run.dataset, full_run=run))


def _request_for(run: Run, state: State) -> Request:
    return Request(run.dataset.task, run.settings or state.request.settings, decision=DecisionChoice.of(run))


def set_up_figure(store: Store, run: Run, view: View) -> None:
    """For a run that no window shows."""
    request = _request_for(run, store.state)
    layout = Layout(panes=_WITHOUT_TREE)
    store.update(request=request, results=Results(run.dataset, run), view=view, layout=layout)


def set_up_project(store: Store, project: Project, run: Run) -> None:
    """For a project that no window shows. `run` is its model."""
    results = Results(run.dataset, run, project.pinned, past_runs=project.past_runs)
    request = replace(_request_for(run, store.state), decision=project.decision)
    store.update(request=request, results=results, view=project.view)


def set_up_animation(store: Store) -> None:
    state = store.state
    store.update(
        request=replace(state.request, selected_rows=None),
        view=replace(state.view, page="model"),
        layout=replace(state.layout, presenting=True, is_film=True),
    )


def set_up_report(store: Store, run: Run) -> None:
    """The whole model as it was trained, with nothing selected but a tree."""
    state = store.state
    view = replace(
        state.view,
        selection=Selection(state.tree_index),
        expansion=Expansion(),
        n_rounds=None,
        n_splits=None,
        judged_on="",
        column=None,
        broken_down_by=None,
        marked_trees=(),
    )
    store.update(
        request=_request_for(run, state),
        results=replace(state.results, dataset=run.dataset, pinned=None, evaluated=None),
        view=view,
        layout=replace(state.layout, panes=_WITHOUT_TREE),
    )
