"""Why this split? Every column's best split at one node, ranked and judged."""

import math
from dataclasses import replace

import numpy as np

from forestviz.analysis.audit.constraints import constraint_notes, search_freely, with_refusal
from forestviz.analysis.audit.imported.candidates import audit_imported_node
from forestviz.analysis.audit.imported.replay import ImportedTreeReplay
from forestviz.analysis.audit.node_audit import USED, Audit
from forestviz.analysis.audit.reasons import reasons_for
from forestviz.analysis.audit.replay import NodeRows, Replay, TreeReplay
from forestviz.analysis.audit.trial import weigh_split
from forestviz.analysis.audit.verdicts import Candidate, Verdict, verdicts_of
from forestviz.kernels.structs import C45
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.workers import Cancel, give_way

_ROUNDING = 1e-6


def audit_node(replay: Replay, node: int, cancel: Cancel) -> Audit:
    if isinstance(replay, ImportedTreeReplay):
        return audit_imported_node(replay, node, cancel)
    assert isinstance(replay, TreeReplay)
    rows, origin, plan = replay.rows(node), replay.origin(node), replay.plan
    candidate_splits = CandidateSplits(plan, rows.context.samples, cancel)
    is_forced, by_ratio = replay.is_forced(node), plan.params.algorithm == C45
    # A boosted tree has no `grown`, but its leaves know whether they were pruned.
    was_split = not replay.grown.is_leaf(origin) or bool(replay.grown.was_pruned(origin))
    is_pruned = not replay.is_kept(node) or (was_split and replay.tree.is_leaf(node))
    is_outdated = not is_forced and not _grows_again(rows, candidate_splits, origin)

    gains, penalties = (
        candidate_splits.gains * plan.impurity_unit,
        candidate_splits.penalties * plan.impurity_unit,
    )
    ratios = gains / np.where(
        replay.has_ratio & (candidate_splits.split_infos > 0), candidate_splits.split_infos, np.nan
    )
    candidates = []
    for feature, verdict in enumerate(
        verdicts_of(candidate_splits, by_ratio, was_split and not is_forced and not is_outdated)
    ):
        cancel.check()
        give_way()
        split = candidate_splits.split(feature)
        name = replay.training.schema[feature].name
        condition = None if split is None else rows.first_condition(split)
        scores = (float(each[feature]) for each in (gains, ratios, penalties))
        candidates.append(Candidate(feature, name, split, condition, verdict, *scores))
    if (free := search_freely(rows, candidate_splits, cancel)) is not None:
        candidates = [with_refusal(rows, each, candidate_splits, free) for each in candidates]
    if (is_forced or is_outdated) and not replay.grown.is_leaf(origin) and len(rows.rows):
        trial = weigh_split(rows, split := replay.grown.split(origin))
        verdict = Verdict.FORCED if is_forced else Verdict.SAVED
        scores_given = trial.gain, trial.gain_ratio, trial.penalty
        candidates[split.feature] = Candidate(
            split.feature, split.column.name, split, rows.first_condition(split), verdict, *scores_given
        )

    ranked = _ranked(candidates, by_ratio)
    audit = Audit(rows, by_ratio, ranked, is_forced, origin != node, is_pruned, is_outdated)
    notes = () if free is None else constraint_notes(audit, replay, free)
    return replace(audit, reasons=reasons_for(audit, candidate_splits) + notes)


def _grows_again(rows: NodeRows, candidate_splits: CandidateSplits, origin: int) -> bool:
    """A saved tree may come from an earlier builder, which saw other weights or chose otherwise."""
    context, grown, winner = rows.context, rows.replay.grown, candidate_splits.winner
    if not math.isclose(grown.weight(origin), rows.weights.sum(), rel_tol=_ROUNDING):
        return False
    if not grown.is_leaf(origin):
        return winner is not None and candidate_splits.split(winner) == grown.split(origin)
    params = candidate_splits.plan.params
    return bool(
        winner is None
        or grown.was_pruned(origin)
        or params.max_leaves
        or context.samples.depth >= params.max_depth
        or len(rows.rows) < params.min_split_rows
        or candidate_splits.gains[winner] * context.weight < params.min_gain * (1 + _ROUNDING)
    )


def _ranked(candidates: list[Candidate], by_ratio: bool) -> tuple[Candidate, ...]:
    """Rounding must not reorder equal scores: of those, the one used comes first."""
    scores = np.array([each.score(by_ratio) for each in candidates])
    scores = np.round(scores / (np.nanmax(np.abs(scores), initial=0) or 1), 9)
    is_behind = [each.verdict not in (*USED, Verdict.BEST) for each in candidates]
    return tuple(candidates[place] for place in np.lexsort((is_behind, -scores)))
