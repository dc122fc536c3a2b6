"""A lesson's panel, worked as a student would. The gains of the weather table are Quinlan's."""

import re

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMessageBox, QWidget

from forestviz.analysis.lessons.markup import plain
from forestviz.gui.widgets.text import PaintedWidget
from tests.gui.driver import answer

Key = Qt.Key
WEATHER = 'table = "weather_nominal"\nheld_out = 0\nmodel = {learner = "tree", algorithm = "id3"}\n'
MOONS = 'table = {shape = "moons", size = 60}\nmodel = {learner = "tree", max_depth = 2}\n'
BUILD = 'build = true\npanes = ["dots", "formula"]\nformula = "gain"\n'
OUTLOOK, TEMPERATURE, HUMIDITY, WINDY = range(4)


@pytest.fixture
def open_lesson(open_window, tmp_path):
    def open_one(*steps):
        worded = (each if each.startswith("text") else f'text = "Words."\n{each}' for each in steps)
        body = "".join(f"[[step]]\n{each}\n" for each in worded)
        (path := tmp_path / "lesson.toml").write_text(
            f'title = "T"\nmarkdown = true\n{body}', encoding="utf-8"
        )
        app = open_window(path)
        app.panel = app.window.lesson
        return app

    return open_one


def there_and_back(app):
    app.click(app.panel.next)
    assert not app.panel.footer.again.isVisible()
    app.click(app.panel.back)


def notes(choices):
    return [each.choice.note for each in choices.buttons if each.isVisible()]


def type_answer(app, text):
    app.panel.question.field.setText(text)
    app.press(app.panel.question.field, Key.Key_Return)


def split_on(app, *columns):
    for column in columns:
        app.click(app.panel.builder.columns.buttons[column])
        app.click(app.panel.builder.use)


def tree_of(app):
    return app.state.results.full_run.model.trees[0]


# Questions


def test_a_choice_is_marked_and_explained_and_survives_turning(open_lesson):
    app = open_lesson(
        WEATHER + '[step.question]\nask = "Which gains {gain}?"\nchoices = ["windy", "outlook"]\n'
        'answer = "{column}"\nhint = "Look at the *root*."\nbecause = "Windy gains {gain windy}."',
        "",
    )
    box = app.panel.question
    assert plain(box.ask.text) == "Which gains 0.247?"
    assert not box.verdict.isVisible()
    app.click(box.choices.buttons[0])
    assert (box.verdict.text, notes(box.choices), box.remark.text) == ("That is not right.", ["✗", ""], ())
    app.click(box.hint_button)
    assert plain(box.remark.text) == "Look at the root."
    app.click(box.choices.buttons[1])
    there_and_back(app)
    assert (box.verdict.text, notes(box.choices)) == ("That is right.", ["✗", "✓"])
    assert plain(box.remark.text) == "Windy gains 0.048."
    app.click(app.panel.footer.again)
    assert (box.verdict.isVisible(), notes(box.choices), box.remark.text) == (False, ["", ""], ())


def test_a_typed_answer_follows_the_live_model(open_lesson):
    app = open_lesson(
        MOONS + 'controls = ["max_depth"]\nquestion = {ask = "How deep?", answer = "{depth}"}', ""
    )
    box = app.panel.question
    type_answer(app, "two")
    assert "Type a number" in plain(box.remark.text)
    type_answer(app, "２")
    assert box.verdict.text == "That is right."
    app.click(app.panel.next)
    assert not box.isVisible()
    app.click(app.panel.back)
    assert (box.field.text(), box.verdict.isVisible()) == ("２", True)
    app.set("max_depth", "1")
    assert not box.verdict.isVisible()
    type_answer(app, "2")
    assert box.verdict.text == "That is not right."


def test_a_step_is_worked_with_keys_alone(open_lesson):
    app = open_lesson(WEATHER + 'question = {ask = "?", choices = [4, 5, 6], answer = 5}', BUILD)
    app.window.activateWindow()
    app.qtbot.waitUntil(app.window.isActiveWindow)

    def press(*keys):
        for key in keys:
            app.press(QApplication.focusWidget(), key)

    app.panel.close_button.setFocus()
    press(Key.Key_Tab, Key.Key_Tab, Key.Key_Return)
    assert notes(app.panel.question.choices) == ["", "✓", ""]
    press(Key.Key_PageDown)
    app.panel.close_button.setFocus()
    press(Key.Key_Tab, Key.Key_Down, Key.Key_Down, Key.Key_Return, Key.Key_Tab, Key.Key_Tab, Key.Key_Return)
    assert app.state.shown.routed.column_name(0) == "humidity"
    assert QApplication.focusWidget() is app.panel.builder.columns.buttons[0]


