"""The texts of a lesson that need a translation."""

import re
from collections.abc import Iterator
from pathlib import Path

from forestviz.analysis.lessons.format import Step, read_lesson
from forestviz.analysis.lessons.step_setup import dataset_of

_FIGURE_OR_FORMULA = re.compile(r"\$[^$]*\$|\{[^{}]*\}")


def lesson_texts(path: Path) -> Iterator[str]:
    lesson = read_lesson(path)
    yield lesson.title
    for step in lesson.steps:
        yield from filter(None, _step_texts(step, path.parent))


def _step_texts(step: Step, folder: Path) -> Iterator[str]:
    yield from (step.title, step.text, step.action)
    if (question := step.question) is None:
        return
    yield question.ask
    if worded := list(filter(_has_words, question.choices)):
        frame = dataset_of(step, folder).source.frame
        of_table = {*frame.columns, *map(str, frame.to_numpy().ravel())}
        yield from (choice for choice in worded if choice not in of_table)
    yield from (question.hint, question.because)


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, _FIGURE_OR_FORMULA.sub("", text)))
