"""A model in a project: its columns, its trees, how they combine, and its decision."""

from dataclasses import dataclass, replace

from forestviz.analysis.evaluation import CROSS_VALIDATED
from forestviz.analysis.evaluation.decision_choice import LEAST_COST, MOST_COST
from forestviz.analysis.fit.curves import OUT_OF_BAG
from forestviz.analysis.fit.dataset import TABLE
from forestviz.importers.provenance import Provenance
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
from forestviz.storage.project.trees import pack_trees, unpack_trees
from forestviz.table.schema import Column, Schema

_COMBINERS: dict[str, type[Combiner]] = {
    "one tree": OneTree,
    "mean": Mean,
    "vote": Vote,
    "softmax vote": SoftmaxVote,
    "sum": Sum,
    "weighted median": WeightedMedian,
}


@dataclass(frozen=True, kw_only=True)
class ModelEntry:
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    tree_weights: tuple[float, ...] = ()
    combiner: str = ""
    base: tuple[float, ...] = ()
    inverse_link: InverseLink = "identity"
    logarithm: Logarithm | None = None
    decision: Decision = NO_DECISION
    provenance: Provenance | None = None


def pack_model(model: Ensemble, provenance: Provenance | None, arrays: Pieces) -> ModelEntry:
    pack_trees(model.trees, arrays)
    return ModelEntry(
        columns=model.schema.columns,
        classes=model.classes,
        provenance=provenance,
        tree_weights=model.tree_weights,
        decision=model.decision,
        combiner={kind: name for name, kind in _COMBINERS.items()}[type(model.combiner)],
        **vars(model.combiner),
    )


def unpack_model(folder: Folder, entry: ModelEntry, schema: Schema) -> Ensemble:
    """Without its decision, which is only checked."""
    empty = Ensemble(schema, entry.classes, _combiner(entry))
    trees = unpack_trees(folder, schema, () if empty.is_additive else empty.classes, empty.n_totals)
    model = replace(empty, trees=tuple(trees), tree_weights=entry.tree_weights)
    require(trees and len(trees) % model.trees_per_round == 0, "trees")
    require(len(trees) == 1 or not model.is_single_tree, "trees")
    require(len(entry.tree_weights) == len(trees) and min(entry.tree_weights) > 0, "tree_weights")
    require(_suits(entry.decision, len(entry.classes)), "decision")
    return model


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


def _combiner(entry: ModelEntry) -> Combiner:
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