# Text


def test_long_text_wraps_and_scrolls_and_the_outcome_comes_into_sight(open_lesson, tmp_path):
    Image.new("RGB", (900, 300), "red").save(tmp_path / "red.png")
    text = "决策树是一种常见的机器学习方法" * 40 + r" $H$\n\n$$\\frac{1}{2}$$\n\n![Red](red.png)"
    app = open_lesson(f'text = "{text}"\n{WEATHER}question = {{ask = "?", answer = 1, because = "So."}}', "")
    area, shown = app.window.settings, app.panel.text
    picture = app.picture(shown)
    assert shown.width() < area.width() < 450
    assert shown.laid_out(shown.width()).faults == []
    assert picture.pixelColor(5, picture.height() - 20).name() == "#ff0000"
    assert area.verticalScrollBar().maximum() > 0
    assert not app.panel.next.visibleRegion().isEmpty()
    type_answer(app, "1")
    app.qtbot.waitUntil(lambda: not app.panel.question.remark.visibleRegion().isEmpty())
    app.click(app.panel.next)
    assert (app.panel.place.text, area.verticalScrollBar().value()) == ("Step 2 of 2", 0)


def test_a_faulty_formula_in_a_later_step_is_named_at_opening(open_lesson):
    app = open_lesson(WEATHER, r"text = '$\frac{1$'")
    assert app.window.failure.startswith("Step 2 of “lesson.toml”")


# Building


def test_gains_are_hidden_until_tried_and_the_best_choices_give_id3s_tree(open_lesson):
    app = open_lesson(WEATHER + BUILD)
    builder = app.panel.builder
    assert (tree_of(app).n_leaves, notes(builder.columns), builder.use.isEnabled()) == (1, ["?"] * 4, False)
    app.click(builder.columns.buttons[HUMIDITY])
    app.click(builder.columns.buttons[OUTLOOK])
    assert notes(builder.columns) == ["0.247 bits", "?", "0.152 bits", "?"]
    assert (app.state.view.candidate, builder.use.text(), tree_of(app).n_leaves) == (
        "outlook",
        "Use outlook",
        1,
    )
    app.click(builder.use)
    assert plain(builder.prompt.text) == "Which column comes next where outlook is rainy?"
    assert notes(builder.columns) == ["?"] * 4
    app.click(builder.columns.buttons[OUTLOOK])
    assert (notes(builder.columns)[OUTLOOK], builder.use.isEnabled()) == ("cannot split", False)
    app.click(builder.skip)
    split_on(app, HUMIDITY, WINDY)
    assert app.state.results.pinned is None
    app.click(builder.compare)
    assert plain(builder.remark.text) == "You built the same tree as the algorithm."
    assert (app.page.dots.title.text, app.page.pinned.dots.title.text) == (
        "Your tree",
        "The algorithm's tree",
    )


def test_another_tree_is_kept_compared_and_undone(open_lesson):
    app = open_lesson(WEATHER + BUILD, "")
    builder = app.panel.builder
    split_on(app, WINDY, HUMIDITY)
    app.click(builder.columns.buttons[OUTLOOK])
    before = tree_of(app).to_text(), notes(builder.columns), app.state.view.selection
    there_and_back(app)
    assert (tree_of(app).to_text(), notes(builder.columns), app.state.view.selection) == before
    app.click(builder.undo)
    app.click(builder.stop)
    assert plain(builder.remark.text).split("\n\n") == [
        "Your tree has 2 leaves. Its training error is 35.7%.",
        "The algorithm's tree has 5 leaves. Its training error is 0.0%.",
        "They first differ at the root. You chose windy, and the algorithm chose outlook.",
    ]
    app.click(builder.resume)
    app.click(builder.undo)
    assert (tree_of(app).n_leaves, notes(builder.columns)) == (1, ["?", "?", "?", "0.048 bits"])
    assert not builder.undo.isEnabled()


