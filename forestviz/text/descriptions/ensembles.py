"""Labels and sentences that differ for a single tree, a forest and any other ensemble."""

from forestviz.analysis.fit.run import Run
from forestviz.text.language import tr


def ensemble_label(run: Run) -> str:
    return tr("Forest") if run.is_forest else tr("Ensemble")


def whole_model_label(run: Run) -> str:
    if run.model.is_single_tree:
        return tr("The tree")
    return tr("The forest") if run.is_forest else tr("The ensemble")


def top_band_note(run: Run) -> str:
    if run.model.is_single_tree:
        return tr("The top band is the tree.")
    return tr("The top band is the forest.") if run.is_forest else tr("The top band is the ensemble.")


def steps_title(run: Run) -> str:
    """What the steps of a run's curves count."""
    if run.model.is_single_tree:
        return tr("Leaves, as the grown tree is pruned back")
    if run.is_boosted:
        return tr("Rounds")
    return tr("Trees in the forest") if run.is_forest else tr("Trees in the ensemble")
