"""A tree that is built by hand, in words."""

from forestviz.analysis.audit import Trial
from forestviz.analysis.fit.comparison import first_parting
from forestviz.analysis.fit.curves import TEST, TRAINING
from forestviz.analysis.fit.run import Run
from forestviz.analysis.lessons.building import Progress
from forestviz.analysis.scoring.choice import plain_score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.kernels.structs import CUT
from forestviz.model.nodes import Path
from forestviz.text.descriptions.nodes import node_title
from forestviz.text.descriptions.numbers import gain_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.branches import condition_text
from forestviz.workers import Cancel

_MOST_LISTED = 3


def prompt(progress: Progress) -> str:
    routed, node = progress.routed, progress.node
    if progress.is_open and not node:
        return tr("Which column should come first?")
    if progress.is_open:
        return tr("Which column comes next where {condition}?", condition=_condition(routed, node))
    if progress.next_open is None:
        return tr("Your tree is finished. No leaf can be split any further.")
    if routed.kept.is_leaf(node):
        return tr("This leaf is finished, but another is still mixed.")
    return tr("This node is already split. Continue with a leaf that is still mixed.")


def trial_name(column: str, trial: Trial | None) -> str:
    """A column of numbers is named with its best cut."""
    if trial is None or trial.split is None or trial.split.kind != CUT:
        return column
    return condition_text(trial.branches[0].condition.without_missing())


def trial_score(routed: RoutedTree, trial: Trial) -> str:
    """The figure by which the algorithm would judge it."""
    if trial.split is None:
        return tr("cannot split")
    if routed.settings is not None and routed.settings.algorithm == "c45":
        return tr("ratio {ratio}", ratio=gain_text(trial.gain_ratio))
    if routed.replay().impurity == "entropy":
        return tr("{gain} bits", gain=gain_text(trial.gain))
    return tr("gain {gain}", gain=gain_text(trial.gain))


def comparison(own: Run, algorithm: Run, cancel: Cancel) -> list[str]:
    """Its paragraphs."""
    if (parting := first_parting(algorithm, own, 0, cancel)) is None:
        return [tr("You built the same tree as the algorithm.")]
    sizes = [
        trn(
            "Your tree has {count} leaf. {errors}",
            "Your tree has {count} leaves. {errors}",
            own.model.trees[0].n_leaves,
            errors=_errors(own),
        ),
        trn(
            "The algorithm's tree has {count} leaf. {errors}",
            "The algorithm's tree has {count} leaves. {errors}",
            algorithm.model.trees[0].n_leaves,
            errors=_errors(algorithm),
        ),
    ]
    trees = (RoutedTree(run, 0, False, cancel) for run in (own, algorithm))
    return [*sizes, _difference(parting.path, *trees)]


def _errors(run: Run) -> str:
    score = plain_score(bool(run.model.classes))
    texts = {role: score_text(score, score.of(table)) for role, table in run.curves.score.items()}
    if TEST not in texts:
        return tr("Its training {score} is {training}.", score=score.noun, training=texts[TRAINING])
    return tr(
        "Its {score} is {training} on the training rows and {test} on the test rows.",
        score=score.noun,
        training=texts[TRAINING],
        test=texts[TEST],
    )


def _difference(path: Path, own: RoutedTree, algorithm: RoutedTree) -> str:
    yours, its = (_split_at(routed, path) for routed in (own, algorithm))
    if not yours:
        choices = tr("You stopped there, and the algorithm chose {its}.", its=its)
    elif not its:
        choices = tr("You chose {yours}, and the algorithm has a leaf there.", yours=yours)
    else:
        choices = tr("You chose {yours}, and the algorithm chose {its}.", yours=yours, its=its)
    if not path:
        return tr("They first differ at the root. {choices}", choices=choices)
    condition = _condition(own, own.node_at(path))
    return tr("They first differ where {condition}. {choices}", condition=condition, choices=choices)


def _split_at(routed: RoutedTree, path: Path) -> str:
    node = routed.node_at(path)
    return "" if routed.kept.is_leaf(node) else node_title(routed, node)


def _condition(routed: RoutedTree, node: int) -> str:
    return condition_text(routed.condition(node), _MOST_LISTED)
