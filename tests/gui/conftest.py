import gc
import threading
from dataclasses import replace
from gettext import NullTranslations
from types import SimpleNamespace

import pytest

import forestviz as fv
from forestviz.analysis.warmup import use_every_kernel
from forestviz.gui.files import locations
from forestviz.gui.look import theme
from forestviz.gui.store import crashes
from forestviz.learn.settings import Settings
from forestviz.text import preferred_language
from forestviz.text.language import set_translations
from tests.gui.driver import Driver
from tests.gui.made_up_language import FullWidth, ShownText


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    use_every_kernel()


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setattr(crashes, "user_log_path", lambda *_, **__: tmp_path)
    return tmp_path / "forestviz.log"


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    """Recent files and recovered work must be neither the user's nor another test's."""
    monkeypatch.setattr(locations, "user_state_path", lambda *_: tmp_path / "state")
    monkeypatch.setattr(preferred_language, "user_state_path", lambda *_: tmp_path / "state")
    return tmp_path / "state"


@pytest.fixture(autouse=True)
def n_resamples(monkeypatch):
    """Every new tree is audited, and most tests never look. Those that do override this."""
    monkeypatch.setattr("forestviz.analysis.audit.resampling.N_RESAMPLES", 10)


@pytest.fixture(autouse=True)
def n_embedding_steps(monkeypatch):
    """The Forest page spreads out its rows, and most tests never look. Those that do override this."""
    for module in ("embedding", "proximity"):
        monkeypatch.setattr(f"forestviz.analysis.ensemble.{module}.N_STEPS", 10)


@pytest.fixture(autouse=True)
def search_seconds(monkeypatch):
    """A random click may start a search."""
    monkeypatch.setattr("forestviz.gui.views.evaluate.search.SECONDS", 0.3)


@pytest.fixture(autouse=True)
def first_comparison(monkeypatch):
    """The Evaluate page compares the learners, and most tests never look. Those that do override this."""
    monkeypatch.setattr("forestviz.gui.views.evaluate.search.has_first_comparison", lambda state: False)


@pytest.fixture
def few_trees(request, monkeypatch):
    """Ensembles start with 15 trees in the window, unless the test is marked `default_trees`."""

    def defaults(learner, classify):
        usual = Settings.defaults(learner, classify)
        return usual if usual.traits.is_single else replace(usual, n_estimators=15)

    if not request.node.get_closest_marker("default_trees"):
        for module in ("store.state", "control.settings_memory"):
            monkeypatch.setattr(f"forestviz.gui.{module}.Settings", SimpleNamespace(defaults=defaults))


@pytest.fixture
def open_window(qtbot, log):
    """Opens windows. The test fails if one of them logs an exception or leaves a thread behind."""
    drivers, threads = [], set(threading.enumerate())

    def open_one(*arguments, wait=True, page=None, **keywords):
        drivers.append(Driver(fv.explore(*arguments, **keywords), qtbot))
        if page is not None:  # As with --page. The Model page is then not filled and drawn first.
            drivers[-1].window.controller.opening.start_on(page)
        return drivers[-1].settle() if wait else drivers[-1]

    yield open_one
    for driver in drivers:
        driver.window.close()
        assert driver.window.idle
        driver.window.deleteLater()
    assert not theme.is_presenting()  # It would hide the panes' buttons in every later test.
    assert not log.exists(), log.read_text()[:3000]
    assert gc.isenabled()
    assert not [each for each in set(threading.enumerate()) - threads if not each.name.startswith("Dummy")]


@pytest.fixture
def shown_text(monkeypatch):
    """Sets a made-up language, and gathers the text that is shown in it."""
    set_translations(FullWidth())
    yield ShownText(monkeypatch)
    set_translations(NullTranslations())


@pytest.fixture
def penguins(open_window):
    return open_window()
