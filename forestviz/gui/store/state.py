"""Everything that the window shows, as one immutable value."""

from dataclasses import dataclass, field, fields

import numpy as np

from forestviz.analysis.evaluation import EvaluatedRows
from forestviz.analysis.fit.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.step_setup import StepSetup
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
class State(View):
    # What the user has asked for.
    task: Task | None = None
    settings: Settings = field(default_factory=lambda: Settings.defaults("forest", True))
    rows: RowSet | None = None  # The selected ones.
    # What has been made of it so far.
    dataset: Dataset | None = None
    whole: Run | None = None
    run: Run | None = None  # As far as the timeline has come.
    pinned: Run | None = None
    evaluated: EvaluatedRows | None = None  # The rows and predictions that the Evaluate page is about.
    past_runs: tuple[PastRun, ...] = ()
    routed: RoutedTree | None = None  # The selected tree.
    n_fills: int = 0  # It rises whenever more scores have been written into some run's curves.
    # How the window is arranged.
    show_settings: bool = True
    show_inspector: bool = True
    dividers: dict[str, list[int]] = field(default_factory=dict)  # The sizes of those that were moved.
    is_dark: bool = False
    presenting: bool = False
    brush_on: bool = False
    lesson: StepSetup | None = None
    panes: tuple[str, ...] = ()  # Those of the Model page that a lesson keeps; empty for all.
    controls: tuple[str, ...] | None = None  # Likewise the settings; None for all.
    # What is going on.
    playing: bool = False
    activity: str = ""  # Loading or training.
    progress: float | None = None
    io_activity: str = ""  # Saving or exporting.
    news: str = ""  # How the last errand ended.
    error: str = ""

    @property
    def view(self) -> View:
        return View(**{each.name: getattr(self, each.name) for each in fields(View)})

    @property
    def recipe(self) -> Recipe | None:
        """What has been asked for, as far as the table has been prepared for it."""
        dataset = self.dataset
        return None if dataset is None else Recipe(dataset.source, dataset.task, self.settings)

    @property
    def fresh_run(self) -> Run | None:
        """The run, unless it is of other rows or columns than those in the panel."""
        return self.run if self.run is not None and self.run.dataset is self.dataset else None

    @property
    def lit(self) -> RowSet | None:
        """The rows that stand out: the selected ones or the selected node's, whichever was chosen last."""
        routed, node = self.routed, self.node
        if routed is None or not node or (self.rows is not None and self.selection.focus != "node"):
            return self.rows
        is_same_table = self.dataset is not None and routed.dataset.source is self.dataset.source
        return routed.row_set(node) if is_same_table else None

    @property
    def picked(self) -> Array:
        """The selected set of rows, or the one row if that was chosen last."""
        if self.selection.row is not None and (self.selection.focus == "row" or self.rows is None):
            return np.array([self.selection.row])
        return np.empty(0, np.intp) if self.rows is None else self.rows.rows

    @property
    def steps_by_split(self) -> bool:
        return self.by_split or (self.whole is not None and self.whole.model.settings.learner == "tree")

    @property
    def steps(self) -> Steps | None:
        """Where the timeline stands."""
        if self.whole is None or self.routed is None:
            return None
        if self.steps_by_split:
            return Steps.of(0, self.routed.whole.n_splits, self.n_splits)
        return Steps.of(1, self.whole.n_rounds, self.n_rounds)

    @property
    def is_on_timeline(self) -> bool:
        return self.n_rounds is not None or self.n_splits is not None

    def score_for(self, run: Run) -> Score:
        """The headline score."""
        return headline_score(run.dataset, self.score)

    @property
    def scoring(self) -> tuple[str, int]:
        """What a view of the curves must watch, besides the run."""
        return self.score, self.n_fills

    def probe(self, dataset: Dataset) -> Array | None:
        """The selected row's encoded values, with any that are only supposed."""
        row = dataset.row_of(self.selection.row)
        return None if row is None else what_if_values(dataset, row, self.selection.what_if)

    @property
    def is_stale(self) -> bool:
        """Whether the pictures are of other data or settings than those asked for."""
        if self.whole is None:
            return False
        made_from = self.whole.dataset
        return (
            made_from is not self.dataset
            or made_from.task != self.task
            or self.whole.model.settings != self.settings
        )

    @property
    def node(self) -> int:
        return 0 if self.routed is None else self.routed.node_at(self.selection.path)

    @property
    def tree_index(self) -> int:
        """The selected tree, or the last one while that has yet to grow."""
        return 0 if self.run is None else min(self.selection.tree, len(self.run.model.trees) - 1)

    @property
    def tree_measures(self) -> list[str]:
        """The ways in which this run's trees can be scored, best first."""
        if self.run is None:
            return []
        roles = [role for role in (TEST, OUT_OF_BAG, VALIDATION, TRAINING) if role in self.run.curves.own]
        return [WEIGHTED] * (self.run.model.settings.learner == "adaboost") + roles

    @property
    def shown_measure(self) -> str:
        measures = self.tree_measures
        return self.tree_measure if self.tree_measure in measures else next(iter(measures), "")
