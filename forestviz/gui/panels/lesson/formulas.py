"""Typesets a lesson's formulas ahead of drawing them. Reading the file cannot, since this needs Qt."""

from forestviz.analysis.lessons.format import Lesson, Step
from forestviz.analysis.lessons.markup import Formula, parse, spans_of
from forestviz.errors import DataError
from forestviz.gui.widgets.typeset import typeset
from forestviz.text.messages.lessons import step_failed
from forestviz.workers import Cancel


def typeset_formulas(lesson: Lesson, step: Step) -> None:
    """`typeset` remembers them."""
    for source in step.texts:
        for span in spans_of(parse(lesson.translated(source), lesson.markdown)):
            if isinstance(span, Formula):
                typeset(span.latex, span.display)


def check_formulas(lesson: Lesson, cancel: Cancel) -> None:
    for number, step in enumerate(lesson.steps, start=1):
        cancel.check()
        try:
            typeset_formulas(lesson, step)
        except DataError as error:
            raise DataError(step_failed(lesson.path.name, number, str(error))) from None
