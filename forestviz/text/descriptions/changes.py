"""How one model differs from another."""

from forestviz.analysis.fit.comparison import Change
from forestviz.analysis.fit.curves import ROLES
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.fit.run import Run
from forestviz.analysis.scoring.scores import Score
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.metrics import first_upper, table_text
from forestviz.text.descriptions.models import model_title, tree_name
from forestviz.text.descriptions.settings import setting_text
from forestviz.text.phrases import list_text, plural


def run_changes(before: Run, after: Run) -> str:
    if before.recipe is None or after.recipe is None:
        return "" if before.model is after.model else f"{model_title(before)} → {model_title(after)}"
    return recipe_changes(before.recipe, after.recipe)


def recipe_changes(before: Recipe, after: Recipe) -> str:
    """Such as "Maximum depth 3 → 5"."""
    old, new = before.settings, after.settings
    changes = [f"{old.traits.title} → {new.traits.title}"] * (old.traits is not new.traits) or [
        f"{each.label} {setting_text(old, name)} → {setting_text(new, name)}"
        for name, each in new.offered().items()
        if setting_text(old, name) != setting_text(new, name)
    ]
    changes += [f"edits {len(old.edits)} → {len(new.edits)}"] * (old.edits != new.edits)
    changes += ["other rows or columns"] * (before[:2] != after[:2])
    return first_upper(list_text(changes, 2)) if changes else ""


def change_text(change: Change, score: Score) -> str:
    """Before and after, on the rows that the model knows least."""
    return first_upper(_arrows(change.before.curves.score, change.after.curves.score, score))


def own_change_text(change: Change, score: Score, tree: int) -> str:
    """The same for one tree, if both models score it alone."""
    old, new = (
        {role: losses[tree] for role, losses in run.curves.own.items() if tree < len(losses)}
        for run in (change.before, change.after)
    )
    text = _arrows(old, new, score)
    return text and f"{tree_name(change.after.model, tree)} alone: {text}"


def _arrows(old: dict[str, Array], new: dict[str, Array], score: Score) -> str:
    roles = [role for role in reversed(ROLES) if role in old and role in new][:2]
    parts: list[str] = []
    for role in roles:
        name = role if parts else f"{role} {score.noun}"
        parts.append(f"{name} {table_text(score, old[role])} → {table_text(score, new[role])}")
    return " · ".join(parts)


def flips_text(change: Change) -> tuple[str, str]:
    """For a button, and for its tooltip."""
    count, classify = len(change.flipped.rows), bool(change.after.model.classes)
    verb = "changes" if count <= 1 else "change"
    short = f"{plural(count, 'row') if count else 'No row'} {verb}"
    better = f"{change.n_better:,} {'to the right class' if classify else 'towards the truth'}"
    return short, f"Select the {change.flipped.name}: {better}, and {change.n_test:,} among the test rows."
