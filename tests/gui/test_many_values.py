import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

import forestviz as fv
from forestviz.analysis.bands import OTHER
from forestviz.gui.views.surface.hover import describe
from forestviz.text.messages.branches import condition_text
from tests.tables import many_shops

pytestmark = pytest.mark.usefixtures("few_trees")


def test_every_axis_of_a_column_with_34_000_values_has_16_bands(open_window, tmp_path):
    model = fv.DecisionTreeClassifier(max_depth=2, many_values="textbook")
    app = open_window(many_shops(34_000), model=model)
    app.window.controller.view.choose_surface(axes=("x", "shop"))
    surface = app.settle().surface
    assert surface.image.image.shape[0] == 16
    assert describe(surface.surface_grid, "", QPointF(0, 15), None, None).splitlines()[1] == f"shop: {OTHER}"
    app.window.exports.save_figure(surface, tmp_path / "surface.svg")
    app.settle()
    assert OTHER in (tmp_path / "surface.svg").read_text(encoding="utf-8")

    row = app.state.results.dataset.table_rows[0]
    app.window.controller.selection.select_row(int(row))
    app.settle()
    assert round(surface.points.ring.ys[0]) == 15
    field = app.inspector.row_page.waterfall.line_of("shop").field
    # The values are listed only once the user asks for them.
    assert (field.completion.model().rowCount(), field.text()) == (0, f"shop {row // 3:05}")
    app.press(field, Qt.Key.Key_Down)
    assert field.completion.completionCount() == len(field.column.categories) > 1000
    app.press(field.completion.popup(), Qt.Key.Key_Escape)

    app.window.controller.view.choose_column("shop")
    app.window.controller.view.plot_columns("shop", "x")
    plot = app.turn_to("data").scatter.plot
    assert plot.box.viewRange()[0] == [-0.5, 15.5]
    assert plot.x_axis.column.categories[-2:] == ("shop 33998", OTHER)  # The last with the class "yes".
    swarms = app.turn_to("explain").effect.swarms
    assert OTHER in swarms.names and len(swarms.names) <= 16
    app.window.controller.view.show_effect_as("dependence")
    app.settle()
    assert sorted(swarms.names) == sorted(plot.x_axis.column.categories)


def test_a_long_ordered_column_can_be_typed_over(open_window):
    table = many_shops(2000)
    table["shop"] = pd.Categorical(table["shop"], ordered=True)
    app = open_window(table[["shop", "y"]], model=fv.DecisionTreeClassifier(max_depth=2))
    app.window.controller.selection.select_row(0)
    app.settle().type_into(app.inspector.row_page.waterfall.line_of("shop"), "shop 01234")
    assert app.state.followed_values(app.state.results.dataset)[0, 0] == 1234


def test_a_split_with_a_branch_for_each_of_2000_values_shows_the_heaviest_and_the_selected_row(open_window):
    app = open_window(many_shops(2000)[["shop", "y"]], model=fv.DecisionTreeClassifier(algorithm="id3"))
    layout = app.canvas.projection.layout
    assert len(layout.nodes) == 11 and len(app.canvas.projection.detailed) == 11
    assert layout.n_left_out(0) == layout.routed.tree.n_leaves - 10
    weights = layout.routed.tree.weight()
    assert weights[layout.nodes].min() >= weights[layout.is_left_out].max()

    row = int(app.state.results.dataset.table_rows[0])
    app.window.controller.selection.select_row(row)
    layout = app.settle().canvas.projection.layout
    (added,) = set(layout.nodes.tolist()) & app.canvas.traced - {0}
    assert (
        len(layout.nodes) == 12
        and condition_text(layout.routed.condition(added)) == f"shop is shop {row // 3:05}"
    )
