"""One round of gradient boosting, for one row."""

import math
from functools import cached_property

import numpy as np

from forestviz.analysis.arithmetic.digits import ROUNDING
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.terms import FEW, MANY, ONE, Term, applied, exp, number, terms_of, total
from forestviz.analysis.arithmetic.worked import Equation, Worked, equation
from forestviz.kernels.structs import Array
from forestviz.model.arrays import softmax
from forestviz.model.combiners import Sum
from forestviz.model.logarithm import LARGEST_POWER
from forestviz.text.messages import worked as messages
from forestviz.text.messages.symbols import symbols

_LEAF = r"\gamma"
_SUM = r"{\sum}"  # With its index beside it, which keeps a fraction low.


class _Round:
    def __init__(self, focus: Focus) -> None:
        model, settings = focus.run.model, focus.run.settings
        assert settings is not None and isinstance(model.combiner, Sum)
        self.focus, self.model, self.settings, self.routed = focus, model, settings, focus.routed
        self.values = focus.run.dataset.values[[focus.row]]
        self.output = self.routed.output_index
        self.first = self.routed.index - self.output  # The round's first tree.
        totals = model.running(self.values).catch_up(model, self.first).totals[0]
        self.scores = _sum_of(totals, np.array(model.combiner.base), 1.0 if model.classes else 0.0)
        self.label = model.classes[model.class_of(self.routed.index)] if model.classes else ""
        self.notes = [messages.on_logarithm()] * (self.routed.logarithm is not None)

    @cached_property
    def leaf(self) -> int:
        return self.routed.ends_of(self.values)[0][0]

    @cached_property
    def steps(self) -> Array:
        """What each tree of the round adds. On the timeline, the selected one may be only partly grown."""
        trees = list(self.model.trees[self.first : self.first + len(self.scores)])
        trees[self.output] = self.routed.kept
        return np.array([tree.predict(self.values)[0, 0] for tree in trees])

    def probability(self, name: str, score: str, scores: Array) -> Equation:
        """`score` is the symbol of the scores."""
        if len(scores) == 1:
            general = rf"\frac{{1}}{{1 + e^{{-{score}}}}}"
            term = ONE / (ONE + exp(number(-scores[0])))
            result = softmax(np.append(0, scores))[1]
        else:
            general = rf"\frac{{e^{{{score}}}}}{{{_SUM}_k e^{{{score}_k}}}}"
            powers = terms_of(np.exp(np.minimum(scores, LARGEST_POWER)), lambda k: exp(number(scores[k])))
            term = exp(number(scores[self.output])) / total(powers)
            result = softmax(scores)[self.output]
        stages = [term] if np.abs(scores).max() < LARGEST_POWER else []
        return equation(name, general, stages, float(result), self.label)


def _sum_of(first: Array, second: Array, scale: float = 0.0) -> Array:
    """A sum that only rounding keeps from 0 is shown as 0. `scale` is the least size of its terms."""
    sums = first + second
    return np.where(np.abs(sums) <= ROUNDING * np.maximum(np.abs(first), scale), 0.0, sums)


def residual(focus: Focus) -> Worked:
    round_, row, classify = _Round(focus), focus.row, bool(focus.run.model.classes)
    named = ["residual", *(("is_class", "probability", "score") if classify else ("target", "sum_so_far"))]
    if row >= focus.run.dataset.n_training:
        unfilled = Equation("r", "y - p" if classify else "y - F")
        return Worked.of(
            focus.row_name, [unfilled], symbols(*named, label=round_.label), [messages.is_test_row()]
        )
    held, target = float(focus.routed.sample.targets[row]), float(focus.run.dataset.targets[row])
    if classify:
        before = round_.probability("p", "F", round_.scores)
        is_class = target == round_.model.class_of(focus.routed.index)
        equations = [before, equation("r", "y - p", [number(is_class) - number(before.result)], held)]
        return Worked.of(focus.row_name, equations, symbols(*named, label=round_.label))

    if (logarithm := focus.routed.logarithm) is not None:
        target = float(logarithm.of(np.array(target)))
    miss = target - round_.scores[0]
    noise = ROUNDING * max(abs(target), abs(round_.scores[0]))
    general, term, notes = "y - F", number(target) - number(round_.scores[0]), round_.notes
    stages = [term]
    if round_.settings.loss == "absolute_error":
        general, stages = r"\mathrm{sign}(y - F)", [_sign(term)] if abs(miss) > noise else []
        notes += [messages.only_the_sign()] + [messages.exact_hit()] * (not stages)
    elif abs(held - miss) > noise:
        general, stages = r"\delta \, \mathrm{sign}(y - F)", [number(abs(held)) * _sign(term)]
        named.append("huber_limit")
    elif abs(held) <= noise:
        held = 0.0
    return Worked.of(focus.row_name, [equation("r", general, stages, held)], symbols(*named), notes)


