"""From the command to the window and to the first forest drawn, with and without compiled kernels.

Usage: python -m tests.benchmarks.launch
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

IMPORTS = """
import PySide6.QtWidgets, pyqtgraph, pandas, numba, os, time
print(time.time(), flush=True)
os._exit(0)
"""
# Prints the times of the first paint and of the finished picture, and the longest stall in between.
LAUNCH = """
import os, sys, time
from PySide6.QtCore import QTimer
from forestviz.cli import main
from forestviz.gui.shell import base_window

def painted(window, event):
    if not ticks:
        assert "pandas" not in sys.modules and "numba" not in sys.modules
        ticks.append(time.time())
        QTimer(window, interval=5, timeout=tick).start()

def tick():
    ticks.append(time.time())
    for window in base_window.QApplication.topLevelWidgets():
        if getattr(window, "idle", False) and window.store.state.shown.routed is not None:
            window.repaint()
            print(time.time(), ticks[0], max(b - a for a, b in zip(ticks, ticks[1:])), flush=True)
            os._exit(0)

ticks, base_window.LoadingWindow.paintEvent = [], painted
main([])
"""


def run(script, folder):
    """The script's numbers; the first two as seconds since it was started."""
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    settings |= dict.fromkeys(["PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR", "XDG_STATE_HOME"], folder)
    started = time.time()
    said = subprocess.check_output(
        [sys.executable, "-c", script], env={"QT_QPA_PLATFORM": "offscreen"} | settings
    )
    return [float(number) - started * (place < 2) for place, number in enumerate(said.split())]


def main():
    with tempfile.TemporaryDirectory() as folder:
        run(
            "import forestviz.gui.app, forestviz.gui.pages.model, forestviz.gui.launch", folder
        )  # For bytecode.
        drawn, shown, stall = run(LAUNCH, folder)
        print(f"First launch: window at {shown:.2f} s, forest at {drawn:.1f} s, longest stall {stall:.2f} s")
        imports, drawn, shown, stall = np.median(
            [run(IMPORTS, folder) + run(LAUNCH, folder) for _ in range(7)], axis=0
        )
    print(f"Later launches: window at {shown:.2f} s, forest at {drawn:.2f} s, longest stall {stall:.2f} s")
    print(f"Importing the libraries: {imports:.2f} s, so the launch takes {drawn / imports:.1f} times that")


if __name__ == "__main__":
    main()
