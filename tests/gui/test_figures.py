import re
import runpy

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu

import forestviz as fv
from forestviz.gui.files.figure_dialog import FigureDialog
from forestviz.gui.files.figure_size import FigureSize, remembered_size
from forestviz.gui.files.locations import remembered
from forestviz.gui.look import theme
from forestviz.gui.widgets.figure import Figure
from tests.gui.driver import answer
from tests.gui.exported import exported, exported_svg, texts_in
from tests.tables import mixed_table

pytestmark = pytest.mark.usefixtures("few_trees")
QUESTION = "How satisfied were you with the service at the counter during the last year?"
TOWNS = [f"The town with the number {number}, in the north of the country" for number in range(12)]


def survey():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((240, 11)), columns=[QUESTION, *"abcdefghij"])
    towns = np.arange(240) % 12
    return table.assign(town=np.array(TOWNS)[towns], y=towns + 8 * table[QUESTION] > 9)


def exportable(app):
    for page in app.window.menus.tabs.buttons:
        for pane in app.turn_to(page).panes:
            button = pane.export_button
            if button.isVisible() and button.isEnabled() and pane.listed() is None:
                yield pane


def test_every_figure_is_the_same_in_the_dark_with_whole_labels_and_no_hints(open_window, request):
    request.addfinalizer(lambda: theme.adopt(dark=False))
    app = open_window(survey(), "y")
    light = [exported_svg(app, pane) for pane in exportable(app)]
    for svg in light:
        assert not re.search("…|click|drag|hover|point at", " ".join(texts_in(svg)), re.IGNORECASE)
    app.choose(app.window.menus.looks, "&Dark")
    before = app.picture(app.window.side)
    dark = [exported_svg(app, pane) for pane in exportable(app)]
    assert len(dark) == 15
    assert [one == other for one, other in zip(light, dark, strict=True)] == [True] * 15
    assert theme.is_dark() and app.picture(app.window.side) == before


def test_an_axis_names_every_category_and_a_list_keeps_both_its_ends(open_window):
    app = open_window(survey(), "y", page="data")
    app.window.controller.view.plot_columns(QUESTION, "town")
    written = " ".join(texts_in(exported_svg(app.settle(), app.window.pages["data"].scatter)))
    assert all(name in written for name in [f"“town” against “{QUESTION}”", *TOWNS])
    app.window.controller.view.explain_column("town")
    effect = app.settle().window.pages["explain"].effect
    texts = texts_in(exported_svg(app, effect, FigureSize(most_lines=5)))
    assert [text for text in texts if text in TOWNS] == effect.swarms.names[:3] + effect.swarms.names[-2:]


def test_a_figure_keeps_the_zoom_and_repeats_no_long_work(open_window, monkeypatch):
    app = open_window(survey(), "y", page="data")
    app.window.controller.view.plot_columns("a", "b")
    scatter = app.settle().window.pages["data"].scatter
    scatter.plot.zoom_to(QRectF(0.5, 0.5, 0.01, 0.01))
    assert "0.505" in texts_in(exported_svg(app, scatter))
    app.improve("sweep")
    app.window.controller.view.sweep("max_features")
    app.settle()
    monkeypatch.setattr("forestviz.gui.views.evaluate.sweep.sweep", None)
    assert any(
        text.startswith("Best") for text in texts_in(exported_svg(app, app.window.pages["evaluate"].improve))
    )


def test_the_dialog_previews_a_size_and_exports_keep_to_it(open_window, tmp_path):
    app = open_window(survey(), "y", page="explain")
    drivers = app.window.pages["explain"].drivers
    app.click(drivers.export_button)
    app.choose(app.shown(QMenu), "Size and preview (Slide, 16:9)")
    dialog = app.shown(FigureDialog)
    assert dialog.preview.image.size().toTuple() == (1920, 1080)
    app.click(dialog.presets.buttons["custom"])
    dialog.across.selectAll()
    app.qtbot.keyClicks(dialog.across, "1001")
    app.pick(dialog.lines, "Top 5")
    previewed = dialog.preview.image
    assert previewed.size().toTuple() == (1001, 1080)
    app.click(dialog.save)
    app.name_file(tmp_path / "drivers.png")
    assert QImage(str(tmp_path / "drivers.png")) == previewed
    assert any(
        "5 of 12 are shown" in text for text in texts_in(exported_svg(app, drivers, remembered_size()))
    )
    remembered().setValue("figure size", "custom 0 -5 10")
    assert remembered_size() == FigureSize()


def test_a_tree_that_a_slide_cannot_hold_gets_a_size_of_its_own(open_window):
    app = open_window(mixed_table(0, False), model=fv.DecisionTreeRegressor())
    assert exported(app, app.tree, Figure.image).width() == 1920
    app.choose(app.tree.levels.menu(), "All")
    app.click(app.tree.export_button)
    app.choose(app.shown(QMenu), "Copy")
    assert QApplication.clipboard().image().width() > 4000
    assert "so it was made larger" in app.state.status.announcement


def test_a_script_keeps_a_table_that_is_in_no_file_beside_it(open_window, tmp_path):
    app = open_window(mixed_table(0, True), page="data")
    (folder := tmp_path / "first").mkdir()
    (folder / "model-table.forestviz").write_text("mine")
    app.choose(app.window.menus.export, "Copy as &Python")
    answer(app, "Save both")
    app.name_file(folder / "model.py")
    exec(QApplication.clipboard().text(), copied := {})
    script = folder.rename(tmp_path / "moved") / "model.py"
    assert len(script.read_text(encoding="utf-8").splitlines()) < 20
    assert script.with_name("model-table.forestviz").read_text() == "mine"
    for made in (copied, runpy.run_path(str(script))):
        assert [tree.to_text() for tree in made["model"].trees_] == [
            tree.to_text() for tree in app.state.shown.run.model.trees
        ]
