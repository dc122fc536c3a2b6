"""Why an imported node has its split or has none, as far as that can be known."""

from collections.abc import Iterator

from forestviz.analysis.audit.imported.comparison import Comparison
from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.reasons import cause_of_purity
from forestviz.analysis.audit.verdicts import Candidate, Verdict
from forestviz.importers.provenance import Method
from forestviz.importers.recovery.checks import stored_gains
from forestviz.text.facts import Fact
from forestviz.text.messages import audit as shared
from forestviz.text.messages import imported_audit as messages

_AHEAD = (Verdict.NOT_DRAWN, Verdict.HIGHER_GAIN, Verdict.RULED_OUT)


def reasons_for(audit: Audit, comparison: Comparison) -> tuple[Fact, ...]:
    if comparison.stored is None:
        stop = _why_stopped(audit, comparison)
        return (stop,) if comparison.is_exact else (stop, _why_inexact(comparison))
    if comparison.is_exact:
        return (*_why_chosen(audit, comparison), _what_matches(comparison))
    if comparison.rules.other_criterion is not None:
        return (_why_inexact(comparison),)
    tree, node = comparison.replay.tree, comparison.node
    gain = float(stored_gains(tree, node) / (1 if comparison.rules.uses_hessians else tree.weight(node)))
    draw = [messages.columns_were_drawn_too()] if comparison.rules.draws_columns else []
    return _why_inexact(comparison), *draw, messages.stored_gain_is(gain)


def _what_matches(comparison: Comparison) -> Fact:
    method = comparison.history.provenance.method
    if not comparison.rules.uses_hessians:
        return messages.replay_matches(method.library, "weight")
    return messages.replay_matches(method.library, "cover" if method is Method.XGBOOST else "rows")


def _why_inexact(comparison: Comparison) -> Fact:
    rules = comparison.rules
    if rules.other_criterion is not None:
        return messages.criterion_is_not_replayed(rules.other_criterion)
    if not comparison.history.knows_samples:
        return messages.subsample_is_unknown()
    if comparison.lacks_dropped_trees:
        return messages.dropped_trees_are_unknown()
    if rules.unreplayed:
        return messages.settings_are_not_replayed(rules.unreplayed)
    return messages.replay_differs(comparison.has_stored_cover)


def _why_chosen(audit: Audit, comparison: Comparison) -> Iterator[Fact]:
    if comparison.rules.has_random_cuts:
        yield messages.won_among_random_cuts()
    elif ahead := [each for each in audit.candidates if each.verdict in _AHEAD]:
        if all(each.verdict is Verdict.NOT_DRAWN for each in ahead):
            yield messages.won_among_drawn()
        yield _why_lost(ahead[0], comparison)
    else:
        n_varying = sum(each.split is not None for each in audit.candidates)
        if tied := tuple(each.column for each in audit.candidates if each.verdict is Verdict.TIED):
            yield messages.tied_with(tied, is_by_lot=not comparison.rules.uses_hessians)
        elif n_varying == 1:
            yield shared.won_alone(False)
        elif comparison.rules.draws_columns:
            yield messages.won_drawn_or_not(n_varying)
        else:
            yield shared.won_by_gain(n_varying, False)
        if (rival := audit.rival) is not None:
            yield shared.rival_leaves_small_leaf(rival.column, False)


def _why_lost(rival: Candidate, comparison: Comparison) -> Fact:
    if rival.verdict is Verdict.NOT_DRAWN:
        return messages.rival_cannot_have_been_drawn(rival.column)
    if rival.verdict is Verdict.RULED_OUT:
        return messages.rival_was_ruled_out(rival.column)
    best = comparison.context.best(rival.feature)
    assert best is not None
    doubts = tuple(comparison.doubts(best))
    return messages.rival_lost_somehow(rival.column, doubts, comparison.rules.unreplayed)


def _why_stopped(audit: Audit, comparison: Comparison) -> Fact:
    rules, tree = comparison.rules, comparison.replay.tree
    depth = comparison.context.samples.depth
    if comparison.has_its_rows and not comparison.lacks_dropped_trees and comparison.context.is_pure:
        return shared.growth_stopped(cause_of_purity(audit.rows, comparison.history.model.is_additive))
    if depth >= rules.max_depth:
        return shared.stopped_at_depth(depth)
    if (for_its_rows := _stop_for_its_rows(audit, comparison)) is not None:
        return for_its_rows
    if tree.n_leaves >= rules.max_leaves:
        return messages.tree_is_full(tree.n_leaves)
    if not rules.is_recorded:
        return messages.stop_is_unrecorded(depth if depth == comparison.history.greatest_depth else None)
    doubts = {"pruning": rules.is_pruned, "draw": rules.draws_columns, "random cut": rules.has_random_cuts}
    return messages.stop_is_unknown(next((doubt for doubt, holds in doubts.items() if holds), None))


def _stop_for_its_rows(audit: Audit, comparison: Comparison) -> Fact | None:
    rules, context, leader = comparison.rules, comparison.context, comparison.leader
    verdicts = {each.verdict for each in audit.candidates} - {Verdict.CONSTANT}
    if not verdicts:
        return shared.growth_stopped("rows_alike")
    n_rows = round(context.weight) if rules.counts_draws else len(context.targets)
    needed = int(max(rules.min_split_rows, 2 * rules.min_leaf_rows))
    if comparison.has_its_rows and rules.is_recorded and n_rows < needed:
        return shared.stopped_for_few_rows(n_rows, needed)
    if not comparison.is_exact or not rules.is_recorded:
        return None
    if verdicts == {Verdict.LEAF_TOO_SMALL}:
        return shared.growth_stopped("small_leaf")
    # scikit-learn's trees also make a split that gains nothing.
    if leader and leader.gain >= rules.min_gain and (leader.gain > 0 or not rules.uses_hessians):
        return None
    if Verdict.RULED_OUT in verdicts:
        return messages.stopped_for_ruled_out()
    if leader is None or leader.gain <= 0:
        return shared.growth_stopped("no_gain")
    if rules.uses_hessians:
        return messages.stopped_for_small_gain(leader.gain, rules.min_gain)
    return shared.growth_stopped("small_gain")
