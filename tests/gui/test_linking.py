import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QToolTip

import forestviz as fv
from forestviz.gui.look.colours import class_colours
from forestviz.gui.widgets.items import ROW
from forestviz.resources import DATA

pytestmark = pytest.mark.usefixtures("few_trees")


def grid_rows(surface_grid, background):
    """The encoded row at the middle of each cell."""
    (n_ys, n_xs, _), scene = surface_grid.values.shape, surface_grid.scene
    rows = np.tile(background, (n_ys * n_xs, 1))
    xs, ys = (
        np.linspace(*span, 2 * count + 1)[1::2]
        for span, count in ((surface_grid.x_range, n_xs), (surface_grid.y_range, n_ys))
    )
    rows[:, scene.x] = np.tile(scene.bands[scene.x].value_at(xs), n_ys)
    if scene.y is not None:
        rows[:, scene.y] = np.repeat(scene.bands[scene.y].value_at(ys), n_xs)
    return rows


def assert_shows(surface_grid, predict, background):
    predicted = predict(grid_rows(surface_grid, background)).reshape(surface_grid.values.shape)
    # A cell's middle may round to either side of a cut.
    assert np.isclose(surface_grid.values, predicted).mean() > 0.999


@pytest.mark.default_trees
def test_a_thumbnail_or_a_dot_opens_its_tree(penguins):
    penguins.click(penguins.strip.tiles, penguins.strip.tiles.box(4).center())
    assert penguins.tree.title.text == "Tree 5 of 100"
    assert penguins.canvas.projection.layout.routed.tree is penguins.state.shown.run.model.trees[4]
    penguins.press(penguins.strip.tiles, Qt.Key.Key_Right)
    assert penguins.tree.title.text == "Tree 6 of 100"

    xs, ys = penguins.error.dots.xs, penguins.error.dots.ys
    worst = int(ys.argmax())
    penguins.click_plot(penguins.error.plot, xs[worst], ys[worst])
    assert penguins.state.shown.routed.index == worst
    assert worst in penguins.strip.tiles.pictures
    assert penguins.strip.tiles.rect().contains(penguins.strip.tiles.box(worst).toRect())


def test_a_node_lights_its_rows_outlines_its_region_and_fills_the_inspector(open_window):
    table = fv.read_table(DATA / "iris.csv")[["petal_length", "petal_width", "species"]]
    app = open_window(table, model=fv.DecisionTreeClassifier())
    app.click(app.canvas, app.card((1,)).center())
    page, dataset = app.inspector.node_page, app.state.results.dataset
    (step,) = page.rule.items
    matching = table.query(step.name)
    assert set(dataset.table_rows[app.surface.points.highlighted_rows]) == set(matching.index)

    training = matching.loc[matching.index.intersection(dataset.table_rows[: dataset.n_training]), "species"]
    assert {item.name: int(item.value) for item in page.targets.items} == training.astype(
        str
    ).value_counts().to_dict()
    assert {item.name: item.value for item in page.rows.items}["Test rows"] == str(
        len(matching) - len(training)
    )
    name, _, cut = step.name.split()
    axis = 0 if dataset.schema[app.surface.surface_grid.scene.x].name == name else 1
    assert np.nanmin(app.surface.region.outline.getData()[axis]) == pytest.approx(float(cut))

    app.click(page.branches, QPoint(20, ROW + 5))
    assert app.state.view.selection.path == (1, 0)


