"""The languages that the program speaks, and their catalogues of messages."""

from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from forestviz.errors import SettingError
from forestviz.resources import ASSETS
from forestviz.text.language import set_translations, tr


class Language(NamedTuple):
    own_name: str
    english_name: str
    tag: str  # As web pages and Qt name it.
    locales: str  # A pattern for the system's names of it, written in small letters with hyphens.


ENGLISH = "en"
LANGUAGES = {
    ENGLISH: Language("English", "English", "en", r"en(-.*)?"),
    "zh": Language("简体中文", "Simplified Chinese", "zh-CN", r"zh(-cn|-sg|-my|-hans(-.*)?)?"),
}

_current = ENGLISH


def current_language() -> str:
    return _current


def set_language(language: str) -> None:
    """Word all later messages, plots, reports and windows in "en" (English) or "zh" (Simplified Chinese)."""
    global _current
    if language not in list(LANGUAGES):
        known = ", ".join(LANGUAGES)
        raise SettingError(
            tr("There is no language “{name}”. Use one of: {known}.", name=language, known=known)
        )
    if language != _current:
        set_translations(NullTranslations() if language == ENGLISH else _translations(language))
        _current = language


def catalogue_path(language: str) -> Path:
    return ASSETS / "locale" / f"{language}.po"


def _translations(language: str) -> GNUTranslations:
    """Compiled as it is read, so that no compiled copy can go stale."""
    import polib  # A launch in English does not wait for it.

    return GNUTranslations(BytesIO(polib.pofile(str(catalogue_path(language)), encoding="utf-8").to_binary()))
