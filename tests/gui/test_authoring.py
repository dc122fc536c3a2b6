"""Write a lesson with the mouse and the keyboard, and open it again."""

import shutil
from typing import get_args

import msgspec
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from forestviz.analysis.lessons.capture import definite
from forestviz.analysis.lessons.figures import FIGURES
from forestviz.analysis.lessons.format import Extra, PaneName, Question, read_lesson
from forestviz.analysis.lessons.markup import Formula, Picture, Words, plain, spans_of
from forestviz.learn.edits import Edit
from forestviz.resources import shipped_lessons
from forestviz.table.schema import Kind
from forestviz.text.descriptions import lesson_parts
from tests.gui.driver import press_the_close_button
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")
CTRL = Qt.KeyboardModifier.ControlModifier
PLAIN = """
title = "Prices"

[[step]]
table = "weather_nominal"
held_out = 0
model = { learner = "tree", algorithm = "id3" }
panes = ["dots"]
text = "From $a$ to 2 *3* 4, with {leaves} leaves."

[[step]]  # Keep this short.
text = "Second"

[[step]]
text = "Third"
[step.question]
ask = "Which?"
choices = ["*a*", "b"]
answer = "*a*"
"""


class Author:
    """Works the editor, which is a window of its own."""

    def __init__(self, app):
        self.app = app

    editor = property(lambda self: self.app.window.authoring.editor)
    labels = property(
        lambda self: [self.editor.steps.item(n).text() for n in range(self.editor.steps.count())]
    )

    def choose(self, text):
        self.app.choose(self.app.window.menus.lessons, text)
        return self.editor

    def shown(self, kind):
        return next((each for each in self.editor.findChildren(kind) if each.isVisible()), None)

    def type(self, field, text):
        field.setFocus()
        self.app.qtbot.keyClicks(field, text.split("\n")[0])
        for line in text.split("\n")[1:]:
            self.app.qtbot.keyClick(field, Qt.Key.Key_Return)
            self.app.qtbot.keyClicks(field, line)
        self.app.settle()

    def name_file(self, path):
        field = self.shown(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        self.app.press(field, Qt.Key.Key_Return)

    def answer(self, text):
        self.app.click(next(each for each in self.shown(QMessageBox).buttons() if each.text() == text))

    def select(self, place):
        steps = self.editor.steps
        self.app.click(steps.viewport(), steps.visualItemRect(steps.item(place)).center())

    def tick(self, button, text):
        self.app.choose(button.menu(), text)
        button.menu().hide()

    def add_figure(self, *labels):
        (menu := self.editor.marks.figure.menu()).popup(QPoint())
        for label in labels[:-1]:
            menu = next(each.menu() for each in menu.actions() if each.text() == label)
        self.app.choose(menu, labels[-1])
        self.editor.marks.figure.menu().hide()

    def close(self):
        self.editor.windowHandle().close()
        self.app.settle()


@pytest.fixture
def path(tmp_path):
    (tmp_path / "home").mkdir()
    (path := tmp_path / "home" / "prices.toml").write_text(PLAIN)
    return path


@pytest.fixture
def author(open_window, path):
    """With the plain lesson in the editor."""
    author = Author(open_window(path))
    author.choose("&Edit the open lesson")
    return author


def as_shown(state):
    run = state.results.full_run
    return (
        run.dataset.task,
        run.dataset.schema.columns,
        run.settings,
        run.model.predict(run.dataset.values).tolist(),
        msgspec.to_builtins(definite(state.view, run)),
        state.layout.show_inspector,
    )


def test_views_of_an_own_table_open_again_after_the_folder_has_moved(open_window, tmp_path):
    mixed_table(0, True, 60).assign(grade=[1, 2, 3] * 20).to_csv(
        table := tmp_path / "我的 rows.csv", index=False
    )
    author = Author(app := open_window(table, target=mixed_table(0, True, 60).columns[-1]))
    controller, views = app.window.controller, []

    def add():
        views.append(as_shown(app.settle().state))
        author.choose("&Add this view")
        author.type(author.editor.words.title, f"View {len(views)}")

    controller.table.change_kind("grade", Kind.CATEGORY)
    app.set("max_depth", "3")
    controller.selection.select(tree=4, path=(1,), focus="node")
    add()
    controller.selection.select(row=7, focus="row")
    app.turn_to("data")
    add()
    app.turn_to("model")
    controller.settings.change("edits", (Edit(4, (0,)),))
    add()
    assert author.labels == ["1. View 1", "2. View 2", "3. View 3"]

    (home := tmp_path / "home").mkdir()
    app.click(author.editor.save)
    author.name_file(home / "mine")
    author.close()
    assert author.editor is None
    table.unlink()
    lesson = shutil.move(home, tmp_path / "moved") / "mine.toml"
    controller.opening.open(lesson)
    for view in views:
        assert as_shown(app.settle().state) == view
        app.click(app.window.lesson.next)


def test_the_buttons_mark_up_the_text_and_the_preview_follows(author, tmp_path, path):
    app, editor = author.app, author.editor
    author.select(1)
    text = editor.words.text
    app.qtbot.keyClick(text, Qt.Key.Key_A, CTRL)
    app.click(editor.marks.bold)
    app.press(text, Qt.Key.Key_End)
    author.type(text, " has ")
    author.add_figure("The selected node", "Gain of a column", "humidity")
    author.type(text, " ")
    app.click(editor.marks.formula)
    author.type(text, "x^2")
    app.press(text, Qt.Key.Key_End)
    Image.new("RGB", (60, 40), "red").save(picture := tmp_path / "my cat.png")
    app.click(editor.marks.picture)
    author.name_file(picture)
    author.type(text, "A cat")

    assert text.toPlainText() == "**Second** has {gain humidity} $x^2$![A cat](my-cat.png)"
    expected = [Words("Second", True), Words(" has "), Words("0.152", True), Words(" "), Formula("x^2")]
    expected.append(Picture("my-cat.png", "A cat"))
    assert list(spans_of(editor.preview.text.text)) == expected
    app.click(editor.show_button)
    assert list(spans_of(app.window.lesson.text.text)) == expected
    app.click(editor.save)
    assert (path.parent / "my-cat.png").read_bytes() == picture.read_bytes()


def test_a_question_and_the_parts_of_the_window(author, path):
    app, editor = author.app, author.editor
    app.click(editor.tabs.buttons[1])
    author.tick(editor.parts.panes, "Table")
    author.tick(editor.parts.inspector, "Node: each column's gain")
    author.tick(editor.parts.controls, "Learner")
    app.click(editor.tabs.buttons[2])
    form = editor.question
    author.type(form.ask, "Which column?")
    author.type(form.choices, "windy\noutlook")
    author.type(form.answer.lineEdit(), "rain")
    assert "rain" in editor.preview.problem.text()
    app.click(editor.save)
    assert "rain" in editor.problem.text() and path.read_text() == PLAIN

    app.click(form.answer.lineEdit())
    author.add_figure("The selected node", "The column that it splits on")
    author.type(form.hint, "The root")
    assert plain(editor.preview.choices.text) == "○ windy\n\n✓ outlook"
    app.click(editor.save)
    first, second, _ = read_lesson(path).steps
    assert (first.panes, first.inspector, first.controls) == (
        ("dots", "table"),
        ("candidates",),
        ("learner",),
    )
    assert first.question == Question("Which column?", "{column}", ("windy", "outlook"), hint="The root")
    assert second.question is second.panes is None


def test_plain_steps_keep_their_meaning_when_moved_and_deleted(author, path):
    app, editor, before = author.app, author.editor, author.app.window.lesson.text.text
    assert plain(before) == "From $a$ to 2 *3* 4, with 5 leaves."
    app.click(editor.down)
    app.click(editor.down)
    assert [each[:7] for each in author.labels] == ["1. Seco", "2. Thir", "3. From"]
    author.select(0)
    app.click(editor.delete)
    assert len(author.labels) == 2
    app.click(editor.undo)
    app.click(editor.save)
    assert "# Keep this short." in path.read_text()

    app.window.controller.opening.open_lesson(path, 2)
    assert plain(app.settle().window.lesson.text.text) == plain(before)
    assert app.window.score.isVisible()
    app.click(app.window.lesson.back)
    asked = app.window.lesson.question.asked
    assert [plain(each) for each in asked.choices] == ["*a*", "b"] and asked.right_choices == {0}


def test_a_step_takes_another_view_and_keeps_its_words(author, path):
    author.app.window.controller.settings.change("max_depth", 1)
    author.app.settle().click(author.editor.replace)
    assert plain(author.editor.preview.text.text).endswith("with 3 leaves.")
    author.app.click(author.editor.save)
    assert [step.model.get("max_depth") for step in read_lesson(path).steps] == [1, None, None]


def test_unsaved_work_is_asked_about_wherever_it_would_be_lost(author, path):
    app = author.app
    author.type(author.editor.words.title, "Changed")
    for leave in (author.close, lambda: author.choose("&New lesson"), lambda: press_the_close_button(app)):
        leave()
        author.answer("Cancel")
        assert app.window.isVisible() and author.labels[0] == "1. Changed"
    path.write_text(PLAIN + "# By someone else.")
    app.choose(app.window.menus.file, "&Quit")
    author.answer("Save")
    assert "someone else" in path.read_text()
    author.answer("Replace")
    app.qtbot.waitUntil(lambda: not app.window.isVisible())
    assert read_lesson(path).steps[0].title == "Changed"


def test_a_lesson_that_was_left_unsaved_comes_back_once(author, open_window, path, state_folder):
    author.type(author.editor.words.title, "Changed")
    later = Author(open_window(path))
    later.app.window.authoring.recover()
    assert later.editor is None  # It is still another window's.
    author.app.window.close()
    later.app.window.authoring.recover()
    assert later.labels[0] == "1. Changed" and later.editor.isVisible()
    later.close()
    later.answer("Don't save")
    assert path.read_text() == PLAIN and not list((state_folder / "lessons").iterdir())


def test_a_shipped_lesson_is_saved_only_as_a_copy(open_window, tmp_path):
    author = Author(open_window(shipped := shipped_lessons()[0]))
    author.app.click(author.choose("&Edit the open lesson").save)
    author.name_file(tmp_path / "copy.toml")
    assert len(read_lesson(tmp_path / "copy.toml").steps) == len(read_lesson(shipped).steps)


def test_the_draft_outlasts_a_change_of_language(author, path):
    author.type(author.editor.words.title, "Changed")
    window, before = author.app.window, author.editor
    window.apply_language()
    author.app.qtbot.waitUntil(lambda: author.editor is not before)
    author.app.settle().click(author.editor.save)
    assert read_lesson(path).steps[0].title == "Changed"


def test_the_editor_is_translated(shown_text, open_window):
    author = Author(open_window(table := mixed_table(0, True, 60)))
    author.app.window.authoring.add_view()
    author.app.settle().window.menus.lessons.aboutToShow.emit()
    author.editor.marks.figure.menu().aboutToShow.emit()
    for form in range(3):
        author.editor.turn_to(form)
        author.editor.grab()
    shown_text.read(author.editor)
    assert shown_text.untranslated(table) == []


def test_the_editor_offers_every_figure_and_part():
    assert {name for group in lesson_parts.figure_names().values() for name in group} == FIGURES.keys()
    assert (*lesson_parts.pane_names(),) == get_args(PaneName)
    assert (*lesson_parts.extra_names(),) == get_args(Extra)
