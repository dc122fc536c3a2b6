"""A lesson file. docs/teaching.md describes it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from forestviz.analysis.lessons.figures import unknown_figures
from forestviz.analysis.selection import Branches, Position
from forestviz.analysis.view import FormulaName, PageName
from forestviz.errors import DataError
from forestviz.learn.settings import DECLARED
from forestviz.table.generators import Generated
from forestviz.table.schema import Kind
from forestviz.text.messages import lessons as messages
from forestviz.text.messages.reading import cannot_be_opened

LESSON_SUFFIX = ".toml"
GENERATOR_CONTROLS = ("size", "noise", "flipped", "seed")
_MOST_BYTES = 1 << 20
Count = Annotated[int, Meta(ge=1, le=2**31)]
Choices = dict[str, Any]  # A `learner`, and settings by their Python names.


PaneName = Literal["tree", "dots", "table", "formula", "curve", "strip", "surface", "error"]


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    ask: str
    answer: str  # One of the choices, a number, or a figure that gives either.
    choices: tuple[str, ...] = ()  # Without any, the answer is typed.
    within: Annotated[float, Meta(ge=0)] = 0.0
    hint: str = ""
    because: str = ""  # Shown once the answer is right.


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    title: str = ""
    action: str = ""
    # These carry over to later steps.
    table: str | Generated | None = None
    target: str | None = None
    ignore: tuple[str, ...] | None = None
    kinds: dict[str, Kind] | None = None
    held_out: Annotated[float, Meta(ge=0, le=0.9)] | None = None
    model: Choices | None = None
    axes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)] | None = None
    # These are for one step only.
    pinned: Choices | None = None
    project: str | None = None  # Its table and its models stand in for all of the above but `axes`.
    view: dict[str, Any] | None = None  # Any other fields of `View`.
    page: PageName = "model"
    panes: tuple[PaneName, ...] | None = None
    controls: tuple[str, ...] | None = None
    inspector: bool = False
    paint: bool = False
    subject: Literal["model", "tree", "disagreement"] = "model"
    real: bool = False
    levels: Position = 0
    tree: Count = 1
    path: Branches | None = None
    trees: Count | None = None
    splits: Position | None = None
    row: Count | None = None
    formula: FormulaName | None = None
    candidate: str | None = None
    question: Question | None = None
    build: bool = False


class _File(Struct, forbid_unknown_fields=True):
    title: str
    step: Annotated[list[Step], Meta(min_length=1)]
    markdown: bool = False  # Otherwise * and $ are plain text.


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    steps: tuple[Step, ...]
    markdown: bool = False


def read_lesson(path: Path) -> Lesson:
    file = _parse(path)
    if next((step.table for step in file.step if step.table or not step.project), "") is None:
        raise DataError(messages.no_first_table(path.name))
    steps: list[Step] = []
    for step in file.step:
        steps.append(_following(steps[-1], step) if steps else step)
        if figures := unknown_figures(f"{step.text} {step.action}"):
            raise DataError(messages.no_such_figure(path.name, figures[0]))
        if controls := set(step.controls or ()) - {*DECLARED, *GENERATOR_CONTROLS, "learner"}:
            raise DataError(messages.no_such_control(path.name, min(controls)))
    return Lesson(path, file.title, tuple(steps), file.markdown)


def _parse(path: Path) -> _File:
    try:
        if path.stat().st_size <= _MOST_BYTES:
            return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _File)
    except OSError as error:
        raise DataError(cannot_be_opened(str(path), error.strerror)) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise DataError(messages.unreadable(path.name, str(error))) from None
    raise DataError(messages.too_large(path.name))


def _following(before: Step, step: Step) -> Step:
    """What was said of a table's columns ends with that table."""
    carried = (
        ("model",)
        if step.table is not None
        else ("model", "table", "target", "ignore", "kinds", "held_out", "axes")
    )
    return msgspec.structs.replace(
        step, **{name: getattr(before, name) for name in carried if getattr(step, name) is None}
    )
