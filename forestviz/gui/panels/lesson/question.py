"""A step's question, with its choices or a field, and what is said of the answer."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from forestviz.analysis.lessons.answers import readings
from forestviz.analysis.lessons.markup import Text, words
from forestviz.analysis.lessons.step_text import Asked
from forestviz.analysis.lessons.work import Answer, Attempt
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.panels.lesson.choices import Choice, Choices
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.rich_text import RichText
from forestviz.gui.widgets.text import Line
from forestviz.text.language import tr

_LONGEST_ANSWER = 200


class QuestionBox(QWidget):
    answered = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._lesson = controller.lesson
        self._watch = Watch()
        self.asked: Asked | None = None
        self.ask = RichText(bold=True)
        self.choices = Choices()
        self.field = QLineEdit(maxLength=_LONGEST_ANSWER, placeholderText=tr("Your answer"))
        self.field.setAccessibleName(tr("Your answer"))
        self.field.setStyleSheet("font-size: 15px; padding: 5px 8px")
        self.check = QPushButton(tr("Check"))
        self.verdict = Line(size=14, bold=True)
        self.hint_button = flat_button(tr("Show a hint"))
        self.hint_button.setObjectName("link")
        self.remark = RichText()
        self._typing = boxed(row(self.field, self.check))
        self._outcome = boxed(row(self.verdict, None, self.hint_button))
        self.setLayout(column(self.ask, self.choices, self._typing, self._outcome, self.remark, spacing=6))
        self.choices.chosen.connect(self._answer)
        self.field.returnPressed.connect(self.check.click)
        self.check.clicked.connect(lambda: self._answer(self.field.text().strip()))
        self.hint_button.clicked.connect(self._show_hint)
        self.hide()

    def show_question(self, asked: Asked | None, attempt: Attempt, size: int, folder: Path) -> None:
        self.asked = asked
        self.setVisible(asked is not None)
        if asked is None:
            return
        answers = [each for each in attempt.answers if each.expected == asked.answer.text]
        last = answers[-1] if answers else None
        self.ask.set_size(size)
        self.ask.show_text(asked.ask, folder)
        choices = [_marked(text, place, answers) for place, text in enumerate(asked.choices)]
        self.choices.show_choices(choices, size - 1, folder)
        self._typing.setVisible(not choices)
        if self._watch("typed", last) and last is not None and not choices:
            self.field.setText(str(last.given))
        for part in (self.choices, self._typing):
            part.setEnabled(asked.can_be_checked)
        self.verdict.setVisible(last is not None)
        is_right = last is not None and last.is_right
        self.verdict.set_text(
            tr("That is right.") if is_right else tr("That is not right."),
            theme.SUCCESS if is_right else theme.DANGER,
        )
        self.hint_button.setVisible(bool(asked.hint) and not is_right and not attempt.wants_hint)
        self._outcome.setVisible(not (self.verdict.isHidden() and self.hint_button.isHidden()))
        self.remark.set_size(size - 1)
        self.remark.show_text(_remark(asked, last, attempt.wants_hint), folder)

    def clear(self) -> None:
        self._watch = Watch()
        self.field.clear()

    def _show_hint(self) -> None:
        if self.hint_button.hasFocus():  # It is about to go, and the answer is what comes next.
            (self.choices.buttons[0] if self.choices.isVisible() else self.field).setFocus()
        self._lesson.show_hint()
        self.answered.emit()

    def _answer(self, given: int | str) -> None:
        if self.asked is not None and given != "":
            self._lesson.answer(self.asked, given)
            self.answered.emit()


def _marked(text: Text, place: int, answers: list[Answer]) -> Choice:
    """The signs say the same as the colours, for those who cannot tell these apart."""
    verdicts = {each.given: each.is_right for each in answers}
    if place not in verdicts:
        return Choice(text)
    return Choice(text, "✓", "right") if verdicts[place] else Choice(text, "✗", "wrong")


def _remark(asked: Asked, last: Answer | None, wants_hint: bool) -> Text:
    if not asked.can_be_checked:
        return words(tr("This question does not apply to the current model or selection."))
    if last is not None and last.is_right:
        return asked.because
    hint = asked.hint if wants_hint else ()
    if last is not None and asked.answer.number is not None and not readings(str(last.given)):
        return words(tr("Type a number, such as 0.25, 25% or 1/4.")) + hint
    return hint
