"""Shows the page that the state names. A page is built when it is first wanted."""

from functools import partial
from importlib import import_module
from typing import Any

import shiboken6
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.control.curve_completion import CurveCompleter
from forestviz.gui.pages.page import Page
from forestviz.gui.store.watch import Watch


class Pages(QStackedWidget):
    export_asked = Signal(object)  # A Pane.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.made = dict[str, Page]()
        self._watch = Watch()
        CurveCompleter(controller, self)
        controller.store.changed.connect(self._refresh)
        self._refresh()

    def __getitem__(self, name: str) -> Any:
        if name not in self.made:
            kind = getattr(import_module(f"forestviz.gui.pages.{name}"), f"{name.capitalize()}Page")
            page = self.made[name] = kind(self._controller)
            self.addWidget(page)
            page.export_asked.connect(self.export_asked)
        return self.made[name]

    @property
    def current(self) -> Page:
        page: Page = self[self._controller.store.state.view.page]
        return page

    def _retire(self, page: Page) -> None:
        """Work that it asked for may yet be delivered to it."""
        if self._controller.store.has_jobs:
            QTimer.singleShot(200, page, partial(self._retire, page))
        else:
            shiboken6.delete(page)

    def _refresh(self) -> None:
        if is_new := self._watch("look", self._controller.store.state.layout.is_dark):
            while self.made:
                self.removeWidget(old := self.made.popitem()[1])
                QTimer.singleShot(0, old, partial(self._retire, old))
        if (page := self[self._controller.store.state.view.page]) is not self.currentWidget() or is_new:
            for each in self.made.values():  # A hidden page must not set the window's least width.
                policy = QSizePolicy.Policy.Preferred if each is page else QSizePolicy.Policy.Ignored
                each.setSizePolicy(policy, policy)
            self.setCurrentWidget(page)
            page.main.setFocus()
