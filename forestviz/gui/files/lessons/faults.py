"""What would spoil a step for its reader."""

from forestviz.analysis.lessons.format import Lesson, Step, check_text
from forestviz.analysis.lessons.step_text import StepText
from forestviz.errors import DataError
from forestviz.gui.widgets.rich_text import TextLayout
from forestviz.text.language import tr


def fault_in(lesson: Lesson, step: Step, text: StepText) -> str:
    """The first one, if there is any. `text` is the step's, filled in."""
    try:
        check_text(step, lesson.path, lesson.markdown)
    except DataError as error:
        return str(error)
    blocks = text.text + text.action
    if (asked := text.question) is not None:
        if not asked.can_be_checked:
            return tr("With this model, none of the question's answers is right.")
        blocks = sum(asked.choices, blocks + asked.ask + asked.hint + asked.because)
    return next(iter(TextLayout(blocks, 300, 14, lesson.path.parent).faults), "")
