"""One round of AdaBoost. The rows' weights are shown as shares, which add up to 1."""

import math

import numpy as np

from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.terms import FEW, MANY, ONE, Term, applied, exp, number, terms_of, total
from forestviz.analysis.arithmetic.worked import Equation, Worked, equation
from forestviz.kernels.structs import TIE, Array
from forestviz.learn.adaboost import AdaBoost
from forestviz.model.logarithm import LARGEST_POWER
from forestviz.text.messages import worked as messages
from forestviz.text.messages.symbols import symbols

_ERROR, _ALPHA = r"\varepsilon", r"\alpha"


class _Round:
    def __init__(self, focus: Focus) -> None:
        run, index = focus.run, focus.routed.index
        assert run.history is not None
        learner = run.history.replay(run.dataset.training)
        assert isinstance(learner, AdaBoost)
        self._learner, self._model, self._index = learner, run.model, index
        self.rate = learner.settings.learning_rate
        self.rivals = max(len(run.model.classes) - 1, 1)
        self.error, self.alpha = run.round_errors[index], run.model.tree_weights[index]
        self.is_last = self.error == 0 or self.error >= self.rivals / (self.rivals + 1) - TIE

    def weights(self, rounds_later: int = 0) -> Array:
        weights = self._learner.row_weights(self._model, self._index + rounds_later)
        return np.asarray(weights / weights.sum())

    def losses(self) -> Array:
        return self._learner.row_losses(self._model.trees[self._index])

    @property
    def why_last(self) -> str:
        return messages.stopped_as_useless() if self.error else messages.stopped_as_perfect()


def weighted_error(focus: Focus) -> Worked:
    round_, classify = _Round(focus), bool(focus.run.model.classes)
    weights, losses = round_.weights(), round_.losses()
    rows = np.flatnonzero(weights * losses)

    def term_at(place: int) -> Term:
        row = rows[place]
        term = number(weights[row]) if classify else number(weights[row]) * number(losses[row])
        return term.labelled(messages.row_label(focus.row_number(row)))

    terms = terms_of((weights * losses)[rows], term_at, MANY if classify else FEW)
    general = r"\sum_{i \in M} w_i" if classify else r"\sum_i w_i L_i"
    worked = equation(_ERROR, general, [total(terms)] if terms else [], round_.error)
    named = symbols("mistakes" if classify else "losses", "shares_of_weight", count=len(rows))
    return Worked.of(focus.tree_name, [worked], named)


def tree_weight(focus: Focus) -> Worked:
    round_ = _Round(focus)
    general, named = r"\ln \frac{1 - \varepsilon}{\varepsilon}", ["tree_weight", "error"]
    term = applied(r"\ln #1", np.log, (ONE - number(round_.error)) / number(round_.error))
    if round_.rivals > 1:
        general += r" + \ln (K - 1)"
        term += applied(r"\ln (#1)", np.log, number(round_.rivals + 1) - ONE)
        named.append("n_classes")
    if round_.rate != 1:
        general = rf"\eta \left( {general} \right)" if round_.rivals > 1 else rf"\eta {general}"
        term = number(round_.rate) * (term.bracketed() if round_.rivals > 1 else term)
        named.append("rate")
    if round_.is_last:
        notes = round_.why_last, messages.last_tree_weighs_one()
        return Worked(focus.tree_name, (Equation(_ALPHA, general),), symbols(*named), notes, round_.alpha)
    worked = equation(_ALPHA, general, [term], round_.alpha)
    has_two_classes = len(focus.run.model.classes) == 2
    return Worked.of(
        focus.tree_name, [worked], symbols(*named), [messages.textbooks_halve_it()] * has_two_classes
    )


def reweighting(focus: Focus) -> Worked:
    round_, row, classify = _Round(focus), focus.row, bool(focus.run.model.classes)
    general = r"\frac{w \, e^{\alpha m}}{Z}" if classify else r"\frac{w \, e^{\alpha L}}{Z}"
    named = symbols("before_and_after", "is_mistake" if classify else "loss", "tree_weight", "normaliser")
    if (reason := _why_not_reweighted(focus, round_)) is not None:
        return Worked.of(focus.row_name, [Equation("w'", general)], named, [reason])
    weights, losses, alpha = round_.weights(), round_.losses(), number(round_.alpha)
    grown = weights * np.exp(round_.alpha * losses)

    def grown_at(place: int) -> Term:
        return (number(weights[place]) * exp(alpha * number(losses[place]))).labelled()

    if classify:
        error = number(round_.error)
        of_all = r"1 - \varepsilon + \varepsilon \, e^{\alpha}", [ONE - error + error * exp(alpha)]
    else:
        of_all = r"\sum_i w_i \, e^{\alpha L_i}", [total(terms_of(grown, grown_at))]
    after, by_formula = round_.weights(1)[row], grown[row] / grown.sum()
    is_at_floor = not math.isclose(after, by_formula, rel_tol=1e-6)
    equations = [
        equation("Z", *of_all, grown.sum()),
        equation("w'", general, [grown_at(row) / number(grown.sum())], by_formula if is_at_floor else after),
    ]
    notes = [messages.weight_has_a_floor()] * is_at_floor
    return Worked(focus.row_name, tuple(equations), named, tuple(notes), float(after))


def _why_not_reweighted(focus: Focus, round_: _Round) -> str | None:
    if focus.row >= focus.run.dataset.n_training:
        return messages.is_test_row()
    if round_.is_last:
        return round_.why_last
    return messages.too_large_to_write() if round_.alpha > LARGEST_POWER else None
