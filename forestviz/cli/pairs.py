"""What `--set` and `--read` were given, as settings and as the reader's overrides."""

import ast
import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, get_type_hints

import msgspec

from forestviz.errors import DataError, SettingError
from forestviz.learn.settings import Settings
from forestviz.table.reading import ImportProblem, Overrides
from forestviz.table.schema import spell
from forestviz.text.language import tr

Pairs = Sequence[tuple[str, str]]

_WORDS = {"true": True, "false": False, "none": None, "null": None}
_READING_TYPES = get_type_hints(Overrides) | {"missing": list[str], "kinds": dict[str, str]}
_TEXT_OVERRIDES = ("sheet", "encoding", "separator", "decimal")  # A sheet may be called 2024.


def _value(text: str) -> Any:
    """As in Python, except that a word needs no quotes."""
    with suppress(ValueError, SyntaxError, TypeError):
        return ast.literal_eval(text.strip())
    return _WORDS.get(text.strip().casefold(), text)


def with_settings(settings: Settings, pairs: Pairs) -> Settings:
    offered = settings.offered()
    for name, text in pairs:
        if name not in offered:
            raise SettingError(
                tr(
                    "The learner “{learner}” has no setting “{name}” for this target. "
                    "Its settings are: {names}.",
                    learner=settings.learner,
                    name=name,
                    names=", ".join(sorted(offered)),
                )
            )
        value = _value(text)
        if isinstance(value, dict):
            value = tuple((spell(key), each) for key, each in value.items()) or None
        settings = replace(settings, **{name: value})
    return settings.checked()


def overrides_of(pairs: Pairs) -> Overrides:
    overrides: Any = {}
    for name, text in pairs:
        if name not in _READING_TYPES:
            names = ", ".join(_READING_TYPES)
            raise SettingError(
                tr("--read has no choice “{name}”. Its choices are: {names}.", name=name, names=names)
            )
        value = text.replace(r"\t", "\t") if name in _TEXT_OVERRIDES else _value(text)
        if name == "missing":
            value = list(map(spell, value)) if isinstance(value, list) else [text]
        try:
            overrides[name] = msgspec.convert(value, _READING_TYPES[name])
        except msgspec.ValidationError as error:
            problem = tr("--read {name} cannot be “{value}”: {reason}.", name=name, value=text, reason=error)
            raise SettingError(problem) from None
    return overrides


@contextmanager
def advising_read_options() -> Iterator[None]:
    """Where the window would offer buttons, name the options that do the same."""
    try:
        yield
    except ImportProblem as problem:
        options = [
            tr("({choice}: --read {option})", choice=label, option=shlex.join(map(_written, fix.items())))
            for label, fix in problem.fixes
            if None not in fix.values()
        ]
        raise DataError(" ".join([problem.cause, *options])) from None


def _written(pair: tuple[str, object]) -> str:
    name, value = pair
    return f"{name}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
