"""From the command to the window and to the first forest drawn, with and without compiled kernels.

Usage: python -m tests.benchmarks.launch
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from tests.benchmarks.timing import print_row

IMPORTS = """
import PySide6.QtWidgets, pyqtgraph, pandas, numba, os, time
print(time.time(), flush=True)
os._exit(0)
"""
# Prints the times of the first paint, the table, the forest and its audit, and the longest stall.
LAUNCH = """
import os, sys, time
import psutil
from PySide6.QtCore import QTimer
from forestviz.cli import main
from forestviz.gui.shell import base_window

def painted(window, event):
    if not ticks:
        assert "pandas" not in sys.modules and "numba" not in sys.modules
        ticks.append(time.time())
        QTimer(base_window.QApplication.instance(), interval=5, timeout=tick).start()

def tick():
    ticks.append(time.time())
    for window in base_window.QApplication.topLevelWidgets():
        if hasattr(window, "store") and window.store.state.results.dataset is not None:
            state = window.store.state
            times.setdefault("table", ticks[-1])
            if state.shown.routed is not None and not window.store.works_on("model", "picture"):
                times.setdefault("forest", ticks[-1])
            if window.idle:
                stall = max(b - a for a, b in zip(ticks, ticks[1:]) if a >= times["table"])
                print(ticks[0], times["table"], times.get("forest"), ticks[-1], stall, flush=True)
                for helper in psutil.Process().children():
                    helper.kill()
                os._exit(0)

ticks, times, base_window.LoadingWindow.paintEvent = [], {}, painted
main([])
"""


def run(script, folder):
    """The script's numbers; the first four as seconds since it was started."""
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    settings |= dict.fromkeys(["PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR", "XDG_STATE_HOME"], folder)
    started = time.time()
    said = subprocess.check_output(
        [sys.executable, "-c", script], env={"QT_QPA_PLATFORM": "offscreen"} | settings, timeout=100
    )
    return [float(number) - started * (place < 4) for place, number in enumerate(said.split())]


def main():
    with tempfile.TemporaryDirectory() as folder:
        run(
            "import forestviz.gui.app, forestviz.gui.pages.model, forestviz.gui.launch", folder
        )  # For bytecode.
        print_row("Launch", "Window, s", "Table", "Forest", "Its audit", "Longest stall", heading=True)
        print_row("First", *np.round(run(LAUNCH, folder), 2))
        rounds = [run(IMPORTS, folder) + run(LAUNCH, folder) for _ in range(5)]
    imports, *later = np.median(rounds, axis=0)
    print_row("Later", *np.round(later, 2))
    print(f"\nThe libraries load in {imports:.2f} s, and a launch takes {later[2] / imports:.1f} times that.")


if __name__ == "__main__":
    main()
