"""What can be judged only in a fresh process."""

import os
import subprocess
import sys

SETTLE = """
import time
from PySide6.QtWidgets import QApplication

def settle(window):
    for _ in range(3):  # One result can lead to a request for another.
        QApplication.processEvents()
        while not window.idle:
            time.sleep(0.005)
            QApplication.processEvents()
    assert not window.failure, window.failure
"""


def run(script, folder):
    places = {"QT_QPA_PLATFORM": "offscreen", "XDG_STATE_HOME": str(folder)}
    command = [sys.executable, "-c", SETTLE + script, str(folder)]
    result = subprocess.run(command, env=os.environ | places, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr


def test_the_warm_up_compiles_every_kernel_in_the_only_form_that_is_used(tmp_path):
    script = """
import importlib, pkgutil
from numba.core.dispatcher import Dispatcher
import forestviz as fv
from forestviz import kernels
from forestviz.analysis.warmup import use_every_kernel
from forestviz.kernels.grow import GROW

def check():
    forms = {kind.__name__: len(each.signatures) for kind, each in GROW.items()}
    for module in pkgutil.iter_modules(kernels.__path__):
        for name, value in vars(importlib.import_module(f"forestviz.kernels.{module.name}")).items():
            if isinstance(value, Dispatcher):
                forms[name] = len(value.signatures)
    assert set(forms.values()) == {1}, {name: count for name, count in forms.items() if count != 1}

use_every_kernel()
check()
window = fv.explore(model=fv.RandomForestClassifier(3))
settle(window)
controller = window.controller
controller.selection.select_row(5)
for target in ("species", "flipper_length_mm"):
    controller.table.change_target(target)
    settle(window)
    for learner in ("tree", "forest", "adaboost", "gradient"):
        controller.settings.choose_learner(learner)
        if learner != "tree":
            controller.settings.change("n_estimators", 3, at_once=True)
        for page in ("model", "data", "forest", "evaluate"):
            controller.view.show_page(page)
            settle(window)
window.close()
check()
"""
    run(script, tmp_path)


def test_a_closed_window_leaves_the_interpreter_as_it_found_it(tmp_path):
    script = """
import gc, sys
from PySide6.QtCore import QTimer
import forestviz as fv
from forestviz.cli import main

def interpreter():
    return gc.isenabled(), sys.getswitchinterval()

sys.setswitchinterval(0.0137)
for collect in (gc.enable, gc.disable):
    collect()
    before = interpreter()
    window = fv.explore()
    assert not window.idle and sys.getswitchinterval() < before[1]
    window.close()  # In the middle of a job.
    window.store.new_runner().submit(lambda cancel: None, print)
    assert interpreter() == before

    QTimer.singleShot(0, QApplication.closeAllWindows)  # While the libraries load.
    assert main(["--screenshot", sys.argv[1] + "/never.png"]) == 0
    assert interpreter() == before

n_frozen = gc.get_freeze_count()
assert main(["--screenshot", sys.argv[1] + "/window.png"]) == 0
assert interpreter() == before
assert gc.get_freeze_count() <= n_frozen
"""
    run(script, tmp_path)
    assert [each.name for each in tmp_path.glob("*.png")] == ["window.png"]
