"""Whatever the user made is kept or asked about, and looking is never asked about."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

import forestviz as fv
from forestviz.resources import shipped_lessons
from tests.gui.driver import answer, press_the_close_button
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def project(tmp_path):
    return tmp_path / "work.forestviz"


@pytest.fixture
def saved(open_window, project):
    app = open_window(mixed_table(0, True), model=fv.RandomForestClassifier(3))
    app.window.document.save_to(project)
    return app.settle()


@pytest.fixture
def painted_lesson(open_window, tmp_path):
    (path := tmp_path / "paint.toml").write_text(
        'title = "Paint"\n[[step]]\ntable = {shape = "moons"}\nmodel = {learner = "tree"}\n'
        + "[[step]]\n".join(['paint = true\ntext = "Paint."\n'] * 3)
    )
    app = open_window(path)
    app.click(app.surface.plot.viewport())
    return app


def is_marked(app):
    return "•" in app.window.windowTitle()


def save(app):
    app.choose(app.window.menus.file, "&Save")


def saved_depth(project):
    return fv.open_project(project).recipe.settings.max_depth


def recover(open_window, app, state_folder):
    """A close from a script leaves the copy behind, as a crash does."""
    app.qtbot.waitUntil(lambda: any(state_folder.glob("recovery/*/home")))
    app.settle().window.close()
    other = open_window(model=fv.DecisionTreeClassifier())
    other.window.recovery.offer()
    other.settle().click(other.window.recovery.restore)
    return other


def pin(app):
    app.click(app.window.model.pin)


def list_a_run(app):
    app.set("max_depth", "2")
    app.choose(app.window.menus.edit, "&Undo")


@pytest.mark.parametrize("make", [pin, list_a_run])
def test_work_that_leaves_the_settings_as_they_were_is_asked_about(saved, make):
    recipe = saved.state.recipe
    make(saved)
    assert saved.state.recipe == recipe
    assert is_marked(saved)
    press_the_close_button(saved)
    answer(saved, "Cancel")
    save(saved)
    assert not is_marked(saved)


def test_training_saved_settings_is_work(saved):
    saved.click(saved.window.score.on_change)
    saved.set("max_depth", "2")
    save(saved)
    assert not is_marked(saved)
    saved.click(saved.window.score.train)
    assert is_marked(saved)


def test_looking_is_not_work(open_window, saved, project):
    for app in (open_window(model=fv.RandomForestClassifier(3)), open_window(project)):
        app.click(app.strip.tiles, app.strip.tiles.box(1).center())
        app.click(app.canvas, app.card((1,)).center())
        for page in ("data", "forest", "evaluate"):
            app.turn_to(page)
        assert not is_marked(app)
        press_the_close_button(app)
        assert not app.window.isVisible()


def test_a_lessons_own_models_and_pins_are_not_work(open_window):
    app, n_pins = open_window(shipped_lessons()[3]), 0
    while app.state.layout.lesson is not None:
        n_pins += app.state.results.pinned is not None
        app.click(app.window.lesson.next)
        assert app.shown(QMessageBox) is None
        assert not is_marked(app)
    assert n_pins


def test_painting_in_a_lesson_is_asked_about_on_leaving_but_not_on_turning(painted_lesson, project):
    app, n_rows = painted_lesson, len(painted_lesson.state.results.dataset.targets)
    assert is_marked(app)
    press_the_close_button(app)
    answer(app, "Cancel")
    app.press(app.window, Qt.Key.Key_PageDown)
    assert (app.state.layout.lesson.number, len(app.state.results.dataset.targets)) == (1, n_rows - 1)
    press_the_close_button(app)
    answer(app, "Go to step 1")
    assert is_marked(app)
    press_the_close_button(app)
    answer(app, "Save")
    app.name_file(project)
    assert len(fv.open_project(project).table) == n_rows


def test_a_step_that_was_saved_is_not_asked_about(painted_lesson, project):
    app = painted_lesson
    app.window.document.save()
    app.settle().name_file(project)
    app.click(app.window.lesson.next)
    assert app.window.document.path is None
    app.click(app.window.lesson.close_button)
    assert app.state.layout.lesson is None
    assert app.window.pages.current.isAncestorOf(app.window.focusWidget())


def test_a_pin_survives_a_crash(open_window, saved, state_folder):
    rules = saved.state.shown.run.model.trees[2].to_text()
    pin(saved)
    assert recover(open_window, saved, state_folder).state.results.pinned.model.trees[2].to_text() == rules


def test_the_second_window_asks_before_it_overwrites_the_first(open_window, saved, project, tmp_path):
    second = open_window(project)
    saved.set("max_depth", "2")
    save(saved)
    second.set("max_depth", "3")
    press_the_close_button(second)
    answer(second, "Save")
    assert "“work.forestviz”" in second.shown(QMessageBox).text()
    answer(second, "Cancel")
    assert (saved_depth(project), second.window.isVisible(), is_marked(second)) == (2, True, True)
    save(second)
    answer(second, "Replace")
    assert (saved_depth(project), is_marked(second)) == (3, False)

    save(saved)
    answer(saved, "Save as")
    saved.name_file(tmp_path / "mine")
    assert (saved_depth(project), saved_depth(tmp_path / "mine.forestviz")) == (3, 2)


def test_a_windows_own_saves_and_a_deleted_file_ask_nothing(saved, project):
    project.unlink()
    for depth in (2, 3):
        saved.window.controller.settings.change("max_depth", depth)
        saved.window.document.save()
    assert saved.settle().shown(QMessageBox) is None
    assert saved_depth(project) == 3


def test_recovered_work_asks_before_it_overwrites_a_later_save(open_window, saved, project, state_folder):
    second = open_window(project)
    save(second)
    saved.set("max_depth", "2")
    recovered = recover(open_window, saved, state_folder)
    save(recovered)
    assert "Another window" in recovered.shown(QMessageBox).text()
    assert saved_depth(project) is None
