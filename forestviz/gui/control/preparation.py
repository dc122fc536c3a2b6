"""Prepares the dataset for a changed table or task, in the background."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from forestviz.analysis.fit.dataset import Dataset, prepare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.gui.control.model_jobs import ModelJobs
from forestviz.gui.control.selection_changes import SelectionChanges
from forestviz.gui.control.settings_memory import SettingsMemory, for_any_target
from forestviz.gui.control.view_choices import ViewChoices
from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Work
from forestviz.gui.store.state import Request
from forestviz.learn.directions import obstacle
from forestviz.storage.loading import prepare_for_new_target
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.text.descriptions.constraints import dropped_text
from forestviz.text.language import tr

Then = Callable[[], None] | None  # What to do once the dataset is in the store.
NewNames = Mapping[str, str]  # Of columns, by their old names.
NO_NEW_NAMES: NewNames = {}


class Preparation:
    def __init__(
        self,
        store: Store,
        jobs: ModelJobs,
        memory: SettingsMemory,
        selection: SelectionChanges,
        view: ViewChoices,
    ) -> None:
        self._store = store
        self._jobs = jobs
        self._memory = memory
        self._selection = selection
        self._view = view

    def prepare(self, source: Source, task: Task, then: Then) -> None:
        before = self._store.state.results.dataset
        is_same_target = before is not None and before.task.target == task.target
        work = prepare if is_same_target else prepare_for_new_target
        self._jobs.loading.submit(lambda _: work(source, task), partial(self._take, then, NO_NEW_NAMES))
        state = self._store.state
        self._store.update(
            request=replace(state.request, task=task),
            status=replace(state.status, activity=tr("Preparing the table…"), progress=None, error=""),
        )

    def load(self, work: Work, activity: str, then: Then, new_names: NewNames = NO_NEW_NAMES) -> None:
        """`work` returns the dataset."""
        self._jobs.loading.submit(work, partial(self._take, then, new_names))
        self._jobs.show_activity(activity)

    def restore(self, recipe: Recipe, known: list[Dataset | None], then: Callable[[], None]) -> None:
        """Go back to a recipe's table, task and settings. That is immediate if one of `known` fits it."""

        def take(dataset: Dataset) -> None:
            self._leave_target_for(dataset)
            self._use(dataset, replace(self._store.state.request, settings=recipe.settings), error="")
            then()

        for dataset in filter(None, known):
            if (dataset.source, dataset.task) == recipe[:2]:
                self._jobs.loading.cancel()
                take(dataset)
                return
        self._jobs.loading.submit(lambda _: prepare(recipe.source, recipe.task), take)
        self._jobs.show_activity(tr("Preparing the table…"))

    def _take(self, then: Then, new_names: NewNames, dataset: Dataset) -> None:
        before = self._store.state.results.dataset
        is_renamed_target = before is not None and before.task.target in new_names
        is_other_target = self._leave_target_for(dataset) and not is_renamed_target
        request = _with_new_names(self._store.state.request, new_names)
        settings = request.settings
        asked = settings.directions
        if is_other_target:
            settings = for_any_target(settings)
        kept = {
            name: each for name, each in settings.directions.items() if not obstacle(dataset.training, name)
        }
        if settings.classify != dataset.task.classify:
            settings = self._memory.settings_for(dataset.task)
        self._jobs.training.cancel()
        request = replace(request, settings=settings.with_directions(kept))
        self._use(dataset, request, self._store.state.status.error)
        if then is not None:
            then()
        if dropped := sorted(asked.keys() - kept.keys()):
            self._store.update(status=replace(self._store.state.status, announcement=dropped_text(dropped)))

    def _use(self, dataset: Dataset, request: Request, error: str) -> None:
        state = self._store.state
        self._store.update(
            request=replace(request, task=dataset.task),
            results=replace(state.results, dataset=dataset),
            status=replace(state.status, error=error),
        )

    def _leave_target_for(self, dataset: Dataset) -> bool:
        """Whether it has another target. Then the selection ends, such as a cell of the confusion matrix."""
        before = self._store.state.results.dataset
        if is_other := before is not None and before.task.target != dataset.task.target:
            self._view.choose_surface(axes=None)
            self._selection.clear()
        return is_other


def _with_new_names(request: Request, new_names: NewNames) -> Request:
    """Constraints, edits and costs name their columns, so they must follow."""
    settings, target = request.settings, request.decision.target
    directions = {new_names.get(name, name): each for name, each in settings.directions.items()}
    edits = tuple(edit.with_new_names(new_names) for edit in settings.edits)
    return replace(
        request,
        settings=replace(settings.with_directions(directions), edits=edits),
        decision=replace(request.decision, target=new_names.get(target, target)),
    )
