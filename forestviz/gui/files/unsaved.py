"""What Save writes, and which of it counts as the user's work."""

from dataclasses import dataclass, replace

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.gui.store.state import State
from forestviz.learn.settings import Settings
from forestviz.storage.project import Project
from forestviz.table.roles import Task


def project_of(state: State) -> Project | None:
    """A fit that is still running is left out, and starts again when the project is opened."""
    if (recipe := state.recipe) is None:
        return None
    run = state.results.full_run
    if run is not None:
        is_of_other_table = run.dataset.source.family is not recipe.source.family  # The one open before.
        run = None if is_of_other_table or (state.status.activity and not run.finished) else run
    return Project(
        recipe,
        run,
        state.view,
        state.request.selected_rows,
        state.results.pinned,
        state.results.past_runs,
        state.request.decision,
    )


@dataclass(frozen=True)
class Baseline:
    """A project as it was opened or last saved. The view is no part of it, since looking is not work."""

    recipe: Recipe
    trained: Recipe | None  # A project without a model is trained on opening, which is not the user's doing.
    pinned: tuple[Task, Settings | None] | None
    past_runs: frozenset[PastRun]
    decision: DecisionChoice

    @classmethod
    def of(cls, project: Project) -> "Baseline":
        trained = project.recipe if project.run is None else project.run.as_made
        return cls(project.recipe, trained, _pinned(project), frozenset(project.past_runs), project.decision)

    def lacks_work_in(self, project: Project) -> bool:
        """A change of table, task, settings or decision, another model, another pin, or a new listed run."""
        fits = [each.recipe for each in project.past_runs if each not in self.past_runs]
        if project.run is not None and project.run.finished and project.run.recipe is not None:
            fits.append(project.run.recipe)
        return (
            project.recipe != self.recipe
            or project.decision != self.decision
            or _pinned(project) != self.pinned
            or any(each != self.trained for each in fits)
        )


def _pinned(project: Project) -> tuple[Task, Settings | None] | None:
    """Without its rows, since the window itself trains a pinned model again when they change."""
    if project.pinned is None:
        return None
    return replace(project.pinned.dataset.task, test_rows=None, left_out=()), project.pinned.settings
