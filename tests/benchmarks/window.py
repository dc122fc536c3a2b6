"""How long the window keeps the user waiting: stalls during a large fit, and frames of a large tree.

Usage: python tests/benchmarks/window.py [--rows 120000]
"""

import argparse
import os
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

import forestviz as fv


def table_of(n_rows):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(n_rows, 20))).add_prefix("x")
    signal = table["x0"] * table["x1"] + table["x2"] + random.normal(size=n_rows)
    return table.assign(y=np.where(signal > 0, "yes", "no"))


def gaps_until(is_done):
    """Milliseconds between the turns of the event loop."""
    loop, timer, times = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
    timer.timeout.connect(lambda: (times.append(time.perf_counter()), is_done() and loop.quit()))
    timer.start()
    loop.exec()
    return np.diff(times) * 1000


def pan(canvas):
    """Milliseconds for each frame of a drag."""
    frames = []
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(600, 150))
    for step in range(60):
        started = time.perf_counter()
        QTest.mouseMove(canvas, QPoint(590 - 8 * step, 150))
        canvas.repaint()
        frames.append((time.perf_counter() - started) * 1000)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 150))
    return frames


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=120_000)
    table = table_of(parser.parse_args().rows)
    window = fv.explore()
    gaps_until(lambda: window.idle)
    window.close()

    window = fv.explore(table, "y")
    QTest.qWait(1)
    gaps = gaps_until(lambda: window.idle)
    print(f"Loading and training on {len(table):,} rows: {gaps.sum() / 1000:.1f} s")
    print(f"  longest stall {gaps.max():.0f} ms; {(gaps > 50).sum()} over 50 ms")

    window.score.train.click()
    QTest.qWait(700)
    window.status.cancel.click()
    print(f"Cancel: {gaps_until(lambda: not window.store.state.activity).sum():.0f} ms")
    gaps_until(lambda: window.idle)

    canvas = window.pages["model"].tree.canvas
    window.pages["model"].tree.whole.click()
    waited = gaps_until(lambda: window.idle).sum()
    print(f"Showing all {window.store.state.flow.tree.n_nodes:,} nodes: {waited:.0f} ms")
    for magnification in (1, 1.5, 10, 100, 1000):
        canvas.fit()
        canvas.zoom(magnification, QPointF(400, 140))
        frames = pan(canvas)
        print(f"  panning at {magnification}x: median {np.median(frames):.1f} ms, worst {max(frames):.1f}")
    window.close()


if __name__ == "__main__":
    main()
