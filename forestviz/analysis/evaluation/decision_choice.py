"""The costs and thresholds that the user has asked for, and the decision that they come to for a model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from forestviz.analysis.evaluation.cheapest import cheapest, implied
from forestviz.analysis.evaluation.unseen_rows import unseen_rows
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.errors import DataError, SettingError
from forestviz.model.decision import GIVEN, IMPLIED, NO_DECISION, PENDING, Decision
from forestviz.workers import Cancel

LEAST_COST, MOST_COST = 1e-6, 1e12
_ByClass = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class DecisionChoice:
    """It names its target and its classes, so it outlasts any one model."""

    target: str = ""
    costs: _ByClass = ()  # Of missing a class. If there are any, a class that is not named costs 1.
    thresholds: _ByClass = ()  # Set by hand. Without them, the costs choose.

    @classmethod
    def of(cls, run: Run) -> Self:
        """What would give that run its decision."""
        return cls.giving(run.decision, run.dataset)

    @classmethod
    def giving(cls, decision: Decision, dataset: Dataset) -> Self:
        classes = dataset.classes
        if decision == NO_DECISION:
            return cls()
        given = decision.by_name(classes) if decision.basis == GIVEN else {}
        costs = tuple(zip(classes, decision.costs, strict=False))
        return cls(dataset.task.target, costs, tuple(given.items()))

    @property
    def is_valid(self) -> bool:
        has_costs = all(LEAST_COST <= cost <= MOST_COST for _, cost in self.costs)
        return has_costs and all(0 <= each <= 1 for _, each in self.thresholds)

    def for_target(self, target: str) -> "DecisionChoice":
        return self if target == self.target else DecisionChoice(target)

    def asked_for(self, dataset: Dataset) -> Decision:
        """Thresholds that are yet to be chosen are `PENDING`."""
        classes, named = dataset.classes, dict(self.costs)
        if dataset.task.target != self.target or len(classes) < 2:
            return NO_DECISION
        costs = tuple(named.get(name, 1.0) for name in classes) if named.keys() & classes else ()
        if (given := Decision.named(classes, dict(self.thresholds))) is not None:
            return replace(given, costs=costs)
        positive = rarest_class(dataset).label if len(classes) == 2 else None
        return implied(Decision((), positive, costs, PENDING)) if costs else NO_DECISION


NO_CHOICE = DecisionChoice()


def fulfils(decision: Decision, asked: Decision) -> bool:
    """Whether it is what was asked for, with nothing left to choose."""
    if asked.basis != PENDING:
        return decision == asked
    return decision.costs == asked.costs and decision.basis not in (GIVEN, PENDING)


def decide(run: Run, asked: Decision, cancel: Cancel) -> Iterator[Run]:
    """The run with that decision. If its thresholds are pending, the run with the cheapest follows."""
    if run.decision != asked:
        yield decided(run, asked, cancel)
    if asked.basis != PENDING:
        return
    try:
        chosen = cheapest(unseen_rows(run, cancel), asked, cancel)
    except (DataError, SettingError):  # The model has seen every row, or there are too few for folds.
        chosen = replace(asked, basis=IMPLIED)
    yield decided(run, chosen, cancel)
