"""What the surface shows and says before any click, and how axes name their bands."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

import forestviz as fv
from tests.gui.driver import to_pixel

pytestmark = pytest.mark.usefixtures("few_trees")


def rare_class():
    """The chance of "yes" rises with a and b, and stays below a half."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(size=(1500, 8)), columns=list("abcdefgh"))
    return table.assign(y=np.where(rng.uniform(size=1500) < 0.3 * (table.a + table.b > 1), "yes", "no"))


def towns(count):
    """Prices fall along the alphabet."""
    codes = np.arange(600) % count
    sizes = np.random.default_rng(0).uniform(size=600)
    return pd.DataFrame({"town": [f"Town {code:02}" for code in codes], "size": sizes, "y": sizes - codes})


def test_a_class_that_wins_nowhere_is_shaded_by_its_probability(open_window):
    app = open_window(rare_class())
    surface = app.surface
    assert surface.mode.text().startswith("Average")
    assert surface.caption.text() == "Shading: the probability of “yes”. Other columns also matter."
    chances, (low, high) = surface.surface_grid.values[..., 1], surface.scale.shown.span
    assert surface.scale.isVisible() and low <= chances.min() < chances.max() <= high
    assert (chances > 0.5).mean() < 0.03
    reds = surface.image.image[..., 0].ravel().astype(int)
    assert reds[chances.argmin()] - reds[chances.argmax()] > 100
    assert all(len(np.unique(each.constBits())) > 10 for each in app.strip.tiles.pictures.values())


def test_later_models_keep_the_users_mode_and_the_brush_paints_on_a_slice(open_window):
    app = open_window(rare_class())
    app.click(app.surface.paint)
    assert app.surface.surface_grid.scene.mode == "typical"
    app.click(app.surface.paint)
    app.set("n_estimators", "20")
    assert (app.state.shown.run.surface_mode, app.surface.surface_grid.scene.mode) == ("average", "typical")


def test_the_surface_says_when_other_columns_matter(open_window):
    app = open_window("data/iris.csv", model=fv.DecisionTreeClassifier())
    assert not app.surface.caption.isVisible()
    app.pick(app.surface.y_picker, "sepal_width")
    assert app.surface.caption.text() == "Points may not match, because other columns also matter."


def test_every_band_is_named_in_the_order_of_the_target(open_window, tmp_path):
    app = open_window(towns(20))
    surface, names = app.surface, tuple(f"Town {code:02}" for code in reversed(range(20)))
    assert surface.plot.x_axis.column.categories == names
    shown = surface.plot.x_axis.band_names()
    assert (len(shown.names), shown.is_crowded, shown.angle > 0) == (20, False, True)
    assert surface.plot.x_axis.height() == shown.depth > 30
    app.window.exports.save_figure(surface, tmp_path / "surface.svg")
    app.settle()
    assert all(name in (tmp_path / "surface.svg").read_text(encoding="utf-8") for name in names)
    assert app.turn_to("data").scatter.plot.x_axis.column.categories == names

    app.turn_to("model")
    app.pick(surface.x_picker, "size")
    assert surface.plot.x_axis.height() == 21


def test_bands_stay_in_place_under_the_brush(open_window):
    app = open_window(towns(5).assign(y=lambda rows: np.where(rows.y > -1.5, "high", "cheap")))
    assert app.surface.plot.y_axis.column.categories[-1] == "Town 00"
    app.click(app.surface.paint)
    assert app.surface.plot.y_axis.column.categories[-1] == "Town 04"
    codes = app.state.results.dataset.values[app.surface.points.highlighted_rows, 0]
    assert sorted(app.surface.points.highlighted.ys.round()) == sorted(codes)


def test_a_crowded_axis_names_its_ends_and_the_rest_on_hover_or_zoom(open_window):
    app = open_window(towns(48))
    plot = app.surface.plot
    assert [name.text for name in plot.x_axis.band_names().ends.names] == ["Town 47", "(46 more)", "Town 00"]
    assert plot.x_axis.band_names().is_crowded
    under = QPoint(to_pixel(plot, 7, 0).x(), plot.height() - 8)
    QApplication.sendEvent(plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, under, plot.mapToGlobal(under)))
    assert "Town 40" in QToolTip.text()
    app.scroll(plot.viewport(), plot.rect().center(), 6)
    assert not plot.x_axis.band_names().is_crowded


def test_the_plot_fills_its_frame_while_the_key_moves_to_a_line_of_its_own(open_window):
    surface = open_window(rare_class()).surface
    heights = set()
    for width in (700, 300, 700, 430, 410):
        surface.resize(width, surface.height())
        QApplication.sendPostedEvents(surface, QEvent.Type.LayoutRequest)
        heights.add(surface.plot.height())
        assert surface.plot.viewport().size() == surface.plot.size()
    assert len(heights) > 1
