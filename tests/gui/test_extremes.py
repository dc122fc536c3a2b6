"""Values and names at the edge of what a table can hold."""

import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

LARGEST = sys.float_info.max


def ordinary():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(120, 2)), columns=["a", "b"])
    return table.assign(y=table["a"] + table["b"] / 2 + random.normal(0, 0.2, 120))


def with_largest(classify):
    table = ordinary()
    table.loc[:9, "a"] = np.sign(table["a"]) * LARGEST
    return table.assign(y=np.where(table["y"] > 0, "up", "down")) if classify else table


TABLES = {
    "largest among classes": lambda: with_largest(True),
    "largest among numbers": lambda: with_largest(False),
    "huge target": lambda: ordinary().eval("y = y * 1e200"),
    "control characters": lambda: ordinary().rename(columns={"a": "a\x01\x1b\ufffe", "b": "b\x00c"}),
}


@pytest.mark.parametrize("learner", ["forest", "gradient"])
@pytest.mark.parametrize("name", TABLES)
def test_every_page_and_figure_works(open_window, name, learner):
    app = open_window(TABLES[name](), "y")
    app.window.controller.settings.choose_learner(learner)
    for page in ("data", "model", "forest", "evaluate"):
        for pane in app.turn_to(page).panes:
            if pane.isVisible() and pane.export_button.isVisible() and pane.export_button.isEnabled():
                assert len(ElementTree.fromstring(pane.figure().encoded(".svg")))
        assert not app.state.status.error
    score, guess = app.window.score.error.text, app.window.score.guess.text
    assert float(score.rstrip("%")) < float(guess.rstrip("%")) / 1.5
