"""How often 90% ranges hold on test rows, for every learner with its defaults.

Usage: python -m tests.benchmarks.intervals [TABLE[:TARGET] ...] [--most-rows N]
The target is the last column unless it is named. Two samples that come with forestviz are always measured.
"""

import argparse
from collections import deque
from dataclasses import replace
from pathlib import Path

import numpy as np

import forestviz as fv
from forestviz.analysis.explain.intervals import intervals_of
from forestviz.analysis.explain.intervals_check import check_on_test_rows
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.scoring.text import amount_text
from forestviz.learn.settings import Settings
from forestviz.resources import DATA
from forestviz.table.source import Source
from forestviz.workers import Cancel

LEARNERS = ("tree", "bagging", "forest", "adaboost", "gradient")
SAMPLES = [f"{DATA / 'concrete.csv'}:compressive_strength", f"{DATA / 'auto_mpg.csv'}:mpg"]
ENOUGH_TEST_ROWS = 3000  # A small table is split again until so many rows have been tested.


def datasets_of(table, target):
    n_tested, seed = 0, 0
    while n_tested < ENOUGH_TEST_ROWS:
        source = Source.of("table", table.sample(frac=1, random_state=seed, ignore_index=True))
        dataset = prepare(source, replace(source.usual_task(target), classify=False))
        n_tested, seed = n_tested + dataset.n_test, seed + 1
        yield dataset


def measure(dataset, learner):
    run = deque(run_fit(dataset, Settings.defaults(learner, False), Cancel()), maxlen=1)[0]
    check = check_on_test_rows(run, intervals_of(run, Cancel()), Cancel())
    return check.share_held, check.mean_width


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--most-rows", type=int)
    options = parser.parse_args()
    print("| Table | Rows | Splits |", " | ".join(LEARNERS), "|\n" + "|---" * (3 + len(LEARNERS)) + "|")
    for given in SAMPLES + options.tables:
        path, target = (given, None) if Path(given).exists() else given.rsplit(":", 1)
        table = fv.read_table(path)
        table = table.sample(min(len(table), options.most_rows or len(table)), random_state=0)
        datasets = list(datasets_of(table, target or table.columns[-1]))
        means = [np.mean([measure(each, learner) for each in datasets], axis=0) for learner in LEARNERS]
        cells = " | ".join(f"{held:.1%} ({amount_text(width)})" for held, width in means)
        print(f"| {Path(path).name} | {len(table):,} | {len(datasets)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
