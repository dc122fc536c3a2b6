"""A model as an importer has read it, before it has met a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from forestviz.importers.provenance import Provenance
from forestviz.model.ensemble import Ensemble


@dataclass(frozen=True, eq=False)
class Imported:
    """A node's weight is the cover that its library's SHAP values use.

    Where a library stores gains and no impurities, a node's weight × impurity is the sum of the gains in its
    subtree. So for every library, a split's stored gain is the drop in weight × impurity to its children.
    """

    model: Ensemble
    provenance: Provenance
    has_names: bool = True  # Otherwise the columns are called x0, x1 and so on, and go by position.
    labels: tuple[Any, ...] | None = None  # The classes as the library returns them. None if it has numbers.
    # The category columns whose labels are unknown. Their categories are called 0, 1 and so on.
    coded_columns: frozenset[str] = frozenset()
    missing_numbers: Mapping[str, float] = field(default_factory=dict)  # By column, one that means a blank.
    # The steps of a Pipeline before the trees. They turn a table into the model's columns.
    transform: Callable[[Any], pd.DataFrame] | None = None
