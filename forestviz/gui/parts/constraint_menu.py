"""The choice of a column's constraint, for any menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from forestviz.gui.control.controller import Controller
from forestviz.gui.store.state import State
from forestviz.gui.widgets.text import literal, tip
from forestviz.learn.directions import obstacle
from forestviz.text.descriptions.constraints import direction_choices
from forestviz.text.messages.constraints import needs_cart


def why_unavailable(state: State, name: str) -> str:
    """Empty if the column can be given a constraint."""
    assert state.results.dataset is not None
    reason = obstacle(state.results.dataset.training, name)
    return reason or ("" if state.request.settings.can_constrain else needs_cart())


def add_constraint_choices(menu: QMenu, controller: Controller, name: str) -> None:
    state = controller.store.state
    if state.results.dataset is None:
        return
    reason, current = why_unavailable(state, name), state.request.settings.directions.get(name, 0)
    menu.addSeparator()
    menu.setToolTipsVisible(bool(reason))
    for direction, text in direction_choices(state.results.dataset.classes).items():
        action = menu.addAction(literal(text), partial(controller.settings.constrain, name, direction))
        action.setCheckable(True)
        action.setChecked(direction == current)
        action.setEnabled(not reason or direction == 0)
        action.setToolTip(tip(reason))
