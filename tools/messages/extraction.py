"""Find the messages in the code and in the shipped lessons."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

from polib import POEntry

from forestviz.resources import ASSETS, shipped_lessons
from forestviz.text.language import LESSON_CONTEXT
from tools.messages.checks import key
from tools.messages.lessons import lesson_texts

ROOT = ASSETS.parent
_FIELDS = {  # What the first arguments of each function are.
    "tr": ("msgid",),
    "translatable": ("msgid",),
    "trn": ("msgid", "msgid_plural"),
    "tr_as": ("msgctxt", "msgid"),
    "trn_as": ("msgctxt", "msgid", "msgid_plural"),
}
_NOTE = "# Translators: "


@dataclass(frozen=True)
class Module:
    name: str
    lines: list[str]
    tree: ast.Module
    calls: list[ast.Call]  # Those that take a message, from the top down.

    @classmethod
    def parse(cls, name: str, source: str) -> "Module":
        tree = ast.parse(source)
        calls = [node for node in ast.walk(tree) if _called(node) in _FIELDS]
        return cls(name, source.splitlines(), tree, sorted(calls, key=lambda call: call.lineno))


@cache
def modules() -> list[Module]:
    sources = {path: path.read_text(encoding="utf-8") for path in sorted((ROOT / "forestviz").rglob("*.py"))}
    return [Module.parse(_name(path), text) for path, text in sources.items() if "language" in text]


def extract(code: list[Module] | None = None, lessons: list[Path] | None = None) -> list[POEntry]:
    """Every message, without a translation. By default, those of the whole program."""
    found: dict[object, POEntry] = {}
    for source, message in chain(
        *map(_of_module, modules() if code is None else code),
        *map(_of_lesson, shipped_lessons() if lessons is None else lessons),
    ):
        first = found.setdefault(key(message), message)
        first.comment = first.comment or message.comment
        if (source, "") not in first.occurrences:
            first.occurrences.append((source, ""))
    return list(found.values())


def unseen_messages(module: Module) -> Iterator[str]:
    """The calls whose message would reach no catalogue."""
    constants = _constants(module.tree)
    for call in module.calls:
        function = _called(call)
        texts = call.args[: len(_FIELDS[function])]
        if all(map(_is_text, texts)):
            continue
        if function != "tr" or not _may_be_marked(texts[0], constants):
            yield f"{module.name}:{call.lineno}: {ast.unparse(call)}"


def _of_module(module: Module) -> Iterator[tuple[str, POEntry]]:
    for call in module.calls:
        fields = _FIELDS[_called(call)]
        if all(map(_is_text, texts := call.args[: len(fields)])):
            message = POEntry(**dict(zip(fields, map(ast.literal_eval, texts), strict=True)))
            above = module.lines[call.lineno - 2].strip()
            message.comment = above.removeprefix(_NOTE) if above.startswith(_NOTE) else ""
            yield module.name, message


def _of_lesson(path: Path) -> Iterator[tuple[str, POEntry]]:
    for text in lesson_texts(path):
        yield f"assets/lessons/{path.name}", POEntry(msgctxt=LESSON_CONTEXT, msgid=text)


def _may_be_marked(node: ast.expr, constants: dict[str, ast.expr]) -> bool:
    """Whether it hands on a message from elsewhere, which `translatable` can have marked."""
    match node:
        case ast.Name(id=name) if name in constants:
            return _may_be_marked(constants[name], {})
        case ast.Name() | ast.Attribute():
            return True
        case ast.Subscript(value=whole):
            return _may_be_marked(whole, constants)
        case ast.Call(func=ast.Attribute(value=whole, attr="get"), args=[_, *default]):
            return all(_may_be_marked(each, constants) for each in (whole, *default))
        case ast.IfExp(body=first, orelse=second):
            return _may_be_marked(first, constants) and _may_be_marked(second, constants)
        case ast.Dict(values=items) | ast.Tuple(elts=items) | ast.List(elts=items):
            return all(_may_be_marked(each, constants) for each in items)
    return _called(node) == "translatable"


def _constants(tree: ast.Module) -> dict[str, ast.expr]:
    found = {}
    for statement in tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                found[name] = value
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                found[name] = value
    return found


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _name(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()
