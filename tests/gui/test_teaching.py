from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

import forestviz as fv
from forestviz.gui.control import training
from forestviz.workers import Cancel
from tests.gui.driver import answer, to_pixel

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def moons(open_window):
    app = open_window(model=fv.RandomForestClassifier(20, random_state=0))
    app.choose(app.window.menus.shapes, "Moons")
    return app


def frame_of(app):
    return app.state.shown.run.dataset.source.frame


def test_scrubbing_shows_the_first_trees_without_training(moons, monkeypatch):
    timeline, whole = moons.page.timeline, moons.state.results.full_run
    monkeypatch.setattr(training, "run_fit", None)
    track = timeline.track
    moons.drag(track, QPoint(track.width() - 8, 8), QPoint(7 + (track.width() - 14) * 4 // 19, 8))
    assert moons.state.results.full_run is whole
    assert moons.tree.title.text == "Tree 5 of 20"
    assert len(moons.error.lines["test"].getData()[0]) == 5
    assert moons.window.score.error.text == f"{whole.curves.whole['test'][4, 0]:.1%}"
    assert set(np.unique(np.round(moons.surface.surface_grid.values * 5, 9))) <= {0, 1, 2, 3, 4, 5}
    moons.click(timeline.on)
    assert timeline.label.text.startswith("6 of 20 trees")
    moons.click(timeline.done)
    assert moons.state.shown.run is whole
    assert not moons.page.one_tree.isVisible()


def test_the_newest_tree_shows_its_draws_and_its_rows_out_of_bag(moons):
    moons.click(moons.page.timeline.on)
    draws, dataset = moons.state.shown.routed.sample.draws, moons.state.results.dataset
    dots = moons.page.one_tree.points.highlighted
    by_place = {tuple(dataset.values[row]): draws[row] for row in range(dataset.n_training)}
    counts, inks = (
        np.array([by_place[place] for place in zip(dots.xs, dots.ys, strict=True)]),
        [dots.inks[each] for each in dots.styles],
    )
    assert len(inks) == dataset.n_training
    assert [ink.is_cross for ink in inks] == (counts == 0).tolist()
    areas = np.array([ink.size**2 for ink in inks])[counts > 0]
    np.testing.assert_allclose(areas / areas.min(), counts[counts > 0], rtol=0.1)


def test_a_tree_grows_split_by_split_with_the_next_node_explained(open_window):
    app = open_window(model=fv.DecisionTreeClassifier(max_depth=2))
    timeline, whole, n_regions = app.page.timeline, app.state.results.full_run, []
    app.click(timeline.on)
    assert app.window.score.error.text == app.window.score.guess.text
    for step, path in enumerate([(), (0,), (1,)]):
        assert (app.state.view.selection.path, len(app.canvas.projection.layout.nodes)) == (
            path,
            2 * step + 1,
        )
        assert app.inspector.node_page.debugger.report.audit.used.split == whole.model.trees[0].split(
            app.state.node
        )
        n_regions.append(len(np.unique(app.surface.surface_grid.values.reshape(-1, 3).round(9), axis=0)))
        app.click(timeline.on)
    assert n_regions == [1, 2, 3]
    assert app.state.shown.run is whole


def test_playback_runs_to_the_end_and_can_be_paused(moons, monkeypatch):
    monkeypatch.setattr("forestviz.gui.control.player.TREE_MS", 1)
    timeline, seen = moons.page.timeline, []
    moons.window.store.changed.connect(lambda: seen.append(moons.state.shown.run.n_rounds))
    moons.qtbot.mouseClick(timeline.play, Qt.MouseButton.LeftButton)
    moons.qtbot.waitUntil(lambda: 3 <= moons.state.shown.run.n_rounds < 20)
    moons.click(timeline.play)
    assert moons.state.shown.run.n_rounds < 20
    moons.click(timeline.play)
    assert list(dict.fromkeys(seen)) == list(range(1, 21))


def test_a_stroke_adds_rows_that_the_model_follows_and_is_one_undo(moons, open_window, tmp_path):
    before, surface = moons.state.shown.run, moons.surface
    moons.click(surface.paint)
    moons.pick(surface.brush.classes, "New class")
    moons.trace(surface.plot, [(1.5, 1.2), (1.7, 1.2), (1.9, 1.2), (2.1, 1.2)])
    run, painted = moons.state.shown.run, frame_of(moons).iloc[300:]
    assert len(painted) > 10
    assert set(painted["class"]) == {"C"}
    assert painted["y"].between(0.9, 1.5).all()
    assert run.model.predict(np.array([[1.8, 1.2]])).argmax() == 2
    assert (
        run.dataset.table_rows[run.dataset.n_training :].tolist() == before.dataset.table_rows[225:].tolist()
    )

    moons.window.document.save_to(tmp_path / "painted.forestviz")
    moons.settle()
    assert frame_of(open_window(tmp_path / "painted.forestviz")).equals(frame_of(moons))
    (tmp_path / "painted.forestviz").unlink()
    moons.window.exports.copy_script()
    answer(moons, "rows inside")
    exec(QApplication.clipboard().text(), made := {})
    assert [tree.to_text() for tree in made["model"].trees_] == [tree.to_text() for tree in run.model.trees]
    moons.choose(moons.window.menus.edit, "&Undo")
    assert moons.state.shown.run is before


def test_rows_are_erased_and_moved(moons):
    surface, before = moons.surface, frame_of(moons)
    moons.click(surface.paint)
    moons.click(surface.brush.tools.buttons["move"])
    top = before.loc[before["y"].idxmax()]
    moons.trace(surface.plot, [(top["x"], top["y"]), (1, 1), (2, 1.25)])
    changed = frame_of(moons)[frame_of(moons)["x"] != before["x"]]
    assert changed.index.tolist() == [top.name]
    assert changed[["x", "y"]].values[0] == pytest.approx([2, 1.25], abs=0.02)
    moons.click(surface.brush.tools.buttons["erase"])
    moons.trace(surface.plot, [(-1, 0.25), (0.5, 0.25), (2, 0.25)])
    left = frame_of(moons)
    assert len(left) < 290
    assert not ((left["y"] - 0.25).abs().lt(0.03) & left["x"].between(-1, 2)).any()


def test_a_curve_is_painted(open_window):
    app = open_window()
    app.choose(app.window.menus.samples, "Paint a c&urve")
    app.trace(app.surface.plot, [(1, 8), (2, 8), (4, 8)])
    app.click_plot(app.surface.plot, 7, 2)
    assert app.state.shown.run.model.predict(np.array([[2.5]]))[0, 0] == pytest.approx(8, abs=0.6)
    assert frame_of(app).iloc[-1].tolist() == pytest.approx([7, 2], abs=0.05)


def test_a_generated_table_follows_its_sliders(moons):
    moons.type_into(moons.window.generator.sliders["size"], "120")
    moons.type_into(moons.window.generator.sliders["noise"], "0")
    upper = frame_of(moons).query("`class` == 'A'")
    assert len(upper) == 60
    np.testing.assert_allclose(np.hypot(upper["x"], upper["y"]), 1, atol=2e-3)
    moons.type_into(moons.window.generator.sliders["size"], "3")
    assert "from 10 to" in moons.state.status.error
    moons.choose(moons.window.menus.edit, "&Undo")
    assert moons.state.results.dataset.source.generated.noise == 0.2


def test_a_pinned_model_stands_beside_the_new_one_and_follows_the_brush(open_window):
    app = open_window(model=fv.DecisionTreeClassifier(max_depth=3))
    first, bar = app.state.shown.run, app.window.pin_bar
    app.click(app.window.model.pin)
    app.set("max_depth", "1")
    side = app.page.pinned
    assert side.tree.canvas.projection.layout.routed.kept is first.model.trees[0]
    assert side.surface.surface_grid.scene.axes == app.surface.surface_grid.scene.axes
    assert app.error.pinned.getData()[1][0] == first.curves.score["test"][0]
    assert bar.what.text == "Maximum depth 3 → 1"
    app.click(bar.show_node)
    assert side.tree.canvas.selected == app.canvas.selected == 1
    app.click(bar.flips)
    old, new = (run.predictions(Cancel()).argmax(axis=1) for run in (first, app.state.shown.run))
    assert side.tree.canvas.overlay.counts[0] == np.count_nonzero(old != new)

    app.click(app.surface.paint)
    app.click(app.surface.plot.viewport())
    assert len(app.state.results.pinned.dataset.targets) == 345
    app.click(bar.swap)
    assert (app.state.request.settings.max_depth, app.state.results.pinned.settings.max_depth) == (3, 1)
    app.click(bar.unpin)
    assert not side.tree.isVisible()


def test_presenting_magnifies_folds_and_takes_the_timelines_keys(moons):
    window = moons.window
    moons.choose(window.menus.view, "&Present")
    assert window.isFullScreen()
    assert not window.side.isVisible()
    assert not window.inspector.isVisible()
    assert window.centralWidget().transform().m11() > 1.1
    window.activateWindow()
    moons.qtbot.waitUntil(window.isActiveWindow)
    moons.press(
        window.centralWidget(), Qt.Key.Key_Right, Qt.Key.Key_PageDown, Qt.Key.Key_Period, Qt.Key.Key_Left
    )
    assert moons.state.shown.run.n_rounds == 2
    moons.press(window.centralWidget(), Qt.Key.Key_Escape)
    assert not window.isFullScreen()
    assert window.side.isVisible()
    assert moons.canvas.window() is window
    moons.qtbot.wait(20)  # Lets Qt delete whatever it means to.
    assert isValid(window.data.columns.viewport())
    moons.set("n_estimators", "5")


def test_the_surface_takes_clicks_while_presenting(moons):
    moons.choose(moons.window.menus.view, "&Present")
    magnifier, plot, dataset = moons.window.centralWidget(), moons.surface.plot, moons.state.results.dataset
    top = dataset.values[:, 1].argmax()
    place = plot.viewport().mapTo(plot.window(), to_pixel(plot, *dataset.values[top]))
    moons.click(magnifier.viewport(), magnifier.mapFromScene(place))
    assert moons.state.view.selection.row == dataset.table_rows[top]


def test_stepping_by_splits_shows_the_newest_split_and_explains_the_next(penguins):
    penguins.window.resize(1280, 720)
    penguins.window.store.update(view=replace(penguins.state.view, n_splits=0))
    for step in range(1, 6):
        newest = penguins.settle().state.view.selection.path
        penguins.window.controller.timeline.go_to_step(step)
        state, layout = penguins.settle().state, penguins.canvas.projection.layout
        assert layout.positions[state.shown.routed.node_at((*newest, 0))] >= 0
        assert penguins.inspector.node_page.debugger.report.rows.node == state.node


def test_a_playback_is_saved_as_a_gif(moons, tmp_path):
    moons.set("n_estimators", "5")
    moons.choose(moons.window.menus.export, "Playback")
    moons.name_file(tmp_path / "forest")
    with Image.open(tmp_path / "forest.gif") as film:
        assert film.n_frames == 5
        first = np.array(film.convert("RGB"))
        film.seek(4)
        assert (np.array(film.convert("RGB")) != first).any(axis=2).mean() > 0.05
    assert not moons.state.is_on_timeline
    assert not moons.state.status.io_activity
