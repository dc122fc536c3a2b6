import base64
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QMenu

import forestviz as fv
from forestviz.gui.files.applying import AppliedDialog
from forestviz.gui.files.importing import ImportDialog
from forestviz.storage.rules import TreeRules
from forestviz.workers import Cancel
from tests.gui.driver import answer, press_the_close_button
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")

CLASSES = ["<18", "R&D", "<b>old</b>", "=1+1"]


@pytest.fixture
def table(tmp_path):
    mixed_table(0, True).to_csv(path := tmp_path / "survey.csv", index=False)
    return path


@pytest.fixture
def awkward(open_window):
    numbers = np.arange(80)
    table = pd.DataFrame({"<script>x": numbers * 1e-5 + 1e7, "z": numbers % 7, "y": np.repeat(CLASSES, 20)})
    return open_window(table, model=fv.RandomForestClassifier(5, max_features=None, random_state=0))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def test_a_project_reopens_as_it_was_once_its_table_is_gone(open_window, table, tmp_path):
    app = open_window(table)
    app.set("n_estimators", "12")
    app.click(app.strip.tiles, app.strip.tiles.box(3).center())
    app.click(app.canvas, app.card((1,)).center())
    app.choose(app.tree.levels.menu(), "3")
    assert "•" in app.window.windowTitle()
    app.choose(app.window.menus.file, "&Save")
    app.name_file(tmp_path / "work")
    assert app.window.windowTitle() == "work.forestviz – forestviz"
    table.unlink()

    other = open_window()
    other.window.menus.file.aboutToShow.emit()
    other.choose(other.window.menus.recent, "work.forestviz")
    np.testing.assert_array_equal(
        other.state.shown.run.predictions(Cancel()), app.state.shown.run.predictions(Cancel())
    )
    assert other.state.shown.run.seconds == app.state.shown.run.seconds  # So it was not trained again.
    assert not other.state.is_stale
    assert other.picture(other.canvas) == app.picture(app.canvas)


def test_settings_that_await_training_are_saved_beside_the_old_trees(open_window, table, tmp_path):
    app = open_window(table)
    app.click(app.window.score.on_change)
    app.set("max_depth", "2")
    app.window.controller.table.change_task(held_out=0.5)
    app.settle().window.document.save_to(tmp_path / "work.forestviz")
    app.settle()
    state = open_window(tmp_path / "work.forestviz").state
    assert state.is_stale
    assert (state.request.settings.max_depth, state.results.dataset.n_test) == (2, 120)
    assert (state.shown.run.settings.max_depth, state.shown.run.dataset.n_test) == (None, 60)


def test_unsaved_work_is_asked_about(open_window, table, tmp_path):
    app = open_window(table)
    app.set("max_depth", "2")
    app.choose(app.window.menus.samples, "Iris")
    answer(app, "Cancel")
    assert app.state.results.dataset.source.name == "survey.csv"
    press_the_close_button(app)
    answer(app, "Save")
    app.name_file(tmp_path / "no such folder" / "work")
    assert app.window.isVisible()


def test_saving_on_the_way_out_finishes_first(open_window, table, tmp_path):
    app = open_window(table)
    app.set("max_depth", "2")
    press_the_close_button(app)
    answer(app, "Save")
    app.name_file(tmp_path / "work")
    app.qtbot.waitUntil(lambda: not app.window.isVisible())
    assert fv.open_project(tmp_path / "work.forestviz").run.settings.max_depth == 2


def test_a_failed_save_keeps_the_window_and_the_work(open_window, table, tmp_path):
    app = open_window(table)
    (tmp_path / "gone").mkdir()
    app.window.document.save_to(tmp_path / "gone" / "work.forestviz")
    app.settle().set("max_depth", "2")
    (tmp_path / "gone").rename(tmp_path / "moved")
    app.choose(app.window.menus.file, "&Quit")
    answer(app, "Save")
    assert "cannot be written" in app.state.status.error
    assert app.window.isVisible()
    assert app.window.document.is_unsaved


def test_trying_settings_on_a_sample_is_work_too(penguins):
    penguins.set("max_depth", "2")
    penguins.choose(penguins.window.menus.samples, "Iris")
    answer(penguins, "Don't save")
    assert penguins.state.results.dataset.source.name == "iris.csv"


