"""From a dab of the brush, or a slider's move, to the screen, beside scikit-learn's fit of the same forest.

Usage: python -m tests.benchmarks.teaching
"""

import os
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.ensemble import RandomForestClassifier

import forestviz as fv
from forestviz.table.generators import Generated
from forestviz.table.source import Source
from tests.benchmarks.timing import gaps_until
from tests.gui.driver import to_pixel


def until_drawn(window, act):
    """Milliseconds until the new model's tree, surface and curves have all been painted."""
    store, page, before = window.store, window.pages["model"], window.store.state.shown.run

    def is_shown():
        state = store.state
        has_tree = (
            state.shown.routed.kept is state.shown.run.model.trees[0]
            and page.tree.canvas.projection.layout.routed is state.shown.routed
        )
        return (
            state.shown.run is not before
            and state.shown.run.finished
            and has_tree
            and page.surface.run is state.shown.run
            and page.updatesEnabled()
        )

    started = time.perf_counter()
    act()
    while not is_shown():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(2):  # Painting a plot can ask for it to be painted again.
        QApplication.processEvents()
    shown = time.perf_counter() - started
    gaps_until(lambda: window.idle)
    return 1000 * shown


def peer(training, n_jobs):
    QTest.qWait(30)
    started = time.perf_counter()
    RandomForestClassifier(100, n_jobs=n_jobs).fit(training.values, training.targets)
    return 1000 * (time.perf_counter() - started)


def main():
    window = fv.explore()
    surface, random = window.pages["model"].surface, np.random.default_rng(0)
    for shape in ("moons", "spirals"):
        window.controller.opening.open(Source.made(Generated(shape, 1000)))
        gaps_until(lambda: window.idle)
        window.controller.table.change_task(held_out=0)
        slider = window.model.controls["max_samples"].track

        def dab():
            QTest.mouseClick(
                surface.plot.viewport(),
                Qt.MouseButton.LeftButton,
                pos=to_pixel(surface.plot, *random.random(2)),
            )

        def slide(slider=slider):
            slider.setValue(slider.maximum() - (slider.value() == slider.maximum()))

        for name, act in (("slider", slide), ("brush", dab)):
            window.controller.layout.use_brush(act is dab)
            gaps_until(lambda: window.idle)
            training = window.store.state.results.dataset.training
            rounds = [(until_drawn(window, act), peer(training, 1), peer(training, -1)) for _ in range(20)]
            ours, *theirs = np.median(rounds, axis=0)
            best = min(theirs)
            print(f"{shape}, {name}: {ours:.0f} ms; scikit-learn {best:.0f} ms; {ours / best:.2f} of it")
    window.close()


if __name__ == "__main__":
    main()