def _sign(term: Term) -> Term:
    return applied(r"\mathrm{sign}(#1)", np.sign, term)


def gradient_step(focus: Focus) -> Worked:
    round_, classify = _Round(focus), bool(focus.run.model.classes)
    rate, before = round_.settings.learning_rate, round_.scores[round_.output]
    step, notes = round_.steps[round_.output], round_.notes
    if round_.settings.loss in ("absolute_error", "huber"):
        leaf, named = (
            equation(_LEAF, r"\arg\min_c \sum_i L(y_i, F_i + c)", [], step / rate),
            ["loss_function"],
        )
        notes.append(messages.leaf_is_a_median(is_huber=round_.settings.loss == "huber"))
    else:
        leaf, named = _newton_step(round_)
    if abs(rate * leaf.result - step) <= 1e-9 * max(abs(step), abs(before)):
        general, added = r"F + \eta \, \gamma", number(rate) * number(leaf.result)
    else:
        general, added = "F + s", number(step)
        named.append("limited_step")
    scores = _sum_of(round_.scores, round_.steps)
    equations = [leaf, equation("F'", general, [number(before) + added], scores[round_.output])]
    if classify:
        equations.append(round_.probability("p'", "F'", scores))
    named = ["leaf_value", *named, "scores" if classify else "sums", "rate"]
    return Worked.of(focus.row_name, equations, symbols(*named, label=round_.label), notes, main=1)


def _newton_step(round_: _Round) -> tuple[Equation, list[str]]:
    """The leaf's value before the learning rate, and the symbols that it needs."""
    sample, classify, l2 = round_.routed.sample, bool(round_.label), round_.settings.l2_regularization
    rows = np.sort(round_.routed.rows_at(round_.leaf)[0])
    rows = rows[rows < len(sample.weights)]
    rows = rows[sample.weights[rows] > 0]
    if not len(rows):  # An edit can leave a leaf without rows of this round.
        return equation(_LEAF, rf"\frac{{{_SUM}_i r_i}}{{n}}", [], 0.0), ["leaf_residuals", "leaf_size"]
    weights, residuals = sample.weights[rows], sample.targets[rows]
    is_weighted = bool((weights != 1).any())
    shares = np.where(residuals > 0, 1 - residuals, -residuals)  # The probabilities, since r = y − p.
    curvatures = np.abs(residuals) * (1 - np.abs(residuals)) if classify else np.ones(len(rows))

    def weighted(place: int, term: Term) -> Term:
        return (number(weights[place]) * term).labelled() if is_weighted else term

    most = MANY if not (classify or is_weighted) else FEW - 1
    above = total(terms_of(weights * residuals, lambda i: weighted(i, number(residuals[i])), most))
    gradient, hessian = math.fsum(weights * residuals), math.fsum(weights * curvatures)
    gradient = 0.0 if abs(gradient) <= ROUNDING * np.abs(weights * residuals).sum() else gradient
    w, named = "w_i " * is_weighted, ["leaf_residuals", *["weights"] * is_weighted]
    if classify:
        products = terms_of(
            weights * curvatures, lambda i: weighted(i, number(shares[i]) * number(1 - shares[i])), most
        )
        divisor, below = rf"{_SUM}_i {w}p_i (1 - p_i)", total(products)
        named.append("leaf_probabilities")
    else:
        divisor, below = (f"{_SUM}_i w_i" if is_weighted else "n"), number(hessian)
        named += ["leaf_size"] * (not is_weighted)
    stages = [above / below, number(gradient) / number(hessian)]
    if l2:
        divisor += r" + \lambda"
        stages = [above / (below + number(l2)), number(gradient) / (number(hessian) + number(l2))]
        named.append("l2")
    general, value = rf"\frac{{{_SUM}_i {w}r_i}}{{{divisor}}}", gradient / max(hessian + l2, 1e-290)
    if (n_classes := len(round_.scores)) > 1:
        general, value = rf"\frac{{K - 1}}{{K}} {general}", value * (n_classes - 1) / n_classes
        stages = [number(n_classes - 1) / number(n_classes) * stage for stage in stages]
        named.append("n_classes")
    return equation(_LEAF, general, stages if hessian + l2 else [], value), named
