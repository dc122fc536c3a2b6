"""What sets one learner apart from another. Other code asks these, and never compares a learner's name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from forestviz.learn.domains import Words
from forestviz.text.language import tr


@dataclass(frozen=True, eq=False)
class Traits:
    name: str  # In settings, lessons and projects.
    english_title: str
    is_single: bool = False  # Whether it grows just one tree.
    is_bagged: bool = False  # Whether it offers the bootstrap, and so has out-of-bag rows.
    is_boosted: bool = False  # Whether each round depends on those before it.
    fits_residuals: bool = False  # Whether its trees predict a loss's gradient instead of the target.
    defaults: Callable[[bool], Mapping[str, Any]] = lambda classify: {}  # Where they are not the usual ones.
    losses: Callable[[bool], Words] = lambda classify: {}
    basic: frozenset[str] = field(default_factory=frozenset)  # More settings that are shown at first.
    without: frozenset[str] = field(default_factory=frozenset)  # Settings that it does not offer.
    estimator: str = ""  # What the names of its classes in `forestviz` start with, if it has any.
    special_case_of: str = ""  # Another learner, whose estimators serve for this one.

    @property
    def title(self) -> str:
        return tr(self.english_title)

    @property
    def reweighs_rows(self) -> bool:
        """Whether each round stresses the rows that the last one got wrong, as in AdaBoost."""
        return self.is_boosted and not self.fits_residuals

    @property
    def draws_columns(self) -> bool:
        """Whether its trees differ by a draw of columns at each node, as in a random forest."""
        return "max_features" in self.basic


TRAITS: dict[str, Traits] = {}  # By name, in the order in which `learner.register` was called.
