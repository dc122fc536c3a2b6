"""Save and open a `.forestviz` project. docs/projects.md describes the format."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import psutil

from forestviz.analysis.evaluation.decision_choice import NO_CHOICE, DecisionChoice
from forestviz.analysis.fit.recipe import PastRun, Recipe
from forestviz.analysis.fit.run import Run
from forestviz.analysis.rows.standalone import StandaloneModel
from forestviz.analysis.rows.unused_names import without_unused_names
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.view import View
from forestviz.errors import DataError
from forestviz.kernels.structs import Array
from forestviz.learn.settings import Settings
from forestviz.learn.traits import TRAITS
from forestviz.storage.atomic import replacing
from forestviz.storage.project.archive import (
    DOCUMENT,
    Damage,
    Folder,
    Pieces,
    packing,
    require,
    write_archive,
)
from forestviz.storage.project.curves import pack_curves, unpack_curves
from forestviz.storage.project.document import Document, Label, ModelDocument, PastRunEntry, SelectedRowsEntry
from forestviz.storage.project.facts import pack_fact, unpack_fact
from forestviz.storage.project.migrations import to_format_3, to_format_4
from forestviz.storage.project.models import pack_model
from forestviz.storage.project.predicting import ProjectWithoutTable, predict_table
from forestviz.storage.project.runs import pack_run, unpack_run
from forestviz.storage.project.standalone import pack_standalone, unpack_standalone
from forestviz.storage.project.tables import pack_table, unpack_table
from forestviz.storage.project.versions import pack_earlier, unpack_earlier
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.text.messages import projects as messages
from forestviz.text.messages.files import cannot_be_opened
from forestviz.text.messages.reading import no_such_file

SUFFIX, FORMAT, VERSION = ".forestviz", "forestviz project", 6
MOST_BYTES = 64 << 30


@dataclass(frozen=True, eq=False)
class Project:
    recipe: Recipe
    run: Run | None = None  # Maybe of earlier settings, or of an earlier version of the table.
    view: View = field(default_factory=View)
    rows: RowSet | None = None
    pinned: Run | None = None  # Likewise, as are the past runs.
    past_runs: tuple[PastRun, ...] = ()
    decision: DecisionChoice = NO_CHOICE

    @property
    def table(self) -> pd.DataFrame:
        source = self.recipe.source
        return source.conventions.attach_to(source.frame.copy(deep=False))

    @property
    def estimator(self) -> Any:
        """The saved model, with its edits, as a fitted estimator."""
        from forestviz.estimators import estimator_of  # scikit-learn takes a second to load.

        return estimator_of(self.trained_run)

    def predict(self, table: Any, reasons: int = 0) -> pd.DataFrame:
        """The table with the saved model's predictions, and its errors if the target is there.

        `table` is a DataFrame of any library, or the path of a file. `attrs["notices"]` holds all that the
        window would say about it, and what the window would ask about is also a warning. `reasons` adds that
        many columns, which give each row's largest contributions.
        """
        return predict_table(self.trained_run, table, reasons)

    @property
    def trained_run(self) -> Run:
        if self.run is None:
            raise DataError(messages.saved_before_training())
        return self.run


def save_project(path: Path, project: Project) -> None:
    (source, task, settings), rows = project.recipe, project.rows
    arrays: Pieces = {} if rows is None else {"selected_rows": [rows.rows]}
    of_runs = [each.dataset.source for each in (project.run, project.pinned) if each is not None]
    tables = list(dict.fromkeys([source, *of_runs, *(each.recipe.source for each in project.past_runs)]))
    table, earlier = pack_table(source, arrays), pack_earlier(tables[1:], arrays)
    run = pack_run(project.run, arrays, tables) if project.run else None
    with packing(arrays, "pinned") as own:
        pinned = pack_run(project.pinned, own, tables) if project.pinned else None
    for place, past_run in enumerate(project.past_runs):
        with packing(arrays, f"records/{place}") as own:
            pack_curves(past_run.curves, own)
    past_runs = tuple(
        PastRunEntry(
            each.number,
            each.recipe.task,
            each.recipe.settings,
            each.seconds,
            tables.index(each.recipe.source),
        )
        for each in project.past_runs
    )
    document = Document(
        FORMAT,
        VERSION,
        table,
        task,
        settings,
        run,
        project.view,
        SelectedRowsEntry(pack_fact(rows.name) if rows.name else None) if rows else None,
        pinned,
        past_runs,
        earlier,
        decision=project.decision,
        standalone=pack_standalone(StandaloneModel.of(project.run)) if project.run else None,
    )
    _write(path, document, arrays)


def save_without_table(path: Path, run: Run) -> None:
    """Only the model, and how it reads new rows."""
    arrays: Pieces = {}
    model = pack_model(run.model, run.provenance, arrays)
    standalone = pack_standalone(without_unused_names(StandaloneModel.of(run)))
    _write(path, ModelDocument(FORMAT, VERSION, None, model, standalone), arrays)


def _write(path: Path, document: Label, arrays: Pieces) -> None:
    text = msgspec.json.encode(document, enc_hook=_plain)
    with replacing(path) as stream:
        write_archive(stream, msgspec.json.format(text, indent=1), arrays)


def _plain(value: np.generic | Array) -> Any:
    return value.tolist()


def read_project(path: str | PathLike[str]) -> Project | ProjectWithoutTable:
    """Raises `DataError` if the file is not a project, is damaged, or is from a newer forestviz."""
    path = Path(path).expanduser()
    with _opened(path) as (folder, text):
        if (document := _model_document(text)).table is None:
            return ProjectWithoutTable(path.name, _unpack_standalone(folder, document, path.name))
        _check_size(folder.archive)
        return _unpack(folder, text)


def open_project(path: str | PathLike[str]) -> Project:
    """For a use that needs the project's table."""
    if isinstance(project := read_project(path), ProjectWithoutTable):
        raise DataError(messages.saved_without_table(project.name))
    return project


