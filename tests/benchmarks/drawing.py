"""Showing and panning a whole large tree, beside a plain scene with an item per node.

Usage: python -m tests.benchmarks.drawing
"""

import os
import time

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

import forestviz as fv
from tests.benchmarks import sets
from tests.benchmarks.timing import best_times, gaps_until, print_row


def pan(widget, n_frames):
    """Milliseconds for each frame of a drag."""
    frames = []
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=QPoint(600, 150))
    for step in range(n_frames):
        started = time.perf_counter()
        QTest.mouseMove(widget, QPoint(590 - 8 * step, 150))
        widget.repaint()
        frames.append((time.perf_counter() - started) * 1000)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=QPoint(100, 150))
    return frames


def time_plain_scene(layout, size):
    """Milliseconds to its first paint and for a frame. It gets the layout free, and draws no text."""
    started, scene = time.perf_counter(), QGraphicsScene()
    xs, ys = (
        (layout.xs * size.width() / layout.width).tolist(),
        (layout.depths * size.height() / layout.depth).tolist(),
    )
    for x, y, parent in zip(xs, ys, layout.parents.tolist(), strict=True):
        scene.addLine(x, y, xs[max(parent, 0)], ys[max(parent, 0)])
        scene.addRect(x - 2, y - 2, 4, 4, brush=Qt.GlobalColor.blue)
    view = QGraphicsView(scene)
    view.resize(size)
    view.grab()
    return 1000 * (time.perf_counter() - started), 1000 * best_times(view.grab)[0]


def main():
    print_row(
        "Nodes", "First paint, ms", "Frame, ms", "Worst at any zoom", "Plain scene", "Ratios", heading=True
    )
    for n_rows in (30_000, 300_000):
        table = sets.numbers(n_rows, 20, n_classes=5).assign(
            y=lambda rows: rows["y"].sample(frac=1, random_state=0).array
        )
        window = fv.explore(table, "y", fv.RandomForestClassifier(1, bootstrap=False, random_state=0))
        gaps_until(lambda window=window: window.idle)
        view, firsts = window.pages["model"].tree, []
        for _ in range(9):  # There and back.
            started = time.perf_counter()
            view.whole.click()
            gaps_until(lambda window=window: window.idle)
            view.canvas.repaint()
            firsts.append(1000 * (time.perf_counter() - started))
        layout, frames = view.canvas.projection.layout, []
        for magnification in (1, 1.5, 10, 100, 1000):
            view.canvas.fit()
            view.canvas.zoom(magnification, QPointF(400, 140))
            frames.append(np.median(pan(view.canvas, 60)))
        ours, plain = (np.median(firsts[::2]), frames[0]), time_plain_scene(layout, view.canvas.size())
        times = *(f"{each:.1f}" for each in (*ours, max(frames))), f"{plain[0]:.0f} and {plain[1]:.0f}"
        print_row(
            f"{len(layout.nodes):,}", *times, " and ".join(f"{each:.0f}x" for each in np.divide(plain, ours))
        )
        window.close()


if __name__ == "__main__":
    main()
