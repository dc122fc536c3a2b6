"""Peak memory of a process that fits a forest of 100 trees to 1,000,000 x 20, beside scikit-learn's.

Usage: python -m tests.benchmarks.memory
"""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from tests.benchmarks import sets


def peak_bytes(module):
    table = sets.GENERATED["tall"]()
    import_module(module).RandomForestClassifier(n_jobs=-1, random_state=0).fit(
        table.iloc[:, :-1], table["y"]
    )
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        ours, theirs = pool.map(peak_bytes, ["forestviz", "sklearn.ensemble"])
    print(f"Peak memory: {ours / 1e9:.2f} GB; scikit-learn {theirs / 1e9:.2f} GB; {ours / theirs:.2f} of it")


if __name__ == "__main__":
    main()
