"""How one model differs from another."""

from forestviz.analysis.fit.comparison import Change
from forestviz.analysis.fit.curves import ROLES
from forestviz.analysis.fit.recipe import Recipe
from forestviz.gui.wording.metrics import Metric
from forestviz.gui.wording.settings import setting_text
from forestviz.kernels.records import Array
from forestviz.learn.settings import LEARNERS
from forestviz.table.wording import list_text, plural


def recipe_changes(before: Recipe, after: Recipe) -> str:
    """Such as "Maximum depth 3 → 5"."""
    old, new = before.settings, after.settings
    changes = [f"{LEARNERS[old.learner]} → {LEARNERS[new.learner]}"] * (old.learner != new.learner) or [
        f"{each.label} {setting_text(old, name)} → {setting_text(new, name)}"
        for name, each in new.offered().items()
        if setting_text(old, name) != setting_text(new, name)
    ]
    changes += ["other edits"] * (old.edits != new.edits) + ["other rows or columns"] * (
        before[:2] != after[:2]
    )
    text = list_text(changes, 2) if changes else ""
    return text[:1].upper() + text[1:]


def change_text(change: Change, metric: Metric, tree: int | None = None) -> str:
    """Before and after, on the rows that the model knows least, and for one tree alone."""

    def arrow(before: Array, after: Array) -> str:
        return f"{metric.text(metric.of(before))} → {metric.text(metric.of(after))}"

    old, new = change.before.curves, change.after.curves
    roles = [role for role in reversed(ROLES) if role in old.score and role in new.score][:2]
    parts = [
        f"{role} {metric.noun + ' ' if role == roles[0] else ''}{arrow(old.score[role], new.score[role])}"
        for role in roles
    ]
    if tree is not None and tree < min(len(old.own.get(roles[0], ())), len(new.own.get(roles[0], ()))):
        parts.append(
            f"tree {tree + 1} alone, {roles[0]} {arrow(old.own[roles[0]][tree], new.own[roles[0]][tree])}"
        )
    text = " · ".join(parts)
    return text[0].upper() + text[1:]


def flips_text(change: Change) -> tuple[str, str]:
    """For a button, and for its tooltip."""
    count, classify = len(change.flipped.rows), bool(change.after.model.classes)
    verb = ("flip" if classify else "move") + "s" * (count <= 1)
    short = f"{plural(count, 'row') if count else 'No row'} {verb}"
    better = f"{change.n_better:,} {'to the right class' if classify else 'towards the truth'}"
    return short, f"Select the {change.flipped.name}: {better}, and {change.n_test:,} among the test rows."
