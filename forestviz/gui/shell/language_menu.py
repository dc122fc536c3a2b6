"""View › Language."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from forestviz.gui.look.drawn_language import can_draw
from forestviz.gui.shell.base_window import change_language
from forestviz.text.catalogue import LANGUAGES, current_language
from forestviz.text.language import tr
from forestviz.text.preferred_language import SYSTEM, language_for, remember_choice, remembered_choice


class LanguageMenu(QMenu):
    def __init__(self, parent: QMenu) -> None:
        super().__init__(tr("Lan&guage"), parent)
        parent.addMenu(self)
        self.aboutToShow.connect(self._list)

    def _list(self) -> None:
        """Not at launch, since looking for a font takes time."""
        if self.isEmpty():
            names = {
                code: each.own_name if can_draw(code) else each.english_name
                for code, each in LANGUAGES.items()
            }
            group = QActionGroup(self)
            for choice, name in {SYSTEM: tr("As the &system"), **names}.items():
                action = group.addAction(self.addAction(name))
                action.setCheckable(True)
                action.setData(choice)
                action.triggered.connect(partial(_choose, choice))
        for action in self.actions():
            action.setChecked(action.data() == _choice_in_use())


def _choice_in_use() -> str:
    """`--language` outranks what is remembered."""
    choice = remembered_choice()
    return choice if language_for(choice) == current_language() else current_language()


def _choose(choice: str) -> None:
    remember_choice(choice)
    change_language(language_for(choice))
