"""The steps from a node's own numbers to a split's score, as data and written out."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from forestviz.text.figures import grouped
from forestviz.text.language import tr, trn
from forestviz.text.spacing import run_together

_MOST_TERMS = 4
_DIGITS = 3  # Of a result.
_MOST_DECIMALS = 6  # More than the impurity has, for a gain that is next to nothing.


class Drop(NamedTuple):
    """The branches are those that are not empty, with the rows that have a value."""

    impurity: str  # "entropy", "gini" or "variance".
    before: float
    weights: tuple[float, ...]
    impurities: tuple[float, ...]
    leaves_out_missing: bool
    result: float


class KnownShare(NamedTuple):
    known_weight: float
    weight: float
    result: float


class CutPenalty(NamedTuple):
    n_cuts: int
    weight: float
    result: float


class Smoothing(NamedTuple):
    n_added: float  # Average rows for each value. Infinite if the values differ only by chance.
    n_values: int
    penalty: float
    result: float


class Clipping(NamedTuple):
    penalty: float  # What the bounds of a monotonic constraint take off the gain.
    result: float


class GainRatio(NamedTuple):
    split_info: float
    result: float


class NewtonTerm(NamedTuple):
    gradient: float  # After L1 has shrunk it.
    hessian: float
    l2: float
    value: float


class NewtonGain(NamedTuple):
    terms: tuple[NewtonTerm, ...]  # Of the branches, and then of the node.
    has_node_term: bool
    l1: float
    charges_l1: bool
    max_step: float | None  # If it is given, the terms are not plain fractions.
    result: float


Step = Drop | NewtonGain | KnownShare | CutPenalty | Clipping | Smoothing | GainRatio


class Line(NamedTuple):
    formula: str
    arithmetic: str


def written_out(steps: Sequence[Step]) -> list[Line]:
    """Each step starts from the last result. A penalty that changes no printed digit is left out."""
    lines, gain, decimals = [], math.nan, _DIGITS
    for step in steps:
        if isinstance(step, Drop):
            decimals = _drop_decimals(step)
        elif isinstance(step, NewtonGain):
            decimals = min(_decimals(abs(step.result)) + 1, _DIGITS + _MOST_DECIMALS)
        elif isinstance(step, GainRatio):
            decimals = max(_DIGITS, min(decimals, _decimals(abs(step.result))))
        is_penalty = isinstance(step, CutPenalty | Clipping | Smoothing)
        if not is_penalty or _rounded(gain, decimals) != _rounded(step.result, decimals):
            lines.append(Line(_formula(step), _arithmetic(_sum(step, gain), step.result, decimals)))
        gain = step.result
    return lines


def _formula(step: Step) -> str:
    match step:
        case Drop():
            return _drop_formula(step)
        case NewtonGain():
            return _newton_formula(step)
        case KnownShare():
            return tr("× the share of rows that have a value")
        case CutPenalty():
            return tr("− log₂(cuts tried) / weight")
        case Clipping():
            return tr("− the gain lost to a constraint")
        case GainRatio():
            return tr("Gain ratio: gain ÷ entropy of the branch sizes")
    if step.n_added == math.inf:
        return trn(
            "− the whole gain, because its {count} value differs only by chance",
            "− the whole gain, because its {count} values differ only by chance",
            step.n_values,
        )
    return trn(
        "− the gain lost to smoothing, which adds {rows} to each of its {count} value",
        "− the gain lost to smoothing, which adds {rows} to each of its {count} values",
        step.n_values,
        rows=trn("{count} average row", "{count} average rows", float(f"{step.n_added:.2g}")),
    )


def _drop_formula(drop: Drop) -> str:
    formula = {
        "entropy": tr("Entropy before − weighted entropy after"),
        "gini": tr("Gini before − weighted Gini after"),
        "variance": tr("Variance before − weighted variance after"),
    }[drop.impurity]
    if drop.leaves_out_missing:
        formula = tr("{formula}, on the rows that have a value", formula=formula)
    if (n_branches := len(drop.weights)) <= _MOST_TERMS:
        return formula
    return trn(
        "{formula}, over {count} branch", "{formula}, over {count} branches", n_branches, formula=formula
    )


def _newton_formula(gain: NewtonGain) -> str:
    term = "G²/(H + λ)" if gain.max_step is None else "−2Gw − (H + λ)w²"
    if gain.max_step is not None and gain.l1 and gain.charges_l1:
        term += " − 2α|w|"
    sentences = [
        tr("{term} of each branch, minus that of the node.", term=term)
        if gain.has_node_term
        else tr("{term} of each branch. At the root, scikit-learn subtracts nothing.", term=term),
        tr("G sums the gradients, and H the hessians."),
    ]
    if gain.l1 and gain.max_step is None:
        sentences.append(tr("L1 has moved each G by {amount} towards 0.", amount=f"{gain.l1:g}"))
    elif gain.l1:
        sentences.append(tr("For the step, L1 moves G by {amount} towards 0.", amount=f"{gain.l1:g}"))
    if gain.max_step == math.inf:
        sentences.append(tr("The step w is −G/(H + λ)."))
    elif gain.max_step is not None:
        sentences.append(
            tr("The step w is −G/(H + λ), but at most {limit} in size.", limit=f"{gain.max_step:g}")
        )
    if gain.has_node_term and gain.terms[0].l2 != gain.terms[-1].l2:
        sentences.append(tr("In the branches, λ includes cat_l2."))
    return run_together(sentences)


class _Sum(NamedTuple):
    """The numbers and then the counts fill the pattern, and are the arguments of `work_out`."""

    pattern: str
    work_out: Callable[..., float]
    numbers: Sequence[float]
    counts: Sequence[float] = ()


def _sum(step: Step, gain: float) -> _Sum:
    match step:
        case Drop():
            return _drop_sum(step)
        case NewtonGain():
            return _newton_sum(step)
        case KnownShare(known_weight, weight):
            return _Sum("{} × {}/{}", lambda a, b, c: a * b / c, [gain], [known_weight, weight])
        case CutPenalty(n_cuts, weight):
            return _Sum(
                f"{{}} − log₂({n_cuts})/{{}}", lambda a, b: a - math.log2(n_cuts) / b, [gain], [weight]
            )
        case Clipping() | Smoothing():
            return _Sum("{} − {}", np.subtract, [gain, step.penalty])
        case GainRatio():
            return _Sum("{} ÷ {}", np.divide, [gain, step.split_info])


def _drop_sum(drop: Drop) -> _Sum:
    n = len(drop.weights)
    if n > _MOST_TERMS:
        return _Sum("{} − {}", np.subtract, [drop.before, drop.before - drop.result])
    terms = " + ".join(f"{{{n + 2 + i}}}/{{{n + 1}}} × {{{i + 1}}}" for i in range(n))
    return _Sum(
        f"{{0}} − ({terms})",
        lambda *shown: shown[0] - np.dot(np.divide(shown[n + 2 :], shown[n + 1]), shown[1 : n + 1]),
        [drop.before, *drop.impurities],
        [sum(drop.weights), *drop.weights],
    )


def _newton_sum(gain: NewtonGain) -> _Sum:
    n = len(gain.terms)
    signs = np.array([1] * (n - 1) + [-1 if gain.has_node_term else 1])

    def joined(parts: Sequence[str]) -> str:
        signed = (f" {'+' if sign > 0 else '−'} {part}" for sign, part in zip(signs, parts, strict=True))
        return "".join(signed).removeprefix(" + ")

    if gain.max_step is not None:
        return _Sum(joined(["{}"] * n), lambda *shown: signs @ shown, [term.value for term in gain.terms])
    gradients, hessians, l2s, _ = zip(*gain.terms, strict=True)
    fractions = [
        (f"({{{i}}})²" if gradients[i] < 0 else f"{{{i}}}²")
        + (f"/({{{n + i}}} + {l2:g})" if l2 else f"/{{{n + i}}}")
        for i, l2 in enumerate(l2s)
    ]
    return _Sum(
        joined(fractions),
        lambda *shown: signs @ (np.square(shown[:n]) / np.add(shown[n:], l2s)),
        gradients,
        hessians,
    )


def _arithmetic(shown: _Sum, result: float, decimals: int) -> str:
    """The numbers and counts get as many more digits as it takes to give the printed result."""
    answer = _rounded(result, decimals)
    count_decimals = max(2, _decimals(min(shown.counts, default=1.0)))
    for more in range(18):
        texts = [_rounded(each, decimals + more) for each in shown.numbers]
        texts += [_rounded(each, count_decimals + more, is_count=True) for each in shown.counts]
        with np.errstate(all="ignore"):  # A divisor may have been rounded to 0.
            if abs(shown.work_out(*map(float, texts)) - float(answer)) <= 0.500001 * 10.0**-decimals:
                break
    line = f"{shown.pattern.format(*map(grouped, texts))} = {grouped(answer)}"
    return line.replace("-", "−").replace("e−", "e-")


def _drop_decimals(drop: Drop) -> int:
    is_of_classes = drop.impurity != "variance"
    usual = _DIGITS if is_of_classes else _decimals(drop.before)
    wanted = _decimals(drop.result) - is_of_classes if drop.result else usual
    return min(max(usual, wanted), usual + _MOST_DECIMALS)


def _decimals(size: float) -> int:
    """How many show three digits of a number of that size."""
    return _DIGITS - 1 - math.floor(math.log10(size)) if size else _DIGITS


def _rounded(value: float, decimals: int, is_count: bool = False) -> str:
    value = round(float(value), decimals) + 0.0
    if decimals > 15 or abs(value) >= 1e15:
        return f"{value:.15g}"
    text = f"{value:.{max(decimals, 0)}f}"
    return text.rstrip("0").rstrip(".") if is_count and "." in text else text
