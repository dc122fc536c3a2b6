"""Print a digest of the trees that each form of the builder grows. Every system must print the same."""

import hashlib

import numpy as np
import pandas as pd

import forestviz as fv
from forestviz.resources import DATA


def main() -> None:
    titanic = fv.read_table(DATA / "titanic.csv")
    people = titanic.drop(columns="survived"), titanic["survived"]
    numbers = np.random.default_rng(0).integers(0, 1000, (40_000, 6))  # So many that threads share each tree.
    large = pd.DataFrame(numbers).add_prefix("x"), numbers[:, 0] * numbers[:, 1] / 1000
    fits = {
        "C4.5": (fv.DecisionTreeClassifier(algorithm="c45"), people),
        "forest": (fv.RandomForestClassifier(20, random_state=0), people),
        "AdaBoost": (fv.AdaBoostClassifier(n_estimators=20, random_state=0), people),
        "gradient boosting": (fv.GradientBoostingClassifier(n_estimators=20, random_state=0), people),
        "large forest": (fv.RandomForestRegressor(4, random_state=0), large),
        "large boosting": (fv.GradientBoostingRegressor(n_estimators=20, random_state=0), large),
    }
    for name, (model, rows) in fits.items():
        text = "\n".join(tree.to_text() for tree in model.fit(*rows).trees_)
        print(name, hashlib.sha256(text.encode()).hexdigest()[:16])


if __name__ == "__main__":
    main()
