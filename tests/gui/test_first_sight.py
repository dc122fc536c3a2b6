"""Each pane of the Evaluate page says something true before anything is clicked."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QColor

import forestviz as fv
from forestviz.gui.look.colours import contrast, ink_on
from forestviz.resources import DATA
from forestviz.workers import Cancel

pytestmark = pytest.mark.usefixtures("few_trees")


@pytest.fixture
def first_comparison(monkeypatch):
    monkeypatch.setattr("forestviz.gui.parts.pane_job._QUICK_SECONDS", np.inf)


def test_contrast_is_that_of_the_guidelines():
    assert contrast(QColor("black"), QColor("white")) == pytest.approx(21)
    assert contrast(QColor("#767676"), QColor("white")) == pytest.approx(4.54, abs=0.01)


def test_text_can_be_read_on_any_colour(qapp):
    for red, green, blue in np.random.default_rng(0).integers(256, size=(300, 3)).tolist():
        assert contrast(ink_on(ground := QColor(red, green, blue)), ground) >= 4.5


def test_the_learners_are_compared_until_a_search_is_asked_for(open_window):
    app = open_window(DATA / "iris.csv", page="evaluate")
    search = app.turn_to("evaluate").improve.search
    comparison = search.learners.entries.comparison
    assert search.learners.isVisible() and [each.progress for each in comparison.entries] == [1] * 4
    assert all(each.evaluated.rows.max() < comparison.dataset.n_training for each in comparison.entries)
    app.click(search.start)
    assert not search.learners.isVisible() and search.current.isVisible()


def test_the_costs_of_many_classes_stand_beside_their_misses(open_window):
    app = open_window(DATA / "iris.csv", page="evaluate")
    run = app.state.shown.run
    truth = run.dataset.targets[run.dataset.n_training :]
    said = run.predictions(Cancel())[run.dataset.n_training :].argmax(axis=1)
    assert (said != truth).any()
    assert [line.text for line in app.turn_to("evaluate").decision.class_costs.misses] == [
        f"{(said[truth == label] != label).sum()} of {(truth == label).sum()}" for label in range(3)
    ]


def test_a_model_without_mistakes_is_not_told_to_grow_more_trees(open_window):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(0, 2, (3000, 4)), columns=list("abcd")).assign(x=random.random(3000))
    table["y"] = np.where(table["a"] & table["b"], "yes", "no")
    model = fv.RandomForestClassifier(100, random_state=0)
    app = open_window(table, model=model, page="evaluate")
    assert app.turn_to("evaluate").weak_spots.message.text() == "The model makes no mistake on the test rows."
    checks = [line.check for line in app.inspector.summary.checks if line.isVisible()]
    assert len(checks) == 4 and all(check.is_passed for check in checks)
