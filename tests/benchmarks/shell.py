"""`forestviz predict` beside a script of pandas.read_csv, scikit-learn's forest and to_csv.

Usage: python -m tests.benchmarks.shell [--rows 5000000] [--training 20000] [--folder FOLDER]
Each runs as a process of its own, on all cores, with a forest of 100 whole trees from the same training rows.
The script runs twice: to write the same columns as the command, and to write the predictions alone.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from pyarrow import Table, csv
from sklearn.ensemble import RandomForestClassifier

import forestviz as fv
from forestviz.cli import main as command
from tests.benchmarks.timing import print_row

LEVELS = {"plan": ["basic", "plus", "premium"], "region": [f"region {n}" for n in range(12)]}
SCRIPT = f"""
import sys
import joblib
import pandas as pd

forest, table = joblib.load(sys.argv[1]), pd.read_csv(sys.argv[2])
codes = {{name: pd.Categorical(table[name], levels).codes for name, levels in {LEVELS}.items()}}
chances = forest.predict_proba(table.assign(**codes)[forest.feature_names_in_])
if sys.argv[4] == "alone":
    table = table[["id"]]
table["prediction"], table["probability"] = forest.classes_[chances.argmax(axis=1)], chances.max(axis=1)
table[[f"p({{name}})" for name in forest.classes_]] = chances
table.to_csv(sys.argv[3], index=False)
"""
# A child starts with the peak of its parent, so a small process stands between them.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def customers(start, n_rows):
    random = np.random.default_rng(start)
    numbers = random.normal(size=(n_rows, 10)).round(3)
    table = pd.DataFrame(numbers).add_prefix("x").assign(visits=random.poisson(4, n_rows))
    table["x9"] = table["x9"].mask(random.random(n_rows) < 0.05)
    table = table.assign(**{name: random.choice(levels, n_rows) for name, levels in LEVELS.items()})
    score = numbers[:, 0] + numbers[:, 1] * numbers[:, 2] + (table["plan"] == "basic") - 0.5
    table.insert(0, "id", np.arange(start, start + n_rows))
    return table, np.where(score + random.normal(size=n_rows) > 0, "leaves", "stays")


def write_customers(path, n_rows):
    with path.open("wb") as stream:
        for start in range(0, n_rows, 500_000):
            table, _ = customers(10**6 + start, min(500_000, n_rows - start))
            options = csv.WriteOptions(include_header=start == 0, quoting_style="none")
            csv.write_csv(Table.from_pandas(table), stream, options)


def train_both(folder, n_rows):
    """Returns the size of our model."""
    table, churn = customers(0, n_rows)
    table.assign(churn=churn).to_csv(folder / "train.csv", index=False)
    project = folder / "churn.forestviz"
    assert not command(["train", str(folder / "train.csv"), "--target", "churn", "-o", str(project)])
    run = fv.open_project(project).run
    rows = run.dataset.table_rows[: run.dataset.n_training]
    codes = {name: pd.Categorical(table[name], levels).codes for name, levels in LEVELS.items()}
    features = table.assign(**codes)[run.model.schema.names]
    forest = RandomForestClassifier(100, n_jobs=-1, random_state=0).fit(features.iloc[rows], churn[rows])
    joblib.dump(forest, folder / "churn.joblib")
    nodes = sum(tree.n_nodes for tree in run.model.trees), sum(each.tree_.node_count for each in forest)
    print("Nodes: {:,}, and {:,} in scikit-learn's forest.\n".format(*nodes))
    return run.model.n_bytes


def measure(*arguments):
    """Seconds, seconds of the processor, and the most bytes in memory."""
    started = time.perf_counter()
    line = [sys.executable, "-c", MEASURE, sys.executable, *map(os.fspath, arguments)]
    printed = subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - started, *map(float, printed.split())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--training", type=int, default=20_000)
    parser.add_argument("--folder", help="where to keep the files, if not in a temporary folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(options.folder or temporary)
        model_bytes = train_both(folder, options.training)
        write_customers(new := folder / "new.csv", options.rows)
        print(
            f"{options.rows:,} rows, {new.stat().st_size / 1e6:,.0f} MB. Model: {model_bytes / 1e6:.0f} MB.\n"
        )
        ours = measure(
            "-m", "forestviz", "predict", folder / "churn.forestviz", new, "-o", folder / "out.csv"
        )
        script = "-c", SCRIPT, folder / "churn.joblib", new, folder / "theirs.csv"
        print_row("Program", "Seconds", "× ours", "CPU seconds", "× ours", "Peak MB", heading=True)
        for name, (seconds, cpu, peak) in {
            "forestviz predict": ours,
            "The script": measure(*script, "all"),
            "The script, predictions alone": measure(*script, "alone"),
        }.items():
            ratios = f"{seconds / ours[0]:.1f}", f"{cpu / ours[1]:.1f}"
            print_row(name, f"{seconds:.1f}", ratios[0], f"{cpu:.1f}", ratios[1], f"{peak / 1e6:,.0f}")


if __name__ == "__main__":
    main()
