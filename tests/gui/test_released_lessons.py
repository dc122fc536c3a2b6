"""Lesson files that were written for the last release, in plain text, keep their meaning."""

from pathlib import Path

import numpy as np
import pytest

import forestviz as fv
from forestviz.analysis.lessons.markup import plain, spans_of
from tests.gui.driver import answer


def figures(app):
    """Those in the text, with percentages as numbers."""
    texts = [span.text for span in spans_of(app.window.lesson.text.text) if span.is_figure]
    assert "–" not in texts
    return [float(text.rstrip("%")) if text[0].isdigit() else text for text in texts]


def entropy(app):
    assert figures(app) == [14, 35.7, 0.940]
    yield
    assert figures(app) == [0.247, 0.152, 0.048, 0.029, "outlook"]
    yield
    assert figures(app) == [5, 0.971, "windy"]
    assert app.state.shown.routed.tree.impurity(1) == 0  # Overcast.
    yield
    assert figures(app) == [5, 0, 0.971]
    app.window.controller.settings.add_edit(fv.Edit(0, (), "temperature"))
    assert figures(app.settle())[0] > 5


def overfitting(app):
    _, training, shallow = figures(app)
    assert shallow - training < 5
    yield
    _, training, deep = figures(app)
    assert training == 0
    assert deep > shallow
    assert app.state.shown.run.curves.whole["test"][:, 0].argmin() < len(app.state.shown.run.curves.steps) / 2
    yield
    shares, depths = app.canvas.overlay.shares, app.state.shown.routed.depths
    assert shares[depths < 2].min() > 0.5
    assert np.nanmedian(shares[depths >= 2]) < 0
    yield
    grown, pruned, before, after = figures(app)
    assert pruned < grown / 3
    assert after < before
    yield
    errors = []
    for seed in range(10):
        app.window.controller.table.regenerate(seed=seed)
        errors.append(figures(app.settle()))
    assert np.mean(errors, axis=0) == pytest.approx([0, 50], abs=5)


def regression_forest(app):
    leaves, one_tree = figures(app)
    assert leaves == len(np.unique(app.surface.surface_grid.values.round(9))) == 4
    yield
    cuts = [tuple(tree.threshold()) for tree in app.state.shown.run.model.trees]
    assert len(set(cuts)) == len(cuts)
    yield
    _, together, alone = figures(app)
    assert app.state.results.dataset.source.generated.noise == pytest.approx(0.3)
    assert 0.3 < together < alone < one_tree
    yield
    assert np.ptp(app.state.shown.run.model.predict(np.array([[9.5], [50.0]]))) == 0
    app.trace(app.surface.plot, [(4.3, 1), (4.7, 1), (5.1, 1), (4.7, 1), (4.3, 1)])
    assert app.state.shown.run.model.predict(np.array([[4.7]]))[0, 0] > 0


def gradient_boosting(app):
    (first, _), targets = figures(app), app.state.results.dataset.training.targets
    assert first == pytest.approx(np.abs(targets - targets.mean()).mean(), abs=0.005)
    yield
    _, fifth, _ = figures(app)
    assert fifth < first / 2
    yield
    last = np.abs(app.state.shown.routed.sample.targets).mean()
    curves = app.state.shown.run.curves.whole
    assert last < 0.2 < fifth
    assert curves["training"][-1, 0] < 0.7 * curves["training"][19, 0]
    assert curves["test"][-1, 0] > 0.97 * curves["test"][19, 0]
    yield
    slow_training, slow_test, training, test = figures(app)
    assert training < slow_training
    assert test > slow_test
    assert (
        app.state.shown.run.curves.whole["test"][2, 0] < app.state.results.pinned.curves.whole["test"][2, 0]
    )


RELEASED = sorted((Path(__file__).parents[1] / "lessons" / "released").glob("*.toml"))
CLAIMS = [entropy, overfitting, regression_forest, gradient_boosting]


@pytest.mark.parametrize(
    ("path", "claims"),
    list(zip(RELEASED, CLAIMS, strict=True)),
    ids=lambda each: getattr(each, "stem", ""),
)
def test_every_step_shows_what_it_claims(open_window, path, claims):
    app, n_steps = open_window(path), 1
    app.window.resize(1280, 720)
    for _ in claims(app.settle()):
        app.click(app.window.lesson.next)
        n_steps += 1
    assert app.window.lesson.place.text == f"Step {n_steps} of {n_steps}"
    assert app.window.size().toTuple() == (1280, 720)
    app.click(app.window.lesson.next)
    if app.window.controller.lesson.unsaved_steps:
        answer(app, "Leave")
    assert app.state.layout.lesson is None
    assert app.window.data.isVisible()
    assert app.inspector.isVisible()


def test_a_teachers_own_lesson_opens_with_its_text_as_text(penguins, tmp_path):
    (tmp_path / "pets.csv").write_text("legs,y\n" + "2,bird\n4,cat\n" * 5)
    (tmp_path / "pets.toml").write_text(
        'title = "<i>Pets</i>"\n[[step]]\ntable = "pets.csv"\nmodel = {learner = "tree"}\n'
        'text = "<img src=x> & {leaves} leaves, {test_error}"'
    )
    penguins.window.menus.lessons.aboutToShow.emit()
    penguins.choose(penguins.window.menus.lessons, "&Open")
    penguins.name_file(tmp_path / "pets.toml")
    assert plain(penguins.window.lesson.title.text) == "<i>Pets</i>"
    assert plain(penguins.window.lesson.text.text) == "<img src=x> & 2 leaves, –"
