"""The fitted model in a project, with the rows that it was tested on and its error curves."""

from dataclasses import dataclass, replace

import numpy as np

from forestviz.analysis.evaluation import CROSS_VALIDATED
from forestviz.analysis.evaluation.decision_choice import LEAST_COST, MOST_COST
from forestviz.analysis.fit.curves import OUT_OF_BAG, Scorer
from forestviz.analysis.fit.dataset import TABLE, TRAINING, prepare
from forestviz.analysis.fit.decided_run import decided
from forestviz.analysis.fit.run import Run
from forestviz.importers.provenance import Provenance
from forestviz.importers.recovery import recover_history
from forestviz.learn.edits import Edit
from forestviz.learn.history import History
from forestviz.learn.settings import Settings
from forestviz.model.combiners import (
    Combiner,
    InverseLink,
    Mean,
    OneTree,
    SoftmaxVote,
    Sum,
    Vote,
    WeightedMedian,
)
from forestviz.model.decision import GIVEN, IMPLIED, NO_DECISION, PENDING, Decision
from forestviz.model.ensemble import Ensemble
from forestviz.model.logarithm import Logarithm
from forestviz.storage.project.archive import Folder, Pieces, require
from forestviz.storage.project.curves import pack_curves, unpack_curves
from forestviz.storage.project.facts import FactEntry, pack_fact, unpack_fact
from forestviz.storage.project.trees import pack_trees, unpack_trees
from forestviz.table.roles import Task
from forestviz.table.schema import Column
from forestviz.table.source import Source
from forestviz.workers import Cancel

_COMBINERS: dict[str, type[Combiner]] = {
    "one tree": OneTree,
    "mean": Mean,
    "vote": Vote,
    "softmax vote": SoftmaxVote,
    "sum": Sum,
    "weighted median": WeightedMedian,
}


@dataclass(frozen=True)
class RunEntry:
    task: Task
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    axes: tuple[str, str | None]
    seconds: float
    finished: bool
    table: int = 0  # Which version it was trained on: 0 for the current one, or an earlier one from 1.
    # The model.
    tree_weights: tuple[float, ...] = ()
    combiner: str = ""
    base: tuple[float, ...] = ()
    inverse_link: InverseLink = "identity"
    logarithm: Logarithm | None = None
    decision: Decision = NO_DECISION
    # Its history, if it has settings.
    settings: Settings | None = None
    note: FactEntry | None = None
    refused_edits: tuple[tuple[Edit, FactEntry], ...] = ()
    round_errors: tuple[float, ...] = ()
    ccp_alpha: float = 0.0
    provenance: Provenance | None = None


def pack_run(run: Run, arrays: Pieces, tables: list[Source]) -> RunEntry:
    dataset, model, history = run.dataset, run.model, run.history
    is_test = np.zeros(len(dataset.source.frame), np.bool_)
    is_test[dataset.table_rows[dataset.n_training :]] = True
    arrays["is_test"] = [is_test]
    pack_curves(run.undecided.curves, arrays)
    pack_trees(model.trees, arrays)
    entry = RunEntry(
        task=dataset.task,
        columns=model.schema.columns,
        classes=model.classes,
        axes=run.axes,
        seconds=run.seconds,
        finished=run.finished,
        table=tables.index(dataset.source),
        provenance=run.provenance,
        tree_weights=model.tree_weights,
        decision=model.decision,
        combiner={kind: name for name, kind in _COMBINERS.items()}[type(model.combiner)],
        **vars(model.combiner),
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

    empty = Ensemble(dataset.schema, dataset.classes, _combiner(entry))
    trees = unpack_trees(folder, dataset.schema, () if empty.is_additive else dataset.classes, empty.n_totals)
    model = Ensemble(empty.schema, empty.classes, empty.combiner, tuple(trees), entry.tree_weights)
    require(trees and len(trees) % model.trees_per_round == 0, "trees")
    require(len(trees) == 1 or not model.is_single_tree, "trees")
    require(len(entry.tree_weights) == len(trees) and min(entry.tree_weights) > 0, "tree_weights")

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
    require(_suits(entry.decision, len(entry.classes)), "decision")
    return decided(run, entry.decision, Cancel())


def _suits(decision: Decision, n_classes: int) -> bool:
    thresholds, costs = decision.thresholds, decision.costs
    return decision == NO_DECISION or (
        len(thresholds) == n_classes > 1
        and len(costs) in (0, n_classes)
        and decision.positive in ((0, 1) if n_classes == 2 else (None,))
        and decision.basis in (GIVEN, IMPLIED, PENDING, OUT_OF_BAG, CROSS_VALIDATED, TABLE)
        and all(0 <= threshold <= 1 for threshold in thresholds)
        and all(LEAST_COST <= cost <= MOST_COST for cost in costs)
    )


def _combiner(entry: RunEntry) -> Combiner:
    require(entry.combiner in _COMBINERS, "combiner")
    n_classes = len(entry.classes)
    if entry.logarithm is not None:
        require(
            not n_classes and entry.inverse_link == "identity" and entry.logarithm.shift >= 0, "logarithm"
        )
    if (kind := _COMBINERS[entry.combiner]) is not Sum:
        require(n_classes if kind.votes else kind.adds_up or not n_classes, "combiner")
        return kind(logarithm=entry.logarithm)
    needed = {"logistic": (2, 1), "softmax": (n_classes, n_classes or 1)}.get(entry.inverse_link, (0, 1))
    require((n_classes, len(entry.base)) == needed, "base")
    return Sum(entry.base, entry.inverse_link, logarithm=entry.logarithm)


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
