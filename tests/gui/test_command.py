import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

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
        [sys.executable, "-c", script, *map(str, arguments)],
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


@on_linux
def test_a_missing_system_library_names_the_packages_to_install():
    result = command(before="import sys; sys.modules['PySide6.QtWidgets'] = None")
    assert result.returncode == 1
    assert "apt install libegl1" in result.stderr


def test_the_first_launch_compiles_in_a_helper_while_the_window_says_so(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr("forestviz.gui.controller.is_warm", lambda: False)
    app = open_window(wait=False)
    assert app.window.status.text.text.startswith("Compiling")
    assert app.settle().tree.title.text == "Tree 1 of 100"
