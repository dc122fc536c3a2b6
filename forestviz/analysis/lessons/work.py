"""What a student has done in a step. Models are kept as their recipes, and trained again on coming back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import Run, run_fit
from forestviz.analysis.lessons.building import Place
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.learn.settings import DECLARED, Settings
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.workers import Cancel


class Answer(NamedTuple):
    given: int | str  # A choice by its place, or what was typed.
    expected: str  # A live answer can change, and this one then no longer counts.
    is_right: bool


@dataclass(frozen=True)
class Attempt:
    """At a step's question, and at building its tree."""

    answers: tuple[Answer, ...] = ()
    wants_hint: bool = False
    tried: Mapping[Place, Mapping[str, float | None]] = field(
        default_factory=dict
    )  # Columns, and their cuts.

    def trying(self, place: Place, column: str, cut: float | None) -> "Attempt":
        return replace(self, tried={**self.tried, place: {**self.tried.get(place, {}), column: cut}})


class KeptModel(NamedTuple):
    source: Source | None  # None for the step's own table, which is read again.
    task: Task
    settings: Settings | None  # None for an imported model.

    @classmethod
    def of(cls, setup: StepSetup, source: Source, task: Task, settings: Settings | None) -> "KeptModel":
        return cls(None if source is setup.run.dataset.source else source, task, settings)

    @classmethod
    def of_run(cls, setup: StepSetup, run: Run | None) -> "KeptModel | None":
        return None if run is None else cls.of(setup, run.dataset.source, run.dataset.task, run.settings)

    def differs_only_in(self, controls: Collection[str], own: "KeptModel") -> bool:
        """Whether those settings, and the sliders of a generated table, would make it of the step's own."""
        if self.settings is None or own.settings is None:
            return self == own
        names = (each.name for each in fields(Settings) if each.compare)
        changed = {name for name in names if getattr(self.settings, name) != getattr(own.settings, name)}
        has_own_table = self.source is None or _is_as_generated(self.source)
        return changed <= DECLARED.keys() & controls and self.task == own.task and has_own_table

    def trained(self, setup: StepSetup, beside: Run, cancel: Cancel) -> Run:
        """It shares the dataset of `beside` if it can."""
        for own in (setup.run, setup.pinned):
            if own is not None and self == self.of_run(setup, own):
                return own
        if self.settings is None:
            return setup.run
        source, dataset = self.source or setup.run.dataset.source, beside.dataset
        if source is not dataset.source or self.task != dataset.task:
            dataset = prepare(source, self.task)
        *_, run = run_fit(dataset, self.settings, cancel)
        return run


def _is_as_generated(source: Source) -> bool:
    return source.generated is not None and source.frame.equals(Source.made(source.generated).frame)
