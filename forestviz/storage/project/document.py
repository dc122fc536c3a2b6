"""The fields of `project.json`."""

from dataclasses import dataclass

from forestviz.analysis.evaluation.decision_choice import NO_CHOICE, DecisionChoice
from forestviz.analysis.view import View
from forestviz.learn.settings import Settings
from forestviz.storage.project.facts import FactEntry
from forestviz.storage.project.models import ModelEntry
from forestviz.storage.project.runs import RunEntry
from forestviz.storage.project.standalone import StandaloneEntry
from forestviz.storage.project.tables import FileEntry, TableEntry
from forestviz.table.roles import Task


@dataclass(frozen=True)
class Label:
    """What every format has."""

    format: str
    version: int


@dataclass(frozen=True)
class PastRunEntry:
    number: int
    task: Task
    settings: Settings
    seconds: float
    table: int = 0  # As in a run.


@dataclass(frozen=True)
class SelectedRowsEntry:
    name: FactEntry | None


@dataclass(frozen=True)
class Document(Label):
    table: TableEntry
    task: Task
    settings: Settings
    run: RunEntry | None
    view: View
    selected_rows: SelectedRowsEntry | None
    pinned: RunEntry | None = None
    past_runs: tuple[PastRunEntry, ...] = ()
    earlier_tables: tuple[TableEntry, ...] = ()
    decision: DecisionChoice = NO_CHOICE
    standalone: StandaloneEntry | None = None  # Of the run.


@dataclass(frozen=True)
class TableFile:
    file: FileEntry | None = None


@dataclass(frozen=True)
class ModelDocument(Label):
    """The part of a document that predictions need. A project without its table has no more."""

    table: TableFile | None
    run: ModelEntry | None
    standalone: StandaloneEntry | None = None
