"""The window's memory over many refits of the default forest, each with another seed.

Usage: python -m tests.benchmarks.refits
"""

import gc
import os

import psutil

import forestviz as fv
from tests.benchmarks.timing import gaps_until, print_row


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    window = fv.explore()
    print_row("Refits", "Resident, MB", heading=True)
    for seed in range(701):
        gaps_until(lambda: window.idle)
        if seed % 100 == 0:
            gc.collect()
            print_row(seed, round(psutil.Process().memory_info().rss / 1e6))
        window.controller.settings.change("random_state", seed + 1, at_once=True)
    window.close()


if __name__ == "__main__":
    main()
