"""Messages in the current language.

A message is a whole sentence or a whole label. Its values go into named places, so that a translation can
move them.
"""

from collections.abc import Callable
from functools import partial
from gettext import NullTranslations

import numpy as np

from forestviz.text.figures import count_text
from forestviz.text.spacing import filled

LESSON_CONTEXT = "lesson"

_translations = NullTranslations()


def set_translations(translations: NullTranslations) -> None:
    global _translations
    _translations = translations


def tr(message: str, /, **values: object) -> str:
    """The translation of a message. Call it when the text is needed, and never while a module loads."""
    return filled(_translations.gettext(message), values)


def trn(singular: str, plural: str, count: float | np.integer, /, **values: object) -> str:
    """As `tr`, for a message whose form depends on `{count}`. A fraction takes the form that 2 does."""
    return _counted(partial(_translations.ngettext, singular, plural), count, values)


def tr_as(context: str, message: str, /, **values: object) -> str:
    """As `tr`, where the same English has another meaning elsewhere."""
    return filled(_translations.pgettext(context, message), values)


def trn_as(context: str, singular: str, plural: str, count: float | np.integer, /, **values: object) -> str:
    """As `trn`, where the same English has another meaning elsewhere."""
    return _counted(partial(_translations.npgettext, context, singular, plural), count, values)


def _counted(form_for: Callable[[int], str], count: float | np.integer, values: dict[str, object]) -> str:
    shown = count_text(count)
    number = 2 if "." in shown or "e" in shown else round(count)
    return filled(form_for(number), {"count": shown, **values})


def translatable(message: str) -> str:
    """Marks a message in a constant, which `tr` translates where it is used."""
    return message


def tr_lesson(text: str) -> str:
    """The translation of a shipped lesson's text, with its {figures} still to be filled in."""
    return _translations.pgettext(LESSON_CONTEXT, text)
