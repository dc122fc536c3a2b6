import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.gui.look import theme
from forestviz.gui.panels.inspector.split.candidates import Figure
from forestviz.gui.widgets.text import text_width
from forestviz.resources import DATA
from forestviz.workers import Cancel
from tests.tables import LEARNERS, mixed_table

all_resamples = pytest.mark.parametrize("n_resamples", ["all"])  # In place of the fixture.


@pytest.fixture
def one_tree(open_window):
    return open_window(model=fv.DecisionTreeClassifier(max_depth=3))


def debugger(app):
    return app.inspector.node_page.debugger


def click_candidate(app, name):
    table = debugger(app).candidates
    if debugger(app).more.isVisible() and not debugger(app).more.isChecked():
        app.click(debugger(app).more)
    names = [
        app.state.results.dataset.schema[table.report.audit.candidates[at].feature].name
        for at in table.places
    ]
    app.click(table, table.box(names.index(name)).center())


def drag_cut_to(app, value):
    threshold_plot = debugger(app).split_editor.threshold_plot
    app.drag(threshold_plot, QPoint(20, 40), QPoint(round(float(threshold_plot.to_x(value))), 40))


def gini(labels):
    return 1 - (labels.value_counts(normalize=True) ** 2).sum()


@all_resamples
def test_the_inspector_shows_the_textbook_gains_and_their_arithmetic(open_window):
    app = open_window(DATA / "weather_nominal.csv", model=fv.DecisionTreeClassifier(algorithm="id3"))
    table = debugger(app).candidates
    shown = [(table.figures(at)[Figure.GAIN], table.figures(at)[Figure.RATIO]) for at in table.places]
    assert shown == [("0.247", "0.156"), ("0.152", "0.152"), ("0.048", "0.049"), ("0.029", "0.019")]
    assert sum(int(table.figures(at)[Figure.WINS][:-1]) for at in table.places) == pytest.approx(100, abs=3)
    click_candidate(app, "humidity")
    assert debugger(app).split_editor.working[1].text().endswith("= 0.152")
    app.click(app.canvas, app.card((0,)).center())
    assert "pure" in debugger(app).sentence.text()


@pytest.mark.parametrize("name", LEARNERS)
def test_any_tree_of_any_learner_is_explained_and_edited(open_window, name):
    app = open_window(mixed_table(0, "number" not in name), model=LEARNERS[name])
    app.window.controller.selection.select_tree(min(2, len(app.state.shown.run.model.trees) - 1))
    tree = app.settle().state.shown.routed.tree
    assert debugger(app).report.audit.used.split == tree.split(0)
    other = "count" if tree.split(0).column.name != "count" else "length"
    click_candidate(app, other)
    tried = debugger(app).split_editor.trial.split
    app.click(debugger(app).use)
    (edit,), model = app.state.request.settings.edits, app.state.shown.run.model
    assert app.state.shown.run.dormant_edits or model.trees[edit.tree].split(0) == tried


def test_dragging_the_cut_gives_the_gain_there_and_that_very_split(one_tree):
    app, split_editor = one_tree, debugger(one_tree).split_editor
    click_candidate(app, "body_mass_g")
    drag_cut_to(app, 4000)
    before = split_editor.trial.split.cut
    app.press(split_editor.threshold_plot, Qt.Key.Key_Right)
    cut, dataset = split_editor.trial.split.cut, app.state.results.dataset
    assert 3950 < before < cut < 4100
    rows = dataset.source.frame.iloc[dataset.table_rows[: dataset.n_training]]
    left = (rows["body_mass_g"] <= cut) | (
        rows["body_mass_g"].isna() & (split_editor.trial.split.missing == 0)
    )
    after = left.mean() * gini(rows["species"][left]) + (~left).mean() * gini(rows["species"][~left])
    assert float(split_editor.working[1].text().split()[-1]) == pytest.approx(
        gini(rows["species"]) - after, abs=6e-4
    )
    assert [branch.weight for branch in split_editor.branches.branches] == [left.sum(), (~left).sum()]

    app.click(debugger(app).use)
    assert app.state.shown.routed.tree.split(0).cut == cut
    assert debugger(app).sentence.text().startswith("You forced this split")
    assert not debugger(app).use.isEnabled()
    app.click(debugger(app).prune)
    assert not app.state.request.settings.edits


def test_a_category_moves_between_the_sides(one_tree):
    app, split_editor = one_tree, debugger(one_tree).split_editor
    click_candidate(app, "island")
    assert split_editor.trial.split.categories == ("Biscoe",)
    app.click(split_editor.sides, split_editor.sides.box(0).center())
    assert not debugger(app).use.isEnabled()  # One side is empty.
    app.click(split_editor.sides, split_editor.sides.box(2).center())
    app.click(debugger(app).use)
    assert app.state.shown.routed.tree.split(0).categories == ("Torgersen",)


