"""The fitted model in a project, with the rows that it was tested on and its error curves."""

from dataclasses import dataclass, replace

import numpy as np

from forestviz.analysis.fit.curves import OUT_OF_BAG, Scorer
from forestviz.analysis.fit.dataset import TRAINING, prepare
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.run import Run
from forestviz.importers.recovery import recover_history
from forestviz.learn.edits import Edit
from forestviz.learn.history import History
from forestviz.learn.settings import Settings
from forestviz.model.ensemble import Ensemble
from forestviz.storage.project.archive import Folder, Pieces, require
from forestviz.storage.project.curves import pack_curves, unpack_curves
from forestviz.storage.project.facts import FactEntry, pack_fact, unpack_fact
from forestviz.storage.project.models import ModelEntry, pack_model, unpack_model
from forestviz.table.roles import Task
from forestviz.table.source import Source
from forestviz.workers import Cancel


@dataclass(frozen=True, kw_only=True)
class RunEntry(ModelEntry):
    task: Task
    axes: tuple[str, str | None]
    seconds: float
    finished: bool
    table: int = 0  # Which version it was trained on: 0 for the current one, or an earlier one from 1.
    # Its history, if it has settings.
    settings: Settings | None = None
    note: FactEntry | None = None
    refused_edits: tuple[tuple[Edit, FactEntry], ...] = ()
    round_errors: tuple[float, ...] = ()
    ccp_alpha: float = 0.0


def pack_run(run: Run, arrays: Pieces, tables: list[Source]) -> RunEntry:
    dataset, model, history = run.dataset, run.model, run.history
    is_test = np.zeros(len(dataset.source.frame), np.bool_)
    is_test[dataset.table_rows[dataset.n_training :]] = True
    arrays["is_test"] = [is_test]
    pack_curves(run.undecided.curves, arrays)
    entry = RunEntry(
        task=dataset.task,
        axes=run.axes,
        seconds=run.seconds,
        finished=run.finished,
        table=tables.index(dataset.source),
        **vars(pack_model(model, run.provenance, arrays)),
    )
    if history is None:
        return entry
    return replace(
        entry,
        settings=history.settings,
        note=None if history.note is None else pack_fact(history.note),
        refused_edits=tuple((edit, pack_fact(reason)) for edit, reason in history.refused_edits),
        round_errors=history.round_errors,
        ccp_alpha=history.ccp_alpha,
    )


def unpack_run(folder: Folder, entry: RunEntry, source: Source) -> Run:
    dataset = prepare(source, entry.task, folder.read("is_test", "b", (len(source.frame),)))
    require(dataset.schema.columns == entry.columns and dataset.classes == entry.classes, "columns")
    require(entry.axes[0] != entry.axes[1] and set(entry.axes) <= {*dataset.schema.names, None}, "axes")

    model = unpack_model(folder, entry, dataset.schema)
    curves = unpack_curves(folder)
    guess, guess_score = Scorer(dataset, entry.settings, Cancel()).baseline()
    require(model.is_single_tree or len(curves.steps) == model.n_rounds, "curves")
    require(curves.score.keys() <= guess_score.keys(), "curves")
    history = _history(entry, model, dataset.training.checksum)
    run = Run(dataset, model, history, curves, guess, guess_score, entry.axes, entry.seconds, entry.finished)
    recovered = None
    if history is None and entry.provenance is not None and dataset.role == TRAINING:
        recovered = recover_history(model, entry.provenance, dataset.training, Cancel())
    run = replace(run, provenance=entry.provenance, recovered=recovered)
    require(OUT_OF_BAG not in curves.roles or run.bags() is not None, "curves")
    return decided(run, entry.decision, Cancel())


def _history(entry: RunEntry, model: Ensemble, checksum: int) -> History | None:
    if (settings := entry.settings) is None:
        return None
    traits = settings.traits
    require(
        (traits.is_single, traits.fits_residuals) == (model.is_single_tree, model.is_additive), "combiner"
    )
    require(settings.log_target == (entry.logarithm is not None), "logarithm")
    require(model.n_rounds <= settings.n_estimators, "trees")
    require(len(entry.round_errors) == (len(model.trees) if traits.reweighs_rows else 0), "round_errors")
    return History(
        settings=settings,
        checksum=checksum,
        note=None if entry.note is None else unpack_fact(entry.note),
        refused_edits=tuple((edit, unpack_fact(reason)) for edit, reason in entry.refused_edits),
        round_errors=entry.round_errors,
        ccp_alpha=entry.ccp_alpha,
    )
