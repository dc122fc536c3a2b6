"""Each step of each lesson is opened in the window, and what it says is checked against its own figures."""

import random

import numpy as np
import pytest

import forestviz as fv
from forestviz.analysis.lessons.format import read_lesson
from forestviz.analysis.lessons.markup import plain, spans_of
from forestviz.analysis.lessons.step_setup import set_up_step
from forestviz.analysis.tree.tree_inputs import inputs_of
from forestviz.resources import shipped_lessons
from forestviz.table.generators import Generated
from forestviz.workers import Cancel
from tests.gui.driver import answer


def figures(app):
    """Those in the text, with percentages as numbers."""
    texts = [span.text for span in spans_of(app.window.lesson.text.text) if span.is_figure]
    assert "–" not in texts
    return [float(text.rstrip("%")) if text[0].isdigit() else text for text in texts]


def held_out(app):
    report = app.inspector.node_page.debugger.report
    names = (app.state.results.dataset.schema[each.feature].name for each in report.audit.candidates)
    return dict(zip(names, report.held_out_gains, strict=True))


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


def gain_ratio(app):
    _, month, revised = figures(app)
    assert month > revised
    assert app.state.results.dataset.source.frame["birth_month"].value_counts().min() >= 2
    assert held_out(app)["birth_month"] < 0 < held_out(app)["revised"]
    yield
    month, revised, first = figures(app)
    assert month < revised
    assert first == "revised"
    yield
    month, revised = figures(app)
    assert 0 < month < revised
    yield
    assert figures(app) == [0]
    assert "birth_month" not in app.state.shown.routed.tree.to_text()
    app.click(app.window.model.controls["many_values"].buttons["textbook"])
    assert "birth_month" in app.state.shown.routed.tree.to_text()
    yield
    id3_leaves, id3_error, leaves, error = figures(app)
    assert id3_leaves > 5 * leaves
    assert id3_error < error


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


def forest(app):
    assert figures(app) == [pytest.approx(36.8, abs=6), 1]
    yield
    _, alone, together = figures(app)
    assert together < 0.8 * alone
    yield
    bagged_roots, bagged_alone, bagged = figures(app)
    assert bagged_roots > 50
    yield
    roots, alone, together, pinned = figures(app)
    assert roots < 0.7 * bagged_roots
    assert alone >= bagged_alone
    assert together < pinned == bagged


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


def adaboost(app):
    before = inputs_of(app.state.shown.routed)
    assert figures(app)[1] > 1.5
    app.click(app.page.timeline.on)
    assert ((inputs_of(app.state.shown.routed).amounts > before.amounts) == before.is_mistake).all()
    yield
    bagged, boosted = figures(app)
    assert max(bagged, boosted) < 3
    yield
    dataset = app.state.results.dataset
    clean = Generated("circles", 600, 0.1).frame()["class"]
    is_flipped = (dataset.source.frame["class"].astype(str) != clean).to_numpy()[dataset.table_rows]
    assert is_flipped[np.argsort(-inputs_of(app.state.shown.routed).amounts)[:20]].mean() > 0.5
    yield
    boosted, bagged = figures(app)
    assert boosted > bagged + 3 > 20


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


CLAIMS = [entropy, gain_ratio, overfitting, forest, regression_forest, adaboost, gradient_boosting]


@pytest.mark.parametrize(
    ("path", "claims"),
    list(zip(shipped_lessons(), CLAIMS, strict=True)),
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


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('text = "a"', "names no table"),
        ('table = "iris"\ntext = "{eror}"', "no figure {eror}"),
        ('table = "iris"\ntext = "a"\npanels = []', "unknown field `panels`"),
        ('table = "iris"\ntext = "a"\nmodel = {depth = 3}', "Step 1 .* no setting “depth”"),
        ('table = "iris"\ntext = "a"\nmodel = {max_depth = -3}', "Maximum depth"),
        ('table = {shape = "star"}\ntext = "a"', "no shape “star”"),
        ('table = "absent.csv"\ntext = "a"', "absent.csv"),
        ("text = ", "line 3"),
    ],
)
def test_a_faulty_lesson_says_what_is_wrong(tmp_path, step, cause):
    (path := tmp_path / "bad.toml").write_text(f'title = "T"\n[[step]]\n{step}\n')
    with pytest.raises(fv.DataError, match=cause):
        set_up_step(path, 0, Cancel())


def test_a_garbled_lesson_is_staged_or_refused(tmp_path):
    choose, n_refused = random.Random(0), 0
    values = [
        "0",
        "-1",
        "99999",
        "0.5",
        "true",
        '"x"',
        "[]",
        '["x", "x"]',
        "[7, 7]",
        "{}",
        "{ learner = 3 }",
        '{ learner = ["a"] }',
    ]
    for _ in range(150):
        lines = choose.choice(shipped_lessons()).read_text(encoding="utf-8").splitlines()
        at = choose.choice([at for at, line in enumerate(lines) if " = " in line and "text" not in line])
        lines[at] = f"{lines[at].split(' = ')[0]} = {choose.choice(values)}"
        (path := tmp_path / "garbled.toml").write_text("\n".join(lines), encoding="utf-8")
        try:
            set_up_step(read_lesson(path), max("\n".join(lines[:at]).count("[[step]]") - 1, 0), Cancel())
        except fv.DataError:
            n_refused += 1
    assert 80 < n_refused < 150
