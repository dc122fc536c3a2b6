"""A lesson as TOML. What has not changed in an existing file stays as it was typed, with its comments."""

import re
import tomllib
from collections.abc import Iterable, MutableMapping
from itertools import pairwise
from typing import Any

import msgspec
import tomlkit

from forestviz.analysis.lessons.format import Step

_STEP_START = re.compile(r"^(?:[ \t]*#.*\n)*[ \t]*\[\[[ \t]*step[ \t]*\]\]", re.MULTILINE)
_OF_TABLE = ("table", "target", "ignore", "kinds", "held_out", "axes")
_WORDS = ("title", "text", "action", "question")


def split_steps(text: str, n_steps: int) -> tuple[str, list[str]]:
    """The file's head, and each step with the comments above it. All are empty in any other layout."""
    edges = [0, *(found.start() for found in _STEP_START.finditer(text)), len(text)]
    head, *steps = parts = [text[start:end] for start, end in pairwise(edges)]
    return (head, steps) if len(steps) == n_steps and all(map(_is_toml, parts)) else ("", [""] * n_steps)


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def lesson_text(title: str, head: str, steps: Iterable[tuple[Step, str]]) -> str:
    """`head`, and the text beside each step, are as `split_steps` gave them, or empty."""
    document = tomlkit.parse(head.rstrip() + "\n")
    _update(document, {"title": title, "markdown": True})
    parts, before = [document.as_string()], None
    for step, typed in steps:
        document = tomlkit.parse((typed.rstrip() or "[[step]]") + "\n")
        table: Any = document["step"][0]
        _update(table, _stated(step, before, table.keys()))
        parts.append(document.as_string())
        # A step with a project leaves the model of the step before it to the one after it.
        before = msgspec.structs.replace(step, model=before.model) if step.project and before else step
    return "\n\n".join(part.strip() for part in parts) + "\n"


def _stated(step: Step, before: Step | None, typed: Iterable[str]) -> dict[str, Any]:
    """The fields that a step must state, since it would neither have them by default nor carry them over."""
    fields, usual = msgspec.to_builtins(step), msgspec.to_builtins(Step(""))
    if before is not None:
        carried = msgspec.to_builtins(before)
        usual["model"] = carried["model"]
        if step.model is None and before.model is not None and step.project is None:
            fields["model"] = {}
        # Only naming the table again takes back what was said of its columns.
        keeps_table = "table" not in typed and _is_same(fields["table"], carried["table"])
        if keeps_table and not any(fields[name] is None and carried[name] is not None for name in _OF_TABLE):
            usual |= {name: carried[name] for name in _OF_TABLE}
    needed = {name for name in fields if not _is_same(fields[name], usual[name])} | {"text", *typed}
    names = sorted(fields, key=lambda name: _WORDS.index(name) if name in _WORDS else -1)
    return {name: _brief(name, fields[name]) for name in names if name in needed and fields[name] is not None}


def _brief(name: str, value: Any) -> Any:
    if name == "question":
        return {key: each for key, each in value.items() if each or key in ("ask", "answer")}
    if name == "table" and isinstance(value, dict):
        return {key: each for key, each in value.items() if each is not None}
    return value


def _is_same(one: Any, other: Any) -> bool:
    """Python takes 1 for 1.0, but as a setting one is a count and the other the whole share."""
    return msgspec.json.encode(one, order="sorted") == msgspec.json.encode(other, order="sorted")


def _update(table: Any, fields: dict[str, Any]) -> None:
    typed = table.unwrap()
    for name in typed.keys() - fields.keys():
        del table[name]
    for name, value in fields.items():
        if name in typed and _is_unchanged(name, typed[name], value):
            continue
        if name == "question" and not isinstance(table.get(name), tomlkit.items.InlineTable):
            _update(table.setdefault(name, tomlkit.table()), value)
        else:
            table[name] = _item(value, may_break=True)


def _is_unchanged(name: str, typed: Any, value: Any) -> bool:
    """A made-up table may have been typed without its usual size and noise."""
    if name == "table" and isinstance(typed, MutableMapping):
        typed = _brief(name, msgspec.to_builtins(msgspec.convert({"text": "", name: typed}, Step).table))
    return _is_same(typed, value)


def _item(value: Any, may_break: bool = False) -> Any:
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({name: _item(each) for name, each in value.items()})
        return inline
    if isinstance(value, str) and may_break:
        return _text_item(value)
    return tomlkit.item(value)


def _text_item(text: str) -> Any:
    """In the plainest form that reads back the same: formulas are full of backslashes."""
    quotes = "'''\n{}'''" if "\n" in text else "'{}'"
    literal = quotes.format(text)
    if (
        re.search(r"[\\\n]", text)
        and _is_toml(line := f"a = {literal}")
        and tomllib.loads(line) == {"a": text}
    ):
        return tomlkit.value(literal)
    return tomlkit.string(text)
