"""What macOS needs of the menus and hints, as far as it can be checked on any system."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenuBar, QWidget

from forestviz.gui.files.locations import set_recent
from forestviz.gui.shell.base_window import change_language
from forestviz.gui.widgets.text import Line
from tests.gui.driver import menu_entries

pytestmark = pytest.mark.usefixtures("few_trees")

Role = QAction.MenuRole


class MacKeys(QKeySequence):
    def toString(self, style):
        text = super().toString(self.SequenceFormat.PortableText)
        return text.replace("Ctrl+", "⌘").replace("Alt+", "⌥").replace("Shift+", "⇧")


@pytest.fixture
def mac(monkeypatch, open_window, tmp_path):
    monkeypatch.setattr("forestviz.gui.shell.menus.HAS_SYSTEM_BAR", True)
    monkeypatch.setattr("forestviz.gui.widgets.keys.QKeySequence", MacKeys)
    set_recent([tmp_path / name for name in ("settings.csv", "exit polls.csv", "about\tQ.csv")])
    yield open_window()
    change_language("en")


def test_one_bar_has_all_the_menus_and_none_starts_empty(mac):
    (bar,) = mac.window.findChildren(QMenuBar)
    assert bar.parent() is mac.window
    titles = [action.iconText() for action in bar.actions()]
    assert titles == ["File", "Edit", "Samples", "Model", "View", "Lessons", "Export", "Help"]
    for action in bar.actions():
        assert any(each.isVisible() and not each.isSeparator() for each in action.menu().actions())


def test_elsewhere_both_bars_stay_in_the_window(penguins):
    assert [bar.isNativeMenuBar() for bar in penguins.window.findChildren(QMenuBar)] == [False, False]
    assert "&Clear the selection\tEsc" in [action.text() for action in penguins.window.menus.edit.actions()]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_only_quit_and_about_move_and_no_label_holds_a_key(mac, language):
    if language != "en":
        before = mac.window.menus
        change_language(language)
        mac.qtbot.waitUntil(lambda: mac.window.menus is not before)
    menus = mac.settle().window.menus
    entries = [action for _, action in menu_entries(menus.bars)]
    assert len(menus.recent.actions()) == 5
    assert not [action.text() for action in entries if "\t" in action.text()]
    may_move = [action for top in menus.bars[0].actions() for action in top.menu().actions()]
    roles = {each.menuRole(): each for each in (*may_move, *menus.recent.actions())}
    assert roles.keys() == {Role.NoRole, Role.QuitRole, Role.AboutRole}
    assert roles[Role.QuitRole].shortcut() == QKeySequence("Ctrl+Q")
    assert "forestviz" in roles[Role.AboutRole].text()


def test_hints_name_the_keys_of_a_mac(mac):
    mac.turn_to("data")
    mac.choose(mac.window.menus.help, "&Keys")
    texts = [line.text for line in mac.shown(QDialog).findChildren(Line)]
    texts += [each.toolTip() for each in (*mac.window.findChildren(QWidget), mac.window.presenter.bar.larger)]
    assert not [text for text in texts if re.search(r"\b(Ctrl|Alt)\b", text)]
    for hint in ("(⌘F)", "(⌘D)", "(⌘2)", "(⌘+)", "(⌥1)", "⌘ with + − 0", "⌘ adds to the selection", "⌘⇧S"):
        assert any(hint in text for text in texts), hint


def test_the_keys_of_pages_and_playback_work_without_a_menu_entry(penguins):
    penguins.window.activateWindow()
    penguins.qtbot.waitUntil(penguins.window.isActiveWindow)
    penguins.press(penguins.canvas, Qt.Key.Key_Comma)
    assert penguins.state.shown.run.n_rounds == 14
    penguins.qtbot.keyClick(penguins.canvas, Qt.Key.Key_4, Qt.KeyboardModifier.AltModifier)
    assert penguins.settle().state.view.page == "explain"
