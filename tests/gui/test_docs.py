"""The docs' examples run, and their links lead somewhere."""

import os
import re
import runpy
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

import forestviz as fv
from forestviz.gui.files.unsaved import project_of
from forestviz.learn.learner import LEARNERS
from forestviz.learn.traits import TRAITS
from forestviz.storage.project import Project, save_project
from forestviz.workers import Cancel
from tests.tables import run_on

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def run_examples(page):
    exec("\n".join(examples(page)), names := {})
    return names


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_they_say(page, qapp, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    run_examples(page)
    printed = capsys.readouterr().out
    assert "|   " in printed
    assert all(each in printed for each in re.findall(r"print\(.*\)  # (.*)", "\n".join(examples(page))))


def test_the_example_of_exports_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = run_examples("docs/exports.md")
    expected = names["model"].predict(names["X"]).tolist()
    assert names["scored"]["prediction"].tolist() == expected
    assert names["answer"] == expected[0]


def test_the_examples_on_files_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    survey = pd.DataFrame({"zip": [1010, 8020, 1010], "age": [31, -999, 45], "y": ["a", "b", "a"]})
    survey.to_csv("survey.csv", index=False)
    survey.to_excel("survey.xlsx", sheet_name="2024", index=False)
    run = run_on(survey, fv.DecisionTreeClassifier())
    save_project(Path("survey.forestviz"), Project(run.recipe, run))
    assert run_examples("docs/tables.md")["table"]["age"].isna().tolist() == [False, True, False]
    assert run_examples("docs/projects.md")["scored"]["prediction"].tolist() == ["a", "b", "a"]


@pytest.fixture
def example_learner(tmp_path, monkeypatch):
    """The example, as a module of its own that a program imports."""
    (tmp_path / "pasting.py").write_text(examples("docs/architecture.md")[0], encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module("pasting").Pasting
    del LEARNERS["pasting"], TRAITS["pasting"], sys.modules["pasting"]


def test_the_example_learner_works_in_the_window_a_project_and_a_script(example_learner, penguins, tmp_path):
    penguins.pick(penguins.window.model.learner, "Pasting")
    penguins.set("n_estimators", "7")
    run = penguins.state.shown.run
    assert run.settings.traits is example_learner.traits and len(run.model.trees) == 7
    assert penguins.state.shown.routed.summary(0).n_rows == run.dataset.n_training // 2
    assert penguins.inspector.node_page.debugger.report.audit.used.verdict == "chosen"
    assert run.curves.score["test"][0] < 0.1
    for page in ("data", "forest", "evaluate"):
        penguins.turn_to(page)
    expected = run.predictions(Cancel())

    save_project(tmp_path / "pasted.forestviz", project_of(penguins.state))
    penguins.window.controller.opening.open(tmp_path / "pasted.forestviz")
    opened = penguins.settle().state.shown.run
    assert opened is not run and opened.settings == run.settings
    np.testing.assert_array_equal(opened.predictions(Cancel()), expected)

    penguins.window.exports.copy_script()
    script = (
        QApplication.clipboard().text() + "import numpy\nnumpy.save('p', model.predict_proba(table[columns]))"
    )
    paths = os.pathsep.join([str(ROOT), str(tmp_path)])
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, check=True
    )
    np.testing.assert_allclose(np.load(tmp_path / "p.npy")[run.dataset.table_rows], expected)


def test_the_example_view_works_in_the_window(penguins):
    exec(examples("docs/architecture.md")[1], names := {})
    penguins.page.layout().addWidget(view := names["SizesView"](penguins.window.controller))
    penguins.settle()
    assert view.line.getData()[1].tolist() == [tree.n_leaves for tree in penguins.state.shown.run.model.trees]
    assert view.figure().encoded(".svg").count(b"Leaves") == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`!\[[^`\n]*`", "", page.read_text(encoding="utf-8"))  # Examples of a picture's markup.
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w ]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_table_of_settings_is_current():
    page = runpy.run_path(ROOT / "docs/refresh.py")["settings_page"]()
    assert page == (ROOT / "docs/settings.md").read_text(encoding="utf-8"), "Run python docs/refresh.py"
