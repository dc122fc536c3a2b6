"""Everything that the window shows, as one immutable value."""

from dataclasses import dataclass, field

from forestviz.analysis.curves import OUT_OF_BAG, TEST, TRAINING, VALIDATION
from forestviz.analysis.flow import Flow, Path
from forestviz.analysis.problem import Problem
from forestviz.analysis.run import Run
from forestviz.analysis.scenes import SurfaceChoice
from forestviz.learn.settings import Settings
from forestviz.table.roles import Question

WEIGHTED = "weighted"  # AdaBoost's own measure of a tree, offered beside the roles of rows.


@dataclass(frozen=True)
class Selection:
    tree: int = 0
    path: Path = ()
    row: int | None = None  # A position in the table.
    on_row: bool = False  # Whether the row, rather than the node, was chosen last.


@dataclass(frozen=True, eq=False)
class State:
    # What the user has asked for.
    question: Question | None = None
    settings: Settings = field(default_factory=lambda: Settings.defaults("forest", True))
    train_on_change: bool = True
    # What has been made of it so far.
    problem: Problem | None = None
    run: Run | None = None
    flow: Flow | None = None  # The selected tree.
    # How it is looked at.
    selection: Selection = field(default_factory=Selection)
    surface: SurfaceChoice = field(default_factory=SurfaceChoice)
    other_metric: bool = False  # Log loss for the error rate, or RMSE for MSE.
    tree_measure: str = ""  # The rows on which single trees are scored; empty for the best available.
    show_pruned: bool = False
    # What is going on.
    activity: str = ""
    progress: float | None = None
    error: str = ""

    @property
    def is_stale(self) -> bool:
        """Whether the pictures are of other data or settings than those asked for."""
        if self.run is None:
            return False
        made_from = self.run.problem
        return (
            made_from is not self.problem
            or made_from.question != self.question
            or self.run.model.settings != self.settings
        )

    @property
    def node(self) -> int:
        return 0 if self.flow is None else self.flow.node_at(self.selection.path)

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
