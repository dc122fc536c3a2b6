"""What a split gains. The numbers are the audit's own steps."""

import math

import numpy as np

from forestviz.analysis.arithmetic.digits import ROUNDING
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.impurities import counting_notes, entropy_term
from forestviz.analysis.arithmetic.terms import Term, applied, number, terms_of, total
from forestviz.analysis.arithmetic.worked import Equation, Worked, equation
from forestviz.analysis.audit import Trial
from forestviz.text.messages import worked as messages
from forestviz.text.messages.arithmetic import Clipping, CutPenalty, Drop, GainRatio, KnownShare, Smoothing
from forestviz.text.messages.branches import branch_label
from forestviz.text.messages.columns import missing_value
from forestviz.text.messages.symbols import symbols

_GAIN = r"\mathrm{Gain}"
_MEASURES = {"entropy": "H", "gini": r"\mathrm{Gini}", "variance": r"\mathrm{Var}"}
_SPLIT_INFO = (r"\mathrm{SplitInfo}", r"-\sum_v \frac{|D_v|}{|D|} \log_2 \frac{|D_v|}{|D|}")
_GAIN_RATIO = (r"\mathrm{GainRatio}", r"\frac{\mathrm{Gain}}{\mathrm{SplitInfo}}")
_LEAST_CLIPPING = 1e-9  # As a share of the impurity. Less is not shown.


def gain(focus: Focus) -> Worked:
    measure = _MEASURES[focus.routed.replay().impurity]
    general = rf"{measure}(D) - \sum_v \frac{{|D_v|}}{{|D|}} {measure}(D_v)"
    if (trial := focus.trial) is None or trial.split is None:
        return _without_split(focus, Equation(_GAIN, general))
    drop = trial.steps[0]
    assert isinstance(drop, Drop)
    if measure != _MEASURES["variance"] and 0 < drop.before < ROUNDING:
        return Worked.of(focus.split_name, [Equation(_GAIN, general)], (), [messages.node_is_almost_pure()])
    stages, named, notes = _drop_stages(drop, branch_labels(trial)), ["node", "branch", "size"], []
    for step in trial.steps[1:]:
        match step:
            case KnownShare(known_weight, weight):
                general = rf"\rho \left[ {general} \right]"
                stages = [number(known_weight) / number(weight) * each.bracketed("[]") for each in stages]
                named = ["known_rows", "branch", "size", "known_share"]
            case CutPenalty(n_cuts, weight):
                size = "n" if drop.leaves_out_missing else "|D|"
                general += rf" - \frac{{\log_2 N}}{{{size}}}"
                penalty = applied(r"\log_2 #1", np.log2, number(n_cuts)) / number(weight)
                stages = [each - penalty for each in stages]
                named += ["cuts", *["all_rows"] * drop.leaves_out_missing]
                notes.append(messages.cut_penalty())
            case Clipping(lost) if lost > _LEAST_CLIPPING * drop.before:
                general += " - b"
                stages = [each - number(lost) for each in stages]
                named.append("clipping")
            case Smoothing():
                general += " - c"
                stages = [each - number(step.penalty) for each in stages]
                named.append("smoothing")
    worked = equation(_GAIN, general, stages, trial.gain)
    return Worked.of(focus.split_name, [worked], symbols(*named), notes + _notes(focus))


def gain_ratio(focus: Focus) -> Worked:
    if (
        (trial := focus.trial) is None
        or not trial.steps
        or not isinstance(ratio := trial.steps[-1], GainRatio)
    ):
        return _without_split(focus, Equation(*_SPLIT_INFO), Equation(*_GAIN_RATIO))
    drop = trial.steps[0]
    assert isinstance(drop, Drop)
    sizes, labels, notes = list(drop.weights), branch_labels(trial), []
    for step in trial.steps:
        if isinstance(step, KnownShare):
            sizes, labels = [*sizes, step.weight - step.known_weight], [*labels, missing_value()]
            notes.append(messages.blanks_are_a_branch())
        elif isinstance(step, CutPenalty):
            notes.append(messages.gain_is_net())
    equations = [
        equation(*_SPLIT_INFO, [entropy_term(np.array(sizes), labels)], ratio.split_info),
        equation(*_GAIN_RATIO, [number(trial.gain) / number(ratio.split_info)], ratio.result),
    ]
    return Worked.of(focus.split_name, equations, symbols("node", "branch", "size"), notes + _notes(focus))


def branch_labels(trial: Trial) -> list[str]:
    """Of the branches that have rows."""
    return [branch_label(each.condition, 2, brief=True) for each in trial.branches if each.weight > 0]


def _drop_stages(drop: Drop, labels: list[str]) -> list[Term]:
    weights, impurities, whole = np.array(drop.weights), np.array(drop.impurities), math.fsum(drop.weights)

    def term_at(place: int) -> Term:
        return (number(weights[place]) / number(whole) * number(impurities[place])).labelled(labels[place])

    after = weights / whole * impurities
    terms, before = terms_of(after, term_at), number(drop.before)
    in_full = before - total(terms).bracketed()
    return [in_full] if len(terms) == len(after) else [in_full, before - number(after.sum())]


def _notes(focus: Focus) -> list[str]:
    has_moved = focus.routed.replay().has_moved(focus.node)
    return counting_notes(focus) + [messages.rows_have_moved()] * has_moved


def _without_split(focus: Focus, *equations: Equation) -> Worked:
    if not len(focus.rows.rows):
        note = messages.node_is_empty()
    elif not np.ptp(focus.rows.targets):
        note = messages.node_is_pure()
    elif focus.trial is not None:
        note = messages.column_does_not_split(focus.candidate or "")
    else:
        note = messages.try_a_column() if focus.is_by_hand else messages.leaf_has_no_gain()
    return Worked.of(focus.node_name, equations, symbols("node", "branch", "size"), [note])