def test_a_bad_project_leaves_the_open_work(penguins, tmp_path):
    (tmp_path / "bad.forestviz").write_text("species,x\n")
    run = penguins.state.shown.run
    penguins.choose(penguins.window.menus.file, "&Open")
    penguins.name_file(tmp_path / "bad.forestviz")
    assert penguins.window.banner.message.text() == "“bad.forestviz” is not a forestviz project."
    assert penguins.state.shown.run is run


_CRASH = """
import os, sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
import forestviz as fv
from forestviz.gui.files import locations

locations.user_state_path = lambda *_: Path(sys.argv[2])
window = fv.explore(sys.argv[1])
while window.store.state.shown.run is None:
    time.sleep(0.02)
    QApplication.processEvents()
window.controller.settings.change("max_depth", 4)
while not list(Path(sys.argv[2]).glob("recovery/*/*.forestviz")):
    time.sleep(0.02)
    QApplication.processEvents()
print("kept", flush=True)
sys.stdin.read()
"""


def test_work_is_offered_after_a_crash_but_not_while_its_window_lives(open_window, table, state_folder):
    app = open_window()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _CRASH, table, state_folder], **pipes) as process:
        assert process.stdout.readline().strip() == b"kept"
        app.window.recovery.offer()
        assert not app.window.recovery.isVisible()
        process.kill()
    table.unlink()
    app.window.recovery.offer()
    assert "“survey”" in app.window.recovery.message.text()
    app.settle().click(app.window.recovery.restore)
    assert (app.state.shown.run.settings.max_depth, len(app.state.results.dataset.source.frame)) == (
        4,
        240,
    )
    assert app.window.document.is_unsaved
    assert app.window.document.path is None
    press_the_close_button(app)
    answer(app, "Don't save")
    assert not app.window.isVisible()
    assert not list((state_folder / "recovery").iterdir())


def test_recovered_work_is_saved_to_the_project_that_it_came_from(open_window, table, tmp_path, state_folder):
    first = open_window(table)
    first.window.document.save_to(project := tmp_path / "mine.forestviz")
    first.settle().set("max_depth", "2")
    first.qtbot.waitUntil(lambda: any(state_folder.glob("recovery/*/home")))
    first.settle().window.close()
    app = open_window()
    app.window.recovery.offer()
    app.settle().click(app.window.recovery.restore)
    assert (app.window.document.path, app.window.document.is_unsaved) == (project, True)
    app.choose(app.window.menus.file, "&Save")
    assert fv.open_project(project).run.settings.max_depth == 2


def test_the_copied_script_gives_the_windows_predictions(open_window, table):
    app = open_window(table)
    app.set("min_samples_leaf", "4")
    grid = app.turn_to("data").rows.grid
    app.choose(app.window.menus.export, "Copy as &Python")
    script = QApplication.clipboard().text() + "print(*predictions)"
    printed = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], capture_output=True, encoding="utf-8", check=True
    ).stdout
    score, predictions = printed.splitlines()
    tested = [row for row in range(240) if grid.cell_text(row, 1) == "test"]
    assert len(tested) == 60
    assert [predictions.split()[row] for row in tested] == [grid.cell_text(row, 3) for row in tested]
    assert f"{1 - float(score.split()[-1]):.1%}" == app.window.score.error.text


def test_the_model_scores_another_file_and_saves_the_predictions(open_window, table, tmp_path):
    app = open_window(table)
    other = mixed_table(5, True, 50).iloc[:, ::-1].assign(day="02/03/2024")
    other.to_csv(tmp_path / "other.csv", index=False)
    app.choose(app.window.menus.model, "&Apply")
    app.name_file(tmp_path / "other.csv")
    app.click(app.shown(ImportDialog).fixes[0])
    app.click(app.shown(ImportDialog).open_button)
    dialog, model = app.shown(AppliedDialog), app.state.shown.run.model
    app.click(dialog.save)
    app.name_file(tmp_path / "scored.xlsx")
    scored = fv.read_table(tmp_path / "scored.xlsx")
    np.testing.assert_allclose(scored[["p(a)", "p(b)", "p(c)"]], model.predict(model.schema.encode(other)))
    assert dialog.error.text == f"{(scored['prediction'].astype(str) != other['y']).mean():.1%}"


