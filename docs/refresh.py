"""Regenerate what the docs take from the program: the screenshot and the table of settings."""

import os
import subprocess
import sys
from pathlib import Path

from forestviz.learn.settings import DECLARED, LEARNERS, Settings

DOCS = Path(__file__).parent


def settings_page() -> str:
    lines = [
        "# Settings",
        "",
        "`python docs/refresh.py` writes this page from the declaration in `forestviz/learn/settings.py`.",
        "The estimators have the same defaults as the window, except that `random_state` is `None`.",
        "Bagging is a random forest with `max_features=None`.",
        "",
        "| In the window | In Python | Meaning | Values | Default |",
        "|---|---|---|---|---|",
    ]
    everyone = [
        Settings.defaults(name, task) for name in LEARNERS if name != "bagging" for task in (True, False)
    ]
    for name, setting in DECLARED.items():
        users = [each for each in everyone if setting.offered(each)]
        words = dict.fromkeys(word for each in users for word in setting.words_for(each))
        values = "; ".join([*map(str, setting.numbers), *(f"`{word!r}`" for word in words)])
        by_default: dict[str, list[Settings]] = {}
        for each in users:
            by_default.setdefault(
                f"`{getattr(each, name)!r:.16}`".replace("0.33333333333333", "1/3"), []
            ).append(each)
        defaults = "; ".join(f"{value}{_whose(group, everyone)}" for value, group in by_default.items())
        lines.append(f"| {setting.label} | `{name}` | {setting.meaning} | {values} | {defaults} |")
    return "\n".join(lines) + "\n"


def _whose(group: list[Settings], everyone: list[Settings]) -> str:
    names = []
    for learner, label in LEARNERS.items():
        tasks = [each.classify for each in group if each.learner == learner]
        if tasks:
            names.append(label if len(tasks) == 2 else f"{label} of {'classes' if tasks[0] else 'numbers'}")
    return "" if group == everyone else f" ({', '.join(names)})"


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), encoding="utf-8")
    command = [sys.executable, "-m", "forestviz", "--screenshot", str(DOCS / "window.png")]
    subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": "1.5"}, check=True)
