"""The window in Chinese. Whether there is a font for it is pretended, so these pass with and without one."""

import os
import re
import subprocess
import sys

import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.cli import main
from forestviz.gui.look import theme
from forestviz.gui.look.drawn_language import adopt_language
from forestviz.gui.shell.menus import MenuBar
from forestviz.gui.store import Store
from forestviz.gui.widgets.text import wrapped
from forestviz.resources import ASSETS, DATA, shipped_lessons
from forestviz.text.catalogue import current_language
from forestviz.text.preferred_language import remembered_choice
from tests.gui.exported import report_lines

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
    choose(penguins, "简体中文")
    assert len(penguins.state.results.full_run.model.trees) == 40


def test_a_students_answers_and_models_survive_a_change_of_language(open_window):
    app = open_window(shipped_lessons()[1])
    lesson = app.state.layout.lesson.lesson
    number = next(place for place, step in enumerate(lesson.steps) if step.question)
    app.window.controller.lesson.turn_to(lesson, number)
    app.settle().window.controller.lesson.show_hint()
    app.window.controller.settings.change("max_depth", 1)
    app.settle().window.lesson.turn(1)
    app.settle()
    choose(app, "简体中文")
    assert app.state.layout.lesson.number == number + 1
    app.window.lesson.turn(-1)
    assert app.settle().state.layout.attempt.wants_hint and app.state.request.settings.max_depth == 1


def test_wrapped_chinese_keeps_its_marks_with_their_letters(qapp):
    text = "在 329 个测试样本上，它找出了（其中）“大部分”样本。"
    for width in range(60, 200, 7):
        lines = wrapped(text, theme.font(13), width)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert len(lines) > 1 and not [line for line in lines if line[0] in "，。）”" or line[-1] in "（“"]


def test_a_plot_warns_if_it_needs_a_font(has_font):
    tree = fv.DecisionTreeClassifier().fit(pd.DataFrame({"密度": [1, 2]}), [0, 1]).trees_[0]
    has_font(False)
    with pytest.warns(UserWarning, match="fonts-noto-cjk"):
        fv.plot_tree(tree)


@pytest.mark.skipif(sys.platform != "linux", reason="It needs fontconfig.")
def test_a_computer_without_the_font_gets_an_english_report_and_the_reason(tmp_path):
    """Here nothing is pretended."""
    (fonts := tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{ASSETS / 'fonts'}</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    project, report = str(tmp_path / "w.forestviz"), tmp_path / "w.html"
    main(["train", str(DATA / "weather_nominal.csv"), "--target", "play", "--learner", "tree", "-o", project])
    done = subprocess.run(
        [sys.executable, "-m", "forestviz", "export", project, "-o", report, "--language", "zh"],
        env=os.environ | {"FONTCONFIG_FILE": str(fonts)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "The report is in English. No font on this computer has Chinese letters." in done.stderr
    assert '<html lang="en">' in report.read_text(encoding="utf-8")


def test_the_report_is_in_chinese(penguins):
    fv.set_language("zh")
    lines = report_lines(penguins.state)
    assert {
        "结论",
        "随机森林（15 棵 CART 树），基于 penguins.csv，含 258 个训练样本和 86 个测试样本。",
    } <= set(lines)
    assert not [line for line in lines if "。 " in line or re.search(r"\b(the|of|rows)\b", line)]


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