@pytest.mark.default_trees
def test_a_point_traces_its_row_and_shows_each_trees_vote(penguins):
    points, run = penguins.surface.points, penguins.state.shown.run
    lonely = int(np.nanargmax(points.xs))
    penguins.click_plot(penguins.surface.plot, points.xs[lonely], points.ys[lonely])
    row, page = points.rows[lonely], penguins.inspector.row_page
    values = run.dataset.values[row : row + 1]
    assert penguins.state.view.selection.row == run.dataset.table_rows[row]
    assert page.isVisible()
    penguins.click(page.details.votes_section.button)
    assert [colour.getRgb()[:3] for colour, _ in page.details.votes.answers] == [
        tuple(class_colours(3)[tree.predict(values).argmax()]) for tree in run.model.trees
    ]

    penguins.click(page.details.votes, page.details.votes.box(37).center())
    routed = penguins.state.shown.routed
    assert routed.index == 37
    assert penguins.canvas.traced == {
        node for node in routed.order.tolist() if row in routed.rows_at(node)[0]
    }
    penguins.choose(penguins.surface.mode.menu(), "Slice through the selected row")
    assert penguins.surface.mode.text().startswith(
        f"Slice through row {penguins.state.view.selection.row + 1}"
    )
    assert_shows(penguins.surface.surface_grid, run.model.predict, values)
    penguins.press(penguins.window, Qt.Key.Key_Escape)
    assert not page.isVisible()
    assert not penguins.canvas.traced


def test_the_surface_shows_the_forest_a_tree_or_their_disagreement_on_any_columns(penguins):
    surface, model, typical = (
        penguins.surface,
        penguins.state.shown.run.model,
        penguins.state.results.dataset.typical,
    )
    assert_shows(surface.surface_grid, model.predict, typical)
    penguins.click(surface.subject.buttons["tree"])
    assert_shows(surface.surface_grid, model.trees[0].predict, typical)
    penguins.pick(surface.x_picker, "island")
    assert surface.surface_grid.values.shape[1] == 3
    penguins.click(surface.subject.buttons["disagreement"])
    assert_shows(surface.surface_grid, lambda rows: 1 - model.predict(rows).max(axis=1), typical)
    penguins.click(surface.subject.buttons["model"])
    penguins.choose(surface.mode.menu(), "Average")
    assert surface.mode.text().startswith("Average: all 258 training rows")


def test_zooming_the_surface_repaints_it_at_full_resolution_and_survives_training(penguins):
    surface, before = penguins.surface, penguins.surface.surface_grid
    penguins.scroll(surface.plot.viewport(), surface.plot.rect().center(), 6)
    zoomed = surface.surface_grid
    assert np.ptp(zoomed.x_range) < np.ptp(before.x_range) / 2
    assert zoomed.values.shape[1] == int(surface.plot.box.width())
    assert_shows(zoomed, penguins.state.shown.run.model.predict, penguins.state.results.dataset.typical)

    penguins.click(penguins.strip.tiles, penguins.strip.tiles.box(2).center())
    penguins.click(penguins.canvas, penguins.card((1,)).center())
    penguins.set("n_estimators", "60")
    penguins.pick(penguins.window.model.learner, "AdaBoost")
    assert penguins.state.shown.run.axes != zoomed.scene.axes
    assert surface.surface_grid is not zoomed
    assert surface.surface_grid.x_range == zoomed.x_range
    assert (penguins.state.shown.routed.index, penguins.state.view.selection.path) == (2, (1,))
    penguins.click(surface.fit_button)
    assert surface.surface_grid.x_range == pytest.approx(before.x_range)


def test_with_one_column_the_surface_is_a_curve(open_window):
    app = open_window(fv.read_table(DATA / "auto_mpg.csv")[["weight", "mpg"]])
    (curve,) = app.surface.curves.lines
    assert not app.surface.image.isVisible()
    assert_shows(
        app.surface.surface_grid, app.state.shown.run.model.predict, app.state.results.dataset.typical
    )
    np.testing.assert_array_equal(curve.getData()[1], app.surface.surface_grid.values.ravel())
    np.testing.assert_array_equal(
        app.surface.points.ys, app.state.results.dataset.targets[app.surface.points.rows]
    )


