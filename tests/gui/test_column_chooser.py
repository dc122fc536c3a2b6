"""Choosing columns, and the target, in a table that has many."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from forestviz.gui.panels.data.columns import ROW_HEIGHT
from forestviz.gui.widgets.searching import SearchMenu
from forestviz.table.samples import SAMPLES
from tests.gui.test_constraints import list_menu

pytestmark = pytest.mark.usefixtures("few_trees")

GARAGES = {f"Garage {number}" for number in range(5)}


@pytest.fixture
def wide(open_window):
    names = [*(f"room {number}" for number in range(55)), *sorted(GARAGES), "price"]
    app = open_window(pd.DataFrame(np.random.default_rng(0).random((60, len(names))), columns=names))
    app.window.resize(1280, 720)
    return app.settle()


def search(app, text):
    chooser = app.window.data.chooser
    app.qtbot.keyClicks(chooser.search, text)
    app.settle()
    return chooser


def scrolls(area):
    return area.verticalScrollBar().maximum() > 0


def test_a_few_columns_are_all_listed_with_nothing_more(penguins):
    penguins.window.resize(1280, 720)
    chooser = penguins.settle().window.data.chooser
    assert len(chooser.list.columns.names) == 7
    assert not scrolls(chooser.list)
    assert not chooser.search.isVisible()
    assert not chooser.expand.isVisible()


def test_the_list_and_the_panel_never_both_scroll(wide):
    window, chooser = wide.window, wide.window.data.chooser
    assert chooser.n_ticked.text == "60 of 60 ticked"
    assert not scrolls(chooser.list)
    assert not window.model.learner.visibleRegion().isEmpty()
    wide.click(chooser.expand)
    assert scrolls(chooser.list)
    assert not scrolls(window.settings)
    assert chooser.list.height() > 14 * ROW_HEIGHT
    assert set(chooser.list.columns.names[:14]) <= chooser.list.profiles.pictures.keys()
    assert len(chooser.list.profiles.pictures) < 25  # Only what is in sight is worked out.
    assert window.score.isVisible()
    wide.click(chooser.expand)
    assert not scrolls(chooser.list)
    assert not window.model.learner.visibleRegion().isEmpty()


def test_the_matches_of_a_search_are_unticked_and_ticked_together(wide):
    wide.click(wide.window.data.columns.viewport(), QPoint(60, ROW_HEIGHT // 2))
    chooser = search(wide, "gAr")
    assert (chooser.n_matches.text, chooser.tick.isEnabled()) == ("5 columns", False)
    wide.click(chooser.untick)
    assert wide.state.shown.run.dataset.task.ignored == GARAGES | {"room 0"}
    assert (chooser.n_ticked.text, chooser.search.text()) == ("54 of 60 ticked", "gAr")
    wide.click(chooser.tick)
    assert wide.state.request.task.ignored == {"room 0"}
    wide.choose(wide.window.menus.edit, "&Undo")
    assert chooser.n_ticked.text == "54 of 60 ticked"


def test_a_few_columns_are_kept_in_one_click_and_none_is_not_offered(wide):
    chooser = wide.window.data.chooser
    wide.click(chooser.expand)
    assert not chooser.untick.isEnabled()
    wide.click(search(wide, "garage").only)
    assert not chooser.untick.isEnabled()
    assert {column.name for column in wide.state.shown.run.dataset.schema} == GARAGES
    assert not wide.state.status.error


def test_the_keys_tick_a_match_and_escape_brings_the_settings_back(wide):
    chooser = search(wide, "garage")
    wide.press(chooser.search, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert wide.state.request.task.ignored == {"Garage 1"}
    search(wide, " 4")
    wide.press(chooser.search, Qt.Key.Key_Return)
    assert wide.state.request.task.ignored == {"Garage 1", "Garage 4"}
    search(wide, "?")
    wide.press(chooser.search, Qt.Key.Key_Return)
    assert (chooser.n_matches.text, chooser.untick.isEnabled()) == ("0 columns", False)
    wide.press(chooser.search, Qt.Key.Key_Escape)
    assert (chooser.search.text(), wide.window.model.isVisible()) == ("", True)


def test_using_only_one_column_unticks_those_that_the_search_hides_too(wide):
    search(wide, "garage")
    wide.choose(list_menu(wide, "Garage 2"), "Use only")
    assert len(wide.state.request.task.ignored) == 59


def test_another_table_ends_the_search(wide):
    chooser = search(wide, "garage")
    wide.window.controller.opening.open(next(each.path for each in SAMPLES if each.path.stem == "wine"))
    assert wide.settle().window.model.isVisible()
    assert (chooser.search.text(), chooser.n_ticked.text) == ("", "13 of 13 ticked")


def test_the_target_is_found_by_a_part_of_its_name(wide):
    target = wide.window.data.target
    wide.click(target)
    menu = wide.shown(SearchMenu)
    assert menu.focusWidget() is menu.search
    assert menu.list.currentIndex().data() == "price"
    assert menu.list.viewport().rect().intersects(menu.list.visualRect(menu.list.currentIndex()))
    wide.qtbot.keyClicks(menu.search, "RAGE")
    assert menu.count.text == "5 choices"
    wide.press(menu.search, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert (wide.state.shown.run.dataset.task.target, target.currentText()) == ("Garage 1", "Garage 1")
    assert wide.shown(QMenu) is None

    wide.click(target)
    menu = wide.shown(SearchMenu)
    wide.qtbot.keyClicks(menu.search, "no such")
    wide.press(menu.search, Qt.Key.Key_Return, Qt.Key.Key_Escape)
    assert (wide.shown(QMenu), target.currentText()) == (None, "Garage 1")

    wide.click(target)
    menu = wide.shown(SearchMenu)
    wide.qtbot.keyClicks(menu.search, "pri")
    wide.settle().click(menu.list.viewport(), QPoint(20, 8))
    assert wide.state.request.task.target == "price"