def test_the_selected_rows_are_exported(penguins, tmp_path):
    penguins.click(penguins.canvas, penguins.card((1,)).center())
    penguins.choose(penguins.window.menus.export, "&Selected rows")
    penguins.name_file(tmp_path / "rows.csv")
    expected = penguins.state.results.dataset.source.frame.query("flipper_length_mm > 202.5")
    assert fv.read_table(tmp_path / "rows.csv")["body_mass_g"].tolist() == expected["body_mass_g"].tolist()


@pytest.mark.parametrize("name", ["tree", "surface", "error", "scatter"])
def test_a_figure_is_the_same_in_every_format_with_literal_text(awkward, tmp_path, name):
    pane = getattr(awkward.turn_to("data" if name == "scatter" else "model"), name)
    for choice in ("Copy", "PNG", "SVG", "PDF"):
        awkward.click(pane.export_button)
        awkward.choose(awkward.shown(QMenu), choice if choice == "Copy" else f"Save as {choice}")
        if choice != "Copy":
            awkward.name_file(tmp_path / "figure")
    bitmap, svg = QImage(str(tmp_path / "figure.png")), (tmp_path / "figure.svg").read_bytes()
    assert np.array_equal(pixels(QApplication.clipboard().image()), pixels(bitmap))
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    texts = {element.text for element in ET.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")}
    assert ({"Trees in the forest"} if name == "error" else {*CLASSES, "<script>x"}) <= texts

    redrawn = QImage(bitmap.size(), QImage.Format.Format_RGB32)
    with QPainter(redrawn) as painter:
        QSvgRenderer(QByteArray(svg)).render(painter)
    assert (np.abs(pixels(redrawn) - pixels(bitmap)).max(axis=2) > 60).mean() < 0.03
    if name != "tree":  # The plot is where, and as, it is on screen.
        box = pane.plot.geometry()
        box.moveTopLeft(pane.plot.mapTo(pane, pane.plot.rect().topLeft()))
        drawn = pane.figure().image()
        half = drawn.scaled(drawn.size() / 2, mode=Qt.TransformationMode.SmoothTransformation)
        assert (
            np.abs(pixels(half.copy(box)) - pixels(awkward.picture(pane.plot))).max(axis=2) > 90
        ).mean() < 0.015


def test_a_tree_1499_deep_makes_a_figure(open_window, tmp_path):
    app = open_window(
        pd.DataFrame({"x": np.arange(1500), "y": np.arange(1500) % 2}), model=fv.DecisionTreeClassifier()
    )
    app.window.controller.table.change_task(held_out=0)
    app.settle().choose(app.tree.levels.menu(), "All")
    app.window.exports.save_figure(app.tree, tmp_path / "deep.svg")
    app.settle()
    assert len(re.findall("<polyline|<path", (tmp_path / "deep.svg").read_text(encoding="utf-8"))) > 1000


def test_the_report_is_one_file_of_literal_text(awkward, tmp_path):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes)))

        def handle_data(self, data):
            texts.append(data)

    tags, texts = [], []
    awkward.turn_to("data")
    awkward.choose(awkward.window.menus.export, "&Report")
    awkward.name_file(tmp_path / "report")
    Reader().feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert not {tag for tag, _ in tags} & {"script", "b", "link", "a"}
    assert {"<script>x", awkward.window.score.error.text} <= set(texts)
    assert TreeRules(awkward.state.shown.run, 0, Cancel()).text() in texts
    ranking = awkward.turn_to("explain").drivers
    assert any(text.endswith(ranking.meaning) for text in texts)
    figures = ranking.lines.texts
    assert figures
    assert [text for text in texts[texts.index("Missing") :] if text in figures][: len(figures)] == figures
    images = [
        QImage.fromData(base64.b64decode(each["src"].split(",")[1])) for tag, each in tags if tag == "img"
    ]
    assert len(images) >= 3
    assert all(len(np.unique(pixels(image)[::3, ::3, :3] @ [1, 256, 65536])) > 50 for image in images)
