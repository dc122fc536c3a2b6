"""Shows the page that the state names. A page is built when it is first wanted."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page


class Pages(QStackedWidget):
    export_asked = Signal(object)  # A Pane.
    page_made = Signal(str, object)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self.made = controller, dict[str, Page]()
        controller.store.changed.connect(self._refresh)
        self._refresh()

    def __getitem__(self, name: str) -> Any:
        if name not in self.made:
            kind = getattr(import_module(f"forestviz.gui.pages.{name}"), f"{name.capitalize()}Page")
            page = self.made[name] = kind(self._controller)
            self.addWidget(page)
            page.export_asked.connect(self.export_asked)
            self.page_made.emit(name, page)
        return self.made[name]

    @property
    def current(self) -> Page:
        return self.made[self._controller.store.state.page]

    def _refresh(self) -> None:
        if (page := self[self._controller.store.state.page]) is not self.currentWidget():
            for each in self.made.values():  # A hidden page must not set the window's least width.
                policy = QSizePolicy.Policy.Preferred if each is page else QSizePolicy.Policy.Ignored
                each.setSizePolicy(policy, policy)
            self.setCurrentWidget(page)
            page.main.setFocus()
