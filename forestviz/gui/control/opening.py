"""Intents that open a table, a project or a lesson in place of the current work."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.alignment import Alignment
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.fitted_run import FittedModel, fitted_run
from forestviz.analysis.fit.given_rows import NO_GIVEN_ROWS, GivenRows
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.format import LESSON_SUFFIX, Lesson
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.work import Attempt
from forestviz.analysis.surface.scenes import SurfaceChoice
from forestviz.analysis.view import PageName, View
from forestviz.errors import SettingError
from forestviz.gui.control.history import History, recorded
from forestviz.gui.control.layout_choices import without_lesson
from forestviz.gui.control.model_jobs import ModelJobs
from forestviz.gui.control.settings_memory import SettingsMemory
from forestviz.gui.control.training import Training
from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Deliver, Work
from forestviz.gui.store.state import Layout, Request, Results
from forestviz.importers.reading import is_model_file
from forestviz.learn.settings import Settings
from forestviz.learn.traits import TRAITS
from forestviz.storage.atomic import stamp_of
from forestviz.storage.lessons.steps import open_step
from forestviz.storage.loading import load, load_model_onto, load_project, load_with_model
from forestviz.storage.project import SUFFIX, Project
from forestviz.table.generators import BLANKS
from forestviz.table.reading import Pasted
from forestviz.table.source import Origin, Source
from forestviz.text.language import tr


class Opener(QObject):
    # The Origin of a file that needs a decision, and how to open the result.
    unclear = Signal(object, object)
    opened = Signal(object, str)  # The project's file and its stamp, or None for a table.
    target_asked = Signal(str)  # A project was opened with a target that may not be its own.

    def __init__(
        self, store: Store, jobs: ModelJobs, memory: SettingsMemory, training: Training, history: History
    ) -> None:
        super().__init__(store)
        self._store = store
        self._jobs = jobs
        self._memory = memory
        self._training = training
        self._history = history
        self._first_page: PageName | None = None

    def start_on(self, page: PageName) -> None:
        """A page that was asked for at launch outranks a project's own."""
        self._first_page = page
        self._store.update(view=replace(self._store.state.view, page=page))

    def open(
        self,
        table: Path | Pasted | Source,
        target: str | None = None,
        settings: Settings | None = None,
        given: GivenRows = NO_GIVEN_ROWS,
        threshold: Any = None,
    ) -> None:
        """The open table stays until the new one has proved usable. A model's file is shown on that table."""
        if isinstance(table, Path) and table.suffix.lower() == SUFFIX:
            # The stamp comes first, so that a save by another window during the reading is noticed too.
            take = partial(self._take_project, table, stamp_of(table), target)
            work: Work = partial(load_project, table, self._store.state.results.dataset)
            self.load(tr("Reading {name}…", name=table.name), work, take)
        elif isinstance(table, Path) and table.suffix.lower() == LESSON_SUFFIX:
            self.open_lesson(table)
        elif isinstance(table, Path) and is_model_file(table):
            onto_table = partial(load_model_onto, self._store.state.results.dataset, table)
            self.load(tr("Reading {name}…", name=table.name), onto_table, self._take_run)
        else:
            work = partial(load, table, target, settings, given=given)
            self.load(
                tr("Reading {name}…", name=table.name),
                work,
                partial(self._take_table, target, settings, threshold),
            )

    def open_with_model(self, table: Path | Source, model: Path, target: str | None = None) -> None:
        def take(run: Run | Origin) -> None:
            if isinstance(run, Origin):
                self.unclear.emit(run, partial(self.open_with_model, model=model, target=target))
            else:
                self._take_run(run)

        work = partial(load_with_model, table, model, target)
        self.load(tr("Reading {name}…", name=model.name), work, take)

    def open_fitted(self, fitted: FittedModel, alignment: Alignment) -> None:
        self.load(tr("Scoring the model…"), partial(fitted_run, fitted, alignment), self._take_run)

    def open_lesson(self, lesson: Path | Lesson, step: int = 0) -> None:
        self.load(tr("Reading the lesson…"), partial(open_step, lesson, step), self.take_step)

    def load(self, activity: str, work: Work, deliver: Deliver) -> None:
        self._jobs.loading.submit(work, deliver)
        self._jobs.show_activity(activity)

    def _take_table(
        self, target: str | None, settings: Settings | None, threshold: Any, dataset: Dataset | Origin
    ) -> None:
        if isinstance(dataset, Origin):
            self.unclear.emit(
                dataset, partial(self.open, target=target, settings=settings, threshold=threshold)
            )
            return
        before = self._store.state.view
        generated = dataset.source.generated
        settings = settings or self._memory.settings_for_new_table(dataset.task)
        is_blank = generated is not None and generated.shape in BLANKS
        view = View(page="model" if is_blank else before.page, train_on_change=before.train_on_change)
        if generated is not None and dataset.schema.names == ["x", "y"]:
            view = replace(view, surface=SurfaceChoice(axes=("x", "y")))
        layout = replace(without_lesson(self._store.state), brush_on=is_blank)
        self._start_afresh(Request(dataset.task, settings), Results(dataset), view, layout)
        if threshold is not None:
            self._take_threshold(threshold, dataset)
        self.opened.emit(None, "")

    def _take_threshold(self, threshold: Any, dataset: Dataset) -> None:
        """It is the parameter of an unfitted classifier."""
        from forestviz.estimators.from_run import decision_of  # scikit-learn takes a second to load.

        try:
            choice = DecisionChoice.giving(decision_of(threshold, dataset), dataset)
        except SettingError as error:
            self._store.report(error)
        else:
            self._store.update(request=replace(self._store.state.request, decision=choice))

    def _take_run(self, run: Run) -> None:
        """Of a model that was fitted outside the window."""
        state, task = self._store.state, run.dataset.task
        settings = run.settings or self._memory.settings_for_new_table(task, _similar_learner(run))
        surface = SurfaceChoice(mode=run.surface_mode, axes=None if run.axes[1] is None else run.axes)
        view = View(page=state.view.page, train_on_change=state.view.train_on_change, surface=surface)
        layout = replace(without_lesson(state), brush_on=False)
        request = Request(task, settings, decision=DecisionChoice.of(run))
        self._start_afresh(request, Results(run.dataset, run), view, layout)
        self.opened.emit(None, "")

    def _take_project(
        self, path: Path, stamp: str, target: str | None, loaded: tuple[Project, Dataset] | Run
    ) -> None:
        if isinstance(loaded, Run):
            self._take_run(loaded)
            return
        project, dataset = loaded
        layout = replace(without_lesson(self._store.state), brush_on=False)
        if project.pinned is not None:
            layout = replace(layout, show_inspector=False)
        self._start_afresh(
            Request(dataset.task, project.recipe.settings, project.rows, project.decision),
            Results(dataset, project.run, project.pinned, past_runs=project.past_runs),
            replace(project.view, page=self._first_page or project.view.page),
            layout,
        )
        self.opened.emit(path, stamp)
        if target is not None:
            self.target_asked.emit(target)

    def take_step(self, step: StepSetup) -> None:
        run = step.run
        layout = replace(
            self._store.state.layout,
            lesson=step,
            attempt=Attempt(),
            panes=step.setup.panes or (),
            controls=step.setup.controls or (),
            brush_on=bool(step.setup.paint),
            show_settings=True,
            show_inspector=bool(step.setup.inspector),
        )
        settings = run.settings or self._memory.settings_for_new_table(run.dataset.task)
        request = Request(run.dataset.task, settings, step.rows, DecisionChoice.of(run))
        self._start_afresh(request, Results(run.dataset, run, step.pinned), step.view, layout)
        self.opened.emit(None, "")

    def _start_afresh(self, request: Request, results: Results, view: View, layout: Layout) -> None:
        """Without a run of its own, the new table is trained on, and the last model shows until then."""
        state = self._store.state
        run = results.full_run
        self._first_page = None
        self._training.start_afresh(run)
        self._history.clear()
        results = replace(
            results,
            full_run=run or state.results.full_run,
            past_runs=recorded(results.past_runs, run) if run else results.past_runs,
            curves_version=state.results.curves_version,
        )
        status = replace(state.status, playing=False, announcement="")
        self._store.update(request=request, results=results, view=view, layout=layout, status=status)
        if run is None:
            self._training.train()


def _similar_learner(run: Run) -> str:
    """The first of our learners that combines its trees as the imported model does."""
    shape = (run.model.is_single_tree, run.is_boosted, run.model.is_additive)
    return next(
        name
        for name, each in TRAITS.items()
        if (each.is_single, each.is_boosted, each.fits_residuals) == shape
    )
