"""How close the chosen threshold comes to the best one in hindsight, when a miss costs five false alarms.

Usage: python -m tests.benchmarks.decision [TABLE[:TARGET] ...] [--splits 10] [--seed 0] [--learners ...]
The target has two classes, and is the last column unless it is named. Titanic is always measured.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_curve

import forestviz as fv
from forestviz.analysis.evaluation import evaluate
from forestviz.analysis.evaluation.decision_choice import DecisionChoice, decide
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.scoring.rarity import rarest_class
from forestviz.learn.settings import Settings
from forestviz.resources import DATA
from forestviz.table.source import Source
from forestviz.workers import Cancel

MISS = 5.0
TITLES = ["Table", "Learner", "Likeliest class", "Implied", "Chosen", "Hindsight", "Chosen over hindsight"]


def measure(table, target, learner, seed):
    """The test cost per row: with no threshold, the implied one, the chosen one and the best."""
    source = Source.of("table", table.sample(frac=1, random_state=seed, ignore_index=True))
    dataset = prepare(source, replace(source.usual_task(target), classify=True))
    label = rarest_class(dataset).label
    *_, plain = run_fit(dataset, Settings.defaults(learner, True), Cancel())
    asked = DecisionChoice(target, ((dataset.classes[label], MISS),)).asked_for(dataset)
    tested = [evaluate(run, "test", Cancel()) for run in (plain, *decide(plain, asked, Cancel()))]
    is_case = tested[0].targets == label
    costs = [np.where(is_case, MISS, 1)[each.answers != each.targets].sum() for each in tested]
    alarms, recall, _ = roc_curve(is_case, tested[0].predictions[:, label], drop_intermediate=False)
    best = (MISS * (1 - recall) * is_case.sum() + alarms * (~is_case).sum()).min()
    return np.array([*costs, best]) / len(is_case)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first split")
    parser.add_argument("--learners", nargs="+", default=["forest", "gradient", "adaboost", "tree"])
    options = parser.parse_args()
    print("|", " | ".join(TITLES), "|\n" + "|---" * len(TITLES) + "|")
    for given in [f"{DATA / 'titanic.csv'}:survived", *options.tables]:
        path, target = (given, "") if Path(given).exists() else given.rsplit(":", 1)
        table = fv.read_table(path)
        for learner in options.learners:
            seeds = range(options.seed, options.seed + options.splits)
            splits = [measure(table, target or table.columns[-1], learner, seed) for seed in seeds]
            costs = np.mean(splits, axis=0)
            cells = [Path(path).name.split(".")[0], learner, *(f"{cost:.3f}" for cost in costs)]
            print("|", " | ".join(cells), f"| {costs[2] / costs[3] - 1:+.1%} |", flush=True)


if __name__ == "__main__":
    main()
