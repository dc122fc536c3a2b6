"""Everything that the window shows, as one immutable value made of a few parts."""

from dataclasses import dataclass, field

import numpy as np

from forestviz.analysis.evaluation import EvaluatedRows
from forestviz.analysis.evaluation.decision_choice import NO_CHOICE, DecisionChoice
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, VALIDATION
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.format import Extra, InspectorPart
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.work import Attempt
from forestviz.analysis.rows.what_if import what_if_values
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.choice import headline_score
from forestviz.analysis.scoring.scores import Score
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import Steps
from forestviz.analysis.view import View
from forestviz.kernels.structs import Array
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task

WEIGHTED = "weighted"  # AdaBoost's own measure of a tree, offered beside the roles of rows.


@dataclass(frozen=True, eq=False)
class Request:
    """What the user has asked for."""

    task: Task | None = None
    settings: Settings = field(default_factory=lambda: Settings.defaults("forest", True))
    selected_rows: RowSet | None = None
    decision: DecisionChoice = NO_CHOICE


@dataclass(frozen=True, eq=False)
class Results:
    """What has been made of the requests so far."""

    dataset: Dataset | None = None
    full_run: Run | None = None  # With all its trees, wherever the timeline stands.
    pinned: Run | None = None
    evaluated: EvaluatedRows | None = None  # The rows and predictions that the Evaluate page is about.
    past_runs: tuple[PastRun, ...] = ()
    curves_version: int = 0  # It rises whenever more scores have been written into some run's curves.


@dataclass(frozen=True, eq=False)
class Shown:
    """What every view draws. `control/shown.py` derives it from the results and the view."""

    run: Run | None = None  # As far as the timeline has come.
    routed: RoutedTree | None = None  # The selected tree.


@dataclass(frozen=True, eq=False)
class Layout:
    """How the window is arranged."""

    show_settings: bool = True
    show_inspector: bool = True
    dividers: dict[str, list[int]] = field(default_factory=dict)  # The sizes of those that were moved.
    is_dark: bool = False
    presenting: bool = False
    is_film: bool = False  # A caption then takes the timeline's place.
    brush_on: bool = False
    lesson: StepSetup | None = None
    panes: tuple[str, ...] = ()  # Those of the Model page that a lesson keeps; empty for all.
    controls: tuple[str, ...] | None = None  # Likewise the settings; None for all.
    attempt: Attempt = field(default_factory=Attempt)  # At the exercises of the lesson's step.

    @property
    def builds(self) -> bool:
        """Whether the lesson's step has the student build the tree."""
        return self.lesson is not None and self.lesson.setup.build

    @property
    def inspector_parts(self) -> tuple[InspectorPart, ...] | None:
        """Those that a lesson keeps; None for the whole inspector."""
        asked = None if self.lesson is None or self.controls is None else self.lesson.setup.inspector
        return asked if isinstance(asked, tuple) and asked else None

    def inspects(self, *parts: InspectorPart) -> bool:
        """Whether the inspector shows any of these parts."""
        return self.inspector_parts is None or not set(parts).isdisjoint(self.inspector_parts)

    def shows(self, extra: Extra) -> bool:
        setup = self.lesson
        return setup is None or self.controls is None or extra in setup.lesson.extras_of(setup.setup)

    @property
    def is_plain(self) -> bool:
        """Whether the panes keep to what the lesson teaches. Files from before `markdown` had it all."""
        return self.lesson is not None and self.controls is not None and self.lesson.lesson.markdown

    @property
    def has_audience(self) -> bool:
        """Whether the views are for a class or a beginner, and so should be large."""
        return self.presenting or self.lesson is not None


@dataclass(frozen=True, eq=False)
class Status:
    """What is going on."""

    playing: bool = False
    activity: str = ""  # Loading or training.
    progress: float | None = None
    compiled_share: float | None = None  # While some work waits for a kernel, at the first launch.
    io_activity: str = ""  # Saving or exporting.
    announcement: str = ""  # How the last save or export ended.
    error: str = ""


Part = Request | Results | Shown | View | Layout | Status


