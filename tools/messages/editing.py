"""Bring a catalogue up to date, and exchange its messages as lines of text."""

from collections.abc import Iterable, Iterator
from copy import copy
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path

import polib
from polib import POEntry

from forestviz.text.language import LESSON_CONTEXT
from tools.messages.checks import differences, key, originals, translations

_BETWEEN_FORMS = " || "
_NEW_LINE = "↵"


class Catalogue:
    """The wanted messages, in their order, with the translations that the file has. `merge` saves it."""

    def __init__(self, path: Path, wanted: Iterable[POEntry]) -> None:
        self._file = polib.pofile(str(path), encoding="utf-8", wrapwidth=0)
        rule = self._file.metadata["Plural-Forms"]
        self._n_forms = int(rule.removeprefix("nplurals=").partition(";")[0])
        known = {key(each): each for each in self._file if each.translated()}
        self._file[:] = map(copy, wanted)
        for message in self._file:
            old = known.pop(key(message), None)
            _fill(message, translations(old) if old else [""] * self._n_forms)
            message.tcomment = old.tcomment if old else ""
        self._dropped = {each.msgid: each for each in known.values()}

    @property
    def missing(self) -> list[POEntry]:
        return [each for each in self._file if not each.translated()]

    def missing_lines(self) -> Iterator[str]:
        source = ""
        for message in self.missing:
            if source != (source := message.occurrences[0][0]):
                yield f"# {source}"
            yield from (f"# {note}" for note in self._notes(message))
            yield f"{_code(message)} {_line(originals(message))}"

    def _notes(self, message: POEntry) -> Iterator[str]:
        if message.comment:
            yield message.comment
        if message.msgctxt not in (None, LESSON_CONTEXT):
            yield f"Context: {message.msgctxt}"
        for earlier in get_close_matches(message.msgid, self._dropped, n=1, cutoff=0.7):
            yield f"A similar message was: {_line(translations(self._dropped[earlier]))}"

    def merge(self, lines: Iterable[str]) -> list[str]:
        """Take the lines' translations, and save. Returns why any were refused."""
        by_code = {_code(each): each for each in self._file}
        refusals = []
        for line in lines:
            if line.strip() and not line.startswith("#"):
                code, _, text = line.partition(" ")
                refusals += [f"{code}: {fault}" for fault in self._take(by_code.get(code), text)]
        self._file.save(newline="\n")
        return refusals

    def _take(self, message: POEntry | None, text: str) -> list[str]:
        if message is None:
            return ["No message has this code. Its English may have changed."]
        forms = text.replace(_NEW_LINE, "\n").split(_BETWEEN_FORMS)
        if len(forms) != (n_forms := self._n_forms if message.msgid_plural else 1):
            return [f"The number of forms must be {n_forms}."]
        _fill(trial := copy(message), forms)
        if not (faults := list(differences(trial))):
            _fill(message, forms)
        return faults


def _code(message: POEntry) -> str:
    """It comes from the English, so a list stays good while other messages come and go."""
    return sha256(repr(key(message)).encode()).hexdigest()[:7]


def _line(forms: list[str]) -> str:
    return _BETWEEN_FORMS.join(forms).replace("\n", _NEW_LINE)


def _fill(message: POEntry, forms: list[str]) -> None:
    if message.msgid_plural:
        message.msgstr_plural = dict(enumerate(forms))
    else:
        message.msgstr = forms[0]
