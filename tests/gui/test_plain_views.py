"""What a class must be able to tell from a picture: which branch is which, and what each mark means."""

import calendar
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QPoint

import forestviz as fv
from forestviz.gui.files.film import Film
from forestviz.gui.widgets.plot import Plot
from tests.gui.driver import to_pixel
from tests.gui.painted_text import painted_text

pytestmark = pytest.mark.usefixtures("few_trees")
MONTHS = list(calendar.month_name)[1:]
CIRCLES = """
title = "Rings"
markdown = true

[[step]]
title = "A circle from cuts"
text = "The vote of {trees} trees."
action = "Click play."
table = { shape = "circles", size = 80 }
held_out = 0.25
axes = ["x", "y"]
model = { learner = "bagging", n_estimators = 3 }
panes = ["surface", "strip"]
trees = 3

[[step]]
text = "Two rates."
model = { learner = "gradient", n_estimators = 3, learning_rate = 1.0 }
pinned = { learner = "gradient", n_estimators = 3, learning_rate = 0.1 }
panes = ["surface", "error"]
"""


@pytest.fixture
def rings(open_window, tmp_path):
    (path := tmp_path / "rings.toml").write_text(CIRCLES)
    return open_window(path)


def test_every_branch_of_a_many_way_split_is_labelled_over_its_leaf(open_window):
    table = pd.DataFrame({"born": MONTHS * 4, "result": ["pass", "fail", "pass"] * 16})
    app = open_window(table, model=fv.DecisionTreeClassifier(algorithm="id3"))
    canvas, forms = app.canvas, set()
    for width in (1100, 560, 260):
        canvas.setFixedSize(width, 300)
        app.settle()
        labels = [each for each in painted_text(canvas) if each.text in MONTHS]
        assert sorted(each.text for each in labels) == sorted(MONTHS)
        assert not any(one.box.intersects(other.box) for one, other in combinations(labels, 2))
        projection = canvas.projection
        for label in labels:
            nearest = 1 + np.abs(projection.xs[1:] - label.box.center().x()).argmin()
            condition = projection.layout.routed.condition(int(projection.layout.nodes[nearest]))
            assert list(condition.categories) == [label.text]
        longest = next(each.box for each in labels if each.text == "September")
        n_rows = len({round((each.box.top() - longest.top()) / 17) for each in labels})
        forms.add("upright" if longest.height() > longest.width() else n_rows)
    assert forms == {1, 2, "upright"}


def test_a_circle_is_round_at_any_size_and_zoom(rings):
    def assert_round(plot):
        step = to_pixel(plot, 100, -100) - to_pixel(plot, 0, 0)
        assert step.x() == pytest.approx(step.y(), rel=0.01)

    plot, values = rings.surface.plot, rings.state.results.dataset.values
    for size in ((1440, 900), (1100, 600)):
        rings.window.resize(*size)
        assert_round(rings.settle().surface.plot)
        assert_round(rings.page.one_tree.plot)
        assert all(plot.box.viewRect().contains(*row) for row in values)
        grid = rings.surface.surface_grid
        np.testing.assert_allclose([grid.x_range, grid.y_range], plot.box.viewRange())
    rings.scroll(plot.viewport(), QPoint(150, 150), 3)
    assert plot.is_zoomed
    assert_round(plot)
    assert_round(rings.turn_to("data").scatter.plot)


def test_one_mark_has_one_meaning_and_a_lesson_shows_no_word_that_it_has_not_asked_for(rings):
    marks = [
        {key.text: key.mark for key in each.legend.keys} for each in (rings.page.one_tree, rings.surface)
    ]
    assert marks == [
        {"larger: drawn more often": "dot", "out of bag": "cross"},
        {"training": "dot", "test": "ring"},
    ]
    dots = rings.page.one_tree.points.highlighted
    assert not any(ink.fill == 0xFFFFFFFF for ink in dots.inks)

    def shown():
        return " ".join(each.text for each in painted_text(rings.settle().page))

    assert "Tree 2" in shown()
    assert not any(word in shown() for word in ("Disagree", "Paint", "Under each tree"))
    rings.click(rings.window.lesson.everything)
    assert "Under each tree" in shown()
    rings.click(rings.window.lesson.everything)
    rings.click(rings.window.lesson.next)
    assert "pinned" not in shown().lower()
    titles = rings.page.pinned.surface.title.text, rings.surface.title.text
    assert titles == ("Learning rate: 0.1", "Learning rate: 1")
    assert [key.text for key in rings.error.legend.keys] == [f"{title} (test)" for title in titles[::-1]]


def test_a_film_has_the_key_and_each_frames_caption_and_no_controls(rings, tmp_path, monkeypatch):
    frames, make_frame = [], Film.frame

    def note_text(film):
        frames.append(" ".join(each.text.strip() for each in painted_text(film, film._draw)))
        return make_frame(film)

    monkeypatch.setattr(Film, "frame", note_text)
    rings.choose(rings.window.menus.export, "Playback")
    rings.name_file(tmp_path / "rings")
    assert len(frames) == 3
    for number, (frame, step) in enumerate(zip(frames, ("1 of 3", "2 of 3", "3"), strict=True), start=1):
        for wanted in (
            "A circle from cuts",
            f"The vote of {number} trees.",
            f"{step} trees · test error",
            "class A B",
        ):
            assert wanted in frame
        assert not any(word in frame for word in ("Click", "Next", "Done", "Splits", "…", "▾", "↗", "↓"))
    with Image.open(tmp_path / "rings.gif") as film:
        assert (film.size, film.n_frames) == ((1280, 720), 3)


def test_an_axis_with_equal_scales_settles_on_one_width(qtbot):
    qtbot.addWidget(plot := Plot("Plot", lambda _: ""))
    plot.show()
    for width in range(150, 400, 3):
        plot.resize(width, 240)
        plot.frame((-1.4, 1.4), (-1.4, 1.4), has_equal_scales=True)
        widths = []
        for _ in range(6):
            plot.measure_axes()
            plot.getPlotItem().layout.activate()
            widths.append(plot.y_axis.width())
        assert len(set(widths[-3:])) == 1, width
