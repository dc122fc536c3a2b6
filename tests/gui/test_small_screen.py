"""At 1280 × 720 no text is cut by an edge, lies on other text, or loses its end, in either language."""

from itertools import combinations

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog

from forestviz.gui.shell.base_window import change_language
from forestviz.resources import DATA
from forestviz.text.language import tr
from tests.gui.painted_text import buttons_of, painted_text

pytestmark = pytest.mark.usefixtures("few_trees")

SCREEN = QSize(1280, 720)
DIALOG_ROOM = QSize(1280, 660)  # A title bar and the system's own bar take the rest.
DIALOGS = [
    ("file", "&Import choices…"),
    ("edit", "&New column…"),
    ("export", "The &model as SQL, Python or ONNX…"),
    ("help", "&Keys and mouse"),
]


def faults(window, names=()):
    """The table's own `names` may be of any length, so those may be shortened."""
    texts, buttons = painted_text(window), list(buttons_of(window))
    assert texts

    def is_a_name(text):
        start = text.partition("…")[0].strip()
        return any(name.startswith(start.rpartition(" ")[2]) for name in names)

    found = [f"clipped: {each.text}" for each in texts if each.is_clipped]
    found += [
        f"shortened: {each.text}" for each in texts if each.is_elided(buttons) and not is_a_name(each.text)
    ]
    for one, other in combinations(texts, 2):
        shared = one.seen & other.seen
        if min(shared.width(), shared.height()) > 2 and one.box != other.box:
            found.append(f"overlapping: {one.text} / {other.text}")
    return found


@pytest.fixture
def open_small(open_window):
    def open_in(language, table):
        change_language(language)
        app = open_window(DATA / table, wait=False)
        app.window.resize(SCREEN)
        return app.settle()

    yield open_in
    change_language("en")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("table", ["penguins.csv", "concrete.csv"])
def test_every_page_fits(open_small, language, table):
    app, found = open_small(language, table), {}
    names = list(app.state.results.dataset.source.traits)
    for page in app.window.menus.tabs.buttons:
        app.turn_to(page)
        app.window.grab()  # An axis learns how much room it needs as it is painted.
        found[page] = faults(app.settle().window, names)
        assert app.window.size() == SCREEN
    assert {page: each for page, each in found.items() if each} == {}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_main_dialogs_fit(open_small, language):
    app, found = open_small(language, "penguins.csv"), {}
    names = list(app.state.results.dataset.source.traits)
    for menu, command in DIALOGS:
        app.choose(getattr(app.window.menus, menu), tr(command))
        dialog = app.shown(QDialog)
        assert dialog.size().boundedTo(DIALOG_ROOM) == dialog.size(), command
        found[command] = faults(dialog, names)
        dialog.reject()
    assert {command: each for command, each in found.items() if each} == {}
