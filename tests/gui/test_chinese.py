"""The window in Chinese. Whether there is a font for it is pretended, so these pass with and without one."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.gui.shell.menus import MenuBar
from forestviz.gui.shell.window_language import adopt_language
from forestviz.gui.store import Store
from forestviz.text.catalogue import current_language
from forestviz.text.preferred_language import remembered_choice

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture(autouse=True)
def has_font(qapp, monkeypatch):
    def pretend(has_one):
        monkeypatch.setattr("forestviz.gui.look.chinese_font.has_chinese_font", lambda: has_one)

    pretend(True)
    name = qapp.applicationName()
    qapp.setApplicationName("forestviz")
    yield pretend
    adopt_language("en")
    qapp.setApplicationName(name)


def languages(app):
    app.window.menus.languages.aboutToShow.emit()
    return {action.text(): action for action in app.window.menus.languages.actions()}


def choose(app, name):
    window, before = app.window, app.window.store
    languages(app)[name].trigger()
    app.qtbot.waitUntil(lambda: window.store is not before and len(window.findChildren(MenuBar)) == 1)
    app.settle()


def test_the_menu_changes_the_language_at_once_and_keeps_the_work(penguins, tmp_path):
    app, window = penguins, penguins.window
    window.document.save_to(path := tmp_path / "work.forestviz")
    app.settle()
    window.controller.pinning.pin()
    window.controller.settings.change("max_depth", 2)
    app.settle()
    window.controller.selection.select_tree(3)
    before, n_stores = app.settle().state, len(window.findChildren(Store))

    choose(app, "简体中文")
    assert (window.menus.file.title(), remembered_choice()) == ("文件(&F)", "zh")
    assert [name for name, action in languages(app).items() if action.isChecked()] == ["简体中文"]
    assert QApplication.translate("QPlatformTheme", "Cancel") == "取消"
    assert app.state.results.full_run is before.results.full_run
    assert (app.state.results.pinned, app.state.view) == (before.results.pinned, before.view)
    assert window.document.path == path and window.document.is_unsaved
    assert len(window.findChildren(Store)) == n_stores

    choose(app, "English")
    assert window.menus.file.title() == "&File"
    assert QApplication.translate("QPlatformTheme", "Cancel") == "Cancel"
    window.controller.travel(-1)
    assert app.settle().state.request.settings.max_depth is None


def test_a_fit_that_is_running_goes_on(penguins):
    penguins.window.controller.settings.change("n_estimators", 40)
    penguins.window.controller.training.train()
    penguins.window._build_again()
    assert len(penguins.settle().state.results.full_run.model.trees) == 40


def test_without_a_font_the_window_stays_in_english_and_says_why(has_font, open_window):
    has_font(False)
    fv.set_language("zh")
    app = open_window()
    notice = app.window.font_notice
    assert current_language() == "en" and "Simplified Chinese" in languages(app)
    assert notice.isVisible() and "fonts-noto-cjk" in notice.message.text()
    choose(app, "English")
    assert not app.window.font_notice.isVisible()


@pytest.mark.parametrize(
    ("column", "values", "has_one", "warns"),
    [
        ("色泽", "ab", False, True),
        ("c", "青绿", False, True),
        ("色泽", "青绿", True, False),
        ("c", "é√", False, False),
    ],
)
def test_a_chinese_table_needs_a_font(has_font, open_window, column, values, has_one, warns):
    has_font(has_one)
    app = open_window(pd.DataFrame({column: list(values) * 5, "y": ["p", "q"] * 5}), "y", page="data")
    assert app.window.font_notice.isVisible() == warns
