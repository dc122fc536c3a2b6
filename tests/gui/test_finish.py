"""What every page owes its user: names for screen readers, a way by keyboard, help, and a memory."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QDialog, QMessageBox

from forestviz.gui.habits import Habits
from forestviz.gui.widgets.text import Line

PAGES = ["data", "model", "forest", "evaluate"]


def tab_stops(window):
    stops = []
    while window.focusNextChild() and (widget := window.focusWidget()) not in stops:
        stops.append(widget)
    return stops


@pytest.mark.parametrize("page", PAGES)
def test_tab_reaches_every_button_and_each_stop_has_a_name(penguins, page):
    penguins.turn_to(page)
    stops = tab_stops(penguins.window)
    buttons = [
        each
        for each in penguins.window.findChildren(QAbstractButton)
        if each.isVisible() and each.isEnabled()
    ]
    assert not [each.text() for each in buttons if each not in stops]
    unnamed = [
        each
        for each in stops
        if not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
    ]
    assert not unnamed


def test_help_lists_the_keys_and_the_version(penguins):
    penguins.choose(penguins.window.menus.help, "&Keys")
    texts = [line.text for line in penguins.shown(QDialog).findChildren(Line)]
    assert texts[texts.index("Train") + 1].endswith(("Return", "↵"))
    penguins.press(penguins.shown(QDialog), Qt.Key.Key_Escape)
    penguins.choose(penguins.window.menus.help, "&About")
    assert penguins.shown(QMessageBox).text().startswith("forestviz 0.")


def test_the_next_window_is_arranged_as_the_last_was_left(open_window):
    def arranged():
        app = open_window()
        Habits(app.window)
        app.turn_to("forest")
        return app, app.window.pages["forest"].importance

    app, pane = arranged()
    app.choose(app.window.menus.view, "&Inspector")
    usual = pane.width()
    app.drag(pane.parent().handle(1), QPoint(4, 50), QPoint(-96, 50))
    width = pane.width()
    assert width < usual - 90
    app.window.close()
    app, pane = arranged()
    assert not app.window.inspector.isVisible()
    assert pane.width() == width
    assert open_window().window.inspector.isVisible()  # A script's window starts as usual.
