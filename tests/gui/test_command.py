import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
import ziafont
from PySide6.QtGui import QImage

import forestviz as fv
from forestviz.gui.display import DisplayError, check_qt
from forestviz.resources import DATA

on_linux = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="Only Linux can lack a display.")


def command(*arguments, before="", **variables):
    plain = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    script = f"{before}\nimport forestviz.__main__"
    return subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script, *map(str, arguments)],
        env=plain | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def test_a_screenshot_needs_neither_a_display_nor_scikit_learn(qapp, tmp_path):
    picture = tmp_path / "out.png"
    result = command(
        DATA / "iris.csv",
        "--target",
        "sepal_width",
        "--screenshot",
        picture,
        before="import sys; sys.modules['sklearn'] = None",
    )
    assert (result.returncode, result.stderr) == (0, "")
    image = QImage(str(picture))
    assert (image.width(), image.height()) == (1440, 900)
    assert len({image.pixel(x, y) for x in range(300, 1100, 9) for y in range(80, 850, 9)}) > 200


@on_linux
def test_the_dark_look_is_dark_on_every_page(qapp, tmp_path):
    (tmp_path / "forestviz").mkdir()
    (tmp_path / "forestviz/window.ini").write_text("[General]\nlook=dark\n")
    pages = ("data", "model", "forest", "explain", "evaluate")
    first, *others = [["--page", page, "--screenshot", str(tmp_path / f"{page}.png")] for page in pages]
    in_same_process = f"from forestviz.cli import main; list(map(main, {others}))"
    assert not command(*first, before=in_same_process, XDG_STATE_HOME=str(tmp_path)).stderr
    for page in pages:
        image = QImage(str(tmp_path / f"{page}.png"))
        assert not image.isNull()
        pale = [image.pixelColor(x, y).lightness() > 215 for x in range(0, 1440, 7) for y in range(0, 900, 7)]
        assert sum(pale) < 0.02 * len(pale), page


def test_the_window_is_up_before_pandas_and_numba_load(tmp_path):
    spy = """
import sys
from forestviz.gui.shell.base_window import LoadingWindow
LoadingWindow.paintEvent = lambda *_: print("pandas" in sys.modules or "numba" in sys.modules)
"""
    assert command("--screenshot", tmp_path / "out.png", before=spy).stdout.startswith("False")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.csv", "--screenshot", "out.png"], "absent.csv"),
        (["--target", "height", "--screenshot", "out.png"], "height"),
        (["--screenshot", "no/such/folder/out.png"], "Cannot write"),
        pytest.param([], "There is no display", marks=on_linux),
    ],
)
def test_a_failure_is_one_line_and_exit_code_1(arguments, cause):
    result = command(*arguments)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_a_file_that_needs_a_decision_fails_a_screenshot_with_the_cause(tmp_path):
    (tmp_path / "t.csv").write_text("d,y\n02/03/2024,a\n04/05/2024,b\n")
    result = command(tmp_path / "t.csv", "--screenshot", tmp_path / "out.png")
    assert result.returncode == 1
    assert "02/03/2024" in result.stderr
    assert not (tmp_path / "out.png").exists()


@on_linux
def test_a_missing_system_library_names_the_packages_to_install():
    result = command(before="import sys; sys.modules['PySide6.QtWidgets'] = None")
    assert result.returncode == 1
    assert "apt install libegl1" in result.stderr


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_other_systems_are_not_told_to_use_apt(system, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(DisplayError) as raised:
        patch.setitem(sys.modules, "PySide6.QtWidgets", None)
        patch.setattr(sys, "platform", system)
        check_qt()
    assert "install forestviz again" in str(raised.value)
    assert "apt" not in str(raised.value)


@on_linux
def test_a_screenshot_has_the_fonts_of_the_system_when_qt_finds_none(tmp_path):
    """A library's font that has the arrow stands in for the fonts of Windows."""
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    (tmp_path / "fonts").mkdir()
    shutil.copy(next(Path(ziafont.__file__).parent.glob("fonts/*.ttf")), tmp_path / "fonts/SIGNS.TTC")
    spy = """
from types import SimpleNamespace
from PySide6.QtGui import QFontMetrics
from forestviz.gui.look import system_fonts
from forestviz.gui.look.theme import font
from forestviz.gui.shell.base_window import LoadingWindow
system_fonts.sys = SimpleNamespace(platform="win32")
LoadingWindow.paintEvent = lambda *_: print(QFontMetrics(font()).inFontUcs4(ord("▾")))
"""
    places = {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "XDG_DATA_HOME": str(tmp_path)}
    result = command("absent.csv", "--screenshot", tmp_path / "out.png", before=spy, **places)
    assert result.stdout.startswith("True")


def test_a_script_that_ends_in_mid_fit_exits_cleanly():
    script = """
import time
import forestviz as fv
from PySide6.QtWidgets import QApplication
window = fv.explore(model=fv.RandomForestClassifier(50_000))
while window.store.state.shown.run is None:
    time.sleep(0.01)
    QApplication.processEvents()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr


def test_the_window_tells_how_far_the_compiling_has_come_while_work_waits_for_it(
    open_window, monkeypatch, qtbot
):
    helpers = SimpleNamespace(progress=lambda: 0.4, is_running=True, release=lambda: None)
    monkeypatch.setattr("forestviz.gui.control.compiling._helpers", lambda: helpers)
    status = open_window().window.status
    qtbot.waitUntil(lambda: status.text.text.startswith("Compiling the other parts"))
    assert (status.progress.isVisible(), status.progress.value()) == (True, 40)
    helpers.progress = lambda: None
    qtbot.waitUntil(lambda: status.text.text.startswith("Trained 100 trees"))


def test_a_fit_that_waited_for_compiling_leaves_automatic_training_on(open_window, monkeypatch):
    app = open_window(model=fv.DecisionTreeClassifier())
    monkeypatch.setattr("forestviz.gui.control.training._QUICK_SECONDS", 0)
    for compiled_share, stays_on in ((0.4, True), (None, False)):
        app.window.store.update(status=replace(app.state.status, compiled_share=compiled_share))
        app.window.controller.training.train()
        app.settle()
        assert app.state.view.train_on_change is stays_on


def test_the_second_compile_helper_runs_without_the_builder():
    script = (
        "from forestviz.analysis import warmup; from forestviz.kernels.grow import GROW;"
        "kernels = list(GROW.values());"
        "warmup.use_all_but_the_builder(); print(sum(len(each.signatures) for each in kernels))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == "0"
