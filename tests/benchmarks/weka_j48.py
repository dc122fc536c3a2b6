"""Compare C4.5 with Weka's J48 on generated tables. Needs Java and Weka 3.6.

python -m tests.benchmarks.weka_j48 /usr/share/java/weka.jar --tables 100
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import forestviz as fv

_PRINTED = 5.1e-4  # Weka prints probabilities to three decimals.


class Result(NamedTuple):
    n_nodes: int
    n_leaves: int
    probabilities: np.ndarray


def generate(seed):
    """A training table, with y last, and the same rows with each column shuffled on its own."""
    rng = np.random.default_rng(seed)
    n_rows, n_classes = rng.choice([40, 100, 300, 800]), rng.integers(2, 6)
    columns, scores = {}, rng.gumbel(size=(n_rows, n_classes))
    for place in range(rng.integers(3, 9)):
        if rng.random() < 0.5:
            values = rng.normal(size=n_rows).round(rng.integers(3))
            columns[f"number{place}"] = values
            scores += np.sin(np.outer(values, rng.normal(size=n_classes))) * 2
        else:
            size = rng.choice([2, 3, 5, 12, 40])
            codes = rng.choice(size, n_rows, p=rng.dirichlet(np.full(size, 2)))
            columns[f"kind{place}"] = [f"k{code:02}" for code in codes]
            scores += rng.normal(size=(size, n_classes))[codes] * 1.5
    table = pd.DataFrame(columns)
    table = table.mask(rng.random(table.shape) < rng.choice([0, 0.05, 0.15, 0.3]))
    table["y"] = [f"c{label}" for label in scores.argmax(axis=1)]
    return table, pd.DataFrame({name: rng.permutation(table[name]) for name in table})


def ours(table, asked, raising):
    model = fv.DecisionTreeClassifier(algorithm="c45", subtree_raising=raising)
    tree = model.fit(table.drop(columns="y"), table["y"]).trees_[0]
    return Result(tree.n_nodes, tree.n_leaves, model.predict_proba(asked))


def arff(table, rows):
    lines = ["@relation generated"]
    for name, column in table.items():
        kind = "numeric" if column.dtype.kind == "f" else "{" + ",".join(sorted(set(column.dropna()))) + "}"
        lines.append(f"@attribute {name} {kind}")
    return "\n".join([*lines, "@data", rows.to_csv(header=False, index=False, na_rep="?")])


def theirs(jar, table, asked, raising):
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train.arff"), Path(folder, "test.arff")
        train.write_text(arff(table, table))
        test.write_text(arff(table, asked))
        command = ["java", "-cp", jar, "weka.classifiers.trees.J48", "-C", "0.25", "-M", "2"]
        command += ["-t", train, "-T", test, *([] if raising else ["-S"])]
        summary, listing = (
            subprocess.run(command + more, capture_output=True, text=True, check=True).stdout
            for more in ([], ["-p", "0", "-distribution"])
        )
    n_leaves, n_nodes = map(int, re.findall(r"(?:Number of Leaves|Size of the tree)\s*:\s*(\d+)", summary))
    rows = [line.split()[-1].replace("*", "").split(",") for line in listing.splitlines() if "*" in line]
    return Result(n_nodes, n_leaves, np.array(rows, float))


def main():
    parser = argparse.ArgumentParser(description="Compare C4.5 with Weka's J48 on generated tables.")
    parser.add_argument("jar", help="the path of weka.jar")
    parser.add_argument("--tables", type=int, default=100)
    arguments = parser.parse_args()
    n_same = 0
    for seed in range(arguments.tables):
        table, shuffled = generate(seed)
        asked = pd.concat([table, shuffled])
        for raising in (True, False):
            mine, weka = ours(table, asked, raising), theirs(arguments.jar, table, asked, raising)
            n_off = (np.abs(mine.probabilities - weka.probabilities) > _PRINTED).any(axis=1).sum()
            is_same = mine[:2] == weka[:2] and n_off == 0
            n_same += is_same
            print(
                f"table {seed:3}  raising {raising:d}  nodes {mine.n_nodes:3} / {weka.n_nodes:3}  "
                f"leaves {mine.n_leaves:3} / {weka.n_leaves:3}  "
                f"rows off {n_off} of {len(asked)}  {'same' if is_same else 'DIFFERENT'}",
                flush=True,
            )
    print(f"{n_same} of {2 * arguments.tables} trees agree with J48 in size, leaves and every probability.")


if __name__ == "__main__":
    main()
