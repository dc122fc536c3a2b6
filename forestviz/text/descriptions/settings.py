"""Settings in words."""

from collections.abc import Sequence

from forestviz.learn.settings import DECLARED, Settings
from forestviz.text.descriptions.constraints import constraint_text
from forestviz.text.language import tr, trn


def label_of(name: str, settings: Settings) -> str:
    return tr("Rounds") if name == "n_estimators" and settings.is_boosted else DECLARED[name].label


def setting_text(settings: Settings, name: str, classes: Sequence[str] = ()) -> str:
    """Given the `classes`, a constraint names the one that it speaks of."""
    value = getattr(settings, name)
    if name == "monotonic_cst" and value:
        return tr(", ").join(constraint_text(column, direction, classes) for column, direction in value)
    return DECLARED[name].words_for(settings).get(value) or (
        f"{value:.4g}" if isinstance(value, float) else str(value)
    )


def settings_text(settings: Settings) -> str:
    """The learner, and whatever differs from its defaults."""
    learner = settings.traits.title
    changes = setting_changes_text(settings)
    return tr("{learner}: {changes}", learner=learner, changes=changes) if changes else learner


def setting_changes_text(settings: Settings) -> str:
    """What differs from the learner's defaults. Empty if nothing does."""
    usual = Settings.defaults(settings.learner, settings.classify)
    changes = [
        tr("{setting} {value}", setting=each.label, value=setting_text(settings, name))
        for name, each in settings.offered().items()
        if setting_text(settings, name) != setting_text(usual, name)
    ]
    if settings.edits:
        changes.append(trn("{count} edit", "{count} edits", len(settings.edits)))
    return tr(", ").join(changes)
