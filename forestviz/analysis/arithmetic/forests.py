"""The bootstrap, and how trees that each predict the target are combined."""

import math

import numpy as np

from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.terms import MANY, ONE, Term, applied, exp, number, terms_of, total
from forestviz.analysis.arithmetic.worked import Worked, equation
from forestviz.analysis.rows.votes import tree_answers
from forestviz.kernels.structs import Array
from forestviz.learn.copies import Copies
from forestviz.model.ensemble import Ensemble
from forestviz.text.messages import worked as messages
from forestviz.text.messages.symbols import symbols


def bootstrap(focus: Focus) -> Worked:
    training, settings = focus.run.dataset.training, focus.run.settings
    copies = Copies.none(len(training.targets)) if settings is None else training.copies_for(settings)
    weights = training.weights if settings is None else training.split_weights(settings)[0]
    set_weights = np.bincount(copies.sets, weights) / np.bincount(copies.sets)
    draws = focus.routed.sample.draws[copies.firsts][set_weights > 0]
    n, n_draws, n_drawn = len(draws), round(float(draws.sum())), int(np.count_nonzero(draws))

    is_full = n_draws == n
    missed = applied(r"\left(#1\right)^{#2}", np.power, ONE - ONE / number(n), number(n_draws))
    general = rf"1 - \left(1 - \frac{{1}}{{n}}\right)^{'n' if is_full else 'm'}"
    limit = [] if is_full else [ONE - exp(-(number(n_draws) / number(n)))]
    expected, in_the_limit, in_this_tree = messages.bootstrap_labels()
    equations = [
        equation("P", general, [ONE - missed], 1 - (1 - 1 / n) ** n_draws, expected, True),
        equation(
            r"P_\infty",
            "1 - e^{-1}" if is_full else "1 - e^{-m/n}",
            limit,
            -math.expm1(-n_draws / n),
            in_the_limit,
            True,
        ),
        equation("s", r"\frac{d}{n}", [number(n_drawn) / number(n)], n_drawn / n, in_this_tree, True),
    ]
    notes = [messages.copies_are_drawn_together()] * bool(copies.n_repeats)
    if settings is not None and settings.draw_by_weight and np.ptp(set_weights[set_weights > 0]) > 0:
        notes.append(messages.draws_are_uneven())
    named = ["chance", "n_rows", *["n_draws"] * (not is_full), "limit", "n_drawn", "drawn_share"]
    return Worked.of(focus.tree_name, equations, symbols(*named), notes, main=0)


def vote(focus: Focus) -> Worked:
    model, (about, values) = focus.run.model, focus.followed()
    predicted = int(model.answers_of(model.predict(values))[0])
    name, is_hard = model.classes[predicted], model.combiner.votes
    outputs = np.zeros((len(model.trees), len(model.classes)))
    for place, tree in enumerate(model.trees):
        tree.add_to(outputs[place : place + 1], values, 1.0, is_hard)
    general, stages, share = _average(model, outputs[:, predicted], "v_t" if is_hard else "p_t")
    named = ["hard_vote" if is_hard else "tree_share", "tree_weights" if _is_weighted(model) else "n_trees"]
    if is_hard:
        notes = [messages.vote_result(name, share)]
    else:
        n_votes = int(np.count_nonzero(tree_answers(model, values) == predicted))
        notes = [messages.shares_are_averaged(name, n_votes, len(model.trees))]
    if not model.combiner.is_mean:
        notes.append(messages.vote_is_not_probability())
    if model.decision.thresholds:
        notes.append(messages.threshold_decides())
    worked = equation("V" if is_hard else "p", general, stages, share, name)
    return Worked.of(about, [worked], symbols(*named, label=name), notes)


def mean(focus: Focus) -> Worked:
    model, (about, values) = focus.run.model, focus.followed()
    outputs = np.array([tree.predict(values)[0, 0] for tree in model.trees])
    general, stages, average = _average(model, outputs, "h_t")
    named = symbols("prediction", "tree_answer", "tree_weights" if _is_weighted(model) else "n_trees")
    prediction = float(model.predict(values)[0, 0])
    if (logarithm := model.combiner.logarithm) is None:
        return Worked.of(about, [equation(r"\hat{y}", general, stages, average)], named)
    back, power = "e^m", exp(number(average))
    if logarithm.shift:
        back, power = "s (e^m - 1)", number(logarithm.shift) * (power - ONE).bracketed()
        named += symbols("shift")
    equations = [equation("m", general, stages, average), equation(r"\hat{y}", back, [power], prediction)]
    return Worked.of(about, equations, named, [messages.on_logarithm()])


def _is_weighted(model: Ensemble) -> bool:
    return any(weight != 1 for weight in model.tree_weights)


def _average(model: Ensemble, outputs: Array, symbol: str) -> tuple[str, list[Term], float]:
    """The general formula, its stages and its result."""
    weights, is_weighted = np.array(model.tree_weights), _is_weighted(model)
    amounts = weights * outputs

    def term_at(place: int) -> Term:
        term = number(weights[place]) * number(outputs[place]) if is_weighted else number(outputs[place])
        return term.labelled(messages.tree_label(place + 1))

    whole = number(weights.sum())
    summed = total(terms_of(amounts, term_at) if is_weighted else terms_of(amounts, term_at, MANY))
    general = rf"\frac{{1}}{{T}} \sum_t {symbol}"
    if is_weighted:
        general = rf"\frac{{1}}{{A}} \sum_t \alpha_t {symbol}"
    stages = [ONE / whole * summed.bracketed(), number(amounts.sum()) / whole]
    return general, stages, float(amounts.sum() / weights.sum())
