"""Undo and redo, of recipes and decisions. The models that they gave are kept while there is room."""

import time
from typing import NamedTuple

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.analysis.fit.dataset import Dataset
from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.analysis.fit.run import Run
from forestviz.gui.store.watch import Watch

_MOST_STEPS = 200
_ONE_GESTURE = 0.7  # Seconds within which changes to the same slider are one step.
_MOST_PAST_RUNS, _ONE_DRAG = 100, 0.3
_MOST_BYTES = 500_000_000
_TREE_OVERHEAD = 2000  # Bytes of Python objects.


class Step(NamedTuple):
    recipe: Recipe
    decision: DecisionChoice


class History:
    def __init__(self) -> None:
        self._watch = Watch()
        self._steps: list[Step] = []
        self._at = 0
        self._last_change: tuple[set[str], float] = (set(), 0.0)
        self.gesture: object = None  # Changes to the table are one step for as long as this is the same.
        self._last_gesture: object = None

    def clear(self) -> None:
        """The next recipe is the first step."""
        self._watch = Watch()
        self._steps = []
        self._at = 0
        self._last_change = (set(), 0.0)

    def can_step(self, steps: int) -> bool:
        return 0 <= self._at + steps < len(self._steps)

    def step(self, steps: int) -> Step | None:
        if not self.can_step(steps):
            return None
        self._at += steps
        self.gesture = None
        self._last_change = (set(), 0.0)
        return self._steps[self._at]

    def record(self, recipe: Recipe | None, decision: DecisionChoice) -> None:
        is_new_recipe = self._watch("recipe", recipe)
        if not (self._watch("decision", decision) or is_new_recipe) or recipe is None:
            return
        step = Step(recipe, decision)
        if not self._steps:
            self._steps = [step]
            return
        last = self._steps[self._at]
        # Undo brings back the decision first, while the recipe is still the one that it leaves.
        changed = _differences(last.recipe, recipe) if is_new_recipe else set()
        changed |= _decision_differences(last.decision, decision)
        if not changed:
            return
        (before, then), now = self._last_change, time.monotonic()
        goes_on = changed == before and now - then < _ONE_GESTURE and not changed & _SINGLE_ACTS
        if "source" in changed and self.gesture is not None:
            goes_on = self.gesture is self._last_gesture and self._at > 0
        self._last_gesture = self.gesture if "source" in changed else None
        self._steps = [*self._steps[: self._at + (not goes_on)], step][-_MOST_STEPS:]
        self._at, self._last_change = len(self._steps) - 1, (changed, now)


_SINGLE_ACTS = {
    "source",
    "target",
    "ignored",
    "left_out",
    "learner",
    "algorithm",
    "edits",
    "signature",
    "costs",
    "log_target",
}


def _differences(one: Recipe, other: Recipe) -> set[str]:
    first, second = (
        {"source": source, **vars(task), **vars(settings)} for source, task, settings in (one, other)
    )
    changed = {name for name in first if first[name] != second[name]}
    return changed or ({"settings"} if one != other else set())


def _decision_differences(one: DecisionChoice, other: DecisionChoice) -> set[str]:
    """Only the moves of a threshold can be parts of one gesture."""
    if one == other:
        return set()
    return {"threshold"} if other.thresholds else {"costs"}


def recorded(past_runs: tuple[PastRun, ...], run: Run) -> tuple[PastRun, ...]:
    """Of the fits that one drag sets off, only the last is kept."""
    recipe = run.recipe
    if recipe is None or any(each.recipe == recipe for each in past_runs):
        return past_runs
    now, last = time.monotonic(), past_runs[-1] if past_runs else None
    changed = set() if last is None else _differences(last.recipe, recipe) - {"test_rows"}
    goes_on = (
        last is not None
        and len(past_runs) > 1
        and len(changed) == 1
        and now - run.seconds - last.ended < _ONE_DRAG
    )
    goes_on = goes_on and changed == _differences(past_runs[-2].recipe, past_runs[-1].recipe) - {"test_rows"}
    past_run = PastRun(
        1 if last is None else last.number + (not goes_on), recipe, run.undecided.curves, run.seconds, now
    )
    return (*past_runs[: -1 if goes_on else None], past_run)[-_MOST_PAST_RUNS:]


class RunCache:
    """Finished runs. Those used longest ago go first."""

    def __init__(self) -> None:
        self._runs: dict[Recipe, tuple[Run, int]] = {}
        self._imported: Run | None = None  # It cannot be trained again, so it is always kept.

    def clear(self) -> None:
        self._runs = {}
        self._imported = None

    def is_imported(self, dataset: Dataset) -> bool:
        return self._imported is not None and self._imported.dataset is dataset

    def find(self, recipe: Recipe) -> Run | None:
        """An imported model's table and task stand for that model, whatever the settings."""
        if (run := self._imported) is not None and (run.dataset.source, run.dataset.task) == recipe[:2]:
            return run
        return self._runs[recipe][0] if recipe in self._runs else None

    def add(self, run: Run) -> None:
        run = run.undecided
        if (recipe := run.recipe) is None:
            self._imported = run if run.dataset.task.signature is not None else self._imported
            return
        self._runs.pop(recipe, None)
        size = run.model.n_bytes + _TREE_OVERHEAD * len(run.model.trees)
        self._runs[recipe] = (
            run,
            size + 2 * run.dataset.values.nbytes + 8 * run.model.n_totals * len(run.dataset.targets),
        )
        while len(self._runs) > _MOST_STEPS or sum(size for _, size in self._runs.values()) > _MOST_BYTES:
            del self._runs[next(iter(self._runs))]
