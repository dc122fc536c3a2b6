"""Why a node has its split, or has none."""

from forestviz.analysis.audit.constraints import why_wrong_way
from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.replay import NodeRows
from forestviz.analysis.audit.verdicts import Candidate, Verdict
from forestviz.kernels.structs import BY_CHANCE, UNDRAWN, UNSEARCHED
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.text.facts import Fact
from forestviz.text.messages import audit as messages
from forestviz.text.messages.branches import split_text
from forestviz.text.messages.constraints import rival_is_bounded, stopped_by_bounds, stopped_by_direction


def reasons_for(audit: Audit, splits: CandidateSplits) -> tuple[Fact, ...]:
    if audit.is_forced or audit.is_outdated:
        return (_why_overruled(audit, splits),)
    reason = _why_stopped(audit, splits) if audit.used is None else _why_chosen(audit, splits)
    if (pruning := _what_pruning_did(audit)) is not None:
        return pruning, reason
    if (rival := audit.rival) is not None and rival.verdict is Verdict.WRONG_WAY:
        return reason, why_wrong_way(audit.rows, rival.column, splits)
    if rival is not None:
        return reason, _why_lost(rival, audit.by_ratio)
    if audit.used is not None and audit.used.gain == 0:
        return reason, messages.won_without_gain()
    return (reason,)


def _why_overruled(audit: Audit, splits: CandidateSplits) -> Fact:
    best = None if splits.winner is None else splits.split(splits.winner)
    text = None if best is None else split_text(best.column.name, audit.rows.first_condition(best))
    if audit.is_outdated:
        return messages.saved_tree_is_outdated(text)
    if audit.used is None:
        return messages.leaf_was_forced()
    return messages.split_was_forced(text, is_best=best == audit.used.split)


def _what_pruning_did(audit: Audit) -> Fact | None:
    replay, node = audit.rows.replay, audit.rows.node
    if audit.is_raised:
        return messages.split_was_raised(replay.grown.split(node).column.name)
    if not replay.is_kept(node):
        return messages.node_was_pruned()
    if audit.is_pruned:
        return messages.split_was_pruned()
    return messages.subtree_was_raised() if replay.has_moved(node) else None


def _why_chosen(audit: Audit, splits: CandidateSplits) -> Fact:
    max_features = splits.plan.params.max_features
    n_searched = int(((splits.standings != UNSEARCHED) & (splits.standings != UNDRAWN)).sum())
    n_refused = int((splits.standings == BY_CHANCE).sum())
    is_drawn = bool(max_features < len(audit.candidates))
    if tied := tuple(each.column for each in audit.candidates if each.verdict is Verdict.TIED):
        return messages.won_a_tie(tied, is_drawn)
    if n_searched == 1:
        return messages.won_alone(is_drawn)
    if n_searched - n_refused > max_features:
        return messages.won_as_first_valid(n_searched)
    if audit.by_ratio:
        return messages.won_by_ratio(n_searched, is_drawn)
    return messages.won_by_gain(n_searched, is_drawn)


def _why_lost(rival: Candidate, by_ratio: bool) -> Fact:
    return {
        Verdict.BY_CHANCE: messages.rival_gains_by_chance(rival.column),
        Verdict.SMOOTHED: messages.rival_was_smoothed(rival.column),
        Verdict.NOT_DRAWN: messages.rival_was_not_drawn(rival.column, by_ratio),
        Verdict.LEAF_TOO_SMALL: messages.rival_leaves_small_leaf(rival.column, by_ratio),
        Verdict.BOUNDED: rival_is_bounded(rival.column),
        Verdict.BELOW_AVERAGE: messages.rival_is_below_average(rival.column),
    }[rival.verdict]


def _why_stopped(audit: Audit, splits: CandidateSplits) -> Fact:
    context = audit.rows.context
    params, n_rows = splits.plan.params, len(context.targets)
    if not n_rows:
        return messages.branch_is_empty()
    if splits.is_pure:
        return messages.growth_stopped(
            cause_of_purity(audit.rows, splits.plan.builder.settings.traits.fits_residuals)
        )
    if context.samples.depth >= params.max_depth:
        return messages.stopped_at_depth(params.max_depth)
    if n_rows < params.min_split_rows:
        return messages.stopped_for_few_rows(n_rows, params.min_split_rows)
    best = splits.winner
    if params.max_leaves and best is not None and splits.gains[best] * context.weight >= params.min_gain:
        return messages.stopped_at_leaf_limit(params.max_leaves)
    refused = [each for each in audit.candidates if each.verdict in (Verdict.WRONG_WAY, Verdict.BOUNDED)]
    if best is None and refused:
        is_bounded = refused[0].verdict is Verdict.BOUNDED
        return stopped_by_bounds() if is_bounded else stopped_by_direction(refused[0].column)
    return messages.growth_stopped(_cause_of_no_split(audit, splits))


def cause_of_purity(rows: NodeRows, fits_residuals: bool) -> str:
    if len(rows.rows) == 1:
        return "single_row"
    if rows.context.score.n_classes:
        return "same_class"
    return "same_residual" if fits_residuals else "same_value"


def _cause_of_no_split(audit: Audit, splits: CandidateSplits) -> str:
    verdicts = {each.verdict for each in audit.candidates} - {Verdict.CONSTANT}
    if not verdicts:
        return "rows_alike"
    if verdicts == {Verdict.LEAF_TOO_SMALL}:
        return "small_leaf"
    if Verdict.TOO_MANY_VALUES in verdicts:
        return "many_values"
    if Verdict.BY_CHANCE in verdicts:
        return "chance"
    if splits.winner is None:
        return "penalty" if Verdict.PENALISED in verdicts else "no_gain"
    return "small_gain" if splits.plan.builder.settings.min_impurity_decrease else "rounding"
