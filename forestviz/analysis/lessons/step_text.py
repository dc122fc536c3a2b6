"""All that a step says, in the current language and with its figures filled in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from forestviz.analysis.lessons.answers import is_right, written_value
from forestviz.analysis.lessons.figures import ABSENT, Value, value_of
from forestviz.analysis.lessons.format import Lesson, Question, Step
from forestviz.analysis.lessons.markup import Figure, Text, filled, lone_figure, parse, plain
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.subject import Subject
from forestviz.workers import Cancel

_Values = Callable[[Figure], Value]


@dataclass(frozen=True)
class Asked:
    ask: Text
    choices: tuple[Text, ...]
    hint: Text
    because: Text
    answer: Value  # In the file's own language.
    within: float
    right_choices: frozenset[int]

    @property
    def can_be_checked(self) -> bool:
        """Not if the answer is a figure that the model now lacks, or that no choice has."""
        return bool(self.right_choices) if self.choices else self.answer != ABSENT

    def is_right(self, given: int | str) -> bool:
        """A choice by its place, or a typed answer."""
        if isinstance(given, int):
            return given in self.right_choices
        return is_right(given, self.answer, self.within)


@dataclass(frozen=True)
class StepText:
    title: str  # Empty if the step has none.
    text: Text
    action: Text
    question: Asked | None


def step_text(lesson: Lesson, step: Step, subject: Subject, pinned: Subject | None) -> StepText:
    values: _Values = cache(partial(value_of, subject=subject, pinned=pinned))
    title = filled(parse(lesson.translated(step.title), False), lambda figure: values(figure).text)
    text, action = (_shown(lesson, each, values) for each in (step.text, step.action))
    question = None if step.question is None else _asked(lesson, step.question, values)
    return StepText(plain(title), text, action, question)


def opening_text(setup: StepSetup, cancel: Cancel) -> StepText:
    """As the step reads before anything is touched."""
    pinned = None if setup.pinned is None else Subject.of(setup.pinned, setup.view, cancel)
    return step_text(setup.lesson, setup.setup, Subject.of(setup.run, setup.view, cancel), pinned)


def _shown(lesson: Lesson, source: str, values: _Values, bold: bool = True) -> Text:
    text = parse(lesson.translated(source), lesson.markdown)
    return filled(text, lambda figure: values(figure).text, bold)


def _asked(lesson: Lesson, question: Question, values: _Values) -> Asked:
    def meaning(source: str) -> Value:
        if (figure := lone_figure(source)) is not None:
            return values(figure)
        return written_value(plain(filled(parse(source, lesson.markdown), lambda each: values(each).text)))

    answer = meaning(question.answer)
    if question.answer in question.choices:
        right = [each == question.answer or meaning(each).text == answer.text for each in question.choices]
    else:
        right = [is_right(meaning(each).text, answer, question.within) for each in question.choices]
    return Asked(
        ask=_shown(lesson, question.ask, values),
        choices=tuple(_shown(lesson, each, values, bold=False) for each in question.choices),
        hint=_shown(lesson, question.hint, values),
        because=_shown(lesson, question.because, values),
        answer=answer,
        within=question.within,
        right_choices=frozenset(place for place, each in enumerate(right) if each and answer != ABSENT),
    )
