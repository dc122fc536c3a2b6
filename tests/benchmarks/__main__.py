"""Run every benchmark, each in a process of its own, and print the results as Markdown.

Usage: python -m tests.benchmarks [FOLDER] [--only learners window ...]
FOLDER holds real tables whose last column is the target. The peers come with `pip install ".[peers]"`.
"""

import argparse
import os
import subprocess
import sys

from forestviz.resources import DATA
from tests.benchmarks.sets import GENERATED

NAMES = [
    "learners",
    "boosted_predict",
    "categories",
    "pictures",
    "explain",
    "intervals",
    "decision",
    "constraints",
    "memory",
    "refits",
    "scaling",
    "launch",
    "drawing",
    "window",
    "settling",
    "teaching",
    "audit",
    "read_csv",
    "read_model",
    "shell",
    "exports",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    options = parser.parse_args()
    folder = [options.folder] if options.folder else []
    tables = {"learners": [*folder, DATA, *GENERATED], "pictures": folder or [DATA], "explain": folder}
    tables["categories"] = ["--noise", *folder] if folder else []
    tables["constraints"] = tables["settling"] = tables["boosted_predict"] = folder
    failed, os.environ["QT_LOGGING_RULES"] = False, "default.warning=false"  # Off screen, Qt has much to say.
    for name in options.only:
        print(f"\n## {name}\n", flush=True)
        failed |= (
            subprocess.call([sys.executable, "-m", f"tests.benchmarks.{name}", *tables.get(name, ())]) != 0
        )
    return int(failed)


sys.exit(main())