def test_a_cut_starts_at_the_best_and_can_be_moved(open_lesson, tmp_path):
    (tmp_path / "line.csv").write_text("x,y\n1,a\n2,a\n3,b\n4,b\n5,b\n6,a\n")
    app = open_lesson(f'table = "line.csv"\ntarget = "y"\nmodel = {{learner = "tree"}}\n{BUILD}')
    builder = app.panel.builder
    button = builder.columns.buttons[0]
    app.click(button)
    assert (plain(button.choice.text), button.choice.note) == ("x ≤ 2.5", "gain 0.250")  # 1/2 − 4/6 × 3/8
    app.press(builder.cut, Key.Key_Right)
    assert (plain(button.choice.text), button.choice.note) == ("x ≤ 3.5", "gain 0.056")  # 1/2 − 4/9
    app.click(builder.cut, QPoint(builder.cut.width() - 2, 5))
    assert [len(each.dots) for each in app.page.dots._tree.groups.values()] == [6, 5, 1]
    app.click(builder.use)
    assert tree_of(app).split(0).cut == 5.5
    split_on(app, 0)
    assert tree_of(app).answers(np.arange(1.0, 7)[:, None]).tolist() == [0, 0, 1, 1, 1, 0]
    assert builder.compare.isVisible()


# Keeping work


def test_controls_and_painted_points_survive_turning(open_lesson):
    app = open_lesson(MOONS + 'paint = true\ncontrols = ["max_depth"]\npanes = ["surface"]', "")
    app.set("max_depth", "5")
    app.click(app.surface.plot.viewport())
    rules = tree_of(app).to_text()
    there_and_back(app)
    assert (app.state.request.settings.max_depth, len(app.state.results.dataset.targets)) == (5, 61)
    assert tree_of(app).to_text() == rules
    app.click(app.panel.next)
    app.click(app.panel.next)
    answer(app, "Go to step 1")
    app.click(app.panel.footer.again)
    assert (app.state.request.settings.max_depth, len(app.state.results.dataset.targets)) == (2, 60)


def test_finishing_asks_nothing_about_the_controls_that_a_step_offered(open_lesson):
    app = open_lesson(MOONS + 'controls = ["max_depth", "seed"]', "")
    app.set("max_depth", "5")
    app.type_into(app.window.generator.sliders["seed"], "3")
    app.click(app.panel.next)
    app.click(app.panel.next)
    assert (app.shown(QMessageBox), app.state.layout.lesson) == (None, None)


def test_a_step_that_was_left_before_its_model_came_is_trained_on_coming_back(open_lesson):
    app = open_lesson(MOONS + 'controls = ["max_depth"]', "")
    app.window.controller.training.train_on_change(False)
    app.set("max_depth", "1")
    assert app.state.is_stale
    there_and_back(app)
    assert tree_of(app).n_leaves == 2


# The inspector


def all_that_it_says(panel, monkeypatch):
    """Painted, in labels and on hover."""
    texts = []
    with monkeypatch.context() as patch:
        patch.setattr("PySide6.QtGui.QPainter.drawText", lambda _, *given: texts.append(str(given[-1])))
        panel.grab()
    for part in filter(QWidget.isVisible, panel.findChildren(QWidget)):
        texts += [part.toolTip(), part.text() if isinstance(part, QLabel | QAbstractButton) else ""]
        if isinstance(part, PaintedWidget):
            texts += [part.tip_at(QPoint(40, y)) for y in range(5, part.height(), 20)]
    return "\n".join(texts)


def test_the_inspector_says_only_what_a_step_asks_for(open_lesson, monkeypatch):
    plain_parts = '["summary", "reason", "candidates", "gain_curve", "arithmetic"]'
    wanted = {
        '["candidates"]': "Candidate",
        plain_parts: "Drag the cut",
        '["held_out"]': "Held out",
        '["wins"]': "resamples",
        '["path"]\nrow = 1': "petal",
        '["contributions"]\nrow = 1': "Average",
        "true": "fold",
    }
    iris = 'table = "iris"\nheld_out = 0\nmodel = {learner = "tree", max_depth = 2}\npanes = ["tree"]\n'
    app = open_lesson(*(f"{iris}inspector = {parts}" for parts in wanted))
    for parts, words in wanted.items():
        said = all_that_it_says(app.inspector, monkeypatch)
        assert words in said
        assert bool(re.search(r"(?i)held.out|fold", said)) == (parts in ('["held_out"]', "true")), said
        assert bool(re.search(r"[Rr]esampl|Wins", said)) == (parts in ('["wins"]', "true")), said
        app.click(app.panel.next)


def test_a_list_of_candidates_tries_columns_but_edits_nothing(open_lesson):
    app = open_lesson(WEATHER + 'inspector = ["candidates", "arithmetic"]\ncandidate = "humidity"')
    debugger = app.inspector.node_page.debugger
    assert debugger.split_editor.trial.gain == pytest.approx(0.152, abs=5e-4)
    app.press(debugger.candidates, Key.Key_Down, Key.Key_Return)
    assert (app.state.view.candidate, app.state.request.settings.edits) == ("windy", ())
