"""The inspector's summary of the model, and the Weak spots pane."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint

import forestviz as fv
from forestviz.workers import Cancel


def table_of(target, n_rows=400):
    """Column `signal` is all that matters."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"other": rng.normal(size=n_rows), "signal": rng.normal(size=n_rows)})
    return table.assign(y=target(table["signal"], rng.normal(size=n_rows)))


def summary_of(app):
    app.turn_to("data")
    return app.inspector.summary


def failed(summary):
    return [line for line in summary.checks if line.isVisible() and not line.check.is_passed]


def test_it_shows_while_nothing_is_chosen_and_its_figures_are_true(open_window):
    table = table_of(lambda signal, noise: np.where(signal + noise / 2 > 0.4, "yes", "no"))
    app = open_window(table, model=fv.RandomForestClassifier(60, min_samples_leaf=10, random_state=0))
    assert not app.inspector.summary.isVisible() and app.inspector.node_page.isVisible()
    summary = summary_of(app)
    assert app.inspector.heading.text == "This model" and not failed(summary)
    run = app.state.shown.run
    truth = run.dataset.targets[run.dataset.n_training :] == 1
    said = run.predictions(Cancel())[run.dataset.n_training :].argmax(axis=1) == 1
    assert summary.sentence.text().startswith(
        f"On 100 test rows, it finds {said[truth].mean():.0%} of the “yes” rows. "
        f"When it predicts “yes”, it is right {truth[said].mean():.0%} of the time."
    )
    assert [item.name for item in summary.drivers.items] == ["signal", "other"]

    app.click(summary.drivers, summary.drivers.rect().bottomLeft() + QPoint(20, -8))
    assert (app.state.view.page, app.state.view.column) == ("explain", "other")
    app.window.controller.selection.select_row(3)
    assert app.settle().inspector.row_page.isVisible() and not summary.isVisible()
    app.click(app.inspector.pages.buttons["model"])
    assert summary.isVisible()


def clean(signal, noise):
    return 3 * signal + noise


def with_copies():
    table = table_of(clean, 150)
    return {"table": table, "test": table[:40], "model": fv.RandomForestRegressor(60, min_samples_leaf=10)}


def noisy(signal, noise):
    return signal + 1.5 * noise


@pytest.mark.parametrize(
    ("opening", "finding"),
    [
        (
            lambda: {"table": table_of(clean, 40), "model": fv.DecisionTreeRegressor()},
            "only on rows that it learned",
        ),
        (
            lambda: {"table": table_of(clean).assign(late=lambda t: t["y"] * 2)},
            "“late” alone predicts the target",
        ),
        (with_copies, "40 test rows are copies"),
        (lambda: {"table": table_of(clean), "model": fv.RandomForestRegressor(3)}, "More trees would help"),
        (lambda: {"table": table_of(clean), "model": fv.GradientBoostingRegressor(12)}, "More rounds would"),
        (
            lambda: {"table": table_of(noisy, 1000), "model": fv.DecisionTreeRegressor()},
            "a smaller tree would",
        ),
        (
            lambda: {
                "table": table_of(noisy, 1000),
                "model": fv.GradientBoostingRegressor(40, learning_rate=1),
            },
            "fewer would do better",
        ),
    ],
)
def test_a_failed_check_leads_to_its_fix(open_window, opening, finding):
    options = opening()
    options["model"] = options.get("model", fv.GradientBoostingRegressor(20)).set_params(random_state=0)
    app = open_window(target="y", **options)
    summary = summary_of(app)
    (line,) = [line for line in failed(summary) if finding in line.finding.text()]
    before = app.state.shown.run
    app.click(line.fix)
    after = app.state.shown.run
    assert summary.overview.run is after is not before
    if before.dataset is after.dataset:  # A better model of the same rows.
        assert after.curves.score["test"][0] < before.curves.score["test"][0]
    else:
        assert not [line for line in failed(summary) if finding in line.finding.text()]


def test_noise_and_a_missed_rare_class_lead_to_the_evaluate_page(open_window):
    table = table_of(lambda signal, noise: np.where(noise > 1.3, "yes", "no"))
    app = open_window(table, model=fv.RandomForestClassifier(20, min_samples_leaf=20, random_state=0))
    for place, finding in enumerate(("not clearly better than guessing", "finds no row of the rare class")):
        line = failed(summary_of(app))[place]
        assert finding in line.finding.text()
        app.click(line.fix)
        assert app.state.view.page == "evaluate"


def test_a_model_that_errs_as_often_as_a_guess_is_only_said_to_rank_better(open_window):
    table = table_of(lambda signal, noise: np.where(signal + 2 * noise > 1.2, "yes", "no"), 2000)
    app = open_window(table, model=fv.RandomForestClassifier(20, max_depth=2, random_state=0))
    findings = [line.finding.text() for line in summary_of(app).checks if line.isVisible()]
    assert "Its probabilities rank the rows clearly better than guessing does." in findings


def test_a_weak_spot_selects_its_rows_and_a_column_can_be_broken_down(open_window, tmp_path):
    table = table_of(lambda signal, noise: signal + noise * np.where(signal > 0.5, 3, 0.3), 800)
    app = open_window(table, model=fv.RandomForestRegressor(15, random_state=0))
    pane = app.turn_to("evaluate").weak_spots
    assert pane.caption.text() == "The groups were found on out of bag rows, and measured on 200 test rows."
    app.click(pane.list.viewport(), pane.list.box(0).center())
    rows = app.state.request.selected_rows.rows
    assert len(rows) > 40 and (table["signal"][rows] > 0.4).all() and pane.list.current == 0

    app.choose(pane.column.menu(), "other")
    assert len(pane.list.found.spots) == 6 and pane.caption.text() == "Measured on 200 test rows."
    assert b"other" in pane.figure().encoded(".svg")
    app.window.document.save_to(tmp_path / "work.forestviz")
    app.settle()
    assert fv.open_project(tmp_path / "work.forestviz").view.broken_down_by == "other"


def test_weak_spots_say_when_there_are_none(open_window):
    app = open_window(
        table_of(lambda signal, noise: noise), model=fv.RandomForestRegressor(15, random_state=0)
    )
    pane = app.turn_to("evaluate").weak_spots
    assert pane.message.text().startswith("No group") and pane.list.isVisible()
    shown = pane.list.found  # In their place, one column's values share out all the rows.
    assert shown.found_on is None and sum(spot.share for spot in shown.spots) == pytest.approx(1)
