"""Writing each export, and running it in its engine, beside `predict`. The run includes loading the rows.

Usage: python -m tests.benchmarks.exports
PostgreSQL is included if FORESTVIZ_POSTGRES is set.
"""

import os
import time
from functools import partial

import forestviz as fv
from tests.benchmarks.timing import print_row
from tests.exporters.engines import DIALECTS, query, run_module, run_onnx
from tests.tables import mixed_table

N_ROWS = 20_000


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def main():
    X = mixed_table(0, True, N_ROWS)
    y = X.pop("y") == "a"
    dialects = DIALECTS if "FORESTVIZ_POSTGRES" in os.environ else DIALECTS[:2]
    targets = {name: (partial(fv.to_sql, dialect=name), partial(query, name)) for name in dialects}
    targets |= {"python": (fv.to_python, run_module), "onnx": (fv.to_onnx, run_onnx)}
    models = {
        "Boosting, 100 trees": fv.GradientBoostingClassifier(100, random_state=0).fit(X, y),
        "Forest of 100 trees on 2,000 rows": fv.RandomForestClassifier(random_state=0).fit(
            X[:2000], y[:2000]
        ),
    }
    print_row("Model", "Target", "Write, s", "MB", f"Run on {N_ROWS:,} rows, s", heading=True)
    for title, model in models.items():
        print_row(title, "forestviz", "", "", f"{timed(partial(model.predict_proba, X))[1]:.2f}")
        for name, (write, run) in targets.items():
            export, writing = timed(partial(write, model))
            running = timed(partial(run, export, X))[1]
            print_row(title, name, f"{writing:.2f}", f"{len(export) / 1e6:.2f}", f"{running:.2f}")


if __name__ == "__main__":
    main()
