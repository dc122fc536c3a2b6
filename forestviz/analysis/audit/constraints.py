"""What monotonic constraints did at one node: the splits they refused, and the value they clipped."""

from dataclasses import replace

import numpy as np

from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.replay import NodeRows, TreeReplay
from forestviz.analysis.audit.verdicts import Candidate, Verdict
from forestviz.kernels.structs import BEATEN, INVALID, TIE
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.learn.directions import constrained_class
from forestviz.learn.split_scores import means
from forestviz.text.facts import Fact
from forestviz.text.messages import constraints as messages
from forestviz.workers import Cancel

_ROUNDING = 1e-9


def search_freely(rows: NodeRows, splits: CandidateSplits, cancel: Cancel) -> CandidateSplits | None:
    """Every column's best split if there were no constraints. None if there are none."""
    samples = rows.context.samples
    if samples.constraints is None:
        return None
    features = np.arange(len(rows.replay.training.schema))
    return CandidateSplits(splits.plan, samples._replace(constraints=None), cancel, features)


def with_refusal(
    rows: NodeRows, found: Candidate, splits: CandidateSplits, free: CandidateSplits
) -> Candidate:
    """A column that lost only to a constraint gets the split that was refused, and that verdict."""
    feature, winner = found.feature, splits.winner
    standing, split = splits.standings[feature], free.split(feature)
    if split is None or standing not in (INVALID, BEATEN) or not free.is_allowed[feature]:
        return found
    is_wrong_way = rows.context.breaks_constraint(split)
    to_beat = 0.0 if winner is None else (splits if is_wrong_way else free).gains[winner]
    if standing == BEATEN and free.gains[feature] <= to_beat + TIE * rows.context.impurity:
        return found
    if not free.gains[feature]:
        return replace(found, verdict=Verdict.NO_GAIN)
    verdict = Verdict.WRONG_WAY if is_wrong_way else Verdict.BOUNDED
    gain, penalty = (float(each[feature] * rows.context.gain_unit) for each in (free.gains, free.penalties))
    condition = rows.first_condition(split)
    return replace(found, split=split, condition=condition, verdict=verdict, gain=gain, penalty=penalty)


def why_wrong_way(rows: NodeRows, name: str, splits: CandidateSplits) -> Fact:
    classes, directions = rows.replay.training.classes, splits.plan.builder.settings.directions
    label = classes[constrained_class(classes)] if classes else None
    return messages.rival_goes_wrong_way(name, directions[name] > 0, label)


def constraint_notes(audit: Audit, replay: TreeReplay, free: CandidateSplits) -> tuple[Fact, ...]:
    """A better cut of the node's own column, and a leaf's clipped value."""
    rows, used, notes = audit.rows, audit.used, []
    if used is not None and used.verdict is Verdict.CHOSEN:
        best = free.split(used.feature)
        gains_more = free.gains[used.feature] * rows.context.gain_unit > used.gain * (1 + _ROUNDING)
        if best is not None and gains_more and rows.context.breaks_constraint(best):
            notes.append(messages.better_cut_goes_wrong_way(used.column))
    if replay.is_kept(rows.node) and replay.tree.is_leaf(rows.node):
        notes += _clipping(rows, replay)
    return tuple(notes)


def _clipping(rows: NodeRows, replay: TreeReplay) -> list[Fact]:
    tree, context, steps = replay.tree, rows.context, replay.sample.steps
    output = constrained_class(tree.classes) if tree.classes else 0
    if steps is None:
        own = means(context.tally(np.zeros(len(rows.rows), np.intp), 1))[0, output]
        own = (own + context.score.origin) * context.target_unit
    else:
        own = steps(tree.route(replay.training.values).nodes.astype(np.intp), tree.n_ids)[rows.node]
    kept = tree.output(rows.node)[output]
    if abs(own - kept) <= _ROUNDING * max(abs(own), np.abs(rows.targets).max()):
        return []
    own, kept = replay.as_answers(np.array([own, kept])) if steps is None else (own, kept)
    return [
        messages.value_was_clipped(float(own), float(kept), tree.classes[output] if tree.classes else None)
    ]
