"""Every shipped lesson, worked from its first step to its last on a projector of 1366 × 768."""

import pytest
from PySide6.QtCore import Qt

from forestviz.resources import shipped_lessons
from tests.gui.painted_text import faults, present


def answer_wrongly_then_rightly(app, box):
    asked = box.asked
    for is_right, verdict in ((False, "That is not right."), (True, "That is right.")):
        if asked.choices:
            place = next(each for each in range(len(asked.choices)) if asked.is_right(each) == is_right)
            app.click(box.choices.buttons[place])
        else:
            box.field.setText(asked.answer.text if is_right else "123456")
            app.press(box.field, Qt.Key.Key_Return)
        assert box.verdict.text == verdict


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_every_step_can_be_read_and_its_question_answered(open_window, path):
    app = open_window(path)
    panel, steps = app.window.lesson, app.state.layout.lesson.lesson.steps
    for number, step in enumerate(steps):
        if number:
            app.click(panel.next)
        assert app.state.layout.lesson.number == number
        present(app).page.dots.canvas.animation.stop()  # On its way, a card may pass the edge.
        assert faults(app.window, may_elide=True) == [], step.title
        if step.question:
            answer_wrongly_then_rightly(app, panel.question)
