"""The three forms of a step: what it says, what it shows and what it asks."""

from functools import partial
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from forestviz.analysis.lessons.answers import readings
from forestviz.analysis.lessons.format import GENERATOR_CONTROLS, InspectorPart, Question, Step
from forestviz.gui.files.lessons.editing import Editing
from forestviz.gui.files.lessons.fields import LineField, TextField, Ticks, labelled
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.text import Paragraph
from forestviz.learn.settings import DECLARED, Settings
from forestviz.table.generators import Generated
from forestviz.text.descriptions import lesson_parts as names
from forestviz.text.language import tr

_NO_QUESTION = Question("", "")


class TextForm(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self.title = LineField()
        self.text = TextField(placeholder=tr("Explain one idea. A blank line starts a new paragraph."))
        self.action = TextField(3, tr("What should the student do or look at?"))
        parts = (tr("Title of the step"), self.title), (tr("Text"), self.text), (tr("Prompt"), self.action)
        self.setLayout(column(*(labelled(*each) for each in parts)))
        self.title.textEdited.connect(lambda text: editing.change_step(title=text))
        self.text.edited.connect(lambda text: editing.change_step(text=text))
        self.action.edited.connect(lambda text: editing.change_step(action=text))

    def show_step(self, step: Step) -> None:
        for name in ("title", "text", "action"):
            getattr(self, name).show_text(getattr(step, name))


class WindowForm(QWidget):
    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.panes = Ticks(tr("The usual ones"))
        self.inspector = Ticks(tr("No inspector"))
        self.controls = Ticks(tr("None"))
        self.extras = Ticks(tr("Nothing else"))
        self.paint = QCheckBox(tr("The student paints rows"))
        self.build = QCheckBox(tr("The student builds the tree by hand"))
        self.note = Paragraph(muted=True)
        self.setLayout(
            column(
                labelled(tr("Panes of the Model page"), self.panes),
                labelled(tr("Parts of the inspector"), self.inspector),
                labelled(tr("Settings that the student can change"), self.controls),
                labelled(tr("Also show"), self.extras),
                4,
                self.paint,
                self.build,
                None,
                self.note,
            )
        )
        self.note.set_text(
            tr("A step does not keep zooming, the sizes of panes, or a pane that fills the page.")
        )
        self.panes.chosen.connect(lambda ticked: editing.change_step(panes=ticked or None))
        self.controls.chosen.connect(lambda ticked: editing.change_step(controls=ticked or None))
        self.extras.chosen.connect(lambda ticked: editing.change_step(extras=ticked or None))
        self.inspector.chosen.connect(self._choose_parts)
        self.paint.clicked.connect(lambda wanted: editing.change_step(paint=wanted))
        self.build.clicked.connect(lambda wanted: editing.change_step(build=wanted))

    def _choose_parts(self, ticked: tuple[str, ...]) -> None:
        """The whole inspector and single parts of it exclude each other."""
        parts = tuple(each for each in get_args(InspectorPart) if each in ticked)
        self._editing.change_step(inspector=ticked[-1:] == (names.WHOLE,) or parts or False)

    def show_step(self, step: Step, settings: Settings | None) -> None:
        """`settings` are those of its model, once that has been trained."""
        parts = (names.WHOLE,) if step.inspector is True else step.inspector or ()
        self.panes.show_options(names.pane_names(), step.panes or ())
        self.inspector.show_options(names.inspector_part_names(), parts)
        self.extras.show_options(names.extra_names(), step.extras or ())
        self.controls.show_options(_controls(step, settings), step.controls or ())
        self.panes.setEnabled(step.page == "model")
        self.paint.setChecked(step.paint)
        self.build.setChecked(step.build)
        self.build.setEnabled(step.build or (settings is not None and settings.traits.is_single))


def _controls(step: Step, settings: Settings | None) -> dict[str, str]:
    useful = {"learner", *(step.controls or ())}
    if settings is not None:
        useful |= {name for name, each in settings.offered().items() if each.matters(settings)}
    if isinstance(step.table, Generated):
        useful |= {*GENERATOR_CONTROLS}
    labels = {"learner": tr("Learner")} | {name: each.label for name, each in DECLARED.items()}
    return {
        name: label for name, label in (labels | names.generator_control_names()).items() if name in useful
    }


class QuestionForm(QWidget):
    """A step has a question as soon as any of these is filled in."""

    def __init__(self, editing: Editing) -> None:
        super().__init__()
        self._editing = editing
        self.ask = TextField(2, tr("Leave this form empty for no question."))
        self.choices = TextField(placeholder=tr("If there are no choices, the student types a number."))
        self.answer = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.answer.setCompleter(None)  # type: ignore[arg-type]
        self.answer.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.within = LineField(placeholderText="0")
        self.within.setFixedWidth(110)
        self.hint = TextField(2)
        self.because = TextField(2)
        answers = row(
            labelled(tr("Answer: a choice, a number or a live figure"), self.answer),
            labelled(tr("Tolerance"), self.within),
        )
        self.setLayout(
            column(
                labelled(tr("Question"), self.ask),
                labelled(tr("Choices, one on each line"), self.choices),
                answers,
                labelled(tr("Hint, after a wrong answer"), self.hint),
                labelled(tr("Explanation, after the right answer"), self.because),
            )
        )
        for name in ("ask", "hint", "because"):
            getattr(self, name).edited.connect(partial(self._change, name))
        self.choices.edited.connect(self._change_choices)
        self.answer.editTextChanged.connect(lambda text: self._change("answer", text.strip()))
        self.within.textEdited.connect(self._change_tolerance)

    def _change(self, name: str, value: object) -> None:
        if (step := self._editing.step) is not None:
            question = replace(step.question or _NO_QUESTION, **{name: value})
            self._editing.change_step(question=None if question == _NO_QUESTION else question)

    def _change_choices(self, text: str) -> None:
        self._change("choices", choices := tuple(filter(None, map(str.strip, text.splitlines()))))
        self._show_answer(choices, self.answer.currentText())

    def _change_tolerance(self, text: str) -> None:
        if numbers := readings(text or "0"):
            self._change("within", abs(numbers[-1]))
        else:
            self._editing.told.emit(tr("The tolerance must be a number, such as 0.01 or 1%."), True)

    def _show_answer(self, choices: tuple[str, ...], answer: str) -> None:
        with QSignalBlocker(self.answer):
            self.answer.clear()
            self.answer.addItems(choices)
            self.answer.setEditText(answer)

    def show_step(self, step: Step) -> None:
        question = step.question or _NO_QUESTION
        for name in ("ask", "hint", "because"):
            getattr(self, name).show_text(getattr(question, name))
        self.choices.show_text("\n".join(question.choices))
        self.within.show_text(f"{question.within:g}" if question.within else "")
        self._show_answer(question.choices, question.answer)
