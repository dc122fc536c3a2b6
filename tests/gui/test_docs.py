"""The docs' examples run, and their links lead somewhere."""

import re
import runpy
from pathlib import Path

import pandas as pd
import pytest

import forestviz as fv
from forestviz.storage.project import Project, save_project
from tests.tables import run_on

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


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


def test_the_examples_on_files_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    survey = pd.DataFrame({"zip": [1010, 8020, 1010], "age": [31, -999, 45], "y": ["a", "b", "a"]})
    survey.to_csv("survey.csv", index=False)
    survey.to_excel("survey.xlsx", sheet_name="2024", index=False)
    run = run_on(survey, fv.DecisionTreeClassifier())
    save_project(Path("survey.forestviz"), Project(run.recipe, run))
    assert run_examples("docs/tables.md")["table"]["age"].isna().tolist() == [False, True, False]
    assert run_examples("docs/projects.md")["scored"]["prediction"].tolist() == ["a", "b", "a"]


def test_the_example_learner_and_view_work_in_the_window(penguins, monkeypatch):
    names = run_examples("docs/architecture.md")
    monkeypatch.setattr("forestviz.learn.fit.model_class", lambda _: names["Pasting"])
    penguins.set("n_estimators", "7")
    penguins.click(penguins.window.score.train)
    assert penguins.state.shown.routed.summary(0).n_rows == penguins.state.results.dataset.n_training // 2
    assert penguins.state.shown.run.curves.score["test"][0] < 0.1
    penguins.page.layout().addWidget(view := names["SizesView"](penguins.window.controller))
    penguins.settle()
    assert view.line.getData()[1].tolist() == [tree.n_leaves for tree in penguins.state.shown.run.model.trees]
    assert view.figure().encoded(".svg").count(b"Leaves") == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w ]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_table_of_settings_is_current():
    page = runpy.run_path(ROOT / "docs/refresh.py")["settings_page"]()
    assert page == (ROOT / "docs/settings.md").read_text(encoding="utf-8"), "Run python docs/refresh.py"
