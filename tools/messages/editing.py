"""Update a catalogue, and exchange its messages as numbered lines."""

from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path

import polib
from polib import POEntry

from tools.messages.checks import differences, key, originals

_BETWEEN_FORMS = " || "
_NEW_LINE = "↵"


class Catalogue:
    def __init__(self, path: Path) -> None:
        self.messages = polib.pofile(str(path), encoding="utf-8", wrapwidth=0)
        rule = self.messages.metadata["Plural-Forms"]
        self._n_forms = int(rule.removeprefix("nplurals=").partition(";")[0])

    def update(self, wanted: Iterable[POEntry]) -> None:
        """It then holds the wanted messages alone, in their order, with the translations that it had."""
        known = {key(each): each for each in self.messages if each.translated()}
        self.messages[:] = map(copy, wanted)
        for message in self.messages:
            if old := known.get(key(message)):
                message.msgstr, message.msgstr_plural = old.msgstr, old.msgstr_plural
                message.tcomment = old.tcomment
            else:
                _fill(message, [""] * self._n_forms)
        self.messages.save()

    def missing_lines(self) -> Iterator[str]:
        """A message's number is its place in the file, so it holds until the next update."""
        source = ""
        for number, message in enumerate(self.messages, start=1):
            if message.translated():
                continue
            if source != (source := message.occurrences[0][0]):
                yield f"# {source}"
            if message.comment:
                yield f"# {message.comment}"
            yield f"{number} " + _BETWEEN_FORMS.join(originals(message)).replace("\n", _NEW_LINE)

    def merge(self, lines: Iterable[str]) -> list[str]:
        """Take numbered translations. Returns why any were refused."""
        wanted = [line for line in lines if line.strip() and not line.startswith("#")]
        refusals = [refusal for line in wanted for refusal in self._take(line)]
        self.messages.save()
        return refusals

    def _take(self, line: str) -> list[str]:
        number, _, text = line.partition(" ")
        if not (number.isdecimal() and 1 <= int(number) <= len(self.messages)):
            return [f"This line does not start with a message's number: {line}"]
        message = copy(self.messages[int(number) - 1])
        forms = text.replace(_NEW_LINE, "\n").split(_BETWEEN_FORMS)
        if len(forms) != (self._n_forms if message.msgid_plural else 1):
            return [f"{number}: The number of forms is wrong."]
        _fill(message, forms)
        if faults := list(differences(message)):
            return [f"{number}: {fault}" for fault in faults]
        self.messages[int(number) - 1] = message
        return []


def _fill(message: POEntry, forms: list[str]) -> None:
    if message.msgid_plural:
        message.msgstr_plural = dict(enumerate(forms))
    else:
        message.msgstr = forms[0]
