"""The commands of the menus: their keys, and when each applies."""

from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction, QActionEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from forestviz.gui.store import Store
from forestviz.gui.store.state import State

Condition = Callable[[State], object]


def has_table(state: State) -> bool:
    return state.results.dataset is not None


def has_model(state: State) -> bool:
    return state.shown.run is not None


def has_many_trees(state: State) -> bool:
    return state.results.full_run is not None and not state.results.full_run.model.is_single_tree


class Menu(QMenu):
    """Its entries stay in it, unless they are given a role.

    Qt would move any whose text starts like "Settings", "About" or "Exit" to the application menu of macOS.
    """

    def submenu(self, title: str) -> "Menu":
        self.addMenu(menu := Menu(title, self))
        return menu

    def actionEvent(self, event: QActionEvent) -> None:
        super().actionEvent(event)
        if event.type() == QEvent.Type.ActionAdded:
            event.action().setMenuRole(QAction.MenuRole.NoRole)


class Commands:
    def __init__(self, window: QWidget, store: Store) -> None:
        self._window = window
        self._store = store
        self._rules: list[tuple[Callable[[bool], None], Condition]] = []
        self.with_keys: list[QAction] = []

    def add(
        self,
        menu: QWidget,
        text: str,
        act: Callable[[], object],
        key: str | QKeySequence.StandardKey = "",
        when: Condition | None = None,
        listed: Condition | None = None,
        ticked: Condition | None = None,
    ) -> QAction:
        """It is grey unless `when` holds, and absent unless `listed` does."""
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setCheckable(ticked is not None)
        if key:
            action.setShortcuts(
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
            self._window.addAction(action)  # So that its key works while the bar is hidden.
            self.with_keys.append(action)
        for show, condition in (
            (action.setVisible, listed),
            (action.setEnabled, when),
            (action.setChecked, ticked),
        ):
            if condition is not None:
                self._rules.append((show, condition))
        return action

    def refresh(self) -> None:
        for show, condition in self._rules:
            show(bool(condition(self._store.state)))
