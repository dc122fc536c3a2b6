"""All that it takes to make a model again."""

from dataclasses import dataclass
from typing import NamedTuple

from forestviz.analysis.fit.curves import Curves
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task
from forestviz.table.source import Source


class Recipe(NamedTuple):
    source: Source
    task: Task
    settings: Settings


@dataclass(frozen=True, eq=False)
class PastRun:
    """What is remembered of a finished fit. Its trees can be grown again."""

    number: int
    recipe: Recipe
    curves: Curves
    seconds: float
    ended: float = 0.0  # On the monotonic clock.
