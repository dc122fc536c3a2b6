"""A lesson that is being written. Its pictures are in a working folder. Other files go by whole paths."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from forestviz.analysis.lessons.format import Lesson, Step, read_lesson
from forestviz.analysis.lessons.pictures import picture_path
from forestviz.errors import DataError
from forestviz.storage.atomic import check_writable, stamp_of, write_bytes
from forestviz.storage.lessons.copies import copy_into
from forestviz.storage.lessons.texts import as_edited, pictures_in, with_pictures_renamed
from forestviz.storage.lessons.writing import lesson_text, split_steps
from forestviz.table.samples import SAMPLES

_SAMPLE_NAMES = [each.name for each in SAMPLES]
_UNUSED_WITH_PROJECT = dict.fromkeys(("table", "target", "ignore", "kinds", "held_out", "model", "pinned"))


class DraftStep(Struct, frozen=True):
    step: Step
    typed: str = ""  # As it stood in the file, with its comments.


class Draft(Struct, frozen=True):
    title: str = ""
    steps: tuple[DraftStep, ...] = ()
    file: str = ""  # Where it was read or last saved.
    stamp: str = ""  # Of that file, then.
    head: str = ""  # What stood before the file's first step.
    names: dict[str, str] = {}  # By whole path, what the file called its tables and projects.

    def lesson_in(self, folder: Path) -> Lesson:
        """As the window can show it, given the working folder."""
        return Lesson(folder / self.name, self.title, tuple(each.step for each in self.steps), markdown=True)

    @property
    def name(self) -> str:
        return Path(self.file).name or "lesson.toml"

    def with_step(self, place: int, step: Step) -> "Draft":
        steps = list(self.steps)
        steps[place] = replace(steps[place], step=step)
        return replace(self, steps=tuple(steps))

    def with_step_added(self, place: int, step: Step) -> "Draft":
        return replace(self, steps=(*self.steps[:place], DraftStep(step), *self.steps[place:]))

    def without_step(self, place: int) -> "Draft":
        return replace(self, steps=self.steps[:place] + self.steps[place + 1 :])

    def with_step_moved(self, place: int, to: int) -> "Draft":
        steps = list(self.steps)
        steps.insert(to, steps.pop(place))
        return replace(self, steps=tuple(steps))


def file_of(step: Step) -> str | None:
    """The table or the project that a step reads."""
    is_file = isinstance(step.table, str) and step.table not in _SAMPLE_NAMES
    return step.project or (str(step.table) if is_file else None)


def _with_file(step: Step, name: str) -> Step:
    if step.project is not None:
        return replace(step, project=name, **_UNUSED_WITH_PROJECT)
    return replace(step, table=f"./{name}" if name in _SAMPLE_NAMES else name)


def open_draft(path: Path, folder: Path) -> Draft:
    """`folder` is the working folder."""
    path = path.expanduser().absolute()
    stamp, lesson, names, steps = stamp_of(path), read_lesson(path), {}, []
    head, typed = split_steps(path.read_text(encoding="utf-8-sig"), len(lesson.steps))
    for step in lesson.steps:
        if (name := file_of(step)) is not None:
            names[whole := str(path.parent / name)] = name
            step = _with_file(step, whole)
        steps.append(_with_pictures_copied(as_edited(step, lesson), path.parent, folder))
    title = lesson.translated(lesson.title)
    return Draft(title, tuple(map(DraftStep, steps, typed)), str(path), stamp, head, names)


def add_picture(file: Path, folder: Path) -> str:
    """Its name in the working folder, which needs no escapes in a text."""
    file = file.resolve()
    return copy_into(folder, picture_path(file.parent, file.name), re.sub(r"[^\w.-]+", "-", file.name))


def _with_pictures_copied(step: Step, source: Path, target: Path) -> Step:
    """One that cannot be read is left for the check of the whole lesson to name."""
    new_names = {}
    for name in pictures_in(step):
        with suppress(DataError):
            new_names[name] = _copy_picture(name, source, target)
    return with_pictures_renamed(step, new_names)


def _copy_picture(name: str, source: Path, target: Path) -> str:
    file = picture_path(source, name)
    inner = file.relative_to(source.resolve()).as_posix()
    copy = copy_into(target, file, inner)
    return name if copy == inner == Path(name).as_posix() else copy


def save_draft(draft: Draft, path: Path, folder: Path) -> Draft:
    """The files that it needs are copied beside it. Nothing is written unless the lesson would open again."""
    path = path.expanduser().absolute()
    check_writable(path)
    _check(draft, folder / path.name)
    names: dict[str, str] = {}
    steps = []
    for each in draft.steps:
        step = each.step
        if (whole := file_of(step)) is not None:
            names[whole] = names.get(whole) or _name_beside(path.parent, Path(whole), draft.names.get(whole))
            step = _with_file(step, names[whole])
        new_names = {name: _copy_picture(name, folder, path.parent) for name in pictures_in(step)}
        steps.append((with_pictures_renamed(step, new_names), each.typed))
    write_bytes(path, lesson_text(draft.title, draft.head, steps).encode())
    return replace(draft, file=str(path), stamp=stamp_of(path))


def _check(draft: Draft, trial: Path) -> None:
    for name in (name for each in draft.steps for name in pictures_in(each.step)):
        picture_path(trial.parent, name)
    write_bytes(trial, lesson_text(draft.title, "", [(each.step, "") for each in draft.steps]).encode())
    read_lesson(trial)


def _name_beside(folder: Path, file: Path, earlier_name: str | None) -> str:
    if earlier_name is not None and (folder / earlier_name).resolve() == file.resolve():
        return earlier_name
    return copy_into(folder, file, file.name)