@dataclass(frozen=True, eq=False)
class State:
    request: Request = field(default_factory=Request)
    results: Results = field(default_factory=Results)
    shown: Shown = field(default_factory=Shown)
    view: View = field(default_factory=View)  # The part that a project saves as it is.
    layout: Layout = field(default_factory=Layout)
    status: Status = field(default_factory=Status)

    @property
    def recipe(self) -> Recipe | None:
        """What has been asked for, as far as the table has been prepared for it."""
        dataset = self.results.dataset
        return None if dataset is None else Recipe(dataset.source, dataset.task, self.request.settings)

    @property
    def fresh_run(self) -> Run | None:
        """The run, unless it is of other rows or columns than those in the panel."""
        return (
            self.shown.run
            if self.shown.run is not None and self.shown.run.dataset is self.results.dataset
            else None
        )

    @property
    def imported_run(self) -> Run | None:
        """The full run, if it is of an imported model and nothing else has been asked for."""
        run = self.results.full_run
        return run if run is not None and run.is_imported and not self.is_stale else None

    @property
    def highlighted_rows(self) -> RowSet | None:
        """The rows that stand out: the selected ones or the selected node's, whichever was chosen last."""
        routed = self.shown.routed
        node = self.node
        if (
            routed is None
            or not node
            or (self.request.selected_rows is not None and self.view.selection.focus != "node")
        ):
            return self.request.selected_rows
        is_same_table = (
            self.results.dataset is not None and routed.dataset.source is self.results.dataset.source
        )
        return routed.row_set(node) if is_same_table else None

    @property
    def chosen_rows(self) -> Array:
        """The selected set of rows, or the one row if that was chosen last."""
        if self.view.selection.row is not None and (
            self.view.selection.focus == "row" or self.request.selected_rows is None
        ):
            return np.array([self.view.selection.row])
        return np.empty(0, np.intp) if self.request.selected_rows is None else self.request.selected_rows.rows

    @property
    def steps_by_split(self) -> bool:
        return self.view.by_split or (
            self.results.full_run is not None and self.results.full_run.model.is_single_tree
        )

    @property
    def steps(self) -> Steps | None:
        """Where the timeline stands."""
        if self.results.full_run is None or self.shown.routed is None:
            return None
        if self.steps_by_split:
            return Steps.of(0, self.shown.routed.whole.n_splits, self.view.n_splits)
        return Steps.of(1, self.results.full_run.n_rounds, self.view.n_rounds)

    @property
    def is_on_timeline(self) -> bool:
        return self.view.n_rounds is not None or self.view.n_splits is not None

    def score_for(self, run: Run) -> Score:
        """The headline score."""
        return headline_score(run.dataset, self.view.score, run.decision)

    @property
    def scoring(self) -> tuple[str, int]:
        """What a view of the curves must watch, besides the run."""
        return self.view.score, self.results.curves_version

    def followed_values(self, dataset: Dataset) -> Array | None:
        """The encoded values of the selected row or case, with any what-if values in their place."""
        row = self.view.selection.followed(dataset)
        return None if row is None else what_if_values(dataset, row, self.view.selection.what_if)

    @property
    def is_stale(self) -> bool:
        """Whether the pictures are of other data or settings than those asked for."""
        if self.results.full_run is None:
            return False
        made_from = self.results.full_run.dataset
        return (
            made_from is not self.results.dataset
            or made_from.task != self.request.task
            or self.results.full_run.settings not in (None, self.request.settings)
        )

    @property
    def node(self) -> int:
        return 0 if self.shown.routed is None else self.shown.routed.node_at(self.view.selection.path)

    @property
    def tree_index(self) -> int:
        """The selected tree, or the last one while that has yet to grow."""
        return (
            0
            if self.shown.run is None
            else min(self.view.selection.tree, len(self.shown.run.model.trees) - 1)
        )

    @property
    def tree_measures(self) -> list[str]:
        """The ways in which this run's trees can be scored, best first."""
        if self.shown.run is None:
            return []
        roles = [
            role
            for role in (TEST, OUT_OF_BAG, VALIDATION, self.shown.run.dataset.role)
            if role in self.shown.run.curves.own
        ]
        return [WEIGHTED, *roles] if self.shown.run.round_errors else roles

    @property
    def shown_measure(self) -> str:
        measures = self.tree_measures
        return self.view.tree_measure if self.view.tree_measure in measures else next(iter(measures), "")