def open_standalone(path: Path) -> StandaloneModel:
    """A project's model. From format 6 on, the rows of its table are not even read."""
    with _opened(path.expanduser()) as (folder, text):
        if (document := _model_document(text)).standalone is not None:
            return _unpack_standalone(folder, document, path.name)
    return StandaloneModel.of(open_project(path).trained_run)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Folder, bytes]]:
    """The arrays and the document. Any error within refuses the file."""
    try:
        stream = path.open("rb")
    except FileNotFoundError:
        raise DataError(no_such_file(str(path))) from None
    except OSError as error:
        raise DataError(cannot_be_opened(str(path), error)) from None
    # A project starts with its document, so even the stump of one can be told from another file.
    with (
        stream,
        _refusing_on_error(path, is_project=DOCUMENT.encode() in stream.peek(64)[:64]),
        zipfile.ZipFile(stream) as archive,
    ):
        _check_size(archive, DOCUMENT)
        text = archive.read(DOCUMENT)
        with _refusing_on_error(path, is_project=False):
            label = msgspec.json.decode(text, type=Label)
            require(label.format == FORMAT, DOCUMENT)
        if label.version > VERSION:
            raise _Refusal(messages.newer_format(path.name, label.version, VERSION))
        with _refusing_on_error(path, is_project=True):
            yield Folder(archive), text


class _Refusal(DataError):
    """Its message is final."""


@contextmanager
def _refusing_on_error(path: Path, is_project: bool) -> Iterator[None]:
    try:
        yield
    except _Refusal:
        raise
    except MemoryError as error:
        raise _Refusal(messages.does_not_fit(path.name, str(error))) from None
    except Exception as error:  # The parsers of zip, JSON and npy each fail in many ways.
        message = messages.damaged(path.name, str(error)) if is_project else messages.not_a_project(path.name)
        raise _Refusal(message) from error


def _check_size(archive: zipfile.ZipFile, prefix: str = "") -> None:
    size = sum(each.file_size for each in archive.infolist() if each.filename.startswith(prefix))
    free = psutil.virtual_memory().available
    if free < min(size, MOST_BYTES):
        raise MemoryError(messages.over_free_memory(size, free))
    if size > MOST_BYTES:
        raise MemoryError(messages.over_size_limit(size, MOST_BYTES))


def _model_document(text: bytes) -> ModelDocument:
    return msgspec.json.decode(to_format_4(text), type=ModelDocument)


def _unpack_standalone(folder: Folder, document: ModelDocument, name: str) -> StandaloneModel:
    if document.run is None or document.standalone is None:
        raise Damage("standalone")
    _check_size(folder.archive, "trees/")
    # The model may be of an earlier version of the table, but every version has the same file.
    file = document.table.file if document.table else None
    return unpack_standalone(folder, document.standalone, document.run, name, file)


def _unpack(folder: Folder, text: bytes) -> Project:
    document = msgspec.json.decode(to_format_4(text), type=Document)
    source = unpack_table(folder, document.table)
    tables = [source, *unpack_earlier(folder, document.earlier_tables, source)]
    _check_request(source, document.task, document.settings)
    require(document.decision.is_valid, "decision")
    for fit in filter(None, (document.run, document.pinned, *document.past_runs)):
        require(0 <= fit.table < len(tables), "table")
        _check_request(tables[fit.table], fit.task, fit.settings)
    if document.version < 3:
        document = to_format_3(text, document, source, folder)
    run, pinned = (
        None if entry is None else unpack_run(part, entry, tables[entry.table])
        for part, entry in ((folder, document.run), (folder / "pinned", document.pinned))
    )
    past_runs = tuple(
        PastRun(
            each.number,
            Recipe(tables[each.table], each.task, each.settings),
            unpack_curves(folder / f"records/{place}"),
            each.seconds,
        )
        for place, each in enumerate(document.past_runs)
    )
    rows = None
    if document.selected_rows is not None:
        name = document.selected_rows.name
        rows = RowSet(folder.read("selected_rows", "iu"), unpack_fact(name) if name else None)
        require((rows.rows >= 0) & (rows.rows < len(source.frame)), "selected_rows")
    return Project(
        Recipe(source, document.task, document.settings),
        run,
        document.view,
        rows,
        pinned,
        past_runs,
        document.decision,
    )


def _check_request(source: Source, task: Task, settings: Settings | None) -> None:
    require({task.target, task.weight, task.held_by} <= {*source.traits, None}, "task")
    require(not task.highest or task.held_by is not None, "task")
    require(all(0 <= row < len(source.frame) for row in task.left_out), "task")
    if task.signature is not None:
        names = [column.name for column in task.signature.columns]
        require(len(set(names)) == len(names) and set(names) <= source.traits.keys(), "task")
        require(task.classify == bool(task.signature.classes), "task")
    if settings is None:
        return
    if settings.learner not in TRAITS:
        raise _Refusal(messages.unknown_learner(settings.learner))
    require(settings.classify == task.classify, "settings")
    settings.checked()
