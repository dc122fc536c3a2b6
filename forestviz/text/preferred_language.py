"""Which language the user wants: the one that they chose, or else the system's."""

import ctypes
import locale
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from forestviz.text.catalogue import ENGLISH, LANGUAGES

SYSTEM = "system"
VARIABLE = "FORESTVIZ_LANGUAGE"


def preferred_language() -> str:
    asked = os.environ.get(VARIABLE, "")
    return asked if asked in LANGUAGES else language_for(remembered_choice())


def language_for(choice: str) -> str:
    return choice if choice in LANGUAGES else _first_spoken(_system_locales())


def remembered_choice() -> str:
    with suppress(OSError, ValueError):
        if (choice := _choice_file().read_text(encoding="ascii").strip()) in LANGUAGES:
            return choice
    return SYSTEM


def remember_choice(choice: str) -> None:
    """As with the window's other preferences, a folder that cannot be written is no error."""
    with suppress(OSError):
        _choice_file().parent.mkdir(parents=True, exist_ok=True)
        _choice_file().write_text(choice, encoding="ascii")


def _choice_file() -> Path:
    """Apart from the window's other preferences, since the commands read it without Qt."""
    return user_state_path("forestviz") / "language"


def _first_spoken(locales: list[str]) -> str:
    names = [re.split("[.@]", name)[0].lower().replace("_", "-") for name in locales]
    spoken = (code for name in names for code, each in LANGUAGES.items() if re.fullmatch(each.locales, name))
    return next(spoken, ENGLISH)


def _system_locales() -> list[str]:
    """The most wanted comes first."""
    if sys.platform == "win32":
        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin" and (listed := _apple_languages()):
        return listed
    values = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, values), "").split(":")


def _apple_languages() -> list[str]:
    import plistlib  # Other systems do not wait for it.

    with suppress(OSError, ValueError, KeyError):
        preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
        return list(plistlib.loads(preferences.read_bytes())["AppleLanguages"])
    return []
