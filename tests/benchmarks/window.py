"""The longest stall of the event loop in each kind of work on a large table, and how soon Cancel is heeded.

Usage: python -m tests.benchmarks.window [--rows 1000000] [--columns 20] [--trees 100]
"""

import argparse
import os
import tempfile
import time
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

import forestviz as fv
from forestviz.gui.views.tree.view import ALL
from tests.benchmarks import sets
from tests.benchmarks.timing import gaps_until, print_row


def steps(window, folder):
    controller, document, exports = window.controller, window.document, window.exports

    def export_rows():
        exports.save_rows()
        dialog = window.findChild(QFileDialog)
        dialog.selectFile(str(folder / "predictions.csv"))
        dialog.accept()

    yield "Load and fit", partial(controller.opening.open, folder / "table.csv")
    yield "Select a tree", partial(controller.selection.select_tree, 1)
    yield "Select a node", partial(controller.selection.select_node, 1)
    yield "Show the whole tree", partial(window.pages["model"].tree.show_levels, ALL)
    yield "Follow a row", partial(controller.selection.select_row, 5)
    for page in ("data", "forest", "explain", "evaluate", "model"):
        yield f"{page.capitalize()} page", window.menus.tabs.buttons[page].click
    yield (
        "Export a figure",
        partial(exports.save_figure, window.pages["model"].surface, folder / "figure.png"),
    )
    yield "Export predictions", export_rows
    yield "Save", partial(document.save_to, folder / "work.forestviz")
    yield "Open the project", partial(controller.opening.open, folder / "work.forestviz")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, default=20)
    parser.add_argument("--trees", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        sets.numbers(options.rows, options.columns).to_csv(Path(folder) / "table.csv", index=False)
        window = fv.explore(model=fv.RandomForestClassifier(options.trees, random_state=0))
        gaps_until(lambda: window.idle)
        print_row("Work", "Seconds", "Longest stall, ms", "Stalls over 50 ms", heading=True)
        for name, act in steps(window, Path(folder)):
            QTimer.singleShot(0, act)
            gaps = gaps_until(lambda: window.idle)
            assert not window.store.state.status.error, window.store.state.status.error
            print_row(name, f"{gaps.sum() / 1000:.1f}", f"{gaps.max():.0f}", (gaps > 50).sum())

        window.controller.settings.change("random_state", 1)
        window.score.train.click()
        started = time.monotonic()
        gaps_until(lambda: time.monotonic() > started + 5 or window.idle)
        QTimer.singleShot(0, window.status.cancel.click)
        print(f"\nCancel: {gaps_until(lambda: not window.store.works_on('model')).sum():.0f} ms")
        window.close()


if __name__ == "__main__":
    main()
