"""Questions about saving."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from forestviz.text.language import tr

Button = QMessageBox.StandardButton
Choices = dict[Button, tuple[str, Callable[[], None]]]  # Each has a label and an action.


def question_box(parent: QWidget, text: str, choices: Choices) -> QMessageBox:
    def answer() -> None:
        if (choice := box.standardButton(box.clickedButton())) in choices:
            choices[choice][1]()

    box = QMessageBox(parent)
    box.setWindowTitle("forestviz")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    for button, (label, _) in choices.items():
        box.addButton(button).setText(label)
    box.addButton(Button.Cancel).setText(tr("Cancel"))
    box.setDefaultButton(Button.Save)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.finished.connect(answer)
    return box


def ask_to_overwrite(
    parent: QWidget, path: Path, save_as: Callable[[], None], overwrite: Callable[[], None]
) -> None:
    text = tr(
        "Another window or program has changed “{name}” since you opened or saved it. "
        "If you replace the file, those changes will be lost.",
        name=path.name,
    )
    choices: Choices = {Button.Save: (tr("Save as…"), save_as), Button.Discard: (tr("Replace"), overwrite)}
    question_box(parent, text, choices).open()
