"""A few readable rules that imitate a model: the leaves of a small tree that is fitted to its answers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forestviz.analysis.explain.rules_tree import edits_forcing, model_of, rows_by_node, surrogate_tree
from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import some_rows
from forestviz.kernels.structs import Array
from forestviz.learn.edits import Edit
from forestviz.learn.sampling import hold_out, key_for
from forestviz.learn.training import Training
from forestviz.model.ensemble import Ensemble
from forestviz.model.tree import Tree
from forestviz.table.schema import UNSEEN, Column
from forestviz.table.value_text import cut_text
from forestviz.text.messages.rules import Term
from forestviz.workers import Cancel

MOST_RULES = 64
_MOST_ROWS = 50_000
_KEPT_ASIDE = 0.25


class Rule(NamedTuple):
    terms: tuple[Term, ...]  # One for each column.
    rows: Array  # All that meet it, test rows too.
    share: float  # Of the training rows' weight.
    answer: float  # The model's mean number, or its commonest class, on the rows that the rule was fitted to.
    agreement: float  # On what share of those rows the model gives that class. NaN for numbers.


@dataclass(frozen=True, eq=False)
class Rules:
    """Every row meets exactly one rule."""

    rules: tuple[Rule, ...]
    edits: tuple[Edit, ...]  # They force the same splits and leaves on a single tree.
    fidelity: float  # The share of equal classes, or R² against the model's numbers. NaN without other rows.
    n_judged: int  # The rows on which that is measured.
    is_on_test_rows: bool  # Otherwise they are training rows that were kept aside.
    model: Ensemble  # It predicts by the rules. A probability is how often the imitated model gives a class.


class Answered(NamedTuple):
    """The training rows and then any test rows, with the model's class or number for each."""

    values: Array
    answers: Array
    weights: Array


def rules_of(run: Run, n_rules: int, cancel: Cancel) -> Rules:
    dataset = run.dataset
    answers = run.model.answers_of(run.predictions(cancel))
    return fit_rules(dataset.training, Answered(dataset.values, answers, dataset.weights), n_rules, cancel)


def fit_rules(training: Training, answered: Answered, n_rules: int, cancel: Cancel) -> Rules:
    """There are fewer than `n_rules` if those imitate the model fully."""
    values, answers, weights = answered
    n_training = len(training.targets)
    learned, judged = _divide(training, len(values))
    sample = learned[some_rows(len(learned), _MOST_ROWS)]
    targets = answers[sample].astype(np.float64)
    imitated = Training(training.schema, values[sample], targets, weights[sample], training.classes)
    tree = surrogate_tree(imitated, training, n_rules, cancel)

    values = values[:, [training.schema.position(name) for name in tree.schema.names]]
    is_learned = np.zeros(len(values), np.bool_)
    is_learned[learned] = True
    rules, imitations, outputs = [], np.empty(len(values)), {}
    for node, rows in rows_by_node(tree, values).items():
        cancel.check()
        if not tree.is_leaf(node):
            continue
        own = rows[is_learned[rows]] if is_learned[rows].any() else rows
        outputs[node] = output = _output(answers[own], weights[own], len(training.classes))
        answer = float(output.argmax() if training.classes else output[0])
        agreement = float(output.max()) if training.classes else np.nan
        share = weights[rows[rows < n_training]].sum() / training.weights.sum()
        rules.append(Rule(_terms(tree, node, values, rows), rows, float(share), answer, agreement))
        imitations[rows] = answer
    if training.classes:
        rules.sort(key=lambda rule: (rule.answer, -rule.agreement))
    else:
        rules.sort(key=lambda rule: -rule.answer)
    fidelity = _fidelity(answers[judged], imitations[judged], weights[judged], bool(training.classes))
    model = model_of(tree, outputs, training)
    return Rules(tuple(rules), edits_forcing(tree), fidelity, len(judged), len(values) > n_training, model)


def _divide(training: Training, n_rows: int) -> tuple[Array, Array]:
    """The rows that the rules are fitted to, and those that judge them."""
    n_training = len(training.targets)
    if n_rows > n_training:
        return np.arange(n_training), np.arange(n_training, n_rows)
    is_aside = hold_out(key_for(0, "rules"), np.zeros(n_training), training.copies, _KEPT_ASIDE)
    return np.flatnonzero(~is_aside), np.flatnonzero(is_aside)


def _output(answers: Array, weights: Array, n_classes: int) -> Array:
    """The share of each class, or the mean."""
    if not n_classes:
        return np.array([answers[0] + np.average(answers - answers[0], weights=weights)])
    totals = np.bincount(answers, weights, n_classes)
    return np.asarray(totals / totals.sum())


def _fidelity(answers: Array, imitations: Array, weights: Array, classify: bool) -> float:
    if not len(answers):
        return np.nan
    if classify:
        return float(np.average(answers == imitations, weights=weights))
    unit = np.ptp(answers)
    if not unit:
        return float(np.array_equal(answers, imitations))
    gaps = answers - np.average(answers, weights=weights)
    return float(1 - weights @ ((answers - imitations) / unit) ** 2 / (weights @ (gaps / unit) ** 2))


def _terms(tree: Tree, leaf: int, values: Array, rows: Array) -> tuple[Term, ...]:
    lineage = tree.structure().lineage(leaf)
    steps: dict[int, list[tuple[int, int]]] = {}
    for node, branch in zip(lineage, tree.path_along(lineage), strict=False):
        steps.setdefault(int(tree.feature(node)), []).append((node, branch))
    return tuple(_term(tree, feature, each, values[:, feature], rows) for feature, each in steps.items())


def _term(tree: Tree, feature: int, steps: list[tuple[int, int]], values: Array, rows: Array) -> Term:
    """One column's (node, branch) steps as one condition. Blanks are named only if a row has one."""
    column, here = tree.schema[feature], values[rows]
    term = Term(column.name, takes_missing=bool(np.isnan(here).any()))
    if column.is_category:
        codes = np.append(np.arange(len(column.categories)), UNSEEN)
        is_allowed = np.all([tree.branches(node, codes) == branch for node, branch in steps], axis=0)
        return _with_categories(term, column, is_allowed, values, here)
    cuts = [(float(tree.threshold(node)), branch) for node, branch in steps]
    low = max((cut for cut, branch in cuts if branch), default=-np.inf)
    high = min((cut for cut, branch in cuts if not branch), default=np.inf)
    if low >= high:
        return term._replace(takes_known=False)
    known = np.sort(values[~np.isnan(values)])
    above, up_to = (cut_text(column, cut, known) if np.isfinite(cut) else "" for cut in (low, high))
    return term._replace(above=above, up_to=up_to)


def _with_categories(term: Term, column: Column, is_allowed: Array, values: Array, here: Array) -> Term:
    """It lists the categories that are allowed or those that are not, whichever are fewer.

    The last of `is_allowed` is for the categories that no training row has.
    """
    allows_unseen, is_allowed = is_allowed[-1], is_allowed[:-1]
    takes_unseen = bool((here < 0).any())
    if not is_allowed.any() and not takes_unseen:
        return term._replace(takes_known=False)
    is_negated = np.count_nonzero(is_allowed) > np.count_nonzero(~is_allowed)
    counts = np.bincount(values[values >= 0].astype(np.intp), minlength=len(column.categories))
    commonest = np.argsort(-counts, kind="stable")
    names = tuple(column.categories[code] for code in commonest[is_allowed[commonest] != is_negated])
    lists_unseen = not allows_unseen and bool((values < 0).any()) if is_negated else takes_unseen
    return term._replace(categories=names, is_negated=bool(is_negated), lists_unseen=lists_unseen)
