"""Every column's best split at one node of an imported tree, ranked and judged."""

import math
from dataclasses import replace

from forestviz.analysis.audit.imported.comparison import Comparison
from forestviz.analysis.audit.imported.reasons import reasons_for
from forestviz.analysis.audit.imported.replay import ImportedTreeReplay
from forestviz.analysis.audit.node_audit import Audit
from forestviz.analysis.audit.verdicts import Candidate, Verdict
from forestviz.kernels.structs import TIE
from forestviz.workers import Cancel

_LEADERS = (Verdict.CHOSEN, Verdict.BEST)


def audit_imported_node(replay: ImportedTreeReplay, node: int, cancel: Cancel) -> Audit:
    comparison = Comparison(replay, node)
    comparison.context.search(cancel)
    candidates = []
    for feature in range(len(replay.training.schema)):
        cancel.check()
        candidates.append(_candidate(comparison, feature))
    audit = Audit(comparison.rows, False, _ranked(candidates), False, False, False, False)
    return replace(audit, reasons=reasons_for(audit, comparison))


def _candidate(comparison: Comparison, feature: int) -> Candidate:
    context, verdict = comparison.context, comparison.verdict(feature)
    name = context.training.schema[feature].name
    best = comparison.stored if verdict is Verdict.CHOSEN else context.best(feature)
    if best is None:
        return Candidate(feature, name, None, None, verdict, math.nan, math.nan, 0.0)
    gain = best.gain / (context.weight or 1)
    if not context.score.can_lose and (context.is_pure or gain <= TIE * context.impurity):
        gain = 0.0  # Less is only rounding.
    condition = comparison.rows.first_condition(best.split)
    return Candidate(feature, name, best.split, condition, verdict, gain * context.gain_unit, math.nan, 0.0)


def _ranked(candidates: list[Candidate]) -> tuple[Candidate, ...]:
    """A column that is tied with the leader comes right after it, whichever way it was rounded."""
    leading_gain = next((each.gain for each in candidates if each.verdict in _LEADERS), math.inf)

    def place(each: Candidate) -> tuple[float, bool]:
        gain = leading_gain if each.verdict is Verdict.TIED else each.gain
        return math.inf if each.split is None else -gain, each.verdict not in _LEADERS

    return tuple(sorted(candidates, key=place))