def test_the_error_plot_offers_each_role(open_window):
    app = open_window(DATA / "concrete.csv")
    curves, error = app.state.shown.run.curves, app.error
    assert [key.text for key in error.legend.keys] == [
        "test",
        "out of bag",
        "training",
        "each tree, test",
        "this tree",
    ]
    app.choose(error.measure.menu(), "Out of bag")
    np.testing.assert_allclose(error.lines["test"].getData()[1] ** 2, curves.whole["test"][:, 0])
    np.testing.assert_allclose(error.dots.ys**2, curves.own["out of bag"][:, 0])
    assert app.window.score.chooser.caption == "Test RMSE"
    assert float(app.window.score.error.text) == pytest.approx(curves.score["test"][0] ** 0.5, rel=0.01)
    assert "out of bag RMSE" in app.strip.caption.text


def test_adaboost_plots_each_rounds_weighted_error_and_say(open_window):
    app = open_window(DATA / "titanic.csv", model=fv.AdaBoostClassifier(12))
    model = app.state.shown.run.model
    np.testing.assert_allclose(app.error.dots.ys, app.state.shown.run.round_errors)
    heights = app.error.tree_weights.opts["height"]
    np.testing.assert_allclose(
        heights / heights.max(), np.array(model.tree_weights) / max(model.tree_weights)
    )


def test_adaboost_for_numbers_plots_its_weighted_loss_on_an_axis_of_its_own(open_window):
    app = open_window(DATA / "concrete.csv", model=fv.AdaBoostRegressor(12, random_state=0))
    axis = app.error.plot.right_axis
    assert axis.isVisible()
    np.testing.assert_allclose(app.error.dots.ys / axis.stretch, app.state.shown.run.round_errors)
    assert axis.tickStrings([0.25 * axis.stretch], 1, 1) == ["25%"]


def test_boosting_many_classes_names_each_trees_round_and_class(open_window):
    app = open_window(model=fv.GradientBoostingClassifier(10))
    app.click(app.strip.tiles, app.strip.tiles.box(4).center())
    assert app.tree.title.text == "Round 2 of 10, for Chinstrap"
    app.click_plot(app.error.plot, 7, 0.05)
    assert app.tree.title.text == "Round 7 of 10, for Adelie"


def test_a_class_has_one_colour_in_the_legend_the_tree_and_the_surface(penguins):
    legend = {key.text: key.colour.getRgb()[:3] for key in penguins.window.data.legend.keys}
    assert list(legend) == ["Adelie", "Chinstrap", "Gentoo"]
    for view in (penguins.canvas, penguins.surface.plot, penguins.inspector):
        image = penguins.picture(view)
        seen = {
            image.pixelColor(x, y).getRgb()[:3]
            for x in range(0, image.width(), 2)
            for y in range(min(image.height(), 600))
        }
        assert set(legend.values()) <= seen
    assert len({tuple(colour) for colour in class_colours(1000)}) == 1000


def test_users_text_stays_text_in_tooltips(open_window, monkeypatch):
    classes = ["<18", "R&D", "<b>old</b>"]
    table = fv.read_table(DATA / "iris.csv").assign(species=np.repeat(classes, 50))
    app, shown = open_window(table), []
    monkeypatch.setattr(QToolTip, "showText", lambda point, text, widget: shown.append(text))
    empty_corner = app.surface.plot.box.mapViewToScene(
        QPointF(*(high - 0.05 for _, high in app.surface.plot.box.viewRange()))
    )
    for widget, point in ((app.canvas, app.card(()).center()), (app.surface.plot.viewport(), empty_corner)):
        QApplication.sendEvent(widget, QHelpEvent(QHelpEvent.Type.ToolTip, point.toPoint(), QPoint()))
    texts = []
    for markup in shown:
        document = QTextDocument()
        document.setHtml(markup)
        texts.append(document.toPlainText())
    assert all(name in texts[0] for name in classes)
    assert "<b>old</b>" in texts[1]


def test_a_plot_can_fill_the_page(penguins):
    small = penguins.surface.surface_grid.values.shape
    penguins.click(penguins.surface.fill_button)
    assert not penguins.tree.isVisible()
    assert penguins.surface.surface_grid.values.shape[0] > 2 * small[0]
    penguins.click(penguins.surface.fill_button)
    assert penguins.surface.surface_grid.values.shape == pytest.approx(small, abs=2)
