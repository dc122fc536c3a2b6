"""The example notebook in a real kernel, and Qt where there is no display or no event loop."""

import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from forestviz.gui.shell.event_loop import start_event_loop
from tests.gui.test_command import on_linux

ROOT = Path(__file__).parents[2]


def test_the_example_draws_and_a_window_then_answers_while_the_kernel_is_idle(tmp_path):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    sign = tmp_path / "answered"
    last = nbformat.v4.new_code_cell(f"""
from pathlib import Path
from PySide6.QtCore import QTimer
window = fv.explore(train, "survived", model=model, test=test)
QTimer.singleShot(0, Path({str(sign)!r}).touch)
""")
    notebook.cells.append(last)

    def wait_for_sign(cell, **_):
        deadline = time.monotonic() + 60
        while cell is last and not sign.exists() and time.monotonic() < deadline:
            time.sleep(0.02)

    places = dict.fromkeys(["XDG_STATE_HOME", "IPYTHONDIR"], str(tmp_path)) | {"PYTHONPATH": str(ROOT)}
    client = NotebookClient(
        notebook, timeout=600, on_cell_executed=wait_for_sign, shutdown_kernel="immediate"
    )
    client.execute(cwd=ROOT / "docs", env=os.environ | places)

    assert sign.exists()
    assert all(output.output_type == "execute_result" for cell in (*cells, last) for output in cell.outputs)
    drawn = [cell.outputs[0].data for cell in cells if "plot_" in cell.source or "trees_" in cell.source]
    assert len(drawn) == 6 and all(">sex" in each["image/svg+xml"] for each in (drawn[0], *drawn[3:]))
    assert ">age<" in drawn[1]["image/svg+xml"] and ">test<" in drawn[2]["image/svg+xml"]


@on_linux
def test_figures_need_no_display_and_a_window_says_why_it_cannot_open():
    script = """
import os
from forestviz.gui.display import DisplayError, check_display
from forestviz.gui.look.application import ensure_drawing

ensure_drawing()
for _ in range(2):
    try:
        check_display()
    except DisplayError as error:
        print(error)
    os.environ["QT_QPA_PLATFORM"] = "vnc"  # As good as a display, since only Qt could tell.
"""
    variables = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    variables["WAYLAND_DISPLAY"] = "left-from-an-earlier-login"
    result = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True)
    first, second = result.stdout.splitlines()
    assert "There is no display" in first and "plot_tree" in first
    assert "Restart" in second


def test_a_prompt_that_cannot_run_qts_loop_is_told_what_to_do(monkeypatch):
    shell = SimpleNamespace(active_eventloop="tk")
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    with pytest.warns(RuntimeWarning, match="%gui qt"):
        start_event_loop()
    shell = None
    start_event_loop()  # A script is told nothing.
    monkeypatch.setattr(sys, "ps1", ">>> ", raising=False)
    with pytest.warns(RuntimeWarning, match="block=True"):
        start_event_loop()
