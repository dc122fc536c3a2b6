"""Settings in words."""

from forestviz.learn.settings import DECLARED, Settings
from forestviz.text.phrases import plural


def label_of(name: str, settings: Settings) -> str:
    return "Rounds" if name == "n_estimators" and settings.is_boosted else DECLARED[name].label


def setting_text(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return DECLARED[name].words_for(settings).get(value) or (
        f"{value:.4g}" if isinstance(value, float) else str(value)
    )


def settings_text(settings: Settings) -> str:
    """The learner, and whatever differs from its defaults."""
    return ": ".join(filter(None, [settings.traits.title, setting_changes_text(settings)]))


def setting_changes_text(settings: Settings) -> str:
    """What differs from the learner's defaults. Empty if nothing does."""
    usual = settings.reset()
    changes = [
        f"{each.label.lower()} {setting_text(settings, name)}"
        for name, each in settings.offered().items()
        if setting_text(settings, name) != setting_text(usual, name)
    ]
    changes += [plural(len(settings.edits), "edit")] * bool(settings.edits)
    return ", ".join(changes)
