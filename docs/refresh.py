"""Regenerate what the docs take from the program: the screenshots and the table of settings."""

import os
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QVariantAnimation
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.analysis.selection import Selection
from forestviz.gui.files import locations
from forestviz.gui.files.locations import remembered
from forestviz.learn.settings import DECLARED, Settings
from forestviz.learn.traits import TRAITS
from forestviz.resources import DATA, shipped_lessons

DOCS = Path(__file__).parent
SCREENSHOTS = {  # The table or lesson, its look, and how the window is set.
    "window": (DATA / "penguins.csv", "light", {}),
    "window-zh": (DATA / "penguins.csv", "light", {}),
    "data": (DATA / "titanic.csv", "light", {"page": "data", "selection": Selection(row=5, focus="row")}),
    "forest": (DATA / "concrete.csv", "dark", {"page": "forest"}),
    "explain": (
        DATA / "concrete.csv",
        "light",
        {"page": "explain", "selection": Selection(row=524, focus="row")},
    ),
    "evaluate": (DATA / "titanic.csv", "light", {"page": "evaluate"}),
    "lesson": (shipped_lessons()[1], "light", {}),
}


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
        Settings.defaults(name, task)
        for name, traits in TRAITS.items()
        if not traits.special_case_of
        for task in (True, False)
    ]
    for name, setting in DECLARED.items():
        users = [each for each in everyone if name in each.offered()]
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
    for learner, traits in TRAITS.items():
        label = traits.title
        tasks = [each.classify for each in group if each.learner == learner]
        if tasks:
            names.append(label if len(tasks) == 2 else f"{label} of {'classes' if tasks[0] else 'numbers'}")
    return "" if group == everyone else f" ({', '.join(names)})"


def take_screenshots() -> None:
    def settle() -> None:
        for _ in range(3):  # One result can lead to a request for another.
            QApplication.processEvents()
            while not window.idle:
                time.sleep(0.01)
                QApplication.processEvents()

    for name, (file, look, changes) in SCREENSHOTS.items():
        remembered().setValue("look", look)
        fv.set_language("zh" if name.endswith("-zh") else "en")
        window = fv.explore(file)
        settle()
        if (setup := window.store.state.layout.lesson) is not None:
            window.controller.lesson.turn_to(setup.lesson, 2)
            settle()
        window.store.update(view=replace(window.store.state.view, **changes))
        settle()
        for animation in window.findChildren(QVariantAnimation):  # The dots are shown where they end.
            animation.stop()
        window.grab().save(str(DOCS / f"{name}.png"))
        window.close()


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), encoding="utf-8")
    with TemporaryDirectory() as state:  # The user's own look and recent files are left alone.
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.25"}
        locations.user_state_path = lambda _: Path(state)
        take_screenshots()
