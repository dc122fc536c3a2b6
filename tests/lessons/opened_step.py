"""A shipped lesson's step as a student first sees it."""

from dataclasses import replace
from functools import cache

import msgspec

from forestviz.analysis.lessons.figures import ABSENT, value_of
from forestviz.analysis.lessons.format import read_lesson
from forestviz.analysis.lessons.markup import Figure, plain
from forestviz.analysis.lessons.step_setup import set_up_step
from forestviz.analysis.lessons.step_text import opening_text
from forestviz.analysis.lessons.subject import Subject
from forestviz.resources import shipped_lessons
from forestviz.workers import Cancel

LESSONS = [read_lesson(path) for path in shipped_lessons()]
NAMES = [f"{number}.{place + 1}" for number, each in enumerate(LESSONS) for place in range(len(each.steps))]


class OpenedStep:
    def __init__(self, setup):
        self.setup, self.run, self.model = setup, setup.run, setup.run.model
        self.table = setup.run.dataset.source.frame
        self.subject = Subject.of(setup.run, setup.view, Cancel())
        self.pinned = setup.pinned and Subject.of(setup.pinned, setup.view, Cancel())
        self.text = opening_text(setup, Cancel())
        self.is_answered = False

    def __getitem__(self, figure):
        """A live figure, as it is written between braces."""
        name, _, argument = figure.removeprefix("pinned.").partition(" ")
        value = value_of(Figure(name, argument, figure.startswith("pinned.")), self.subject, self.pinned)
        assert value != ABSENT, figure
        return value.text if value.number is None else value.number

    def says(self, words):
        """Ties a number that was worked out here to the lesson's own words."""
        asked = self.text.question
        parts = (self.text.text, self.text.action, *((asked.ask, asked.hint, asked.because) if asked else ()))
        assert words in " ".join(map(plain, parts))

    def has_answer(self, answer):
        asked = self.text.question
        if asked.choices:
            right = [plain(each) for place, each in enumerate(asked.choices) if asked.is_right(place)]
            assert right == [answer]
        else:
            assert asked.is_right(f"{answer:.3f}")
            assert not asked.is_right(f"{answer + max(0.02, abs(answer) / 100):.3f}")
        self.is_answered = True

    def changed(self, **keys):
        """The same step once the student has changed something."""
        lesson, step = self.setup.lesson, self.setup.setup
        steps = (msgspec.structs.replace(step, **keys),)
        return OpenedStep(set_up_step(replace(lesson, steps=steps), 0, Cancel()))

    def with_settings(self, **settings):
        return self.changed(model=self.setup.setup.model | settings)

    def generated(self, **controls):
        return self.changed(table=replace(self.setup.setup.table, **controls))


@cache
def opened(name):
    number, place = map(int, name.split("."))
    return OpenedStep(set_up_step(LESSONS[number], place - 1, Cancel()))
