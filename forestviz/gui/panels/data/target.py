"""Other ways to predict a number, and the line that says which one is in use."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.formula_dialog import ask_for_formula
from forestviz.gui.parts.formula_menu import add_formula_actions, toggle_logarithm
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button, temporary_menu
from forestviz.gui.widgets.text import aside, tip
from forestviz.text.language import tr


class TargetMenu(QToolButton):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        explanation = tr("Predict a yes or a no instead, or learn the logarithm")
        # Translators: this labels the choice between "Classes" and "A number", under "Predict".
        self.setText(tr("as") + " ▾")
        self.setObjectName("link")
        self.setToolTip(tip(explanation))
        self.setAccessibleName(explanation)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._offer)

    def _offer(self) -> None:
        if (task := self._controller.store.state.request.task) is not None:
            menu = temporary_menu(self)
            add_formula_actions(menu, self._controller, task.target, self.window())
            menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class TargetNote(QWidget):
    """It is shown for a target that comes from a formula, or whose logarithm is learned."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._formula_target: str | None = None
        self.line = aside()
        self.change = flat_button("")
        self.change.setObjectName("link")
        self.change.clicked.connect(self._change)
        self.setLayout(row(self.line, None, self.change, spacing=0))
        self.hide()
        controller.store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._controller.store.state
        if (dataset := state.results.dataset) is None:
            return
        is_logarithmic, derived = (
            state.request.settings.log_target,
            dataset.source.formulas.get(dataset.task.target),
        )
        self._formula_target = None if is_logarithmic or derived is None else dataset.task.target
        self.setVisible(is_logarithmic or derived is not None)
        if is_logarithmic:
            self.line.set_text(tr("Learned as its logarithm"))
        elif derived is not None:
            self.line.set_text(
                f"= {derived.formula.text}" if derived.formula.has_own_name else tr("From a formula")
            )
        self.change.setText(tr("Turn off") if is_logarithmic else tr("Change…"))
        self.change.setAccessibleName(self.change.text())

    def _change(self) -> None:
        if self._formula_target is None:
            toggle_logarithm(self._controller)
        else:
            ask_for_formula(self._controller, self.window(), replacing=self._formula_target)
