"""What the state asks to have worked out."""

from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.view import FormulaName
from forestviz.gui.parts.pane_job import settled_run
from forestviz.gui.store.state import State


def formula_and_focus(state: State) -> tuple[FormulaName | None, Focus] | None:
    """None while the model grows, or the routed tree is still that of another model."""
    run, routed, view = state.shown.run, state.shown.routed, state.view
    if run is None or routed is None or settled_run(state) is None or routed.dataset is not run.dataset:
        return None
    trees = run.model.trees[routed.index : routed.index + 1]
    if not any(tree is routed.kept or tree is routed.whole.kept for tree in trees):
        return None
    return view.formula, Focus(
        run, routed, view.selection, view.candidate, state.layout.builds, view.candidate_cut
    )
