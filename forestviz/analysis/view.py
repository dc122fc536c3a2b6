"""How a model is being looked at. A project keeps this."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from msgspec import Meta

from forestviz.analysis.selection import Branches, Position, Selection
from forestviz.analysis.surface.scenes import SurfaceChoice

PageName = Literal["data", "model", "forest", "explain", "evaluate"]
Measure = Literal["contribution", "permutation", "impurity"]
FormulaName = Literal[
    "entropy",
    "gain",
    "gain_ratio",
    "gini",
    "gini_gain",
    "variance",
    "variance_gain",
    "bootstrap",
    "vote",
    "mean",
    "weighted_error",
    "tree_weight",
    "reweighting",
    "residual",
    "gradient_step",
]
Showing = Literal["all", "training", "test", "wrong", "selected"]


@dataclass(frozen=True)
class Expansion:
    levels: Position = 0  # 0 for as many as can be read.
    collapsed_paths: tuple[tuple[Branches, bool], ...] = ()  # Collapsed (True) or expanded by hand.


@dataclass(frozen=True)
class Listing:
    """Which rows the table lists, and in what order."""

    showing: Showing = "all"
    filter: str = ""
    sort_by: str | None = None
    descending: bool = False

    def sorted_by(self, name: str | None, falling_first: bool) -> "Listing":
        """Asking again turns the order round, and then goes back to the table's own."""
        if name != self.sort_by:
            return replace(self, sort_by=name, descending=falling_first)
        if self.descending == falling_first:
            return replace(self, descending=not falling_first)
        return replace(self, sort_by=None, descending=False)


@dataclass(frozen=True, eq=False)
class View:
    page: PageName = "model"
    selection: Selection = field(default_factory=Selection)
    expansion: Expansion = field(default_factory=Expansion)
    surface: SurfaceChoice = field(default_factory=SurfaceChoice)
    listing: Listing = field(default_factory=Listing)
    scatter: tuple[str, str] | None = None  # None for the surface's columns.
    score: str = ""  # The key of the score that the user chose; empty for automatic.
    tree_measure: str = ""  # The rows on which single trees are scored; empty for the best available.
    show_pruned: bool = False
    show_noise: bool = False  # Colour the tree by held-out gain.
    show_dots: bool = False  # Draw a small table's rows in the tree, with the table beside it.
    formula: FormulaName | None = None  # The one that is worked out for the selection.
    candidate: str | None = None  # The column whose split it is about. None for the node's own.
    candidate_cut: float | None = None  # None for that column's best split.
    train_on_change: bool = True
    # The Forest, Explain and Evaluate pages.
    gallery_order: Literal["number", "error", "size", "disagreement"] = "number"
    marked_trees: tuple[Position, ...] = ()  # Those of a branch that was clicked on the map.
    n_rules: Annotated[int, Meta(ge=1, le=64)] = 6
    importance: Measure = "contribution"
    effect: Literal["contribution", "dependence"] = "contribution"
    column: str | None = None  # None for the most important.
    label: str | None = None  # The class that curves are drawn for; None for the rarest.
    judged_on: str = ""  # A role or a number of folds; empty for the fairest rows.
    curve: Literal["threshold", "roc", "precision", "gains", "calibration"] = "threshold"
    improve_tab: Literal["search", "sweep", "runs"] = "search"
    runs_tab: Literal["list", "curves", "learners"] = "list"
    swept: str | None = None
    broken_down_by: str | None = None  # The column of Weak spots. None for the search.
    # The timeline. None shows the model as it is; any count past the end shows the timeline's last step.
    n_rounds: Annotated[int, Meta(ge=1, le=2**31)] | None = None
    n_splits: Position | None = None  # Of the selected tree.
    by_split: bool = False  # Which of the two the timeline moves.

    def selecting(self, selection: Selection) -> "View":
        """A candidate belongs to the node at which it was chosen."""
        is_same_node = (selection.tree, selection.path) == (self.selection.tree, self.selection.path)
        return replace(self if is_same_node else self.trying(None), selection=selection)

    def trying(self, column: str | None, cut: float | None = None) -> "View":
        return replace(self, candidate=column, candidate_cut=cut)
