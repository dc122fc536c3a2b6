"""An audit in one or two plain sentences."""

from typing import TYPE_CHECKING

from forestviz.analysis.audit.verdicts import Candidate, Verdict
from forestviz.kernels.structs import BY_CHANCE, TIE, UNDRAWN, UNSEARCHED
from forestviz.learn.candidate_splits import CandidateSplits
from forestviz.text.phrases import list_text, plural

if TYPE_CHECKING:
    from forestviz.analysis.audit.candidates import Audit

_OBSTACLES = {
    Verdict.NOT_DRAWN: "was not drawn",
    Verdict.LEAF_TOO_SMALL: "would leave too small a leaf",
    Verdict.BELOW_AVERAGE: "its gain is below average",
}
_CORRECTIONS = {
    Verdict.BY_CHANCE: "only by chance, as any column with so many values would",
    Verdict.SMOOTHED: "much of that is chance, because its values have few rows each",
}


def explain(audit: "Audit", candidate_splits: CandidateSplits) -> str:
    replay, node, used = audit.rows.replay, audit.rows.node, audit.used
    if audit.is_forced:
        return _why_forced(audit, candidate_splits)
    if audit.is_outdated:
        return _why_outdated(audit, candidate_splits)
    reason = _why_stopped(audit, candidate_splits) if used is None else _why_chosen(audit, candidate_splits)
    if audit.is_raised:
        displaced = replay.grown.split(node).column.name
        history = (
            f"Pruning raised this split in place of one on {displaced}; these are the rows it was grown on."
        )
    elif not replay.is_kept(node):
        history = "This node was pruned away."
    elif audit.is_pruned:
        history = "Pruning removed its split and made it a leaf."
    elif replay.has_moved(node):
        history = "Pruning raised its subtree, so more rows reach it now; these are the rows it was grown on."
    else:
        return reason if used is None else f"{reason} {_rival(audit, used)}".strip()
    return f"{history} {reason}"


def _name(audit: "Audit", candidate: Candidate) -> str:
    return audit.rows.replay.training.schema[candidate.feature].name


def _why_forced(audit: "Audit", candidate_splits: CandidateSplits) -> str:
    if audit.used is None:
        return "You made this node a leaf."
    if candidate_splits.winner is None or (best := candidate_splits.split(candidate_splits.winner)) is None:
        return "You forced this split. The algorithm finds no valid one here."
    if best == audit.used.split:
        return "You forced this split. The algorithm would take it too."
    return f"You forced this split. The algorithm would take {audit.rows.text(best)}."


def _why_outdated(audit: "Audit", candidate_splits: CandidateSplits) -> str:
    best = None if candidate_splits.winner is None else candidate_splits.split(candidate_splits.winner)
    choice = "It finds no valid split." if best is None else f"Its best split is {audit.rows.text(best)}."
    return (
        f"Today's builder would not grow this saved tree again. {choice} "
        "The figures here are today's. Press Train to grow new trees."
    )


def _why_chosen(audit: "Audit", candidate_splits: CandidateSplits) -> str:
    params, n_columns = audit.rows.context.plan.params, len(audit.candidates)
    n_searched = int(
        ((candidate_splits.standings != UNSEARCHED) & (candidate_splits.standings != UNDRAWN)).sum()
    )
    n_refused = int((candidate_splits.standings == BY_CHANCE).sum())
    is_drawn = params.max_features < n_columns
    if tied := [_name(audit, each) for each in audit.candidates if each.verdict is Verdict.TIED]:
        return f"Tied with {list_text(tied, 3)}; the first column {'drawn ' * is_drawn}wins."
    if n_searched == 1:
        return f"The only column {'drawn at' if is_drawn else 'that varies at'} this node."
    if n_searched - n_refused > params.max_features:
        return f"Columns were drawn until one gave a valid split, which took {n_searched:,}."
    field = f"the {n_searched:,} columns {'drawn at' if is_drawn else 'that vary at'} this node"
    if audit.by_ratio:
        return f"Best gain ratio of {field}, among those of at least average gain."
    return f"Best of {field}."


def _rival(audit: "Audit", used: Candidate) -> str:
    to_beat = used.score(audit.by_ratio) * (1 + 10 * TIE)
    for each in audit.candidates:
        if each.verdict in _CORRECTIONS and each.gain + each.penalty > to_beat:
            return f"{_name(audit, each)} gains more, but {_CORRECTIONS[each.verdict]}."
    for each in audit.candidates:
        if each.verdict in _OBSTACLES and each.score(audit.by_ratio) > to_beat:
            merit = "has a higher ratio" if audit.by_ratio else "gains more"
            return f"{_name(audit, each)} {merit}, but {_OBSTACLES[each.verdict]}."
    return "It gains nothing itself, but splits below it may." * (used.gain == 0)


def _why_stopped(audit: "Audit", candidate_splits: CandidateSplits) -> str:
    context = audit.rows.context
    params, n_rows = context.plan.params, len(context.targets)
    verdicts = {each.verdict for each in audit.candidates} - {Verdict.CONSTANT}
    if not n_rows:
        return "An empty branch: no training row took it, so it predicts as its parent does."
    if candidate_splits.is_pure:
        is_boosted = audit.rows.replay.settings.traits.fits_residuals
        target = "class" if params.n_classes else "residual" if is_boosted else "value"
        why = (
            "it holds a single row" if n_rows == 1 else f"it is pure, as all its rows have the same {target}"
        )
    elif context.samples.depth >= params.max_depth:
        why = f"it is at the maximum depth of {params.max_depth}"
    elif n_rows < params.min_split_rows:
        why = f"it has {plural(n_rows, 'row')}, and a split needs {params.min_split_rows:,}"
    elif not verdicts:
        why = "its rows are alike in every column"
    elif verdicts == {Verdict.LEAF_TOO_SMALL}:
        why = "every split would leave too small a leaf"
    elif Verdict.TOO_MANY_VALUES in verdicts:
        why = "the only columns that gain have too many values for C4.5 to trust"
    elif Verdict.BY_CHANCE in verdicts:
        why = "none of the columns tried gains clearly more than chance would"
    elif candidate_splits.winner is None:
        why = "no valid split gains anything" + " after the penalty for cuts" * (
            Verdict.PENALISED in verdicts
        )
    elif audit.rows.replay.settings.min_impurity_decrease:
        why = "the best gain, times the node's share of the weight, is below the minimum"
    else:
        why = "its residuals differ only by rounding"
    return f"Growth stopped here: {why}."
