"""A lesson file. docs/lessons.md describes it."""

import math
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from forestviz.analysis.lessons.answers import readings
from forestviz.analysis.lessons.figures import FIGURES
from forestviz.analysis.lessons.markup import Figure, Picture, Span, lone_figure, parse, spans_of
from forestviz.analysis.lessons.pictures import picture_path
from forestviz.analysis.selection import Branches, Position
from forestviz.analysis.view import FormulaName, PageName
from forestviz.errors import DataError
from forestviz.learn.settings import DECLARED
from forestviz.learn.traits import TRAITS
from forestviz.resources import shipped_lessons
from forestviz.table.generators import Generated
from forestviz.table.schema import Kind
from forestviz.text.language import tr_lesson
from forestviz.text.messages import lessons as messages
from forestviz.text.messages.files import cannot_be_opened

LESSON_SUFFIX = ".toml"
GENERATOR_CONTROLS = ("size", "noise", "flipped", "seed")
_MOST_BYTES = 1 << 20
Count = Annotated[int, Meta(ge=1, le=2**31)]
Choices = dict[str, Any]  # A `learner`, and settings by their Python names.


PaneName = Literal["tree", "dots", "table", "formula", "curve", "strip", "surface", "error"]
NodePart = Literal[
    "summary", "reason", "candidates", "ratio", "held_out", "wins", "gain_curve", "arithmetic", "edit"
]
RowPart = Literal["prediction", "path", "votes", "contributions", "what_if"]
InspectorPart = Literal[NodePart, RowPart]
Extra = Literal["score", "edits", "comparison", "timeline"]  # The score panel, and three bars.
_MOST_CHOICES = 8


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
    inspector: bool | tuple[InspectorPart, ...] = False
    extras: tuple[Extra, ...] | None = None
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

    @property
    def texts(self) -> tuple[str, ...]:
        """All that the step shows in words."""
        asked = self.question
        of_question = () if asked is None else (asked.ask, *asked.choices, asked.hint, asked.because)
        return tuple(filter(None, (self.title, self.text, self.action, *of_question)))

    def spans(self, markdown: bool) -> Iterator[Span]:
        """Of those texts, and of the answer."""
        answer = "" if self.question is None else self.question.answer
        return (span for source in (*self.texts, answer) for span in spans_of(parse(source, markdown)))


class _File(Struct, forbid_unknown_fields=True):
    title: str
    step: Annotated[list[dict[str, Any]], Meta(min_length=1)]
    markdown: bool = False  # Otherwise * and $ are plain text.


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    steps: tuple[Step, ...]
    markdown: bool = False

    def translated(self, text: str) -> str:
        """Only the shipped lessons have translations."""
        return tr_lesson(text) if text and self.path.resolve() in _shipped() else text

    def extras_of(self, step: Step) -> tuple[Extra, ...]:
        """Files from before `markdown` could not ask for any, and had them all."""
        if step.extras is not None:
            return step.extras
        return () if self.markdown or step.build else get_args(Extra)


@cache
def _shipped() -> frozenset[Path]:
    return frozenset(path.resolve() for path in shipped_lessons())


def read_lesson(path: Path) -> Lesson:
    file = _parse(path)
    steps: list[Step] = []
    for number, fields in enumerate(file.step, start=1):
        try:
            step = _step(fields)
            steps.append(_following(steps[-1], step) if steps else step)
            check_text(step, path, file.markdown)
            _check_names(step)
            _check_building(steps[-1])
        except DataError as error:
            raise DataError(messages.step_failed(path.name, number, str(error))) from None
        if steps[-1].table is None and step.project is None:
            raise DataError(messages.no_first_table(path.name))
    return Lesson(path, file.title, tuple(steps), file.markdown)


def _step(fields: dict[str, Any]) -> Step:
    if unknown := fields.keys() - Step.__struct_fields__:
        raise DataError(messages.no_such_key(min(unknown), _likeliest(min(unknown), Step.__struct_fields__)))
    if isinstance(question := fields.get("question"), dict):
        fields["question"] = question | {
            key: _as_text(question[key]) for key in question.keys() & {"answer", "choices"}
        }
    try:
        return msgspec.convert(fields, Step)
    except msgspec.ValidationError as error:
        raise DataError(messages.bad_value(str(error).replace("`$.", "`"))) from None


def _as_text(value: Any) -> Any:
    """A number needs no quotes."""
    if isinstance(value, list):
        return [_as_text(each) for each in value]
    return str(value) if type(value) in (int, float) else value


def _likeliest(name: str, names: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, names, n=1)), None)


def _check_names(step: Step) -> None:
    """Those that need no table, so that a later step does not fail in front of a class."""
    if controls := set(step.controls or ()) - {*DECLARED, *GENERATOR_CONTROLS, "learner"}:
        raise DataError(messages.no_such_control(min(controls)))
    for choices in filter(None, (step.model, step.pinned)):
        if (learner := choices.get("learner", "forest")) not in list(TRAITS):
            raise DataError(messages.no_such_learner(learner, TRAITS))
        if unknown := choices.keys() - {*DECLARED, "learner"}:
            raise DataError(messages.unknown_setting(min(unknown), _likeliest(min(unknown), DECLARED)))


def check_text(step: Step, path: Path, markdown: bool) -> None:
    """Its figures, its pictures and its question. `path` is the lesson's."""
    for span in step.spans(markdown):
        if isinstance(span, Figure) and span.name not in FIGURES:
            raise DataError(messages.no_such_figure(span.name, _likeliest(span.name, FIGURES)))
        if isinstance(span, Picture):
            picture_path(path.parent, span.file)
    if step.question is not None:
        _check_question(step.question)


def _check_question(question: Question) -> None:
    choices, answer = question.choices, question.answer
    if not question.ask.strip():
        raise DataError(messages.nothing_asked())
    if not math.isfinite(question.within):
        raise DataError(messages.endless_tolerance())
    n_different = len({each.strip() for each in choices} - {""})
    if choices and not 2 <= n_different == len(choices) <= _MOST_CHOICES:
        raise DataError(messages.unusable_choices(_MOST_CHOICES))
    if lone_figure(answer) is not None:
        return
    if choices and answer not in choices:
        raise DataError(messages.answer_is_no_choice(answer))
    if not choices and not readings(answer):
        raise DataError(messages.answer_is_no_number(answer))


def _check_building(step: Step) -> None:
    if not step.build:
        return
    if step.project is None and (step.model or {}).get("learner") != "tree":
        raise DataError(messages.building_needs_one_tree())
    if step.pinned is not None:
        raise DataError(messages.building_with_pinned())


def _parse(path: Path) -> _File:
    try:
        if path.stat().st_size <= _MOST_BYTES:
            return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _File)
    except OSError as error:
        raise DataError(cannot_be_opened(str(path), error)) from None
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
