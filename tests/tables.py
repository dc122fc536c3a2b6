"""Tables and learners that the tests of the analysis and the window share."""

from dataclasses import replace

import numpy as np
import pandas as pd

import forestviz as fv
from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.scoring.scores import scores_for
from forestviz.table.source import Source
from forestviz.workers import Cancel

ALGORITHMS = ("cart", "id3", "c45")
LEARNERS = {
    **{f"tree-{name}": fv.DecisionTreeClassifier(algorithm=name) for name in ALGORITHMS},
    **{f"forest-{name}": fv.RandomForestClassifier(7, algorithm=name) for name in ALGORITHMS},
    **{f"adaboost-{name}": fv.AdaBoostClassifier(6, algorithm=name, max_depth=2) for name in ALGORITHMS},
    "forest-c45-majority": fv.RandomForestClassifier(5, algorithm="c45", voting="majority"),
    "forest-cart-majority": fv.RandomForestClassifier(5, voting="majority"),
    "gradient-classes": fv.GradientBoostingClassifier(5, subsample=0.8),
    "tree-number": fv.DecisionTreeRegressor(ccp_alpha="auto"),
    "forest-number": fv.RandomForestRegressor(7),
    "adaboost-number": fv.AdaBoostRegressor(6),
    "gradient-number": fv.GradientBoostingRegressor(8, loss="huber"),
}
for learner in LEARNERS.values():
    learner.set_params(random_state=3)


def mixed_table(seed, classify, n_rows=240):
    """Numbers, whole numbers and categories, all with blanks, and a target `y` that depends on them."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "length": random.normal(size=n_rows),
            "count": random.integers(0, 9, n_rows).astype(float),
            "colour": random.choice(["red", "green", "blue", "grey"], n_rows),
            "town": random.choice([f"town{number:02}" for number in range(12)], n_rows),
        }
    )
    signal = table["length"] + (table["count"] > 4) + 1.5 * table["colour"].isin(["red", "grey"])
    signal += (table["town"] < "town05") + random.normal(0, 0.5, n_rows)
    table = table.mask(random.random(table.shape) < 0.08)
    return table.assign(y=pd.qcut(signal, 3, labels=["a", "b", "c"]).astype(str) if classify else signal)


def rare_event_table(seed, n_rows=4000):
    """About 3% of `y` is "event", and only `risk` drives it."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(n_rows, 6)), columns=["n1", "n2", "risk", "n3", "n4", "n5"])
    is_event = random.random(n_rows) < 1 / (1 + np.exp(4.1 - 1.2 * table["risk"]))
    return table.round(2).assign(y=np.where(is_event, "event", "none"))


def complete_every_curve(run):
    for score in scores_for(bool(run.dataset.classes)):
        complete_curves(run, score, Cancel())


def run_on(table, learner, **task):
    settings, source = learner.to_settings(), Source.of("table", table)
    dataset = prepare(source, replace(source.usual_task("y"), classify=settings.classify, **task))
    return list(run_fit(dataset, settings, Cancel()))[-1]


def many_shops(n_shops):
    """Each shop has three rows and one class. The last 15 have many more, and their classes alternate."""
    shops = np.repeat(np.arange(n_shops), np.where(np.arange(n_shops) < n_shops - 15, 3, 20))
    return pd.DataFrame(
        {
            "shop": [f"shop {shop:05}" for shop in shops],
            "x": np.random.default_rng(0).normal(size=len(shops)),
            "y": np.where((n_shops - 15 - shops) % 2, "yes", "no"),
        }
    )


def loans_table(seed, n_rows=1000):
    """About a quarter of the loans end in default."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "debt": random.gamma(4, 0.1, n_rows).round(2),
            "income": random.lognormal(10.5, 0.4, n_rows).round(-2),
            "home": random.choice(["owned", "rented"], n_rows),
        }
    )
    risk = 5 * table["debt"] - 2 * np.log(table["income"] / 36_000) + (table["home"] == "rented") - 4
    return table.assign(loan=np.where(random.logistic(size=n_rows) < risk, "default", "repaid"))


def flights(n_rows=300):
    """`delay` is in minutes, and grows with the wind."""
    rng = np.random.default_rng(0)
    distance, wind = rng.integers(200, 2500, n_rows), rng.gamma(2, 6, n_rows).round(1)
    delay = (wind * 4 + rng.normal(0, 15, n_rows) - 15).round()
    delay[7::50] = np.nan
    return pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 365, n_rows), "D"),
            "origin": rng.choice(["JFK", "LGA", "EWR"], n_rows),
            "distance": distance,
            "air time": (distance / rng.uniform(5, 9, n_rows)).round(),
            "wind": wind,
            "delay": delay,
        }
    )
