"""How one model differs from another."""

from forestviz.analysis.fit.comparison import Change
from forestviz.analysis.fit.curves import ROLES
from forestviz.analysis.fit.recipe import Recipe
from forestviz.gui.wording.metrics import Metric
from forestviz.gui.wording.models import tree_name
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
    changes += [f"edits {len(old.edits)} → {len(new.edits)}"] * (old.edits != new.edits)
    changes += ["other rows or columns"] * (before[:2] != after[:2])
    text = list_text(changes, 2) if changes else ""
    return text[:1].upper() + text[1:]


def change_text(change: Change, metric: Metric) -> str:
    """Before and after, on the rows that the model knows least."""
    text = _arrows(change.before.curves.score, change.after.curves.score, metric)
    return text[:1].upper() + text[1:]


def own_change_text(change: Change, metric: Metric, tree: int) -> str:
    """The same for one tree, if both models score it alone."""
    old, new = (
        {role: losses[tree] for role, losses in run.curves.own.items() if tree < len(losses)}
        for run in (change.before, change.after)
    )
    text = _arrows(old, new, metric)
    return text and f"{tree_name(change.after.model, tree)} alone: {text}"


def _arrows(old: dict[str, Array], new: dict[str, Array], metric: Metric) -> str:
    roles = [role for role in reversed(ROLES) if role in old and role in new][:2]
    return " · ".join(
        f"{role} {f'{metric.noun} ' * (role == roles[0])}"
        f"{metric.text(metric.of(old[role]))} → {metric.text(metric.of(new[role]))}"
        for role in roles
    )


def flips_text(change: Change) -> tuple[str, str]:
    """For a button, and for its tooltip."""
    count, classify = len(change.flipped.rows), bool(change.after.model.classes)
    verb = "changes" if count <= 1 else "change"
    short = f"{plural(count, 'row') if count else 'No row'} {verb}"
    better = f"{change.n_better:,} {'to the right class' if classify else 'towards the truth'}"
    return short, f"Select the {change.flipped.name}: {better}, and {change.n_test:,} among the test rows."
