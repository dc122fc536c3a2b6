"""Which formulas there are, and which models have them."""

from collections.abc import Callable
from typing import NamedTuple

from forestviz.analysis.arithmetic import adaboost, forests, gains, gradient, impurities
from forestviz.analysis.arithmetic.focus import Focus
from forestviz.analysis.arithmetic.worked import Worked
from forestviz.analysis.audit.replay import impurity_key
from forestviz.analysis.fit.curves import OUT_OF_BAG
from forestviz.analysis.fit.run import Run
from forestviz.analysis.view import FormulaName
from forestviz.text.messages import worked as messages


class _Formula(NamedTuple):
    work_out: Callable[[Focus], Worked]
    applies: Callable[[Run], bool]
    reads_node: bool = False  # If so, the rows that the tree saw must be known.


def impurity_of(run: Run) -> str:
    """What the trees' splits lower: "entropy", "gini", "variance" or "newton". Empty if it is not known."""
    n_classes = len(run.model.trees[0].classes)
    if (settings := run.settings) is not None:
        by_entropy = bool(n_classes) and (settings.algorithm != "cart" or settings.criterion == "entropy")
        return impurity_key(n_classes, by_entropy)
    if run.recovered is None:
        return ""
    rules = run.recovered.rules
    return "newton" if rules.uses_hessians else impurity_key(n_classes, rules.by_entropy)


def _lowers(*impurities: str) -> Callable[[Run], bool]:
    return lambda run: impurity_of(run) in impurities


def _has_ratio(run: Run) -> bool:
    return run.settings is not None and run.settings.algorithm != "cart"


def _has_bootstrap(run: Run) -> bool:
    return OUT_OF_BAG in run.curves.roles


def _votes(run: Run) -> bool:
    return run.model.trees_are_rivals and bool(run.model.classes)


def _averages(run: Run) -> bool:
    return run.model.trees_are_rivals and not run.model.classes and run.model.combiner.adds_up


def _reweighs(run: Run) -> bool:
    return bool(run.round_errors)


def _descends(run: Run) -> bool:
    return run.model.is_additive and not run.is_imported


_FORMULAS: dict[FormulaName, _Formula] = {
    "entropy": _Formula(impurities.entropy, _lowers("entropy", "gini"), True),
    "gain": _Formula(gains.gain, _lowers("entropy"), True),
    "gain_ratio": _Formula(gains.gain_ratio, _has_ratio, True),
    "gini": _Formula(impurities.gini, _lowers("entropy", "gini"), True),
    "gini_gain": _Formula(gains.gain, _lowers("gini"), True),
    "variance": _Formula(impurities.variance, _lowers("variance"), True),
    "variance_gain": _Formula(gains.gain, _lowers("variance"), True),
    "bootstrap": _Formula(forests.bootstrap, _has_bootstrap),
    "vote": _Formula(forests.vote, _votes),
    "mean": _Formula(forests.mean, _averages),
    "weighted_error": _Formula(adaboost.weighted_error, _reweighs),
    "tree_weight": _Formula(adaboost.tree_weight, _reweighs),
    "reweighting": _Formula(adaboost.reweighting, _reweighs),
    "residual": _Formula(gradient.residual, _descends),
    "gradient_step": _Formula(gradient.gradient_step, _descends),
}
OF_SPLITS: tuple[FormulaName, ...] = ("gain", "gain_ratio", "gini_gain", "variance_gain")


def formulas_for(run: Run) -> list[FormulaName]:
    return [name for name, formula in _FORMULAS.items() if formula.applies(run)]


def usual_formula(run: Run) -> FormulaName:
    """The one that chooses the model's splits, or else any that it has. If it has none, one that says so."""
    offered = formulas_for(run)
    is_c45 = run.settings is not None and run.settings.algorithm == "c45"
    wanted: list[FormulaName] = ["gain_ratio"] if is_c45 else ["gain", "gini_gain", "variance_gain"]
    return next((name for name in wanted + offered if name in offered), "gain")


def work_out(name: FormulaName, focus: Focus) -> Worked:
    formula = _FORMULAS[name]
    if formula.applies(focus.run):
        return formula.work_out(focus)
    if formula.reads_node and not focus.routed.can_replay:
        return Worked(notes=(messages.rows_are_not_known(),))
    reason = messages.does_not_apply(name) if formulas_for(focus.run) else messages.has_no_formulas()
    return Worked(notes=(reason,))


def result_of(name: FormulaName, focus: Focus) -> float:
    """The number that the formula comes to, before rounding. NaN if it has none for this selection."""
    return work_out(name, focus).result
