"""What every page owes its user: names for screen readers, a way by keyboard, room, help and a memory."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QDialog, QMessageBox

from forestviz.analysis.rowset import RowSet
from forestviz.gui.look import theme
from forestviz.gui.shell.habits import keep_habits
from forestviz.gui.widgets.text import Line, elide
from forestviz.resources import shipped_lessons
from forestviz.table.roles import Source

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
        keep_habits(app.window)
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


def test_a_presented_lesson_fits_the_screen_and_leads_to_the_next(open_window):
    first, second, *_ = shipped_lessons()
    app = open_window()
    for page in PAGES:
        app.turn_to(page)
    app.window.controller.open(first)
    app.settle().choose(app.window.menus.view, "&Present")
    screen = app.window.centralWidget()
    while app.state.lesson.lesson.path == first:
        assert screen.transform().m11() * app.window.columns.width() <= screen.width() + 2
        app.click(app.window.lesson.next)
    assert app.state.lesson.lesson.path == second


def test_the_surface_follows_rows_that_are_generated_further_out(penguins):
    penguins.choose(penguins.window.menus.shapes, "Spirals")
    penguins.type_into(penguins.window.generator.sliders["noise"], "3")
    low, high = penguins.surface.plot.box.viewRange()[0]
    assert penguins.state.problem.source.frame["x"].between(low, high).mean() > 0.99


def test_another_target_ends_the_selection(penguins):
    penguins.window.controller.select_rows(RowSet(np.arange(5), "Adelie taken for Gentoo"))
    penguins.window.controller.ask(target="sex")
    assert penguins.settle().state.rows is None


def test_a_column_of_one_value_is_not_the_usual_target():
    table = pd.DataFrame({"x": [1.5, 2, 3], "y": ["a", "b", "a"], "notes": ["called", None, None]})
    assert Source.of("table", table).usual_question().target == "y"


def test_a_long_name_gives_way_to_its_cut(qapp):
    assert elide("Average number of support tickets a month ≤ 5.5", theme.font(), 150).endswith("… ≤ 5.5")
    assert elide("age ≤ 5.5", theme.font(), 150) == "age ≤ 5.5"
