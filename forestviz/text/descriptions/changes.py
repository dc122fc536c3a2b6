"""How one model differs from another."""

from collections.abc import Iterator
from typing import NamedTuple

from forestviz.analysis.fit.comparison import Change
from forestviz.analysis.fit.curves import ROLES
from forestviz.analysis.fit.dataset import feature_names
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import Score
from forestviz.kernels.structs import Array
from forestviz.learn.settings import Settings
from forestviz.table.roles import Task
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.descriptions.models import model_title, tree_name
from forestviz.text.descriptions.settings import setting_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_name, role_title
from forestviz.text.phrases import list_text


class _ScoreChange(NamedTuple):
    role: str
    arrow: str  # Such as "4.0% → 3.5%".


def run_changes(before: Run, after: Run) -> str:
    if before.recipe is None or after.recipe is None:
        return "" if before.model is after.model else f"{model_title(before)} → {model_title(after)}"
    return recipe_changes(before.recipe, after.recipe)


def recipe_changes(before: Recipe, after: Recipe) -> str:
    """Such as "Maximum depth 3 → 5"."""
    old, new = before.settings, after.settings
    if old.traits is not new.traits:
        changes = [f"{old.traits.title} → {new.traits.title}"]
    else:
        changes = [
            _setting_change(each.label, setting_text(old, name), setting_text(new, name))
            for name, each in new.offered().items()
            if setting_text(old, name) != setting_text(new, name)
        ]
    if old.edits != new.edits:
        changes.append(tr("Edits {before} → {after}", before=len(old.edits), after=len(new.edits)))
    return list_text([*changes, *table_changes(before, after)], 2)


def contrast_text(own: Settings, first: Settings, second: Settings) -> str:
    """`own` by what sets the other two apart: its learner, or else a setting. Empty if nothing does."""
    if not own.traits is first.traits is second.traits:
        return own.traits.title
    differing = (
        tr("{setting}: {value}", setting=each.label, value=setting_text(own, name))
        for name, each in own.offered().items()
        if setting_text(first, name) != setting_text(second, name)
    )
    return next(differing, "")


def table_changes(before: Recipe, after: Recipe) -> list[str]:
    """What sets the rows and columns of `after` apart, such as "Without age"."""
    old, new = before.task, after.task
    if (before.source, old) == (after.source, new):
        return []
    if old.target != new.target:
        return [tr("Predicting {target}", target=new.target)]
    changes = [*_column_changes(before, after), *_row_changes(old, new)]
    if old.classify != new.classify:
        changes.insert(0, tr("Predicting classes") if new.classify else tr("Predicting numbers"))
    return changes or [tr("Other rows or columns")]


def _column_changes(before: Recipe, after: Recipe) -> Iterator[str]:
    weights = before.task.weight, after.task.weight
    old, new = (
        [name for name in feature_names(each.source, each.task) if name not in weights]
        for each in (before, after)
    )
    if dropped := _lacking(old, new):
        yield tr("Without {columns}", columns=list_text(dropped, 2))
    if added := _lacking(new, old):
        yield tr("With {columns}", columns=list_text(added, 2))
    old_traits, new_traits = before.source.traits, after.source.traits
    if revised := [name for name in new if name in old_traits and old_traits[name] != new_traits.get(name)]:
        yield tr("Other values in {columns}", columns=list_text(revised, 2))


def _lacking(names: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [name for name in names if name not in known]


def _row_changes(old: Task, new: Task) -> Iterator[str]:
    if old.weight != new.weight:
        yield tr("Weighted by {column}", column=new.weight) if new.weight else tr("No row weights")
    if old.held_by != new.held_by:
        yield tr("Held out by {column}", column=new.held_by) if new.held_by else tr("Held out at random")
    if old.held_out != new.held_out:
        yield tr("{share:.0%} held out", share=new.held_out)
    if old.left_out != new.left_out:
        yield trn("{count} row left out", "{count} rows left out", len(new.left_out))


def _setting_change(label: str, before: str, after: str) -> str:
    return tr("{setting} {before} → {after}", setting=label, before=before, after=after)


def change_text(change: Change, score: Score) -> str:
    """Before and after, on the rows that the model knows least."""
    changes = _score_changes(change.before.curves.score, change.after.curves.score, score)
    if not changes:
        return ""
    role, arrow = changes[0]
    # Translators: such as "Test error 4.0% → 3.5%".
    first = tr("{role} {score} {change}", role=role_title(role), score=score.noun, change=arrow)
    return _with_other_roles(first, changes[1:])


def own_change_text(change: Change, score: Score, tree: int) -> str:
    """The same for one tree, if both models score it alone."""
    old, new = (
        {role: losses[tree] for role, losses in run.curves.own.items() if tree < len(losses)}
        for run in (change.before, change.after)
    )
    changes = _score_changes(old, new, score)
    if not changes:
        return ""
    role, arrow = changes[0]
    # Translators: such as "Tree 1 alone: test error 4.0% → 3.5%".
    first = tr(
        "{tree} alone: {role} {score} {change}",
        tree=tree_name(change.after.model, tree),
        role=role_name(role),
        score=score.noun,
        change=arrow,
    )
    return _with_other_roles(first, changes[1:])


def _score_changes(old: dict[str, Array], new: dict[str, Array], score: Score) -> list[_ScoreChange]:
    roles = [role for role in reversed(ROLES) if role in old and role in new][:2]
    return [
        _ScoreChange(role, f"{table_text(score, old[role])} → {table_text(score, new[role])}")
        for role in roles
    ]


def _with_other_roles(first: str, others: list[_ScoreChange]) -> str:
    # Translators: such as "out of bag 4.0% → 3.5%".
    texts = [tr("{role} {change}", role=role_name(role), change=arrow) for role, arrow in others]
    return " · ".join([first, *texts])


def flips_text(change: Change) -> tuple[str, str]:
    """For a button, and for its tooltip."""
    count = len(change.flipped.rows)
    label = trn("{count} row changes", "{count} rows change", count) if count else tr("No row changes")
    counts = {"n_better": f"{change.n_better:,}", "n_test": f"{change.n_test:,}"}
    if change.after.model.classes:
        return label, tr(
            "Select the rows whose prediction changed. Changed to the right class: {n_better}. Test rows "
            "among them: {n_test}.",
            **counts,
        )
    return label, tr(
        "Select the rows whose prediction moved by more than 10% of the target's standard deviation. Moved "
        "towards the true value: {n_better}. Test rows among them: {n_test}.",
        **counts,
    )