def test_an_edit_shows_scores_and_flips_and_is_undone_and_redone(one_tree):
    app, bar, before = one_tree, one_tree.window.edits, one_tree.state.shown.run
    error = app.window.score.error.text
    app.click(app.canvas, app.card((0,)).center())
    app.click(debugger(app).prune)
    assert bar.scores.text.startswith(f"Test error {error} → {app.window.score.error.text}")
    app.click(bar.flips)
    old, new = (run.predictions(Cancel()).argmax(axis=1) for run in (before, app.state.shown.run))
    assert sorted(app.state.request.selected_rows.rows) == sorted(before.dataset.table_rows[old != new]) != []
    app.click(bar.undo)
    assert app.state.shown.run.recipe == before.recipe
    assert not bar.isVisible()
    app.choose(app.window.menus.edit, "&Undo")
    assert app.state.shown.routed.tree.is_leaf(1)


def test_a_leaf_can_be_split_past_the_depth_limit(open_window):
    app = open_window(model=fv.DecisionTreeClassifier(max_depth=1))
    app.click(app.canvas, app.card((0,)).center())
    assert "maximum depth" in debugger(app).sentence.text()
    app.click(debugger(app).use)
    assert app.state.shown.routed.tree.depth == 2


def test_edits_outlive_settings_projects_and_scripts(penguins, open_window, tmp_path):
    app = penguins
    app.click(app.strip.tiles, app.strip.tiles.box(6).center())
    others = app.state.shown.run.model.trees[:6]
    click_candidate(app, "year")
    app.click(debugger(app).use)
    assert app.state.shown.run.model.trees[:6] == others
    app.set("n_estimators", "5")
    assert "has no effect now" in app.window.edits.dormant.text()
    app.click(app.window.model.reset)
    app.pick(app.window.model.learner, "Bagging")
    assert app.state.shown.run.model.trees[6].split(0).column.name == "year"
    assert not app.window.edits.dormant.isVisible()

    app.window.document.save_to(tmp_path / "edited.forestviz")
    app.settle().choose(app.window.menus.export, "Copy as &Python")
    exec(QApplication.clipboard().text(), made := {})
    reopened = open_window(tmp_path / "edited.forestviz")
    assert (
        made["model"].trees_[6].to_text()
        == reopened.state.shown.routed.tree.to_text()
        == app.state.shown.routed.tree.to_text()
    )
    assert reopened.state.shown.routed.kept.forced.tolist() == [0]
    assert reopened.window.edits.scores.text == app.window.edits.scores.text != ""


@all_resamples
def test_splits_on_noise_stand_out(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(600, 3)), columns=["signal", "noise", "more noise"])
    table["y"] = (table["signal"] > 0) ^ (random.random(600) < 0.2)
    app = open_window(table, model=fv.DecisionTreeClassifier(max_depth=2))
    plain = app.picture(app.canvas)
    app.click(app.tree.noise)
    shares = app.canvas.overlay.shares
    assert shares[0] > 0.8 > 0.2 > max(shares[1], shares[2])
    assert app.picture(app.canvas) != plain


def test_a_changed_value_moves_the_row_down_another_path(one_tree):
    app, page = one_tree, one_tree.inspector.row_page
    app.window.controller.selection.select_row(0)
    before, cut = app.settle().canvas.traced, app.state.shown.routed.tree.split(0).cut
    assert page.details.path.items[0].value == f"{cut - 181:g}"
    line = page.waterfall.line_of("flipper_length_mm")
    app.click(page.details.votes_section.button)
    app.type_into(line, f"{cut + 0.1}")
    assert page.details.path.items[0].value == "only 0.1"
    assert app.canvas.traced & before == {0}
    row = app.state.results.dataset.source.frame.iloc[[0]].assign(flipper_length_mm=cut + 0.1)
    model = app.state.shown.run.model
    assert page.details.gist.text().endswith(
        f"it predicts “{model.classes[model.predict(model.schema.encode(row)).argmax()]}”."
    )
    assert app.state.results.dataset.source.frame["flipper_length_mm"][0] == 181
    app.type_into(line, "long")
    assert "needs a number" in line.error.text()
    app.click(page.reset)
    assert app.canvas.traced == before


@all_resamples
def test_tiny_figures_in_the_list_of_candidates_stay_apart(open_window):
    y = np.arange(4000) % 2
    noise = np.arange(4000) // 2 % 2
    noise[:12:2] = 1
    frame = pd.DataFrame({"signal": y, "noise": noise, "y": y}).map(["no", "yes"].__getitem__)
    table = debugger(open_window(frame, model=fv.DecisionTreeClassifier(algorithm="id3"))).candidates
    figures = table.figures(1)
    assert "e-" in figures[Figure.GAIN] and "e-" in figures[Figure.RATIO]
    for figure, text in figures.items():
        assert text_width(text, theme.font(11)) + 5 <= table.widths[figure]
